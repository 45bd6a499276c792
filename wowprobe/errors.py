"""Every error that wowprobe raises, sorted by who has to act on it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wowprobe.position import Position


class WowprobeError(Exception):
    """The base of all our errors. `exit_code` is what the command line ends with."""

    exit_code = 1


class InputError(WowprobeError):
    """An argument, a setting or a file is wrong."""

    exit_code = 2


class UnsupportedError(InputError):
    """The chosen build has no such message or action."""


class ActionError(WowprobeError):
    """The server, or the bot's own state, turned an action down. The session goes on."""


class RefusedError(ActionError):
    """The server said no. `reason` says why, and `code` is its number for that, if it gave one."""

    def __init__(self, message: str, *, reason: str = "", code: int | None = None) -> None:
        super().__init__(message)
        self.reason, self.code = reason, code


class IgnoredError(ActionError):
    """The server read the request, and neither did it nor said why."""


class NoRouteError(ActionError):
    """No way leads to the goal. `ends_at` is as near as the bot could get."""

    def __init__(self, message: str, *, ends_at: "Position | None" = None) -> None:
        super().__init__(message)
        self.ends_at = ends_at


class ExpectationError(WowprobeError, AssertionError):
    """An assertion that waits has failed."""


class ServerError(WowprobeError):
    """The server was unreachable, refused us or went away."""

    exit_code = 3


class UnreachableError(ServerError):
    """No connection could be made."""


class DisconnectedError(ServerError):
    """The connection has ended."""


class ProtocolError(ServerError):
    """The other side sent bytes that make no sense."""


class BudgetError(ProtocolError):
    """The server sent more than one session may take. That session ends, and no other."""


class DeadlineError(ServerError, TimeoutError):
    """What was awaited did not come in time."""


class LoginRefusedError(ServerError):
    """The server would not let us in. If `permanent`, trying again cannot help."""

    def __init__(self, message: str, *, permanent: bool = True) -> None:
        super().__init__(message)
        self.permanent = permanent


class WardenError(LoginRefusedError):
    """The server runs its anti-cheat, which wowprobe never answers."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence for an error about the unknown `word`: the likely meant one, or all."""
    names = list(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There is none to choose from."
