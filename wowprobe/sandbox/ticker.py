"""A tick that comes only while it has work, so that idle connections cost nothing."""

import asyncio
from collections.abc import Callable, Collection
from typing import Generic, TypeVar

T = TypeVar("T")


class Ticker(Generic[T]):
    def __init__(self, period: Callable[[], float], run: Callable[[Collection[T]], None]) -> None:
        self._period, self._run = period, run
        self._due: dict[T, None] = {}
        self._timer: asyncio.TimerHandle | None = None

    def add(self, item: T) -> None:
        self._due[item] = None
        self.schedule()

    def schedule(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(self._period(), self._tick)

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._due, self._timer = {}, None

    def _tick(self) -> None:
        due, self._due, self._timer = self._due, {}, None
        self._run(due)
