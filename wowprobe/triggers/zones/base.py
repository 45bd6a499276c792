"""What every zone has: a name, a map, user data, bounds, a test, and ways to move it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol, overload
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wowprobe.errors import InputError
from wowprobe.position import Point, Position

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Bounds(NamedTuple):
    """An upright box that holds the zone. Where the zone has no floor or roof, z is infinite."""

    min_x: float
    min_y: float
    min_z: float
    max_x: float
    max_y: float
    max_z: float


class Observer(Protocol):
    def changed(self, zone: "Zone") -> None:
        """The zone has moved, has other members, or is destroyed."""


class Zone(ABC):
    """The base of all zones. Angles are in degrees, counter-clockwise."""

    map: int | None
    """None for a combo, whose members have their own, and for an entity that is out of sight."""

    def __init__(self, name: str, data: Mapping[str, Any] | None) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A zone needs a name, not {name!r}.")
        self._name = name
        self.data = dict(data or {})
        """The user's own. wowprobe only keeps it."""
        self.destroyed = False
        self._observers: WeakSet[Observer] = WeakSet()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def name(self) -> str:
        return self._name

    @overload
    def contains(self, x: float, y: float, z: float) -> bool: ...
    @overload
    def contains(self, x: Position | Point | None, /) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def contains(self, x: ArrayLike, /) -> Mask: ...
    def contains(self, x: Any, y: Any = None, z: Any = None) -> Any:
        """Test x, y, z; or a Position, whose map counts too; or an array with a point a row."""
        if z is not None:
            return not self.destroyed and self._holds(x, y, z)
        if x is None or isinstance(x, Position):
            return x is not None and not self.destroyed and self._holds_on(x.map, x.x, x.y, x.z)
        points = np.asarray(x, dtype=np.float64)
        if y is not None or points.shape[-1:] != (3,):
            raise InputError("contains() takes x, y and z, a Position, or an array of n x 3.")
        if points.ndim == 1:
            return self.contains(*points.tolist())
        with np.errstate(invalid="ignore", over="ignore"):
            inside = self._holds_each(*points.reshape(-1, 3).T)
        return inside.reshape(points.shape[:-1]) & (not self.destroyed)

    @property
    @abstractmethod
    def bounds(self) -> Bounds | None:
        """None for a zone that is nowhere, such as an empty combo."""

    @abstractmethod
    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        """`dz` lifts the floor and the roof too."""

    def move_to(self, x: float, y: float, z: float | None = None) -> None:
        """Bring the centre there. Without `z`, heights stay."""
        at = self._middle()
        self.move_by(x - at[0], y - at[1], 0.0 if z is None else z - at[2])

    @abstractmethod
    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        """About the centre, unless another point is given."""

    @abstractmethod
    def resize(self, factor: float) -> None:
        """Grow or shrink about the centre. A floor or roof stays."""

    def destroy(self) -> None:
        """From now on it holds nothing. It leaves its combos, and its watchers end."""
        self.destroyed = True
        self._changed()

    def family(self) -> Iterator["Zone"]:
        """The zone itself and all that are nested in it, each once."""
        seen: set[Zone] = set()
        waiting: list[Zone] = [self]
        while waiting:
            if (zone := waiting.pop()) not in seen:
                seen.add(zone)
                waiting += reversed(list(zone._members()))
                yield zone

    def outline(self) -> list[tuple[float, float]]:
        """Its edge as seen from above. A combo has none of its own."""
        return []

    def gap(self, x: float, y: float, z: float) -> tuple[float, float]:
        """Yards from a point to the outline, and above the roof (negative: below the floor)."""
        bounds = self.bounds
        if bounds is None or not (corners := self.outline()):
            return math.inf, 0.0
        rise = z - min(max(z, bounds.min_z), bounds.max_z)
        if self._holds(x, y, z - rise):
            return 0.0, rise
        sides = zip(corners, [*corners[1:], corners[0]], strict=True)
        return min(_to_side(complex(x, y), complex(*a), complex(*b)) for a, b in sides), rise

    @abstractmethod
    def _holds(self, x: float, y: float, z: float) -> bool: ...

    @abstractmethod
    def _holds_each(self, x: Floats, y: Floats, z: Floats) -> Mask: ...

    @abstractmethod
    def _middle(self) -> Point: ...

    def _holds_on(self, map: int, x: float, y: float, z: float) -> bool:
        return map == self.map and self._holds(x, y, z)

    def _members(self) -> Iterable["Zone"]:
        return ()

    def _forget(self, member: "Zone") -> None:  # noqa: B027
        """That member is destroyed."""

    def _changed(self) -> None:
        for observer in list(self._observers):
            observer.changed(self)


def cos_sin(degrees: float) -> tuple[float, float]:
    """Exact at quarter turns, where a rounding error would move a point off a face."""
    if not math.isfinite(degrees):
        raise InputError(f"An angle must be a finite number, not {degrees}.")
    angle = math.radians(degrees % 360)
    cos, sin = math.cos(angle), math.sin(angle)
    return (round(cos), round(sin)) if degrees % 90 == 0 else (cos, sin)


def turned(x: float, y: float, degrees: float, about: tuple[float, ...]) -> tuple[float, float]:
    cos, sin = cos_sin(degrees)
    dx, dy = x - about[0], y - about[1]
    return about[0] + dx * cos - dy * sin, about[1] + dx * sin + dy * cos


def around(corners: Iterable[tuple[float, float]], low: float, high: float) -> Bounds:
    xs, ys = zip(*corners, strict=True)
    return Bounds(min(xs), min(ys), low, max(xs), max(ys), high)


def _to_side(point: complex, a: complex, b: complex) -> float:
    along = ((point - a) / (b - a)).real if a != b else 0.0
    return abs(point - a - (b - a) * min(max(along, 0.0), 1.0))
