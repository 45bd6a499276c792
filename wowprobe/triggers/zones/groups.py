"""Many zones as one: a combo, and the named zones of a file."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np

from wowprobe.errors import InputError
from wowprobe.position import Point, Position
from wowprobe.triggers.zones.base import Bounds, Floats, Mask, Zone
from wowprobe.triggers.zones.entity import EntityZone
from wowprobe.triggers.zones.index import ZoneIndex


class ComboZone(Zone):
    """Holds what any of its members holds. A member that was added earlier has priority."""

    def __init__(
        self, name: str, members: Iterable[Zone] = (), *, data: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(name, data)
        self.map = None
        self._order: dict[Zone, int] = {}
        self._turns = count()
        self._own_index: ZoneIndex | None = None
        for member in members:
            self._list(member)

    @property
    def members(self) -> list[Zone]:
        return [member for member in self._order if not member.destroyed]

    def add(self, zone: Zone) -> None:
        if self in zone.family():
            raise InputError(f"Zone {self.name!r}: with {zone.name!r} it would contain itself.")
        self._list(zone)
        for index in self._indexes():
            index.link(self, zone)
        self._changed()

    def remove(self, zone: Zone | str) -> Zone:
        """Take a member out, given itself or its name, and return it."""
        named = (each for each in self._order if each.name == zone and not each.destroyed)
        member = next(named, None) if isinstance(zone, str) else zone
        if member is None or member.destroyed or member not in self._order:
            raise InputError(f"Zone {self.name!r} has no member {zone!r}.")
        del self._order[member]
        for index in self._indexes():
            index.unlink(self, member)
        self._changed()
        return member

    def matches(self, at: Position | Point) -> list[Zone]:
        """All members that hold a point, in order. With a Position, the map counts too."""
        if self.destroyed:
            return []
        map, point = (at.map, at.point) if isinstance(at, Position) else (None, at)
        holders = self._index().holders(map, *point)
        return sorted(self._order.keys() & holders, key=self._order.__getitem__)

    def first(self, at: Position | Point) -> Zone | None:
        return next(iter(self.matches(at)), None)

    @property
    def bounds(self) -> Bounds | None:
        parts = [part.bounds for part in self.family() if part.map is not None]
        if not parts:
            return None
        table = np.array(parts)
        return Bounds(*table[:, :3].min(axis=0).tolist(), *table[:, 3:].max(axis=0).tolist())

    def move_by(self, dx: float, dy: float, dz: float = 0.0) -> None:
        for part in self._fixed_parts():
            part.move_by(dx, dy, dz)

    def turn(self, degrees: float, about: tuple[float, float] | None = None) -> None:
        pivot = about or self._middle()[:2]
        for part in self._fixed_parts():
            part.turn(degrees, pivot)

    def resize(self, factor: float) -> None:
        cx, cy, _ = self._middle()
        for part in self._fixed_parts():
            x, y, _ = part._middle()
            part.resize(factor)
            part.move_to(cx + (x - cx) * factor, cy + (y - cy) * factor)

    def _fixed_parts(self) -> list[Zone]:
        return [part for part in self.family() if not isinstance(part, ComboZone | EntityZone)]

    def _middle(self) -> Point:
        middles = [part._middle() for part in self._fixed_parts()] or [(0.0, 0.0, 0.0)]
        x, y, z = np.mean(middles, axis=0).tolist()
        return x, y, z

    def _list(self, zone: Zone) -> None:
        if zone.destroyed:
            raise InputError(f"Zone {zone.name!r} is destroyed.")
        if zone in self._order:
            raise InputError(f"Zone {self.name!r}: {zone.name!r} is a member already.")
        self._order[zone] = next(self._turns)

    def _members(self) -> Iterable[Zone]:
        return self.members

    def _forget(self, member: Zone) -> None:
        self._order.pop(member, None)

    def _indexes(self) -> list[ZoneIndex]:
        return [each for each in self._observers if isinstance(each, ZoneIndex)]

    def _index(self) -> ZoneIndex:
        """Any that follows it will do, so the combos of one file share one."""
        if self._own_index is None:
            if shared := self._indexes():
                return shared[0]
            self._own_index = ZoneIndex()
            self._own_index.add(self)
        return self._own_index

    def _holds(self, x: float, y: float, z: float) -> bool:
        return self in self._index().holders(None, x, y, z)

    def _holds_on(self, map: int, x: float, y: float, z: float) -> bool:
        return self in self._index().holders(map, x, y, z)

    def _holds_each(self, x: Floats, y: Floats, z: Floats) -> Mask:
        parts = [part for part in self.family() if part.map is not None]
        if len(parts) > _FEW:
            points = zip(x.tolist(), y.tolist(), z.tolist(), strict=True)
            return np.array([self._holds(*point) for point in points], bool)
        inside = np.zeros(len(x), bool)
        for part in parts:
            inside |= part._holds_each(x, y, z)
        return inside


_FEW = 50
"""Past this many shapes, the index for each point beats an array test for each shape."""


class Zones(Mapping[str, Zone]):
    """Zones by name, in the order of their adding. A zone that is destroyed drops out."""

    def __init__(self, zones: Iterable[Zone] = ()) -> None:
        self._by_name: dict[str, Zone] = {}
        self._index = ZoneIndex()
        self.revision = 0
        """Counts the additions and removals."""
        for zone in zones:
            self.add(zone)

    def __repr__(self) -> str:
        return f"<Zones: {len(self)}>"

    def __getitem__(self, name: str) -> Zone:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __delitem__(self, name: str) -> None:
        self[name].destroy()

    def add(self, zone: Zone) -> None:
        if zone.destroyed:
            raise InputError(f"Zone {zone.name!r} is destroyed.")
        if zone.name in self:
            raise InputError(f"There are two zones named {zone.name!r}.")
        self._by_name[zone.name] = zone
        self._index.add(zone)
        zone._observers.add(self)
        self.revision += 1

    def containing(self, map: int, x: float, y: float, z: float) -> list[Zone]:
        """The zones that hold this point, combos too, in order."""
        return self._index.at(map, x, y, z)

    def changed(self, zone: Zone) -> None:
        if zone.destroyed and self._by_name.get(zone.name) is zone:
            del self._by_name[zone.name]
            self.revision += 1

    __eq__, __hash__ = object.__eq__, object.__hash__  # an observer has to be hashable
