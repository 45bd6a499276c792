"""Finds the zones at a point in a time that does not grow with their number."""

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

    The grids hold only what has an outline, once, however many combos it is in at any depth.
    """

    def __init__(self) -> None:
        self._order: dict[Zone, int] = {}
        self._turns = count()
        self._combos: dict[Zone, list[Zone]] = {}
        """For each zone at any depth, the combos that list it."""
        self._grids: dict[int, dict[float, _Grid]] = {}
        """By map, then by the size of a cell."""
        self._filed: dict[Zone, tuple[int, float, range, range]] = {}
        self._stale: set[Zone] = set()
        self._last: tuple[object, set[Zone]] | None = None
        """The last question to `holders` and its answer, as many combos may ask the same."""

    def add(self, member: Zone) -> None:
        self._order[member] = next(self._turns)
        self._follow(member)

    def link(self, combo: Zone, zone: Zone) -> None:
        self._follow(zone)
        self._combos[zone].append(combo)

    def unlink(self, combo: Zone, zone: Zone) -> None:
        self._combos[zone].remove(combo)
        self._release(zone)

    def changed(self, zone: Zone) -> None:
        self._last = None
        if zone not in self._combos:
            return
        self._stale.add(zone)
        if zone.destroyed:
            self._order.pop(zone, None)
            while self._combos[zone]:
                self._combos[zone].pop()._forget(zone)
            self._release(zone)

    def at(self, map: int | None, x: float, y: float, z: float) -> list[Zone]:
        """The members that hold the point, in order. A `map` of None is any map."""
        found = self._shapes_at(map, x, y, z)
        if not found or (len(found) == 1 and not self._combos[found[0]]):
            return found
        return sorted(self._with_combos(found) & self._order.keys(), key=self._order.__getitem__)

    def holders(self, map: int | None, x: float, y: float, z: float) -> set[Zone]:
        """The zones that hold the point, at any depth."""
        if self._last is None or self._last[0] != (map, x, y, z):
            self._last = (map, x, y, z), self._with_combos(self._shapes_at(map, x, y, z))
        return self._last[1]

    def _shapes_at(self, map: int | None, x: float, y: float, z: float) -> list[Zone]:
        while self._stale:
            self._unfile(zone := self._stale.pop())
            self._file(zone)
        found: list[Zone] = []
        for grids in self._grids.values() if map is None else (self._grids.get(map, {}),):
            for size, grid in grids.items():
                for zone in grid.get(x // size * _ROW + y // size, ()):
                    if zone._holds(x, y, z):
                        found.append(zone)
        return found

    def _with_combos(self, waiting: list[Zone]) -> set[Zone]:
        found: set[Zone] = set()
        while waiting:
            if (zone := waiting.pop()) not in found:
                found.add(zone)
                waiting += self._combos[zone]
        return found

    def _follow(self, first: Zone) -> None:
        self._last = None
        waiting = [] if first in self._combos else [first]
        self._combos.setdefault(first, [])
        for zone in waiting:
            zone._observers.add(self)
            self._stale.add(zone)
            for member in zone._members():
                if member not in self._combos:
                    waiting.append(member)
                self._combos.setdefault(member, []).append(zone)

    def _release(self, first: Zone) -> None:
        """Stop following it, and what is in it, unless something still holds it."""
        self._last = None
        waiting = [first]
        for zone in waiting:
            if zone in self._order or self._combos.get(zone) != []:
                continue
            del self._combos[zone]
            zone._observers.discard(self)
            self._stale.discard(zone)
            self._unfile(zone)
            for member in zone._members():
                self._combos[member].remove(zone)
                waiting.append(member)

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
