"""Polygons, concave ones too, by the non-zero winding number."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise
from typing import Any, ClassVar

import numpy as np

from wowprobe.errors import InputError
from wowprobe.position import Point, check_coordinates
from wowprobe.triggers.zones import shape as check
from wowprobe.triggers.zones.base import Floats, Mask, around, turned
from wowprobe.triggers.zones.shape import Check, Shape

MAX_POINTS = 1000
_BOUNDS, _SIDE = struct.Struct("6d"), struct.Struct("4d")

Corner = tuple[float, float]
_Side = tuple[Corner, Corner]


def _corners(key: str, values: Any) -> tuple[Corner, ...]:
    """A z is dropped, and so is a point that repeats the one before it or closes the ring."""
    if not hasattr(values, "__len__") or len(values) > MAX_POINTS:
        raise InputError(f"{key} takes a list of at most {MAX_POINTS:,} points.")
    given = (check.several("a point", value, (2, 3), check.number) for value in values)
    corners = [corner for corner, _ in groupby((x, y) for x, y, *_ in given)]
    if len(corners) > 1 and corners[0] == corners[-1]:
        corners.pop()
    if len(corners) < 3:
        raise InputError(f"a polygon needs 3 different points or more, and has {len(corners)}.")
    check_coordinates(*(value for corner in corners for value in corner))
    return tuple(corners)


class PolygonZone(Shape):
    """`points` go round either way. Of a square's sides, those with the lower x and y are in."""

    shape = "polygon"
    _checks: ClassVar[Mapping[str, Check]] = {
        "map": check.map_id,
        "points": _corners,
        "min_z": check.height,
        "max_z": check.height,
    }
    points: tuple[Corner, ...]
    min_z: float | None
    max_z: float | None

    def __init__(
        self,
        name: str,
        map: int,
        points: Sequence[Sequence[float]],
        *,
        min_z: float | None = None,
        max_z: float | None = None,
        data: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(name, data, map=map, points=points, min_z=min_z, max_z=max_z)

    @property
    def center(self) -> Point:
        """The centre of its area, half way between floor and roof."""
        origin = self.points[0]
        weights = [_left_of(side, origin) for side in self._sides]
        sums = np.array([np.add(a, b) + origin for a, b in self._sides])
        x, y = (np.average(sums, axis=0, weights=weights) / 3).tolist()
        heights = [z for z in (self.min_z, self.max_z) if z is not None] or [0.0]
        return x, y, sum(heights) / len(heights)

    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        points = [(x + dx, y + dy) for x, y in self.points]
        self.change(points=points, **check.lifted(self.min_z, self.max_z, dz))

    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        pivot = about or self.center
        self.change(points=[turned(x, y, degrees, pivot) for x, y in self.points])

    def resize(self, factor: float) -> None:
        if not factor > 0:
            raise InputError(f"Zone {self.name!r}: it cannot be resized by {factor:g}.")
        cx, cy, _ = self.center
        points = [(cx + (x - cx) * factor, cy + (y - cy) * factor) for x, y in self.points]
        self.change(points=points)

    def outline(self) -> list[Corner]:
        return list(self.points)

    def _derive(self) -> None:
        self._sides = list(zip(self.points, [*self.points[1:], self.points[0]], strict=True))
        if meeting := _crossing(self._sides):
            first, second = (f"{n + 1} to {(n + 1) % len(self._sides) + 1}" for n in meeting)
            raise InputError(
                f"the polygon crosses itself: the side from point {first} meets that from point "
                f"{second}. List the points in their order round the edge."
            )
        self._bounds = around(self.points, *check.floor_and_roof(self.min_z, self.max_z))
        # In one piece of memory, so that testing one polygon among thousands stays quick.
        self._packed = (
            _BOUNDS.pack(*self._bounds),
            b"".join(_SIDE.pack(*a, *b) for a, b in self._sides),
        )

    def _middle(self) -> Point:
        return self.center

    def _holds(self, x: float, y: float, z: float) -> bool:
        min_x, min_y, low, max_x, max_y, high = _BOUNDS.unpack(self._packed[0])
        if not (min_x <= x < max_x and min_y <= y < max_y and low <= z <= high):
            return False
        winding = 0
        for ax, ay, bx, by in _SIDE.iter_unpack(self._packed[1]):
            if (ay <= y) != (by <= y):
                way = 1 if ay < by else -1
                if way * ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) > 0:
                    winding += way
        return winding != 0

    def _holds_each(self, x: Floats, y: Floats, z: Floats) -> Mask:
        min_x, min_y, low, max_x, max_y, high = self._bounds
        inside = (min_x <= x) & (x < max_x) & (min_y <= y) & (y < max_y) & (low <= z) & (z <= high)
        x, y = x[inside], y[inside]
        winding = np.zeros(len(x), int)
        for (ax, ay), (bx, by) in self._sides:
            way = 1 if ay < by else -1
            left = way * ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) > 0
            winding += way * (left & ((ay <= y) != (by <= y)))
        inside[inside.copy()] = winding != 0
        return inside


def _left_of(side: _Side, point: Corner) -> float:
    (ax, ay), (bx, by) = side
    return (bx - ax) * (point[1] - ay) - (point[0] - ax) * (by - ay)


def _crossing(sides: list[_Side]) -> list[int] | None:
    """Two sides that have more in common than the corner between them, if there are such."""
    for this, other in _suspects(sides):
        neighbours = (this - other) % len(sides) in (1, len(sides) - 1)
        if (_doubles_back if neighbours else _meet)(sides[this], sides[other]):
            return sorted((this, other))
    return None


def _suspects(sides: list[_Side]) -> Iterator[tuple[int, int]]:
    """Shamos and Hoey's sweep: the first two sides to meet lie next to each other just before."""
    rising = [(min(side), max(side)) for side in sides]
    starts = sorted(range(len(sides)), key=lambda index: sides[index][0])
    yield from ((a, b) for a, b in pairwise(starts) if sides[a][0] == sides[b][0])
    cut: list[int] = []  # by the sweeping line, from the lowest up

    def place(corner: Corner) -> int:
        return bisect_left(cut, True, key=lambda index: _left_of(rising[index], corner) <= 0)

    for start in starts:
        corner, own = sides[start][0], ((start - 1) % len(sides), start)
        begun = [index for index in own if rising[index][0] == corner]
        for index in own:
            if index not in begun:
                cut.remove(index)
        at = place(corner)
        yield from combinations([*own, *cut[max(at - 1, 0) : at + 1]], 2)
        if begun[1:] and _left_of(rising[begun[0]], rising[begun[1]][1]) < 0:
            begun.reverse()
        cut[at:at] = begun


def _doubles_back(a: _Side, b: _Side) -> bool:
    in_line = not any(_left_of(a, end) for end in b)
    return in_line and (a[0] < a[1]) != (b[0] < b[1])


def _meet(a: _Side, b: _Side) -> bool:
    """For sides whose spans overlap, which settles the case of two on one line."""
    return _straddles(a, b) and _straddles(b, a)


def _straddles(side: _Side, ends: Iterable[Corner]) -> bool:
    first, second = (_left_of(side, end) for end in ends)
    return min(first, second) <= 0 <= max(first, second)
