"""The client's data and the server's tables side by side, and words for what is in them."""

from collections import defaultdict

from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.position import Position
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    ExploreQuest,
    Inn,
    Row,
    Script,
    ServerTables,
    Teleport,
)
from wowprobe.triggers.maps import MapKind

_NOUNS = {
    Teleport: "teleport",
    Inn: "inn",
    ExploreQuest: "explore quest",
    BattlegroundEntrance: "battleground entrance",
    Script: "script",
}


def noun(row: Row) -> str:
    return _NOUNS[type(row)]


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
