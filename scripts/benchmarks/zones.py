"""A zone check among 10,000 zones, against one among 100 that lie as densely."""

import random
from collections.abc import Callable, Iterator

from benchmarks.rows import Row, at_most, microseconds
from wowprobe import BoxZone, CircleZone, PolygonZone, Zone, Zones
from wowprobe.position import Point

COUNT = 50_000


def _zone(name: str, x: float, y: float, r: float, kind: int) -> Zone:
    if kind == 0:
        return CircleZone(name, 0, (x, y, 0), r)
    if kind == 1:
        return BoxZone(name, 0, (x, y, 0), 2 * r, r, heading=x)
    corners = [(x - r, y - r), (x + r, y - r), (x + r, y + r), (x, y), (x - r, y + r)]
    return PolygonZone(name, 0, corners)


def _world(count: int) -> tuple[Zones, dict[str, list[Point]]]:
    draw, half = random.Random(1), 50 * count**0.5
    places = [(draw.uniform(-half, half), draw.uniform(-half, half)) for _ in range(count)]
    zones = Zones(_zone(str(i), *at, draw.uniform(2.5, 15), i % 3) for i, at in enumerate(places))
    ticks = range(COUNT // 50)
    return zones, {
        "50 movers run through them": [
            (x + 0.7 * (tick % 100 - 50), y, 0.0) for tick in ticks for x, y in places[:50]
        ],
        "random points": [
            (draw.uniform(-half, half), draw.uniform(-half, half), 0.0) for _ in range(COUNT)
        ],
        "each point in a random zone": [
            (x + 1, y - 1, 0.0) for x, y in draw.choices(places, k=COUNT)
        ],
    }


def _checking(zones: Zones, points: list[Point]) -> Callable[[], Callable[[], object]]:
    def work() -> None:
        for x, y, z in points:
            zones.containing(0, x, y, z)

    return lambda: work


def run() -> Iterator[Row]:
    (few, for_few), (many, for_many) = _world(100), _world(10_000)
    for name in for_few:
        times = microseconds(COUNT, _checking(many, for_many[name]), _checking(few, for_few[name]))
        yield at_most(f"100x the zones: {name}", *times, 2)
