"""Jumping, falling and being knocked back."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from wowprobe.client.events import KnockedBack, Landed
from wowprobe.client.requests import cannot
from wowprobe.client.ticker import TICK, ticker
from wowprobe.client.world.movement.arc import (
    JUMP_SPEED,
    SLOW_FALL_SPEED,
    TERMINAL_SPEED,
    Arc,
)
from wowprobe.client.world.movement.body import HEARTBEAT
from wowprobe.client.world.movement.ground import NOISE, Footing
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError, ProtocolError
from wowprobe.log import log
from wowprobe.position import Point
from wowprobe.protocol.movement_info import Jump

if TYPE_CHECKING:
    from wowprobe.client.world import World
    from wowprobe.client.world.movement.body import Body

_LONGEST_THROW = 10.0
"""Seconds, for a knockback that finds no floor sooner."""
_SAMPLE, _MOST_SAMPLES = 0.5, 200
"""The floor is looked for every half yard."""
_FAR_BELOW = 1 / 9
"""Yards under its start from which a jump counts as a far fall. A plain fall does after 0.5 s."""


class _Flight(NamedTuple):
    began: float
    start: Point
    jump: Jump
    arc: Arc
    reach: float
    floor: Footing
    duration: float
    is_knockback: bool

    def point(self, time: float) -> Point:
        (x, y, _), reach = self.start, min(self.arc.xy_speed * time, self.reach)
        z = self.floor.z if time >= self.duration else self.arc.height(time)
        return (x + self.jump.cos * reach, y + self.jump.sin * reach, z)


class Air(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._flight: _Flight | None = None
        self._reported_at = 0.0
        world.session.on_close.append(lambda: ticker().remove(self.fly))

    async def jump(self, *, forward: bool) -> None:
        body = await self._get_ready("jump")
        if body.is_swimming:
            raise cannot("jump", "the bot is swimming")
        jump = self._heading(JUMP_SPEED, body.speeds["run"] if forward else 0.0)
        reach, floor = self._landing(jump, Footing(body.point[2]))
        if forward:
            body.apply(Change.RUN)
            body.report("MSG_MOVE_START_FORWARD")
        self._take_off(jump, reach, floor)
        await self._until_down()

    async def fall(self, z: float | None) -> None:
        body = await self._get_ready("fall")
        floor = self._floor(body.point) if z is None else Footing(z)
        if floor is None:
            raise InputError(
                f"No floor is known under {body.position}. Give z, or give --data (data= in "
                "Python) a server's data folder, with maps/ or mmaps/."
            )
        if z is not None and z > body.point[2]:
            raise InputError(f"Cannot fall up, from a height of {body.point[2]:.1f} to {z:g}.")
        if floor.z < body.point[2]:
            self._take_off(self._heading(0.0, 0.0), 0.0, floor)
            await self._until_down()

    def leap_to(self, end: Point, *, jumps: bool) -> None:
        """A leg of a walk. The bot may land short of its end, at the same height."""
        body = self._world.body
        jump = self._heading(JUMP_SPEED if jumps else 0.0, body.speeds["run"])
        self._take_off(jump, math.dist(body.point[:2], end[:2]), Footing(end[2]))

    def come_down(self, *, interrupts: bool = True) -> None:
        """At once, since the bot is rooted or dead."""
        body, flight = self._world.body, self._flight
        if flight is not None and body.gait is Gait.FALLING:
            body.point = (*body.point[:2], flight.floor.z)
            self._land(flight, interrupts=interrupts, runs_on=False)

    def fly(self, now: float) -> None:
        body, flight = self._world.body, self._flight
        if flight is None or body.gait is not Gait.FALLING or not body.ready:  # it was cut short
            self._end()
            return
        time = min(max(now - flight.began, 0.0), flight.duration)
        end = flight.point(time)
        body.fall_time = int(time * 1000)
        is_far = end[2] < flight.start[2] - _FAR_BELOW if flight.jump.z_speed else time >= HEARTBEAT
        body.set_flags(body.flag.falling_far, is_far)
        if not self._world.checker.advance(end, flight.arc.xy_speed):
            return
        if time >= flight.duration:
            self._land(flight)
        elif now >= self._reported_at + HEARTBEAT - TICK / 2:
            self._reported_at = now
            body.report("MSG_MOVE_HEARTBEAT")

    @handles("SMSG_MOVE_KNOCK_BACK")
    def _on_knockback(self, message: Any) -> None:
        body = self._world.body
        if message.guid != self._world.body.mover:
            return
        jump = Jump(message.z_speed, message.cos, message.sin, message.xy_speed)
        if not all(abs(value) < 10_000 for value in jump):
            raise ProtocolError("The server's knockback is out of all range.")
        in_air = self._flight if body.gait is Gait.FALLING else None
        level = in_air.floor if in_air else Footing(body.point[2], body.is_swimming)
        reach, floor = self._landing(jump, level)
        body.set_seat(None)
        body.apply(Change.KNOCKBACK, jump)
        body.acknowledge("CMSG_MOVE_KNOCK_BACK_ACK", counter=message.counter, info=body.info())
        self._begin(jump, reach, floor, is_knockback=True)

    async def _get_ready(self, doing: str) -> "Body":
        body, walker = self._world.body, self._world.walker
        body.check_in_world()
        await body.wait_ready()
        walker.check_can_leave(doing)
        if walker.busy or not body.is_free or body.rooted:
            raise cannot(doing, "the bot is rooted" if body.rooted else "the bot is on the move")
        if body.seat is not None:
            raise cannot(doing, "the bot is on a transport")
        return body

    async def _until_down(self) -> None:
        while self._flight is not None:
            await self._session.sleep(TICK)

    def _heading(self, up_speed: float, xy_speed: float) -> Jump:
        facing = self._world.body.facing
        return Jump(-up_speed, math.cos(facing), math.sin(facing), xy_speed)

    def _arc(self, jump: Jump) -> Arc:
        body = self._world.body
        terminal = SLOW_FALL_SPEED if body.flags & body.flag.safe_fall else TERMINAL_SPEED
        return Arc(body.point[2], -jump.z_speed, jump.xy_speed, terminal)

    def _floor(self, point: Point) -> Footing | None:
        body = self._world.body
        return self._world.ground.under(body.map, point, on_water=body.walks_on_water)

    def _landing(self, jump: Jump, level: Footing) -> tuple[float, Footing]:
        """How far the jump gets, and onto what. Where no floor is known, it is all at `level`."""
        body, ground, arc = self._world.body, self._world.ground, self._arc(jump)
        x, y, _ = start = body.point
        found = {0.0: level}

        def floors() -> Iterator[tuple[float, float | None]]:
            farthest = arc.xy_speed * _LONGEST_THROW
            step = max(_SAMPLE, farthest / _MOST_SAMPLES)
            for distance in (step * n for n in range(1, int(farthest / step) + 1)):
                z = arc.height(max(distance - step, 0.0) / arc.xy_speed)
                floor = self._floor((x + jump.cos * distance, y + jump.sin * distance, z))
                found[distance] = floor or level
                yield distance, floor.z if floor else None

        try:
            is_known = ground.has_mesh(body.map, start) or ground.is_on_terrain(body.map, start)
            if is_known and (below := self._floor(start)):
                if below.z < level.z - NOISE:
                    found[0.0] = below
                reach = arc.landing(floors(), found[0.0].z).reach
                return reach, found[reach]
        except InputError as error:  # a knockback has to be acknowledged all the same
            log.warning("Landing on the level, as the floor cannot be read", reason=str(error))
        return arc.xy_speed * _LONGEST_THROW, level

    def _take_off(self, jump: Jump, reach: float, floor: Footing) -> None:
        body = self._world.body
        body.apply(Change.LEAP, jump)
        body.report("MSG_MOVE_JUMP" if jump.z_speed else "MSG_MOVE_HEARTBEAT")
        self._begin(jump, reach, floor, is_knockback=False)

    def _begin(self, jump: Jump, reach: float, floor: Footing, *, is_knockback: bool) -> None:
        arc, start = self._arc(jump), self._world.body.point
        duration = arc.time_down_to(floor.z)
        if is_knockback:
            duration = min(duration, _LONGEST_THROW)
        now = self._reported_at = self._session.now()
        self._flight = _Flight(now, start, jump, arc, reach, floor, duration, is_knockback)
        if not self._session.offline:  # a replay has its own clock
            ticker().add(self.fly, on_error=self._fail)

    def _land(self, flight: _Flight, *, interrupts: bool = True, runs_on: bool = True) -> None:
        body, walker = self._world.body, self._world.walker
        fall_time = body.fall_time
        self._end()
        body.apply(Change.STOP)
        if runs_on and not flight.is_knockback:
            walker.run_on(self._session.now())
        body.set_flags(body.flag.swimming, flight.floor.swims)
        body.pitch = 0.0
        body.report(
            "MSG_MOVE_START_SWIM" if flight.floor.swims else "MSG_MOVE_FALL_LAND", fall_time
        )
        if flight.is_knockback:
            event = KnockedBack(body.position)
            if interrupts:
                walker.interrupt(event)
            self._session.emit(event)
        else:
            self._session.emit(Landed(body.position, fall_time / 1000))

    def _end(self) -> None:
        ticker().remove(self.fly)
        self._flight = None

    def _fail(self, error: Exception) -> None:
        self._flight = None
        self._world.walker.fail(error)
