"""The daemon's sweeps: on a schedule or on request, one at a time."""

import asyncio
from collections import deque
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from wowprobe.checks import run as sweeps
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.result import probe_json
from wowprobe.client.events import Event
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.daemon import ScheduledSweep
from wowprobe.config.settings import Settings
from wowprobe.daemon.hub import Hub
from wowprobe.errors import ActionError, InputError, WowprobeError
from wowprobe.log import log
from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.selection import Selection

KEPT_RUNS = 10
KEPT_RESULTS = 50_000
"""Of all kept runs together. The newest run is kept whatever its size."""
_PROBES = "portals"
"""The kind whose results go by the words of `wowprobe probe`."""


@dataclass(frozen=True)
class Request:
    """What is left out is as the schedule has it."""

    kind: str = _PROBES
    ids: list[int | str] = field(default_factory=list)
    triggers: list[int] = field(default_factory=list)
    """The same as `ids`."""
    cases: list[str] = field(default_factory=list)
    zones: list[str] = field(default_factory=list)
    sample: int | None = None
    seed: int | None = None
    all: bool = False

    def applied_to(self, sweep: ScheduledSweep) -> ScheduledSweep:
        """A request that chooses subjects in one way is not narrowed by the schedule's others."""
        ids = [*self.ids, *self.triggers]
        if ids or self.zones or self.sample is not None:
            sweep = replace(sweep, ids=ids, zones=self.zones, sample=self.sample)
        seed = sweep.seed if self.seed is None else self.seed
        return replace(sweep, cases=self.cases or sweep.cases, seed=seed)


@dataclass(frozen=True)
class ProbeFailed(Event):
    run: int
    trigger: int
    case: str
    cause: str | None
    message: str


@dataclass(frozen=True)
class CheckFailed(Event):
    run: int
    kind: str
    id: int
    name: str
    case: str
    cause: str | None
    message: str


@dataclass(frozen=True)
class ProbesFinished(Event):
    run: int
    kind: str
    ok: bool
    summary: str


@dataclass
class Run:
    id: int
    kind: str
    started: datetime
    whole: bool
    report: Report | None = None
    error: str | None = None
    """Why it could not start, or ended early."""
    done: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def ok(self) -> bool:
        return self.report is not None and self.report.passed

    def summary(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind,
            "state": ("passed" if self.ok else "failed") if self.done.is_set() else "running",
            "started": self.started.isoformat(timespec="seconds"),
            "summary": self.report and self.report.summary,
            "error": self.error,
        }

    def to_json(self) -> dict[str, Any]:
        if self.report is None:
            return self.summary()
        report = probe_json(self.report) if self.kind == _PROBES else self.report.to_json()
        return report | self.summary()


class Prober:
    def __init__(self, settings: Settings, hub: Hub) -> None:
        self.accounts = numbered(settings.schedule.account, settings.schedule.bots)
        self.runs: deque[Run] = deque(maxlen=KEPT_RUNS)
        self.last_whole: dict[str, Run] = {}
        """By kind, the last run of all that the schedule has. A narrower one clears no alert."""
        self._sweeps: dict[str, ScheduledSweep] = {}
        for sweep in settings.schedule.all_sweeps:
            if (kind := sweeps.kind_name(sweep.kind)) in self._sweeps:
                raise InputError(
                    f"The schedule has {kind} twice. Give each kind one [[schedule.sweeps]]."
                    " The keys `triggers`, `cases`, `suite` and `baseline` of [schedule] itself"
                    " count as that of the portals."
                )
            self._sweeps[kind] = sweep
        self.periods = {kind: s.every for kind, s in self._sweeps.items() if s.every is not None}
        """Seconds between runs, for the kinds that run by themselves."""
        self._settings, self._hub, self._ids = settings, hub, count(1)
        self._turn = asyncio.Lock()
        """Held from the reading of a run's tables to its end."""
        self._task: asyncio.Task[None] | None = None

    def prepare(self, request: Request) -> tuple[Access, sweeps.Run]:
        """The files and tables are read anew for each run, as they change over weeks."""
        settings, kind = self._settings, sweeps.kind_name(request.kind)
        password = settings.schedule.password or settings.password
        if not password:
            raise InputError("Sweeps need a `password` in the daemon's settings.")
        unscheduled = ScheduledSweep(kind, recordings=settings.schedule.recordings)
        wanted = request.applied_to(self._sweeps.get(kind, unscheduled))
        options = sweeps.Options(
            wanted.ids,
            wanted.cases,
            every=request.all,
            suite=wanted.suite,
            baseline=wanted.baseline,
            recordings=wanted.recordings,
            allow=settings.known_faults,
            selection=Selection(wanted.zones, wanted.sample, wanted.seed),
            server_wide=wanted.server_wide,
            play=wanted.play,
        )
        sweep = sweeps.Run(kind, Inputs.from_settings(settings), options)
        return Access.from_settings(settings, password), sweep

    async def start(self, request: Request) -> Run:
        if self._turn.locked():
            raise ActionError("A sweep is under way. Wait for it.")
        return await self._start_in_turn(request)

    async def keep_schedule(self, kind: str) -> None:
        while True:
            try:
                await (await self._start_in_turn(Request(kind))).done.wait()
            except WowprobeError as error:
                self._finish(self._new_run(Request(kind)), str(error))
            await asyncio.sleep(self.periods[kind])

    async def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _start_in_turn(self, request: Request) -> Run:
        await self._turn.acquire()
        try:
            prepared = await asyncio.to_thread(self.prepare, request)
        except BaseException:
            self._turn.release()
            raise
        run = self._new_run(request)
        self._task = asyncio.create_task(self._sweep(run, *prepared))
        return run

    def _new_run(self, request: Request) -> Run:
        kind = sweeps.kind_name(request.kind)
        whole = kind in self._sweeps and request == Request(request.kind)
        self.runs.append(Run(next(self._ids), kind, datetime.now(UTC), whole))
        return self.runs[-1]

    async def _sweep(self, run: Run, access: Access, sweep: sweeps.Run) -> None:
        def tell(result: Result[Any]) -> None:
            if not result.is_trouble:
                return
            label = sweep.kind.label(result.check)
            log.error("A probe failed", probe=label, reason=result.message)
            fault = (result.case, result.cause, result.message)
            if run.kind == _PROBES:
                self._hub.publish(ProbeFailed(run.id, result.id, *fault))
            else:
                self._hub.publish(CheckFailed(run.id, run.kind, result.id, result.name, *fault))

        error: str | None = "The daemon was stopped."
        try:
            run.report = await sweep.start(access, self.accounts, on_result=tell)
            error = run.report.stopped
        except Exception as failure:
            if not isinstance(failure, WowprobeError):
                log.exception("A probe run crashed", kind=run.kind)
            error = str(failure)
        finally:
            self._turn.release()
            self._finish(run, error)

    def _finish(self, run: Run, error: str | None) -> None:
        run.error = error
        run.done.set()
        if run.whole:
            self.last_whole[run.kind] = run
        while len(self.runs) > 1 and self._kept_results() > KEPT_RESULTS:
            self.runs.popleft()
        if error:
            log.error("A probe run did not finish", kind=run.kind, reason=error)
        summary = error or (run.report.summary if run.report else "")
        self._hub.publish(ProbesFinished(run.id, run.kind, run.ok, summary))

    def _kept_results(self) -> int:
        return sum(len(run.report.results) for run in self.runs if run.report)
