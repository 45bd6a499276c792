"""A route: the way through a row of polygons, pulled tight, and then laid on their surface."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from wowprobe.navigation import geometry
from wowprobe.navigation.geometry import between, sideways, turn
from wowprobe.navigation.pacing import Work, finish
from wowprobe.navigation.search import Passage
from wowprobe.navigation.tile import Surface
from wowprobe.position import Point

_STRIDE = 1.0
_SAME_PLACE = 1e-3

Corner = tuple[int, Point]
"""A point on the door of the passage with this number."""


class Step(NamedTuple):
    """A point on the surface, and what the stretch that leads to it is made of."""

    point: Point
    surface: Surface


class Route:
    """A way over the mesh. One that is not `complete` ends as near to the goal as it gets."""

    map: int
    points: tuple[Point, ...]
    """The start, each corner, and the end. A line between two may run far under a hill."""
    problem: str | None
    """Why the route is not complete, as a sentence."""

    def __init__(
        self, map: int, way: Sequence[Passage], corners: Sequence[Corner], problem: str | None
    ) -> None:
        self.map, self.problem = map, problem
        self.points = tuple(point for _, point in corners)
        self._way, self._corners = way, corners
        self._steps: tuple[tuple[float, float, float, Surface], ...] = ()
        """As plain tuples, which the garbage collector leaves alone: there are thousands."""

    @property
    def complete(self) -> bool:
        return self.problem is None

    @property
    def length(self) -> float:
        """Yards, from corner to corner."""
        return sum(math.dist(a, b) for a, b in pairwise(self.points))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The route on the surface, from its start, at most a yard apart as seen from above."""
        finish(lay(self))
        return tuple(Step((x, y, z), surface) for x, y, z, surface in self._steps)

    def __repr__(self) -> str:
        state = "complete" if self.complete else "incomplete"
        return f"<Route on map {self.map}: {self.length:.1f} yd, {state}>"


def pull_tight(way: Sequence[Passage], end: Point) -> Work[list[Corner]]:
    """The shortest line through the doors. A funnel narrows until its sides cross, at a corner."""
    doors = [*(passage.door for passage in way), (end, end)]
    corners = [(0, doors[0][0])]
    while True:
        at, (x, y, _) = corners[-1]
        left_x = left_y = right_x = right_y = 0.0
        left = right = at
        for number in range(at + 1, len(doors)):
            on_right, on_left = doors[number]
            dx, dy = on_right[0] - x, on_right[1] - y
            if right_x * dy >= right_y * dx:
                if left_x * dy > left_y * dx:
                    corners.append((left, doors[left][1]))
                    break
                right, right_x, right_y = number, dx, dy
            dx, dy = on_left[0] - x, on_left[1] - y
            if left_x * dy <= left_y * dx:
                if right_x * dy < right_y * dx:
                    corners.append((right, doors[right][0]))
                    break
                left, left_x, left_y = number, dx, dy
        else:
            turns = [b for a, b in pairwise(corners) if sideways(a[1], b[1]) > _SAME_PLACE]
            return [corners[0], *turns, (len(way), end)]
        yield


def lay(route: Route) -> Work[None]:
    """Work out the route's steps, once. Its tiles are then let go."""
    way = route._way
    if not way:
        return
    steps = [(*route.points[0], way[0].tile.surface(way[0].polygon))]
    for (first, a), (last, b) in pairwise(route._corners):
        share = 0.0
        for number in range(first, last):
            yield
            tile, polygon, _ = way[number]
            onward = 1.0 if number + 1 == last else _crossing(a, b, way[number + 1], share)
            if (yards := sideways(a, b) * (onward - share)) > _SAME_PLACE:
                triangles, count = tile.triangles(polygon), math.ceil(yards / _STRIDE)
                for step in range(1, count + 1):
                    x, y, _ = between(a, b, share + (onward - share) * step / count)
                    z = geometry.height(triangles, x, y)
                    steps.append((x, y, z, tile.surface(polygon)))
                share = onward
    route._steps, route._way = tuple(steps), ()


def _crossing(a: Point, b: Point, passage: Passage, least: float) -> float:
    """How far along the line from `a` to `b` the passage's door is."""
    right, left = passage.door
    before, after = turn(right, left, a), turn(right, left, b)
    if abs(before - after) > 1e-6:
        share = before / (before - after)
    else:  # the door has no width, or the line runs along it
        share = min(sideways(a, right), sideways(a, left)) / (sideways(a, b) or 1.0)
    return min(max(share, least), 1.0)
