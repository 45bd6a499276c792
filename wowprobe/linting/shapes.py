"""How two volumes lie to each other."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

_SAMPLES = 24
"""Along each axis, for `share_inside`."""


def is_empty(volume: AreaTrigger) -> bool:
    return not volume.is_sphere and min(volume.length, volume.width, volume.height) <= 0


def overlap(a: AreaTrigger, b: AreaTrigger) -> bool:
    """Whether some point is well inside both. Exact."""
    if a.map != b.map or is_empty(a) or is_empty(b):
        return False
    if a.is_sphere or b.is_sphere:
        sphere, other = (a, b) if a.is_sphere else (b, a)
        return other.distance(sphere.x, sphere.y, sphere.z) < sphere.radius
    if abs(a.z - b.z) >= (a.height + b.height) / 2:
        return False
    # Two rectangles are apart only if they are so along one of their four sides.
    return all(
        abs((a.x - b.x) * math.cos(angle) + (a.y - b.y) * math.sin(angle))
        < _half_extent(a, angle) + _half_extent(b, angle)
        for angle in (a.yaw, a.yaw + math.pi / 2, b.yaw, b.yaw + math.pi / 2)
    )


def _half_extent(box: AreaTrigger, angle: float) -> float:
    turn = angle - box.yaw
    return (abs(math.cos(turn)) * box.length + abs(math.sin(turn)) * box.width) / 2


def share_inside(part: AreaTrigger, other: AreaTrigger) -> float:
    """About how much of `part` lies in `other`, from 0 to 1."""
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES - 0.5
    unit = np.stack(np.meshgrid(steps, steps, steps)).reshape(3, -1)
    if part.is_sphere:
        local = unit[:, np.linalg.norm(unit, axis=0) <= 0.5] * 2 * part.radius
    else:
        local = unit * np.array([[part.length], [part.width], [part.height]])
    offset = complex(part.x - other.x, part.y - other.y)
    flat = ((local[0] + 1j * local[1]) * np.exp(1j * part.yaw) + offset) / np.exp(1j * other.yaw)
    up = local[2] + part.z - other.z
    if other.is_sphere:
        return float(np.mean(np.hypot(abs(flat), up) <= other.radius))
    inside = (abs(flat.real) <= other.length / 2) & (abs(flat.imag) <= other.width / 2)
    return float(np.mean(inside & (abs(up) <= other.height / 2)))


def difference(a: AreaTrigger, b: AreaTrigger) -> float:
    """Yards by which the centres, the sizes or the turned corners differ, whichever is most."""
    shift = a.center.distance_to(b.center)
    if a.is_sphere or b.is_sphere:
        return max(shift, abs(a.radius - b.radius))
    if (a.length, a.width, a.height, a.yaw) == (b.length, b.width, b.height, b.yaw):
        return shift
    b = replace(b, x=a.x, y=a.y, z=a.z)
    beyond = max(one.distance(*corner) for one, two in ((a, b), (b, a)) for corner in _corners(two))
    return max(shift, 2 * beyond)


def _corners(box: AreaTrigger) -> Iterator[Point]:
    for along, across, up in product((-0.5, 0.5), repeat=3):
        yield box.to_world(along * box.length, across * box.width, up * box.height)
