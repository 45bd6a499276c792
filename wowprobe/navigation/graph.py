"""A tile's polygons and doors, in the form that a search reads fastest."""

from array import array
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.geometry import Segment
from wowprobe.navigation.seams import seam
from wowprobe.navigation.tile import Ints, Tile

_DEEPEST_DEAD_END = 16

Seam = dict[int, tuple[tuple[int, Segment], ...]]
"""By polygon: those of the next tile that it leads to, each with the door."""


class Graph:
    """Python reads its own lists and arrays several times faster than numpy's.

    What it keeps is in tuples, which the garbage collector soon leaves out of its pauses.
    """

    def __init__(self, tile: Tile) -> None:
        sources, targets, ends = tile.doors
        first = np.zeros(len(tile) + 1, np.int32)
        np.cumsum(np.bincount(sources, minlength=len(tile)), out=first[1:])
        middles = np.empty(len(ends), np.complex128)
        middles.real = (ends[:, 0, 0] + ends[:, 1, 0]) / 2
        middles.imag = (ends[:, 0, 1] + ends[:, 1, 1]) / 2
        self.first = _plain(first)
        """Each polygon's first door."""
        self.targets = _plain(targets)
        self.middles: tuple[complex, ...] = tuple(middles.tolist())
        """Of each door, as x + yj."""
        self.no_tolls = (0.0,) * len(targets)
        self.sides: dict[int, tuple[int, ...]] = {}
        """For each polygon at the border, the sides that it touches."""
        for polygon, side in zip(*(part.tolist() for part in tile.border[:2]), strict=True):
            self.sides[polygon] = tuple({*self.sides.get(polygon, ()), side})
        self.dead_ends, self.into_dead_ends = _dead_ends(tile)
        self.way_out = np.zeros(len(tile), np.int32)
        """For a polygon in a dead end, the next one on the way out."""
        for doors in self.into_dead_ends:
            self.way_out[targets[doors]] = sources[doors]
        self.onward = _plain(_onward(tile, self.dead_ends))
        """For a door into a polygon with only one other way out, that door; otherwise -1."""
        self.seams: WeakKeyDictionary[Tile, Seam] = WeakKeyDictionary()


_graphs: WeakKeyDictionary[Tile, Graph] = WeakKeyDictionary()


def graph_of(tile: Tile) -> Graph:
    if tile not in _graphs:
        _graphs[tile] = Graph(tile)
    return _graphs[tile]


def seam_of(tile: Tile, side: int, other: Tile) -> Seam:
    seams = graph_of(tile).seams
    if other not in seams:
        doors = seams[other] = {}
        for source, target, door in seam(tile, side, other).rows():
            doors[source] = (*doors.get(source, ()), (target, door))
    return seams[other]


def _plain(numbers: Ints) -> "array[int]":
    return array("i", numbers.astype(np.intc).tobytes())


def _onward(tile: Tile, dead: NDArray[np.bool_]) -> Ints:
    sources, targets, _ = tile.doors
    live = np.flatnonzero(~dead.take(sources) & ~dead.take(targets))
    exits = np.bincount(sources[live], minlength=len(tile))
    doors = live[exits[targets[live]] == 2]
    first = (np.cumsum(exits) - exits)[targets[doors]]
    one, other = live[first], live[first + 1]
    onward = np.full(len(sources), -1)
    onward[doors] = np.where(targets[one] == sources[doors], other, one)
    return onward


def _dead_ends(tile: Tile) -> tuple[NDArray[np.bool_], list[Ints]]:
    """The polygons that no way leads through, and the doors into them, the deepest first.

    A search need enter only those with its start or goal.
    """
    sources, targets, _ = tile.doors
    exits = np.bincount(sources, minlength=len(tile))
    exits[tile.border.sources] += 2
    dead = np.zeros(len(tile), np.bool_)
    layers: list[Ints] = []
    for _ in range(_DEEPEST_DEAD_END):
        last = (exits == 1) & ~dead
        doors = np.flatnonzero(last.take(targets))
        doors = doors[~dead[sources[doors]]]
        if not len(doors):
            break
        dead |= last
        exits -= np.bincount(sources[doors], minlength=len(tile))
        layers.append(doors)
    return dead, layers
