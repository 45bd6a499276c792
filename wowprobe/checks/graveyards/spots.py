"""Places to die in each area: on the terrain, or inside an instance's door."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from wowprobe.dbc import GameData
from wowprobe.dbc.areas import AreaMap
from wowprobe.dbc.terrain import Terrain
from wowprobe.position import TILE, Position

_MOST_SPOTS = 3
_SQUARES = 16
"""To a tile's side. Each has one area."""


class Spots:
    def __init__(
        self, data: GameData, landings: Iterable[Position], has_rows: Callable[[int], bool]
    ) -> None:
        self._data, self._terrain, self._areas = data, Terrain(data), AreaMap()
        kinds = {id: map.kind for id, map in data.maps.items()}
        used = sorted({area.map for area in data.areas.values()})
        open_maps = [map for map in used if kinds.get(map, "world") == "world"]
        self._outside = {
            area: _central(squares) for area, squares in self._squares(open_maps).items()
        }
        self._halls = {
            row["id"]
            for row in data.table("Map") or ()
            if row["zone"] and kinds.get(row["id"]) == "world"
            if not any(self._terrain.tiles(row["id"]))
        }
        doors = {
            at.map: at
            for at in landings
            if kinds.get(at.map) in ("dungeon", "raid") or at.map in self._halls
        }
        self._inside = {
            zone: doors[map]
            for zone, map in _zones(data, has_rows).items()
            if map in doors and zone not in self._outside
        }
        self.first: Mapping[int, Position] = self._inside | {
            area: spots[0] for area, spots in self._outside.items()
        }
        """By area. Its height may be missing."""

    def is_instance(self, area: int) -> bool:
        return area in self._inside

    def is_hall(self, map: int) -> bool:
        """A map of one zone and no terrain that is no dungeon, such as the Hall of Legends."""
        return map in self._halls

    def of(self, area: int) -> Iterator[Position]:
        """The best first. A building may give one to another area."""
        if area in self._inside:
            yield self._inside[area]
        for spot in self._outside.get(area, ()):
            yield replace(spot, z=self._terrain.height(spot.map, spot.x, spot.y) or 0.0)

    def areas_with(self, places: Iterable[Position]) -> set[int]:
        return {area.id for area in self._areas.all_at(self._data, list(places)) if area}

    def _squares(self, maps: list[int]) -> dict[int, list[Position]]:
        middles = [
            Position(map, _yards(row, down), _yards(column, across), 0.0)
            for map in maps
            for row, column in self._terrain.tiles(map)
            for down, across in product(range(_SQUARES), repeat=2)
        ]
        found = defaultdict(list)
        for middle, area in zip(middles, self._areas.all_at(self._data, middles), strict=True):
            if area:
                found[area.id].append(middle)
        return found


def _zones(data: GameData, has_rows: Callable[[int], bool]) -> dict[int, int]:
    """The map of each zone that may be an instance's. Map.dbc names only some, and some twice.

    Of a map's zones, those without rows are leftovers if another has some.
    """
    pairs = [(row["zone"], row["id"]) for row in data.table("Map") or ()]
    named = dict(pairs)
    roots = {area.id: area.map for area in data.areas.values() if not area.parent}
    maps = {id: map if (id, map) in pairs else named.get(id, map) for id, map in roots.items()}
    served = {map for id, map in maps.items() if has_rows(id)}
    return {id: map for id, map in maps.items() if has_rows(id) or map not in served}


def _yards(tile: int, square: int) -> float:
    return (32 - tile - (square + 0.5) / _SQUARES) * TILE


def _central(squares: list[Position]) -> list[Position]:
    """The nearest to their middle, and then some further out."""
    x, y = (sum(square.point[axis] for square in squares) / len(squares) for axis in (0, 1))
    squares = sorted(squares, key=lambda square: (square.x - x) ** 2 + (square.y - y) ** 2)
    return squares[:: max(len(squares) // _MOST_SPOTS, 1)][:_MOST_SPOTS]
