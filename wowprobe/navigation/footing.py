"""Whether a place that the server puts somebody at has a floor."""

import math
from dataclasses import dataclass

from wowprobe.navigation.mesh import NavMesh
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.tile import SURFACES, WALKABLE, Spot
from wowprobe.position import Position

SIDEWAYS, UP, DOWN = 2.0, 3.0, 10.0
"""Yards to a surface. That holds for all stock landings of 1.12 but nine exits in mid-air."""
_SEARCHED = 30.0


@dataclass(frozen=True)
class Footing:
    floors: list[Spot]
    """Those in reach, the likeliest first. The rest is worked out only if there is none."""
    above: float = math.inf
    """Yards to the next surface overhead."""
    below: float = math.inf
    under_water: bool = False
    """The mesh lies on top of water, and knows nothing of what is in it."""

    def __str__(self) -> str:
        if self.below == self.above == math.inf:
            return "where the navmesh has no floor at any height"
        if self.below < self.above:
            return f"{self.below:,.0f} yd over the navmesh"
        return f"{self.above:,.0f} yd under the navmesh"


def footing(mesh: NavMesh, place: Position) -> Work[Footing | None]:
    """None where a tile is absent."""
    view, (x, y, z) = mesh.view(place.map, SURFACES), place.point
    if not view.knows((x - SIDEWAYS, y - SIDEWAYS, z), (x + SIDEWAYS, y + SIDEWAYS, z)):
        return None
    if floors := (yield from view.around(place.point, SIDEWAYS, UP, DOWN)):
        return Footing(floors)
    column = yield from view.around(place.point, SIDEWAYS, math.inf, math.inf)
    over = [spot for spot in column if spot.point[2] > z]
    return Footing(
        [],
        min((spot.point[2] - z for spot in over), default=math.inf),
        min((z - spot.point[2] for spot in column if spot.point[2] < z), default=math.inf),
        any(spot.tile.surface(spot.polygon) == "water" for spot in over),
    )


def nearest_floor(mesh: NavMesh, place: Position) -> Work[Position | None]:
    """One to advise in its place."""
    view = mesh.view(place.map, WALKABLE)
    spots = yield from view.around(place.point, _SEARCHED, math.inf, math.inf)
    floors = (Position(place.map, *spot.point) for spot in spots)
    return min(floors, key=place.distance_to, default=None)
