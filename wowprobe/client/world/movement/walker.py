"""Running and swimming in straight lines, with the messages that the game sends."""

import asyncio
import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from wowprobe.client.events import Arrived, Carried, Died, KnockedBack, PutBack, Teleported
from wowprobe.client.requests import cannot
from wowprobe.client.ticker import TICK, ticker
from wowprobe.client.world.movement.body import HEARTBEAT, Coast
from wowprobe.client.world.movement.legs import Leg, Way
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError, DeadlineError, InputError, WowprobeError
from wowprobe.log import log
from wowprobe.position import Point

if TYPE_CHECKING:
    from wowprobe.client.world import World

WalkEnd = Arrived | Teleported | PutBack | KnockedBack | Carried | Died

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
_LEAST_PITCH = 0.05
"""Radians. A smaller change is not reported."""


class Walker(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._body, self._checker = world.body, world.checker
        self._ticker = ticker()
        self._route: deque[Leg] = deque()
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
        body, terrain = self._body, self._world.ground.terrain
        if terrain is None:
            raise InputError(
                "Without z the bot follows the terrain, and no game data is set. Give z as well, "
                "or give --data (data= in Python) a server's data folder or the game's folder."
            )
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
        end = await self.follow(map(Leg, route), timeout, sight=sight)
        if isinstance(end, Arrived):
            self._session.emit(end)
        return end

    async def follow(
        self, legs: Iterable[Leg], timeout: float | None = None, *, sight: bool = True
    ) -> WalkEnd:
        """As `walk`, but the arrival is no event, since a journey may go on from there."""
        session, body = self._session, self._body
        session.check_open()
        await body.wait_ready()
        if self._end is not None and self._end.cancelled():  # its task has yet to notice
            self._finish()
        elif self._end is not None:
            raise ActionError("The bot is already walking. Wait for that walk, or cancel it.")
        self.check_can_leave("walk")
        self._route, self._moved_by, self._stuck_since = deque(legs), None, None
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
        return self._moved_by or Arrived(body.position)

    def check_can_leave(self, doing: str) -> None:
        body = self._body
        if body.gait is Gait.DEAD:
            raise cannot(doing, "the bot is dead")
        if body.seat is not None and body.seat.is_on_vehicle:
            raise cannot(doing, "the bot is a passenger of a vehicle")
        if body.seat is not None and body.seat.ship.is_under_way(self._session.now()):
            raise cannot(doing, "the bot is on a transport that is under way")

    def face(self, x: float, y: float) -> None:
        """Turn towards a point."""
        if self._turn(x, y):
            self._body.report("MSG_MOVE_SET_FACING")

    def _turn(self, x: float, y: float) -> bool:
        body = self._body
        dx, dy = x - body.point[0], y - body.point[1]
        facing = math.atan2(dy, dx) % math.tau
        turns = math.hypot(dx, dy) > _THERE and abs(facing - body.facing) > _THERE
        if turns:
            body.facing = facing
        return turns

    def die(self) -> None:
        body = self._body
        self._world.air.come_down(interrupts=False)
        self.interrupt(Died(body.position))
        body.apply(Change.DIE)

    def rise(self) -> None:
        if self._body.gait is Gait.DEAD:
            self._body.apply(Change.RISE)
            self._checker.after_jump()

    def run_on(self, now: float) -> None:
        """The bot is landing. If the leap was a leg of a walk, that goes on without a stop."""
        if self._route and not self._body.rooted:
            self._body.apply(Change.RUN)
            self._moved_at = self._reported_at = now
            self._stuck_since = None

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
        speed = body.speeds.get("swim" if body.is_swimming else "run", 0.0)
        if not (body.is_free and _SLOWEST < speed < math.inf):
            self._wait(now)
        elif body.gait is Gait.RUNNING:
            if self._run(now, speed):
                return self._set_out(now)
        elif len(route) <= 1 and (not route or math.dist(body.point, route[0].end) < _THERE):
            self._finish()
        elif body.rooted:
            self._wait(now)
        else:
            if body.seat is not None:
                body.set_seat(None)
            self.face(*route[0].end[:2])
            body.apply(Change.RUN)
            self._moved_at = self._reported_at = now
            self._stuck_since = None
            body.report("MSG_MOVE_START_FORWARD")
            return self._set_out(now)
        return None

    def _run(self, now: float, speed: float) -> bool:
        """One step, checked against the volumes. Says whether the bot runs on."""
        body, route = self._body, self._route
        stride = speed * min(now - self._moved_at, _LONGEST_STEP)
        self._moved_at = now
        way = Way.SWIM if body.is_swimming else Way.RUN
        turned, runs_on = self._turn(*route[0].end[:2]), True
        while route[0].way is way:
            if (left := math.dist(body.point, route[0].end)) > stride + _THERE:
                runs_on = self._checker.advance(self._ahead(stride / left), speed)
                break
            if not (runs_on := self._checker.advance(route[0].end, speed)):
                break
            route.popleft()
            if not route:
                self._finish()
                return False
            stride = max(stride - left, 0.0)
            turned |= self._turn(*route[0].end[:2])
        # Not at the corner itself, where the bot was earlier than the message's time would say.
        if turned and body.gait is Gait.RUNNING:
            body.report("MSG_MOVE_SET_FACING")
        return runs_on

    def _set_out(self, now: float) -> float | None:
        """Move in the way that the present leg asks for: leap, enter the water or leave it."""
        body, (end, way) = self._body, self._route[0]
        swims = way is Way.SWIM
        # The bot straightens up before it leaves the water: vmangos keeps the last pitch that it
        # was told, and would go on reckoning with it on land.
        pitch = self._slope(end) if swims else 0.0
        if body.is_swimming and abs(pitch - body.pitch) > _LEAST_PITCH:
            body.pitch = pitch
            body.report("MSG_MOVE_SET_PITCH")
        if swims != body.is_swimming:
            body.set_flags(body.flag.swimming, swims)
            body.pitch = pitch
            body.report("MSG_MOVE_START_SWIM" if swims else "MSG_MOVE_STOP_SWIM")
        if way is Way.JUMP or way is Way.FALL:
            self._route[0] = Leg(end)
            self._world.air.leap_to(end, jumps=way is Way.JUMP)
            return None
        speed = body.speeds.get("swim" if swims else "run", 0.0)
        return self._look_ahead(now, speed) if _SLOWEST < speed < math.inf else None

    def _slope(self, to: Point) -> float:
        here = self._body.point
        return math.atan2(to[2] - here[2], math.dist(here[:2], to[:2]))

    def _look_ahead(self, now: float, speed: float) -> float | None:
        """Report if that is due. If the steps to come have no volume to check, skip their ticks."""
        body, checker = self._body, self._checker
        here = body.point
        left = math.dist(here, self._route[0].end)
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
        (x, y, z), (to_x, to_y, to_z) = self._body.point, self._route[0].end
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
