"""The height of the ground. Buildings, bridges and caves are not known."""

import math
import struct
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from wowprobe.dbc.game_data import GameData
from wowprobe.dbc.paths import entries, find, read_bytes
from wowprobe.dbc.tiles import SQUARES, Floats, Tile, read_adt, read_map
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.position import TILE, Point

_STRIDE = 1.0
"""Yards between the samples of a route. The terrain's own heights are 4.2 apart."""
_MOST_TILES = 128
"""A tile takes 130 KB, or 200 with water."""
_CONTINENTS = {0: "Azeroth", 1: "Kalimdor", 530: "Expansion01", 571: "Northrend"}
"""Their folders, for data without Map.dbc."""

_Key = tuple[int, int, int]
_shared: WeakKeyDictionary[GameData, tuple[dict[str, Path], OrderedDict[_Key, Tile | None]]]
_shared = WeakKeyDictionary()


class Terrain:
    """The tiles that go with some game data. All who share the data share the tiles."""

    def __init__(self, data: GameData) -> None:
        if data not in _shared:
            _shared[data] = (_loose_tiles(data), OrderedDict())
        self._data, (self._loose, self._tiles) = data, _shared[data]

    def height(self, map: int, x: float, y: float) -> float | None:
        """None where there is no tile, or a hole in it."""
        height = float(self.heights(map, [x], [y])[0])
        return None if math.isnan(height) else height

    def heights(self, map: int, x: ArrayLike, y: ArrayLike) -> Floats:
        """`height` for arrays, with NaN for None."""
        rows, columns = np.broadcast_arrays(_in_tiles(x), _in_tiles(y))
        found = np.full(rows.shape, np.nan)
        for row, column, here in _by_tile(rows, columns):
            if tile := self._tile((map, row, column)):
                found[here] = tile.heights(rows[here] % 1 * SQUARES, columns[here] % 1 * SQUARES)
        return found

    def water_levels(self, map: int, x: ArrayLike, y: ArrayLike) -> Floats:
        """As `heights`, for the surface of lakes, rivers and the sea. ADT files give none."""
        rows, columns = np.broadcast_arrays(_in_tiles(x), _in_tiles(y))
        found = np.full(rows.shape, np.nan)
        for row, column, here in _by_tile(rows, columns):
            if (tile := self._tile((map, row, column))) and tile.water is not None:
                down, across = ((part[here] % 1 * SQUARES).astype(int) for part in (rows, columns))
                found[here] = tile.water[down, across]
        return found

    def route(self, map: int, start: Point, x: float, y: float) -> list[Point]:
        """Points on the ground along the straight way to (x, y). A hole on the way is bridged."""
        count = max(1, math.ceil(math.dist(start[:2], (x, y)) / _STRIDE))
        xs, ys = np.linspace(start[0], x, count + 1)[1:], np.linspace(start[1], y, count + 1)[1:]
        for row, column, here in _by_tile(_in_tiles(xs), _in_tiles(ys)):
            if self._tile(key := (map, row, column)) is None:
                raise InputError(
                    f"There is no terrain at ({xs[here][-1]:.1f}, {ys[here][-1]:.1f}) on map "
                    f"{map}: the data at {self._data.path} has no heights in "
                    f"{_server_names(key)[0]} or in an ADT file. Give z as well, or give --data a "
                    "server's data folder or the game's folder."
                )
        zs = self.heights(map, xs, ys)
        if np.isnan(zs[-1]):
            raise InputError(
                f"The terrain has a hole at ({x:.1f}, {y:.1f}) on map {map}, as it does at a cave "
                "or a cellar. Give z as well."
            )
        keep = ~np.isnan(zs)
        keep[1:-1] &= np.diff(zs, 2) != 0
        return list(zip(xs[keep].tolist(), ys[keep].tolist(), zs[keep].tolist(), strict=True))

    def _tile(self, key: _Key) -> Tile | None:
        if key not in self._tiles:
            self._tiles[key] = self._read(key)
            if len(self._tiles) > _MOST_TILES:
                self._tiles.popitem(last=False)
        self._tiles.move_to_end(key)
        return self._tiles[key]

    def tiles(self, map: int) -> list[tuple[int, int]]:
        """The row and column of each tile that this map has."""
        keys = [(map, row, column) for row in range(64) for column in range(64)]
        if not any(name.endswith(".map") for name in self._loose):
            return [key[1:] for key in keys if self.file(key)]
        names = {f"maps/{name}" for name in self._loose}
        return [key[1:] for key in keys if not names.isdisjoint(_server_names(key))]

    def file(self, key: _Key) -> tuple[str, bytes] | None:
        """The name and content of the tile with this map, row and column."""
        map, row, column = key
        info = self._data.maps.get(map)
        folder = info.directory if info else _CONTINENTS.get(map)
        adt = f"{folder}_{column}_{row}.adt"
        for name in (*_server_names(key), adt):
            if path := self._loose.get(name.removeprefix("maps/").lower()):
                return str(path), read_bytes(path)
        content = self._data.read(name := f"World/Maps/{folder}/{adt}")
        return None if content is None else (name, content)

    def _read(self, key: _Key) -> Tile | None:
        if (found := self.file(key)) is None:
            return None
        name, content = found
        try:
            return read_adt(content) if name.lower().endswith(".adt") else read_map(content)
        except (ValueError, struct.error) as error:
            cause = "it is cut short" if "buffer" in str(error) else error
            raise InputError(f"The terrain tile {name} is damaged: {cause}.") from None


def load_terrain(path: StrPath) -> Terrain:
    """The terrain of the data at `path`, which takes the same forms as `--data`."""
    return Terrain(GameData(path))


def _loose_tiles(data: GameData) -> dict[str, Path]:
    """A server keeps maps/ beside dbc/, which may have a build or a language above or below it."""
    roots = [data.path]
    if (table := data.table("AreaTrigger")) is not None and Path(table.where).is_file():
        folders = Path(table.where).absolute().parents[:2]
        roots.append(folders[0])
        roots += [f.parent for f in folders if f.name.lower() == "dbc" or f.name.isdigit()]
    found = next(filter(None, (find(root, "maps") for root in roots)), None)
    return entries(found) if found else {}


def _server_names(key: _Key) -> list[str]:
    """Some extractors give the map four digits."""
    return [f"maps/{key[0]:0{digits}}{key[1]:02}{key[2]:02}.map" for digits in (3, 4)]


def _in_tiles(yards: ArrayLike) -> Floats:
    return 32 - np.asarray(yards, np.float64) / TILE


def _by_tile(rows: Floats, columns: Floats) -> Iterator[tuple[int, int, np.ndarray]]:
    """Each tile that these places touch, and a mask of those that are on it."""
    inside = (rows >= 0) & (rows < 64) & (columns >= 0) & (columns < 64)
    numbers = np.full(rows.shape, -1)
    numbers[inside] = rows[inside].astype(int) * 64 + columns[inside].astype(int)
    # np.unique would hold up the ticks for 20 ms on first use, with an import.
    for number in np.flatnonzero(np.bincount(numbers[inside])).tolist():
        yield *divmod(number, 64), numbers == number
