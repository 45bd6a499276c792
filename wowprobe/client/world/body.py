"""Where the bot is, and telling the server."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wowprobe.client.stream import settle
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError, ProtocolError
from wowprobe.position import Point, Position
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.protocol.movement_info import Jump, MovementInfo, info_writer, move_flags
from wowprobe.protocol.wire import pack_guid

if TYPE_CHECKING:
    from wowprobe.client.world import World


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


class Body(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        build = world.session.build
        self.map = 0
        self._point: Point = (0.0, 0.0, 0.0)
        self.coast: Coast | None = None
        """While this is set, `point` follows the clock. Setting `point` ends that."""
        self.facing = 0.0
        self.flags = 0
        self.flag = move_flags(build)
        self.jump: Jump | None = None
        self.fall_time = 0
        self.speeds: dict[str, float] = {"run": 7.0}
        self.ready = False
        """Whether the server has placed the bot, and listens to its movement."""
        self.held = False
        """Whether the server is moving the bot, or has taken control of it."""
        self.in_world = True
        """False once the bot has logged out."""
        self.moves = 0
        """How often the position has been reported, or set by the server."""
        self.acknowledged = 0
        """How many of the server's orders and teleports the bot has answered."""
        self.transfers = 0
        self.awaits_sight = False
        """Whether the objects around the end of a teleport may be yet to come."""
        self.jumped_at = -math.inf
        """When the server last moved the bot."""
        self._when_ready: deque[Callable[[], object]] = deque(maxlen=256)
        self._mover = pack_guid(world.guid) if build.moves_name_mover else b""
        self._pack = info_writer(build)

    @property
    def point(self) -> Point:
        if self.coast is None:
            return self._point
        since, until, dx, dy, dz = self.coast
        x, y, z = self._point
        now = self._session.now()
        time = (now if now < until else until) - since
        return (x + dx * time, y + dy * time, z + dz * time)

    @point.setter
    def point(self, point: Point) -> None:
        self._point, self.coast = point, None

    @property
    def position(self) -> Position:
        return Position(self.map, *self.point, self.facing)

    @property
    def rooted(self) -> bool:
        return bool(self.flags & self.flag.root)

    def info(self) -> MovementInfo:
        time = self._session.client_time()
        return MovementInfo(
            self.flags, 0, time, *self.point, self.facing, self.fall_time, jump=self.jump
        )

    def report(self, name: str) -> None:
        """Send a movement message with the present position."""
        session = self._session
        self.moves += 1
        if self.jump is None and not self.fall_time:
            x, y, z = self.point
            info = self._pack(self.flags, session.client_time(), x, y, z, self.facing)
            session.write(MOVES[name], self._mover + info)
        else:
            session.send(name, guid=self._world.guid, info=self.info())

    def place(self, map: int, at: Any) -> None:
        """Stand where the server says. `at` has x, y, z and facing."""
        check_place(at.x, at.y, at.z, at.facing)
        self.map, self.point, self.facing = map, (at.x, at.y, at.z), at.facing
        self.jumped_at = self._session.now()
        self.moves += 1
        self.stand()

    def stand(self) -> None:
        self.point = self.point
        self.flags &= ~(self.flag.forward | self.flag.falling)
        self.jump, self.fall_time = None, 0

    def check_in_world(self) -> None:
        self._session.check_open()
        if not self.in_world:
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
        self.when_ready(partial(self._session.send, name, guid=self._world.guid, **fields))

    def become_ready(self) -> None:
        self.ready = True
        while self.ready and self._when_ready:
            self._when_ready.popleft()()

    async def wait_ready(self, timeout: float | None = None) -> None:
        while not self.ready:
            placed = self._session.loop.create_future()
            self.when_ready(partial(settle, placed))
            await self._session.wait(placed, "the server to place the bot in the world", timeout)
