"""Which graveyard the tables give a ghost, and which spirit healers stand there."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from wowprobe.client.gm.sweeps import Whereabouts
from wowprobe.cores.traits import Ghosts
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Npc, Spawn
from wowprobe.serverdb.graveyards import Graveyard, Graveyards, Link, in_game
from wowprobe.serverdb.model import Team

SIGHT = 100.0
"""Yards from its graveyard within which a ghost sees a spirit healer."""
_TIE, _THERE = 1.0, 2.0
"""Yards."""


@dataclass(frozen=True, slots=True)
class Way:
    link: Link
    to: Graveyard | None
    """None if there is no such graveyard, so that the server drops the row."""


class Healer(NamedTuple):
    npc: Npc
    spawn: Spawn


class Rules:
    def __init__(self, data: GameData, tables: Graveyards) -> None:
        self._graveyards = tables.by_id or _from_game(data)
        self.are_from_game = not tables.by_id
        """Whether the places are those of --data, which need not be the server's."""
        self._ways: defaultdict[tuple[bool, int], list[Way]] = defaultdict(list)
        for link in tables.links:
            way = Way(link, self._graveyards.get(link.graveyard))
            self._ways[link.is_of_map, link.place].append(way)
        self._healers = [Healer(npc, spawn) for npc in tables.healers for spawn in npc.spawns]

    def has_rows(self, area: int) -> bool:
        return bool(self._ways.get((False, area)))

    def ways(self, ghosts: Ghosts, map: int, zone: int, area: int) -> list[list[Way]]:
        """In the order in which the core looks."""
        keys = {"area": (False, area), "zone": (False, zone), "map": (True, map)}
        return [self._ways[key] for key in dict.fromkeys(keys[name] for name in ghosts.links)]

    def right(self, ghosts: Ghosts, died: Whereabouts, team: Team) -> list[Way]:
        """The nearest on the ghost's map, and any as near. With none on that map, all."""
        here = died.position
        ways = self.open_to(team, ghosts, here.map, died.zone, died.area)
        yards = [(here.distance_to(way.to.position), way) for way in ways if way.to]
        least = min((far for far, _ in yards), default=0.0)
        return [way for far, way in yards if far <= least + _TIE]

    def open_to(self, team: Team, ghosts: Ghosts, map: int, zone: int, area: int) -> list[Way]:
        """Those of which the core takes the nearest."""
        for ways in self.ways(ghosts, map, zone, area):
            if found := [
                way
                for way in ways
                if way.to and team in way.link.teams and way.to.id not in ghosts.graveyards_in_code
            ]:
                return found
        return []

    def at(self, place: Position) -> list[Graveyard]:
        """Some share a place."""
        return [g for g in self._graveyards.values() if g.position.distance_to(place) <= _THERE]

    def healers(self, place: Position) -> list[Healer]:
        """Those in sight of it, the nearest first."""
        near = [h for h in self._healers if h.spawn.position.distance_to(place) <= SIGHT]
        return sorted(near, key=lambda healer: healer.spawn.position.distance_to(place))


def _from_game(data: GameData) -> Mapping[int, Graveyard]:
    if (table := data.table("WorldSafeLocs")) is None:
        raise InputError(
            "The tables do not say where the graveyards are. Give --data a folder with"
            " WorldSafeLocs.dbc."
        )
    return in_game(table, table.where)
