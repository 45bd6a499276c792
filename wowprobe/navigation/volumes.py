"""Trigger volumes against the mesh: the floor inside one, and a tile with some cut out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from wowprobe.navigation import geometry
from wowprobe.navigation.geometry import Outline, Plane, Segment
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.tile import UNUSED, Doors, Piece, Tile
from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

CLEARANCE = 0.5
"""How far a route keeps from a volume, on every side."""
_DEPTH = 0.1
"""How far inside a volume a point must be, so that rounding cannot put it outside."""
_SPHERE_SIDES = 12
_NARROWEST = 0.02


def grown(volume: AreaTrigger, yards: float) -> AreaTrigger:
    """With each face moved out; in, if `yards` is negative, but by no more than half the way."""

    def size(old: float, faces: int) -> float:
        return max(old + faces * yards, old / 2)

    if volume.is_sphere:
        return replace(volume, radius=size(volume.radius, 1))
    length, width, height = (size(old, 2) for old in (volume.length, volume.width, volume.height))
    return replace(volume, length=length, width=width, height=height)


def box_around(volume: AreaTrigger) -> tuple[Point, Point]:
    reach, up = volume.reach, volume.radius or volume.height / 2
    return (
        (volume.x - reach, volume.y - reach, volume.z - up),
        (volume.x + reach, volume.y + reach, volume.z + up),
    )


def floor_inside(tile: Tile, polygon: int, volume: AreaTrigger) -> Point | None:
    """A point of the polygon that is well inside the volume, if it has one."""
    core = grown(volume, -_DEPTH)
    centre = volume.center.point
    bounds = geometry.walls(tile.outline(polygon)) if polygon in tile.pieces else []
    if not core.is_sphere:
        bounds += geometry.walls(_footprint(core, core.z))
        bounds += [(0, 0, 1, core.z + core.height / 2), (0, 0, -1, core.height / 2 - core.z)]
    found: list[Point] = []
    for triangle in tile.triangles(polygon):
        if part := geometry.clip(triangle, bounds):
            found += _towards(part, centre) if core.is_sphere else [geometry.middle(part)]
    inside = [point for point in found if core.distance(*point) < 1e-6]
    return min(inside, key=lambda point: math.dist(point, centre), default=None)


def _towards(part: Outline, centre: Point) -> Iterator[Point]:
    """Points of a flat polygon, among which is the nearest to `centre`."""
    for a, b in geometry.edges(part):
        along = sum((c - p) * (q - p) for p, q, c in zip(a, b, centre, strict=True))
        yield geometry.between(a, b, min(max(along / (math.dist(a, b) ** 2 or 1.0), 0.0), 1.0))
    a, b, c = max(
        ((part[0], *edge) for edge in geometry.edges(part)), key=lambda t: abs(geometry.turn(*t))
    )
    if abs(whole := geometry.turn(a, b, c)) > 1e-6:
        dx = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / whole
        dy = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / whole
        over = centre[2] - a[2] - dx * (centre[0] - a[0]) - dy * (centre[1] - a[1])
        share = over / (1 + dx * dx + dy * dy)
        foot = (centre[0] + dx * share, centre[1] + dy * share, centre[2] - share)
        if all(geometry.turn(p, q, foot) * whole >= 0 for p, q in geometry.edges(part)):
            yield foot


def carved(tile: Tile, volumes: Sequence[AreaTrigger]) -> Work[Tile]:
    """The tile with holes for the volumes. A polygon at a hole's rim gives way to its pieces."""
    left: dict[int, list[Outline]] = {}
    for volume in (grown(volume, CLEARANCE) for volume in volumes):
        for polygon in np.flatnonzero(tile.within(*box_around(volume))).tolist():
            yield
            if floor_inside(tile, polygon, volume) is None:
                continue
            level = min(max(volume.z, tile.low[2, polygon]), tile.high[2, polygon])
            hole = geometry.walls(_footprint(volume, float(level)))
            outlines = left.get(polygon, [tile.outline(polygon)])
            left[polygon] = [piece for outline in outlines for piece in _outside(outline, hole)]
    if not left:
        return tile

    pieces: dict[int, Piece] = {}
    parts: dict[int, list[tuple[int, list[Plane]]]] = {polygon: [] for polygon in left}
    for polygon, outlines in left.items():
        for outline in outlines:
            pieces[number := len(tile) + len(pieces)] = Piece(polygon, outline)
            parts[polygon].append((number, geometry.walls(outline)))
    cut = np.zeros(len(tile), np.bool_)
    cut[list(left)] = True
    doors = yield from _doors(tile.doors, cut, parts, pieces)
    at_border = cut[tile.border.sources]
    border = [
        (number, side, door)
        for source, side, edge in tile.border.only(at_border).rows()
        for number, walls in parts[source]
        if (door := _door(edge, walls))
    ]
    whole = np.array([piece.polygon for piece in pieces.values()], np.intp)
    return replace(
        tile,
        surfaces=np.concatenate(
            [np.where(cut, np.uint8(UNUSED), tile.surfaces), tile.surfaces[whole]]
        ),
        low=np.hstack([tile.low, tile.low[:, whole]]),
        high=np.hstack([tile.high, tile.high[:, whole]]),
        doors=doors,
        border=tile.border.only(~at_border).plus(border),
        pieces=pieces,
    )


def _doors(
    doors: Doors,
    cut: np.ndarray,
    parts: dict[int, list[tuple[int, list[Plane]]]],
    pieces: dict[int, Piece],
) -> Work[Doors]:
    """The doors of the cut polygons go to their pieces, which get doors to each other too."""
    stale = cut[doors.sources] | cut[doors.targets]
    new = []
    for source, target, edge in doors.only(stale & (doors.sources < doors.targets)).rows():
        yield
        pairs = product(parts.get(source, [(source, [])]), parts.get(target, [(target, [])]))
        for (a, walls), (b, others) in pairs:
            if door := _door(edge, walls + others):
                new.append((a, b, door))
    for siblings in parts.values():
        for (a, _), (b, walls) in combinations(siblings, 2):
            yield
            for edge in geometry.edges(pieces[a].outline):
                if geometry.sideways(*edge) >= _NARROWEST and (door := _door(edge, walls)):
                    new.append((a, b, door))
    back = [(b, a, (left, right)) for a, b, (right, left) in new]
    return doors.only(~stale).plus(new + back)


def _door(edge: Segment, walls: list[Plane]) -> Segment | None:
    door = geometry.clip_segment(edge, walls)
    if door and geometry.sideways(*door) >= min(_NARROWEST, geometry.sideways(*edge) / 2):
        return door
    return None


def _outside(outline: Outline, hole: list[Plane]) -> list[Outline]:
    """Convex pieces that make up all of the polygon but the hole."""
    pieces: list[Outline] = []
    rest = outline
    for wall in hole:
        rest, beyond = geometry.split(rest, wall)
        if beyond and geometry.area(beyond) > _NARROWEST**2:
            pieces.append(beyond)
    return pieces if rest else [outline]


def _footprint(volume: AreaTrigger, level: float) -> Outline:
    """A polygon round the volume's section at this height."""
    if not volume.is_sphere:
        along, across = volume.length / 2, volume.width / 2
        signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        return [volume.to_world(a * along, b * across, 0) for a, b in signs]
    step = math.tau / _SPHERE_SIDES
    radius = math.sqrt(max(volume.radius**2 - (level - volume.z) ** 2, 0.01)) / math.cos(step / 2)
    angles = (step * number for number in range(_SPHERE_SIDES))
    return [volume.to_world(radius * math.cos(a), radius * math.sin(a), 0) for a in angles]
