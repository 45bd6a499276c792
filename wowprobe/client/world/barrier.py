"""Waiting until the server has handled what we sent.

vmangos sorts messages into queues that it works off at different times. CMSG_PLAYED_TIME shares
its queue with CMSG_AREATRIGGER and chat, and changes nothing. After one round trip those have
been read. After a second, so has the movement queue, GM commands have run and a teleport has begun.
The other cores have one queue for all of these, and keep to its order.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from wowprobe.client.stream import settle
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import DisconnectedError

if TYPE_CHECKING:
    from wowprobe.client.world import World

_MOST_OPEN = 1000
_MOST_A_SECOND = 80
"""TrinityCore kicks at 100, which its tick of a millisecond puts within a script's reach."""


class Barrier(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.handled_until = -math.inf
        """The server has handled all that was sent before this time."""
        self._unanswered: deque[Callable[[], object]] = deque()
        self._maybe_lost = 0
        self._sent: deque[float] = deque(maxlen=_MOST_A_SECOND * world.session.build.caps_requests)

    def round_trip(self, then: Callable[[], object]) -> None:
        session, sent = self._session, self._sent
        if session.offline:
            then()
        elif len(self._unanswered) >= _MOST_OPEN:
            session.close(DisconnectedError(f"The server left {_MOST_OPEN:,} requests unanswered."))
        elif len(sent) == _MOST_A_SECOND and (early := sent[0] + 1 - session.now()) > 0:
            session.later(early, self.round_trip, then)
        else:
            sent.append(session.now())
            session.send("CMSG_PLAYED_TIME")
            self._unanswered.append(then)

    def after(
        self, then: Callable[[], object], trips: int = 2, unless: Callable[[], bool] = bool
    ) -> None:
        """Call `then` after so many round trips in turn, and never in the middle of a transfer.

        Once `unless` is true, the rest is left undone.
        """
        body, started = self._world.body, self._session.now()

        def step(left: int) -> None:
            if unless():
                return
            if left:
                self.round_trip(lambda: body.when_ready(lambda: step(left - 1)))
                return
            if trips > 1:
                self.handled_until = max(self.handled_until, started)
            then()

        body.when_ready(lambda: step(trips))

    async def wait(self, trips: int = 2, timeout: float | None = None) -> None:
        self._session.check_open()
        passed = self._session.loop.create_future()
        self.after(lambda: settle(passed), trips)
        await self._session.wait(passed, "the server to handle what we sent", timeout)

    def after_transfer(self, then: Callable[[], object]) -> None:
        """One round trip on a new map.

        vmangos answers a request that met a transfer late; other cores drop it. The answer to a
        different request shows that any still open will not be answered.
        """
        if not self._unanswered:
            self.round_trip(then)
            return
        self._unanswered.append(then)
        self._maybe_lost += 1
        self._session.send("CMSG_NAME_QUERY", guid=self._world.guid)

    @handles("SMSG_PLAYED_TIME")
    def _on_played_time(self, message: Any) -> None:
        if self._unanswered:
            self._unanswered.popleft()()

    @handles("SMSG_NAME_QUERY_RESPONSE")
    def _on_name(self, message: Any) -> None:
        if self._maybe_lost and message.guid == self._world.guid:
            self._maybe_lost -= 1
            for _ in range(len(self._unanswered)):
                self._unanswered.popleft()()
