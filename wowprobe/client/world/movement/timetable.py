"""Where a boat or a zeppelin is at each moment of its round. Servers leave that to the client.

It follows a Catmull-Rom curve through the rows of its path in TaxiPathNode.dbc. Between two stops
it gains speed evenly, holds it, and brakes evenly. From one stretch to the next it is teleported.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wowprobe.errors import InputError
from wowprobe.position import Point, Position

_TELEPORTS, _STOPS = 1, 2
_CHORDS = 3
"""The game measures each piece of the curve along so many straight lines."""

Pose = tuple[float, float, float, float]


class PathNode(NamedTuple):
    position: Position
    flags: int
    delay: int
    """Seconds that a transport stops here."""


class Stop(NamedTuple):
    position: Position
    arrives: float
    leaves: float
    """Seconds into the round."""


class _Piece(NamedTuple):
    """The curve between the middle two of its points."""

    map: int
    points: Sequence[Point]
    begins: float
    """Yards into the round."""
    length: float

    def pose(self, yards_in: float) -> Pose:
        t = min(max(yards_in / self.length, 0.0), 1.0) if self.length else 0.0
        dx, dy, _ = _curve(self.points, (0.0, 1.0, 2 * t, 3 * t * t))
        return (*_point(self.points, t), (math.atan2(dy, dx) + math.pi) % math.tau)  # stern first


class Timetable:
    def __init__(self, nodes: Sequence[PathNode], speed: float, acceleration: float) -> None:
        self._speed, self._acceleration = speed, acceleration
        self._pieces: list[_Piece] = []
        halts: list[tuple[float, PathNode]] = []
        self._length = 0.0
        for stretch in _stretches(nodes):
            halts += self._add(stretch)
        if not (speed > 0 and acceleration > 0 and 0 < self._length < math.inf and halts):
            raise InputError("it has no speed, no way or no stop")
        self._halts = [distance for distance, _ in halts]
        self._runs = [b - a for a, b in pairwise([*self._halts, self._halts[0] + self._length])]
        # The round begins on the way from the last stop to the first.
        last = self._runs[-1]
        time = self._duration(last) - self._time_to(self._length - self._halts[-1], last)
        self.stops: list[Stop] = []
        for (_, node), run in zip(halts, self._runs, strict=True):
            self.stops.append(Stop(node.position, time, time + node.delay))
            time += node.delay + self._duration(run)
        self.duration = time - self.stops[0].arrives

    def stop_at(self, time: float) -> Stop | None:
        return next((stop for stop in self.stops if stop.arrives <= time < stop.leaves), None)

    def pose(self, time: float, map: int) -> Pose | None:
        """While it is on another map, the nearest place of its round on this one."""
        distance = self._distance(min(time, self.duration))

        def past_middle(piece: _Piece) -> float:
            return math.remainder(distance - piece.begins - piece.length / 2, self._length)

        if not (here := [piece for piece in self._pieces if piece.map == map]):
            return None
        piece = min(here, key=lambda piece: abs(past_middle(piece)) - piece.length / 2)
        return piece.pose(past_middle(piece) + piece.length / 2)

    def _add(self, stretch: Sequence[PathNode]) -> Iterator[tuple[float, PathNode]]:
        """Yields its stops, each with its distance into the round."""
        points = [node.position.point for node in stretch]
        (x, y, z), second = points[0], points[min(1, len(points) - 1)]
        points = [(2 * x - second[0], 2 * y - second[1], 2 * z - second[2]), *points, points[-1]]
        for index, node in enumerate(stretch):
            if node.flags == _STOPS:
                yield self._length, node
            if len(four := points[index : index + 4]) == 4:
                chords = pairwise(_point(four, n / _CHORDS) for n in range(_CHORDS + 1))
                length = sum(math.dist(a, b) for a, b in chords)
                self._pieces.append(_Piece(node.position.map, four, self._length, length))
                self._length += length

    def _distance(self, time: float) -> float:
        index = bisect_right([stop.arrives for stop in self.stops], time) - 1
        since = time - self.stops[index].leaves + (self.duration if index < 0 else 0.0)
        return self._halts[index] + self._covered(max(since, 0.0), self._runs[index])

    def _top_speed(self, run: float) -> float:
        return min(self._speed, math.sqrt(run * self._acceleration))

    def _duration(self, run: float) -> float:
        top = self._top_speed(run)
        return run / top + top / self._acceleration if run else 0.0

    def _covered(self, time: float, run: float) -> float:
        top, rate = self._top_speed(run), self._acceleration
        if (left := max(self._duration(run) - time, 0.0)) < top / rate:
            return run - rate * left**2 / 2
        gaining = min(time, top / rate)
        return rate * gaining**2 / 2 + top * (time - gaining)

    def _time_to(self, distance: float, run: float) -> float:
        top, rate = self._top_speed(run), self._acceleration
        ramp = top**2 / (2 * rate)
        if (left := max(run - distance, 0.0)) < ramp:
            return self._duration(run) - math.sqrt(2 * left / rate)
        gaining = min(distance, ramp)
        return math.sqrt(2 * gaining / rate) + (distance - gaining) / top


def _stretches(nodes: Sequence[PathNode]) -> Iterator[Sequence[PathNode]]:
    """The first and last node of each only shape the way in and out, and are not visited."""
    first = 0
    for index, node in enumerate(nodes):
        is_last = index + 1 == len(nodes)
        leaves = is_last or nodes[index + 1].position.map != node.position.map
        if (leaves or node.flags & _TELEPORTS) and index > first:
            if visited := nodes[first + 1 : index]:
                yield visited
            first = index + 1


def _point(points: Sequence[Point], t: float) -> Point:
    return _curve(points, (1.0, t, t * t, t**3))


def _curve(points: Sequence[Point], powers: tuple[float, float, float, float]) -> Point:
    one, t, t2, t3 = powers
    x, y, z = (
        b * one + ((c - a) * t + (2 * a - 5 * b + 4 * c - d) * t2 + (3 * (b - c) + d - a) * t3) / 2
        for a, b, c, d in zip(*points, strict=True)
    )
    return (x, y, z)
