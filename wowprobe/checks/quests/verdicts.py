"""How a case ends early when it has found a fault."""

from wowprobe.errors import WowprobeError
from wowprobe.serverdb.model import Origin


class FaultError(WowprobeError):
    """The server did not do what this row says."""

    def __init__(self, code: str, message: str, origin: Origin) -> None:
        super().__init__(message)
        self.code, self.origin = code, origin
