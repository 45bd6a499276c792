"""The mesh as one question sees it: one map, some surfaces, a box, and volumes to avoid."""

import math
from collections.abc import Collection, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from wowprobe.errors import InputError, suggestion
from wowprobe.navigation import geometry
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.store import Store
from wowprobe.navigation.tile import SURFACES, Key, Spot, Surface, Tile
from wowprobe.navigation.volumes import CLEARANCE, box_around, floor_inside, grown
from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

Box = tuple[Point, Point]
"""Its lowest and its highest corner."""


class View:
    """It holds on to the tiles that it has used, so that a polygon's number stays good."""

    def __init__(
        self,
        store: Store,
        map: int,
        over: Collection[Surface],
        avoid: Iterable[AreaTrigger],
        box: Box | None,
        *,
        shuns_slopes: bool = False,
    ) -> None:
        for surface in over:
            if surface not in SURFACES:
                raise InputError(f"No surface is {surface!r}. {suggestion(str(surface), SURFACES)}")
        self.map = map
        self.shuns_slopes = shuns_slopes
        """Whether a search takes a longer way for the sake of less climbing that is too steep."""
        self._store, self._box = store, box
        self._allowed = np.array([*(surface in over for surface in SURFACES), False])
        self._tiles: dict[Key, Tile] = {}
        self._size = 0
        self._holes: dict[Key, list[AreaTrigger]] = {}
        for volume in avoid:
            for key in self.keys(*box_around(grown(volume, CLEARANCE))):
                self._holes.setdefault(key, []).append(volume)

    @property
    def is_full(self) -> bool:
        return self._size > self._store.memory

    def has_tile(self, point: Point) -> bool:
        return Key.at(self.map, point[0], point[1]) in self._store.files

    def keys(self, low: Point, high: Point) -> Iterator[Key]:
        """The tiles that touch this box, whether we have them or not."""
        first, last = Key.at(self.map, *high[:2]), Key.at(self.map, *low[:2])
        for row in range(max(first.row, 0), min(last.row, 63) + 1):
            for column in range(max(first.column, 0), min(last.column, 63) + 1):
                yield Key(self.map, row, column)

    def present(self, low: Point, high: Point) -> list[Key]:
        return [key for key in self.keys(low, high) if key in self._store.files]

    def knows(self, low: Point, high: Point) -> bool:
        """Whether it has every tile of this box, so that no floor there means none."""
        return 0 < len(self.present(low, high)) == len(list(self.keys(low, high)))

    def tile(self, key: Key) -> Work[Tile | None]:
        if key not in self._tiles and key in self._store.files:
            self._tiles[key] = yield from self._store.tile(key, tuple(self._holes.get(key, ())))
            self._size += self._tiles[key].size
        return self._tiles.get(key)

    def allowed(self, tile: Tile) -> NDArray[np.bool_]:
        allowed = self._allowed.take(tile.surfaces)
        return allowed & tile.within(*self._box) if self._box else allowed

    def polygons(self, low: Point, high: Point) -> Work[list[tuple[Tile, int]]]:
        """Those whose boxes touch this one."""
        found = []
        for key in self.keys(low, high):
            if not self.is_full and (tile := (yield from self.tile(key))):
                near = np.flatnonzero(tile.within(low, high) & self.allowed(tile))
                found += [(tile, polygon) for polygon in near.tolist()]
        return found

    def nearby(self, point: Point, sideways: float, up: float, down: float) -> Work[list[Spot]]:
        """The nearest spot of each polygon whose box is in reach, with the likeliest first."""
        x, y, z = point
        near = yield from self.polygons(
            (x - sideways, y - sideways, z - down), (x + sideways, y + sideways, z + up)
        )
        spots = []
        for tile, polygon in near:
            yield
            spots.append(Spot(tile, polygon, tile.closest(polygon, point)))
        return sorted(spots, key=lambda spot: _remoteness(spot, point))

    def around(self, point: Point, sideways: float, up: float, down: float) -> Work[list[Spot]]:
        """Those of `nearby` that are themselves in reach."""
        return [
            spot
            for spot in (yield from self.nearby(point, sideways, up, down))
            if geometry.sideways(spot.point, point) <= sideways
            and -down <= spot.point[2] - point[2] <= up
        ]

    def floors(self, volume: AreaTrigger) -> Work[list[Spot]]:
        """A spot inside the volume on each polygon that has one; nearest its centre first."""
        spots = []
        for tile, polygon in (yield from self.polygons(*box_around(volume))):
            yield
            if point := floor_inside(tile, polygon, volume):
                spots.append(Spot(tile, polygon, point))
        return sorted(spots, key=lambda spot: math.dist(spot.point, volume.center.point))


def _remoteness(spot: Spot, point: Point) -> float:
    """As in Detour, a floor right under the feet wins while it is within a step's height."""
    if spot.point[:2] == point[:2]:
        return abs(spot.point[2] - point[2]) - spot.tile.climb
    return math.dist(spot.point, point)
