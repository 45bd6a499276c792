"""One tile of terrain, from a server's .map file or the game's ADT file.

A tile is 128 squares across, each with a height at its corners and one at its middle. Rows run
south and columns east. Sixty-four squares make a chunk, whose 16 hole bits cover four each.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

SQUARES = 128
_CHUNKS = 16
_HIGHEST = 1e6
_FLAT, _AS_16_BITS, _AS_8_BITS = 1, 2, 4
_ONE_KIND, _ONE_LEVEL = 1, 2
_HEADERS_WITHOUT_BUILD = (32, 40)

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Tile:
    corners: Floats
    middles: Floats
    holes: NDArray[np.uint16]
    water: Floats | None = None
    """The level of the liquid in each square, or NaN. None if the tile has none."""

    def heights(self, row: Floats, column: Floats) -> Floats:
        """The ground at these places, counted in squares; NaN in a hole."""
        r, c = row.astype(np.intp), column.astype(np.intp)
        down, across = row - r - 0.5, column - c - 0.5
        # A square is four triangles about its middle. Each point takes that of its nearest side.
        upright = np.abs(down) > np.abs(across)
        out, along = np.where(upright, down, across), np.where(upright, across, down)
        far = out > 0
        first = self.corners[r + (upright & far), c + (~upright & far)]
        second = self.corners[r + (~upright | far), c + (upright | far)]
        middle = self.middles[r, c]
        height = middle + np.abs(out) * (first + second - 2 * middle) + along * (second - first)
        hole = self.holes[r // 8, c // 8] >> (r % 8 // 2 * 4 + c % 8 // 2) & 1
        return np.where(hole, np.nan, height)


@np.errstate(all="ignore")
def read_map(data: bytes) -> Tile | None:
    """A server's tile; None if it has no heights. Raises ValueError or struct.error if damaged."""
    magic, _, third = struct.unpack_from("<4s4sI", data)
    if magic != b"MAPS":
        raise ValueError("it does not start with MAPS")
    # Cores reuse each other's version marks. What differs is whether the client's build comes
    # before the table of sections, and whether that table goes on to the holes.
    table = 8 if third in _HEADERS_WITHOUT_BUILD else 12
    header_end, _, heights_at = struct.unpack_from("<3I", data, table)
    liquid_at, liquid_size = struct.unpack_from("<2I", data, table + 16)
    holes_at = struct.unpack_from("<I", data, table + 24)[0] if header_end > table + 24 else 0
    if not heights_at:
        return None
    magic, flags, low, high = struct.unpack_from("<4sI2f", data, heights_at)
    if magic != b"MHGT":
        raise ValueError("its heights are not where its header says")
    corners, count = (SQUARES + 1) ** 2, (SQUARES + 1) ** 2 + SQUARES**2
    values: Floats
    if flags & _FLAT:
        values = np.full(count, low)
    elif flags & (_AS_16_BITS | _AS_8_BITS):
        steps = np.frombuffer(data, "<u2" if flags & _AS_16_BITS else "u1", count, heights_at + 16)
        values = low + steps * ((high - low) / np.iinfo(steps.dtype).max)
    else:
        values = np.frombuffer(data, "<f4", count, heights_at + 16)
    holes = np.zeros(_CHUNKS**2, np.uint16)
    if holes_at:
        holes = np.frombuffer(data, "<u2", _CHUNKS**2, holes_at).copy()
    tile = _tile(values[:corners], values[corners:], holes)
    return replace(tile, water=_read_liquid(data, liquid_at, liquid_size)) if liquid_at else tile


def _read_liquid(data: bytes, at: int, size: int) -> Floats:
    magic, flags, left, top, width, height, level = struct.unpack_from("<4sB3x4Bf", data, at)
    count = 0 if flags & _ONE_LEVEL else width * height
    levels_at = at + size - 4 * count
    if magic != b"MLIQ" or levels_at < at:
        raise ValueError("its liquid is not where its header says")
    water = np.full((SQUARES + 1, SQUARES + 1), np.nan, np.float32)
    levels = np.frombuffer(data, "<f4", count, levels_at).reshape(height, width) if count else level
    water[top : top + height, left : left + width] = levels
    water = water[:SQUARES, :SQUARES]
    if not flags & _ONE_KIND:  # a byte for each chunk; newer files have more in front of these
        kinds = np.frombuffer(data, "u1", _CHUNKS**2, levels_at - _CHUNKS**2).reshape(_CHUNKS, -1)
        water[kinds.repeat(8, 0).repeat(8, 1) == 0] = np.nan
    return np.where(np.abs(water) < _HIGHEST, water, np.nan)


@np.errstate(all="ignore")
def read_adt(data: bytes) -> Tile:
    """The game's tile. Raises ValueError or struct.error if it is damaged."""
    if data[:4] != b"REVM":
        raise ValueError("it does not start with MVER")
    corners = np.full((SQUARES + 1, SQUARES + 1), np.nan)
    middles = np.full((SQUARES, SQUARES), np.nan)
    holes = np.zeros((_CHUNKS, _CHUNKS), np.uint16)
    for start in _chunks(data):
        column, row, heights_at, hole, base = struct.unpack_from("<12x2I8xI36xH50xf", data, start)
        at = start + heights_at
        if max(row, column) >= _CHUNKS or data[at : at + 4] != b"TVCM":
            raise ValueError("one of its chunks has no heights")
        # Rows of nine corners and of eight middles take turns.
        rows = np.pad(np.frombuffer(data, "<f4", 145, at + 8), (0, 8)).reshape(9, 17) + base
        r, c = row * 8, column * 8
        corners[r : r + 9, c : c + 9] = rows[:, :9]
        middles[r : r + 8, c : c + 8] = rows[:8, 9:]
        holes[row, column] = hole
    return _tile(corners, middles, holes)


def _chunks(data: bytes) -> Iterator[int]:
    """Where each MCNK starts. The game goes by the index, as a chunk's own size may be wrong."""
    header = 20
    if data[header - 8 : header - 4] != b"RDHM":
        raise ValueError("it has no header")
    index = header + struct.unpack_from("<I", data, header + 4)[0]
    if data[index : index + 4] != b"NICM":
        raise ValueError("it has no index of chunks, as in a game later than 3.3.5a")
    for number in range(_CHUNKS**2):
        yield struct.unpack_from("<I", data, index + 8 + 16 * number)[0]


def _tile(corners: Floats, middles: Floats, holes: NDArray[np.uint16]) -> Tile:
    if not ((np.abs(corners) < _HIGHEST).all() and (np.abs(middles) < _HIGHEST).all()):
        raise ValueError("some of its heights are missing or out of all range")
    return Tile(
        corners.astype(np.float32).reshape(SQUARES + 1, -1),
        middles.astype(np.float32).reshape(SQUARES, -1),
        holes.reshape(_CHUNKS, -1),
    )
