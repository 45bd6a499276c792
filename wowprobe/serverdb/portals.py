"""Picks the rows about triggers that the core's own loader would."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from wowprobe.cores import Core, core_by_world_database, get_core
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import gates
from wowprobe.serverdb.broken_gates import GateChecker
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.conditions import NOTHING
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    Dropped,
    ExploreQuest,
    Inn,
    LaterRow,
    Row,
    Script,
    ServerMap,
    ServerTables,
    Team,
    Teleport,
)
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.templates import read_templates
from wowprobe.triggers.maps import map_kind
from wowprobe.triggers.volume import AreaTrigger

R = TypeVar("R", bound=Row)

_TEAMS: dict[int, Team] = {469: "alliance", 67: "horde"}
_INN_TEAMS: dict[int, Team] = {2: "alliance", 4: "horde"}
_BATTLEGROUND_TYPES = 4
_TRIGGER_ACTOR = 2
_TRIGGER_SCRIPT = 3
_TELEPORT_STEP = 6


_REQUIRED = {
    "areatrigger_teleport": Known(
        "id patch",
        "target_map required_level required_condition condition_id required_item required_item2 "
        "heroic_key heroic_key2 required_quest_done required_quest_done_heroic",
        "target_position_x target_position_y target_position_z target_orientation",
        "name message status_failed_text",
    ),
    "areatrigger_tavern": Known("id", "patch_min faction", texts="name", usual="id name"),
    "areatrigger_involvedrelation": Known("id", "quest", usual="id quest"),
    "quest_relations": Known("actor entry quest role", usual="actor entry quest role"),
    "areatrigger_bg_entrance": Known(
        "id",
        "team bg_template exit_map",
        "exit_position_x exit_position_y exit_position_z exit_orientation",
        "name",
    ),
    "areatrigger_template": Known(
        "id build",
        "map_id cooldown condition_id script_id",
        "x y z radius box_x box_y box_z box_orientation",
        "name script_name",
    ),
    "areatrigger": Known("entry", "map", "x y z radius length width height orientation"),
    "areatrigger_scripts": Known("entry", texts="scriptname", usual="entry scriptname"),
    "scripted_areatrigger": Known("entry", texts="scriptname script_name"),
    "script_binding": Known("type bind data", texts="scriptname"),
    "map_template": Known(
        "entry patch",
        "parent map_type player_limit ghost_entrance_map",
        "ghost_entrance_x ghost_entrance_y",
        "map_name",
    ),
    "instance_template": Known(
        "map", "parent maxplayers ghostentrancemap", "ghostentrancex ghostentrancey"
    ),
}
_DETAILS = {
    "conditions": "condition_entry sourcetypeorreferenceid",
    "disables": "sourcetype",
    "access_requirement": "level_min",
    "dungeon_access_template": "min_level",
    "dungeon_access_requirements": "requirement_type",
    "quest_template": "entry id",
    "item_template": "entry",
}


def rows_in_force(store: Store, build: Build, patch: int, name: str | None = None) -> ServerTables:
    """Without the core's `name`, that is told by the tables."""
    signs = columns(store, "areatrigger_teleport") | columns(store, "areatrigger_tavern")
    found = None if name else core_by_world_database(signs | store.tables.keys(), build)
    return _Loader(store, found or get_core(name, build), build, patch).load()


PORTALS = Dataset(
    "the trigger tables, such as areatrigger_teleport,", Catalog(_REQUIRED, _DETAILS), rows_in_force
)


def _ghost_entrance(row: Record) -> Position | None:
    map = row.integer("ghost_entrance_map", -1)
    x, y = row.real("ghost_entrance_x", 0), row.real("ghost_entrance_y", 0)
    return Position(map, x, y, 0) if map >= 0 and (x or y) else None


class _Loader:
    def __init__(self, store: Store, core: Core, build: Build, patch: int) -> None:
        self.store, self.core, self.schema, self.patch = store, core, core.schema, patch
        self.build = build
        self.dropped: list[Dropped] = []
        own = core.schema.volumes
        self.volume_table = own.table if own else ""
        rows = records(store, self.volume_table)
        self.volumes = newest(rows, own.key, "build", build.number) if own else {}
        self.maps = {row.id: row for row in self._maps()}
        self.conditions = gates.read_conditions(store)
        self.quests = read_templates(store, "quest_template", patch)
        self.items = read_templates(store, "item_template", patch)
        self.checker = GateChecker(
            self.conditions, self.items.names, self.quests.names, self.schema
        )
        self.gate_origins = gates.guard_origins(store, self.schema)

    def load(self) -> ServerTables:
        teleports, store, schema = self._accept(self._teleports()), self.store, self.schema
        return ServerTables(
            core=None if self.core.is_guess else self.core.name,
            build=self.build,
            teleports=teleports,
            inns=self._accept(self._inns()),
            quests=self._accept(
                row for row in self._quests() if row.quest not in self.quests.later
            ),
            battlegrounds=self._accept(self._battlegrounds()),
            scripts=self._accept(self._scripts()),
            maps=self.maps,
            volumes={id: self._volume(id, row) for id, row in self.volumes.items()},
            volume_origins={id: row.origin for id, row in self.volumes.items()},
            conditions=gates.reachable(self.conditions, (t.condition for t in teleports.values())),
            dropped=tuple(self.dropped),
            guards=gates.sourced_conditions(store, schema, schema.trigger_conditions),
            closed=gates.closed_maps(store),
            patch=self.patch if schema.has_patches and not self.core.is_guess else None,
            quest_names=self.quests.names,
            item_names=self.items.names,
            broken_gates=tuple(each for each in self.checker.found if each.trigger in teleports),
            gate_origins=self.gate_origins,
            details=frozenset(_DETAILS.keys() & store.tables.keys()),
            later_rows=self._later_rows(),
            has_all_instances=bool(self.maps)
            and self._has_all("instance_template")
            and "map_template" not in store.tables,
            checks_levels=self._checks_levels(),
        )

    def _accept(self, rows: Iterable[R]) -> dict[int, R]:
        accepted = {}
        for row in rows:
            if dropped := self._refusal(row):
                self.dropped.append(dropped)
            else:
                accepted[row.trigger] = row
        return accepted

    def _refusal(self, row: Row) -> Dropped | None:
        if self.volumes and self._has_all(self.volume_table) and row.trigger not in self.volumes:
            return Dropped(row, "no-volume", f"`{self.volume_table}` has no volume {row.trigger}")
        place: Position | None = getattr(row, "target", None) or getattr(row, "exit", None)
        if place and self.maps and self._has_all("map_template") and place.map not in self.maps:
            reason = f"`map_template` has no map {place.map} at patch {self.patch}"
            return Dropped(row, "unknown-map", reason)
        if place and place.point == (0, 0, 0):
            return Dropped(row, "no-target", "its coordinates are all 0")
        if isinstance(row, ExploreQuest) and self.checker.lacks("quest", row.quest):
            return Dropped(row, "no-quest", f"`quest_template` has no quest {row.quest}")
        return None

    def _has_all(self, table: str) -> bool:
        """A few rows that a migration added say nothing about what the table lacks."""
        return table in self.store.tables and self.store[table].whole

    def _volume(self, id: int, row: Record) -> AreaTrigger:
        assert self.schema.volumes
        map, box = self.schema.volumes.map, self.schema.volumes.box
        radius = max(row.real("radius", 0), 0)
        sizes = (row.real(column, 0) for column in box)
        return AreaTrigger(
            id, row.integer(map), row.real("x"), row.real("y"), row.real("z"), radius, *sizes
        )

    def _maps(self) -> Iterator[ServerMap]:
        rows = newest(records(self.store, "map_template"), "entry", "patch", self.patch)
        for id, row in rows.items():
            kind = map_kind(row.integer("map_type", 0))
            parent, limit = row.integer("parent", 0), row.integer("player_limit", 0)
            name = row.text("map_name")
            yield ServerMap(id, name, kind, parent, limit, row.origin, _ghost_entrance(row))
        for row in () if rows else records(self.store, "instance_template"):
            parent, limit = row.integer("parent", 0), row.integer("max_players", 0)
            id = row.integer("map")
            yield ServerMap(id, "", None, parent, limit, row.origin, _ghost_entrance(row))

    def _later_rows(self) -> dict[int, LaterRow]:
        rows = records(self.store, "areatrigger_teleport")
        return {
            row.integer("id"): LaterRow(row.integer("patch"), row.origin)
            for row in sorted(rows, key=lambda row: -row.integer("patch", 0))
            if row.integer("patch", 0) > self.patch
        }

    def _teleports(self) -> Iterator[Teleport]:
        by_map = gates.map_gates(self.store)
        rows = newest(records(self.store, "areatrigger_teleport"), "id", "patch", self.patch)
        for id, row in rows.items():
            target = row.position("target")
            gate = by_map.get(target.map, gates.MapGate())
            condition = row.integer("required_condition", 0) or row.integer("condition_id", 0)
            parts = gates.reachable(self.conditions, [condition]).values()
            guards = self.gate_origins.get(id, ())
            self.gate_origins[id] = (*guards, *(part.origin for part in parts), *gate.origins)
            condition = self.checker.condition(id, condition, row.origin)
            level = row.integer("required_level", 0) or gate.level
            if self.schema.level_is_a_condition:
                need = gates.numbered_condition(condition, self.conditions, self.schema)
                level = max(level, gates.split_level(need)[0])
            requirements = self.checker.requirements(id, gates.row_requirements(row), row.origin)
            if gate.origins:
                requirements += self.checker.requirements(id, gate.requirements, gate.origins[0])
            if "item level" not in self.core.portals.gates:
                requirements = tuple(each for each in requirements if each.kind != "item level")
            yield Teleport(
                id,
                row.text("name"),
                target,
                level if self._checks_levels() else 0,
                condition,
                requirements,
                row.text("message") or row.text("status_failed_text") or gate.message,
                row.origin,
            )

    def _checks_levels(self) -> bool:
        column, first_patch = self.schema.levels_from_patch or ("", 0)
        return self.patch >= first_patch or column not in columns(self.store, self.volume_table)

    def _inns(self) -> Iterator[Inn]:
        for row in records(self.store, "areatrigger_tavern"):
            sides = row.integer("faction", 6) & 6
            inn = Inn(row.integer("id"), row.text("name"), _INN_TEAMS.get(sides), row.origin)
            if not sides:
                self.dropped.append(Dropped(inn, "bad-value", "its faction admits neither side"))
            elif row.integer("patch_min", 0) <= self.patch:
                yield inn

    def _quests(self) -> Iterator[ExploreQuest]:
        for row in records(self.store, "areatrigger_involvedrelation"):
            yield ExploreQuest(row.integer("id"), row.integer("quest"), row.origin)
        for row in records(self.store, "quest_relations"):
            if row.integer("actor") == _TRIGGER_ACTOR:
                yield ExploreQuest(row.integer("entry"), row.integer("quest"), row.origin)

    def _battlegrounds(self) -> Iterator[BattlegroundEntrance]:
        for row in records(self.store, "areatrigger_bg_entrance"):
            team, kind = _TEAMS.get(row.integer("team")), row.integer("bg_template")
            entrance = BattlegroundEntrance(
                row.integer("id"), row.text("name"), team, kind, row.position("exit"), row.origin
            )
            if team is None:
                self.dropped.append(Dropped(entrance, "bad-value", "its team is not 469 or 67"))
            elif kind >= _BATTLEGROUND_TYPES:
                self.dropped.append(Dropped(entrance, "bad-value", f"no battleground is {kind}"))
            else:
                yield entrance

    def _scripts(self) -> Iterator[Script]:
        bindings = [
            (row.integer("entry"), row)
            for table in self.schema.script_bindings
            for row in records(self.store, table)
        ]
        bindings += [
            (row.integer("bind"), row)
            for row in records(self.store, "script_binding")
            if row.integer("type") == _TRIGGER_SCRIPT
        ]
        needs = gates.sourced_conditions(self.store, self.schema, self.schema.script_conditions)
        for id, row in bindings:
            if name := row.text("script_name"):
                yield Script(id, name, row.origin, needs.get(id, NOTHING))
        yield from self._volume_scripts()

    def _volume_scripts(self) -> Iterator[Script]:
        """Those that a volume's own row names: in the server's code, or in the database."""
        delays: dict[int, int] = {}
        for step in records(self.store, self.schema.script_steps or ""):
            if step.integer("command", 0) == _TELEPORT_STEP:
                id = step.integer("id")
                delays[id] = max(delays.get(id, 0), step.integer("delay", 0))
        for id, row in self.volumes.items():
            steps = row.integer("script_id", 0)
            if name := row.text("script_name") or (steps and f"{self.schema.script_steps} {steps}"):
                condition = row.integer("condition_id", 0)
                need = gates.numbered_condition(condition, self.conditions, self.schema)
                cooldown, delay = row.integer("cooldown", 0), delays.get(steps, 0)
                yield Script(id, name, row.origin, need, cooldown, delay)
