"""The client's data and the server's tables side by side, and words for what is in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePath

from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.linting.neighbours import Neighbours
from wowprobe.position import Position
from wowprobe.serverdb.conditions import NOTHING, Need, all_of
from wowprobe.serverdb.gates import needs_of, numbered_condition, split_level
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    ExploreQuest,
    Inn,
    Origin,
    Row,
    Script,
    ServerTables,
    Teleport,
)
from wowprobe.triggers.maps import MapKind
from wowprobe.triggers.volume import AreaTrigger

FAR = 500.0
"""Yards from an entrance. The game's back exits land up to about 200 away."""
_MOST_NAMED = 3

_NOUNS = {
    Teleport: "teleport",
    Inn: "inn",
    ExploreQuest: "explore quest",
    BattlegroundEntrance: "battleground entrance",
    Script: "script",
}


def noun(row: Row) -> str:
    return _NOUNS[type(row)]


def _place(origin: Origin) -> tuple[str, int | None]:
    """Without the folder, as the tables before a change may be a copy of those after it."""
    return PurePath(origin.file).name, origin.line


class World:
    def __init__(self, data: GameData, tables: ServerTables) -> None:
        self.data, self.tables = data, tables
        self.core = get_core(tables.core, tables.build)
        by_trigger = defaultdict(list)
        kinds = (tables.teleports, tables.battlegrounds, tables.inns, tables.quests, tables.scripts)
        in_force: list[Row] = [row for rows in kinds for row in rows.values()]
        for row in (*in_force, *(dropped.row for dropped in tables.dropped)):
            by_trigger[row.trigger].append(row)
        self.rows: dict[int, list[Row]] = dict(sorted(by_trigger.items()))
        """By trigger, with those that the core's loader drops."""
        self.teleports = [r for rows in self.rows.values() for r in rows if isinstance(r, Teleport)]
        self.portals = {
            id: teleport
            for id, teleport in tables.teleports.items()
            if data.triggers.get(id)
            and self.has_map(teleport.target.map)
            and not self.preempted(id)
        }
        """The teleports that can fire."""
        self.entrances: dict[int, list[Teleport]] = {}
        """By map, those that lead into it from another."""
        self.exits: dict[int, list[Teleport]] = {}
        for teleport in self.portals.values():
            if (start := self.volume(teleport).map) != teleport.target.map:
                self.entrances.setdefault(teleport.target.map, []).append(teleport)
                self.exits.setdefault(start, []).append(teleport)
        self.notes: list[str] = []
        """What a rule could not check."""
        self._needs: dict[Teleport, Need] = {}
        self._neighbours: dict[tuple[int, bool], Neighbours] = {}
        self._broken = {gate.trigger for gate in tables.broken_gates}

    def neighbours(self, map: int, *, only_portals: bool = False) -> Neighbours:
        if (key := (map, only_portals)) not in self._neighbours:
            volumes = self.data.triggers.on_map(map)
            volumes = [v for v in volumes if v.id in self.portals or not only_portals]
            landings = {v.id: self.portals[v.id].target for v in volumes if v.id in self.portals}
            self._neighbours[key] = Neighbours(volumes, landings)
        return self._neighbours[key]

    def volume(self, portal: Teleport) -> AreaTrigger:
        volume = self.data.triggers.get(portal.trigger)
        assert volume
        return volume

    def is_instance(self, map: int | None) -> bool:
        return map is not None and self.map_kind(map) in ("dungeon", "raid")

    def instances(self) -> list[tuple[int, list[Teleport]]]:
        """Each dungeon or raid that has entrances, with them."""
        return [each for each in sorted(self.entrances.items()) if self.is_instance(each[0])]

    def doors_to(self, map: int) -> list[AreaTrigger]:
        """The volumes of its entrances, then those of the instances that these stand in."""
        doors, maps = [], [map]
        for inner in maps:
            for door in (self.volume(row) for row in self.entrances.get(inner, ())):
                doors.append(door)
                if self.is_instance(door.map) and door.map not in maps:
                    maps.append(door.map)
        return doors

    def has_gates(self, row: Teleport) -> bool:
        """False for a teleport within one map, on a core whose gates guard the map."""
        stays = self.map_of(row.trigger) == row.target.map
        return not (stays and self.core.portals.gates_guard_the_map)

    def condition(self, row: Teleport) -> Need:
        if not row.condition:
            return self.tables.guards.get(row.trigger, NOTHING)
        own = numbered_condition(row.condition, self.tables.conditions, self.core.schema)
        return all_of([self.tables.guards.get(row.trigger, NOTHING), own])

    def level(self, row: Teleport) -> int:
        """The least that it asks for, in its row or its condition."""
        own = row.required_level if self.has_gates(row) else 0
        condition = self.condition(row)
        return own if condition is NOTHING else max(own, split_level(condition)[0])

    def beside_level(self, row: Teleport) -> Need:
        """All else that the tables have it ask for, on normal difficulty."""
        needs = needs_of(row, self.tables, self.core) if self.has_gates(row) else {}
        needs.pop("condition", None)
        return all_of([split_level(self.condition(row))[1], *needs.values()])

    def need(self, row: Teleport) -> Need:
        if row not in self._needs:
            level = [Need("level", self.level(row))] if self.level(row) > 1 else []
            self._needs[row] = all_of([*level, self.beside_level(row)])
        return self._needs[row]

    def has_only_a_level(self, row: Teleport) -> bool:
        return self.beside_level(row) == NOTHING and not self.is_broken(row.trigger)

    def is_broken(self, trigger: int) -> bool:
        return trigger in self._broken

    def gate_origins(self, trigger: int) -> tuple[Origin, ...]:
        """A teleport's own row, and the others that its gates come from."""
        return (self.tables.teleports[trigger].origin, *self.tables.gate_origins.get(trigger, ()))

    def first_unknown(self, origins: Sequence[Origin]) -> Origin:
        """The first that wrote none of this world's rows, so a later change did. Else the first."""
        return next((each for each in origins if _place(each) not in self._places), origins[0])

    @cached_property
    def _places(self) -> set[tuple[str, int | None]]:
        return set(map(_place, self._origins()))

    def _origins(self) -> Iterator[Origin]:
        yield from (row.origin for rows in self.rows.values() for row in rows)
        yield from (origin for some in self.tables.gate_origins.values() for origin in some)
        yield from (row.origin for row in self.tables.maps.values())
        yield from (row.origin for row in self.tables.later_rows.values())
        yield from self.tables.volume_origins.values()

    def has_map(self, map: int) -> bool:
        """Whether the client has this map, as far as we can tell."""
        return map in self.data.maps or not self.data.maps

    def preempted(self, trigger: int) -> Inn | BattlegroundEntrance | None:
        """The row at which the core stops for every player, before it looks for a teleport."""
        inn = self.tables.inns.get(trigger)
        return inn if inn and not inn.team else self.tables.battlegrounds.get(trigger)

    def map_kind(self, map: int) -> MapKind:
        if info := self.data.maps.get(map):
            return info.kind
        if known := self.tables.maps.get(map):
            return known.kind or "dungeon"
        return "world"

    def map_name(self, map: int) -> str:
        known = self.data.maps.get(map) or self.tables.maps.get(map)
        return f"{known.name} (map {map})" if known and known.name else f"map {map}"

    def place(self, position: Position) -> str:
        point = ", ".join(f"{value:.1f}" for value in position.point)
        return f"({point}) in {self.map_name(position.map)}"

    def spot(self, position: Position) -> str:
        """A place whose height is not known."""
        return f"({position.x:.1f}, {position.y:.1f}) in {self.map_name(position.map)}"

    def volume_words(self, volume: AreaTrigger) -> str:
        turn = "" if volume.is_sphere else f", turned by {volume.yaw:.4g} rad,"
        return f"{volume.shape}{turn} at {self.place(volume.center)}"

    def label(self, subject: str, id: int) -> str:
        """The id of an "item" or a "quest", with its name if the tables have that."""
        name = self.tables.names(subject).get(id)
        return f'{id} "{name}"' if name else str(id)

    def words(self, need: Need) -> str:
        return need.words(self.label)

    def level_words(self, row: Teleport) -> str:
        return f"level {self.level(row)}" if self.level(row) else "no level"

    def names(self, triggers: Sequence[int]) -> str:
        names = [self.name(id) for id in triggers[:_MOST_NAMED]]
        if rest := triggers[_MOST_NAMED:]:
            names.append(f"{len(rest)} more")
        return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))

    def title(self, trigger: int) -> str:
        """What the tables call the trigger, if anything."""
        rows = self.rows.get(trigger, ())
        titles = (f"quest {r.quest}" if isinstance(r, ExploreQuest) else r.name for r in rows)
        return next(filter(None, titles), "")

    def name(self, trigger: int) -> str:
        title = self.title(trigger)
        return f'{trigger} "{title}"' if title else str(trigger)

    def name_and_place(self, trigger: int) -> str:
        volume = self.data.triggers.get(trigger) or self.tables.volumes.get(trigger)
        return self.name(trigger) + (f" at {self.place(volume.center)}" if volume else "")

    def map_of(self, trigger: int) -> int | None:
        volume = self.data.triggers.get(trigger)
        return volume.map if volume else None
