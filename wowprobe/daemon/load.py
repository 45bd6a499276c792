"""A load run in one process: bring the bots in, hold them, and give the figures."""

import asyncio
import gc
from collections.abc import Sequence
from typing import Any

from wowprobe.client.temporary import Access
from wowprobe.daemon.crowd import Crowd
from wowprobe.daemon.scenario import Scenario
from wowprobe.daemon.tally import MEASURES, Tally

LOAD_FORMAT = 1
_POLL = 0.05


class Load:
    """`report` can be called at any time."""

    def __init__(
        self, access: Access, accounts: Sequence[str], scenario: Scenario, **login_options: Any
    ) -> None:
        self.tally = Tally()
        self.crowd = Crowd(access, self.tally, **login_options)
        self.accounts, self._scenario = accounts, scenario
        self.ramp_seconds = self.held_seconds = 0.0
        self.phase = "ramp"

    async def run(self, rate: float, duration: float) -> None:
        """Raises if the first bot cannot log in, as the others would fail alike."""
        clock, crowd = asyncio.get_running_loop().time, self.crowd
        tasks, start = [asyncio.create_task(crowd.measure())], clock()
        try:
            for index, account in enumerate(self.accounts):
                await asyncio.sleep(start + index / rate - clock())
                tasks.append(asyncio.create_task(crowd.play(account, self._scenario)))
                while not crowd.tried:
                    await asyncio.sleep(_POLL)
                if not crowd.peak and self.tally.first_error:
                    raise self.tally.first_error
                self.ramp_seconds = clock() - start
            while crowd.tried < len(self.accounts):
                await asyncio.sleep(_POLL)
            self.ramp_seconds = clock() - start
            await self._hold(duration)
        finally:
            self.phase = "leaving"
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _hold(self, duration: float) -> None:
        clock = asyncio.get_running_loop().time
        # Left in the collector's sight, thousands of sessions would stall a tick at each full pass.
        gc.freeze()
        try:
            self.phase, start = "hold", clock()
            self.tally.forget("tick_lateness", "round_trip")
            while (left := duration - self.held_seconds) > 0 and self.crowd.online:
                await asyncio.sleep(min(left, 1.0))
                self.held_seconds = clock() - start
        finally:
            gc.unfreeze()

    def report(self) -> dict[str, Any]:
        return {
            "format": LOAD_FORMAT,
            "bots": len(self.accounts),
            "peak_online": self.crowd.peak,
            "errors": self.tally.errors.total(),
            "errors_by_cause": dict(self.tally.errors.most_common()),
            "ramp_seconds": round(self.ramp_seconds, 2),
            "held_seconds": round(self.held_seconds, 2),
            "milliseconds": {measure: self.tally.figures(measure) for measure in MEASURES},
        }
