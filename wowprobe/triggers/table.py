"""The rows of AreaTrigger.dbc in file order, indexed by a grid for the per-tick check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

_FINEST = 32.0
_MOST_CELLS = 4096
"""A volume or a step that covers more cells than this is not worth indexing."""
_ENTRIES_A_ROW, _SPARE_ENTRIES = 40, 50_000
"""What a map's grid may hold. Large volumes get larger cells, until it is within this."""


def _span(size: float, x0: float, y0: float, x1: float, y1: float) -> tuple[range, range] | None:
    """The columns and the rows of cells under a rectangle."""
    left, right = sorted((int(x0 // size), int(x1 // size)))
    low, high = sorted((int(y0 // size), int(y1 // size)))
    if (right - left + 1) * (high - low + 1) > _MOST_CELLS:
        return None
    return range(left, right + 1), range(low, high + 1)


def _fitting(rows: Sequence[AreaTrigger]) -> tuple[float, list[tuple[range, range] | None]]:
    """The size of a cell, and each row's span. One with none is in every cell that has another."""
    boxes = [(r.x - r.reach, r.y - r.reach, r.x + r.reach, r.y + r.reach) for r in rows]
    size = _FINEST
    while True:
        spans = [_span(size, *box) for box in boxes]
        entries = sum(len(columns) * len(lines) for columns, lines in filter(None, spans))
        if entries * (1 + spans.count(None)) <= _ENTRIES_A_ROW * len(rows) + _SPARE_ENTRIES:
            return size, spans
        size *= 2


class _Grid:
    """One map's rows. Every list that it returns is in file order."""

    __slots__ = ("cells", "order", "rows", "size", "vast")

    def __init__(self, rows: Sequence[AreaTrigger]) -> None:
        self.rows = rows
        self.order = {id(row): index for index, row in enumerate(rows)}
        self.vast: list[AreaTrigger] = []
        self.cells: dict[tuple[float, float], list[AreaTrigger]] = {}
        self.size, spans = _fitting(rows)
        for row, span in zip(rows, spans, strict=True):
            if span is None:
                self.vast.append(row)
            for cell in product(span[0], span[1]) if span else ():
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
        near = grid.cells.get((x // grid.size, y // grid.size), grid.vast)
        return [row for row in near if row.contains(x, y, z)]

    def near(self, map: int, start: Point, end: Point) -> Sequence[AreaTrigger]:
        """Every row that may touch the rectangle with these two corners, and perhaps more."""
        grid = self._grids.get(map) or self._index(map)
        size = grid.size
        column, row = start[0] // size, start[1] // size
        end_column, end_row = end[0] // size, end[1] // size
        here = grid.cells.get((column, row), grid.vast)
        if column == end_column and row == end_row:
            return here
        if abs(column - end_column) + abs(row - end_row) == 1:
            there = grid.cells.get((end_column, end_row), grid.vast)
            return grid.merge(here, there) if here and there else here or there
        span = _span(size, start[0], start[1], end[0], end[1])
        if span is None:
            return grid.rows
        cells = product(span[0], span[1])
        return grid.merge(grid.vast, *(grid.cells.get(cell, ()) for cell in cells))

    def _index(self, map: int) -> _Grid:
        grid = self._grids[map] = _Grid(self.on_map(map))
        return grid
