"""The words of a probe: what to try, what is expected, what was seen, and the verdict."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from wowprobe.client.events import jsonable
from wowprobe.config.suite import TOLERANCE, Outcome
from wowprobe.cores import Gate
from wowprobe.position import Point, Position
from wowprobe.serverdb.model import Team
from wowprobe.triggers.volume import AreaTrigger

REPORT_FORMAT = 1
ENTER = "enter"

Status = Literal["passed", "failed", "flaky", "skipped", "error"]
Source = Literal["tables", "suite", "baseline", "request"]


@dataclass(frozen=True)
class Setup:
    """The state of the character as it walks in."""

    gm: bool = False
    level: int | None = None
    team: Team = "alliance"
    quests: tuple[int, ...] = ()
    items: tuple[int, ...] = ()
    corpse_map: int | None = None
    """If given, the character is a ghost whose corpse lies on this map."""
    raid: bool = False
    rewarded: tuple[int, ...] = ()
    """Quests that it has handed in."""
    auras: tuple[int, ...] = ()

    def __str__(self) -> str:
        parts = [
            "in GM mode, which bypasses the gates" if self.gm else "with GM mode off",
            self.level and f"at level {self.level}",
            self.team == "horde" and "as Horde",
            self.quests and f"with quest {', '.join(map(str, self.quests))}",
            self.items and f"with item {', '.join(map(str, self.items))}",
            self.rewarded and f"having handed in quest {', '.join(map(str, self.rewarded))}",
            self.auras and f"with aura {', '.join(map(str, self.auras))}",
            self.corpse_map is not None and f"as a ghost with its corpse on map {self.corpse_map}",
            self.raid and "in a raid of two",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))


@dataclass(frozen=True)
class Doubt:
    """A gate that is not the one being tried, and that the character may not meet."""

    gate: Gate
    need: str
    certain: bool = False
    """It surely does not."""


@dataclass(frozen=True)
class Expectation:
    source: Source
    outcomes: tuple[Outcome, ...]
    """Any one of these will do."""
    landing: Position | None = None
    tolerance: float = TOLERANCE
    message: str | None = None
    gates: frozenset[Gate] = frozenset()
    """The refusal has to come from one of these."""
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Probe:
    trigger: int
    case: str
    setup: Setup
    expectations: tuple[Expectation, ...] = ()
    """All have to hold. With none, the probe only finds out what happens."""
    skip: str | None = None
    """Why it cannot be tried."""

    @property
    def key(self) -> tuple[int, str]:
        return (self.trigger, self.case)

    def expects(self, outcome: Outcome) -> bool:
        return any(outcome in expectation.outcomes for expectation in self.expectations)

    def __str__(self) -> str:
        return f"trigger {self.trigger} ({self.case})"


@dataclass(frozen=True)
class ServerView:
    """What the running server says of a trigger. It may differ from its tables on disk."""

    center: Position | None
    """None if it does not know the id."""
    target: Position | None = None
    level: int = 0
    inn: bool = False
    quest: bool = False


@dataclass(frozen=True)
class Hop:
    trigger: int
    landed: Position


@dataclass
class Sighting:
    """What one walk into a volume showed."""

    parked: Position
    path: list[Point]
    outcome: Outcome = "not-entered"
    claimed_at: Position | None = None
    other: int | None = None
    """The trigger that held the latch, if ours did not fire."""
    nearest: float = 0.0
    """Yards between the path and the volume."""
    hops: list[Hop] = field(default_factory=list)
    """Each teleport that a trigger caused. More than one is a bounce."""
    moved_on: list[Position] = field(default_factory=list)
    """Where the bot was taken after the first, by a spell or a script and with no trigger."""
    lines: list[str] = field(default_factory=list)
    """What the server said just after the trigger, which may have been a broadcast."""
    refusal: str | None = None
    """`Refused.reason`."""
    text: str | None = None
    tries: int = 1
    only_at_second_try: bool = False
    stored: Position | None = None
    """Where the server had the bot afterwards, if it was asked."""
    view: ServerView | None = None

    @property
    def landed(self) -> Position | None:
        return self.hops[0].landed if self.hops else None

    def take_landing(self, wanted: Position) -> None:
        """A script and a row may both teleport, in either order. Put first the one meant."""
        if self.hops and self.moved_on:
            places = [self.hops[0].landed, *self.moved_on]
            nearest = places.index(min(places, key=wanted.distance_to))
            self.hops[0] = Hop(self.hops[0].trigger, places[nearest])
            self.moved_on = places[nearest + 1 :]


@dataclass(frozen=True)
class Cause:
    code: str
    stage: int
    text: str


@dataclass(frozen=True)
class Stage:
    name: str
    state: Literal["ok", "broke", "not reached"]
    evidence: tuple[str, ...]


@dataclass
class Result:
    probe: Probe
    status: Status
    message: str
    name: str = ""
    """The trigger and its place, in words."""
    sighting: Sighting | None = None
    causes: tuple[Cause, ...] = ()
    """The likeliest first."""
    stages: tuple[Stage, ...] = ()
    volumes: tuple[AreaTrigger, ...] = ()
    """The probed volume first, then its neighbours."""
    seconds: float = 0.0
    rerun: str = ""
    recording: str | None = None

    @property
    def trigger(self) -> int:
        return self.probe.trigger

    @property
    def case(self) -> str:
        return self.probe.case

    @property
    def outcome(self) -> Outcome | None:
        return self.sighting.outcome if self.sighting else None

    @property
    def landed(self) -> Position | None:
        return self.sighting.landed if self.sighting else None

    @property
    def cause(self) -> str | None:
        return self.causes[0].code if self.causes else None

    @property
    def is_trouble(self) -> bool:
        return self.status in ("failed", "error")

    def explanation(self) -> list[str]:
        """The stages with their evidence, the likely causes and how to run it again."""
        lines = []
        for number, stage in enumerate(self.stages, 1):
            lines.append(f"{number}. {stage.name}: {stage.state}")
            lines += [f"     {evidence}" for evidence in stage.evidence]
        if self.stages and self.causes:
            lines.append("Likely causes:")
            lines.append(f"  - {self.cause}, as said above")
            lines += [f"  - {cause.code}: {cause.text}" for cause in self.causes[1:]]
        if self.recording:
            lines.append(f"Recording: {self.recording}")
        if self.rerun:
            lines.append(f"Run it again: {self.rerun}")
        return lines

    def to_json(self) -> dict[str, Any]:
        names = ("trigger", "case", "status", "outcome", "landed", "cause", "message", "name")
        more = ("causes", "stages", "seconds", "rerun", "recording")
        chain = [hop.trigger for hop in self.sighting.hops] if self.sighting else []
        return {name: jsonable(getattr(self, name)) for name in (*names, *more)} | {"chain": chain}


@dataclass(frozen=True)
class Change:
    """A difference from the baseline."""

    trigger: int
    case: str
    message: str


@dataclass
class Report:
    """The one model that the terminal, JSON, JUnit, Markdown and HTML all show."""

    server: str
    build: int
    results: list[Result]
    seconds: float = 0.0
    changes: list[Change] = field(default_factory=list)
    stopped: str | None = None
    """Why the run ended early."""

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.results)

    @property
    def showed_nothing(self) -> bool:
        return all(result.status == "skipped" for result in self.results)

    @property
    def summary(self) -> str:
        counts = self.counts
        always: tuple[Status, ...] = ("passed", "failed")
        rare: tuple[Status, ...] = ("flaky", "skipped", "error")
        shown = (*always, *(status for status in rare if counts[status]))
        return (
            f"{', '.join(f'{counts[s]} {s}' for s in shown)} in {self.seconds:.1f} s"
            + ": nothing was shown" * self.showed_nothing
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "format": REPORT_FORMAT,
            "server": self.server,
            "build": self.build,
            "seconds": round(self.seconds, 2),
            "stopped": self.stopped,
            "counts": dict(self.counts),
            "changes": jsonable(self.changes),
            "probes": jsonable(self.results),
        }
