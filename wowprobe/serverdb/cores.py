"""Tells the core from its columns, and picks the rows that its loader would."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import gates
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    Core,
    Dropped,
    ExploreQuest,
    Inn,
    Row,
    Script,
    ServerMap,
    ServerTables,
    Team,
    Teleport,
)
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sql.store import Store
from wowprobe.triggers.maps import map_kind
from wowprobe.triggers.volume import AreaTrigger

LAST_PATCH = 10
R = TypeVar("R", bound=Row)

_SIGNS: tuple[tuple[Core, str], ...] = (
    ("vmangos", "patch required_condition patch_min map_template areatrigger_template"),
    ("trinitycore", "verifiedbuild"),
    ("mangos", "status_failed_mangos_string_id quest_relations script_binding"),
    ("cmangos", "condition_id status_failed_text"),
    ("mangos", "required_level"),
    ("azerothcore", "faction areatrigger dungeon_access_template"),
    ("trinitycore", "access_requirement"),
)
"""Columns of the teleport and inn tables, and whole tables. The first core with one is taken."""

_SLACK: dict[Core, tuple[float, float]] = {"trinitycore": (0, 0), "azerothcore": (0, 5)}
_TEAMS: dict[int, Team] = {469: "alliance", 67: "horde"}
_INN_TEAMS: dict[int, Team] = {2: "alliance", 4: "horde"}
_BATTLEGROUND_TYPES = 4
_TRIGGER_ACTOR = 2
_TRIGGER_SCRIPT = 3


def rows_in_force(store: Store, build: Build, patch: int) -> ServerTables:
    signs = columns(store, "areatrigger_teleport") | columns(store, "areatrigger_tavern")
    signs |= store.tables.keys()
    core = next((core for core, words in _SIGNS if signs & set(words.split())), None)
    return _Loader(store, core or "azerothcore", build, patch).load()


class _Loader:
    def __init__(self, store: Store, core: Core, build: Build, patch: int) -> None:
        self.store, self.core, self.patch = store, core, patch
        self.dropped: list[Dropped] = []
        self.volume_table = "areatrigger" if core == "azerothcore" else "areatrigger_template"
        key = "entry" if core == "azerothcore" else "id"
        self.volumes = newest(records(store, self.volume_table), key, "build", build.number)
        self.maps = {row.id: row for row in self._maps()}
        self.conditions = gates.read_conditions(store)

    def load(self) -> ServerTables:
        teleports = self._accept(self._teleports())
        slack, inn_slack = _SLACK.get(self.core, (5, 5))
        return ServerTables(
            core=self.core,
            teleports=teleports,
            inns=self._accept(self._inns()),
            quests=self._accept(self._quests()),
            battlegrounds=self._accept(self._battlegrounds()),
            scripts=self._accept(self._scripts()),
            maps=self.maps,
            volumes={id: self._volume(id, row) for id, row in self.volumes.items()},
            volume_origins={id: row.origin for id, row in self.volumes.items()},
            conditions=gates.reachable(self.conditions, (t.condition for t in teleports.values())),
            dropped=tuple(self.dropped),
            slack=float(slack),
            inn_slack=float(inn_slack),
            patch=self.patch if self.core == "vmangos" else None,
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
        return None

    def _has_all(self, table: str) -> bool:
        """A few rows that a migration added say nothing about what the table lacks."""
        return table in self.store.tables and self.store[table].whole

    def _volume(self, id: int, row: Record) -> AreaTrigger:
        if self.core == "azerothcore":
            map, box = "map", ("length", "width", "height", "orientation")
        else:
            map, box = "map_id", ("box_x", "box_y", "box_z", "box_orientation")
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
            yield ServerMap(id, row.text("map_name"), kind, parent, limit, row.origin)
        for row in () if rows else records(self.store, "instance_template"):
            parent, limit = row.integer("parent", 0), row.integer("max_players", 0)
            yield ServerMap(row.integer("map"), "", None, parent, limit, row.origin)

    def _teleports(self) -> Iterator[Teleport]:
        by_map = gates.map_gates(self.store)
        rows = newest(records(self.store, "areatrigger_teleport"), "id", "patch", self.patch)
        for id, row in rows.items():
            target = row.position("target")
            gate = by_map.get(target.map, gates.MapGate())
            condition = row.integer("required_condition", 0) or row.integer("condition_id", 0)
            if self.conditions and condition not in self.conditions:
                condition = 0  # The cores log an error, and let everyone pass.
            yield Teleport(
                id,
                row.text("name"),
                target,
                row.integer("required_level", 0) or gate.level,
                condition,
                gates.row_requirements(row) + gate.requirements,
                row.text("message") or row.text("status_failed_text") or gate.message,
                row.origin,
            )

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
            for table in ("scripted_areatrigger", "areatrigger_scripts")
            for row in records(self.store, table)
        ]
        bindings += [
            (row.integer("bind"), row)
            for row in records(self.store, "script_binding")
            if row.integer("type") == _TRIGGER_SCRIPT
        ]
        for id, row in (*bindings, *self.volumes.items()):
            if name := row.text("script_name"):
                yield Script(id, name, row.origin)
