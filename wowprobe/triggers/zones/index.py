"""Finds the zones at a point in a time that does not grow with their number."""

from collections.abc import Iterator
from itertools import count, product

from wowprobe.triggers.zones.base import Zone

_FINEST = 16.0
_COARSER = 8
"""A zone that is more cells across than this goes to a grid whose cells are so much larger."""
_MARGIN = 1e-6
"""Bounds and the test itself round differently."""

_ROW = 2**20
"""A cell's key is one number, column * _ROW + row: with many zones, memory is what is slow."""

_Grid = dict[float, list[Zone]]


class ZoneIndex:
    """Members in the order of their adding, on sparse grids. It follows their changes.

    Combos are flattened: the grids hold only what has an outline, at any depth of nesting.
    """

    def __init__(self) -> None:
        self._order: dict[Zone, int] = {}
        self._turns = count()
        self._families: dict[Zone, list[Zone]] = {}
        self._owners: dict[Zone, list[Zone]] = {}
        """For each zone at any depth, the members that it is or is in."""
        self._grids: dict[int, dict[float, _Grid]] = {}
        """By map, then by the size of a cell."""
        self._filed: dict[Zone, tuple[int, float, range, range]] = {}
        self._stale: set[Zone] = set()

    def __iter__(self) -> Iterator[Zone]:
        return iter(list(self._order))

    def __len__(self) -> int:
        return len(self._order)

    def __contains__(self, zone: object) -> bool:
        return zone in self._order

    def add(self, member: Zone) -> None:
        self._order[member] = next(self._turns)
        self._adopt(member)

    def remove(self, member: Zone) -> None:
        del self._order[member]
        self._disown(member)

    def changed(self, zone: Zone) -> None:
        if zone.destroyed and zone in self._order:
            self.remove(zone)
        if zone in self._owners:
            self._stale.add(zone)

    def at(self, map: int | None, x: float, y: float, z: float) -> list[Zone]:
        """The members that hold the point, in order. A `map` of None is any map."""
        if self._stale:
            self._catch_up()
        found: list[Zone] = []
        for grids in self._grids.values() if map is None else (self._grids.get(map, {}),):
            for size, grid in grids.items():
                for zone in grid.get(x // size * _ROW + y // size, ()):
                    if zone._holds(x, y, z):
                        found += self._owners[zone]
        return sorted(set(found), key=self._order.__getitem__) if len(found) > 1 else found

    def _catch_up(self) -> None:
        for zone in [zone for zone in self._stale if zone.destroyed or zone._nests]:
            for member in list(self._owners.get(zone, ())):
                self._disown(member)
                self._adopt(member)
        while self._stale:
            self._unfile(zone := self._stale.pop())
            self._file(zone)

    def _adopt(self, member: Zone) -> None:
        self._families[member] = family = list(member.family())
        for zone in family:
            self._owners.setdefault(zone, []).append(member)
            zone._observers.add(self)
            if zone.map is not None:
                self._stale.add(zone)

    def _disown(self, member: Zone) -> None:
        for zone in self._families.pop(member):
            self._owners[zone].remove(member)
            if not self._owners[zone]:
                del self._owners[zone]
                zone._observers.discard(self)
                self._stale.discard(zone)
                self._unfile(zone)

    def _file(self, zone: Zone) -> None:
        if zone.map is None or (bounds := zone.bounds) is None:
            return
        x0, y0, _, x1, y1, _ = bounds
        size = _FINEST
        while max(x1 - x0, y1 - y0) > size * _COARSER:
            size *= _COARSER
        columns, rows = (
            range(int((low - _MARGIN) // size), int((high + _MARGIN) // size) + 1)
            for low, high in ((x0, x1), (y0, y1))
        )
        self._filed[zone] = (zone.map, size, columns, rows)
        grid = self._grids.setdefault(zone.map, {}).setdefault(size, {})
        for cell in _cells(columns, rows):
            grid.setdefault(cell, []).append(zone)

    def _unfile(self, zone: Zone) -> None:
        if zone not in self._filed:
            return
        map, size, columns, rows = self._filed.pop(zone)
        grid = self._grids[map][size]
        for cell in _cells(columns, rows):
            grid[cell].remove(zone)
            if not grid[cell]:
                del grid[cell]
        if not grid:
            del self._grids[map][size]


def _cells(columns: range, rows: range) -> list[float]:
    return [float(column * _ROW + row) for column, row in product(columns, rows)]
