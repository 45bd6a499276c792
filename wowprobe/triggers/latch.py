"""The game client's rule for when to send CMSG_AREATRIGGER."""

import math
import struct
from typing import NamedTuple

from wowprobe.position import Point
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger

_DEPTH = 0.1
"""How far past the edge an entry is placed, in yards: about one frame of running."""

_LEAST_DEPTH = 0.01
"""Yards. TrinityCore allows a box no tolerance, and rounds a place nearer its edge to outside."""

_WIRE_POINT = struct.Struct("<3f")


class Entry(NamedTuple):
    """A trigger to send, and a point of the step that is inside it."""

    trigger: AreaTrigger
    point: Point


class ExitLatch:
    """Holds one trigger, and reports no other until the player has left it.

    Outside the held volume, the first containing row in file order is latched and reported.
    A map change clears the latch.
    """

    __slots__ = ("held", "table")

    def __init__(self, table: TriggerTable) -> None:
        self.table = table
        self.held: AreaTrigger | None = None

    def step(self, map: int, x: float, y: float, z: float) -> int | None:
        """Sample one point. Returns the id to send, if any."""
        held = self.held
        if held is not None and held.map == map and held.contains(x, y, z):
            return None
        inside = self.table.containing(map, x, y, z)
        self.held = inside[0] if inside else None
        return inside[0].id if inside else None

    def sweep(self, map: int, start: Point, end: Point) -> Entry | None:
        """Follow a straight step as far as its first entry, so that no thin volume is missed.

        The rest of the step is not looked at: go on from the entry's point.
        """
        free_from, left = 0.0, None
        held = self.held
        if held is not None:
            if held.map == map and held.contains(*start):
                if held.contains(*end):
                    return None
                free_from, left = (held.crossing(start, end) or (0.0, 0.0))[1], held
            self.held = None
        near = self.table.near(map, start, end)
        if not near:
            return None
        first: Entry | None = None
        earliest = math.inf
        for row in near:
            span = None if row is left else row.crossing(start, end)
            if span is None:
                continue
            enter = max(span[0], free_from)
            if enter < earliest and enter <= span[1]:
                point = _point_inside(start, end, enter, span[1])
                # A step that ends barely inside has not entered for the server. The next step
                # starts there and settles it.
                barely = span[1] == 1.0 and not row.within(*end, -_LEAST_DEPTH)
                if row.contains(*point) and not (barely and not row.within(*point, -_LEAST_DEPTH)):
                    first, earliest = Entry(row, point), enter
        if first is not None:
            self.held = first.trigger
        return first


def _point_inside(start: Point, end: Point, enter: float, leave: float) -> Point:
    """A point just after `enter`, rounded as the wire rounds it."""
    length = math.dist(start, end)
    at = min((enter + leave) / 2, enter + _DEPTH / length) if length else 0.0
    exact = (a + (b - a) * at for a, b in zip(start, end, strict=True))
    return _WIRE_POINT.unpack(_WIRE_POINT.pack(*exact))
