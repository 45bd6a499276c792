"""A sandbox's areas, graveyards and flight paths. The built-in world has none."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wowprobe.position import Position


@dataclass(frozen=True, slots=True)
class Area:
    id: int
    zone: int
    center: Position
    radius: float


@dataclass(frozen=True)
class Geography:
    areas: tuple[Area, ...] = ()
    """The first that holds a place counts."""
    graveyards: Mapping[tuple[int, str], Position] = field(default_factory=dict)
    """By area and side."""
    taxi_nodes: Mapping[int, Position] = field(default_factory=dict)
    fares: Mapping[tuple[int, int], int] = field(default_factory=dict)
    """Of each path, by the nodes at its ends."""

    def area(self, at: Position) -> Area | None:
        return next((a for a in self.areas if at.distance_to(a.center) <= a.radius), None)
