"""Looking at a bot's state after each change of it, and saying what came meanwhile."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from types import TracebackType
from typing import TYPE_CHECKING, Self

from wowprobe.client.events import Event, Heard, in_short
from wowprobe.client.session import Session
from wowprobe.client.stream import settle
from wowprobe.client.ticker import TICK
from wowprobe.errors import ExpectationError, InputError
from wowprobe.text import printable

if TYPE_CHECKING:
    from wowprobe.client.world import World

_CHANGES = (
    "SMSG_UPDATE_OBJECT",
    "SMSG_COMPRESSED_UPDATE_OBJECT",
    "SMSG_DESTROY_OBJECT",
    "SMSG_AURA_UPDATE",
    "SMSG_AURA_UPDATE_ALL",
    "SMSG_POWER_UPDATE",
)
_MOST_EVENTS = 8


def check_seconds(seconds: float, name: str) -> float:
    if isinstance(seconds, bool) or not (
        isinstance(seconds, int | float) and 0 <= seconds < math.inf
    ):
        raise InputError(f"{name} is a number of seconds, not {seconds!r}.")
    return seconds


def logged(session: Session, call: str, line: str = "") -> AbstractContextManager[object]:
    """Among the script's actions, if the bot is recorded."""
    return nullcontext() if session.actions is None else session.actions.doing(call, line)


class LastEvents:
    """As lines, which are written at once, since the objects in an event change."""

    def __init__(self, most: int) -> None:
        self.lines: deque[tuple[float, str]] = deque(maxlen=most)
        self._is_in_reply = False

    def add(self, seconds: float, event: Event) -> None:
        """Of the server's lines in a row only the last stays: a command may bring twenty."""
        is_reply = isinstance(event, Heard) and event.kind in ("system", "notice")
        if is_reply and self._is_in_reply:
            self.lines.pop()
        self._is_in_reply = is_reply
        self.lines.append((seconds, printable(f"  {seconds:5.1f} s  {in_short(event)}")))


class Watch:
    """While it is entered, it keeps the latest events. Once started, it calls `test` too.

    `test` is called after each message that changes an object, so it misses no passing state.
    """

    def __init__(self, world: "World") -> None:
        self._world, self._session = world, world.session
        self._test: Callable[[], object] = lambda: False
        self._passed: asyncio.Future[None] = self._session.loop.create_future()
        self._error: Exception | None = None
        self._events, self._chatter = LastEvents(_MOST_EVENTS), LastEvents(_MOST_EVENTS)
        self._count = 0
        self._stops = ExitStack()

    def __enter__(self) -> Self:
        session = self._session
        self._world.body.check_in_world()
        self._began = session.now()
        self._stops.callback(session.listeners.add(Event, self._on_event))
        for name in _CHANGES:
            self._stops.callback(session.handlers.add(name, self._look))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._stops.close()

    @property
    def elapsed(self) -> float:
        return self._session.now() - self._began

    def start(self, test: Callable[[], object]) -> None:
        self._test = test
        self._look()

    async def passes_within(self, seconds: float) -> bool:
        """A slow server gets the time to send what it has done by then."""
        session, deadline = self._session, self._session.now() + seconds
        while not self._passed.done() and (left := deadline - session.now()) > 0:
            await session.wait_on(self._passed, min(left, TICK))  # places change with no message
            self._look()
        if not self._passed.done():
            self._world.body.check_in_world()
            await self._world.barrier.settle()
            self._look()
        if self._error is not None:
            raise self._error
        return self._passed.done()

    def failure(self, awaited: str, seen: str) -> ExpectationError:
        events = sorted([*self._events.lines, *self._chatter.lines], key=lambda pair: pair[0])
        lines = [f"{awaited}.", f"Last seen, after {self.elapsed:.1f} s: {seen}."]
        if not events:
            lines.append("No event came meanwhile.")
        elif len(events) < self._count:
            lines.append(f"Meanwhile, {len(events)} of {self._count} events:")
        else:
            lines.append("Meanwhile:")
        return ExpectationError("\n".join([*map(printable, lines), *(line for _, line in events)]))

    def _on_event(self, event: Event) -> None:
        (self._chatter if event.chatty else self._events).add(self.elapsed, event)
        self._count += 1
        self._look()

    def _look(self, message: object = None) -> None:
        if self._passed.done():
            return
        try:
            if self._test():
                settle(self._passed)
        except Exception as error:  # the user's own test failed: the waiter should see that
            self._error = error
            settle(self._passed)
