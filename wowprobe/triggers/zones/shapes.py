"""Boxes, circles and spheres. Each test is written so that it takes numbers or arrays."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from wowprobe.errors import InputError
from wowprobe.position import Point
from wowprobe.triggers.zones import shape as check
from wowprobe.triggers.zones.base import Bounds, around, cos_sin, turned
from wowprobe.triggers.zones.shape import Check, Shape

_ROUND = 96
"""The corners of a circle's outline."""


class _Centered(Shape):
    center: Point

    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        x, y, z = self.center
        self.change(center=(x + dx, y + dy, z + dz))

    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        self.change(center=self._turned_center(degrees, about))

    def _turned_center(self, degrees: float, about: tuple[float, float] | None) -> Point:
        x, y, z = self.center
        return *turned(x, y, degrees, about or self.center), z

    def _middle(self) -> Point:
        return self.center


class BoxZone(_Centered):
    """`length` lies along Y and `width` along X, before `heading` turns them. Faces are inside.

    `scale` and `offset` are (forward, back, left, right, up, down), or (Y, X, Z) for both sides.
    `min_z` and `max_z` are absolute: the centre's z has no part in the test.
    """

    shape = "box"
    _checks: ClassVar[Mapping[str, Check]] = {
        "map": check.map_id,
        "center": check.point,
        "length": check.size,
        "width": check.size,
        "heading": check.number,
        "scale": partial(check.several, counts=(3, 6), each=check.size),
        "offset": partial(check.several, counts=(3, 6), each=check.number),
        "min_z": check.height,
        "max_z": check.height,
    }
    length: float
    width: float
    heading: float
    scale: tuple[float, ...]
    offset: tuple[float, ...]
    min_z: float | None
    max_z: float | None

    def __init__(
        self,
        name: str,
        map: int,
        center: Sequence[float],
        length: float,
        width: float,
        *,
        heading: float = 0.0,
        scale: Sequence[float] = (1, 1, 1),
        offset: Sequence[float] = (0, 0, 0),
        min_z: float | None = None,
        max_z: float | None = None,
        data: Mapping[str, Any] | None = None,
    ) -> None:
        sizes = {"length": length, "width": width, "scale": scale, "offset": offset}
        super().__init__(
            name, data, map=map, center=center, heading=heading, min_z=min_z, max_z=max_z, **sizes
        )

    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        x, y, z = self.center
        self.change(center=(x + dx, y + dy, z + dz), **check.lifted(self.min_z, self.max_z, dz))

    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        center = self._turned_center(degrees, about)
        self.change(center=center, heading=(self.heading + degrees) % 360)

    def resize(self, factor: float) -> None:
        flat = len(self.offset) * 2 // 3
        offset = [*(value * factor for value in self.offset[:flat]), *self.offset[flat:]]
        self.change(length=self.length * factor, width=self.width * factor, offset=offset)

    def outline(self) -> list[tuple[float, float]]:
        left, right, back, front = self._faces[:4]
        x, y, _ = self.center
        corners = ((left, back), (right, back), (right, front), (left, front))
        return [turned(x + dx, y + dy, self.heading, self.center) for dx, dy in corners]

    def _derive(self) -> None:
        scale, offset = _six(self.scale), _six(self.offset)
        halves = (self.length / 2, self.length / 2, self.width / 2, self.width / 2)
        front, back, left, right = (halves[i] * scale[i] + offset[i] for i in range(4))
        low, high = check.floor_and_roof(self.min_z, self.max_z)
        if math.isfinite(half := (high - low) / 2):
            low, high = low - half * (scale[5] - 1), high + half * (scale[4] - 1)
        low, high = low - offset[5], high + offset[4]
        if front + back <= 0 or left + right <= 0 or low > high:
            raise InputError("its length, width, scale and offset leave it no room inside.")
        self._faces = (-left, right, -back, front, low, high)
        self._cos, self._sin = cos_sin(self.heading)
        self._bounds = around(self.outline(), low, high)

    def _holds(self, x: Any, y: Any, z: Any) -> Any:
        left, right, back, front, low, high = self._faces
        dx, dy = x - self.center[0], y - self.center[1]
        across, along = dx * self._cos + dy * self._sin, dy * self._cos - dx * self._sin
        between = (left <= across) & (across <= right) & (back <= along) & (along <= front)
        return between & (low <= z) & (z <= high)

    _holds_each = _holds


class _Round(_Centered):
    _checks: ClassVar[Mapping[str, Check]] = {
        "map": check.map_id,
        "center": check.point,
        "radius": check.size,
    }
    radius: float

    def __init__(
        self,
        name: str,
        map: int,
        center: Sequence[float],
        radius: float,
        *,
        data: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(name, data, map=map, center=center, radius=radius)

    def resize(self, factor: float) -> None:
        self.change(radius=self.radius * factor)

    def outline(self) -> list[tuple[float, float]]:
        x, y, _ = self.center
        return [turned(x + self.radius, y, 360 * i / _ROUND, self.center) for i in range(_ROUND)]

    def _enclose(self, rise: float) -> None:
        (x, y, z), r = self.center, self.radius
        if r == 0:
            raise InputError("a radius of 0 leaves it no room inside.")
        self._bounds = Bounds(x - r, y - r, z - rise, x + r, y + r, z + rise)


class CircleZone(_Round):
    """All that is nearer to the centre than `radius`, at any height."""

    shape = "circle"

    def gap(self, x: float, y: float, z: float) -> tuple[float, float]:
        return max(math.dist((x, y), self.center[:2]) - self.radius, 0.0), 0.0

    def _derive(self) -> None:
        self._enclose(math.inf)

    def _holds(self, x: Any, y: Any, z: Any) -> Any:
        dx, dy = x - self.center[0], y - self.center[1]
        return dx * dx + dy * dy < self.radius * self.radius

    _holds_each = _holds


class SphereZone(_Round):
    """All that is nearer to the centre than `radius`."""

    shape = "sphere"

    def gap(self, x: float, y: float, z: float) -> tuple[float, float]:
        flat, dz = math.dist((x, y), self.center[:2]), z - self.center[2]
        room = math.sqrt(max(self.radius**2 - flat**2, 0.0))
        return max(flat - self.radius, 0.0), dz - min(max(dz, -room), room)

    def _derive(self) -> None:
        self._enclose(self.radius)

    def _holds(self, x: Any, y: Any, z: Any) -> Any:
        dx, dy, dz = x - self.center[0], y - self.center[1], z - self.center[2]
        return dx * dx + dy * dy + dz * dz < self.radius * self.radius

    _holds_each = _holds


def _six(values: tuple[float, ...]) -> tuple[float, ...]:
    return values if len(values) == 6 else tuple(value for value in values for _ in range(2))
