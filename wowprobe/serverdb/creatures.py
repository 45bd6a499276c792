"""Creatures and their spawns, in the same words for every core."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.protocol.fields import update_fields
from wowprobe.serverdb import scenes
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, newest, records
from wowprobe.serverdb.sql.store import Store

REQUIRED = {
    "creature_template": Known(
        "entry patch",
        "npcflag npcflags npc_flags faction factionalliance vendor_id vendortemplateid",
        texts="name ai_name ainame script_name scriptname",
        wide=True,
    ),
    "creature": Known(
        "guid",
        "id id1 id2 map patch_min patch_max spawn_flags npcflag movement_type movementtype",
        "position_x position_y position_z",
        wide=True,
    ),
}
DETAILS = {
    "game_event_creature": "guid",
    "pool_creature": "guid",
    "faction_template": "hostile_mask",
}
VISIT_DETAILS = {**DETAILS, **scenes.DETAILS}
"""For those that a bot is to deal with."""
_PLAIN_AI = ("EventAI", "GuardAI", "GuardEventAI")
_WAYPOINTS = 2
_DISABLED = 0x2
"""Of vmangos's `spawn_flags`."""


@dataclass(frozen=True, slots=True)
class Spawn:
    guid: int
    position: Position
    depends_on: str | None
    """What may keep it out of the world, in words."""
    flags: int
    """NPC flags that replace the template's, unless 0."""
    origin: Origin = field(default=Origin(""), compare=False)
    patrols: bool = False


@dataclass(frozen=True, slots=True)
class Npc:
    entry: int
    name: str
    faction: int
    """The id of a faction template."""
    is_scripted: bool
    """It has a script, or another's changes its flags."""
    spawns: tuple[Spawn, ...]
    """Those that are always there come first."""
    origin: Origin
    has_plain_ai: bool = False
    """Its only script is an AI that speaks and fights, as a guard's does."""

    @property
    def may_change(self) -> bool:
        """Whether a script may have given it other NPC flags, or another menu."""
        return self.is_scripted and not self.has_plain_ai

    @property
    def may_lose_flags(self) -> bool:
        """The scripts of a patrol's waypoints can clear them too."""
        return self.may_change or any(spawn.patrols for spawn in self.spawns)

    @property
    def position(self) -> Position | None:
        return self.spawns[0].position if self.spawns else None


class FactionTemplate(NamedTuple):
    faction: int
    enemies: int
    """A mask: 1 for all players, 2 for the Alliance, 4 for the Horde."""


def required(columns: str) -> dict[str, Known]:
    """`REQUIRED`, with these integers of the template too."""
    known = REQUIRED["creature_template"]
    return {**REQUIRED, "creature_template": known._replace(integers=f"{known.integers} {columns}")}


def templates(store: Store, patch: int) -> dict[int, Record]:
    return newest(records(store, "creature_template"), "entry", "patch", patch)


def npcs_with_role(
    store: Store, rows: Mapping[int, Record], role: str, build: Build, patch: int
) -> dict[int, Npc]:
    """Each with the spawns that have this NPC flag."""
    flag, found = update_fields(build).npc_roles[role], {}
    flags = {entry: row.first("npcflag", "npcflags") for entry, row in rows.items()}
    spawned = spawns_by_entry(
        store, patch, lambda entry, own: bool((own or flags.get(entry, 0)) & flag)
    )
    cast, restless = scenes.cast_of_scenes(store), scenes.with_restless_ai(store)
    for entry, row in rows.items():
        if (spawns := spawned[entry]) or flags[entry] & flag:
            spawns.sort(key=lambda spawn: (spawn.depends_on is not None, spawn.position.map))
            guids = [spawn.guid for spawn in spawns]
            is_cast, ai, code = cast.has(entry, guids), row.text("ai_name"), row.text("script_name")
            is_plain = restless is not None and ai in _PLAIN_AI and not restless.has(entry, guids)
            found[entry] = Npc(
                entry,
                row.text("name"),
                row.integer("faction", 0) or row.integer("factionalliance", 0),
                is_cast or bool(ai or code),
                tuple(spawns),
                row.origin,
                is_plain and not (is_cast or code),
            )
    return found


def faction_templates(store: Store, build: Build) -> dict[int, FactionTemplate]:
    """vmangos has them in a table; the other cores read the DBC."""
    rows = newest(records(store, "faction_template"), "id", "build", build.number)
    return {
        id: FactionTemplate(row.integer("faction_id", 0), row.integer("hostile_mask"))
        for id, row in rows.items()
    }


def spawns_by_entry(
    store: Store, patch: int, wanted: Callable[[int, int], bool] = lambda entry, flags: True
) -> defaultdict[int, list[Spawn]]:
    """`wanted` gets each row's entry and its own NPC flags."""
    reasons = {row.integer("guid"): "a pool" for row in records(store, "pool_creature")}
    for row in records(store, "game_event_creature"):
        event = row.integer("event", 0) or row.integer("evententry", 0)
        reasons[row.integer("guid")] = f"game event {abs(event)}"
    found: defaultdict[int, list[Spawn]] = defaultdict(list)
    for row in sorted(records(store, "creature"), key=lambda row: row.integer("guid")):
        entry, flags = row.first("id1", "id"), row.integer("npcflag", 0)
        if not (wanted(entry, flags) and row.is_in_patch(patch)):
            continue
        guid, point = row.integer("guid"), (row.real(f"position_{axis}") for axis in "xyz")
        reason = reasons.get(guid)
        if row.integer("id2", 0):
            reason = reason or "a choice among several entries"
        if row.integer("spawn_flags", 0) & _DISABLED:
            reason = "a script"
        place = Position(row.integer("map"), *point)
        patrols = row.integer("movement_type", 0) >= _WAYPOINTS
        found[entry].append(Spawn(guid, place, reason, flags, row.origin, patrols))
    return found
