"""The trigger check for one step against a numpy scan, and how checks grow with their tables."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import wowprobe
from benchmarks.rows import Row, at_most, faster, microseconds
from wowprobe import AreaTrigger, ExitLatch, TriggerTable
from wowprobe.position import Point

Step = tuple[Point, Point]
STRIDE = 0.7


def _walks(rows: Sequence[AreaTrigger], *, through: bool) -> list[Step]:
    """For each volume, a straight walk of 140 yd at its height.

    It has the volume's centre as its middle, or else starts at a random point within 500 yd.
    """
    draw, steps = random.Random(1).uniform, []
    for row in rows:
        x, y, turn = row.x + draw(-500, 500), row.y + draw(-500, 500), draw(0, math.tau)
        dx, dy = STRIDE * math.cos(turn), STRIDE * math.sin(turn)
        if through:
            x, y = row.x - dx * 100, row.y - dy * 100
        steps += [
            ((x + dx * i, y + dy * i, row.z), (x + dx * (i + 1), y + dy * (i + 1), row.z))
            for i in range(200)
        ]
    return steps


def _sweeping(rows: Sequence[AreaTrigger], steps: list[Step]) -> Callable[[], Callable[[], object]]:
    sweep = ExitLatch(TriggerTable(rows)).sweep
    return lambda: lambda: [sweep(0, start, end) for start, end in steps]


def _scanning(rows: Sequence[AreaTrigger], steps: list[Step]) -> Callable[[], Callable[[], object]]:
    names = ("x", "y", "z", "radius", "length", "width", "height", "yaw")
    x, y, z, radius, length, width, height, yaw = (
        np.array([getattr(row, name) for row in rows]) for name in names
    )

    def scan(point: Point) -> object:
        dx, dy, dz = point[0] - x, point[1] - y, point[2] - z
        cos, sin = np.cos(yaw), np.sin(yaw)
        along, across = abs(dx * cos + dy * sin), abs(dy * cos - dx * sin)
        box = (along < length / 2) & (across < width / 2) & (abs(dz) < height / 2)
        return np.flatnonzero(np.where(radius > 0, dx**2 + dy**2 + dz**2 <= radius**2, box))

    return lambda: lambda: [scan(end) for _, end in steps[::10]]


def run(data: Path) -> Iterator[Row]:
    rows = wowprobe.load_triggers(data).on_map(0)
    steps, draw = _walks(rows, through=False), random.Random(2).uniform
    more = [replace(r, x=draw(-16e3, 16e3), y=draw(-16e3, 16e3)) for r in rows for _ in range(99)]
    ours, scan, crowded = microseconds(
        len(steps), _sweeping(rows, steps), _scanning(rows, steps), _sweeping([*rows, *more], steps)
    )
    yield faster(f"the trigger check, among {len(rows)} volumes", ours, scan * 10, 25)
    yield at_most("the same with 100x the volumes", crowded, ours, 2)
    steps = _walks(rows, through=True)
    ours, scan = microseconds(len(steps), _sweeping(rows, steps), _scanning(rows, steps))
    yield faster("the trigger check, on walks through volumes", ours, scan * 10, 25)
