"""Where a tile's ground is too steep for a player, whatever its flags say.

Most generators take slopes of up to 60 degrees for plain ground.
"""

from array import array
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.climbing import STEEPEST, toll_rate
from wowprobe.navigation.mmtile import runs
from wowprobe.navigation.tile import Floats, Ints, Tile

_LEDGE = 1.6
"""Yards. Anything lower is a stair, or is jumped."""


class Slopes:
    """What a search adds to a way's length for going into a polygon under its steep part."""

    def __init__(self, tile: Tile) -> None:
        owners, corners = _triangles(tile)
        normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        low, high = corners[:, :, 2].min(axis=1), corners[:, :, 2].max(axis=1)
        slope = np.hypot(normal[:, 0], normal[:, 1]) / np.maximum(np.abs(normal[:, 2]), 1e-6)
        steep = slope > STEEPEST
        steepest, self._rate = np.zeros(len(tile)), np.zeros(len(tile))
        np.maximum.at(steepest, owners[steep], slope[steep])
        self._rate[steepest > 0] = [toll_rate(each) for each in steepest[steepest > 0].tolist()]
        self._foot, self._top = np.full(len(tile), np.inf), np.full(len(tile), -np.inf)
        np.minimum.at(self._foot, owners[steep], low[steep])
        np.maximum.at(self._top, owners[steep], high[steep])
        self._top[self._top - self._foot <= _LEDGE] = -np.inf
        for number, piece in tile.pieces.items():
            for values in (self._foot, self._top, self._rate):
                values[number] = values[piece.polygon]
        tolls = self.toll(tile.doors.targets, tile.doors.ends[:, :, 2].min(axis=1))
        self.tolls = array("d", tolls.tobytes())
        """For each door."""

    def toll(self, polygon: int | Ints, z: float | Floats) -> NDArray[np.float64]:
        """For one who comes in at this height."""
        climb = self._top[polygon] - np.maximum(self._foot[polygon], z)
        return np.asarray(self._rate[polygon] * np.maximum(climb, 0.0), np.float64)


_slopes: WeakKeyDictionary[Tile, Slopes] = WeakKeyDictionary()


def slopes_of(tile: Tile) -> Slopes:
    if tile not in _slopes:
        _slopes[tile] = Slopes(tile)
    return _slopes[tile]


def _triangles(tile: Tile) -> tuple[Ints, Floats]:
    """Those of `Tile.triangles` for all polygons: whose each is, and its three corners."""
    meshes, counts = tile.detail.meshes, tile.counts
    owners, places = runs(meshes[:, 1], meshes[:, 3])
    plain, seconds = runs(np.ones_like(counts), np.where(meshes[:, 3], 0, counts - 2))
    fans = np.stack([np.zeros_like(seconds), seconds, seconds + 1], axis=1)
    numbers = np.concatenate([tile.detail.triangles[places], fans])
    owners = np.concatenate([owners, plain])[:, None]
    past = numbers - counts[owners]
    vertices = np.where(
        past < 0,
        tile.corners[owners, np.minimum(numbers, 5)],
        len(tile.vertices) + meshes[owners, 0] + past,
    )
    return owners[:, 0], np.concatenate([tile.vertices, tile.detail.vertices])[vertices]
