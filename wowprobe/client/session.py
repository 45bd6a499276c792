"""One world session, without its socket: messages in, messages out, and waits with deadlines."""

import asyncio
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar

from wowprobe.client import budget
from wowprobe.client.action_log import ActionLog
from wowprobe.client.events import Disconnected, Event
from wowprobe.client.stream import Listeners, settle
from wowprobe.cores import get_core
from wowprobe.errors import (
    BudgetError,
    DeadlineError,
    DisconnectedError,
    ProtocolError,
    ServerError,
)
from wowprobe.log import log
from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Message
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.wire import MAX_INFLATED

T = TypeVar("T")
Routes = dict[str, tuple[tuple[int, Callable[[Any, Any], None]], ...]]
"""By message name: an index into a session's `subjects`, and a method of that one."""
_PER_MESSAGE = 16
_MOST_SHARED = 1024
"""Bytes of a message that other bots may find decoded. What they share is in no budget."""


@dataclass(frozen=True)
class RawMessage:
    """A message from the server, as it came."""

    name: str
    opcode: int
    body: bytes
    _layout: Message | None = field(default=None, repr=False, compare=False)

    @property
    def fields(self) -> Any:
        """The decoded body; None for a message that wowprobe has no layout for."""
        return None if self._layout is None else self._layout.decode(self.body)


def _nowhere(opcode: int, body: bytes) -> None:
    """Where a session without a connection writes."""


class Session(budget.Unweighed):
    def __init__(self, build: Build, timeout: float, core: str | None = None) -> None:
        self.build = build
        self.core = get_core(core, build)
        self.codec = world_codec(build)
        self.timeout = timeout
        self.loop = asyncio.get_running_loop()
        self.now: Callable[[], float] = self.loop.time
        self.write: Callable[[int, bytes], None] = _nowhere
        """The one write queue. Bytes leave in the order of the calls."""
        self.routes: Routes = {}
        self.subjects: tuple[object, ...] = ()
        self.handlers = Listeners()
        """By message name. Each gets the decoded fields, after the subjects have."""
        self.listeners = Listeners()
        """By class of event, or RawMessage."""
        self.actions: ActionLog | None = None
        """For a session that is being recorded."""
        self.on_close: list[Callable[[], object]] = []
        self.error: ServerError | None = None
        """Why the session is over, once it is."""
        self.left = False
        """Whether it was we who ended it."""
        self.decoded = 0
        self.taken = 0
        """Bytes of messages, as inflated, and some for each message: a measure of our work."""
        self._weigh_at = budget.WEIGH_EVERY
        self.unread: Counter[str] = Counter()
        """By name: the messages that could not be decoded or handled."""
        self.skipped: Counter[int] = Counter()
        """By opcode: the messages that are unknown, or that nothing listens to."""
        self._stamp = 0.0
        self._layouts = self.codec.server.by_opcode
        self._waiting: set[asyncio.Future[Any]] = set()
        self._timers: set[asyncio.TimerHandle] = set()
        self._recent: deque[int] = deque(maxlen=4)

    @property
    def offline(self) -> bool:
        """Whether nothing answers what we send, as in a replay."""
        return self.write is _nowhere

    @property
    def failed(self) -> int:
        return self.unread.total()

    def stamp(self) -> float:
        """Now, but later than each stamp before it: Windows's clock goes in steps of 15.6 ms."""
        self._stamp = max(self.now(), math.nextafter(self._stamp, math.inf))
        return self._stamp

    def client_time(self) -> int:
        """Milliseconds on our clock. Servers kick a client that reports 0."""
        return int(self.now() * 1000) & 0xFFFFFFFF or 1

    def receive(self, opcode: int, body: bytes) -> None:
        """Handle one message. Skip it if it is malformed, and end if it is past the budget."""
        self._recent.append(opcode)
        message, size = self._layouts.get(opcode), len(body) + _PER_MESSAGE
        if message is not None and message.is_deflated:
            size += min(int.from_bytes(body[:4], "little"), MAX_INFLATED)
        self.taken += size
        if self.taken >= self._weigh_at:
            self._weigh()
            if self.error is not None:
                return
        if RawMessage in self.listeners:
            name = self.codec.server.name_of(opcode)
            self.listeners.publish(RawMessage(name, opcode, body, message))
        if message is None:
            self.skipped[opcode] += 1
            return
        name = message.name
        routes = () if message.is_only_news and not self.listeners else self.routes.get(name, ())
        handlers = self.handlers[name] if name in self.handlers else ()  # noqa: SIM401 (quicker)
        if not (routes or handlers):
            self.skipped[opcode] += 1
            return
        try:
            fields = (message.decode_shared if size <= _MOST_SHARED else message.decode)(body)
            for index, method in routes:
                method(self.subjects[index], fields)
            for handler in handlers:
                handler(fields)
        except BudgetError as error:
            self._overrun(error)
        except Exception as error:
            self._skip(name, error)
        else:
            self.decoded += 1

    def held(self) -> int:
        """Bytes of state, of events that wait for their reader, and of what is put off."""
        return budget.weigh(self.subjects, self.handlers, self.listeners, self._timers)

    def _weigh(self) -> None:
        self._weigh_at = self.taken + budget.WEIGH_EVERY
        if self.held() > budget.MAX_HELD:
            self._overrun(f"What it sent fills the limit of {budget.MAX_HELD // 2**20} MiB.")

    def _overrun(self, reason: object) -> None:
        advice = "That is a fault of the server's, which `--record` (`record=`) would show."
        self.close(BudgetError(f"The server went past this bot's budget. {reason} {advice}"))

    def _skip(self, name: str, error: Exception) -> None:
        self.unread[name] += 1
        times = self.unread[name]
        if not _is_power_of_ten(times):  # no flood
            return
        if isinstance(error, ProtocolError):
            log.warning("Skipped a message", reason=str(error), times=times)
        else:
            log.exception("Failed to handle a message", message=name, times=times)

    def send(self, name: str, /, **fields: Any) -> None:
        self.check_open()
        message = self.codec.client[name]
        self.write(message.opcode, message.encode(**fields))

    def log_calls(self, part: object, name: str | Callable[[], str]) -> None:
        """If the session is being recorded, so are the calls that a script makes of this part."""
        if self.actions is not None:
            self.actions.follow(part, name)

    def emit(self, event: Event) -> None:
        self.listeners.publish(event)

    async def wait(
        self,
        future: "asyncio.Future[T]",
        what: str,
        timeout: float | None = None,
        instead: Iterable[str] | None = None,
    ) -> T:
        """The future's result, unless the deadline or the end of the session comes first."""
        __tracebackhide__ = True
        if future.done():
            return future.result()
        self.check_open()
        seconds = self.timeout if timeout is None else timeout

        def expire() -> None:
            seen = map(self.codec.server.name_of, self._recent) if instead is None else instead
            last = ", ".join(seen) or "nothing"
            late = DeadlineError(f"Waited {seconds:g} s for {what}. What came last: {last}.")
            if not future.done():
                future.set_exception(late)

        timer = self.loop.call_later(seconds, expire) if seconds < math.inf else None
        self._waiting.add(future)
        try:
            return await future
        finally:
            self._waiting.discard(future)
            if timer is not None:
                timer.cancel()

    async def sleep(self, seconds: float) -> None:
        """Let time pass, but raise if the session ends."""
        try:
            await self.wait(self.loop.create_future(), "nothing", seconds)
        except DeadlineError:
            self.check_open()

    async def wait_on(self, future: "asyncio.Future[Any]", seconds: float) -> None:
        """Sleep, but no longer than until the future is done."""
        woken = self.loop.create_future()
        future.add_done_callback(lambda _: settle(woken))
        with suppress(DeadlineError):
            await self.wait(woken, "nothing", seconds)

    def later(self, seconds: float, action: Callable[..., object], *arguments: object) -> None:
        """Call `action` after so long, unless the session has ended."""

        def run() -> None:
            self._timers.discard(timer)
            action(*arguments)

        timer = self.loop.call_later(seconds, run)
        self._timers.add(timer)

    def check_open(self) -> None:
        if self.error is not None:
            raise copy(self.error)  # a shared one would gather the frames of every raise

    def close(self, error: ServerError | None = None) -> None:
        """End the session: because of `error`, or without one because we are leaving."""
        if self.error is not None:
            return
        self.left = error is None
        self.error = error or DisconnectedError("The bot has logged out.")
        if error is not None:
            self.emit(Disconnected(str(error)))
        while self.on_close:
            self.on_close.pop()()
        while self._timers:
            self._timers.pop().cancel()
        for future in self._waiting:
            if not future.done():
                future.set_exception(copy(self.error))


def _is_power_of_ten(number: int) -> bool:
    return math.log10(number).is_integer()
