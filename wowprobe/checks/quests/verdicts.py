"""How a case ends early when it has found a fault."""

from wowprobe.causes import CauseCode
from wowprobe.errors import WowprobeError
from wowprobe.serverdb.model import Origin


class FaultError(WowprobeError):
    """The server did not do what this row says."""

    def __init__(self, code: CauseCode, message: str, origin: Origin) -> None:
        super().__init__(message)
        self.code, self.origin = code, origin
