"""Writes navmesh tiles from floor plans in text, so that tests need no game data."""

import math
import struct
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

TILE = 1600 / 3
GROUND, WATER, LAVA, STEEP = ".~!^"
_OLDER = {GROUND: (1, 1), WATER: (8, 8), LAVA: (2, 2), STEEP: (0, 0)}
_NEWER = {GROUND: (1, 11), STEEP: (2, 10), WATER: (4, 9), LAVA: (8, 8)}
_VMANGOS = {GROUND: (1, 1), STEEP: (17, 3), WATER: (8, 6), LAVA: (2, 7)}
_AROUND = ((-1, 0, 4), (0, 1, 2), (1, 0, 0), (0, -1, 6))
"""For each edge of a square: the step in y and in x to its neighbour, and Detour's side."""


class Format(NamedTuple):
    version: int
    marks: dict
    """The flags and the area of each surface."""
    header: int = 20
    detour: int = 7
    link: int = 16


FORMATS = {
    "MaNGOS 3": Format(3, _OLDER, detour=6),
    "MaNGOS 4": Format(4, _OLDER | {LAVA: (4, 4)}),
    "MaNGOS 6": Format(6, _OLDER),
    "cmangos 6": Format(6, _NEWER),
    "cmangos 8": Format(8, _NEWER),
    "vmangos": Format(6, _VMANGOS),
    "TrinityCore 5": Format(5, _OLDER),
    "TrinityCore 15": Format(15, _NEWER),
    "AzerothCore 14": Format(14, _NEWER),
    "AzerothCore 16": Format(16, _OLDER),
    "AzerothCore 19": Format(19, _OLDER, header=56),
    "32-bit references": Format(5, _OLDER, link=12),
}


class Floor(NamedTuple):
    """Each line of the plan lies `size` yards further along x, and each letter along y."""

    plan: str
    x: float = 100
    y: float = 100
    z: object = 0
    """A height, or a function of x and y."""
    size: float = 10


def square(x, y, z, yards=60, size=10):
    """Plain ground with this middle."""
    count = int(yards // size)
    return Floor(("." * count + "\n") * count, x - yards / 2, y - yards / 2, z, size)


def write_mesh(folder, map, *floors, format=FORMATS["vmangos"]):
    """A tile's border has to fall between two squares. Returns the files."""
    tiles = defaultdict(dict)
    for number, floor in enumerate(floors):
        for i, line in enumerate(floor.plan.split()):
            for j, letter in ((j, letter) for j, letter in enumerate(line) if letter != "#"):
                tiles[_tile_of(floor, i, j)][number, i, j] = letter
    (Path(folder) / "mmaps").mkdir(parents=True, exist_ok=True)
    files = [Path(folder) / f"mmaps/{map:03}{row:02}{column:02}.mmtile" for row, column in tiles]
    for file, (key, squares) in zip(files, tiles.items(), strict=True):
        payload = _payload(floors, key, squares, format)
        header = struct.pack("<4s3I", b"PAMM", format.detour, format.version, len(payload))
        file.write_bytes(header.ljust(format.header, b"\xcc") + payload)
    return files


def _tile_of(floor, i, j):
    middle = (floor.x + (i + 0.5) * floor.size, floor.y + (j + 0.5) * floor.size)
    return tuple(math.floor(32 - value / TILE) for value in middle)


def _payload(floors, key, squares, format):
    numbers = {place: number + 1 for number, place in enumerate(squares)}
    vertices = polygons = b""
    for (layer, i, j), letter in squares.items():
        floor, first = floors[layer], len(vertices) // 12
        for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1)):
            x, y = floor.x + (i + di) * floor.size, floor.y + (j + dj) * floor.size
            vertices += struct.pack("<3f", y, floor.z(x, y) if callable(floor.z) else floor.z, x)
        neighbours = [
            numbers.get((layer, i + di, j + dj), 0)
            if _tile_of(floor, i + di, j + dj) == key
            else 0x8000 + side
            for dj, di, side in _AROUND
        ]
        flags, area = format.marks[letter]
        corners = range(first, first + 4)
        polygons += struct.pack("<4x4H4x4H4xHBB", *corners, *neighbours, flags, 4, area)
    count = len(squares)
    header = struct.pack("<4sI", b"VAND", format.detour) + bytes(16 if format.detour == 7 else 12)
    header += struct.pack("<9i3f28x", count, 4 * count, 3, 0, 0, 0, 0, 0, count, 1.6, 0.5, 1.0)
    return header + vertices + polygons + bytes(3 * format.link)
