"""The one clock of a process. It runs only while something listens."""

import asyncio
from collections import deque
from collections.abc import Callable
from weakref import WeakKeyDictionary

from wowprobe.client.budget import Unweighed
from wowprobe.log import log

TICK = 0.1
_PHASES = 5
"""Listeners are spread over the tick, so that thousands of them do not stall the sockets."""

Listener = Callable[[float], float | None]
"""It may return a time, before which it has nothing to do and is not called."""
_Phase = dict[Listener, float]


class Ticker(Unweighed):
    """Calls each listener every TICK seconds, with the loop's time."""

    def __init__(self) -> None:
        self.lateness: deque[float] = deque(maxlen=4096)
        """For each of the latest beats: seconds from when it was due until its work was done."""
        self._phases: list[_Phase] = [{} for _ in range(_PHASES)]
        self._phase_of: dict[Listener, int] = {}
        self._on_error: dict[Listener, Callable[[Exception], object]] = {}
        self._added = 0

    def add(
        self,
        listener: Listener,
        not_before: float = 0.0,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Start calling a listener; or wake one that asked to be left alone.

        If it raises, it is stopped, and `on_error` is called.
        """
        if on_error is not None:
            self._on_error[listener] = on_error
        if listener in self._phase_of:
            self._phases[self._phase_of[listener]][listener] = not_before
            return
        # A few listeners share one phase, which costs the fewest wake-ups.
        index = self._added % min(_PHASES, 1 + len(self._phase_of) // 500)
        self._added += 1
        phase = self._phases[index]
        self._phase_of[listener] = index
        phase[listener] = not_before
        if len(phase) == 1:
            loop = asyncio.get_running_loop()
            now = loop.time()
            due = now + TICK - (now - index * TICK / _PHASES) % TICK
            loop.call_at(due, self._beat, loop, phase, due)

    def remove(self, listener: Listener) -> None:
        self._on_error.pop(listener, None)
        index = self._phase_of.pop(listener, None)
        if index is not None:
            del self._phases[index][listener]
            if not self._phases[index]:
                self._phases[index] = {}  # the beat that is due finds its own dict empty, and ends

    def _beat(self, loop: asyncio.AbstractEventLoop, phase: _Phase, due: float) -> None:
        now = loop.time()
        for listener in [listener for listener, asleep in phase.items() if asleep <= now]:
            on_error = self._on_error.get(listener)
            try:
                if listener in phase and (until := listener(now)) and listener in phase:
                    phase[listener] = until
            except Exception as error:
                self.remove(listener)
                log.exception("A tick listener failed, and was stopped")
                if on_error is not None:
                    on_error(error)
        if phase:
            late = loop.time() - due
            self.lateness.append(max(late, 0.0))  # a coarse clock fires timers early
            due += TICK * (1 + max(late, 0) // TICK)
            loop.call_at(due, self._beat, loop, phase, due)


_tickers: WeakKeyDictionary[asyncio.AbstractEventLoop, Ticker] = WeakKeyDictionary()


def ticker() -> Ticker:
    """The running loop's ticker."""
    loop = asyncio.get_running_loop()
    return _tickers.get(loop) or _tickers.setdefault(loop, Ticker())
