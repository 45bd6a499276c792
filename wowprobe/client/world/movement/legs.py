"""The straight pieces of a walk, and where a player would have to jump or fall on them."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from wowprobe.client.world.movement.arc import JUMP_HEIGHT, JUMP_SPEED, Arc
from wowprobe.navigation.climbing import STEEPEST, toll_rate
from wowprobe.navigation.pacing import Work
from wowprobe.position import Point

STEP_HEIGHT = 1.0
"""Yards that a player steps up or down without leaving the ground."""
_HARMLESS_FALL = 12.0
"""Yards. A fall hurts from 14.57 on."""
_SAME_HEADING = 0.01


class Way(Enum):
    RUN = auto()
    SWIM = auto()
    JUMP = auto()
    FALL = auto()


class Leg(NamedTuple):
    end: Point
    way: Way = Way.RUN


class Cliff(NamedTuple):
    """Where legs go up more than a player can jump, or down more than a player would drop."""

    middle: Point
    toll: float
    """The yards of detour that it is worth not to climb it; 0 for a drop."""


class Course(NamedTuple):
    legs: list[Leg]
    cliffs: list[Cliff]

    @property
    def toll(self) -> float:
        return sum(cliff.toll for cliff in self.cliffs)


def with_leaps(start: Point, legs: Sequence[Leg], speed: float) -> Work[Course]:
    """Legs along the surface, with a jump up each ledge and a fall down each drop."""
    points = [start, *(leg.end for leg in legs)]
    course, at = Course([], []), 0
    while at < len(legs):
        yield
        past = _end_of_slope(points, legs, at)
        rise = points[past][2] - points[at][2]
        leap = None
        if STEP_HEIGHT < rise <= JUMP_HEIGHT:
            leap = _leap(points, legs, at, Arc(points[at][2], JUMP_SPEED, speed))
        elif rise < -STEP_HEIGHT:
            leap = _leap(points, legs, at, Arc(points[at][2], 0.0, speed))
        if leap is not None and -_HARMLESS_FALL <= points[leap][2] - points[at][2] <= JUMP_HEIGHT:
            course.legs.append(Leg(points[leap], Way.JUMP if rise > 0 else Way.FALL))
            at = leap
        else:
            if not -_HARMLESS_FALL <= rise <= JUMP_HEIGHT:
                toll = sum(_toll(a, b) for a, b in pairwise(points[at : past + 1]))
                course.cliffs.append(Cliff(points[(at + past + 1) // 2], toll))
            past = max(past, at + 1)
            course.legs.extend(legs[at:past])
            at = past
    return course


def _toll(a: Point, b: Point) -> float:
    rise = max(b[2] - a[2], 0.0)
    return rise * toll_rate(rise / (math.dist(a[:2], b[:2]) or math.ulp(1.0)))


def _end_of_slope(points: Sequence[Point], legs: Sequence[Leg], at: int) -> int:
    """The last point of the stretch from `at` that is too steep to walk, all up or all down."""
    sign = math.copysign(1.0, points[at + 1][2] - points[at][2])
    while at < len(legs) and legs[at].way is Way.RUN:
        a, b = points[at : at + 2]
        if sign * (b[2] - a[2]) <= STEEPEST * math.dist(a[:2], b[:2]):
            break
        at += 1
    return at


def _leap(points: Sequence[Point], legs: Sequence[Leg], at: int, arc: Arc) -> int:
    """The point at which a leap from `at` comes down. It cannot turn a corner."""
    ahead = dict(_straight_on(points, legs, at))
    floors = ((distance, points[index][2]) for distance, index in ahead.items())
    return ahead[arc.landing(floors, arc.z).reach]


def _straight_on(
    points: Sequence[Point], legs: Sequence[Leg], at: int
) -> Iterator[tuple[float, int]]:
    (x, y, _), first = points[at], points[at + 1]
    heading = math.atan2(first[1] - y, first[0] - x)
    for index in range(at + 1, len(points)):
        dx, dy = points[index][0] - x, points[index][1] - y
        turn = math.remainder(math.atan2(dy, dx) - heading, math.tau)
        if legs[index - 1].way is not Way.RUN or abs(turn) > _SAME_HEADING:
            return
        yield math.hypot(dx, dy), index
