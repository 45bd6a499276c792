"""The two ways in which a case ends early."""

from wowprobe.errors import WowprobeError
from wowprobe.serverdb.model import Origin
from wowprobe.sweeping.worker import SetupError


class FaultError(WowprobeError):
    """The server did not do what this row says."""

    def __init__(self, code: str, message: str, origin: Origin) -> None:
        super().__init__(message)
        self.code, self.origin = code, origin


def cannot(why: str, code: str = "cannot-try", *, by_chance: bool = False) -> SetupError:
    """For a skip."""
    return SetupError(code, why, by_design=True, by_chance=by_chance)
