"""Draws a scene from above, north up. Game X points north and Y west, so Y runs right to left."""

import io
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wowprobe.errors import InputError
from wowprobe.report.plot_floor import draw_floor
from wowprobe.report.plot_scene import Corner, Scene, View, outline
from wowprobe.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg")
_ZONE, _TRIGGER, _LANDING, _PATH = "#0b63b8", "#c2410c", "#86198f", "#111111"
_PATH_ON_FLOOR, _GOAL = "#1d3fd1", "#c0272d"
_GROUND = ("#a9c4a0", "#d8d8ae", "#d3bb9c", "#f3efea")
_SAMPLES = 500
_OVER_LABELS = 4
_LABELS_ACROSS = 75
"""About how many letters fit across the picture."""
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "wowprobe",
    "font.size": 9,
    "axes.formatter.useoffset": False,
    "axes.unicode_minus": False,
}


def check_installed() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise InputError('Plots need matplotlib. Run: pip install "wowprobe[plot]"') from None


def render(scene: Scene, view: View, format: str) -> bytes:
    check_installed()
    from matplotlib import style

    file = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        undated = {"Date": None} if format == "svg" else {}
        draw(scene, view).savefig(file, format=format, dpi=120, metadata=undated)
    return file.getvalue()


def draw(scene: Scene, view: View) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 7.6), layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlabel="y (west is left)", ylabel="x (north is up)")
    axes.set_title(_short(scene.title, 90))
    axes.set_xlim(view.y + view.radius, view.y - view.radius)
    axes.set_ylim(view.x - view.radius, view.x + view.radius)
    axes.set_autoscale_on(False)
    axes.grid(color="black", alpha=0.1, linewidth=0.5)
    if plan := scene.floor(view):
        draw_floor(figure, axes, plan, view.radius)
    else:
        _ground(figure, axes, scene, view)
    labels = _Labels(axes, view)
    _areas(axes, labels, [(z.name, z.outline()) for z in scene.zones], "zone", _ZONE)
    _areas(axes, labels, [(str(t.id), outline(t)) for t in scene.triggers], "trigger", _TRIGGER)
    landings = [row for row in scene.landings if view.shows([row.target.point[:2]])]
    for row in landings:
        labels.put(f"from {row.trigger}", [row.target.point[:2]], _LANDING)
    _path(axes, scene, view, _PATH_ON_FLOOR if plan else _PATH)
    _marks(axes, [scene.goal[:2]] if scene.goal else [], "goal, not reached", "X", _GOAL)
    _marks(axes, [row.target.point[:2] for row in landings], "landing", "x", _LANDING)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=7, frameon=False)
    return figure


class _Labels:
    """Writes each label where it covers no other, or leaves it out."""

    def __init__(self, axes: "Axes", view: View) -> None:
        self.view, self._axes = view, axes
        self._letter = 2 * view.radius / _LABELS_ACROSS
        self._taken: list[tuple[float, float, float]] = []

    def put(self, text: str, corners: Sequence[Corner], color: str) -> None:
        text, view, line = _short(text, 40), self.view, self._letter * 1.8
        xs, ys = zip(*corners, strict=True)
        half = self._letter * (len(text) + 1) / 2
        y = np.clip(
            (min(ys) + max(ys)) / 2, view.y - view.radius + half, view.y + view.radius - half
        )
        for x in (max(xs) + line * 0.8, min(xs) - line * 0.8, (min(xs) + max(xs)) / 2):
            clash = (abs(x - a) < line and abs(y - b) < half + c for a, b, c in self._taken)
            if abs(x - view.x) < view.radius - line / 2 and not any(clash):
                self._taken.append((x, y, half))
                box = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
                self._axes.text(y, x, text, color=color, ha="center", va="center", bbox=box)
                return


def _ground(figure: "Figure", axes: "Axes", scene: Scene, view: View) -> None:
    from matplotlib.colors import LightSource, LinearSegmentedColormap

    if scene.terrain is None:
        return
    offsets = ((np.arange(_SAMPLES) + 0.5) / _SAMPLES * -2 + 1) * view.radius
    heights = scene.terrain.heights(scene.map, view.x + offsets[:, None], view.y + offsets)
    if np.isnan(heights).all():
        return
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    colors = LinearSegmentedColormap.from_list("ground", _GROUND)
    extent = (*axes.get_xlim(), *axes.get_ylim())
    image = axes.imshow(heights, colors, vmin=low, vmax=max(high, low + 1), extent=extent)
    figure.colorbar(image, ax=axes, shrink=0.6, label="ground (z)")
    step = 2 * view.radius / _SAMPLES
    slopes = np.gradient(heights, -step, step)
    normals = np.dstack([-slopes[1], -slopes[0], np.ones_like(heights)])
    light = normals @ LightSource().direction / np.linalg.norm(normals, axis=2)
    shade = np.zeros((*heights.shape, 4))
    shade[..., 3] = np.nan_to_num(np.clip(0.85 - light, 0, 1)) * 0.45
    axes.imshow(shade, extent=extent)


def _areas(
    axes: "Axes", labels: _Labels, areas: list[tuple[str, list[Corner]]], kind: str, color: str
) -> None:
    from matplotlib.collections import PolyCollection

    shown = [(name, corners) for name, corners in areas if labels.view.shows(corners)]
    if not shown:
        return
    rings = [np.array(corners)[:, ::-1] for _, corners in shown]
    look: dict[str, Any] = {"facecolor": (color, 0.22), "edgecolor": color, "linewidth": 1.3}
    axes.add_collection(PolyCollection(rings, label=kind, gid=f"{kind}s", **look))
    specks = [
        ring.mean(axis=0)[::-1]
        for ring in rings
        if np.ptp(ring, axis=0).max() < labels.view.radius / 80
    ]
    _marks(axes, specks, None, ".", color)
    for name, corners in shown:
        labels.put(name, corners, color)


def _path(axes: "Axes", scene: Scene, view: View, color: str) -> None:
    stretches = [[at.point[:2] for at in stretch] for stretch in scene.path]
    stretches = [stretch for stretch in stretches if view.shows(stretch)]
    broken = np.array([point for stretch in stretches for point in (*stretch, (np.nan, np.nan))])
    if stretches:
        axes.plot(broken[:, 1], broken[:, 0], color=color, linewidth=1.5, label="path", gid="path")
        _marks(
            axes,
            [stretch[0] for stretch in stretches],
            "start of a stretch" if stretches[1:] else "start",
            "o",
            "white",
        )
        _marks(axes, [stretch[-1] for stretch in stretches if stretch[1:]], "end", ".", _PATH)


def _marks(axes: "Axes", points: Sequence[Any], label: str | None, marker: str, color: str) -> None:
    if len(points):
        xs, ys = zip(*points, strict=True)
        edge = _PATH if color == "white" else color
        look: dict[str, Any] = {"color": color, "markeredgecolor": edge, "markeredgewidth": 1.5}
        axes.plot(ys, xs, marker, markersize=7, label=label, zorder=_OVER_LABELS, **look)


def _short(text: str, letters: int) -> str:
    text = printable(text)
    return text if len(text) <= letters else f"{text[: letters - 1]}…"
