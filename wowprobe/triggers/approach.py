"""Where to stand just outside a volume, and where to walk, so that this very id fires."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from wowprobe.position import WORLD_EDGE, Point, Position
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger

_RUN_UP = 1.0
"""Yards from the parking spot to the edge, and from the edge to the goal where there is room."""
_CLEARANCE = 0.25
_HEADINGS = sorted(range(48), key=lambda step: (step % 12 != 0, step % 6 != 0))
"""In 48ths of a turn from the volume's own axis: square on to a face first."""
_LEVELS = (0.0, -0.5, 0.5, -0.9, 0.9)
_SIDEWAYS = ((0.0, 0.0), *product((-0.9, 0.9), repeat=2))


@dataclass(frozen=True)
class Approach:
    park: Position
    goal: Point
    clear: bool = True
    """False if other volumes cover all of this one's surface, so that one of them fires."""
    via: tuple[Point, ...] = ()
    """The steps between the two."""
    on_floor: bool = False


def plan_approach(volume: AreaTrigger, table: TriggerTable) -> Approach:
    """A level approach if there is one, else one from above or below."""
    candidates = _candidates(volume)
    first = None
    for approach in candidates:
        first = first or approach
        if is_clear(approach, volume, table):
            return approach
    if first is None:  # nothing is inside a volume of no size
        start = volume.to_world(volume.reach + _RUN_UP, 0, 0)
        first = Approach(Position(volume.map, *start), volume.center.point)
    return Approach(first.park, first.goal, clear=False)


def _candidates(volume: AreaTrigger) -> Iterator[Approach]:
    if volume.is_sphere:
        half, sideways = (volume.radius,) * 3, _SIDEWAYS[:1]
    else:
        half, sideways = (volume.length / 2, volume.width / 2, volume.height / 2), _SIDEWAYS
    far = 2 * math.hypot(*half) + 2 * _RUN_UP
    turns = [step * math.tau / 48 for step in _HEADINGS]
    level = [(math.cos(turn), math.sin(turn), 0.0) for turn in turns]
    for headings in (level, [(0.0, 0.0, 1.0), (0.0, 0.0, -1.0)]):
        for (along, across), height, heading in product(sideways, _LEVELS, headings):
            inner = (along * half[0], across * half[1], height * half[2])
            outer = (at + far * way for at, way in zip(inner, heading, strict=True))
            if approach := _along(volume, volume.to_world(*outer), volume.to_world(*inner)):
                yield approach


def _along(volume: AreaTrigger, outside: Point, inside: Point) -> Approach | None:
    span, length = volume.crossing(outside, inside), math.dist(outside, inside)
    if span is None:
        return None

    def at(fraction: float) -> Point:
        x, y, z = (a + (b - a) * fraction for a, b in zip(outside, inside, strict=True))
        return (x, y, z)

    step = _RUN_UP / length
    return Approach(Position(volume.map, *at(span[0] - step)), at(min(span[0] + step, 1.0)))


def is_clear(approach: Approach, volume: AreaTrigger, table: TriggerTable) -> bool:
    """Whether the way in sets off this volume, and the way back none."""
    park = approach.park.point
    if max(map(abs, park)) >= WORLD_EDGE:
        return False
    if any(row.distance(*park) < _CLEARANCE for row in table.on_map(volume.map)):
        return False
    latch = ExitLatch(table)
    steps = list(pairwise((park, *approach.via, approach.goal)))
    entry = next(filter(None, (latch.sweep(volume.map, a, b) for a, b in steps)), None)
    if entry is None or entry.trigger is not volume:
        return False
    # Another volume that begins at the same edge could win by a rounding error.
    earlier = table.containing(volume.map, *entry.point)[0] is not volume
    return not earlier and not any(latch.sweep(volume.map, b, a) for a, b in reversed(steps))
