"""The rows of AreaTrigger.dbc in file order, indexed by a grid for the per-tick check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

_CELL = 32.0
_MOST_CELLS = 4096
"""A volume or a step that covers more cells than this is not worth indexing."""


def _cells(x0: float, y0: float, x1: float, y1: float) -> Iterable[tuple[int, int]] | None:
    left, right = sorted((int(x0 // _CELL), int(x1 // _CELL)))
    low, high = sorted((int(y0 // _CELL), int(y1 // _CELL)))
    if (right - left + 1) * (high - low + 1) > _MOST_CELLS:
        return None
    return product(range(left, right + 1), range(low, high + 1))


class _Grid:
    """One map's rows. Every list that it returns is in file order."""

    __slots__ = ("cells", "order", "rows", "vast")

    def __init__(self, rows: Sequence[AreaTrigger]) -> None:
        self.rows = rows
        self.order = {id(row): index for index, row in enumerate(rows)}
        self.vast: list[AreaTrigger] = []
        self.cells: dict[tuple[float, float], list[AreaTrigger]] = {}
        for row in rows:
            reach = row.reach
            cells = _cells(row.x - reach, row.y - reach, row.x + reach, row.y + reach)
            if cells is None:
                self.vast.append(row)
            for cell in cells or ():
                self.cells.setdefault(cell, []).append(row)
        if self.vast:
            self.cells = {cell: self.merge(found, self.vast) for cell, found in self.cells.items()}

    def merge(self, *lists: Iterable[AreaTrigger]) -> list[AreaTrigger]:
        return [self.rows[i] for i in sorted({self.order[id(r)] for rows in lists for r in rows})]


class TriggerTable:
    """Trigger volumes. Iterating gives them in file order, which decides overlaps."""

    def __init__(self, rows: Iterable[AreaTrigger]) -> None:
        self._rows = tuple(rows)
        self._by_id = {row.id: row for row in reversed(self._rows)}
        self._by_map: defaultdict[int, list[AreaTrigger]] = defaultdict(list)
        for row in self._rows:
            self._by_map[row.map].append(row)
        self._grids: dict[int, _Grid] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[AreaTrigger]:
        return iter(self._rows)

    def get(self, trigger: int) -> AreaTrigger | None:
        """The row with this id, if there is one."""
        return self._by_id.get(trigger)

    def on_map(self, map: int) -> Sequence[AreaTrigger]:
        return self._by_map.get(map, ())

    def containing(self, map: int, x: float, y: float, z: float) -> list[AreaTrigger]:
        """The rows that hold this point, by the game client's test."""
        grid = self._grids.get(map) or self._index(map)
        near = grid.cells.get((x // _CELL, y // _CELL), grid.vast)
        return [row for row in near if row.contains(x, y, z)]

    def near(self, map: int, start: Point, end: Point) -> Sequence[AreaTrigger]:
        """Every row that may touch the rectangle with these two corners, and perhaps more."""
        grid = self._grids.get(map) or self._index(map)
        column, row = start[0] // _CELL, start[1] // _CELL
        if column == end[0] // _CELL and row == end[1] // _CELL:
            return grid.cells.get((column, row), grid.vast)
        cells = _cells(start[0], start[1], end[0], end[1])
        if cells is None:
            return grid.rows
        return grid.merge(grid.vast, *(grid.cells.get(cell, ()) for cell in cells))

    def _index(self, map: int) -> _Grid:
        grid = self._grids[map] = _Grid(self.on_map(map))
        return grid
