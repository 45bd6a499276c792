"""One row of AreaTrigger.dbc: a sphere or a turned box."""

import math
from dataclasses import dataclass, field

from wowprobe.errors import InputError
from wowprobe.position import Point, Position


@dataclass(frozen=True, slots=True)
class AreaTrigger:
    """A sphere if `radius` is above 0, whatever its box sizes; otherwise a box about its centre.

    `length` lies along `yaw`, which is in radians, counter-clockwise from +X.
    """

    id: int
    map: int
    x: float
    y: float
    z: float
    radius: float = 0.0
    length: float = 0.0
    width: float = 0.0
    height: float = 0.0
    yaw: float = 0.0
    _cos: float = field(init=False, repr=False, compare=False)
    _sin: float = field(init=False, repr=False, compare=False)
    _around: float = field(init=False, repr=False, compare=False)
    """A little more than `reach`, so that no rounding decides that a step is too far away."""

    def __post_init__(self) -> None:
        for name in ("x", "y", "z", "radius", "length", "width", "height", "yaw"):
            if not math.isfinite(getattr(self, name)):
                raise InputError(f"Trigger {self.id} has {getattr(self, name)} as its {name}.")
        if self.radius < 0:
            raise InputError(f"Trigger {self.id} has a negative radius ({self.radius:g}).")
        object.__setattr__(self, "_cos", math.cos(self.yaw))
        object.__setattr__(self, "_sin", math.sin(self.yaw))
        object.__setattr__(self, "_around", self.reach * 1.001 + 0.001)

    @property
    def center(self) -> Position:
        return Position(self.map, self.x, self.y, self.z)

    @property
    def is_sphere(self) -> bool:
        return self.radius > 0

    @property
    def reach(self) -> float:
        """How far the volume extends from its centre, seen from above."""
        return self.radius or math.hypot(self.length, self.width) / 2

    @property
    def shape(self) -> str:
        """The shape in words."""
        if self.is_sphere:
            return f"sphere of {self.radius:.4g} yd"
        return f"box of {self.length:.4g} x {self.width:.4g} x {self.height:.4g} yd"

    def contains(self, x: float, y: float, z: float) -> bool:
        """The game client's test: a sphere includes its edge, a box excludes its faces."""
        dx, dy, dz = x - self.x, y - self.y, z - self.z
        if self.radius > 0:
            return dx * dx + dy * dy + dz * dz <= self.radius * self.radius
        return (
            abs(dz) < self.height / 2
            and abs(dx * self._cos + dy * self._sin) < self.length / 2
            and abs(dy * self._cos - dx * self._sin) < self.width / 2
        )

    def within(self, x: float, y: float, z: float, tolerance: float = 0.0) -> bool:
        """The servers' test: faces count as inside, and each is moved out by `tolerance` yards."""
        return max(self._overshoots((x, y, z))) <= tolerance

    def distance(self, x: float, y: float, z: float) -> float:
        """Yards to the nearest point of the volume; 0 inside it."""
        return math.hypot(*(max(over, 0.0) for over in self._overshoots((x, y, z))))

    def crossing(self, start: Point, end: Point) -> tuple[float, float] | None:
        """The fractions of a straight step at which it enters and leaves, or None if it misses."""
        around, one, other = self._around, start[0] - self.x, end[0] - self.x
        if (one > around and other > around) or (one < -around and other < -around):
            return None
        one, other = start[1] - self.y, end[1] - self.y
        if (one > around and other > around) or (one < -around and other < -around):
            return None
        a, b = self._local(start), self._local(end)
        step = (b[0] - a[0], b[1] - a[1], b[2] - a[2])
        enter, leave = 0.0, 1.0
        if self.radius > 0:
            squared = step[0] ** 2 + step[1] ** 2 + step[2] ** 2
            if squared == 0:
                return (enter, leave) if self.contains(*start) else None
            nearest = -(a[0] * step[0] + a[1] * step[1] + a[2] * step[2]) / squared
            gap = math.hypot(
                a[0] + nearest * step[0], a[1] + nearest * step[1], a[2] + nearest * step[2]
            )
            if gap > self.radius:
                return None
            half = math.sqrt((self.radius**2 - gap**2) / squared)
            enter, leave = max(enter, nearest - half), min(leave, nearest + half)
            return (enter, leave) if enter <= leave else None
        for p, d, size in zip(a, step, (self.length, self.width, self.height), strict=True):
            if size <= 0 or (d == 0 and abs(p) >= size / 2):
                return None
            if d != 0:
                low, high = (-size / 2 - p) / d, (size / 2 - p) / d
                if d < 0:
                    low, high = high, low
                if low >= leave or high <= enter or low >= high:
                    return None
                enter, leave = max(enter, low), min(leave, high)
        return enter, leave

    def to_world(self, along: float, across: float, up: float) -> Point:
        """The world point at these offsets from the centre, in the volume's own axes."""
        return (
            self.x + along * self._cos - across * self._sin,
            self.y + along * self._sin + across * self._cos,
            self.z + up,
        )

    def _local(self, point: Point) -> Point:
        dx, dy = point[0] - self.x, point[1] - self.y
        return (dx * self._cos + dy * self._sin, dy * self._cos - dx * self._sin, point[2] - self.z)

    def _overshoots(self, point: Point) -> tuple[float, ...]:
        along, across, up = self._local(point)
        if self.is_sphere:
            return (math.hypot(along, across, up) - self.radius,)
        return (
            abs(along) - self.length / 2,
            abs(across) - self.width / 2,
            abs(up) - self.height / 2,
        )
