"""What a server's tables say about its triggers, in the same words for every core."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from wowprobe.position import Position
from wowprobe.protocol.builds import VANILLA, Build
from wowprobe.serverdb.conditions import NOTHING, Need
from wowprobe.triggers.maps import MapKind
from wowprobe.triggers.volume import AreaTrigger

Team = Literal["alliance", "horde"]
Effect = Literal["teleport", "inn", "quest", "battleground", "script"]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a row was last written. In a live database, `file` is its URL and there is no line."""

    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True, slots=True)
class Requirement:
    """A gate other than a level or a condition. Any one of `ids` opens it."""

    kind: Literal["item", "quest", "achievement", "item level"]
    ids: tuple[int, ...]
    heroic: bool = False
    """It holds only on heroic difficulty."""
    team: Team | None = None

    def __str__(self) -> str:
        return self.words()

    def words(self, name: Callable[[str, int], str] = lambda subject, id: str(id)) -> str:
        """`name` spells the id of an "item" or a "quest"."""
        ids = (name(self.kind, id) if self.kind in ("item", "quest") else id for id in self.ids)
        notes = [note for note in (self.team, self.heroic and "heroic") if note]
        suffix = f" ({', '.join(notes)})" if notes else ""
        return f"{self.kind} {' or '.join(map(str, ids))}{suffix}"


@dataclass(frozen=True, slots=True)
class Teleport:
    trigger: int
    name: str
    target: Position
    required_level: int = 0
    condition: int = 0
    """An entry of the `conditions` table, or 0."""
    requirements: tuple[Requirement, ...] = ()
    message: str = ""
    """What a refused player is told, if not the core's stock text."""
    origin: Origin = Origin()


@dataclass(frozen=True, slots=True)
class Inn:
    trigger: int
    name: str = ""
    team: Team | None = None
    """The one side that may rest here; None for both."""
    origin: Origin = Origin()


@dataclass(frozen=True, slots=True)
class ExploreQuest:
    trigger: int
    quest: int
    origin: Origin = Origin()


@dataclass(frozen=True, slots=True)
class BattlegroundEntrance:
    trigger: int
    name: str = ""
    team: Team | None = None
    battleground: int = 0
    """An entry of `battleground_template`."""
    exit: Position | None = None
    origin: Origin = Origin()


@dataclass(frozen=True, slots=True)
class Script:
    """Code that runs before the tables are consulted, and may end the matter."""

    trigger: int
    name: str
    origin: Origin = Origin()
    condition: Need = NOTHING
    """What it asks of a player before it does anything."""
    cooldown: int = 0
    """Seconds after a run in which it does nothing, for any player."""
    delay: int = 0
    """Seconds into a run at which it teleports."""


@dataclass(frozen=True, slots=True)
class ServerMap:
    id: int
    name: str = ""
    kind: MapKind | None = None
    """None where the core takes the kind from Map.dbc."""
    parent: int = 0
    """The instance that this one is entered from, or 0."""
    player_limit: int = 0
    origin: Origin = Origin()
    ghost_entrance: Position | None = None
    """Where the ghost of one who died inside is led, with no height. Some cores use Map.dbc's."""


@dataclass(frozen=True, slots=True)
class Condition:
    """A row of `conditions`. Its `type` and `values` mean what the core says they mean."""

    id: int
    type: int
    values: tuple[int, ...] = ()
    flags: int = 0
    origin: Origin = Origin()


Row = Teleport | Inn | ExploreQuest | BattlegroundEntrance | Script


@dataclass(frozen=True, slots=True)
class Dropped:
    """A row that the core's loader turns down, so that it has no effect."""

    row: Row
    cause: Literal["no-volume", "unknown-map", "no-target", "bad-value", "no-quest"]
    reason: str


@dataclass(frozen=True, slots=True)
class BrokenGate:
    """A gate that the core's loader cannot accept as it is written."""

    trigger: int
    subject: Literal["condition", "item", "quest"]
    id: int
    """Of the subject, which is missing or invalid."""
    reason: str
    origin: Origin
    """The row that names it."""
    condition: int = 0
    """The teleport's condition, if the fault is in that."""


@dataclass(frozen=True, slots=True)
class LaterRow:
    """A teleport's next row, which is for a later patch than the one in force."""

    patch: int
    origin: Origin


@dataclass(frozen=True)
class ServerTables:
    """The rows in force for one patch and build. Those about a trigger are keyed by its id."""

    core: str | None = None
    """None if it was not given, and the tables do not tell."""
    build: Build = VANILLA
    teleports: Mapping[int, Teleport] = field(default_factory=dict)
    inns: Mapping[int, Inn] = field(default_factory=dict)
    quests: Mapping[int, ExploreQuest] = field(default_factory=dict)
    battlegrounds: Mapping[int, BattlegroundEntrance] = field(default_factory=dict)
    scripts: Mapping[int, Script] = field(default_factory=dict)
    maps: Mapping[int, ServerMap] = field(default_factory=dict)
    """All maps for vmangos; only the instances for the other cores."""
    volumes: Mapping[int, AreaTrigger] = field(default_factory=dict)
    """The volumes that the server checks a player against. Empty if it reads the DBC for them."""
    volume_origins: Mapping[int, Origin] = field(default_factory=dict)
    conditions: Mapping[int, Condition] = field(default_factory=dict)
    """Those that a teleport refers to, directly or through another."""
    dropped: tuple[Dropped, ...] = ()
    guards: Mapping[int, Need] = field(default_factory=dict)
    """What a player has to meet for a trigger to do anything at all."""
    closed: Mapping[int, Origin] = field(default_factory=dict)
    """The maps that are disabled on purpose."""
    patch: int | None = None
    """vmangos's WowPatch; None for the other cores."""
    quest_names: Mapping[int, str] = field(default_factory=dict, repr=False)
    """All of `quest_template`, of any patch. Empty if that table was not given."""
    item_names: Mapping[int, str] = field(default_factory=dict, repr=False)
    """Likewise, of `item_template`."""
    broken_gates: tuple[BrokenGate, ...] = ()
    gate_origins: Mapping[int, tuple[Origin, ...]] = field(default_factory=dict)
    """By trigger: the rows of other tables that its gates come from."""
    later_rows: Mapping[int, LaterRow] = field(default_factory=dict)
    details: frozenset[str] = frozenset()
    """The optional tables that were given, and could be followed to the end."""
    has_all_instances: bool = False
    """`maps` is the whole of `instance_template`."""
    checks_levels: bool = True
    """False at a patch in which the core ignores required levels. They then read as 0."""

    def names(self, subject: str) -> Mapping[int, str]:
        """Of each "item" or "quest"."""
        return self.item_names if subject == "item" else self.quest_names

    def rows(self, trigger: int) -> dict[Effect, Row]:
        """What is bound to this trigger, in the order in which the cores look."""
        tables: dict[Effect, Mapping[int, Row]] = {
            "script": self.scripts,
            "quest": self.quests,
            "inn": self.inns,
            "battleground": self.battlegrounds,
            "teleport": self.teleports,
        }
        return {effect: rows[trigger] for effect, rows in tables.items() if trigger in rows}
