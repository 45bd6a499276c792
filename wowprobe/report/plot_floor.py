"""The navmesh in a plot: floors shaded by their height, liquids, and walls."""

from typing import TYPE_CHECKING, Any

import numpy as np

from wowprobe.navigation.floor_plan import FloorPlan
from wowprobe.navigation.tile import SURFACES, TILE, Floats, Surface

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FLOOR = ("#8fb8a0", "#cfdcab", "#f6e8b5", "#fffdf6")
_LIQUIDS: dict[Surface, str] = {"water": "#8fc1ea", "lava": "#f59a7c"}
_NO_FLOOR, _WALL = "#c9c7c4", "#3d3a37"
_MOST_SHAPES = 5000
"""More than these go into an SVG as one image."""


def draw_floor(figure: "Figure", axes: "Axes", plan: FloorPlan, radius: float) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba

    square = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    tiles = [(32 - square - (key.column, key.row)) * TILE for key in plan.tiles]
    axes.add_collection(PolyCollection(tiles, color=_NO_FLOOR, label="no floor", zorder=0.4))
    layer: dict[str, Any] = {"zorder": 0.5, "rasterized": len(plan.polygons) > _MOST_SHAPES}
    heights = (plan.polygons[:, :, 2].min(axis=1) + plan.polygons[:, :, 2].max(axis=1)) / 2
    shades = ScalarMappable(
        Normalize(heights.min() - 2, heights.max() + 2),
        LinearSegmentedColormap.from_list("floor", _FLOOR),
    )
    figure.colorbar(shades, ax=axes, shrink=0.6, label="floor (z)")
    colors = np.array(shades.to_rgba(heights))
    for surface, color in _LIQUIDS.items():
        if (wet := plan.surfaces == SURFACES.index(surface)).any():
            colors[wet] = to_rgba(color)
            axes.add_collection(PolyCollection([], color=color, label=surface))
    # A bridge lies over the water, and the water over its bed.
    order = np.argsort(heights)
    # An edge in its polygon's own colour hides the hairline between two of them.
    filled = {"facecolor": colors[order], "edgecolor": "face", "linewidth": 0.3, **layer}
    axes.add_collection(PolyCollection(_flat(plan.polygons[order]), gid="floor", **filled))
    width = float(np.clip(150 / radius, 0.15, 1.2))
    lines = {"color": _WALL, "linewidth": width, "capstyle": "round", **layer}
    axes.add_collection(LineCollection(_flat(plan.walls), gid="walls", **lines))


def _flat(shapes: Floats) -> Any:
    """A plot's first axis is the game's y."""
    return shapes[:, :, 1::-1]
