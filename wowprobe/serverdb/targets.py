"""The creatures, objects and items that a quest's objectives can be about."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wowprobe.position import Position
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.creatures import Spawn
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, newest, records
from wowprobe.serverdb.sources import Ref, RefKind, Source, Way
from wowprobe.serverdb.sql.store import Store

_SCRIPT_NAMES = "name ai_name ainame script_name scriptname"
_OTHER_ENTRIES = ("id2", "id3", "id4", "id5")
_DIFFICULTIES = ("heroicentry", "difficulty_entry_1", "difficulty_entry_2", "difficulty_entry_3")
_SPAWNS = creatures.REQUIRED["creature"]
REQUIRED = {
    **creatures.required(
        "loot_id lootid pickpocket_loot_id pickpocketlootid pickpocketloot skinning_loot_id"
        f" skinninglootid skinloot killcredit1 killcredit2 rank gossip_menu_id gossipmenuid"
        f" {' '.join(_DIFFICULTIES)}"
    ),
    "creature": _SPAWNS._replace(integers=f"{_SPAWNS.integers} {' '.join(_OTHER_ENTRIES)}"),
    "gameobject_template": Known(
        "entry patch", "type data0 data1 data6", texts=_SCRIPT_NAMES, wide=True
    ),
    "gameobject": Known(
        "guid",
        "id map patch_min patch_max spawn_flags spawntimesecs spawntimesecsmin",
        "position_x position_y position_z",
        wide=True,
    ),
    "item_template": Known(
        "entry patch",
        "max_count maxcount disenchant_id disenchantid spellid_1",
        texts=_SCRIPT_NAMES,
        wide=True,
    ),
}
_STAND_INS: Mapping[str, tuple[tuple[RefKind, ...], tuple[str, ...]]] = {
    "creature": (("creature",), _OTHER_ENTRIES),
    "creature_template": (("creature",), _DIFFICULTIES),
    "creature_spawn_entry": (("creature",), ("entry",)),
    "creature_conditional_spawn": (("creature",), ("entryalliance", "entryhorde")),
    "game_event_creature_data": (("creature",), ("entry_id",)),
    "vehicle_template_accessory": (("creature",), ("accessory_entry",)),
    "vehicle_accessory": (("creature",), ("accessory_entry",)),
    "gameobject_spawn_entry": (("game object",), ("entry",)),
    "spawn_group_entry": (("creature", "game object"), ("entry",)),
}
"""By table, the columns with an entry that may stand where another's spawn is."""
DETAILS = {
    **creatures.DETAILS,
    **{table: " ".join(names) for table, (_, names) in _STAND_INS.items() if table not in REQUIRED},
    "game_event_gameobject": "guid",
    "pool_gameobject": "guid",
}
CHEST, _SPELL_FOCUS, GOOBER, _FISHING_HOLE = 3, 8, 10, 25
"""Types of game object."""
_BOSS = 3
_DISABLED = 0x2
"""Of vmangos's `spawn_flags`."""


@dataclass(frozen=True, slots=True)
class Target:
    ref: Ref
    name: str
    code: str
    """The name of its script in the server's code, if it has one."""
    has_ai: bool
    """It may run scripts of the tables."""
    origin: Origin
    spawns: tuple[Spawn, ...] = ()
    faction: int = 0
    """A creature's faction template."""
    is_boss: bool = False
    type: int = 0
    """An object's."""
    quest: int = 0
    """The one that a player must be on, to use a goober."""
    has_cooldown: bool = False
    """A goober ignores everyone for a while after each use."""
    most: int = 0
    """How many of an item a player can have. 0 is any number."""
    spell: int = 0
    """An item's first."""

    def __str__(self) -> str:
        return f"{self.name} ({self.ref.kind} {self.ref.entry})"


class Targets:
    def __init__(self, store: Store, patch: int) -> None:
        self.by_ref: dict[Ref, Target] = {}
        self.loot_owners: defaultdict[tuple[Way, int], list[Ref]] = defaultdict(list)
        """By the kind and the id of a loot list."""
        self.kills: defaultdict[Ref, list[Source]] = defaultdict(list)
        """By the creature that they give credit for."""
        self.stand_ins: defaultdict[Ref, list[Source]] = defaultdict(list)
        self.shared_wares: defaultdict[int, list[Ref]] = defaultdict(list)
        """The vendors of each list of `npc_vendor_template`."""
        self.menu_owners: defaultdict[int, list[Ref]] = defaultdict(list)
        self.focuses: defaultdict[int, list[Target]] = defaultdict(list)
        """The objects beside which a spell with this focus can be cast."""
        self._read_creatures(store, patch)
        self._read_objects(store, patch)
        self._read_items(store, patch)
        for ref, origin in _stand_ins(store):
            self.stand_ins[ref].append(Source("spawn", None, origin, is_conditional=True))

    def _read_creatures(self, store: Store, patch: int) -> None:
        spawned = creatures.spawns_by_entry(store, patch)
        for entry, row in creatures.templates(store, patch).items():
            ref = Ref("creature", entry)
            self.by_ref[ref] = Target(
                ref,
                *_names(row),
                tuple(spawned[entry]),
                faction=row.first("faction", "factionalliance"),
                is_boss=row.integer("rank", 0) == _BOSS,
            )
            self._owns(ref, "creature loot", row.first("loot_id"))
            self._owns(ref, "pickpocketing", row.first("pickpocket_loot_id", "pickpocketloot"))
            self._owns(ref, "skinning", row.first("skinning_loot_id", "skinloot"))
            self.shared_wares[row.first("vendor_id", "vendortemplateid")].append(ref)
            self.menu_owners[row.first("gossip_menu_id")].append(ref)
            for credit in {entry, row.first("killcredit1"), row.first("killcredit2")} - {0}:
                self.kills[Ref("creature", credit)].append(Source("kill", ref, row.origin))

    def _read_objects(self, store: Store, patch: int) -> None:
        spawned = object_spawns(store, patch)
        rows = newest(records(store, "gameobject_template"), "entry", "patch", patch)
        for entry, row in rows.items():
            ref, type = Ref("game object", entry), row.integer("type")
            self.by_ref[ref] = Target(
                ref,
                *_names(row),
                tuple(spawned[entry]),
                type=type,
                quest=max(row.first("data1"), 0) if type == GOOBER else 0,
                has_cooldown=type == GOOBER and row.first("data6") > 0,
            )
            if type == _SPELL_FOCUS:
                self.focuses[row.first("data0")].append(self.by_ref[ref])
            if type in (CHEST, _FISHING_HOLE):
                self._owns(ref, "object loot", row.first("data1"))

    def _read_items(self, store: Store, patch: int) -> None:
        for entry, row in newest(records(store, "item_template"), "entry", "patch", patch).items():
            ref = Ref("item", entry)
            self.by_ref[ref] = Target(
                ref,
                *_names(row),
                most=max(row.first("max_count"), 0),
                spell=max(row.first("spellid_1"), 0),
            )
            self._owns(ref, "disenchanting", row.first("disenchant_id"))

    def _owns(self, ref: Ref, way: Way, loot: int) -> None:
        if loot:
            self.loot_owners[way, loot].append(ref)


def _names(row: Record) -> tuple[str, str, bool, Origin]:
    return row.text("name"), row.text("script_name"), bool(row.text("ai_name")), row.origin


def _stand_ins(store: Store) -> Iterator[tuple[Ref, Origin]]:
    for table, (kinds, names) in _STAND_INS.items():
        for row in records(store, table):
            for entry in filter(None, map(row.first, names)):
                yield from ((Ref(kind, entry), row.origin) for kind in kinds)


def object_spawns(store: Store, patch: int) -> defaultdict[int, list[Spawn]]:
    reasons = {row.integer("guid"): "a pool" for row in records(store, "pool_gameobject")}
    for row in records(store, "game_event_gameobject"):
        reasons[row.integer("guid")] = f"game event {abs(row.first('event', 'evententry'))}"
    found: defaultdict[int, list[Spawn]] = defaultdict(list)
    for row in records(store, "gameobject"):
        if not row.is_in_patch(patch):
            continue
        guid, point = row.integer("guid"), (row.number(f"position_{axis}") for axis in "xyz")
        reason = reasons.get(guid)
        if (
            row.first("spawntimesecs", "spawntimesecsmin") < 0
            or row.first("spawn_flags") & _DISABLED
        ):
            reason = "a script"
        found[row.first("id")].append(Spawn(guid, Position(row.integer("map"), *point), reason, 0))
    return found
