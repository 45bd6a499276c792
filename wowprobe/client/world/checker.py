"""Checks the bot's path against AreaTrigger.dbc, and sends CMSG_AREATRIGGER.

A server tests the claim against the position that it has stored, and vmangos may read the claim
before the movement that came ahead of it. At running speed the position before is within its
5 yd of slack. Faster, or just after a teleport, the bot halts until the server has caught up.
"""

from typing import TYPE_CHECKING

from wowprobe.client.events import TriggerSent
from wowprobe.client.world.subject import Subject
from wowprobe.log import log
from wowprobe.position import Point
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.volume import AreaTrigger

if TYPE_CHECKING:
    from wowprobe.client.world import World

_SAFE_SPEED = 7.7
"""Yards a second. With a report every 0.2 s near a volume, this allows the server 0.4 s of lag."""

_TELEPORT_LAG = 1.0
"""Seconds after which the server has surely read the acknowledgement of a teleport."""


class Checker(Subject):
    def __init__(self, world: "World", latch: ExitLatch) -> None:
        super().__init__(world)
        self.latch = latch
        self.enabled = True
        self.always_halt = False
        """Wait for the server before each claim, so that nothing can overtake it."""
        self.claims = 0
        self.halted = False
        """Whether the bot has to stand still, as a claim waits for the server."""
        self._unsent = False
        self._halts = 0

    def advance(self, end: Point, speed: float) -> bool:
        """Move the body to `end`, or only as far as the first entry. Says if it got there."""
        body = self._world.body
        entry = self.latch.sweep(body.map, body.point, end)
        if entry is None or not self.enabled:
            body.point = end
            return True
        body.point = entry.point
        caught_up = (
            self._world.barrier.handled_until > body.jumped_at
            or self._session.now() - body.jumped_at > _TELEPORT_LAG
        )
        if body.jump is not None or (caught_up and speed <= _SAFE_SPEED and not self.always_halt):
            self._claim(entry.trigger)
        else:
            body.stand()
            body.report("MSG_MOVE_STOP")
            self._halt(entry.trigger)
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
        unsent = self.halted and self._unsent
        self.halted = False
        self._halts += 1
        if unsent:
            self.latch.held = None
        if body.ready and self.latch.step(body.map, *body.point) is not None and self.enabled:
            assert self.latch.held is not None
            self._halt(self.latch.held)

    def _halt(self, trigger: AreaTrigger) -> None:
        self.halted = self._unsent = True
        self._halts += 1
        this, barrier = self._halts, self._world.barrier
        jumped_at = self._world.body.jumped_at

        def still_here() -> bool:
            return this == self._halts and jumped_at == self._world.body.jumped_at

        def claim() -> None:
            if still_here():
                self._unsent = False
                if self.enabled:
                    self._claim(trigger)
                barrier.after_read(release)

        def release() -> None:
            if still_here():
                self.halted = False

        barrier.after_read(claim)

    def _claim(self, trigger: AreaTrigger) -> None:
        body = self._world.body
        body.report("MSG_MOVE_HEARTBEAT")
        self._session.send("CMSG_AREATRIGGER", trigger=trigger.id)
        self.claims += 1
        x, y, z = (round(value, 2) for value in body.point)
        log.info("Entered an area trigger", trigger=trigger.id, map=body.map, x=x, y=y, z=z)
        self._session.emit(TriggerSent(trigger.id, body.position))
