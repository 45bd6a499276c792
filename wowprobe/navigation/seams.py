"""Where the border edges of two tiles meet, by Detour's rule."""

import numpy as np

from wowprobe.navigation.tile import Doors, Floats, Tile

_SAME_LINE = 0.01
_LEAST_OVERLAP = 0.02
_BLOCK = 32
"""Edges that are compared with the other tile's at once. Floors above each other all overlap."""
_MOST_FOR_AN_EDGE = 32
"""Doors. Detour itself makes at most 4."""


def seam(tile: Tile, side: int, other: Tile) -> Doors:
    """The doors from `tile` into `other`, which lies beyond `side`."""
    ours = tile.border.only(tile.border.targets == side)
    theirs = other.border.only(other.border.targets == (side + 2) % 4)
    blocks = np.arange(len(ours.sources)) // _BLOCK
    parts = [
        _meeting(ours.only(blocks == block), theirs, side % 2, tile.climb)
        for block in range(len(blocks) // _BLOCK + 1)
    ]
    return Doors(*map(np.concatenate, zip(*parts, strict=True)))


def _meeting(ours: Doors, theirs: Doors, along: int, climb: float) -> Doors:
    across = 1 - along
    a, b = ours.ends.astype(np.float64), theirs.ends.astype(np.float64)
    start = np.maximum.outer(a[:, :, along].min(axis=1), b[:, :, along].min(axis=1))
    stop = np.minimum.outer(a[:, :, along].max(axis=1), b[:, :, along].max(axis=1))
    i, j = np.nonzero(stop - start >= _LEAST_OVERLAP)
    a, b = a[i], b[j]
    shared = a[:, :, along].clip(start[i, j, None], stop[i, j, None])
    ends = _at(a, along, shared)
    rise = _at(b, along, shared)[:, :, 2] - ends[:, :, 2]
    meet = (rise[:, 0] * rise[:, 1] < 0) | (np.abs(rise).min(axis=1) <= 2 * climb)
    meet &= np.abs(a[:, 0, across] - b[:, 0, across]) <= _SAME_LINE
    i, j, ends = i[meet], j[meet], ends[meet]
    is_among_the_first = np.arange(len(i)) - np.searchsorted(i, i) < _MOST_FOR_AN_EDGE
    return Doors(ours.sources[i], theirs.sources[j], ends).only(is_among_the_first)


def _at(edges: Floats, axis: int, places: Floats) -> Floats:
    """The two points of each edge that have these values on the axis."""
    first, step = edges[:, :1], edges[:, 1:] - edges[:, :1]
    share = (places - first[:, :, axis]) / step[:, :, axis]
    return first + step * share[:, :, None]
