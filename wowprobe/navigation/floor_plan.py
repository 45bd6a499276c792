"""The mesh as seen from above, for pictures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wowprobe.navigation.geometry import SIDEWAYS, UP_OR_DOWN
from wowprobe.navigation.islands import Islands, Part
from wowprobe.navigation.mesh import NavMesh
from wowprobe.navigation.pacing import finish
from wowprobe.navigation.tile import PASSABLE, SURFACES, Floats, Key, Surface, Tile
from wowprobe.navigation.view import Box, View
from wowprobe.position import Point
from wowprobe.triggers.volume import AreaTrigger

MOST_TILES = 36
_SCRAP = 0.2
"""Of the floors that a volume touches, those under this share of the largest are left out."""


class FloorPlan(NamedTuple):
    polygons: Floats
    """Six corners each, of which some may be the same."""
    surfaces: NDArray[np.uint8]
    walls: Floats
    """The edges at which the floor ends."""
    tiles: list[Key]
    """Those of the box that the mesh has."""

    def of(self, surface: Surface) -> Floats:
        return self.polygons[np.flatnonzero(self.surfaces == SURFACES.index(surface))]


def floor_plan(
    mesh: NavMesh, map: int, box: Box, places: Sequence[Point | AreaTrigger] = ()
) -> FloorPlan | None:
    """The floors in the box; None if there are none, or too many tiles to draw.

    Only what can be reached from `places` inside the box is kept; if they have no floor, the
    island with the most polygons. That leaves out roofs, and the hill that a dungeon is dug into.
    """
    view = mesh.view(map, PASSABLE, box=box)
    if len(keys := view.present(*box)) > MOST_TILES:
        return None
    islands = Islands(lambda: view)
    starts = [part for place in places for part in _parts_at(view, islands, place)]
    parts = set(filter(None, islands.spread(starts))) or _main_island(islands, keys)
    pieces, whole = [], mesh.view(map, PASSABLE)
    for key in keys:
        if tile := finish(view.tile(key)):
            shown = islands.polygons(key, parts) & (tile.counts > 2)
            if shown.any():
                corners = tile.vertices[tile.corners[shown]]
                walls = _walls(tile, shown, whole.allowed(tile))
                pieces.append((corners, tile.surfaces[shown], walls))
    if not pieces:
        return None
    polygons, surfaces, walls = (np.concatenate(piece) for piece in zip(*pieces, strict=True))
    return FloorPlan(polygons, surfaces, walls, keys)


def _parts_at(view: View, islands: Islands, place: Point | AreaTrigger) -> list[Part]:
    if not isinstance(place, AreaTrigger):
        spots = finish(view.around(place, SIDEWAYS, UP_OR_DOWN, 2 * UP_OR_DOWN))
        return [islands.part(spot) for spot in spots[:1]]
    areas = {part: islands.area(part) for part in map(islands.part, finish(view.floors(place)))}
    return [part for part, area in areas.items() if area >= max(areas.values()) * _SCRAP]


def _main_island(islands: Islands, keys: list[Key]) -> set[Part]:
    sizes = {part: size for key in keys for part, size in islands.sizes(key).items()}
    found, seen = [], set[Part]()
    for part in sizes:
        if part not in seen:
            found.append(set(filter(None, islands.spread([part]))))
            seen |= found[-1]
    return max(found, key=lambda parts: sum(sizes.get(p, 0) for p in parts), default=set())


def _walls(tile: Tile, shown: NDArray[np.bool_], passable: NDArray[np.bool_]) -> Floats:
    polygons, edges = np.nonzero(tile.walls & shown[:, None])
    pairs = np.stack([tile.corners[polygons, edges], tile.corners[polygons, (edges + 1) % 6]], 1)
    too_steep = shown[tile.doors.sources] & ~passable[tile.doors.targets]
    return np.concatenate([tile.vertices[pairs], tile.doors.ends[too_steep]])
