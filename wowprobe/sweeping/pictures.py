"""A result's pictures, as shapes for an SVG. North is up, and so west is left."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

WIDTH, HEIGHT = 420, 300
_MARGIN = 44

Spot = tuple[float, float]


@dataclass(frozen=True)
class Shape:
    kind: str
    """`area`, `line` or `dot`."""
    role: str
    """Its class in the style sheet."""
    points: list[Spot]
    label: str = ""
    label_above: bool = True
    """For a dot."""


@dataclass
class Picture:
    title: str
    shapes: list[Shape] = field(default_factory=list)
    bar_yards: float = 0.0
    bar_pixels: float = 0.0


def fitted(title: str, shapes: Iterable[Shape], frame: Iterable[Shape]) -> Picture:
    """From yards to pixels, so that the shapes of `frame` fill the picture."""
    xs, ys = zip(*(point for shape in frame for point in shape.points), strict=True)
    north, west = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    scale = min(
        (HEIGHT - 2 * _MARGIN) / max(max(xs) - min(xs), 4),
        (WIDTH - 5 * _MARGIN) / max(max(ys) - min(ys), 4),
    )

    def pixel(spot: Spot) -> Spot:
        across, down = (west - spot[1]) * scale, (north - spot[0]) * scale
        return (round(WIDTH / 2 + across, 1), round(HEIGHT / 2 + down, 1))

    power = 10 ** math.floor(math.log10(100 / scale))
    yards = max(step * power for step in (1, 2, 5) if step == 1 or step * power * scale <= 100)
    placed = [replace(shape, points=[pixel(spot) for spot in shape.points]) for shape in shapes]
    return Picture(title, placed, yards, round(yards * scale, 1))
