"""Convex polygons, whose corners run counter-clockwise as seen from above."""

import math
from collections.abc import Iterable, Iterator, Sequence

from wowprobe.position import Point

SIDEWAYS = 3.0
UP_OR_DOWN = 5.0
"""How far a route's end may be from a polygon's box, as in the cores' own searches."""

Outline = Sequence[Point]
Segment = tuple[Point, Point]
Plane = tuple[float, float, float, float]
"""(a, b, c, d): a point is ax + by + cz - d yards beyond it."""

_ON_EDGE = 0.005
"""Far from the world's middle, a tile's own numbers are 0.002 yd apart."""


def between(a: Point, b: Point, share: float) -> Point:
    return (
        a[0] + (b[0] - a[0]) * share,
        a[1] + (b[1] - a[1]) * share,
        a[2] + (b[2] - a[2]) * share,
    )


def sideways(a: Point, b: Point) -> float:
    """The distance as seen from above."""
    return math.hypot(a[0] - b[0], a[1] - b[1])


def turn(a: Point, b: Point, c: Point) -> float:
    """Twice the triangle's area; above 0 if `c` is on the left of the line from `a` to `b`."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def edges(outline: Outline) -> Iterator[Segment]:
    return zip(outline, (*outline[1:], *outline[:1]), strict=True)


def area(outline: Outline) -> float:
    return sum(turn(outline[0], a, b) for a, b in edges(outline)) / 2


def middle(outline: Outline) -> Point:
    x, y, z = (sum(values) / len(outline) for values in zip(*outline, strict=True))
    return (x, y, z)


def closest(outline: Outline, point: Point) -> Point:
    """`point` itself if the polygon is over or under it; otherwise the nearest of its rim."""
    x, y, _ = point
    best, least = point, math.inf
    a = outline[-1]
    for b in outline:
        dx, dy, px, py = b[0] - a[0], b[1] - a[1], x - a[0], y - a[1]
        if dx * py < dy * px or len(outline) == 2:  # only an edge that faces it can be nearest
            along = min(max((px * dx + py * dy) / (dx * dx + dy * dy or 1.0), 0.0), 1.0)
            if (gap := math.hypot(px - dx * along, py - dy * along)) < least:
                best, least = between(a, b, along), gap
        a = b
    return best


def height(triangles: Sequence[Outline], x: float, y: float) -> float:
    """The height of the triangle at (x, y), or of the nearest rim if there is none."""
    point = (x, y, 0.0)
    for a, b, c in triangles:
        if abs(whole := turn(a, b, c)) > 1e-6:
            u, v = turn(b, c, point) / whole, turn(c, a, point) / whole
            if u >= -1e-4 and v >= -1e-4 and u + v <= 1 + 1e-4:
                return a[2] * u + b[2] * v + c[2] * (1 - u - v)
    rims = (closest(edge, point) for triangle in triangles for edge in edges(triangle))
    return min(rims, key=lambda on_rim: sideways(on_rim, point))[2]


def walls(outline: Outline) -> list[Plane]:
    """An upright plane through each edge, with the polygon behind it."""
    planes = []
    for a, b in edges(outline):
        if (length := sideways(a, b)) > _ON_EDGE:
            nx, ny = (b[1] - a[1]) / length, (a[0] - b[0]) / length
            planes.append((nx, ny, 0.0, nx * a[0] + ny * a[1]))
    return planes


def split(outline: Outline, plane: Plane) -> tuple[list[Point], list[Point]]:
    """The part behind the plane and the part beyond it. Either may be empty."""
    behind: list[Point] = []
    beyond: list[Point] = []
    for a, b in edges(outline):
        here, there = _beyond(plane, a), _beyond(plane, b)
        (beyond if here > 0 else behind).append(a)
        if (here > 0) != (there > 0):
            cut = between(a, b, here / (here - there))
            behind.append(cut)
            beyond.append(cut)
    return behind, beyond


def clip(outline: Outline, planes: Iterable[Plane]) -> Outline:
    """The part that is behind all the planes."""
    for plane in planes:
        outline = split(outline, plane)[0]
    return outline


def clip_segment(segment: Segment, planes: Iterable[Plane]) -> Segment | None:
    """The part that is behind all the planes, or that runs along one."""
    a, b = segment
    enter, leave = 0.0, 1.0
    for plane in planes:
        here, there = _beyond(plane, a), _beyond(plane, b)
        if max(here, there) <= _ON_EDGE:
            continue
        if min(here, there) >= 0:
            return None
        if here > there:
            enter = max(enter, here / (here - there))
        else:
            leave = min(leave, here / (here - there))
    return (between(a, b, enter), between(a, b, leave)) if enter < leave else None


def _beyond(plane: Plane, point: Point) -> float:
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3]
