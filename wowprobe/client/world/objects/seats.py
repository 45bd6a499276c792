"""A vehicle as what carries its passengers. To them it is a ship that keeps no timetable."""

from typing import TYPE_CHECKING

from wowprobe.client.world.movement.ship import Ship
from wowprobe.client.world.movement.timetable import Pose
from wowprobe.client.world.objects.kinds import Unit
from wowprobe.protocol.movement_info import MovementInfo, Transport

if TYPE_CHECKING:
    from wowprobe.client.world import World

_MOST_NESTED = 4
"""A turret rides on a tank. Two units that a server seats on each other must not hang us."""


def seat_of(unit: object) -> Transport | None:
    place = unit._place if isinstance(unit, Unit) else None
    return place.transport if isinstance(place, MovementInfo) else None


class Carrier(Ship):
    def __init__(self, world: "World", guid: int) -> None:
        super().__init__(guid)
        self._world = world

    def pose(self, now: float, map: int) -> Pose | None:
        """That of the outermost vehicle, if this one is seated too."""
        world, guid = self._world, self.guid
        for _ in range(_MOST_NESTED):
            unit = world.objects.get(guid)
            if guid == world.body.mover:
                at = world.body.position if world.body.seat is None else None
            elif (aboard := seat_of(unit)) and world.motion.is_vehicle(aboard.guid):
                guid = aboard.guid
                continue
            else:
                at = unit.position if unit else None
            return None if at is None else (*at.point, at.facing)
        return None

    def is_under_way(self, now: float) -> bool:
        return True
