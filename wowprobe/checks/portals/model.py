"""The words of a probe: what to try, what is expected, and what was seen."""

from dataclasses import dataclass, field
from typing import Literal

from wowprobe.causes import CauseCode
from wowprobe.config.suite import TOLERANCE, Outcome
from wowprobe.cores import Gate
from wowprobe.position import Point, Position
from wowprobe.serverdb.model import Team
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.model import Check

ENTER = "enter"

Source = Literal["tables", "suite", "baseline", "request", "change"]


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
    rank: int = 0
    """In PvP, from 1 to 14."""
    before_battle: bool = False
    """In a battleground: its gates have yet to open."""

    def __str__(self) -> str:
        parts = [
            "in GM mode, which bypasses the gates" if self.gm else "with GM mode off",
            self.level and f"at level {self.level}",
            self.team == "horde" and "as Horde",
            self.rank and f"with PvP rank {self.rank}",
            self.quests and f"with quest {', '.join(map(str, self.quests))}",
            self.items and f"with item {', '.join(map(str, self.items))}",
            self.rewarded and f"having handed in quest {', '.join(map(str, self.rewarded))}",
            self.auras and f"with aura {', '.join(map(str, self.auras))}",
            self.corpse_map is not None and f"as a ghost with its corpse on map {self.corpse_map}",
            self.raid and "in a raid of two",
            self.before_battle and "before the battle",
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
    facing: float | None = None
    formerly: Outcome | None = None
    """What a row did that has been removed. It is watched for."""
    goes_back: bool = False
    """The landing is where the character will have queued for its battleground."""


@dataclass(frozen=True)
class Probe(Check):
    setup: Setup
    expectations: tuple[Expectation, ...] = ()
    """All have to hold. With none, the probe only finds out what happens."""

    @property
    def trigger(self) -> int:
        return self.id

    @property
    def wish(self) -> Wish:
        return Wish(self.setup.team)

    @property
    def accounts(self) -> int:
        return 2 if self.setup.raid else 1

    @property
    def is_by_hand(self) -> bool:
        return any(expected.source == "suite" for expected in self.expectations)

    def expects(self, outcome: Outcome) -> bool:
        return any(outcome in (*each.outcomes, each.formerly) for each in self.expectations)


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


@dataclass(frozen=True)
class Landing:
    """What the navmesh, and a few steps, showed of the place that a portal leads to."""

    remark: str
    steps: tuple[Point, ...] = ()
    fault: tuple[CauseCode, str] | None = None
    """Its cause and what is wrong. `remark` then says what to do."""
    floor: Position | None = None
    """The nearest, for a landing that has none."""


@dataclass
class Observation:
    """What one walk into a volume showed."""

    parked: Position
    path: list[Point]
    outcome: Outcome = "not-entered"
    sent_at: Position | None = None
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
    on_floor: bool = False
    """Whether the walk was over the navmesh."""
    floor_remark: str | None = None
    landing: Landing | None = None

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
