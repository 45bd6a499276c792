"""A* over the polygons, from the middle of one door to the next, loading tiles as it gets to them.

Distances are as seen from above, since a player's speed is too.
"""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.geometry import Segment
from wowprobe.navigation.graph import Seam, graph_of, seam_of
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.slopes import slopes_of
from wowprobe.navigation.tile import Key, Spot, Tile
from wowprobe.navigation.view import View
from wowprobe.position import Point

_BATCH = 256


class Passage(NamedTuple):
    """A polygon on the way, and the door that leads into it."""

    tile: Tile
    polygon: int
    door: Segment


class _Visit:
    """What one search knows of one tile."""

    def __init__(self, view: View, tile: Tile, number: int, ends: Collection[int]) -> None:
        self.tile, self.graph, self.number = tile, graph_of(tile), number
        self.barred = ~view.allowed(tile)
        self.slopes = slopes_of(tile) if view.shuns_slopes else None
        self.tolls = self.slopes.tolls if self.slopes else self.graph.no_tolls
        self.skipped = self.graph.dead_ends.copy()
        self.special = {*self.graph.sides, *ends}
        """The polygons that a search may not just pass through."""
        for polygon in ends:
            while self.skipped[polygon]:
                self.skipped[polygon] = False
                self.special.add(polygon := int(self.graph.way_out[polygon]))
        self.beside: dict[int, tuple[Tile, Seam] | None] = {}
        """By side, once the search has come to it."""
        self.closed = bytearray(self.barred | self.skipped)
        self.entered = array("i", bytes(4 * len(tile)))
        """The door into each closed polygon; for one that is not the tile's, ~ its `_Entry`."""

    def reached(self) -> NDArray[np.bool_]:
        """With the dead ends that were skipped, whose doors are filled in."""
        reached = np.frombuffer(self.closed, np.bool_) & ~self.barred & ~self.skipped
        sources, targets, _ = self.tile.doors
        for doors in reversed(self.graph.into_dead_ends):
            doors = doors[reached[sources[doors]] & ~(reached | self.barred)[targets[doors]]]
            reached[targets[doors]] = True
            np.frombuffer(self.entered, np.intc)[targets[doors]] = doors
        return reached


class _Entry(NamedTuple):
    """A way into a tile: from the tile beside it, or as a start."""

    polygon: int
    door: Segment
    source: tuple[_Visit, int] | None


class Search:
    """Spreads from `starts` towards `aim`, until it meets a goal or has been everywhere."""

    def __init__(
        self, view: View, starts: Sequence[Spot], aim: Point, goals: Iterable[Spot] = ()
    ) -> None:
        self.found: Spot | None = None
        self.missing: set[Key] = set()
        """The absent tiles that the way might have gone on in."""
        self.gave_up = False
        """Whether it stopped at the cap on memory."""
        self.count = 0
        """How many polygons it has chosen its way at."""
        self.in_vain = 0
        """How many of those since it last came nearer to the aim."""
        self._view, self._aim = view, complex(aim[0], aim[1])
        self._goals: dict[Key, dict[int, Spot]] = {}
        for goal in goals:
            self._goals.setdefault(goal.tile.key, {})[goal.polygon] = goal
        self._visits: list[_Visit] = []
        self._by_key: dict[Key, _Visit] = {}
        self._starts = starts
        self._entries: list[_Entry] = []
        self._open: list[tuple[float, float, int, int]] = []
        for tile, polygon, point in starts:
            self._enter(tile, _Entry(polygon, (point, point), None), 0.0)

    def run(self) -> Work[None]:
        # This loop is nearly all of a route's time, so what it uses is in local names.
        heap, aim, nearest = self._open, self._aim, math.inf
        current = -1
        count = nearer_at = 0
        while heap:
            estimate, cost, door, number = heappop(heap)
            if number != current:
                current, visit = number, self._visits[number]
                closed, entered, special = visit.closed, visit.entered, visit.special
                first, targets = visit.graph.first, visit.graph.targets
                middles, onward, tolls = visit.graph.middles, visit.graph.onward, visit.tolls
            if door >= 0:
                polygon, here = targets[door], middles[door]
            else:
                polygon, here = self._entries[~door].polygon, _middle(self._entries[~door].door)
            if closed[polygon]:
                continue
            closed[polygon], entered[polygon] = 1, door
            count += 1
            if estimate - cost < nearest:
                nearest, nearer_at = estimate - cost, count
            if polygon in special:
                if goal := self._goals.get(visit.tile.key, {}).get(polygon):
                    self.found = goal
                    return
                for side in visit.graph.sides.get(polygon, ()):
                    if side not in visit.beside:
                        visit.beside[side] = yield from self._beside(visit.tile, side)
                    if beside := visit.beside[side]:
                        for target, edge in beside[1].get(polygon, ()):
                            entry = _Entry(target, edge, (visit, polygon))
                            self._enter(beside[0], entry, cost + abs(_middle(edge) - here))
            for door in range(first[polygon], first[polygon + 1]):
                further, last = cost, here
                while not closed[beyond := targets[door]]:
                    middle = middles[door]
                    further += abs(middle - last) + tolls[door]
                    if onward[door] < 0 or beyond in special:
                        heappush(heap, (further + abs(aim - middle), further, door, number))
                        break
                    # With one way on there is nothing to choose, so the heap is spared.
                    closed[beyond], entered[beyond] = 1, door
                    door, last = onward[door], middle
            if not count % _BATCH:
                self.count, self.in_vain = count, count - nearer_at
                yield

    def reached(self) -> Iterator[tuple[Tile, NDArray[np.bool_]]]:
        """Each tile that it came to, and which of its polygons."""
        for visit in self._visits:
            yield visit.tile, visit.reached()

    def nearest_to(self, point: Point) -> Work[Spot]:
        """Of all that it has reached."""
        best, least = None, math.inf
        column = np.array(point)[:, None]
        for tile, reached in self.reached():
            yield
            gaps = np.linalg.norm(column - column.clip(tile.low, tile.high), axis=0)
            polygons = np.flatnonzero(reached & (gaps < least))
            for polygon in polygons[np.argsort(gaps[polygons])].tolist():
                if gaps[polygon] >= least:
                    break
                yield
                on = tile.closest(polygon, point)
                if math.dist(on, point) < least:
                    best, least = Spot(tile, polygon, on), math.dist(on, point)
        assert best is not None
        return best

    def way_to(self, end: Spot) -> Work[list[Passage]]:
        """From a start, whose door is the starting point, to this polygon, which it has reached."""
        way = []
        at: tuple[_Visit, int] | None = (self._by_key[end.tile.key], end.polygon)
        while at:
            yield
            visit, polygon = at
            tile, polygons, doors = visit.tile, [], []
            sources = tile.doors.sources.data
            while (door := visit.entered[polygon]) >= 0:
                polygons.append(polygon)
                doors.append(door)
                polygon = sources[door]
            ends = tile.doors.ends[doors].reshape(-1, 6).tolist()
            for inner, (x, y, z, x2, y2, z2) in zip(polygons, ends, strict=True):
                way.append(Passage(tile, inner, ((x, y, z), (x2, y2, z2))))
            entry = self._entries[~door]
            way.append(Passage(tile, polygon, entry.door))
            at = entry.source
        return way[::-1]

    def _beside(self, tile: Tile, side: int) -> Work[tuple[Tile, Seam] | None]:
        key = tile.key.beside(side)
        if self._view.is_full and key not in self._by_key:
            self.gave_up = True
            return None
        if (other := (yield from self._view.tile(key))) is None:
            self.missing.add(key)
            return None
        seam = seam_of(tile, side, other)
        yield
        if self._view.shuns_slopes:
            slopes_of(other)  # in a slice of its own
            yield
        return other, seam

    def _enter(self, tile: Tile, entry: _Entry, cost: float) -> None:
        if (visit := self._by_key.get(tile.key)) is None:
            ends = [start.polygon for start in self._starts if start.tile is tile]
            ends += self._goals.get(tile.key, ())
            visit = _Visit(self._view, tile, len(self._visits), ends)
            self._visits.append(visit)
            self._by_key[tile.key] = visit
        if not visit.closed[entry.polygon]:
            if visit.slopes and entry.source:
                cost += float(visit.slopes.toll(entry.polygon, min(z for _, _, z in entry.door)))
            estimate = cost + abs(self._aim - _middle(entry.door))
            heappush(self._open, (estimate, cost, ~len(self._entries), visit.number))
            self._entries.append(entry)


def _middle(door: Segment) -> complex:
    right, left = door
    return complex((right[0] + left[0]) / 2, (right[1] + left[1]) / 2)
