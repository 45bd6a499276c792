"""What the pytest fixtures hand out: fresh bots, probes and sweeps, on numbered accounts."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Collection, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run, kind_name
from wowprobe.checks.traces import Trace
from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.temporary import NO_DATA, Access, logged_in_again, temporary_bot
from wowprobe.config.allow import KnownFault
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.config.suite import SuiteEntry
from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.protocol.builds import get_build
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.selection import Selection
from wowprobe.text import printable

T = TypeVar("T")


@dataclass
class Facts:
    """What a server has been asked, kept from test to test."""

    has_asked: bool = False
    core: str | None = None
    templates: dict[Any, bool] = field(default_factory=dict)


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
        most: int | None = None,
        facts: Facts | None = None,
        recordings: Path | None = None,
        tables: RouteTables | None = None,
    ) -> None:
        self.build = get_build(access.build)
        self._stack, self._access, self._inputs = stack, access, inputs
        self._allow, self._is_sandbox = allow, is_sandbox
        self._accounts = (f"{account}{number}" for number in islice(count(first), most))
        self._first_account, self._most, self._facts = f"{account}{first}", most, facts or Facts()
        self._bots: list[Bot] = []
        self._logins: dict[Bot, tuple[str, dict[str, Any]]] = {}
        self._for_checks: list[str] = []
        self._recordings, self._tables = recordings, tables
        self._traces: list[Trace] = []
        self._sessions: Counter[str] = Counter()

    async def bots(self, number: int, **options: Any) -> list[Bot]:
        """New characters, each on an account of its own. Keywords go to `wowprobe.login`."""
        accounts = [self._next_account() for _ in range(number)]
        return await all_of(self._log_in(account, options) for account in accounts)

    async def relog(self, bot: Bot) -> Bot:
        """Log its character out and in again. From then on, use the Bot that this returns."""
        if bot not in self._logins:
            raise InputError("relog() takes a bot of this test's fixtures that it has not had yet.")
        account, options = self._logins[bot]
        if not callable(options.get("record")):  # a second login would empty the file
            options = {**options, "record": None}
        session = logged_in_again(bot, self._access_now, account, **self._traced(account, options))
        again = await self._stack.enter_async_context(session)
        self._logins[again] = self._logins.pop(bot)
        return await self._welcome(again)

    async def core(self) -> str | None:
        if not self._facts.has_asked and self._access.core is None:
            async with self._scout() as bot:
                await self._learn_core(bot)
        return self._access_now.core

    async def lacks(self, templates: Sequence[Any]) -> list[Any]:
        """Those that the server does not have. Each is a kind, such as `creature`, and an entry."""
        known = self._facts.templates
        if new := [key for key in templates if key not in known]:
            async with self._scout() as bot:
                for key in new:
                    known[key] = await Controls(bot).server_has(key)
        return [key for key in templates if not known[key]]

    def never_run(self) -> list[str]:
        return [line for bot in self._bots for line in Controls(bot).never_run()]

    def keep_traces(self, data: str | None = None) -> list[str]:
        """After a failure. Writes each bot's recording, and returns what to print."""
        if (folder := self._recordings) is None:
            return []
        return [line for trace in self._traces for line in trace.keep(folder, data)]

    async def probe(self, *ids: int, check: bool = True, **entry: Any) -> list[Result[Any]]:
        """Probe these triggers, or all of the tables. Keywords are those of a suite's entry.

        Unless `check` is off, a failure raises AssertionError with its explanation.
        """
        if not self._inputs.triggers:
            raise InputError("Probes need the game's data. Give --wow-data, or set `data`.")
        if entry and not ids:
            raise InputError(f"{', '.join(entry)} goes with the id of a trigger.")
        suite = [convert({"trigger": id, **entry}, SuiteEntry, "probe()") for id in ids if entry]
        options = Options(ids, [e.name for e in suite], suite=suite, recordings=self._recordings)
        return await self._judge(Run("portals", self._inputs, options), 1, check)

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
            recordings=recordings or self._recordings,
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
            self._for_checks.append(self._next_account())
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

    @property
    def _access_now(self) -> Access:
        return replace(self._access, core=self._access.core or self._facts.core)

    def _next_account(self) -> str:
        if (account := next(self._accounts, None)) is None:
            raise InputError(
                f"Each worker of pytest-xdist has {self._most} accounts, and this test needs more."
                " Run it without -n."
            )
        return account

    def _scout(self) -> AbstractAsyncContextManager[Bot]:
        """For a question before the test begins, when its first account is still free."""
        return temporary_bot(self._access_now, self._first_account, data=NO_DATA)

    async def _log_in(self, account: str, options: dict[str, Any]) -> Bot:
        data = self._inputs.data if self._inputs.triggers else None
        options = {"data": data, "tables": self._tables, **options}
        session = temporary_bot(self._access_now, account, **self._traced(account, options))
        bot = await self._stack.enter_async_context(session)
        self._logins[bot] = (account, options)
        return await self._welcome(bot)

    def _traced(self, account: str, options: dict[str, Any]) -> dict[str, Any]:
        self._sessions[account] += 1
        number = self._sessions[account]
        trace = Trace(account if number == 1 else f"{account}-login{number}", options)
        self._traces.append(trace)
        return trace.options

    async def _welcome(self, bot: Bot) -> Bot:
        self._bots.append(bot)
        if not self._facts.has_asked and self._access.core is None:
            await self._learn_core(bot)
        return bot

    async def _learn_core(self, bot: Bot) -> None:
        self._facts.core = await bot.gm.core()
        self._facts.has_asked = True


async def all_of(steps: Iterable[Awaitable[T]]) -> list[T]:
    """As `gather`, but none is still running when the first failure is raised."""
    results = await asyncio.gather(*steps, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return [result for result in results if not isinstance(result, BaseException)]
