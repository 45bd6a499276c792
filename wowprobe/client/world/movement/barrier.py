"""Waiting on the server's own order: until it has read what we sent, and has told us the effect.

A marker is a request that changes nothing and is always answered. Its answer shows that all
before it in the same queue has been handled. Most cores have one queue. vmangos has several, and
runs GM commands on its world thread just before that thread's queue.

Changed fields come by another road, with the map's tick. So we change one field of our own, the
unused half of the action bars' byte, and wait to be told of it: what changed before has then come.
"""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from wowprobe.client.stream import settle
from wowprobe.client.throttle import Throttle
from wowprobe.client.world.subject import Subject, family, handles
from wowprobe.errors import DeadlineError, DisconnectedError

if TYPE_CHECKING:
    from wowprobe.client.world import World

Then = Callable[[], object]
_Step = Callable[[Then], None]

_MAP, _WORLD, _MOVEMENT = "CMSG_PLAYED_TIME", "CMSG_REQUEST_RAID_INFO", "CMSG_ATTACKSWING"
"""Markers, by the queue that vmangos puts them in."""
_NOBODY = 0xF130_FFFF_FFFF_FFFF
"""A creature's guid that no server gives out."""
_ECHOES = 16
_MOST_OPEN = 1000
_MOST_ROUNDS = 4
"""What we acknowledge may set off more, such as a ghost's teleport. A bounce would never end."""


class Barrier(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.handled_until = -math.inf
        """The server has handled all that was sent before this time."""
        self.swing_was_marker = False
        """Whether the latest SMSG_ATTACKSTOP was only the answer to a marker."""
        self._moves_read = self._teleports_seen = 0
        self._markers: list[tuple[str, Then]] = []
        self._echoes: list[tuple[int, list[Then]]] = []
        self._maybe_lost = 0
        self._throttle = Throttle(world.session.core.limits.requests * 4 // 5)

    async def catch_up(self) -> None:
        """Wait until a request that is sent now cannot overtake the bot's movement."""
        body = self._world.body
        body.check_in_world()
        await body.wait_ready()
        if self._session.core.timing.several_queues and body.moves != self._moves_read:
            await self.read()

    async def read(self) -> None:
        """Wait until the server has acted on all that was sent, and any teleport is complete."""
        await self._until_calm(self._reading())

    async def settle(self, *, sight: bool = True, answered: bool = False) -> None:
        """As `read`, and until the changed fields have come.

        With `sight`, so have the objects around the place that the bot was teleported to.
        `answered` says that the latest request has had its answer, which serves as a first marker.
        """
        timing, last = self._session.core.timing, self._mark_last
        first: list[_Step] = [self._mark_all, last] if timing.several_queues else []
        await self._until_calm([*first, self._echo, last], skip=1 if answered and first else 0)
        if sight:
            await self.look_around()

    async def look_around(self) -> None:
        """What `sight` adds to a `settle`, for one that has gone without."""
        timing = self._session.core.timing
        if (teleports := self._world.body.teleports) != self._teleports_seen:
            if timing.sight_on_request:
                self._session.send("CMSG_FAR_SIGHT")
            await self._take([*[self._echo] * timing.updates_until_sight, self._mark_last])
            self._teleports_seen = teleports

    async def settle_within(self, seconds: float | None) -> None:
        try:
            async with asyncio.timeout(seconds) as deadline:
                await self.settle()
        except TimeoutError:
            if not deadline.expired():
                raise
            late = f"Waited {seconds:g} s for the server to handle what we sent."
            raise DeadlineError(late) from None

    async def round_trip(self) -> None:
        await self._take([partial(self._mark, [_MAP])])

    def after_read(self, then: Then) -> None:
        """Call `then` once the server has read all that was sent, and never during a transfer."""
        body, steps = self._world.body, deque(self._reading())
        done = self._progress()

        def advance() -> None:
            if steps:
                steps.popleft()(lambda: body.when_ready(advance))
            else:
                done()
                then()

        body.when_ready(advance)

    def after_transfer(self, then: Then) -> None:
        """One round trip on a new map.

        A marker that met the transfer is answered late, or dropped. The answer to a different
        request shows that any still open will not be answered.
        """
        if self._echoes:
            self._send_echo(self._echoes[-1][0])
        if self._session.offline:
            then()
        elif self._markers:
            self._markers.append(("", then))
            self._maybe_lost += 1
            self._session.send("CMSG_NAME_QUERY", guid=self._world.guid)
        else:  # past the throttle, which would hold it until the bot is ready, and so for ever
            self._markers.append((_MAP, then))
            self._session.send(_MAP)

    def notice(self) -> None:
        """The bot's own fields have come."""
        if self._echoes:
            sent, shown = [number for number, _ in self._echoes], self._bars() >> 4
            count = sent.index(shown) + 1 if shown in sent else 0
            came, self._echoes = self._echoes[:count], self._echoes[count:]
            for then in (then for _, waiting in came for then in waiting):
                then()

    def _reading(self) -> list[_Step]:
        # What a request leaves to the end of vmangos's tick is done before a second round.
        return [self._mark_all] * (2 if self._session.core.timing.several_queues else 1)

    def _progress(self) -> Then:
        """What to call once all that is sent by now has been read."""
        started, moves = self._session.stamp(), self._world.body.moves

        def done() -> None:
            self.handled_until = max(self.handled_until, started)
            self._moves_read = max(self._moves_read, moves)

        return done

    async def _until_calm(self, steps: Sequence[_Step], skip: int = 0) -> None:
        """From the start again after each acknowledgement. At first, `skip` steps are left out."""
        body = self._world.body
        if body.moves != self._moves_read:
            skip = 0
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            await body.wait_ready()
            acknowledged, done = body.acknowledged, self._progress()
            for step in steps[skip:]:
                await self._take([step])
                if rounds_left and body.acknowledged != acknowledged:
                    break
            else:
                if not skip:  # an answer speaks for its own queue only
                    done()
                return
            skip = 0

    async def _take(self, steps: Sequence[_Step]) -> None:
        """Each step has a deadline of its own, so a slow server is not taken for a dead one."""
        session, body = self._session, self._world.body
        for step in steps:
            session.check_open()
            await body.wait_ready()
            passed = session.loop.create_future()
            step(partial(settle, passed))
            await session.wait(passed, "the server to handle what we sent")
        await body.wait_ready()

    def _mark_all(self, then: Then) -> None:
        timing, markers = self._session.core.timing, [_MAP]
        if timing.several_queues:
            markers.append(_WORLD)
        if timing.movement_queue_lags and self._world.body.moves != self._moves_read:
            markers.append(_MOVEMENT)
        self._mark(markers, then)

    def _mark_last(self, then: Then) -> None:
        """One tick's changes may be several messages, so a marker follows the echo."""
        self._mark([_WORLD if self._session.core.timing.several_queues else _MAP], then)

    def _mark(self, markers: Sequence[str], then: Then) -> None:
        session, unanswered = self._session, set(markers)

        def answered(marker: str) -> None:
            unanswered.remove(marker)
            if not unanswered:
                then()

        def send() -> None:
            if len(self._markers) >= _MOST_OPEN:
                silence = f"The server left {_MOST_OPEN:,} requests unanswered."
                session.close(DisconnectedError(silence))
                return
            for marker in markers:
                session.send(marker, **({"guid": _NOBODY} if marker == _MOVEMENT else {}))
                self._markers.append((marker, partial(answered, marker)))

        self._in_turn(send, then)

    def _echo(self, then: Then) -> None:
        def send() -> None:
            if len(self._echoes) == _ECHOES - 1:  # one more would look like the value shown
                self._echoes[0][1].append(partial(self._echo, then))
                return
            latest = self._echoes[-1][0] if self._echoes else self._bars() >> 4
            self._echoes.append(((latest + 1) % _ECHOES, [then]))
            self._send_echo(self._echoes[-1][0])

        self._in_turn(send, then)

    def _in_turn(self, send: Then, offline: Then) -> None:
        session = self._session
        if session.offline:
            offline()
        elif delay := self._throttle.delay(session.now()):
            session.later(delay, self._world.body.when_ready, send)
        else:
            send()

    def _send_echo(self, number: int) -> None:
        self._session.send("CMSG_SET_ACTIONBAR_TOGGLES", bars=number << 4 | self._bars() & 0xF)

    def _bars(self) -> int:
        return self._world.own_fields.get(self._world.at.player_bytes, 0) >> 16 & 0xFF

    def _answered(self, marker: str) -> bool:
        for index, (sent, then) in enumerate(self._markers):
            if sent == marker:
                del self._markers[index]
                then()
                return True
        return False

    def _on_marker(self, message: Any, marker: str) -> None:
        self._answered(marker)

    @handles("SMSG_ATTACKSTOP")
    def _on_swing(self, stop: Any) -> None:
        at_nobody = stop.attacker == self._world.guid and not stop.victim
        self.swing_was_marker = at_nobody and self._answered(_MOVEMENT)

    @handles("SMSG_NAME_QUERY_RESPONSE")
    def _on_name(self, message: Any) -> None:
        if self._maybe_lost and message.guid == self._world.guid:
            self._maybe_lost -= 1
            lost, self._markers = self._markers, []
            for _, then in lost:
                then()

    _handlers = (
        *family(_on_marker, {"SMSG_PLAYED_TIME": _MAP, "SMSG_RAID_INSTANCE_INFO": _WORLD}),
    )
