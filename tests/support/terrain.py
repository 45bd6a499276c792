"""Writes tiles of invented terrain, so that tests need no game data."""

import struct
from pathlib import Path

import numpy as np

TILE = 533.33333
START_TILE = (48, 32)
"""The row and column under the sandbox's starting point."""


def hills(x, y):
    return 83.5 + 6 * np.sin((x + 8950) / 15) + 0.05 * (y + 132.5)


def sampled(ground, tile=START_TILE):
    """The heights of a tile's corners and middles."""

    def grid(steps):
        x, y = ((32 - number - steps / 128) * TILE for number in tile)
        return ground(x[:, None], y[None, :]) + np.zeros((len(steps), len(steps)))

    return grid(np.arange(129)), grid(np.arange(128) + 0.5)


def map_bytes(
    ground=hills, *, version=b"z1.4", build=None, kind="<f4", holes=None, old=False, water=None
):
    """`holes` has 16 bits for each (row, column) of a chunk. An `old` header has no holes.

    `water` is one level for the whole tile.
    """
    values = np.concatenate([part.ravel() for part in sampled(ground)])
    low, high = values.min(), values.max()
    if kind != "<f4":
        values = np.round((values - low) / (high - low) * np.iinfo(kind).max)
    flags = {"<f4": 0, "<u2": 2, "u1": 4}[kind]
    heights = struct.pack("<4sI2f", b"MHGT", flags, low, high) + values.astype(kind).tobytes()
    bits = np.zeros((16, 16), "<u2")
    for chunk, mask in (holes or {}).items():
        bits[chunk] = mask
    start = b"MAPS" + version + (struct.pack("<I", build) if build else b"")
    size = len(start) + (24 if old else 32)
    liquid = b"" if water is None else struct.pack("<4sB3x4Bf", b"MLIQ", 3, 0, 0, 129, 129, water)
    end = size + 8 + len(heights)
    sections = (size, 8, size + 8, len(heights), end + 512 if liquid else 0, len(liquid), end, 512)
    table = struct.pack("<8I", *sections)
    return (start + table)[:size] + b"AREA\1\0\0\0" + heights + bits.tobytes() + liquid


def adt_bytes(ground=hills, holes=None):
    corners, middles = sampled(ground)
    index, chunks, first = b"", b"", 12 + 72 + 8 + 4096
    for row, column in np.ndindex(16, 16):
        r, c = row * 8, column * 8
        lines = [corners[r, c : c + 9]]
        for step in range(8):
            lines += [middles[r + step, c : c + 8], corners[r + step + 1, c : c + 9]]
        header = bytearray(128)
        struct.pack_into("<2I8xI", header, 4, column, row, 136)
        struct.pack_into("<H", header, 60, (holes or {}).get((row, column), 0))
        struct.pack_into("<f", header, 112, corners[r, c])
        heights = (np.concatenate(lines) - corners[r, c]).astype("<f4").tobytes()
        index += struct.pack("<I12x", first + len(chunks))
        chunks += _chunk(b"KNCM", header + _chunk(b"TVCM", heights))
    head = _chunk(b"REVM", b"\x12\0\0\0") + _chunk(b"RDHM", struct.pack("<4xI56x", 64))
    return head + _chunk(b"NICM", index) + chunks


def write_tile(folder, content=None, name="maps/0004832.map"):
    path = Path(folder) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(map_bytes() if content is None else content)


def _chunk(magic, body):
    return magic + struct.pack("<I", len(body)) + body
