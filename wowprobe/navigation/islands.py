"""Which parts of the mesh hang together. It keeps a number for each polygon, and no tile."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.pacing import finish
from wowprobe.navigation.seams import seam
from wowprobe.navigation.tile import Floats, Ints, Key, Spot, Tile
from wowprobe.navigation.view import View

Part = tuple[Key, int]
"""Polygons of one tile that are joined within it. An island is made of parts."""


@dataclass
class _Parts:
    numbers: Ints
    """For each polygon, the lowest that it is joined to; -1 if the view does not allow it."""
    areas: Floats
    sides: dict[int, set[int]] = field(default_factory=dict)
    seams: dict[int, dict[int, set[int]] | None] = field(default_factory=dict)
    """By side: for each part, those beyond. None where the tile is absent."""


class Islands:
    def __init__(self, new_view: Callable[[], View]) -> None:
        """Each look at a tile has a view of its own, so that the cap on memory holds."""
        self._new_view = new_view
        self._tiles: dict[Key, _Parts] = {}

    def part(self, spot: Spot) -> Part:
        return (spot.tile.key, int(self._parts(spot.tile.key).numbers[spot.polygon]))

    def spread(self, starts: Iterable[Part]) -> Iterator[Part | None]:
        """These parts and all that they join, the nearest first. None stands for an absent tile."""
        waiting = deque(dict.fromkeys(starts))
        seen = set(waiting)
        while waiting:
            key, number = part = waiting.popleft()
            yield part
            for side in self._parts(key).sides.get(number, ()):
                if (beyond := self._seam(key, side)) is None:
                    yield None
                    continue
                new = {(key.beside(side), other) for other in beyond.get(number, ())} - seen
                seen |= new
                waiting += sorted(new)

    def area(self, part: Part) -> float:
        """Square yards, as seen from above."""
        return float(self._parts(part[0]).areas[part[1]])

    def sizes(self, key: Key) -> dict[Part, int]:
        """The tile's parts, with how many polygons each has."""
        numbers, counts = np.unique(self._parts(key).numbers, return_counts=True)
        return {
            (key, int(n)): int(count) for n, count in zip(numbers, counts, strict=True) if n >= 0
        }

    def polygons(self, key: Key, parts: Iterable[Part]) -> NDArray[np.bool_]:
        """Which of this tile's polygons belong to these parts."""
        return np.isin(self._parts(key).numbers, [number for at, number in parts if at == key])

    def _parts(self, key: Key) -> _Parts:
        if key not in self._tiles:
            view = self._new_view()
            tile = finish(view.tile(key))
            assert tile is not None
            numbers = _joined(tile, view.allowed(tile))
            areas = np.bincount(numbers + 1, _areas(tile), len(tile) + 1)[1:].astype(np.float32)
            parts = self._tiles[key] = _Parts(numbers, areas)
            at_border = numbers[tile.border.sources].tolist()
            for number, side in zip(at_border, tile.border.targets.tolist(), strict=True):
                parts.sides.setdefault(number, set()).add(side)
        return self._tiles[key]

    def _seam(self, key: Key, side: int) -> dict[int, set[int]] | None:
        parts = self._parts(key)
        if side not in parts.seams:
            view = self._new_view()
            tile, other = finish(view.tile(key)), finish(view.tile(key.beside(side)))
            parts.seams[side] = None
            if tile and other:
                doors = seam(tile, side, other)
                ours = parts.numbers[doors.sources].tolist()
                theirs = self._parts(other.key).numbers[doors.targets].tolist()
                joins = parts.seams[side] = {}
                for number, beyond in zip(ours, theirs, strict=True):
                    if beyond >= 0:
                        joins.setdefault(number, set()).add(beyond)
        return parts.seams[side]


def _joined(tile: Tile, allowed: NDArray[np.bool_]) -> Ints:
    """Each round hangs every group on its lowest neighbour, so there are few rounds."""
    sources, targets, _ = tile.doors.only(allowed[tile.doors.sources] & allowed[tile.doors.targets])
    numbers = np.arange(len(tile), dtype=np.int32)
    while (numbers[sources] != numbers[targets]).any():
        ours, theirs = numbers[sources], numbers[targets]
        np.minimum.at(numbers, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while (numbers[numbers] != numbers).any():
            numbers = numbers[numbers]
    return np.where(allowed, numbers, np.int32(-1))


def _areas(tile: Tile) -> Floats:
    corners = tile.vertices[tile.corners]
    x, y, _ = (corners - corners[:, :1]).T
    areas: Floats = np.abs((x[:-1] * y[1:] - y[:-1] * x[1:]).sum(axis=0)) / 2
    return areas
