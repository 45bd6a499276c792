"""The `[probe]` and `[sweep]` sections: failures that are known, each with its reason."""

from dataclasses import dataclass, field

from wowprobe.errors import InputError


@dataclass(frozen=True)
class KnownFault:
    """Lets through the failures of one subject: of `case` and with `cause`, where given."""

    kind: str
    id: int
    reason: str
    case: str | None = None
    cause: str | None = None

    def __post_init__(self) -> None:
        _check_reason(self.id, self.reason)


@dataclass(frozen=True)
class KnownPortalFault:
    trigger: int
    reason: str
    case: str | None = None
    cause: str | None = None

    def __post_init__(self) -> None:
        _check_reason(self.trigger, self.reason)

    @property
    def fault(self) -> KnownFault:
        return KnownFault("portals", self.trigger, self.reason, self.case, self.cause)


@dataclass(frozen=True)
class ProbeSettings:
    allow: list[KnownPortalFault] = field(default_factory=list)


@dataclass(frozen=True)
class SweepSettings:
    allow: list[KnownFault] = field(default_factory=list)


def _check_reason(id: int, reason: str) -> None:
    if not reason.strip():
        raise InputError(f"say in `reason` why {id} may fail.")
