"""Assertions that a script has written and not yet run. Left so, they check nothing."""

import inspect
import sys
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.client.session import Session

_lines: "WeakKeyDictionary[Session, dict[str, None]]" = WeakKeyDictionary()


def written(session: "Session") -> str:
    """Call it in the function that the script calls. Returns the script's line, for `begun`."""
    caller = sys._getframe(2)
    line = f"{caller.f_code.co_filename}:{caller.f_lineno}"
    _lines.setdefault(session, {})[line] = None
    return line


def begun(session: "Session", line: str) -> None:
    lines = _lines.get(session, {})
    lines.pop(line, None)
    if not lines:
        _lines.pop(session, None)


def never_run(session: "Session") -> list[str]:
    return list(_lines.pop(session, ()))


def at_once(answer: object) -> object:
    """Of the user's own test. A coroutine is true, and would pass any assertion."""
    if inspect.isawaitable(answer):
        if inspect.iscoroutine(answer):
            answer.close()
        raise InputError("An assertion's test has to answer at once: it cannot be async.")
    return answer
