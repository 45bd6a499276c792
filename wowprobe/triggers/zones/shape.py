"""A zone with measures of its own. Each change is checked, and takes effect whole or not at all."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar

from wowprobe.errors import InputError, suggestion
from wowprobe.position import Point, check_coordinates
from wowprobe.triggers.zones.base import Bounds, Zone

MAX_MEASURE = 1e6

Check = Callable[[str, Any], Any]


class Shape(Zone):
    shape: ClassVar[str]
    """Its word in a zone file."""
    _checks: ClassVar[Mapping[str, Check]]
    _bounds: Bounds

    def __init__(self, name: str, data: Mapping[str, Any] | None, **measures: Any) -> None:
        super().__init__(name, data)
        self.change(**measures)

    @property
    def bounds(self) -> Bounds:
        return self._bounds

    @property
    def measures(self) -> dict[str, Any]:
        """The map and the sizes, by their keys in a zone file."""
        return {key: getattr(self, key) for key in self._checks}

    def change(self, **measures: Any) -> None:
        """Set several measures at once. Assigning to one does the same for it alone."""
        before = dict(vars(self))
        try:
            for key, value in measures.items():
                if key not in self._checks:
                    hint = suggestion(key, self._checks)
                    raise InputError(f"a {self.shape} has no {key}. {hint}")
                vars(self)[key] = self._checks[key](key, value)
            self._derive()
        except InputError as error:
            vars(self).update(before)
            raise InputError(f"Zone {self.name!r}: {error}") from None
        self._changed()

    if not TYPE_CHECKING:  # which would take any attribute for one that exists

        def __setattr__(self, key: str, value: Any) -> None:
            if key in self._checks:
                self.change(**{key: value})
            else:
                super().__setattr__(key, value)

    @abstractmethod
    def _derive(self) -> None:
        """Work out the bounds, and whatever else the test needs, from the measures."""


def number(key: str, value: Any) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and abs(value) <= MAX_MEASURE):
        raise InputError(f"{key} takes a finite number up to {MAX_MEASURE:,.0f}, not {value!r}.")
    return float(value)


def size(key: str, value: Any) -> float:
    if (checked := number(key, value)) < 0:
        raise InputError(f"{key} cannot be negative ({checked:g}).")
    return checked


def height(key: str, value: Any) -> float | None:
    return None if value is None else number(key, value)


def map_id(key: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{key} takes a map's number, not {value!r}.")
    return int(value)


def several(key: str, values: Any, counts: tuple[int, ...], each: Check) -> tuple[float, ...]:
    if not hasattr(values, "__len__") or len(values) not in counts:
        raise InputError(f"{key} takes {' or '.join(map(str, counts))} numbers, not {values!r}.")
    return tuple(each(key, value) for value in values)


def point(key: str, value: Any) -> Point:
    x, y, z = several(key, value, (3,), number)
    check_coordinates(x, y, z)
    return x, y, z


def floor_and_roof(min_z: float | None, max_z: float | None) -> tuple[float, float]:
    low, high = -math.inf if min_z is None else min_z, math.inf if max_z is None else max_z
    if low > high:
        raise InputError(f"its floor (min_z, {low:g}) is above its roof (max_z, {high:g}).")
    return low, high


def lifted(min_z: float | None, max_z: float | None, dz: float) -> dict[str, float]:
    return {key: z + dz for key, z in (("min_z", min_z), ("max_z", max_z)) if z is not None}
