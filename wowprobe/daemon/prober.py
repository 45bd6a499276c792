"""The daemon's probe runs: on a schedule or on request, one at a time."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from typing import Any

from wowprobe.checks import run as sweeps
from wowprobe.checks.inputs import Inputs
from wowprobe.client.events import Event
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.daemon import Schedule
from wowprobe.config.settings import Settings
from wowprobe.daemon.hub import Hub
from wowprobe.errors import ActionError, InputError, WowprobeError
from wowprobe.log import log
from wowprobe.sweeping.model import Report, Result

KEPT_RUNS = 10


@dataclass(frozen=True)
class Request:
    """What is left out is as the schedule has it."""

    triggers: list[int] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)
    all: bool = False


@dataclass(frozen=True)
class ProbeFailed(Event):
    run: int
    trigger: int
    case: str
    cause: str | None
    message: str


@dataclass(frozen=True)
class ProbesFinished(Event):
    run: int
    ok: bool
    summary: str


@dataclass
class Run:
    id: int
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
            "state": ("passed" if self.ok else "failed") if self.done.is_set() else "running",
            "started": self.started.isoformat(timespec="seconds"),
            "summary": self.report and self.report.summary,
            "error": self.error,
        }


class Prober:
    def __init__(self, settings: Settings, hub: Hub) -> None:
        self.schedule: Schedule = settings.schedule
        self.accounts = numbered(self.schedule.account, self.schedule.bots)
        self.runs: deque[Run] = deque(maxlen=KEPT_RUNS)
        self.last_whole: Run | None = None
        """The last finished run of all that the schedule has. A narrower one clears no alert."""
        self._settings, self._hub, self._ids = settings, hub, count(1)
        self._lock = asyncio.Lock()
        self._task: asyncio.Task[None] | None = None

    def prepare(self, request: Request) -> tuple[Access, sweeps.Run]:
        """The files and tables are read anew for each run, as they change over weeks."""
        settings, schedule = self._settings, self.schedule
        password = schedule.password or settings.password
        if not (settings.data and password):
            raise InputError("Probes need `data` and a `password` in the daemon's settings.")
        options = sweeps.Options(
            request.triggers or schedule.triggers,
            request.cases or schedule.cases,
            every=request.all,
            suite=schedule.suite,
            baseline=schedule.baseline,
            recordings=schedule.recordings,
            allow=settings.known_faults,
        )
        sweep = sweeps.Run("portals", Inputs.from_settings(settings), options)
        return Access.from_settings(settings, password), sweep

    async def start(self, request: Request) -> Run:
        if self._lock.locked() or (self.runs and not self.runs[-1].done.is_set()):
            raise ActionError("A probe run is under way. Wait for it.")
        async with self._lock:
            prepared = await asyncio.to_thread(self.prepare, request)
            run = self._new_run(request)
            self._task = asyncio.create_task(self._sweep(run, *prepared))
            return run

    async def keep_schedule(self, every: float) -> None:
        while True:
            try:
                await (await self.start(Request())).done.wait()
            except ActionError:
                pass  # a requested run takes this one's turn
            except WowprobeError as error:
                self._finish(self._new_run(Request()), str(error))
            await asyncio.sleep(every)

    async def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _new_run(self, request: Request) -> Run:
        self.runs.append(Run(next(self._ids), datetime.now(UTC), request == Request()))
        return self.runs[-1]

    async def _sweep(self, run: Run, access: Access, sweep: sweeps.Run) -> None:
        def tell(result: Result[Any]) -> None:
            if result.is_trouble:
                label = sweep.kind.label(result.check)
                log.error("A probe failed", probe=label, reason=result.message)
                failed = (result.id, result.case, result.cause, result.message)
                self._hub.publish(ProbeFailed(run.id, *failed))

        error: str | None = "The daemon was stopped."
        try:
            run.report = await sweep.start(access, self.accounts, on_result=tell)
            error = run.report.stopped
        except Exception as failure:
            if not isinstance(failure, WowprobeError):
                log.exception("A probe run crashed")
            error = str(failure)
        finally:
            self._finish(run, error)

    def _finish(self, run: Run, error: str | None) -> None:
        run.error = error
        run.done.set()
        if run.whole:
            self.last_whole = run
        if error:
            log.error("A probe run did not finish", reason=error)
        summary = error or (run.report.summary if run.report else "")
        self._hub.publish(ProbesFinished(run.id, run.ok, summary))
