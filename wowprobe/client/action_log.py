"""What a script asked of a recorded bot, and how each call ended, for the trace of a failure."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from itertools import count, islice
from pathlib import PurePath
from types import FrameType
from typing import Any, cast

from wowprobe.client.recording import without_password

_LONGEST = 200
"""Characters of one argument or result."""
_LONGEST_ERROR = 2000
_MOST_ITEMS = 8
_SECRET = "(not recorded)"


class ActionLog:
    """`write` takes the keys of one entry of a recording's `actions`."""

    def __init__(self, write: Callable[..., None]) -> None:
        self._write, self._ids = write, count(1)

    def follow(self, part: object, name: str | Callable[[], str]) -> None:
        """Log each call of its public coroutines that comes from outside the client."""
        for method in _coroutines(type(part)):  # type: ignore[arg-type]
            call = _Logged(getattr(part, method))
            call.log, call.owner = self, name
            setattr(part, method, call)

    def heading(self, text: str) -> None:
        """What follows belongs to this check or test."""
        self._write(heading=text)

    @contextmanager
    def doing(self, call: str, line: str = "", *, secret: bool = False) -> Iterator[list[object]]:
        """The block appends its result to the list."""
        id = next(self._ids)
        results: list[object] = []
        self._write(id=id, call=call, line=line)
        try:
            yield results
        except asyncio.CancelledError:
            self._write(id=id, result="cancelled")
            raise
        except Exception as error:
            text = _SECRET if secret else str(error)[:_LONGEST_ERROR]
            self._write(id=id, error=f"{type(error).__name__}: {text}")
            raise
        result = results[0] if results else None
        self._write(id=id, result=_SECRET if secret else "" if result is None else _brief(result))


class _Logged(partial[Awaitable[Any]]):
    """A `partial`, as that still counts as a coroutine function. Others' calls cost no frame."""

    log: ActionLog
    owner: str | Callable[[], str]

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Awaitable[Any]:
        caller = sys._getframe(1)
        if caller.f_globals.get("__name__", "").startswith(f"{__package__}."):
            return self.func(*arguments, **keywords)
        owner = self.owner if isinstance(self.owner, str) else self.owner()
        given = _given(self.func, arguments, keywords)
        secret = any("not recorded" in text for text in given)
        call = f"{owner}.{self.func.__name__}({', '.join(given)})"
        work = partial(self.func, *arguments, **keywords)
        logged: Any = self._log(work, call, script_line(caller), secret)
        logged.__qualname__ = self.func.__qualname__  # for the warning that it was never awaited
        return cast(Awaitable[Any], logged)

    async def _log(self, work: Callable[[], Any], call: str, line: str, secret: bool) -> Any:
        __tracebackhide__ = True
        with self.log.doing(call, line, secret=secret) as results:
            results.append(await work())
        return results[0]


def script_line(frame: FrameType) -> str:
    """Where a user's script made a call. A sweep's own lines would tell them nothing."""
    if frame.f_globals.get("__name__", "").startswith("wowprobe."):
        return ""
    return f"{PurePath(frame.f_code.co_filename).name}:{frame.f_lineno}"


@cache
def _coroutines(kind: type) -> list[str]:
    members = inspect.getmembers_static(kind, inspect.iscoroutinefunction)
    return [name for name, _ in members if not name.startswith("_")]


def _given(method: Any, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> list[str]:
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]
    secret = names.index("password") if "password" in names else None
    return [
        *(_SECRET if at == secret else _brief(value) for at, value in enumerate(arguments)),
        *(f"{k}={_SECRET if k == 'password' else _brief(v)}" for k, v in keywords.items()),
    ]


def _brief(value: object) -> str:
    if isinstance(value, str):
        text = repr(without_password(value.strip())[:_LONGEST])
    elif isinstance(value, float):
        text = f"{value:.6g}"
    elif type(value) in (list, tuple, set, frozenset):
        items: Any = value
        more = [f"and {len(items) - _MOST_ITEMS} more"] if len(items) > _MOST_ITEMS else []
        text = f"[{', '.join([*map(_brief, islice(items, _MOST_ITEMS)), *more])}]"
    else:
        text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
