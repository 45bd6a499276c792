"""The `[[bots]]` and `[schedule]` sections, which the daemon reads."""

import math
from dataclasses import dataclass, field, replace

from wowprobe.errors import InputError

MAX_BOTS = 100_000


@dataclass(frozen=True)
class BotSettings:
    """What is left out comes from the top of the file."""

    account: str
    count: int | None = None
    """This many bots, on the accounts NAME1 to NAMEN."""
    password: str | None = field(default=None, repr=False)
    realm: str | None = None
    character: str | None = None
    race: str | None = None
    class_: str | None = None
    gender: str | None = None
    zones: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= MAX_BOTS:
            raise InputError(f"the `count` of {self.account} is from 1 to {MAX_BOTS:,}.")
        if (self.count or 1) > 1 and self.character:
            raise InputError(f"{self.count} bots cannot all be the character {self.character}.")


@dataclass(frozen=True)
class ScheduledSweep:
    """One kind of sweep. `every` and `recordings` are by default the schedule's."""

    kind: str
    every: float | None = None
    ids: list[int | str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)
    zones: list[str] = field(default_factory=list)
    sample: int | None = None
    seed: int = 0
    suite: str | None = None
    baseline: str | None = None
    recordings: str | None = None
    server_wide: bool = False
    play: bool = False

    def __post_init__(self) -> None:
        _check_every(self.every)


@dataclass(frozen=True)
class Schedule:
    """The daemon's sweeps. Without `every` they run only on request."""

    every: float | None = None
    """Seconds from the end of one run to the start of the next."""
    account: str = "probe"
    bots: int | None = None
    password: str | None = field(default=None, repr=False)
    triggers: list[int] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)
    suite: str | None = None
    baseline: str | None = None
    recordings: str | None = None
    sweeps: list[ScheduledSweep] = field(default_factory=list)

    def __post_init__(self) -> None:
        _check_every(self.every)
        if self.bots is not None and not 1 <= self.bots <= MAX_BOTS:
            raise InputError(f"the schedule's `bots` is from 1 to {MAX_BOTS:,}.")

    @property
    def all_sweeps(self) -> list[ScheduledSweep]:
        """With that of the portals, if the schedule's own keys describe it or there is no other."""
        sweeps = list(self.sweeps)
        if self.triggers or self.cases or self.suite or self.baseline or not sweeps:
            portals = ScheduledSweep("portals", ids=[*self.triggers], cases=self.cases)
            sweeps.insert(0, replace(portals, suite=self.suite, baseline=self.baseline))
        return [
            replace(s, every=s.every or self.every, recordings=s.recordings or self.recordings)
            for s in sweeps
        ]


def _check_every(every: float | None) -> None:
    if every is not None and not 0 < every < math.inf:
        raise InputError("`every` is a number of seconds above 0.")
