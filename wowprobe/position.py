"""A place in the world. X points north, Y west and Z up; the unit is the yard."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from wowprobe.errors import InputError

Point = tuple[float, float, float]

WORLD_EDGE = 64 * 533.33333 / 2
"""A map is 64 tiles square. Servers drop any position beyond its edge."""
TILE = WORLD_EDGE / 32


@dataclass(frozen=True, slots=True)
class Position:
    """A point on a map, and a facing in radians, counter-clockwise from north."""

    map: int
    x: float
    y: float
    z: float
    facing: float = 0.0

    @property
    def point(self) -> Point:
        return (self.x, self.y, self.z)

    def distance_to(self, other: "Position") -> float:
        """Yards in a straight line; infinite if `other` is on another map."""
        return math.dist(self.point, other.point) if self.map == other.map else math.inf

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Position":
        """So many yards further north, west and up."""
        return Position(self.map, self.x + x, self.y + y, self.z + z, self.facing)

    def __str__(self) -> str:
        return f"({self.x:.2f}, {self.y:.2f}, {self.z:.2f}) on map {self.map}"


def check_coordinates(*values: Any) -> None:
    """Raise InputError unless each value is a finite number inside the world."""
    for value in values:
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise InputError(f"A coordinate must be a finite number, not {value!r}.")
        if abs(float(value)) > WORLD_EDGE:
            raise InputError(
                f"The coordinate {value:g} is outside the world, which ends at {WORLD_EDGE:.0f}."
            )
