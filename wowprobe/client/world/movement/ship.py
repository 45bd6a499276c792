"""Boats and zeppelins as the bot knows them. A passenger's position is theirs plus its own."""

import math
from typing import TYPE_CHECKING, NamedTuple

from wowprobe.client.capped import Capped
from wowprobe.client.world.movement.timetable import Pose, Stop, Timetable
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ProtocolError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.movement_info import Transport

if TYPE_CHECKING:
    from wowprobe.client.world import World

_NO_SEAT = 0xFF
_LARGEST = 1000.0


class Ship:
    """Where it is, is known once it has its `timetable`."""

    def __init__(self, guid: int) -> None:
        self.guid = guid
        self.launched = 0.0
        """When its first round began, on the session's clock."""
        self.timetable: Timetable | None = None
        self.period = math.inf
        """Seconds from round to round. A server may set it apart from the timetable."""

    def time(self, now: float) -> float:
        """Seconds into its round."""
        return (now - self.launched) % self.period

    def pose(self, now: float, map: int) -> Pose | None:
        return self.timetable.pose(self.time(now), map) if self.timetable else None

    def stop(self, now: float) -> Stop | None:
        return self.timetable.stop_at(self.time(now)) if self.timetable else None

    def is_under_way(self, now: float) -> bool:
        return self.timetable is not None and self.stop(now) is None


class Seat(NamedTuple):
    """A place on a ship, in the ship's own axes."""

    ship: Ship
    x: float
    y: float
    z: float
    facing: float
    number: int = _NO_SEAT
    """Only a vehicle's seats have one."""

    @property
    def is_on_vehicle(self) -> bool:
        return self.number != _NO_SEAT

    @classmethod
    def at(cls, ship: Ship, deck: Pose, passenger: Pose) -> "Seat":
        """From the places of the two in the world."""
        dx, dy, dz, turn = (own - its for own, its in zip(passenger, deck, strict=True))
        cos, sin = math.cos(deck[3]), math.sin(deck[3])
        return cls(ship, dx * cos + dy * sin, dy * cos - dx * sin, dz, turn % math.tau)

    def pose(self, now: float, map: int) -> Pose | None:
        if (deck := self.ship.pose(now, map)) is None:
            return None
        x, y, z, facing = deck
        cos, sin = math.cos(facing), math.sin(facing)
        return (
            x + self.x * cos - self.y * sin,
            y + self.x * sin + self.y * cos,
            z + self.z,
            (facing + self.facing) % math.tau,
        )

    def turned(self, angle: float) -> "Seat":
        return self._replace(facing=(self.facing + angle) % math.tau)

    def on_the_wire(self, now: float) -> Transport:
        time = int(self.ship.time(now) * 1000) & 0xFFFFFFFF if self.ship.timetable else 0
        return Transport(self.ship.guid, *self[1:5], time, self.number)


class Ships(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._by_guid: dict[int, Ship] = Capped()

    def get(self, guid: int) -> Ship:
        if guid not in self._by_guid:
            self._by_guid[guid] = Ship(guid)
        return self._by_guid[guid]

    def set_clock(self, guid: int, path_time: int) -> None:
        """It has come into sight, this many milliseconds after its first round began."""
        self.get(guid).launched = self._session.now() - path_time / 1000

    def seat(self, aboard: Transport | None) -> Seat | None:
        """None unless a message's passenger is on a boat or a zeppelin."""
        if aboard is None or not Guid(aboard.guid).is_transport:
            return None
        if not all(abs(value) < _LARGEST for value in aboard[1:5]):
            raise ProtocolError("The server placed a passenger far off its transport.")
        return Seat(self.get(aboard.guid), *aboard[1:5])

    def pose(self, guid: int, map: int) -> Pose | None:
        ship = self._by_guid.get(guid)
        return ship.pose(self._session.now(), map) if ship else None

    def passenger(self, aboard: Transport | None, map: int) -> Pose | None:
        if aboard is None or (ship := self._by_guid.get(aboard.guid)) is None:
            return None
        return Seat(ship, *aboard[1:5]).pose(self._session.now(), map)
