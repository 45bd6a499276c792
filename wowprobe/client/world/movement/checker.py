"""Checks the bot's path against AreaTrigger.dbc, and sends CMSG_AREATRIGGER.

A server tests the trigger against the position that it has stored, and vmangos may read it before
the movement that came ahead of it. At running speed the position before is within its tolerance of
5 yd. Faster, or just after a teleport, the bot halts until the server has caught up.
"""

from typing import TYPE_CHECKING, Literal

from wowprobe.client.events import TriggerSent
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject
from wowprobe.log import log
from wowprobe.position import Point
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.volume import AreaTrigger

if TYPE_CHECKING:
    from wowprobe.client.world import World

Mode = Literal["off", "as the game", "halt first"]
"""With the last, the server has the bot inside before each trigger, at any speed."""

_SAFE_SPEED = 7.7
"""Yards a second. With a report every 0.2 s near a volume, this allows the server 0.4 s of lag."""

_TELEPORT_LAG = 1.0
"""Seconds after which the server has surely read the acknowledgement of a teleport."""


class Checker(Subject):
    def __init__(self, world: "World", latch: ExitLatch) -> None:
        super().__init__(world)
        self.latch = latch
        self.mode: Mode = "as the game"
        self.sent = 0
        """How many triggers."""
        self._unsent = False
        self._halts = 0

    def advance(self, end: Point, speed: float) -> bool:
        """Move the body to `end`, or only as far as the first entry. Says if it got there."""
        body = self._world.body
        if self._unsent:
            self._drop_unsent()
        entry = self.latch.sweep(body.map, body.point, end)
        if entry is None or self.mode == "off":
            body.point = end
            return True
        body.point = entry.point
        caught_up = (
            self._world.barrier.handled_until > body.jumped_at
            or self._session.now() - body.jumped_at > _TELEPORT_LAG
        )
        is_safe = caught_up and speed <= _SAFE_SPEED and self.mode != "halt first"
        if is_safe or body.gait is Gait.FALLING:
            self._send(entry.trigger)
        else:
            self._halt(entry.trigger, report=True)
        return False

    def clear_part(self, end: Point) -> float:
        """The fraction of the way from here to `end` that enters no volume."""
        body, latch = self._world.body, self.latch
        start, clear = body.point, 1.0
        for row in latch.table.near(body.map, start, end):
            if row is not latch.held and (span := row.crossing(start, end)):
                clear = min(clear, span[0])
        return clear

    def after_jump(self) -> None:
        """The server has moved the bot. A teleport is no step: only its end is checked."""
        body = self._world.body
        self._drop_unsent()
        if body.ready and self.latch.step(body.map, *body.point) is not None and self.mode != "off":
            assert self.latch.held is not None
            self._halt(self.latch.held, report=False)

    def _drop_unsent(self) -> None:
        """The server has moved a halted bot. The trigger that it waited to send can fire again."""
        if self._unsent:
            self._unsent, self.latch.held = False, None

    def _halt(self, trigger: AreaTrigger, *, report: bool) -> None:
        body, barrier = self._world.body, self._world.barrier
        body.apply(Change.HALT)
        if report:
            body.report("MSG_MOVE_STOP")
        self._unsent = True
        self._halts += 1
        this = self._halts

        def still_here() -> bool:
            return this == self._halts and body.gait is Gait.HALTED

        def send() -> None:
            if still_here():
                self._unsent = False
                if self.mode != "off":
                    self._send(trigger)
                barrier.after_read(resume)

        def resume() -> None:
            if still_here():
                body.apply(Change.RESUME)

        barrier.after_read(send)

    def _send(self, trigger: AreaTrigger) -> None:
        body = self._world.body
        body.report("MSG_MOVE_HEARTBEAT")
        self._session.send("CMSG_AREATRIGGER", trigger=trigger.id)
        self.sent += 1
        x, y, z = (round(value, 2) for value in body.point)
        log.info("Entered an area trigger", trigger=trigger.id, map=body.map, x=x, y=y, z=z)
        self._session.emit(TriggerSent(trigger.id, body.position))
