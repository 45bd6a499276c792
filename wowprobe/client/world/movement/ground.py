"""What is under a point: a floor of the navmesh, the terrain, or water."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, ref

from wowprobe import navigation
from wowprobe.dbc import GameData
from wowprobe.navigation.geometry import UP_OR_DOWN
from wowprobe.navigation.pacing import Work, finish
from wowprobe.position import WORLD_EDGE, Point

if TYPE_CHECKING:
    from wowprobe.dbc.terrain import Terrain
    from wowprobe.navigation import NavMesh, Step

SWIM_DEPTH = 1.5
"""Yards. In deeper water a player swims, with the feet this far under the surface."""
NOISE = 2.5
"""Yards by which a navmesh may be off the true floor."""
_ON_TERRAIN = 1.0
_UNDERFOOT = 0.05
_FAR = 2 * WORLD_EDGE


class Footing(NamedTuple):
    """Where a player's feet come to rest."""

    z: float
    swims: bool = False


class Ground:
    """All bots with the same game data share one. It imports numpy only when it is asked."""

    def __init__(self, data: GameData | None) -> None:
        self._data = ref(data) if data else lambda: None

    @cached_property
    def mesh(self) -> "NavMesh | None":
        return navigation.find_navmesh(data.path) if (data := self._data()) else None

    @property
    def terrain(self) -> "Terrain | None":
        from wowprobe.dbc.terrain import Terrain

        return Terrain(data) if (data := self._data()) else None

    def has_mesh(self, map: int, point: Point) -> bool:
        return self.mesh is not None and self.mesh.has_tile(map, *point[:2])

    def is_on_terrain(self, map: int, point: Point) -> bool:
        height = self.terrain_height(map, *point[:2])
        return height is not None and abs(height - point[2]) < _ON_TERRAIN

    def terrain_height(self, map: int, x: float, y: float) -> float | None:
        return self.terrain.height(map, x, y) if self.terrain else None

    def under(self, map: int, point: Point, *, on_water: bool = False) -> Footing | None:
        """By the navmesh; where that has no tile, by the terrain."""
        if self.has_mesh(map, point):
            step = finish(self.mesh_under(map, point))
        elif (height := self.terrain_height(map, *point[:2])) is not None:
            step = (
                navigation.Step((*point[:2], height), "ground")
                if height < point[2] + NOISE
                else None
            )
        else:
            step = None
        return step and self.footings(map, [step], on_water=on_water)[0]

    def height(self, map: int, x: float, y: float, otherwise: float) -> Work[float]:
        """Of several floors, the nearest to the terrain, or else to `otherwise`."""
        assert self.mesh is not None
        yield
        terrain = self.terrain_height(map, x, y)
        near = otherwise if terrain is None else terrain
        spots = yield from self.mesh.view(map, navigation.SURFACES).around(
            (x, y, near), _UNDERFOOT, _FAR, _FAR
        )
        steps = [navigation.Step(spot.point, spot.tile.surface(spot.polygon)) for spot in spots]
        heights = (footing.z for footing in self.footings(map, steps)) if steps else ()
        return min(heights, key=lambda z: abs(z - near), default=near)

    def mesh_under(
        self, map: int, point: Point, sideways: float = _UNDERFOOT
    ) -> Work["Step | None"]:
        """The floor that the point is on or over; or the surface of the water that it is in."""
        assert self.mesh is not None
        spots = yield from self.mesh.view(map, navigation.SURFACES).around(
            point, sideways, _FAR, _FAR
        )
        steps = [navigation.Step(spot.point, spot.tile.surface(spot.polygon)) for spot in spots]
        water = "water" if self.is_in_water(map, point) else None
        found = (s for s in steps if s.point[2] < point[2] + NOISE or s.surface == water)
        return max(found, key=lambda step: step.point[2], default=None)

    def mesh_near(self, map: int, point: Point, sideways: float, down: float) -> Work[Point | None]:
        """The nearest floor that a route may use."""
        assert self.mesh is not None
        spots = yield from self.mesh.view(map, navigation.WALKABLE).around(
            point, sideways, UP_OR_DOWN, down
        )
        return spots[0].point if spots else None

    def is_in_water(self, map: int, point: Point) -> bool:
        """Whether the point is between the bed and the surface of water that the terrain has."""
        if (terrain := self.terrain) is None:
            return False
        x, y, z = point
        bed, level = terrain.heights(map, [x], [y])[0], terrain.water_levels(map, [x], [y])[0]
        return bool(bed - NOISE < z < level and bed < level)

    def footings(
        self, map: int, steps: Sequence["Step"], *, on_water: bool = False
    ) -> list[Footing]:
        """For points of the navmesh. Some meshes have a lake's surface, and some only its bed."""
        import numpy as np

        x, y, z = np.array([step.point for step in steps]).T
        bed = level = np.full(len(steps), np.nan)
        if (terrain := self.terrain) is not None:
            bed, level = terrain.heights(map, x, y), terrain.water_levels(map, x, y)
        is_surface = np.array([step.surface in ("water", "lava") for step in steps])
        is_known = (bed < level) & (bed - NOISE < z) & (z < level + NOISE)  # not in a cave
        level = np.where(is_known, level, np.where(is_surface, z, -np.inf))
        floor = np.where(is_surface, np.where(is_known, bed, -np.inf), z)
        afloat = level if on_water else level - SWIM_DEPTH
        swims = (floor < afloat) & (not on_water)
        heights = np.maximum(floor, afloat).tolist()
        return [Footing(*each) for each in zip(heights, swims.tolist(), strict=True)]


_shared: WeakKeyDictionary[GameData, Ground] = WeakKeyDictionary()


def ground_of(data: GameData | None) -> Ground:
    if data is None:
        return Ground(None)
    return _shared.get(data) or _shared.setdefault(data, Ground(data))
