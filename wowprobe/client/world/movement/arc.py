"""The way through the air, by the game's own figures."""

import math
from collections.abc import Iterable
from typing import NamedTuple

GRAVITY = 19.291105
JUMP_SPEED = 7.9555473
JUMP_HEIGHT = JUMP_SPEED**2 / (2 * GRAVITY)
TERMINAL_SPEED = 60.148003
SLOW_FALL_SPEED = 7.0

_WIDEST_GAP = 2.0
"""Yards. A navmesh leaves a margin at each ledge. Anything wider without a floor is a wall."""


class Landing(NamedTuple):
    reach: float
    """How far the arc gets, as seen from above. From there it goes straight down."""
    z: float


class Arc(NamedTuple):
    z: float
    """Where it starts."""
    up_speed: float
    xy_speed: float
    terminal_speed: float = TERMINAL_SPEED

    def height(self, time: float) -> float:
        gaining = min(time, self._terminal_time)
        rise = self.up_speed * gaining - GRAVITY * gaining**2 / 2
        return self.z + rise - self.terminal_speed * (time - gaining)

    def time_down_to(self, z: float) -> float:
        """For a height that it never reaches, the time of its highest point."""
        if (below := self.height(self._terminal_time) - z) > 0:
            return self._terminal_time + below / self.terminal_speed
        root = math.sqrt(max(self.up_speed**2 + 2 * GRAVITY * (self.z - z), 0.0))
        return max((self.up_speed + root) / GRAVITY, 0.0)

    def landing(self, floors: Iterable[tuple[float, float | None]], below: float) -> Landing:
        """Where it comes down.

        `floors` has distances along its way, each with the height of the floor there, if there is
        one. `below` is the height of the floor under its start.
        """
        last = Landing(0.0, below)
        for distance, floor in floors:
            if floor is None:
                if distance - last.reach > _WIDEST_GAP:
                    break
                continue
            last = Landing(distance, floor)
            if self.xy_speed * self.time_down_to(floor) <= distance:
                break
        return last

    @property
    def _terminal_time(self) -> float:
        return max((self.terminal_speed + self.up_speed) / GRAVITY, 0.0)
