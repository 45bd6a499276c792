"""The .mmtile file of every core: a header of the core's own, then one tile of Detour."""

import math
import struct
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.tile import SURFACES, TILE, UNUSED, Detail, Doors, Floats, Ints, Key, Tile

MOST_BYTES = 16 << 20
"""The largest real tile that we have seen has 2 MB."""
_VERSIONS = range(3, 20)
_DETOUR_HEADERS = {6: struct.Struct("<20x9i8xf28x"), 7: struct.Struct("<24x9i8xf28x")}
_LINK_SIZES = (12, 16)
"""With references of 32 and of 64 bits."""
_MOST_AT_A_SIDE = 2000
_MOST_LINKS = 100
_HIGHEST = 1e5
_AT_BORDER = 0x8000
_TO_GAME_AXES = [2, 0, 1]

# Two sets of flags are in use. The first that a polygon has says what it is.
_OLDER_FLAGS = {16: "steep", 1: "ground", 2: "lava", 4: "lava", 8: "water"}
_NEWER_FLAGS = {2: "steep", 1: "ground", 4: "water", 8: "lava"}
_NEWER_VERSIONS = (8, 14, 15)

_POLYGON = np.dtype(
    [
        ("link", "<u4"),
        ("corners", "<u2", 6),
        ("neighbours", "<u2", 6),
        ("flags", "<u2"),
        ("count", "u1"),
        ("area", "u1"),
    ]
)
_DETAIL_MESH = np.dtype([("first", "<u4", 2), ("count", "u1", 2), ("padding", "V2")])
_OFF_MESH = np.dtype(
    [("ends", "V24"), ("radius", "<f4"), ("polygon", "<u2"), ("both_ways", "u1"), ("rest", "V5")]
)


@np.errstate(all="ignore")
def read_tile(key: Key, data: bytes) -> Tile:
    """Raises ValueError, with the cause, for a tile that is damaged or of an unknown kind."""
    version, payload = _payload(data)
    header = _DETOUR_HEADERS.get(detour := int.from_bytes(payload[4:8], "little"))
    if header is None:
        raise ValueError(f"it is of Detour version {detour}, and wowprobe reads 6 and 7")
    if len(payload) < header.size:
        raise ValueError("it is cut short")
    *counts, _, climb = header.unpack_from(payload)
    if not 0 <= climb < TILE:
        raise ValueError(f"its highest step is {climb:g} yd")
    raw = _arrays(payload[header.size :], counts)
    vertices, polygons = _vertices(raw[0]), np.frombuffer(raw[1], _POLYGON)
    count = polygons["count"].astype(np.int32)
    flat = polygons["area"] >> 6 == 0
    if ((count < np.where(flat, 3, 2)) | (count > 6)).any():
        raise ValueError("a polygon has too few or too many corners")
    used = np.arange(6) < count[:, None]
    corners = np.where(used, polygons["corners"], polygons["corners"][:, :1])
    if (corners >= len(vertices)).any():
        raise ValueError("a polygon has a corner that is not among the vertices")

    detail = _detail(raw[3], raw[4], raw[5], count)
    low, high = _boxes(vertices, corners, detail)
    _check_place(key, low[:, flat], high[:, flat])
    surfaces = _surfaces(version, polygons["flags"], polygons["area"] & 0x3F, flat)
    neighbours = np.where(used & flat[:, None], polygons["neighbours"], 0)
    doors, border = _doors(vertices, corners, neighbours)
    walls = used & flat[:, None] & (neighbours == 0)
    tile = Tile(
        key, climb, vertices, corners, count, walls, detail, surfaces, low, high, doors, border
    )
    links = np.frombuffer(raw[7], _OFF_MESH)
    return _with_off_mesh_links(tile, links) if len(links) else tile


def _payload(data: bytes) -> tuple[int, memoryview]:
    if data[:4] != b"PAMM":
        raise ValueError("it does not start with MMAP")
    version, size = (int.from_bytes(data[at : at + 4], "little") for at in (8, 12))
    if len(data) < 20 + size:
        raise ValueError("it is cut short")
    if version not in _VERSIONS:
        raise ValueError(
            f"it is of mmap version {version}, and wowprobe reads {_VERSIONS[0]} to {_VERSIONS[-1]}"
        )
    payload = memoryview(data)[len(data) - size :]
    if bytes(payload[:4]) != b"VAND":
        raise ValueError("Detour's data is not where its header says")
    return version, payload


def _arrays(body: memoryview, counts: list[int]) -> list[memoryview]:
    """Vertices, polygons, links, detail meshes, their vertices and triangles, tree, off-mesh."""
    polygons, vertices, *others = counts
    for link in _LINK_SIZES:
        each = (12, _POLYGON.itemsize, link, _DETAIL_MESH.itemsize, 12, 4, 16, _OFF_MESH.itemsize)
        sizes = [n * size for n, size in zip((vertices, polygons, *others), each, strict=True)]
        if min(sizes) >= 0 and sum(sizes) == len(body):
            return [body[sum(sizes[:i]) : sum(sizes[: i + 1])] for i in range(len(sizes))]
    raise ValueError("the counts in its header do not fit its size")


def _vertices(raw: memoryview) -> Floats:
    vertices = np.frombuffer(raw, "<f4").reshape(-1, 3).take(_TO_GAME_AXES, axis=1)
    if not (np.abs(vertices) < _HIGHEST).all():
        raise ValueError("some of its vertices are out of all range")
    return vertices


def _detail(meshes: memoryview, vertices: memoryview, triangles: memoryview, count: Ints) -> Detail:
    rows = np.frombuffer(meshes, _DETAIL_MESH)
    if len(rows) > len(count):
        raise ValueError("it has more detail meshes than polygons")
    table = np.zeros((len(count), 4), np.int64)
    table[: len(rows), :2], table[: len(rows), 2:] = rows["first"], rows["count"]
    points = _vertices(vertices)
    corners = np.frombuffer(triangles, "u1").reshape(-1, 4)[:, :3].copy()
    for first, many, total in ((0, 2, len(points)), (1, 3, len(corners))):
        if (table[:, first] + table[:, many] > total).any() or table[:, many].sum() > total:
            raise ValueError("a detail mesh runs past the end")
    owners, places = runs(table[:, 1], table[:, 3])
    if (corners.take(places, axis=0) >= (count + table[:, 2])[owners, None]).any():
        raise ValueError("a detail triangle has a corner that is not among the vertices")
    return Detail(table.astype(np.int32), points, corners)


def runs(first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """For each member of these runs of an array: its run, and its place in the array."""
    owners = np.repeat(np.arange(len(count)), count)
    return owners, np.arange(len(owners)) + (first - np.cumsum(count) + count)[owners]


def _boxes(vertices: Floats, corners: Ints, detail: Detail) -> tuple[Floats, Floats]:
    by_axis = vertices.T.take(corners.T, axis=1)
    low, high = by_axis.min(axis=1), by_axis.max(axis=1)
    owners, places = runs(detail.meshes[:, 0], detail.meshes[:, 2])
    np.minimum.at(low[2], owners, detail.vertices[places, 2])
    np.maximum.at(high[2], owners, detail.vertices[places, 2])
    return low, high


def _check_place(key: Key, low: Floats, high: Floats) -> None:
    middle = (31.5 - np.array([[key.row], [key.column]])) * TILE
    reach = TILE / 2 + 5
    if (low[:2] < middle - reach).any() or (high[:2] > middle + reach).any():
        raise ValueError("its polygons lie outside the tile that its name stands for")


def _surfaces(version: int, flags: Ints, areas: Ints, flat: NDArray[np.bool_]) -> NDArray[np.uint8]:
    # Version 6 is used with both sets. Only the newer has areas 9 to 11 that are not also flags.
    newer = version in _NEWER_VERSIONS or ((areas >= 9) & (areas <= 11) & (areas != flags)).any()
    surfaces = np.full(len(flags), UNUSED, np.uint8)
    for flag, surface in reversed((_NEWER_FLAGS if newer else _OLDER_FLAGS).items()):
        surfaces[flags & flag != 0] = SURFACES.index(surface)
    if (unknown := flat & (flags != 0) & (surfaces == UNUSED)).any():
        raise ValueError(f"a polygon has the flags {flags[unknown][0]:#x}, which no core sets")
    surfaces[~flat] = SURFACES.index("ground")
    return surfaces


def _doors(vertices: Floats, corners: Ints, neighbours: Ints) -> tuple[Doors, Doors]:
    at = np.flatnonzero(neighbours)
    sources, codes = (at // 6).astype(np.int32), neighbours.take(at).astype(np.int32)
    pairs = np.stack([corners.take(at), np.roll(corners, -1, axis=1).take(at)], axis=1)
    inner = codes < _AT_BORDER
    sides = codes[~inner] - _AT_BORDER
    if (codes[inner] > len(corners)).any() or (sides > 7).any():
        raise ValueError("a polygon has a neighbour that is not among the polygons")
    if len(sides) and np.bincount(sides // 2).max() > _MOST_AT_A_SIDE:
        raise ValueError(f"it has over {_MOST_AT_A_SIDE:,} edges along one side")
    return (
        Doors(sources[inner], codes[inner] - 1, vertices.take(pairs[inner], axis=0)),
        Doors(sources[~inner], sides // 2, vertices.take(pairs[~inner], axis=0)),
    )


def _with_off_mesh_links(tile: Tile, links: NDArray[np.void]) -> Tile:
    """A link is a polygon of two corners, with a door of no width at each. Both must be here.

    The cores make only links that go both ways, and no other is followed.
    """
    if len(links) > _MOST_LINKS or (links["polygon"] >= len(tile)).any():
        raise ValueError("it has too many off-mesh links, or one without a polygon")
    doors = []
    for _, radius, link, _, _ in links[links["both_ways"] != 0].tolist():
        for point in tile.outline(link)[:2]:
            x, y, z = point
            near = tile.within(
                (x - radius, y - radius, z - tile.climb), (x + radius, y + radius, z + tile.climb)
            )
            floors = np.flatnonzero(near & (tile.counts > 2))[:_MOST_LINKS].tolist()
            if not floors:
                continue
            floor = min(floors, key=lambda polygon: math.dist(tile.closest(polygon, point), point))
            place = tile.closest(floor, point)
            doors += [(floor, link, (place, place)), (link, floor, (place, place))]
    return replace(tile, doors=tile.doors.plus(doors))
