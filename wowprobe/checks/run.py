"""The one place that puts a run together, for the command, the daemon, pytest and the API."""

import math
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
from wowprobe.dbc import GameData
from wowprobe.dbc.areas import zone_names
from wowprobe.errors import InputError, suggestion
from wowprobe.files import StrPath, check_writable, locked
from wowprobe.serverdb.mysql import is_url
from wowprobe.sweeping import allowances
from wowprobe.sweeping.engine import Rerun, Sweep
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.selection import Selection, named
from wowprobe.sweeping.stored import Journal

_MOST_DIGITS = 20
_ALREADY_THERE = "If that database already has the change, give --tables as they were before it."


@dataclass(frozen=True)
class Options:
    ids: Collection[int | str] = ()
    """Or names."""
    cases: Collection[str] = ()
    every: bool = False
    explain: bool = False
    suite: StrPath | Sequence[Any] | None = None
    """A file, or its entries."""
    baseline: StrPath | None = None
    save_baseline: StrPath | None = None
    recordings: StrPath | None = None
    allow: Sequence[KnownFault] = ()
    selection: Selection = Selection()  # noqa: RUF009 (frozen)
    resume: StrPath | None = None
    server_wide: bool = False
    play: bool = False


def make_kind(name: str, inputs: Inputs, *, play: bool = False) -> Kind[Any]:
    package = f"wowprobe.checks.{kind_name(name)}"
    if play and kind_name(name) != "quests":
        raise InputError("Only a sweep of quests takes --play.")
    kind: Kind[Any] = import_module(f"{package}.play" if play else package).make(inputs)
    return kind


def kind_name(typed: str) -> str:
    if (name := typed.strip().lower()) not in KINDS:
        raise InputError(f"Unknown kind of sweep {typed!r}. {suggestion(name, KINDS)}")
    return name


def _ids(typed: Collection[int | str], kind: Kind[Any]) -> set[int]:
    words = [str(each).strip() for each in typed]
    ids = {int(word) for word in words if word.isdecimal() and len(word) <= _MOST_DIGITS}
    if names := [word for word in words if not (word.isdecimal() and len(word) <= _MOST_DIGITS)]:
        titles = {id: kind.title(id) for id in kind.rows()}
        ids = ids.union(*(named(name, titles, kind.noun) for name in names))
    return ids


def _zones(ids: Collection[int], kind: Kind[Any], inputs: Inputs) -> dict[int, str]:
    if not isinstance(inputs.data, GameData):
        return {}
    places = {id: at for id in ids if (at := kind.position(id))}
    names = zone_names(inputs.data, list(places.values()))
    return {id: name for id, name in zip(places, names, strict=True) if name}


class Run:
    """Making one reads every file and plans, so bad input shows before any connection."""

    def __init__(self, kind: str | Kind[Any], inputs: Inputs, options: Options) -> None:
        play = options.play
        self.kind = kind = make_kind(kind, inputs, play=play) if isinstance(kind, str) else kind
        if kind.name == "quests" and "play" in options.cases and not play:
            raise InputError("The case `play` is tried only with --play.")
        self._options, has_tables = options, bool(inputs.sources or inputs.loaded)
        self._baselines = baselines = kind.baselines(kind.name, kind.build, has_tables=has_tables)
        self._before = baselines.load(options.baseline) if options.baseline else []
        suite = options.suite or ()
        entries = kind.read_suite(suite) if isinstance(suite, str | PathLike) else suite
        self._known_faults = [f for f in options.allow if kind_name(f.kind) == kind.name]
        given = _ids(options.ids, kind)
        choice = Choice(given, options.cases, options.every, entries, self._before, options.explain)
        choice = replace(choice, server_wide=options.server_wide)
        if inputs.change:
            before = make_kind(kind.name, inputs.before_change, play=play)
            ids = kind.touched(before)
            ids = ids & given if given else ids
            choice = replace(choice, ids=ids, every=False, before=before)
        self._untouched = bool(inputs.change and not choice.ids)
        self._notes = [_ALREADY_THERE] if self._untouched and is_url(inputs.sources[-1]) else []
        self.checks = [] if self._untouched else kind.plan(choice)
        self._zones = _zones({check.id for check in self.checks}, kind, inputs)
        chosen = options.selection.among({check.id for check in self.checks}, self._zones)
        self.checks = [check for check in self.checks if check.id in chosen]
        self._notes += kind.remarks(self.checks)
        self._journal: Journal | None = None
        self._done: list[Result[Any]] = []
        if options.resume:
            self._resume(options.resume)
        if options.save_baseline:
            check_writable(Path(options.save_baseline))
            baselines.load_to_replace(options.save_baseline)
        self._sweep: Sweep[Any] | None = None

    def _resume(self, path: StrPath) -> None:
        """A subject is kept whole or tried anew, as its later cases build on the first."""
        if self._options.save_baseline:
            raise InputError("A sweep that saves a baseline cannot be resumed. Leave one out.")
        self._journal = Journal(path, self.kind.name, self.kind.build.number)
        found = {r.check.key: r for r in self._journal.results if r.status != "error"}
        found = {key: result for key, result in found.items() if result.cause != "server-crash"}
        anew_from: dict[int, int] = {}
        for check in self.checks:
            if check.key not in found:
                round = check.round if self.kind.rounds_stand_alone else 0
                anew_from[check.id] = min(round, anew_from.get(check.id, round))
        kept = {c.key for c in self.checks if c.round < anew_from.get(c.id, math.inf)}
        self._done = [found[check.key] for check in self.checks if check.key in kept]
        self.checks = [check for check in self.checks if check.key not in kept]
        if self._done:
            self._notes.append(f"{len(self._done):,} of the results are from {path}.")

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

        def note(result: Result[Any]) -> None:
            if self._journal:
                self._journal.add(result)
            on_result(result)

        if folder and self.kind.name != "portals":  # two kinds may share an id and a case
            folder = Path(folder) / self.kind.name
        if self._journal:
            self._journal.start(self._done)
        self._sweep = Sweep(
            self.kind,
            self.checks,
            access,
            accounts,
            recordings=Path(folder) if folder else None,
            rerun=rerun,
            review=review,
            on_result=note,
            zones=self._zones,
            done=self._done,
        )
        if not (await self._sweep.run()).stopped and self._journal:
            self._journal.finish()
        return self.report()

    def report(self) -> Report:
        """What is done so far, also after `start` was cancelled."""
        assert self._sweep is not None
        report = self._sweep.report()
        report.results = sorted([*self._done, *report.results], key=lambda result: result.id)
        report.changes += [change for result in self._done for change in result.changes]
        report.shard = (shard := self._options.selection.shard) and "".join(shard.split())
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
        with locked(path):  # another run may have saved since this one began
            old = self._baselines.load_to_replace(path)
            return self._baselines.save(
                path, report.results, old, whole=whole, spared=self.kind.on_request
            )
