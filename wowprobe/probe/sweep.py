"""Sharing probes among accounts, and coping with limits, lost connections and a crash."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from wowprobe.client.temporary import Access
from wowprobe.errors import ServerError, WowprobeError
from wowprobe.files import write_atomically
from wowprobe.log import log
from wowprobe.probe.cases import LET_IN
from wowprobe.probe.judge import mismatch, unprepared, what_happened
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.model import ENTER, Cause, Change, Probe, Report, Result
from wowprobe.probe.pilot import Pilot
from wowprobe.probe.runner import run_probe

_LONGEST_RECORDING = 4000
"""Messages. A session is renewed past this, so that a failure's recording stays small."""


@dataclass
class _Job:
    """A trigger's probes stay with one account. Its entry in GM mode binds it to the instance,
    and going back into that instance does not count against the hourly limit."""

    probes: list[Probe]
    limited: set[str] = field(default_factory=set)
    """The accounts that the hourly limit has stopped."""


class Sweep:
    """`report` gives what is done at any time, also after a cancellation or an error."""

    def __init__(
        self,
        access: Access,
        accounts: Sequence[str],
        known: Knowledge,
        probes: Sequence[Probe],
        *,
        explain: bool = False,
        recordings: Path | None = None,
        rerun: Callable[[Probe, str], str] = lambda probe, account: "",
        on_result: Callable[[Result], object] = lambda result: None,
    ) -> None:
        self._access, self._known, self._probes = access, known, probes
        self._explain, self._recordings = explain, recordings
        self._rerun, self._on_result = rerun, on_result
        self._pilots = [Pilot(access, account, known) for account in accounts]
        self._results: dict[tuple[int, str], Result] = {}
        self._under_way: dict[Pilot, Probe] = {}
        self._suspects: list[tuple[Pilot, Probe, list[str]]] = []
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
            await asyncio.gather(*(pilot.leave() for pilot in self._pilots), return_exceptions=True)
        return self.report()

    def report(self) -> Report:
        results = [self._results[p.key] for p in self._probes if p.key in self._results]
        changes = [change for result in results for change in self._changes(result)]
        build = self._known.build.number
        return Report(self._access.server, build, results, self._seconds, changes, self._stopped)

    async def _run(self) -> None:
        runnable = [probe for probe in self._probes if not self._settle_offline(probe)]
        alone = [probe for probe in runnable if not probe.setup.raid]
        jobs = [_Job(list(probes)) for _, probes in groupby(alone, lambda probe: probe.trigger)]
        jobs.sort(key=lambda job: (job.probes[0].setup.team, -len(job.probes)))
        in_raid = [probe for probe in runnable if probe.setup.raid]
        raids = [_Job(list(probes)) for _, probes in groupby(in_raid, lambda probe: probe.trigger)]
        if runnable and self._known.core.is_guess:
            await self._recognise_core()
        await _together(map(self._start, self._pilots[: max(len(jobs), 2 * len(raids))]))
        while jobs:  # a job that meets the limit comes back for the next account
            await _together(self._work(jobs, pilot, None) for pilot in self._pilots)
        pairs = list(zip(self._pilots[0::2], self._pilots[1::2], strict=False))
        while raids:
            await _together(self._work(raids, *pair, 2 * len(pairs)) for pair in pairs)
            pairs = [(mate, leader) for leader, mate in pairs]

    def _settle_offline(self, probe: Probe) -> bool:
        """Give the probe its result now, if it needs no server for that."""
        if self._known.triggers.get(probe.trigger) is None:
            text = f"AreaTrigger.dbc has no trigger {probe.trigger}, so no client can send it."
            status = "failed" if probe.case == ENTER else "skipped"
            self._finish(unprepared(probe, status, "no-volume", text))  # type: ignore[arg-type]
        elif probe.skip:
            self._finish(unprepared(probe, "skipped", "cannot-try", probe.skip))
        elif probe.setup.raid and len(self._pilots) < 2:
            text = "A raid needs a second account. Give --bots 2 or more."
            self._finish(unprepared(probe, "skipped", "cannot-try", text))
        return probe.key in self._results

    async def _recognise_core(self) -> None:
        first = self._pilots[0]
        await first.board()
        await first.recognise_core()
        self._known = first.known
        for pilot in self._pilots:
            pilot.known = first.known

    async def _start(self, pilot: Pilot) -> None:
        await pilot.board()
        await pilot.check_rights()

    async def _work(
        self, jobs: list[_Job], pilot: Pilot, mate: Pilot | None, accounts: int | None = None
    ) -> None:
        while job := next((job for job in jobs if pilot.account not in job.limited), None):
            jobs.remove(job)
            pilot.used_up = pilot.used_up or len(pilot.traffic) > _LONGEST_RECORDING
            for probe in job.probes:
                result = self._blocked(probe) or await self._try(pilot, mate, self._sure(probe))
                if result.sighting and result.sighting.refusal == "instance-limit":
                    limited = job.limited | {pilot.account}
                    if len(limited) < (accounts or len(self._pilots)):
                        jobs.append(_Job([probe], limited))
                        continue
                    result = self._over_limit(result)
                self._finish(result, pilot)

    def _sure(self, probe: Probe) -> Probe:
        """A gate that we cannot work out is open, if it has let a like character through."""
        let_in = (self._results.get((probe.trigger, case)) for case in LET_IN)
        passed = [result.probe for result in let_in if result and result.status == "passed"]
        met = {doubt for other in passed for e in other.expectations for doubt in e.doubts}
        expectations = tuple(
            replace(e, doubts=tuple(doubt for doubt in e.doubts if doubt not in met))
            for e in probe.expectations
        )
        return replace(probe, expectations=expectations)

    def _blocked(self, probe: Probe) -> Result | None:
        """A gate cannot be judged on a portal that does not work without it."""
        enter = self._results.get((probe.trigger, ENTER))
        by_hand = any(expected.source == "suite" for expected in probe.expectations)
        if enter is None or enter.status in ("passed", "flaky") or by_hand:
            return None
        if probe.setup.quests and enter.sighting and enter.sighting.claimed_at:
            return None
        text = "Not tried, as the case `enter` did not pass."
        return unprepared(probe, "skipped", "cannot-try", text)

    async def _try(self, pilot: Pilot, mate: Pilot | None, probe: Probe) -> Result:
        """A lost connection gets one more try, on a new character."""
        clock, lost = asyncio.get_running_loop().time, None
        start = clock()
        for _ in range(2):
            try:
                await _together(each.board(probe.setup.team) for each in (pilot, mate) if each)
            except ServerError as error:
                self._note_suspects()
                raise _ServerGoneError(str(error)) from None
            if lost is not None:
                self._suspects = []  # the server is there
            self._under_way.pop(pilot, None)
            self._under_way[pilot] = probe
            try:
                result = await run_probe(pilot, mate, probe, explain=self._explain)
            except ServerError as error:
                self._note_suspects()
                lost = error
                for each in filter(None, (pilot, mate)):
                    each.used_up = True
                log.warning("Lost the server during a probe", probe=str(probe), reason=str(error))
                continue
            if lost is not None and result.status == "passed":
                result.status = "flaky"
                result.message += f" The first try broke off: {lost}"
            break
        else:
            text = f"Both tries broke off. {lost}"
            result = unprepared(probe, "error", "connection-lost", text)
        result.seconds = clock() - start
        return result

    def _note_suspects(self) -> None:
        """At the first sign of trouble: each account's latest probe, the latest to claim first."""
        if not self._suspects:
            latest = sorted(self._under_way, key=lambda pilot: -pilot.claimed_at)
            self._suspects = [(p, self._under_way[p], p.traffic) for p in latest]

    def _blame(self, gone: "_ServerGoneError") -> None:
        names = [str(probe) for _, probe, _ in self._suspects]
        after = f" just after the probe of {names[0]}" if names else ""
        others = f" Also under way: {', '.join(names[1:])}." * (len(names) > 1)
        self._stopped = f"The server went away{after}.{others} {gone}"
        for index, (pilot, probe, traffic) in enumerate(self._suspects):
            if probe.key not in self._results:
                text = self._stopped if index == 0 else f"The server went away{after}."
                pilot.traffic = traffic
                self._finish(unprepared(probe, "error", "server-crash", text), pilot)
        for probe in self._probes:
            if probe.key not in self._results:
                text = "Not tried, as the server had gone away."
                self._finish(unprepared(probe, "skipped", "server-crash", text))

    def _over_limit(self, result: Result) -> Result:
        text = (
            "Every account has entered as many instances as the server allows in an hour."
            f" Give more --bots, or {self._known.core.portals.limit_advice}."
        )
        causes = (Cause("instance-limit", 4, text),)
        return replace(result, status="skipped", message=text, causes=causes, stages=())

    def _finish(self, result: Result, pilot: Pilot | None = None) -> None:
        probe = result.probe
        result.name = self._known.name(probe.trigger)
        if result.status != "skipped":
            result.rerun = self._rerun(probe, (pilot or self._pilots[0]).account)
        if pilot and self._recordings and (result.is_trouble or result.status == "flaky"):
            path = (
                self._recordings / f"{probe.trigger}-{re.sub(r'[^a-z0-9-]', '_', probe.case)}.jsonl"
            )
            try:
                write_atomically(path, "".join(pilot.traffic))
                result.recording = str(path)
            except WowprobeError as error:
                log.warning("A recording was not kept", reason=str(error))
        self._results[probe.key] = result
        self._on_result(result)

    def _changes(self, result: Result) -> Iterable[Change]:
        seen = result.sighting
        if seen is None or result.cause == "instance-limit":
            return
        for expected in result.probe.expectations:
            if expected.source == "baseline" and (
                why := mismatch(result.probe, expected, seen, self._known)
            ):
                text = f"{what_happened(seen, self._known)}, but {why}."
                yield Change(result.trigger, result.case, text)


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
