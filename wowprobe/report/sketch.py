"""The pictures of a failed probe, as shapes for an SVG. North is up, and so west is left."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from wowprobe.position import Position
from wowprobe.probe.model import Result, Sighting
from wowprobe.triggers.volume import AreaTrigger

WIDTH, HEIGHT = 420, 300
_MARGIN = 44
_NEAR = 150.0
"""Yards within which the server's volume fits into the picture of the walk."""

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
class Sketch:
    title: str
    shapes: list[Shape] = field(default_factory=list)
    bar_yards: float = 0.0
    bar_pixels: float = 0.0


def sketches(result: Result) -> list[Sketch]:
    seen = result.sighting
    if seen is None or not result.volumes:
        return []
    volume = result.volumes[0]
    theirs = seen.view.center if seen.view else None
    drift = theirs.distance_to(volume.center) if theirs else 0.0
    found = [_walk(result, seen, theirs if 0.1 < drift <= _NEAR else None)]
    if theirs and drift > _NEAR:
        ours = (volume.center, "volume", "client's volume")
        found += _compared("Where the volume is", ours, (theirs, "wrong", "server's volume"))
    expected = next((e.landing for e in result.probe.expectations if e.landing), None)
    landings = [(hop.landed, "wrong", f"landed by {hop.trigger}") for hop in seen.hops[:2]]
    if expected and seen.landed and expected.distance_to(seen.landed) < 0.1:
        expected = None
    wanted = [(expected, "expected", "expected")] if expected else []
    return found + (_compared("The landing", *wanted, *landings) if landings else [])


def _walk(result: Result, seen: Sighting, theirs: Position | None) -> Sketch:
    volume, *others = result.volumes
    main = [Shape("area", "volume", _outline(volume), str(volume.id))]
    if theirs is not None:
        moved = replace(volume, x=theirs.x, y=theirs.y)
        main.append(Shape("area", "wrong", _outline(moved), "server"))
    path = [point[:2] for point in seen.path]
    north_of_it = path[0][0] >= volume.x
    main += [Shape("line", "path", path), Shape("dot", "path", path[:1], "start", north_of_it)]
    if seen.claimed_at is not None:
        main.append(Shape("dot", "claim", [seen.claimed_at.point[:2]]))
    around = [Shape("area", "other", _outline(other), str(other.id)) for other in others]
    return _fitted(f"The walk, on map {volume.map}", [*around, *main], main)


def _compared(title: str, *marks: tuple[Position, str, str]) -> list[Sketch]:
    """One picture for each map that the marks are on."""
    found = []
    for map in dict.fromkeys(place.map for place, _, _ in marks):
        here = [(place.point[:2], role, label) for place, role, label in marks if place.map == map]
        shapes = [
            Shape("dot", role, [spot], f"{label} ({spot[0]:.0f}, {spot[1]:.0f})", index == 0)
            for index, (spot, role, label) in enumerate(sorted(here, reverse=True))
        ]
        link = Shape("line", "link", [spot for spot, _, _ in here])
        found.append(_fitted(f"{title}, on map {map}", [link, *shapes], shapes))
    return found


def _outline(volume: AreaTrigger) -> list[Spot]:
    if volume.is_sphere:
        turns = (math.tau * step / 72 for step in range(72))
        offsets = [(volume.radius * math.cos(t), volume.radius * math.sin(t)) for t in turns]
    else:
        signs = ((1, 1), (1, -1), (-1, -1), (-1, 1))
        offsets = [(a * volume.length / 2, b * volume.width / 2) for a, b in signs]
    return [volume.to_world(along, across, 0)[:2] for along, across in offsets]


def _fitted(title: str, shapes: Iterable[Shape], frame: Iterable[Shape]) -> Sketch:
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
    return Sketch(title, placed, yards, round(yards * scale, 1))
