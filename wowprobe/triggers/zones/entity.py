"""A zone that a creature or a player carries about."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from wowprobe.errors import InputError
from wowprobe.position import Point, Position
from wowprobe.triggers.movers import Movers, Who
from wowprobe.triggers.zones.base import Bounds, Floats, Mask, Zone, around, cos_sin, turned
from wowprobe.triggers.zones.shape import Shape


class EntityZone(Zone):
    """`shape`, measured from an entity's feet with +Y ahead and +X to its right.

    It takes the shape's name and data; the shape's map is not used. `entity` is a name, a
    creature's entry or an object in sight. The zone holds nothing until `place` says where the
    entity is, as watchers and rules do. Moving, turning and resizing are relative to the entity.
    """

    def __init__(self, shape: Shape, entity: Who, *, data: Mapping[str, Any] | None = None) -> None:
        if not isinstance(shape, Shape):
            raise InputError("An entity can carry a polygon, a box, a circle or a sphere.")
        super().__init__(shape.name, shape.data if data is None else data)
        self.shape, self.entity = shape, entity
        try:
            self.movers = Movers(entity)
        except InputError as error:
            raise InputError(f"Zone {self.name!r}: {error}") from None
        self.map = None
        self.position: Position | None = None
        self._heading, self._cos, self._sin = 0.0, 1.0, 0.0
        shape._observers.add(self)

    def place(self, position: Position | None) -> None:
        """Where the entity now is, or None if it is missing."""
        if position is not None and not math.isfinite(sum(position.point) + position.facing):
            position = None
        if position != self.position:
            self.position, self.map = position, None if position is None else position.map
            self._heading = math.degrees(position.facing) - 90 if position else 0.0
            self._cos, self._sin = cos_sin(self._heading)
            self._changed()

    def changed(self, zone: Zone) -> None:
        self.destroyed |= zone.destroyed
        self._changed()

    @property
    def bounds(self) -> Bounds | None:
        if self.position is None:
            return None
        x0, y0, low, x1, y1, high = self.shape.bounds
        corners = self._in_world([(x0, y0), (x0, y1), (x1, y0), (x1, y1)])
        return around(corners, low + self.position.z, high + self.position.z)

    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        self.shape.move_by(dx, dy, dz)

    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        self.shape.turn(degrees, about)

    def resize(self, factor: float) -> None:
        self.shape.resize(factor)

    def outline(self) -> list[tuple[float, float]]:
        return self._in_world(self.shape.outline())

    def gap(self, x: float, y: float, z: float) -> tuple[float, float]:
        at = self.position
        return self.shape.gap(*self._local(at, x, y, z)) if at else (math.inf, 0.0)

    def _middle(self) -> Point:
        return self.shape._middle()

    def _holds(self, x: float, y: float, z: float) -> bool:
        at = self.position
        return at is not None and self.shape._holds(*self._local(at, x, y, z))

    def _holds_each(self, x: Floats, y: Floats, z: Floats) -> Mask:
        at = self.position
        return self.shape._holds_each(*self._local(at, x, y, z)) if at else np.zeros(len(x), bool)

    def _local(self, at: Position, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
        dx, dy = x - at.x, y - at.y
        return dx * self._cos + dy * self._sin, dy * self._cos - dx * self._sin, z - at.z

    def _in_world(self, corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
        if (at := self.position) is None:
            return []
        return [turned(at.x + x, at.y + y, self._heading, at.point) for x, y in corners]
