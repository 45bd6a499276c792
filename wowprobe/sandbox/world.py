"""What a sandbox serves: the built-in world, or the user's own data and tables."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from wowprobe.dbc import GameData
from wowprobe.position import Position
from wowprobe.sandbox.geography import Geography
from wowprobe.sandbox.townsfolk import Talker, Trainer
from wowprobe.serverdb.conditions import Need
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    ExploreQuest,
    Inn,
    ServerMap,
    ServerTables,
    Teleport,
)
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger

ALLIANCE_START = Position(0, -8949.95, -132.493, 83.5312)
HORDE_START = Position(1, -618.518, -4251.67, 38.718)

BROKEN_ON_PURPOSE = 90005
QUEST = 90001
"""The NPC's quest: to explore the trigger 90007."""

# Ids from 90001 up are invented. The other four stand where the game has them, so that a client
# with the real AreaTrigger.dbc can use them too.
_VOLUMES = (
    AreaTrigger(78, 0, -11208.5, 1685.34, 25.7612, radius=7),
    AreaTrigger(708, 0, -854.547, -576.314, 18.4659, 0, 56.19, 27.53, 28.53, yaw=4.712),
    AreaTrigger(90002, 0, -8900, -200, 82, length=0.4, width=8, height=10),
    AreaTrigger(90003, 0, -7500, -1000, 180, radius=5),
    AreaTrigger(90004, 0, -1200, -2530, 22, radius=4),
    AreaTrigger(BROKEN_ON_PURPOSE, 0, -9400, 400, 50, radius=6),
    AreaTrigger(90007, 0, -9843, 128, 5, radius=10),
    AreaTrigger(527, 1, 9947.48, 2630.04, 1318.6, radius=10),
    AreaTrigger(542, 1, 8799.41, 969.787, 30.2409, radius=10),
    AreaTrigger(90001, 36, -14.5, -395, 62.5, radius=5),
    AreaTrigger(90006, 409, 1100, -460, -100, radius=5),
)
_TELEPORTS = (
    Teleport(78, "Deadmines entrance", Position(36, -14.573, -385.475, 62.456, 1.571), 10),
    Teleport(527, "Darnassus to Rut'theran", Position(1, 8785.79, 966.983, 30.2)),
    Teleport(542, "Rut'theran to Darnassus", Position(1, 9946.25, 2612.97, 1316.49, 4.712)),
    Teleport(90001, "Deadmines exit", Position(0, -11208.7, 1675.9, 24.57, 4.712)),
    Teleport(90002, "Thin door", Position(0, -8700, -200, 90)),
    Teleport(90003, "Raid entrance", Position(409, 1085, -460, -100), 50),
    Teleport(BROKEN_ON_PURPOSE, "Old well", Position(0, -9400, 600, 20)),
    Teleport(90006, "Raid exit", Position(0, -7515, -1000, 180)),
)
_MAPS = (
    ServerMap(0, "Eastern Kingdoms", "world"),
    ServerMap(1, "Kalimdor", "world"),
    ServerMap(36, "Deadmines", "dungeon"),
    ServerMap(409, "Molten Core", "raid"),
    ServerMap(529, "Arathi Basin", "battleground"),
)
_QUEST_CONDITIONS = (8, 9, 22)
"""The types of `conditions` whose first value is a quest."""


@dataclass(frozen=True, slots=True)
class Npc:
    entry: int
    name: str
    position: Position
    role: str
    """One of a creature's, or `object`. It may be empty."""
    row: int = 0
    """Its guid in the tables, if they have it."""
    counter: int = 1
    """Its guid in the world."""
    home: Position | None = None
    """Where it was spawned, if it has left."""
    leads_to: Position | None = None
    """Where a click on the object teleports."""
    ignores_clicks: bool = False

    @property
    def is_object(self) -> bool:
        return self.role == "object"

    @property
    def guid(self) -> int:
        return (0xF110 if self.is_object else 0xF130) << 48 | self.entry << 24 | self.counter


QUEST_GIVER = Npc(90001, "Marshal Sandy", Position(0, -8947.0, -132.0, 83.5), "quest giver")


@dataclass(frozen=True, slots=True)
class Offer:
    """A quest of the quest giver."""

    title: str
    xp: int = 0
    money: int = 0
    items: Mapping[int, int] = field(default_factory=dict)
    """Its rewards: counts by entry."""
    level: int = 1
    races: int = 0
    """A mask; 0 for any."""
    classes: int = 0
    after: int | None = None
    """The quest that has to be handed in first."""


_SCOUTING = Offer("Scout the mine", xp=100, money=125)


@dataclass(frozen=True, slots=True)
class Ware:
    item: int
    name: str
    price: int
    """Copper for one lot."""
    count: int = 1
    """Items in a lot."""

    @property
    def sell_price(self) -> int:
        """What a vendor pays for one item."""
        return self.price // (4 * max(self.count, 1))


@dataclass(frozen=True, slots=True)
class Vendor:
    name: str
    position: Position
    wares: tuple[Ware, ...]


VENDOR = 90002
_GROCER = Vendor(
    "Grocer Gravel",
    Position(0, -8780.0, -137.0, 83.5),
    (
        Ware(90001, "Sandy Loaf", 40, count=5),
        Ware(90002, "Tin Spade", 120),
        Ware(90003, "Gilded Bucket", 25_000),
    ),
)


@dataclass(frozen=True)
class World:
    triggers: TriggerTable
    """What a client of this world has in its AreaTrigger.dbc."""
    tables: ServerTables
    maps: Mapping[int, ServerMap]
    quests: frozenset[int]
    """Those that exist, besides any that a gate in `tables` names."""
    vendors: Mapping[int, Vendor] = field(default_factory=lambda: {VENDOR: _GROCER})
    """By creature entry."""
    offers: Mapping[int, Offer] = field(default_factory=lambda: {QUEST: _SCOUTING})
    """By quest. The giver deals in those that exist."""
    trainers: Mapping[int, Trainer] = field(default_factory=dict)
    talkers: Mapping[int, Talker] = field(default_factory=dict)
    geography: Geography = field(default_factory=Geography)
    travel_npcs: tuple[Npc, ...] = ()
    """Flight masters and spirit healers."""
    bystanders: tuple[Npc, ...] = ()
    """Other creatures, and objects."""
    events: frozenset[int] = frozenset()
    """The game events that run."""
    teleport_spells: Mapping[int, Position] = field(default_factory=dict)
    cast_seconds: float = 0.0
    """Of those spells."""

    @cached_property
    def npcs(self) -> Mapping[int, Npc]:
        """By guid."""
        vendors = (Npc(entry, v.name, v.position, "vendor") for entry, v in self.vendors.items())
        trainers = (Npc(e, t.name, t.position, "trainer") for e, t in self.trainers.items())
        talkers = (Npc(e, t.name, t.position, "gossip") for e, t in self.talkers.items())
        others = (*self.travel_npcs, *self.bystanders)
        return {npc.guid: npc for npc in (QUEST_GIVER, *vendors, *trainers, *talkers, *others)}

    def ware(self, item: int) -> Ware | None:
        """The vendors' lists are all that the sandbox has for an item table."""
        wares = (ware for vendor in self.vendors.values() for ware in vendor.wares)
        return next((ware for ware in wares if ware.item == item), None)

    def has_quest(self, quest: int) -> bool:
        return quest in self.quests or quest in _gate_quests(self.tables)

    def kind(self, map: int) -> str | None:
        return self.maps[map].kind if map in self.maps else None

    def volume(self, trigger: int) -> AreaTrigger | None:
        """The server's own idea of a volume."""
        return self.tables.volumes.get(trigger) or self.triggers.get(trigger)

    def is_instance(self, map: int) -> bool:
        return self.kind(map) in ("dungeon", "raid")

    def trigger_dbc(self) -> bytes:
        """An AreaTrigger.dbc for clients of this world."""
        rows = b"".join(
            struct.pack(
                "<2I8f", t.id, t.map, t.x, t.y, t.z, t.radius, t.length, t.width, t.height, t.yaw
            )
            for t in self.triggers
        )
        return struct.pack("<4s4I", b"WDBC", len(self.triggers), 10, 40, 1) + rows + b"\0"


def make_world(data: GameData | TriggerTable | None, tables: ServerTables | None) -> World:
    """Whatever is not given comes from the built-in world."""
    game = data if isinstance(data, GameData) else None
    triggers = data.triggers if isinstance(data, GameData) else data
    tables = tables or _built_in_tables(own_volumes=triggers is None)
    if triggers is None:
        own = tables.volumes.values() if BROKEN_ON_PURPOSE not in tables.volumes else ()
        triggers = TriggerTable(own or _VOLUMES)
    used = {row.map for row in triggers} | {row.target.map for row in tables.teleports.values()}
    maps = {id: ServerMap(id, f"map {id}", "world") for id in used} | {m.id: m for m in _MAPS}
    if game is not None and game.maps:
        maps = {m.id: ServerMap(m.id, m.name, m.kind) for m in game.maps.values()}
    for row in tables.maps.values():
        known = maps.get(row.id, ServerMap(row.id, kind="dungeon"))
        maps[row.id] = replace(row, name=row.name or known.name, kind=row.kind or known.kind)
    quests = frozenset((*(row.quest for row in tables.quests.values()), *_gate_quests(tables)))
    return World(triggers, tables, maps, quests)


def _gate_quests(tables: ServerTables) -> Iterator[int]:
    def named(need: Need) -> Iterator[int]:
        if need.kind.startswith("quest"):
            yield need.value
        for part in need.parts:
            yield from named(part)

    for row in tables.teleports.values():
        yield from (id for gate in row.requirements if gate.kind == "quest" for id in gate.ids)
    for condition in tables.conditions.values():
        if condition.type in _QUEST_CONDITIONS:
            yield from condition.values[:1]
    for need in (*tables.guards.values(), *(row.condition for row in tables.scripts.values())):
        yield from named(need)


def _built_in_tables(*, own_volumes: bool) -> ServerTables:
    volumes = {row.id: row for row in _VOLUMES}
    well = volumes[BROKEN_ON_PURPOSE]
    volumes[BROKEN_ON_PURPOSE] = replace(well, x=well.x + 40)
    return ServerTables(
        teleports={row.trigger: row for row in _TELEPORTS},
        quests={90007: ExploreQuest(90007, QUEST)},
        inns={708: Inn(708, "Southshore inn")},
        battlegrounds={90004: BattlegroundEntrance(90004, "Battleground gate", "alliance", 3)},
        maps={row.id: row for row in _MAPS},
        volumes=volumes if own_volumes else {},
    )
