"""A spline, followed as straight lines at an even speed."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from wowprobe.errors import ProtocolError

Pose = tuple[float, ...]
"""x, y, z and facing."""
Course = tuple[Sequence[tuple[float, ...]], float, float, bool]
"""The points, the start, the duration, and whether it goes round."""


class Path:
    __slots__ = ("_cyclic", "_duration", "_facing", "_points", "_start")

    def __init__(
        self,
        points: Sequence[tuple[float, ...]],
        start: float,
        duration: float,
        *,
        cyclic: bool = False,
        facing: float | None = None,
    ) -> None:
        """`start` is on the session's clock. `facing` is the one to take at the end."""
        if not math.isfinite(sum(map(sum, points)) + (facing or 0.0)):
            raise ProtocolError("A spline has a point that is not finite.")
        self._points = [*points, points[0]] if cyclic else points
        self._start, self._duration, self._cyclic, self._facing = start, duration, cyclic, facing

    @property
    def course(self) -> Course:
        return self._points, self._start, self._duration, self._cyclic

    def is_over(self, now: float) -> bool:
        return not self._cyclic and now >= self._start + self._duration

    def pose(self, now: float) -> Pose:
        points = self._points
        marks = [0.0, *accumulate(map(math.dist, points, points[1:]))]
        if not marks[-1]:
            return (*points[-1], self._facing or 0.0)
        done = max(now - self._start, 0.0) / self._duration if self._duration else 1.0
        reach = marks[-1] * (done % 1 if self._cyclic else min(done, 1.0))
        leg = min(bisect_right(marks, reach), marks.index(marks[-1]))
        (x, y, z), (to_x, to_y, to_z) = points[leg - 1], points[leg]
        part = (reach - marks[leg - 1]) / (marks[leg] - marks[leg - 1])
        facing = math.atan2(to_y - y, to_x - x) % math.tau
        if self._facing is not None and self.is_over(now):
            facing = self._facing
        return (x + (to_x - x) * part, y + (to_y - y) * part, z + (to_z - z) * part, facing)
