"""The floor under a probe's pictures."""

from contextlib import suppress

from wowprobe.errors import InputError
from wowprobe.navigation import NavMesh
from wowprobe.navigation.floor_plan import floor_plan
from wowprobe.navigation.tile import PASSABLE, Floats
from wowprobe.position import Position
from wowprobe.sweeping.pictures import Picture, Spot

_STOREY = 15.0
"""Yards above and below the places, beyond which floors are left out."""
_MOST_POLYGONS = 1500


def add_floor(picture: Picture, mesh: NavMesh, places: list[Position]) -> None:
    """The places are those that the picture is about, all on one map."""
    (south, east), (north, west) = picture.frame.corners
    heights = [place.z for place in places]
    box = ((south, east, min(heights) - _STOREY), (north, west, max(heights) + _STOREY))
    with suppress(InputError):  # the probe's message has told of a damaged tile
        plan = floor_plan(mesh, places[0].map, box, [place.point for place in places])
        if plan and len(plan.polygons) <= _MOST_POLYGONS:
            for surface in reversed(PASSABLE):
                picture.add_backdrop(surface, _spots(plan.of(surface)))
            picture.add_backdrop("walls", _spots(plan.walls))


def _spots(shapes: Floats) -> list[list[Spot]]:
    return [list(dict.fromkeys((x, y) for x, y, _ in shape)) for shape in shapes.tolist()]
