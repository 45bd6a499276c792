"""Watchers: calls, or an `async for`, as somebody enters or leaves a zone."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from wowprobe.automation.sight import Seen, Sight, keep_checking
from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.events import LoggedOut
from wowprobe.client.stream import MAX_BACKLOG, Stop
from wowprobe.client.ticker import TICK, ticker
from wowprobe.errors import InputError
from wowprobe.log import log
from wowprobe.position import Point, Position
from wowprobe.triggers.movers import Mover, Movers, Who
from wowprobe.triggers.zones import ComboZone, EntityZone, Zone

E = TypeVar("E")

Points = Callable[[], Position | Point | None]
Callback = Callable[["Crossing"], object] | None

_POINT = Mover("point", "point")


@dataclass(frozen=True)
class Crossing:
    """A change in what holds a mover. The zones are a combo's members, or else the zone itself."""

    mover: Mover
    position: Position | Point | None
    """None for a mover that is missing."""
    current: tuple[Zone, ...]
    entered: tuple[Zone, ...]
    left: tuple[Zone, ...]


class Watcher:
    """Made by `watch`. A `with` block cancels it at its end."""

    def __init__(self, zone: Zone, interval: float, first_only: bool, *callbacks: Callback) -> None:
        if not 0 <= interval < math.inf:
            raise InputError(f"interval must be a number of seconds, not {interval}.")
        self.zone = zone
        self.paused = self.ended = False
        self._interval, self._first_only, self._callbacks = interval, first_only, callbacks
        self._due = -math.inf
        self._inside: dict[int, tuple[Mover, tuple[Zone, ...]]] = {}
        self._backlog: deque[Crossing] = deque(maxlen=MAX_BACKLOG)
        self._news = asyncio.Event()
        self._stops: list[Stop] = [lambda: zone._observers.discard(self)]
        self._carries: list[EntityZone] | None = None
        zone._observers.add(self)

    @property
    def inside(self) -> list[Mover]:
        """Who was in the zone at the last check."""
        return [mover for mover, _ in self._inside.values()]

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        """The next check reports how things differ from the last one before the pause."""
        self.paused = False

    def cancel(self) -> None:
        self.ended = True
        self._news.set()
        while self._stops:
            self._stops.pop()()

    def changed(self, zone: Zone) -> None:
        if self.zone.destroyed:
            self.cancel()
        elif isinstance(zone, ComboZone):
            self._carries = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Crossing:
        while not self._backlog:
            if self.ended:
                raise StopAsyncIteration
            self._news.clear()
            await self._news.wait()
        return self._backlog.popleft()

    def _watch_points(self, source: Points) -> None:
        def tick(now: float) -> None:
            try:
                if self._is_due(now):
                    self._update([] if (point := source()) is None else [(_POINT, point)])
            except Exception:
                self.cancel()
                raise

        clock = ticker()
        clock.add(tick)
        self._stops.append(lambda: clock.remove(tick))

    def _watch_bot(self, bot: Bot, who: Movers) -> None:
        sight, controls = Sight(bot, who.kinds, ()), Controls(bot)

        def check(now: float, here: Position) -> None:
            if self._carries is None:
                family = list(self.zone.family())
                self._carries = [zone for zone in family if isinstance(zone, EntityZone)]
                sight.carry(self._carries)
                for zone in family:
                    if isinstance(zone, ComboZone):
                        zone._observers.add(self)
            if self._is_due(now):
                self._update([pair for pair in sight.look(now, here) if pair[0] in who])

        logout = bot.on(LoggedOut, lambda _: self.cancel())
        self._stops += [
            sight.drop_zones,
            controls.at_close(self.cancel),
            logout,
            keep_checking(bot, check),
        ]
        check(controls.now(), bot.position)

    def _is_due(self, now: float) -> bool:
        if self.paused or self.ended or now < self._due:
            return False
        self._due = now + self._interval - TICK / 2 if self._interval else -math.inf
        return True

    def _update(self, seen: Seen | list[tuple[Mover, Any]]) -> None:
        present = {mover.guid for mover, _ in seen}
        missing = [(mover, None) for mover in self.inside if mover.guid not in present]
        for mover, at in [*missing, *seen]:
            _, before = self._inside.get(mover.guid, (mover, ()))
            if (current := self._holding(at)) == before:
                continue
            self._inside[mover.guid] = (mover, current)
            if not current:
                del self._inside[mover.guid]
            entered = tuple(zone for zone in current if zone not in before)
            left = tuple(zone for zone in before if zone not in current)
            self._report(Crossing(mover, at, current, entered, left))

    def _holding(self, at: Position | Point | None) -> tuple[Zone, ...]:
        if at is not None and isinstance(self.zone, ComboZone):
            return tuple(self.zone.matches(at)[: 1 if self._first_only else None])
        return (self.zone,) if self.zone.contains(at) else ()

    def _report(self, crossing: Crossing) -> None:
        if self.ended:
            return
        self._backlog.append(crossing)
        self._news.set()
        wanted = (crossing.left, crossing.entered, True)
        for callback, applies in zip(self._callbacks, wanted, strict=True):
            try:
                if callback is not None and applies and not self.ended:
                    callback(crossing)
            except Exception:
                log.exception("A watcher's callback failed", zone=self.zone.name)


def watch(
    zone: Zone,
    source: Bot | Points,
    *,
    mover: Who = "bot",
    interval: float = 0.0,
    first_only: bool = False,
    on_enter: Callback = None,
    on_leave: Callback = None,
    on_change: Callback = None,
) -> Watcher:
    """Check a zone on each tick, or every `interval` seconds, until it or the session ends.

    `source` is a bot, of whose movers `mover` picks some, or a function that gives a point or None.
    A bot's watcher also keeps entity zones on their entities. With `first_only`, only the first
    member of a combo that holds a mover counts.
    """
    who = Movers(mover)
    watcher = Watcher(zone, interval, first_only, on_leave, on_enter, on_change)
    if zone.destroyed or (isinstance(source, Bot) and not source.online):
        watcher.cancel()
    elif isinstance(source, Bot):
        watcher._watch_bot(source, who)
    else:
        watcher._watch_points(source)
    return watcher


def while_inside(
    zone: Zone, bot: Bot, then: Callable[[E], object] = lambda _: True
) -> Callable[[E], object]:
    """A listener or a `where=` that passes events on to `then` only while the bot is inside."""
    return lambda event: zone.contains(bot.position) and then(event)
