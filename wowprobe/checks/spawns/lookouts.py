"""From where to look, so that few visits see all the spawns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from wowprobe.position import Position

SIGHT = 85.0
"""Yards on the level. Cores show 90 or more, unless they are set otherwise."""
_HEIGHT = 25.0
"""Yards above the spawns, where the bot sets off no trap."""
_STRIP = 130.0
_DISTRICT = 4 * _STRIP

District = tuple[int, int, int]


def above(place: Position) -> Position:
    return Position(place.map, place.x, place.y, place.z + _HEIGHT)


def level_distance(one: Position, other: Position) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) if one.map == other.map else math.inf


def lookouts(places: Mapping[int, Position]) -> Iterator[tuple[District, Position, list[int]]]:
    """Each with the ids that it has in sight. Those of one district come in a row."""
    strips: defaultdict[tuple[District, int], list[int]] = defaultdict(list)
    for id, at in places.items():
        district = (at.map, int(at.x // _DISTRICT), int(at.y // _DISTRICT))
        strips[district, int(at.x // _STRIP)].append(id)
    for (district, _), ids in sorted(strips.items()):
        ids.sort(key=lambda id: places[id].y)
        for run in _runs(ids, places):
            yield district, _middle([places[id] for id in run]), run


def _runs(ids: Sequence[int], places: Mapping[int, Position]) -> Iterator[list[int]]:
    """Along a strip, as many at a time as fit into a rectangle that is all in sight."""
    run: list[int] = []
    start = low = high = 0.0
    for id in ids:
        at = places[id]
        low, high = min(low, at.x), max(high, at.x)
        if run and math.hypot(high - low, at.y - start) > 2 * SIGHT:
            yield run
            run = []
        if not run:
            start, low, high = at.y, at.x, at.x
        run.append(id)
    yield run


def _middle(places: Sequence[Position]) -> Position:
    xs, ys, zs = zip(*(place.point for place in places), strict=True)
    return above(Position(places[0].map, (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(zs)))


def along(route: Sequence[Position]) -> Iterator[Position]:
    """Lookouts that have all of a patrol's route in sight, and much of it twice."""
    last = None
    for place in route:
        if last is None or level_distance(last, place) > SIGHT / 2:
            last = place
            yield above(place)
