"""The daemon's one stream of events, for any number of listeners."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from wowprobe.client.events import Event

MAX_BACKLOG = 1000
"""Events that a listener may fall behind by. It then loses the oldest, and is told how many."""

Line = dict[str, Any]


class Backlog:
    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=MAX_BACKLOG)
        self._dropped = 0
        self._filled = asyncio.Event()

    def put(self, line: Line) -> None:
        self._dropped += len(self._lines) == MAX_BACKLOG
        self._lines.append(line)
        self._filled.set()

    async def take(self) -> list[Line]:
        """All that has gathered; waits for at least one."""
        await self._filled.wait()
        self._filled.clear()
        lost = [{"event": "dropped", "count": self._dropped}] if self._dropped else []
        lines, self._dropped = [*lost, *self._lines], 0
        self._lines.clear()
        return lines


class Hub:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        """By the event's name."""
        self._listeners: dict[Callable[[Line], object], tuple[str | None, bool]] = {}

    def __len__(self) -> int:
        return len(self._listeners)

    def publish(self, event: Event, bot: str | None = None) -> None:
        self.counts[event.event] += 1
        line = None
        for listener, (only, chatty) in self._listeners.items():
            if only in (None, bot) and (chatty or not event.chatty):
                line = line or _line(event, bot)
                listener(line)

    @contextmanager
    def listening(
        self, listener: Callable[[Line], object], bot: str | None = None, *, chatty: bool = False
    ) -> Iterator[None]:
        self._listeners[listener] = (bot, chatty)
        try:
            yield
        finally:
            del self._listeners[listener]


def _line(event: Event, bot: str | None) -> Line:
    time = datetime.now(UTC).isoformat(timespec="milliseconds")
    return {**event.to_json(), **({"bot": bot} if bot else {}), "time": time}
