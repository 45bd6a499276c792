"""Sharing checks among accounts, and coping with lost connections and a crash."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic

from wowprobe.causes import CauseCode
from wowprobe.client.temporary import Access
from wowprobe.errors import ActionError, ServerError, WowprobeError
from wowprobe.files import write_atomically
from wowprobe.log import log
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.jobs import Job, Jobs
from wowprobe.sweeping.kind import Again, Kind
from wowprobe.sweeping.model import C, Check, Key, Report, Result, Status
from wowprobe.sweeping.worker import SetupError, Worker

Rerun = Callable[[Check, str], str]
"""The command that repeats a check, given the account that made it."""

_LONGEST_RECORDING = 4000
"""Messages. A session is renewed past this, so that a failure's recording stays small."""


class Sweep(Generic[C]):
    """`report` gives what is done at any time, also after a cancellation or an error."""

    def __init__(
        self,
        kind: Kind[C],
        checks: Sequence[C],
        access: Access,
        accounts: Sequence[str],
        *,
        zones: Mapping[int, str] = MappingProxyType({}),
        done: Iterable[Result[C]] = (),
        recordings: Path | None = None,
        rerun: Rerun = lambda check, account: "",
        review: Callable[[Result[C]], object] = lambda result: None,
        on_result: Callable[[Result[C]], object] = lambda result: None,
    ) -> None:
        """`review` may change a result before it counts, as a baseline does.

        `done` has the results of an earlier run that these checks go on from.
        """
        self._kind, self._checks, self._server = kind, checks, access.server
        self._recordings, self._rerun, self._on_result = recordings, rerun, on_result
        self._review, self._zones = review, zones
        self._workers = [Worker(access, account, kind.login_options) for account in accounts]
        for worker in self._workers:
            worker.fellows = self._workers
        self._results: defaultdict[int, dict[str, Result[C]]] = defaultdict(dict)
        for result in done:
            self._results[result.id][result.check.case] = result
        self._under_way: dict[Worker, C] = {}
        self._suspects: list[tuple[Worker, C, list[str]]] = []
        self._broken_off: dict[Key, list[str]] = {}
        """The traffic of each first try that lost the server."""
        self._stopped: str | None = "The run was interrupted."
        self._seconds = 0.0

    async def run(self) -> Report:
        """Raises if it cannot start. If the server goes away later, the report says so."""
        clock = asyncio.get_running_loop().time
        start = clock()
        try:
            await self._run()
            self._stopped = None
        except _ServerGoneError as gone:
            self._blame(gone)
        finally:
            self._seconds = clock() - start
            await asyncio.gather(*(w.log_out() for w in self._workers), return_exceptions=True)
        return self.report()

    def report(self) -> Report:
        kind, results = self._kind, list(filter(None, map(self._result, self._checks)))
        changes = [change for result in results for change in result.changes]
        about = (kind.name, kind.noun, self._server, kind.build.number)
        return Report(*about, results, self._seconds, changes, self._stopped)

    def _result(self, check: C) -> Result[C] | None:
        return self._results[check.id].get(check.case)

    async def _run(self) -> None:
        runnable = [check for check in self._checks if not self._settle_offline(check)]
        rounds = {
            key: Jobs(
                Job(list(checks))
                for _, checks in groupby(
                    (c for c in runnable if (c.round, c.accounts) == key), lambda c: c.job
                )
            )
            for key in sorted({(check.round, check.accounts) for check in runnable})
        }
        if rounds:
            await self._start(max(size * len(jobs) for (_, size), jobs in rounds.items()))
        for (_, size), jobs in rounds.items():
            starts = range(0, len(self._workers) - size + 1, size)
            crews = [self._workers[start : start + size] for start in starts]
            while jobs:  # a job that one account cannot judge comes back for the next
                await _together(self._work(jobs, crew, size * len(crews)) for crew in crews)
                crews = [[*crew[1:], crew[0]] for crew in crews]

    def _settle_offline(self, check: C) -> bool:
        """Give the check its result now, if it needs no server for that."""
        result = self._kind.without_server(check)
        if result is None and (needed := check.accounts) > len(self._workers):
            text = f"It needs {needed} accounts at once. Give --bots {needed} or more."
            result = self._left_out(check, "cannot-try", text)
        if result is None and not check.wish.pairs(self._kind.build):
            text = "No character of this build has a race and a class that it allows."
            result = self._kind.untried(check, "skipped", "cannot-try", text)
        if result is not None:
            self._finish(result)
        return result is not None

    async def _start(self, needed: int) -> None:
        async def start(worker: Worker) -> None:
            await worker.log_in()
            await worker.check_rights()

        if self._kind.core.is_guess:
            first = self._workers[0]
            await start(first)
            await first.gm.ask_core()
            self._kind.use_core(first.controls.core)
        for worker in self._workers:
            worker.use_core(self._kind.core)
        await _together(map(start, self._workers[:needed]))

    async def _work(self, jobs: Jobs[C], crew: list[Worker], accounts: int) -> None:
        """`accounts` is how many may come to lead a crew of this size."""
        leader = crew[0]
        while job := await jobs.next_for(leader):
            leader.used_up = leader.used_up or len(leader.traffic) > _LONGEST_RECORDING
            with jobs.doing(job):
                await self._do(job, jobs, crew, accounts)

    async def _do(self, job: Job[C], jobs: Jobs[C], crew: list[Worker], accounts: int) -> None:
        for index, check in enumerate(job.checks):
            if blocked := self._blocked(check):
                self._finish(blocked, review=False)  # the first case has said it all
                continue
            result = await self._try(check, crew, job.wish(check), jobs)
            if isinstance(result, Again):
                is_open = result.team and replace(check.wish, team=result.team).pairs(
                    self._kind.build
                )
                if is_open and job.team is None:
                    jobs.add(Job(job.checks[index:], result.team))
                    return
                unfit = job.unfit | {crew[0].account}
                if result.team is None and len(unfit) < accounts:
                    jobs.add(Job([check], job.team, unfit))
                    continue
                result = result.otherwise
            self._finish(result, crew[0])

    def _blocked(self, check: C) -> Result[C] | None:
        kind = self._kind
        first = self._results[check.id].get(kind.cases[0])
        if first is None or not kind.is_blocked(check, first):
            return None
        text = f"Not tried, as the case `{first.case}` did not pass."
        return self._left_out(check, "cannot-try", text)

    def _left_out(self, check: C, code: CauseCode, text: str) -> Result[C]:
        return replace(self._kind.untried(check, "skipped", code, text), by_chance=True)

    async def _try(
        self, check: C, crew: list[Worker], wish: Wish, jobs: Jobs[C]
    ) -> Result[C] | Again:
        """A lost connection gets one more try, on a new character."""
        clock, lost = asyncio.get_running_loop().time, None
        start = clock()
        for _ in range(2):
            try:
                await _together(worker.log_in(wish, lambda: jobs.wishes) for worker in crew)
            except ServerError as error:
                self._note_suspects()
                raise _ServerGoneError(str(error)) from None
            if lost is not None:
                self._suspects = []  # the server is there
            self._under_way[crew[0]] = check
            crew[0].controls.heading(self._kind.label(check))
            try:
                outcome = await self._judge(check, crew)
                break
            except ServerError as error:
                self._note_suspects()
                lost = error
                self._broken_off.setdefault(check.key, crew[0].traffic)
                for worker in crew:
                    worker.used_up = True
                what = self._kind.label(check)
                log.warning("Lost the server during a check", check=what, reason=str(error))
        else:
            text = f"Both tries broke off. {lost}"
            outcome = self._kind.untried(check, "error", "connection-lost", text)
        result = outcome.otherwise if isinstance(outcome, Again) else outcome
        if lost is not None and result.status == "passed":
            result.status = "flaky"
            result.message += f" The first try broke off: {lost}"
        result.seconds = clock() - start
        return outcome

    async def _judge(self, check: C, crew: list[Worker]) -> Result[C] | Again:
        try:
            return await self._kind.run(check, crew, self._results[check.id])
        except (SetupError, ActionError) as error:
            is_skip = isinstance(error, SetupError) and error.by_design
            for worker in crew:
                worker.used_up = worker.used_up or not is_skip
            status: Status = "skipped" if is_skip else "error"
            code = error.code if isinstance(error, SetupError) else "not-set-up"
            result = self._kind.untried(check, status, code, str(error))
            return replace(result, by_chance=isinstance(error, SetupError) and error.by_chance)

    def _note_suspects(self) -> None:
        """At the first sign of trouble: each account's latest check, the latest to act first."""
        if not self._suspects:
            latest = sorted(self._under_way, key=lambda worker: -worker.acted_at)
            self._suspects = [(w, self._under_way[w], w.traffic) for w in latest]

    def _blame(self, gone: "_ServerGoneError") -> None:
        kind = self._kind
        names = [kind.label(check) for _, check, _ in self._suspects]
        after = f" just after the check of {names[0]}" if names else ""
        others = f" Also under way: {', '.join(names[1:])}." if names[1:] else ""
        self._stopped = f"The server went away{after}.{others} {gone}"
        for index, (worker, check, traffic) in enumerate(self._suspects):
            if self._result(check) is None:
                text = self._stopped if index == 0 else f"The server went away{after}."
                worker.traffic = traffic
                self._finish(kind.untried(check, "error", "server-crash", text), worker)
        for check in self._checks:
            if self._result(check) is None:
                text = "Not tried, as the server had gone away."
                self._finish(self._left_out(check, "server-crash", text), review=False)

    def _finish(
        self, result: Result[C], worker: Worker | None = None, *, review: bool = True
    ) -> None:
        check = result.check
        result.kind, result.name = self._kind.name, self._kind.title(check.id)
        result.position = self._kind.position(check.id)
        result.zone = self._zones.get(check.id)
        if review:
            self._review(result)
        if result.status != "skipped":
            result.rerun = self._rerun(check, (worker or self._workers[0]).account)
        broken_off = self._broken_off.pop(check.key, None)
        if worker and self._recordings and (result.is_trouble or result.status == "flaky"):
            path = self._recordings / f"{check.id}-{re.sub(r'[^a-z0-9-]', '_', check.case)}.jsonl"
            try:
                traffic = broken_off if result.status == "flaky" else None
                write_atomically(path, "".join(traffic or worker.traffic))
                result.recording = str(path)
            except WowprobeError as error:
                log.warning("A recording was not kept", reason=str(error))
        self._results[check.id][check.case] = result
        self._on_result(result)


class _ServerGoneError(Exception):
    """A new login failed, after the run had started well."""


async def _together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """The first error ends the others, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
