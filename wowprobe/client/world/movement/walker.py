"""Running in straight lines, with the messages that the game sends."""

import asyncio
import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from wowprobe.client.events import Arrived, Carried, KnockedBack, PutBack, Teleported
from wowprobe.client.ticker import TICK, ticker
from wowprobe.client.world.movement.body import Coast
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject
from wowprobe.dbc.terrain import Terrain
from wowprobe.errors import ActionError, DeadlineError, InputError, WowprobeError
from wowprobe.log import log
from wowprobe.position import Point

if TYPE_CHECKING:
    from wowprobe.client.world import World

WalkEnd = Arrived | Teleported | PutBack | KnockedBack | Carried

HEARTBEAT = 0.5
_HEARTBEAT_NEAR_TRIGGER = 0.2
_LOOK_AHEAD = 1.0
"""Seconds of running."""
_LONGEST_STEP = 0.5
"""Seconds. After a stall of this process the bot has fallen behind; it does not leap far."""
_LONGEST_COAST = 50.0
"""Yards."""
_SLOWEST = 0.01
"""Yards a second. Any slower is as good as rooted, and a walk would never end."""
_THERE = 1e-3
_OFF_GROUND = 5.0


class Walker(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._body, self._checker = world.body, world.checker
        self._ticker = ticker()
        self._route: deque[Point] = deque()
        self._end: asyncio.Future[WalkEnd | None] | None = None
        self._moved_at = self._reported_at = 0.0
        self._stuck_since: float | None = None
        self._moved_by: WalkEnd | None = None
        world.session.on_close.append(lambda: self._ticker.remove(self._tick))

    @property
    def busy(self) -> bool:
        return self._end is not None

    def over_ground(self, x: float, y: float) -> Iterator[Point]:
        """A route over the terrain, from where the bot is when the walk starts."""
        body, data = self._body, self._world.data
        if data is None:
            raise InputError(
                "Without z the bot follows the terrain, and no game data is set. Give z as well, "
                "or give --data (data= in Python) a server's data folder or the game's folder."
            )
        terrain = Terrain(data)
        route = terrain.route(body.map, body.point, x, y)
        ground = terrain.height(body.map, *body.point[:2])
        if ground is not None and abs(above := body.point[2] - ground) > _OFF_GROUND:
            why = "The bot is off the terrain and goes straight to it, as buildings are not known"
            log.warning(why, yards_above=round(above, 1))
        yield from route

    async def walk(
        self, route: Iterable[Point], timeout: float | None = None, *, sight: bool = True
    ) -> WalkEnd:
        """Run through these points. Ends at the last, or where the server moves the bot."""
        session, body = self._session, self._body
        session.check_open()
        await body.wait_ready()
        if self._end is not None and self._end.cancelled():  # its task has yet to notice
            self._finish()
        elif self._end is not None:
            raise ActionError("The bot is already walking. Wait for that walk, or cancel it.")
        self._route, self._moved_by, self._stuck_since = deque(route), None, None
        end = self._end = session.loop.create_future()
        sent = self._checker.sent
        try:
            self._ticker.add(self._tick, self._tick(session.now()) or 0.0, self.fail)
            # Without a timeout the deadline is on progress: see `_wait`.
            limit = math.inf if timeout is None else timeout
            await session.wait(end, "the walk to end", limit, self._where())
            if self._moved_by is None and self._checker.sent != sent:
                await self._world.barrier.settle(sight=sight)  # its answer is part of the walk
            await body.wait_ready()
        finally:
            if self._end is end:
                self._end = None
                self._finish()
        if self._moved_by is not None:
            return self._moved_by
        arrived = Arrived(body.position)
        session.emit(arrived)
        return arrived

    def face(self, x: float, y: float) -> None:
        """Turn towards a point."""
        body = self._body
        dx, dy = x - body.point[0], y - body.point[1]
        facing = math.atan2(dy, dx) % math.tau
        if math.hypot(dx, dy) > _THERE and abs(facing - body.facing) > _THERE:
            body.facing = facing
            body.report("MSG_MOVE_SET_FACING")

    def interrupt(self, by: WalkEnd) -> None:
        """The server has moved the bot, which ends a walk."""
        if self._end is not None and self._moved_by is None:
            self._moved_by = by
            self._finish()

    def give_up(self, error: Exception) -> None:
        """End a walk that is under way with this error."""
        self._finish(error)

    def fail(self, error: Exception) -> None:
        """A tick that moves the bot has raised this, and will not come again."""
        if not isinstance(error, WowprobeError):
            cause, error = error, WowprobeError(f"The walk broke off on a fault of ours: {error!r}")
            error.__cause__ = cause
        if self._end is not None and not self._end.done():
            self._end.set_exception(error)  # `walk` then stops the bot

    def catch_up(self) -> None:
        """Bring the position up to now, before the speed changes."""
        if self._route and self._body.gait is Gait.RUNNING:
            now = self._session.now()
            if self._body.coast is None:
                self._tick(now)
            if self._body.coast is not None:
                self._stop_coasting(now)
                self._ticker.add(self._tick, on_error=self.fail)

    def _tick(self, now: float) -> float | None:
        body, route = self._body, self._route
        if (coast := body.coast) is not None:
            if now < coast.until and body.ready:  # woken for a heartbeat
                self._reported_at = now
                body.report("MSG_MOVE_HEARTBEAT")
                return min(now + (HEARTBEAT - TICK / 2), coast.until)
            self._stop_coasting(now)
        speed = body.speeds["run"]
        if not (body.is_free and _SLOWEST < speed < math.inf):
            self._wait(now)
        elif body.gait is Gait.RUNNING:
            if self._run(now, speed):
                return self._look_ahead(now, speed)
        elif len(route) <= 1 and (not route or math.dist(body.point, route[0]) < _THERE):
            self._finish()
        elif body.rooted:
            self._wait(now)
        else:
            self.face(route[0][0], route[0][1])
            body.apply(Change.RUN)
            self._moved_at = self._reported_at = now
            self._stuck_since = None
            body.report("MSG_MOVE_START_FORWARD")
            return self._look_ahead(now, speed)
        return None

    def _run(self, now: float, speed: float) -> bool:
        """One step, checked against the volumes. Says whether the bot runs on."""
        body, route = self._body, self._route
        stride = speed * min(now - self._moved_at, _LONGEST_STEP)
        self._moved_at = now
        while (left := math.dist(body.point, route[0])) <= stride + _THERE:
            if not self._checker.advance(route[0], speed):
                return False
            route.popleft()
            if not route:
                self._finish()
                return False
            stride = max(stride - left, 0.0)
            self.face(route[0][0], route[0][1])
        return self._checker.advance(self._ahead(stride / left), speed)

    def _look_ahead(self, now: float, speed: float) -> float | None:
        """Report if that is due. If the steps to come have no volume to check, skip their ticks."""
        body, checker = self._body, self._checker
        here = body.point
        left = math.dist(here, self._route[0])
        if left <= _THERE:
            return None
        # Looking past a waypoint, along the same line, errs on the side of an extra heartbeat.
        margin = speed * _LOOK_AHEAD
        reach = min(left, _LONGEST_COAST) + margin
        free = reach * checker.clear_part(self._ahead(reach / left)) - margin
        interval = (HEARTBEAT if free > 0 else _HEARTBEAT_NEAR_TRIGGER) - TICK / 2
        if now >= self._reported_at + interval:
            self._reported_at = now
            body.report("MSG_MOVE_HEARTBEAT")
        if free <= 0 or checker.latch.held is not None:
            return None
        x, y, z = self._ahead(speed / left)
        body.coast = Coast(now, now + free / speed, x - here[0], y - here[1], z - here[2])
        return min(self._reported_at + interval, body.coast.until)

    def _stop_coasting(self, now: float) -> None:
        body = self._body
        assert body.coast is not None
        self._moved_at, body.point = min(now, body.coast.until), body.point

    def _ahead(self, fraction: float) -> Point:
        (x, y, z), (to_x, to_y, to_z) = self._body.point, self._route[0]
        return (x + (to_x - x) * fraction, y + (to_y - y) * fraction, z + (to_z - z) * fraction)

    def _wait(self, now: float) -> None:
        self._moved_at = now
        if self._stuck_since is None:
            self._stuck_since = now
        elif now - self._stuck_since > self._session.timeout:
            waited = f"{self._session.timeout:g} s"
            if self._body.gait is Gait.HALTED or not self._body.ready:
                self._finish(DeadlineError(f"Waited {waited} for the server during a walk."))
            else:
                self._finish(ActionError(f"The bot cannot move: it has been rooted for {waited}."))

    def _finish(self, error: Exception | None = None) -> None:
        body, end = self._body, self._end
        self._ticker.remove(self._tick)
        self._route.clear()
        if body.gait is Gait.RUNNING:
            body.apply(Change.STOP)
            if body.ready:
                body.report("MSG_MOVE_STOP")
        if end is not None and not end.done():
            if error is None:
                end.set_result(None)
            else:
                end.set_exception(error)

    def _where(self) -> Iterable[str]:
        yield f"the bot is at {self._body.position}"
