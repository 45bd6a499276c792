"""One stream of events for each session, and the ways to listen to it."""

import asyncio
import sys
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import TracebackType
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from wowprobe.client.action_log import script_line
from wowprobe.client.events import Event, LoggedOut, in_short
from wowprobe.client.pending import at_once, begun
from wowprobe.log import log

if TYPE_CHECKING:
    from wowprobe.client.session import Session

T = TypeVar("T")
Stop = Callable[[], None]

MAX_BACKLOG = 1000
"""How far an iterator may fall behind before its oldest items are dropped."""


def settle(future: "asyncio.Future[Any]", result: object = None) -> None:
    """Give the future its result, unless it has one or its waiter has given up."""
    if not future.done():
        future.set_result(result)


def _stop_all(stops: list[Stop]) -> None:
    while stops:
        stops.pop()()


class Listeners(dict[Any, tuple[Callable[[Any], object], ...]]):
    """Callbacks by key. Tuples, so that one may be added or removed during a call."""

    __slots__ = ()

    def add(self, key: object, callback: Callable[[Any], object]) -> Stop:
        self[key] = (*self.get(key, ()), callback)

        added = [callback]

        def stop() -> None:
            rest = list(self.get(key, ()))
            if added:
                rest.remove(added.pop())
            if rest:
                self[key] = tuple(rest)
            else:
                self.pop(key, None)

        return stop

    def publish(self, item: object) -> None:
        """Call those who listen to the item's class or to a base of it."""
        for kind in type(item).__mro__:
            for callback in self.get(kind, ()):
                try:
                    callback(item)
                except Exception:
                    log.exception("A listener failed", on=type(item).__name__)


class Expectation(Generic[T]):
    """A wait that is armed on entering the block, and finished on leaving it."""

    value: T
    """What came, once the block is left."""

    def __init__(
        self,
        session: "Session",
        kinds: tuple[type[T], ...],
        where: Callable[[T], object] | None,
        timeout: float | None,
        line: str = "",
    ) -> None:
        self._line = line
        self._session, self._kinds, self._where, self._timeout = session, kinds, where, timeout
        self._others: deque[str] = deque(maxlen=5)

    async def __aenter__(self) -> Self:
        begun(self._session, self._line)
        self._came: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        bases = {Event if issubclass(kind, Event) else kind for kind in self._kinds}
        self._stops = [self._session.listeners.add(base, self._offer) for base in bases]
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        __tracebackhide__ = True  # pytest shows the test's own line
        try:
            if kind is None:
                what = " or ".join(kind.__name__ for kind in self._kinds)
                with self._logged(what, script_line(sys._getframe(1))) as results:
                    wait = self._session.wait(self._came, what, self._timeout, self._others)
                    self.value = await wait
                    results.append(self.value)
        finally:
            _stop_all(self._stops)

    def _logged(self, what: str, line: str) -> AbstractContextManager[list[object]]:
        actions = self._session.actions
        return actions.doing(f"bot.expect({what})", line) if actions else nullcontext([])

    def _offer(self, item: Any) -> None:
        if self._came.done():
            return
        try:
            if isinstance(item, self._kinds) and (
                self._where is None or at_once(self._where(item))
            ):
                self._came.set_result(item)
            else:
                self._others.append(in_short(item) if isinstance(item, Event) else repr(item))
        except Exception as error:  # the user's own test failed: the waiter should see that
            self._came.set_exception(error)


class Feed(Generic[T]):
    """An iterator over what happens from its creation on. Use `with` or `close` to end it early.

    It stops after a logout, and raises if the session breaks or `timeout` passes in silence.
    """

    def __init__(
        self,
        session: "Session",
        kinds: tuple[type[T], ...],
        where: Callable[[T], object] | None,
        timeout: float,
        what: str | None = None,
    ) -> None:
        self.dropped = 0
        """How many items were lost because the reader fell behind."""
        self._session, self._where, self._timeout = session, where, timeout
        self._what = what or " or ".join(kind.__name__ for kind in kinds)
        self._items: deque[T] = deque(maxlen=MAX_BACKLOG)
        self._wake: asyncio.Future[None] | None = None
        widest = [k for k in set(kinds) if not any(o in k.__mro__[1:] for o in kinds)]
        feed = weakref.ref(self)  # so that leaving a loop with `break` ends the feed

        def offer(item: Any) -> None:
            if (alive := feed()) is not None:
                alive._offer(item)

        def wake(event: object) -> None:
            if (alive := feed()) is not None:
                alive._notify()

        self._stops = [session.listeners.add(kind, offer) for kind in widest]
        self._stops.append(session.listeners.add(LoggedOut, wake))

    def __del__(self) -> None:
        _stop_all(self._stops)

    def close(self) -> None:
        _stop_all(self._stops)
        self._notify()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        while not self._items:
            if not self._stops or self._session.left:
                raise StopAsyncIteration
            self._wake = asyncio.get_running_loop().create_future()
            try:
                await self._session.wait(self._wake, self._what, self._timeout)
            except Exception:
                if not self._items and not self._session.left:
                    raise
        return self._items.popleft()

    def _offer(self, item: T) -> None:
        if self._where is None or self._where(item):
            self.dropped += len(self._items) == MAX_BACKLOG
            self._items.append(item)
            self._notify()

    def _notify(self) -> None:
        if self._wake is not None:
            settle(self._wake)
