"""Each row of `creature` and of `gameobject`, with all that says where and when it is there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from wowprobe.causes import CauseCode
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import patrols, presence
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.patrols import Patrols, Route
from wowprobe.serverdb.presence import TABLES, Presence, Table
from wowprobe.serverdb.records import Record, newest, records
from wowprobe.serverdb.sql.store import Store

_ENTRIES = ("id", "id1", "id2", "id3", "id4", "id5")
_SHARED = "map patch_min patch_max spawn_flags spawnmask"
_PLACE = "position_x position_y position_z orientation"
_SCRIPTS = "ai_name ainame script_name scriptname"
_REQUIRED = {
    "creature": Known(
        "guid",
        f"{' '.join(_ENTRIES)} {_SHARED} movement_type movementtype",
        f"{_PLACE} wander_distance spawndist",
        "scriptname",
        wide=True,
    ),
    "gameobject": Known(
        "guid", f"id {_SHARED} spawntimesecs spawntimesecsmin", _PLACE, "scriptname", wide=True
    ),
    "creature_template": Known("entry patch", texts=f"name {_SCRIPTS}", wide=True),
    "gameobject_template": Known(
        "entry patch", "type displayid data2 data3 data6 data8", texts=f"name {_SCRIPTS}", wide=True
    ),
    **patrols.REQUIRED,
}
_DETAILS = {
    **patrols.DETAILS,
    **presence.DETAILS,
    **{f"{table}_spawn_entry": "guid" for table in TABLES},
    "spawn_group_entry": "mincount",
    "creature_conditional_spawn": "entryhorde",
    "game_event_creature_data": "entry_id",
    "gameobject_battleground": "event1",
    "creature_battleground": "event1",
}
_WANDERS = 1
"""A type of movement. Those above it follow a path."""
_DISABLED = 0x2
"""Of vmangos's `spawn_flags`."""
_SHIP = 15
_SERVER_ONLY = {5: "data2", 6: "data8", 8: "data3", 30: "data6"}
"""By an object's type, the column that keeps it from players."""


class Template(NamedTuple):
    name: str
    is_scripted: bool = False
    type: int = 0
    """This and the rest are of an object."""
    is_server_only: bool = False
    has_model: bool = True


class Flaw(NamedTuple):
    """A row that a spawn needs, and the tables lack."""

    code: CauseCode
    text: str


@dataclass(frozen=True, slots=True)
class SpawnRow:
    table: Table
    guid: int
    position: Position
    entries: tuple[int, ...]
    """It is any one of them."""
    template: Template
    """Of the first, but scripted if any of them is, or the row, or a script removes it."""
    origin: Origin
    wander: float = 0.0
    route: Route | None = None
    """Of its patrol, or of its leader's. It may be empty, if the tables do not have it."""
    events: tuple[int, ...] = ()
    may_be_out: str | None = None
    """Why it is not in the world, if it is not and no event explains that."""
    is_out: str | None = None
    """Why it is not in the world for sure, or not where a bot can go."""
    flaw: Flaw | None = None

    def __str__(self) -> str:
        return f"{self.guid} of `{self.table}`"


class _Reader:
    """Of one of the two tables."""

    def __init__(self, store: Store, table: Table, patch: int, ships: Collection[int]) -> None:
        self._store, self._table, self._patch, self._ships = store, table, patch, ships
        self._presence = Presence(store, table)
        in_force = newest(records(store, f"{table}_template"), "entry", "patch", patch)
        self._templates = {entry: _template(row, table) for entry, row in in_force.items()}
        self._more_entries = _more_entries(store, table, self._presence.groups)
        self._in_battles = _ids(store, f"{table}_battleground", "guid") or ()
        self._removed = presence.removed_by_scripts(store)
        self._pools = _ids(store, "pool_template", "entry")
        self._events = _ids(store, "game_event", "entry", "evententry")

    def row(self, row: Record) -> SpawnRow:
        guid = row.integer("guid")
        own = filter(None, (row.integer(column, 0) for column in _ENTRIES))
        entries = tuple(dict.fromkeys((*own, *self._more_entries.get(guid, ())))) or (0,)
        pool, events = self._presence.pool(guid, entries[0]), self._presence.events.get(guid, ())
        moves = row.integer("movement_type", 0)
        wander = row.number("wander_distance") or row.number("spawndist")
        return SpawnRow(
            self._table,
            guid,
            Position(row.integer("map"), *row.point(), row.number("orientation")),
            entries,
            self._template_of(row, entries),
            row.origin,
            max(wander, 0) if moves == _WANDERS else 0,
            () if moves > _WANDERS else None,
            events,
            self._may_be_out(row, pool),
            self._is_out(row),
            next(self._flaws(entries, pool, events), None),
        )

    def _template_of(self, row: Record, entries: tuple[int, ...]) -> Template:
        known = [self._templates[entry] for entry in entries if entry in self._templates]
        first = known[0] if known else Template(f"{self._table} {entries[0]}")
        is_scripted = bool(row.text("scriptname")) or any(each.is_scripted for each in known)
        is_scripted |= not self._removed.isdisjoint((row.integer("guid"), *entries))
        return first if is_scripted == first.is_scripted else first._replace(is_scripted=True)

    def _may_be_out(self, row: Record, pool: int | None) -> str | None:
        if pool is not None:
            return "Its pool keeps it out of the world now."
        if row.integer("guid") in self._presence.groups:
            return "Its spawn group keeps it out of the world now."
        if row.first("spawntimesecsmin", "spawntimesecs") < 0:
            return "Its spawn time is negative, so only a script brings it."
        return None

    def _is_out(self, row: Record) -> str | None:
        if not row.is_in_patch(self._patch):
            return f"Its patch columns keep it out of the world in patch {self._patch}."
        if row.integer("spawn_flags", 0) & _DISABLED:
            return "Its `spawn_flags` disable it, so only a script brings it."
        if not row.integer("spawnmask", 1) & 1:
            return "Its `spawnMask` keeps it out of the usual difficulty, which alone is tried."
        if row.integer("map") in self._ships:
            return "It rides a ship, where no bot goes."
        if row.integer("guid") in self._in_battles:
            return "An event of its battleground brings it."
        return None

    def _flaws(
        self, entries: tuple[int, ...], pool: int | None, events: tuple[int, ...]
    ) -> Iterator[Flaw]:
        table = f"{self._table}_template"
        for entry in entries:
            if entry not in self._templates and _is_whole(self._store, table):
                yield _flaw("no-such-template", f"Entry {entry}", table)
        if pool is not None and self._pools is not None and pool not in self._pools:
            yield _flaw("no-such-pool", f"Its pool, {pool},", "pool_template")
        for event in map(abs, events):
            if self._events is not None and event not in self._events:
                yield _flaw("no-such-event", f"Its game event, {event},", "game_event")


def _flaw(code: CauseCode, what: str, table: str) -> Flaw:
    return Flaw(code, f"{what} is not in `{table}`. Add it there, or delete the spawn.")


def _is_whole(store: Store, table: str) -> bool:
    return table in store.tables and store[table].whole


def _ids(store: Store, table: str, *keys: str) -> set[int] | None:
    """None if we were not given all of the table."""
    return {row.first(*keys) for row in records(store, table)} if _is_whole(store, table) else None


def _template(row: Record, table: Table) -> Template:
    name, is_scripted = row.text("name"), bool(row.text("ai_name") or row.text("script_name"))
    if table == "creature":
        return Template(name, is_scripted)
    kind = row.integer("type", 0)
    is_server_only = kind in _SERVER_ONLY and bool(row.integer(_SERVER_ONLY[kind], 0))
    return Template(name, is_scripted, kind, is_server_only, bool(row.integer("displayid", 1)))


def _more_entries(store: Store, table: Table, groups: Mapping[int, int]) -> dict[int, list[int]]:
    """By guid, those that other tables give a row."""
    sources: dict[str, tuple[str, ...]] = {f"{table}_spawn_entry": ("entry",)}
    if table == "creature":
        sources["creature_conditional_spawn"] = ("entryalliance", "entryhorde")
        sources["game_event_creature_data"] = ("entry_id",)
    found: defaultdict[int, list[int]] = defaultdict(list)
    for source, columns in sources.items():
        for row in records(store, source):
            found[row.integer("guid")] += filter(None, map(row.integer, columns))
    by_group: defaultdict[int, list[int]] = defaultdict(list)
    for row in records(store, "spawn_group_entry"):
        by_group[row.integer("id")].append(row.integer("entry"))
    for guid, group in groups.items():
        found[guid] += by_group[group]
    return found


def _with_routes(creatures: list[SpawnRow], paths: Patrols) -> list[SpawnRow]:
    by_guid = {row.guid: row for row in creatures}

    def route(row: SpawnRow) -> Route | None:
        if leader := by_guid.get(paths.leaders.get(row.guid, 0)):
            return (leader.position.point, *own(leader))
        return None if row.route is None else own(row)

    def own(row: SpawnRow) -> Route:
        return () if row.route is None else paths.route(row.guid, row.entries[0])

    return [replace(row, route=found) if (found := route(row)) else row for row in creatures]


def _read(store: Store, build: Build, patch: int, core: str | None) -> list[SpawnRow]:
    objects = records(store, "gameobject_template")
    ships = {row.integer("data6", 0) for row in objects if row.integer("type", 0) == _SHIP} - {0}
    creatures, things = (
        list(map(_Reader(store, table, patch, ships).row, records(store, table)))
        for table in TABLES
    )
    return [*_with_routes(creatures, Patrols(store)), *things]


SPAWNS = Dataset("the spawn tables, such as creature,", Catalog(_REQUIRED, _DETAILS), _read)
