"""What the pytest fixtures hand out: fresh bots and probes, on numbered accounts."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count
from typing import Any

from wowprobe.client.bot import Bot
from wowprobe.client.temporary import Access, temporary_bot
from wowprobe.config.suite import SuiteEntry
from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.model import Result
from wowprobe.probe.plan import plan
from wowprobe.probe.sweep import Sweep
from wowprobe.text import printable


class Testbed:
    """For one test. It takes accounts in turn, from number `first`; `stack` ends their sessions."""

    __test__ = False

    def __init__(
        self, stack: AsyncExitStack, access: Access, account: str, known: Knowledge, first: int = 1
    ) -> None:
        self._stack, self._access, self._known = stack, access, known
        self._accounts = (f"{account}{number}" for number in count(first))
        self._for_probes: list[str] = []

    async def bots(self, number: int, **options: Any) -> list[Bot]:
        """New characters, each on an account of its own. Keywords go to `wowprobe.login`."""
        options = {"data": self._known.data if self._known.triggers else None, **options}
        sessions = [
            temporary_bot(self._access, next(self._accounts), **options) for _ in range(number)
        ]
        entered = await asyncio.gather(
            *map(self._stack.enter_async_context, sessions), return_exceptions=True
        )
        for bot in entered:
            if isinstance(bot, BaseException):
                raise bot
        return [bot for bot in entered if isinstance(bot, Bot)]

    async def probe(self, *ids: int, check: bool = True, **entry: Any) -> list[Result]:
        """Probe these triggers, or all of the tables. Keywords are those of a suite's entry.

        Unless `check` is off, a failure raises AssertionError with its explanation.
        """
        if not self._known.triggers:
            raise InputError("Probes need the game's data. Give --wow-data, or set `data`.")
        if entry and not ids:
            raise InputError(f"{', '.join(entry)} goes with the id of a trigger.")
        suite = [convert({"trigger": id, **entry}, SuiteEntry, "probe()") for id in ids if entry]
        probes = plan(self._known, ids, suite=suite, only_cases=[e.name for e in suite])
        while len(self._for_probes) < 1 + any(probe.setup.raid for probe in probes):
            self._for_probes.append(next(self._accounts))
        report = await Sweep(self._access, self._for_probes, self._known, probes).run()
        trouble = [result for result in report.results if result.is_trouble]
        if report.showed_nothing:  # which must not look like a pass
            trouble = report.results
        if check and (trouble or report.stopped):
            lines = [
                line
                for r in trouble
                for line in (f"{r.probe} {r.status}: {r.message}", *r.explanation())
            ]
            raise AssertionError("\n".join(map(printable, lines or [report.stopped or ""])))
        return report.results
