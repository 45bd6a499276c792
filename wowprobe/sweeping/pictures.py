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


@dataclass(frozen=True)
class Frame:
    """The place in the picture's middle, and its pixels to the yard."""

    north: float = 0.0
    west: float = 0.0
    scale: float = 1.0

    @property
    def corners(self) -> tuple[Spot, Spot]:
        """The south-east and the north-west one, in yards."""
        up, across = HEIGHT / 2 / self.scale, WIDTH / 2 / self.scale
        return (self.north - up, self.west - across), (self.north + up, self.west + across)

    def pixel(self, spot: Spot) -> Spot:
        across, down = (self.west - spot[1]) * self.scale, (self.north - spot[0]) * self.scale
        return (round(WIDTH / 2 + across, 1), round(HEIGHT / 2 + down, 1))


@dataclass
class Picture:
    title: str
    shapes: list[Shape] = field(default_factory=list)
    bar_yards: float = 0.0
    bar_pixels: float = 0.0
    frame: Frame = field(default_factory=Frame)
    backdrop: dict[str, str] = field(default_factory=dict)
    """By class in the style sheet, the data of an SVG path that lies under the shapes."""

    def add_backdrop(self, role: str, outlines: Iterable[Iterable[Spot]]) -> None:
        lines = (" ".join(f"{x:g},{y:g}" for x, y in map(self.frame.pixel, o)) for o in outlines)
        if path := "".join(f"M{line}Z" for line in lines):
            self.backdrop[role] = path


def fitted(
    title: str, shapes: Iterable[Shape], frame: Iterable[Shape], least: float = 4.0
) -> Picture:
    """From yards to pixels, so that the shapes of `frame`, or `least` yards, fill the picture."""
    xs, ys = zip(*(point for shape in frame for point in shape.points), strict=True)
    scale = min(
        (HEIGHT - 2 * _MARGIN) / max(max(xs) - min(xs), least),
        (WIDTH - 5 * _MARGIN) / max(max(ys) - min(ys), least),
    )
    fit = Frame((max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2, scale)
    power = 10 ** math.floor(math.log10(100 / scale))
    yards = max(step * power for step in (1, 2, 5) if step == 1 or step * power * scale <= 100)
    placed = [replace(shape, points=[fit.pixel(p) for p in shape.points]) for shape in shapes]
    return Picture(title, placed, yards, round(yards * scale, 1), fit)
