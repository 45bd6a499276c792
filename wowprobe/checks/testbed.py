"""What the pytest fixtures hand out: fresh bots, probes and sweeps, on numbered accounts."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack
from itertools import count
from typing import Any

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run, kind_name
from wowprobe.client.bot import Bot
from wowprobe.client.temporary import Access, temporary_bot
from wowprobe.config.allow import KnownFault
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.config.suite import SuiteEntry
from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.selection import Selection
from wowprobe.text import printable


class Testbed:
    """For one test. It takes accounts in turn, from number `first`; `stack` ends their sessions."""

    __test__ = False

    def __init__(
        self,
        stack: AsyncExitStack,
        access: Access,
        account: str,
        inputs: Inputs,
        first: int = 1,
        *,
        allow: Sequence[KnownFault] = (),
        is_sandbox: bool = False,
    ) -> None:
        self._stack, self._access, self._inputs = stack, access, inputs
        self._allow, self._is_sandbox = allow, is_sandbox
        self._accounts = (f"{account}{number}" for number in count(first))
        self._for_checks: list[str] = []

    async def bots(self, number: int, **options: Any) -> list[Bot]:
        """New characters, each on an account of its own. Keywords go to `wowprobe.login`."""
        options = {"data": self._inputs.data if self._inputs.triggers else None, **options}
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

    async def probe(self, *ids: int, check: bool = True, **entry: Any) -> list[Result[Any]]:
        """Probe these triggers, or all of the tables. Keywords are those of a suite's entry.

        Unless `check` is off, a failure raises AssertionError with its explanation.
        """
        if not self._inputs.triggers:
            raise InputError("Probes need the game's data. Give --wow-data, or set `data`.")
        if entry and not ids:
            raise InputError(f"{', '.join(entry)} goes with the id of a trigger.")
        suite = [convert({"trigger": id, **entry}, SuiteEntry, "probe()") for id in ids if entry]
        run = Run("portals", self._inputs, Options(ids, [e.name for e in suite], suite=suite))
        return await self._judge(run, 1, check)

    async def sweep(
        self,
        kind: str,
        *ids: int | str,
        check: bool = True,
        bots: int = 1,
        cases: Collection[str] = (),
        zones: Collection[str] = (),
        sample: int | None = None,
        seed: int = 0,
        baseline: StrPath | None = None,
        recordings: StrPath | None = None,
        server_wide: bool = False,
        play: bool = False,
    ) -> list[Result[Any]]:
        """Sweep these subjects, or all of the tables. Keywords are those of `wowprobe.sweep`.

        Unless `check` is off, a failure that the config does not allow raises AssertionError.
        """
        if self._is_sandbox and kind_name(kind) != "portals":
            raise InputError(
                f"A sweep of {kind} needs a real server: give --wow-server and --wow-tables."
                " To skip the test without one, mark it with `pytest.mark.wow_server`."
            )
        if not 1 <= bots <= MAX_BOTS:
            raise InputError(f"bots is a number from 1 to {MAX_BOTS:,}, not {bots}.")
        options = Options(
            ids,
            [cases] if isinstance(cases, str) else cases,
            baseline=baseline,
            recordings=recordings,
            allow=self._allow,
            selection=Selection([zones] if isinstance(zones, str) else zones, sample, seed),
            server_wide=server_wide,
            play=play,
        )
        # Large tables take seconds, and the test's other bots are online.
        run = await asyncio.to_thread(Run, kind, self._inputs, options)
        return await self._judge(run, bots, check)

    async def _judge(self, run: Run, bots: int, check: bool) -> list[Result[Any]]:
        needed = max([bots, *(each.accounts for each in run.checks)])
        while len(self._for_checks) < needed:
            self._for_checks.append(next(self._accounts))
        report = await run.start(self._access, self._for_checks[:needed])
        if check and not report.passed:
            trouble = [r for r in report.results if r.is_trouble or report.showed_nothing]
            lines = [
                line
                for r in trouble
                for line in (
                    f"{run.kind.label(r.check)} {r.status}:",
                    *r.in_short(),
                    *r.explanation(),
                )
            ]
            raise AssertionError("\n".join(map(printable, lines or [report.stopped or ""])))
        return report.results
