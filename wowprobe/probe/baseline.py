"""Baselines: what a server did, kept in git, to catch a row that is wrong in the tables too."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from wowprobe.config.suite import Outcome, Place
from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.files import StrPath, read_text, write_atomically
from wowprobe.probe.model import Change, Expectation, Probe, Result, Setup
from wowprobe.protocol.builds import Build

BASELINE_FORMAT = 1
AS_BEFORE = "-as-before"
"""Ends the case of a stored probe that the tables now set up otherwise."""
_MAX_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Entry:
    trigger: int
    case: str
    outcome: Outcome
    landed: Place | None = None
    text: str | None = None
    setup: Setup = Setup()  # noqa: RUF009 (frozen)

    @property
    def probe(self) -> Probe:
        landing = self.landed.position if self.landed else None
        expected = Expectation("baseline", (self.outcome,), landing, message=self.text)
        return Probe(self.trigger, self.case, self.setup, (expected,))


@dataclass(frozen=True)
class _File:
    format: int
    build: int
    probes: list[Entry]


def load_baseline(path: StrPath, build: Build) -> list[Entry]:
    text = read_text(path, limit=_MAX_BYTES)
    cannot = f"Cannot read {path} as a baseline"
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " It has an unresolved merge conflict." * ("\n<<<<<<<" in text)
        raise InputError(f"{cannot}: {error}.{hint}") from None
    match content:
        case {"format": int(version)} if version > BASELINE_FORMAT:
            raise InputError(f"{cannot}: it has format {version}, which needs a newer wowprobe.")
    stored = convert(content, _File, cannot)
    if stored.build != build.number:
        raise InputError(f"{path} is a baseline of build {stored.build}, not of {build}.")
    return stored.probes


def entries_to_replace(path: StrPath, build: Build) -> list[Entry]:
    """What the file holds now. Raises for a file that is no baseline, which must not be lost."""
    return load_baseline(path, build) if Path(path).is_file() and Path(path).stat().st_size else []


def save_baseline(
    path: StrPath, build: Build, results: Sequence[Result], old: Iterable[Entry], *, whole: bool
) -> str:
    """One probe a line, sorted. Returns what has changed, in words.

    Old entries stay, unless a `whole` run, which had every case of its triggers, lacks their case.
    """
    planned = {r.probe.key for r in results if not r.case.endswith(AS_BEFORE)}
    redone = {trigger for trigger, _ in planned} if whole else set()
    before = {entry.probe.key: entry for entry in old}
    entries = {key: e for key, e in before.items() if key in planned or e.trigger not in redone}
    seen = [(r, entry) for r in results if r.probe.key in planned and (entry := _entry(r))]
    entries |= {result.probe.key: entry for result, entry in seen}
    lines = ",\n".join(_line(entries[key]) for key in sorted(entries))
    head = f'{{"format": {BASELINE_FORMAT}, "build": {build.number}, "probes": ['
    write_atomically(path, f"{head}\n{lines}\n]}}\n")
    changed = sum(before.get(key, entry) != entry for key, entry in entries.items())
    failing = ", ".join(f"{r.trigger} {r.case}" for r, _ in seen if r.status == "failed")
    return (
        f"Saved {len(entries)} probes in {path}: {len(entries.keys() - before)} new,"
        f" {changed} changed, {len(before.keys() - entries)} removed."
    ) + f" These failed, and are stored as they behave now: {failing}." * bool(failing)


def additions(results: Sequence[Result], old: Iterable[Entry]) -> list[Change]:
    """Triggers that do something now, and that the baseline does not have."""
    stored = {entry.trigger for entry in old}
    return [
        Change(r.trigger, r.case, f"New since the baseline: {r.outcome}.")
        for r in results
        if r.trigger not in stored and r.case == "enter" and r.status in ("passed", "flaky")
    ]


def _entry(result: Result) -> Entry | None:
    seen = result.sighting
    if seen is None or result.status == "error" or seen.refusal == "instance-limit":
        return None
    at = seen.landed
    landed = Place(at.map, *(round(value, 2) for value in at.point)) if at else None
    return Entry(result.trigger, result.case, seen.outcome, landed, seen.text, result.probe.setup)


def _line(entry: Entry) -> str:
    usual = asdict(Setup())
    values = asdict(entry)
    values["setup"] = {key: value for key, value in values["setup"].items() if value != usual[key]}
    return json.dumps({key: value for key, value in values.items() if value not in (None, {})})
