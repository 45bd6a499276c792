"""Where the bot is, the state of its movement, and telling the server."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wowprobe.client.stream import settle
from wowprobe.client.world.movement.ship import Seat
from wowprobe.client.world.movement.state import GAIT, PRESENCE, Change, Gait, Presence
from wowprobe.client.world.subject import LET_GO, Subject
from wowprobe.errors import ActionError, ProtocolError
from wowprobe.position import Point, Position
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.protocol.movement_info import Jump, MovementInfo, info_writer, move_flags
from wowprobe.protocol.wire import pack_guid

if TYPE_CHECKING:
    from wowprobe.client.world import World


HEARTBEAT = 0.5
"""Seconds between the reports of a client that moves."""
_FREE = (Gait.STANDING, Gait.RUNNING)
_GETTING_READY = (Change.SERVER_LISTENS, Change.TRANSFER_ABORTED)
_FARTHEST = 1e6
"""Yards. No core lets a player be this far out, or this high up."""


def check_place(*coordinates: float) -> None:
    if not all(abs(value) < _FARTHEST for value in coordinates):
        raise ProtocolError("The server placed the bot far outside the world.")


class Coast(NamedTuple):
    """A stretch of a run on which nothing can happen, so that no tick has to move the bot."""

    since: float
    until: float
    dx: float
    dy: float
    dz: float
    """Yards a second."""


@dataclass(slots=True)
class Driver:
    """The character's own state, while the body stands for the vehicle that it steers."""

    flags: int
    speeds: dict[str, float]
    seat: Seat


class Body(Subject):
    driver: Driver | None = None

    def __init__(self, world: "World") -> None:
        super().__init__(world)
        build = world.session.build
        self.map = 0
        self._point: Point = (0.0, 0.0, 0.0)
        self.coast: Coast | None = None
        """While this is set, `point` follows the clock. Setting `point` ends that."""
        self._facing = 0.0
        self.pitch = 0.0
        """Of a swimmer. Up is positive."""
        self.seat: Seat | None = None
        """While this is set, `point` and `facing` follow a transport."""
        self.flag = move_flags(build)
        self.flags = 0
        self.jump: Jump | None = None
        self.fall_time = 0
        self.speeds: dict[str, float] = {"run": 7.0}
        self._presence, self._gait = Presence.ENTERING, Gait.STANDING
        self._has_control = True
        self.moves = 0
        """How often the position has been reported, or set by the server."""
        self.acknowledged = 0
        """How many of the server's orders and teleports the bot has answered."""
        self.teleports = 0
        """How often it has come to a place whose objects it had not seen, its login included."""
        self.transfers = 0
        self.jumped_at = -math.inf
        """When the server last moved the bot."""
        self._when_ready: deque[Callable[[], object]] = deque(maxlen=256)
        self.mover = world.guid
        """Whose moves the bot reports."""
        self._mover = pack_guid(world.guid) if build.moves_name_mover else b""
        self._pack = info_writer(build)
        self._has_more = self.flag.falling | self.flag.swimming | self.flag.on_transport

    @property
    def presence(self) -> Presence:
        return self._presence

    @property
    def gait(self) -> Gait:
        return self._gait

    @property
    def ready(self) -> bool:
        """Whether the server has placed the bot, and listens to its movement."""
        return self._presence is Presence.PRESENT

    @property
    def has_control(self) -> bool:
        """False while the server has taken it away, as in a fear."""
        return self._has_control

    @property
    def is_free(self) -> bool:
        """Whether nothing but a root keeps the bot from running."""
        return self._presence is Presence.PRESENT and self._has_control and self._gait in _FREE

    def apply(self, change: Change, jump: Jump | None = None) -> None:
        """The one place where the state changes. `jump` goes with a leap or a knockback."""
        self._presence = PRESENCE[self._presence].get(change, self._presence)
        if (gait := GAIT[self._gait].get(change)) is not None:
            self._gait, self.point = gait, self.point
            self.jump, self.fall_time = jump, 0
            flag = self.flag
            runs = gait is Gait.RUNNING or (change is Change.LEAP and self.flags & flag.forward)
            self.flags &= ~(flag.forward | flag.falling | flag.falling_far)
            if runs:
                self.flags |= flag.forward
            if gait is Gait.FALLING:
                self.flags = self.flags & ~flag.swimming | flag.falling
        if change is Change.NEW_MAP:
            self.transfers += 1
            self.acknowledged += 1
        elif change is Change.CREATED:
            self.teleports += 1
        while change in _GETTING_READY and self.ready and self._when_ready:
            self._when_ready.popleft()()

    def set_control(self, on: bool) -> None:
        self._has_control = on
        if not on:
            self.apply(Change.STOP)

    def set_flags(self, flags: int, on: bool) -> None:
        """Those that do not follow from the gait, such as a root or swimming."""
        self.flags = self.flags | flags if on else self.flags & ~flags

    @property
    def point(self) -> Point:
        if self.coast is None:
            return self._point if self.seat is None else self._carried(self.seat)[:3]
        since, until, dx, dy, dz = self.coast
        x, y, z = self._point
        now = self._session.now()
        time = (now if now < until else until) - since
        return (x + dx * time, y + dy * time, z + dz * time)

    @point.setter
    def point(self, point: Point) -> None:
        self._point, self.coast = point, None

    @property
    def facing(self) -> float:
        return self._facing if self.seat is None else self._carried(self.seat)[3]

    @facing.setter
    def facing(self, facing: float) -> None:
        if self.seat is not None:
            self.seat = self.seat.turned(facing - self.facing)
        self._facing = facing

    def _carried(self, seat: Seat) -> tuple[float, float, float, float]:
        return seat.pose(self._session.now(), self.map) or (*self._point, self._facing)

    def set_seat(self, seat: Seat | None) -> None:
        """Step onto a transport, or off it. The bot stays where it is."""
        self._point, self._facing, self.coast = self.point, self.facing, None
        self.seat = seat
        self.set_flags(self.flag.on_transport, seat is not None)

    def steer(self, at: Position, speeds: dict[str, float]) -> None:
        """Stand for the vehicle that the bot sits on, which is at this place."""
        assert self.seat is not None
        self.driver = Driver(self.flags, self.speeds, self.seat)
        self._set_mover(self.seat.ship.guid)
        self.set_seat(None)
        self.point, self.facing, self.flags, self.speeds = at.point, at.facing, 0, speeds
        self._has_control = True
        self.acknowledge("CMSG_SET_ACTIVE_MOVER")

    def let_go(self) -> None:
        """Be the character again, in its seat. The server has yet to give it control."""
        if (driver := self.driver) is not None:
            self.set_control(False)
            vehicle, self.driver = self.mover, None
            self._set_mover(self._world.guid)
            self._announce(LET_GO, vehicle)
            self.flags, self.speeds = driver.flags, driver.speeds
            self.set_seat(driver.seat)

    def _set_mover(self, guid: int) -> None:
        self.mover, self._mover = guid, pack_guid(guid)

    def acknowledge_as_driver(self, name: str, /, **fields: Any) -> None:
        assert self.driver is not None
        aboard = self.driver.seat.on_the_wire(self._session.now())
        info = self.info()._replace(flags=self.driver.flags, transport=aboard)
        self.acknowledge(name, guid=self._world.guid, info=info, **fields)

    @property
    def position(self) -> Position:
        return Position(self.map, *self.point, self.facing)

    @property
    def rooted(self) -> bool:
        return bool(self.flags & self.flag.root)

    @property
    def walks_on_water(self) -> bool:
        return bool(self.flags & self.flag.water_walking)

    @property
    def is_swimming(self) -> bool:
        return bool(self.flags & self.flag.swimming)

    def info(self, fall_time: int = 0) -> MovementInfo:
        return MovementInfo(
            self.flags,
            0,
            self._session.client_time(),
            *self.point,
            self.facing,
            fall_time or self.fall_time,
            transport=self.seat and self.seat.on_the_wire(self._session.now()),
            pitch=self.pitch if self.is_swimming else None,
            jump=self.jump,
        )

    def report(self, name: str, fall_time: int = 0) -> None:
        """Send a movement message with the present position. A landing has its `fall_time`."""
        session = self._session
        self.moves += 1
        if not (self.flags & self._has_more or fall_time):
            x, y, z = self.point
            info = self._pack(self.flags, session.client_time(), x, y, z, self._facing)
            session.write(MOVES[name], self._mover + info)
        else:
            session.send(name, guid=self.mover, info=self.info(fall_time))

    def place(self, map: int, at: Any, *, teleported: bool = False) -> None:
        """Stand where the server says. `at` has x, y, z and facing."""
        check_place(at.x, at.y, at.z, at.facing)
        if teleported or map != self.map:
            self.let_go()
        self.set_seat(None)
        self.map, self.point, self.facing = map, (at.x, at.y, at.z), at.facing
        self.set_flags(self.flag.swimming, False)
        if isinstance(at, MovementInfo):
            self.set_seat(self._world.ships.seat(at.transport))
        self.jumped_at = self._session.stamp()
        self.moves += 1
        self.teleports += teleported
        self.apply(Change.PLACED)

    def check_in_world(self) -> None:
        self._session.check_open()
        if self._presence is Presence.LOGGED_OUT:
            raise ActionError("The bot has logged out.")

    def when_ready(self, action: Callable[[], object]) -> None:
        if self.ready:
            action()
        else:
            self._when_ready.append(action)

    def acknowledge(self, name: str, /, **fields: Any) -> None:
        """vmangos empties its movement queue at the end of map entry, so an early ack is held."""
        self.acknowledged += 1
        self.moves += 1
        self.when_ready(partial(self._session.send, name, **{"guid": self.mover, **fields}))

    async def wait_ready(self, timeout: float | None = None) -> None:
        while not self.ready:
            placed = self._session.loop.create_future()
            self.when_ready(partial(settle, placed))
            await self._session.wait(placed, "the server to place the bot in the world", timeout)
