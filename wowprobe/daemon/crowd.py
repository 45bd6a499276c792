"""The bots that one process plays in a load run, and what is measured on them."""

import asyncio
import math
import random
from contextlib import suppress
from typing import Any, Literal, Protocol

from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.events import Refused, Teleported, TriggerSent
from wowprobe.client.login import login
from wowprobe.client.temporary import Access
from wowprobe.client.ticker import ticker
from wowprobe.daemon.scenario import Scenario
from wowprobe.errors import DeadlineError, WowprobeError

Measure = Literal["login", "round_trip", "portal", "tick_lateness"]
Stage = Literal["login", "session", "scenario", "round_trip"]

_SAMPLE_EVERY = 0.1
"""Seconds between round trips, each on one random bot, so that measuring adds no load."""
_LONGEST_PORTAL = 10.0
"""Seconds after which a teleport is no longer taken for the answer to a trigger."""


class Meter(Protocol):
    def sample(self, measure: Measure, seconds: float) -> None: ...

    def error(self, stage: Stage, error: Exception) -> None: ...


class Crowd:
    def __init__(self, access: Access, meter: Meter, **login_options: Any) -> None:
        self.online: list[Bot] = []
        self.peak = 0
        self.tried = 0
        """Logins that have ended, well or badly."""
        self._access, self._meter = access, meter
        self._options = {**access.options, **login_options}

    async def play(self, account: str, scenario: Scenario) -> None:
        """Log in, run the scenario once, and stay until cancelled. Errors go to the meter."""
        access, clock = self._access, asyncio.get_running_loop().time
        start, bot = clock(), None
        try:
            async with login(access.server, account, access.password, **self._options) as bot:
                self._meter.sample("login", clock() - start)
                self.tried += 1
                self.online.append(bot)
                self.peak = max(self.peak, len(self.online))
                try:
                    await self._act(bot, scenario)
                finally:
                    self.online.remove(bot)
        except Exception as error:
            self.tried += bot is None
            self._meter.error("login" if bot is None else "session", error)

    async def measure(self) -> None:
        """Sample round trips and our own ticks, until cancelled."""
        beats = ticker()

        def collect(now: float) -> None:
            while beats.lateness:
                self._meter.sample("tick_lateness", max(beats.lateness.popleft(), 0.0))

        beats.add(collect)
        try:
            async with asyncio.TaskGroup() as trips:
                while True:
                    if self.online:
                        trips.create_task(self._round_trip(random.choice(self.online)))
                    await asyncio.sleep(_SAMPLE_EVERY * random.uniform(0.5, 1.5))
        finally:
            beats.remove(collect)

    async def _act(self, bot: Bot, scenario: Scenario) -> None:
        _PortalClock(bot, self._meter)
        try:
            await scenario(bot)
        except Exception as error:
            Controls(bot).check_open()
            self._meter.error("scenario", error)
        await bot.stay(math.inf)

    async def _round_trip(self, bot: Bot) -> None:
        controls = Controls(bot)
        if not controls.is_on_map:
            return
        start = controls.now()
        with suppress(WowprobeError):  # the end of a session is counted where the bot is played
            try:
                await controls.round_trip()
            except DeadlineError as error:
                if bot.online:
                    self._meter.error("round_trip", error)
            else:
                self._meter.sample("round_trip", controls.now() - start)


class _PortalClock:
    """From CMSG_AREATRIGGER to standing at the other end."""

    __slots__ = ("_meter", "_now", "_sent_at")

    def __init__(self, bot: Bot, meter: Meter) -> None:
        self._meter, self._now, self._sent_at = meter, Controls(bot).now, -math.inf
        for kind in (TriggerSent, Teleported, Refused):
            bot.on(kind, self)

    def __call__(self, event: object) -> None:
        taken = self._now() - self._sent_at
        if isinstance(event, Teleported) and taken < _LONGEST_PORTAL:
            self._meter.sample("portal", taken)
        self._sent_at = self._now() if isinstance(event, TriggerSent) else -math.inf
