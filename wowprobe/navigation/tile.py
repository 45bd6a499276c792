"""One tile of the mesh, in the game's coordinates: convex polygons, and the doors between them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation import geometry
from wowprobe.navigation.geometry import Outline, Segment
from wowprobe.position import WORLD_EDGE, Point

Surface = Literal["ground", "water", "lava", "steep"]
"""Water and lava lie at the liquid's top. Slime counts as lava. A player cannot climb `steep`."""
SURFACES: tuple[Surface, ...] = get_args(Surface)
WALKABLE: tuple[Surface, ...] = ("ground", "water")
PASSABLE: tuple[Surface, ...] = (*WALKABLE, "lava")
UNUSED = len(SURFACES)
"""In `Tile.surfaces`, a polygon that is no surface at all."""

TILE = WORLD_EDGE / 32
SIDES = ((0, -1), (-1, 0), (0, 1), (1, 0))
"""The step in rows and columns to the tile beyond each side: west, north, east and south."""

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]


class Key(NamedTuple):
    map: int
    row: int
    column: int

    @classmethod
    def at(cls, map: int, x: float, y: float) -> "Key":
        return cls(map, math.floor(32 - x / TILE), math.floor(32 - y / TILE))

    def beside(self, side: int) -> "Key":
        return Key(self.map, self.row + SIDES[side][0], self.column + SIDES[side][1])


class Doors(NamedTuple):
    """Edges that one can walk through, in the order of their sources."""

    sources: Ints
    """The polygon that each leads out of."""
    targets: Ints
    """The polygon that it leads to; at the tile's border, the side."""
    ends: Floats
    """Its right and its left end, for one who walks through."""

    def only(self, which: NDArray[np.bool_]) -> "Doors":
        return Doors(self.sources[which], self.targets[which], self.ends[which])

    def plus(self, more: Sequence[tuple[int, int, Segment]]) -> "Doors":
        if not more:
            return self
        sources, targets, ends = (
            np.concatenate([old, np.array(new, old.dtype)])
            for old, new in zip(self, zip(*more, strict=True), strict=True)
        )
        order = np.argsort(sources, kind="stable")
        return Doors(sources[order], targets[order], ends[order])

    def rows(self) -> list[tuple[int, int, Segment]]:
        ends = zip(points(self.ends[:, 0]), points(self.ends[:, 1]), strict=True)
        return list(zip(self.sources.tolist(), self.targets.tolist(), ends, strict=True))


class Detail(NamedTuple):
    """The triangles that give the polygons their heights."""

    meshes: Ints
    """For each polygon: its first vertex, first triangle, and how many of each."""
    vertices: Floats
    triangles: Ints
    """Each counts through the polygon's corners, and on through its own vertices."""


class Piece(NamedTuple):
    """What is left of a polygon beside a volume that a route must stay out of."""

    polygon: int
    outline: Outline


@dataclass(frozen=True, eq=False)
class Tile:
    key: Key
    climb: float
    """The highest step that the mesh was made for."""
    vertices: Floats
    corners: Ints
    """Six vertices for each polygon. Those past its count repeat the first."""
    counts: Ints
    walls: NDArray[np.bool_]
    """For each corner, whether the floor ends at the edge that starts there."""
    detail: Detail
    surfaces: NDArray[np.uint8]
    """Each polygon's place in SURFACES."""
    low: Floats
    high: Floats
    """The polygons' boxes, as a row of x, one of y and one of z."""
    doors: Doors
    border: Doors
    pieces: Mapping[int, Piece] = field(default_factory=dict)
    """They are numbered on from the polygons, and serve as such."""

    def __len__(self) -> int:
        return len(self.surfaces)

    @cached_property
    def size(self) -> int:
        """Bytes of memory, with its `Graph` and `Slopes`."""
        arrays = (self.vertices, self.corners, self.low, self.high, *self.detail, *self.doors)
        return (
            sum(a.nbytes for a in arrays)
            + 64 * len(self.doors.sources)
            + 56 * len(self)
            + 700 * len(self.border.sources)
            + 2000
        )

    def within(self, low: Point, high: Point) -> NDArray[np.bool_]:
        """Which polygons' boxes touch this one."""
        touches: NDArray[np.bool_] = self.surfaces != UNUSED
        for axis in range(3):
            touches &= (self.low[axis] <= high[axis]) & (self.high[axis] >= low[axis])
        return touches

    def surface(self, polygon: int) -> Surface:
        return SURFACES[int(self.surfaces[polygon])]

    def outline(self, polygon: int) -> Outline:
        if polygon in self.pieces:
            return self.pieces[polygon].outline
        return points(self.vertices[self.corners[polygon, : self.counts[polygon]]])

    def triangles(self, polygon: int) -> list[Outline]:
        """For a piece, those of the whole polygon."""
        if polygon in self.pieces:
            polygon = self.pieces[polygon].polygon
        corners = list(self.outline(polygon))
        vertex, triangle, vertices, triangles = self.detail.meshes[polygon].tolist()
        if not triangles:
            return [(corners[0], a, b) for a, b in geometry.edges(corners)]
        corners += points(self.detail.vertices[vertex : vertex + vertices])
        rows = self.detail.triangles[triangle : triangle + triangles].tolist()
        return [(corners[a], corners[b], corners[c]) for a, b, c in rows]

    def closest(self, polygon: int, point: Point) -> Point:
        """The place on the polygon's surface that is nearest, as seen from above."""
        x, y, _ = geometry.closest(self.outline(polygon), point)
        return (x, y, geometry.height(self.triangles(polygon), x, y))


class Spot(NamedTuple):
    """A point on a polygon."""

    tile: Tile
    polygon: int
    point: Point


def points(rows: Floats) -> list[Point]:
    return [(x, y, z) for x, y, z in rows.tolist()]
