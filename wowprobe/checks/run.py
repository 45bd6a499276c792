"""The one place that puts a run together, for the command, the daemon, pytest and the API."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from wowprobe.checks import KINDS
from wowprobe.checks.inputs import Inputs
from wowprobe.client.temporary import Access
from wowprobe.config.allow import KnownFault
from wowprobe.errors import InputError, suggestion
from wowprobe.files import StrPath, check_writable
from wowprobe.serverdb.mysql import is_url
from wowprobe.sweeping import allowances
from wowprobe.sweeping.changes import touched
from wowprobe.sweeping.engine import Rerun, Sweep
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Report, Result

_ALREADY_THERE = "If that database already has the change, give --tables as they were before it."


@dataclass(frozen=True)
class Options:
    ids: Collection[int] = ()
    cases: Collection[str] = ()
    every: bool = False
    explain: bool = False
    suite: StrPath | Sequence[Any] | None = None
    """A file, or its entries."""
    baseline: StrPath | None = None
    save_baseline: StrPath | None = None
    recordings: StrPath | None = None
    allow: Sequence[KnownFault] = ()


def make_kind(name: str, inputs: Inputs) -> Kind[Any]:
    kind: Kind[Any] = import_module(f"wowprobe.checks.{_kind_name(name)}").make(inputs)
    return kind


def _kind_name(typed: str) -> str:
    if (name := typed.strip().lower()) not in KINDS:
        raise InputError(f"Unknown kind of sweep {typed!r}. {suggestion(name, KINDS)}")
    return name


class Run:
    """Making one reads every file and plans, so bad input shows before any connection."""

    def __init__(self, kind: str | Kind[Any], inputs: Inputs, options: Options) -> None:
        self.kind = kind = make_kind(kind, inputs) if isinstance(kind, str) else kind
        self._options, has_tables = options, bool(inputs.sources or inputs.loaded)
        self._baselines = baselines = kind.baselines(kind.name, kind.build, has_tables=has_tables)
        self._before = baselines.load(options.baseline) if options.baseline else []
        suite = options.suite or ()
        entries = kind.read_suite(suite) if isinstance(suite, str | PathLike) else suite
        self._known_faults = [f for f in options.allow if _kind_name(f.kind) == kind.name]
        choice = Choice(
            options.ids, options.cases, options.every, entries, self._before, options.explain
        )
        if inputs.change:
            before = make_kind(kind.name, inputs.before_change)
            ids = touched(before.rows(), kind.rows())
            ids = ids.intersection(options.ids) if options.ids else ids
            choice = replace(choice, ids=ids, every=False, before=before)
        self._untouched = bool(inputs.change and not choice.ids)
        self._notes = [_ALREADY_THERE] if self._untouched and is_url(inputs.sources[-1]) else []
        self.checks = [] if self._untouched else kind.plan(choice)
        self._replaced = []
        if options.save_baseline:
            check_writable(Path(options.save_baseline))
            self._replaced = baselines.load_to_replace(options.save_baseline)
        self._sweep: Sweep[Any] | None = None

    async def start(
        self,
        access: Access,
        accounts: Sequence[str],
        *,
        rerun: Rerun = lambda check, account: "",
        on_result: Callable[[Result[Any]], object] = lambda result: None,
    ) -> Report:
        """Raises if it cannot start. If the server goes away later, the report says so."""
        stored, folder = {entry.key: entry for entry in self._before}, self._options.recordings

        def review(result: Result[Any]) -> None:
            if result.check.key in stored:
                self._baselines.review(result, stored[result.check.key])
            allowances.allow(result, self._known_faults)

        self._sweep = Sweep(
            self.kind,
            self.checks,
            access,
            accounts,
            recordings=Path(folder) if folder else None,
            rerun=rerun,
            review=review,
            on_result=on_result,
        )
        await self._sweep.run()
        return self.report()

    def report(self) -> Report:
        """What is done so far, also after `start` was cancelled."""
        assert self._sweep is not None
        report = self._sweep.report()
        report.untouched, report.notes = self._untouched, [*self._notes]
        report.notes += allowances.mended(
            report.results, self._known_faults, report.noun, all_cases=not self._options.cases
        )
        if self._options.baseline:
            first = self.kind.cases[0]
            report.changes += self._baselines.additions(report.results, self._before, first)
        return report

    def save_baseline(self, report: Report) -> str | None:
        """If that was asked for. Returns what has changed in the file, in words."""
        path = self._options.save_baseline
        if not path:
            return None
        whole = self._baselines.has_tables and not (self._options.cases or report.stopped)
        return self._baselines.save(path, report.results, self._replaced, whole=whole)
