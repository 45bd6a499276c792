"""Results that come back from files: the reports of shards, and the journal of a stopped sweep."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.files import StrPath, check_writable, read_text, write_atomically
from wowprobe.position import Position
from wowprobe.serverdb.model import Origin
from wowprobe.sweeping.model import (
    REPORT_FORMAT,
    Cause,
    Change,
    Check,
    Report,
    Result,
    Stage,
    Status,
)

_MAX_BYTES = 256 * 2**20


@dataclass
class StoredResult(Result[Check]):
    item: dict[str, Any] = field(default_factory=dict)

    def as_check(self) -> dict[str, Any]:
        """With the keys that only its kind knows."""
        return self.item


@dataclass(frozen=True)
class _Cause:
    code: str
    """Another release may have written one that this one lacks."""
    stage: int
    text: str


@dataclass(frozen=True)
class _Item:
    kind: str
    id: int
    case: str
    name: str
    status: Status
    message: str
    causes: tuple[_Cause, ...] = ()
    stages: tuple[Stage, ...] = ()
    seconds: float = 0.0
    rerun: str = ""
    recording: str | None = None
    allowed: str | None = None
    zone: str | None = None
    position: Position | None = None
    file: str | None = None
    line: int | None = None


def _result(item: dict[str, Any], where: str) -> StoredResult:
    known = {key: item[key] for key in _Item.__dataclass_fields__ if key in item}
    read = convert(known, _Item, where)
    fields = {name: getattr(read, name) for name in _Item.__dataclass_fields__}
    file, line = fields.pop("file"), fields.pop("line")
    fields["causes"] = tuple(Cause(**vars(cause)) for cause in read.causes)
    check = Check(fields.pop("id"), fields.pop("case"))
    return StoredResult(check, **fields, origin=Origin(file, line) if file else None, item=item)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number")
    return number


def _document(text: str, where: str) -> dict[str, Any]:
    try:
        fields = json.loads(text, parse_float=_finite, parse_constant=_finite)
        return convert(fields, dict[str, Any], where)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: {error}.") from None


def merge(paths: Sequence[StrPath]) -> Report:
    """One report of what `sweep --json` wrote. Of a check that is there twice, the later counts."""
    results: dict[tuple[str, int, str], Result[Any]] = {}
    merged, shards = Report("", "id", "", 0, [], untouched=True), set[str]()
    for path in paths:
        where = f"Cannot read {path} as a sweep's report"
        fields = _document(read_text(path, limit=_MAX_BYTES), where)
        if fields.get("format") != REPORT_FORMAT or "checks" not in fields:
            hint = " Run `sweep` in place of `probe`." if "probes" in fields else ""
            raise InputError(f"{where}: it is not what this `wowprobe sweep --json` writes.{hint}")
        head = convert({k: fields[k] for k in _Head.__annotations__ if k in fields}, _Head, where)
        if merged.build not in (0, head.build):
            raise InputError(f"{path} is of build {head.build}, and others are of {merged.build}.")
        for result in (_result(item, where) for item in head.checks):
            results[result.kind, result.id, result.case] = result
        merged.build, merged.server = head.build, merged.server or head.server
        merged.seconds = max(merged.seconds, head.seconds)
        merged.changes += head.changes
        merged.notes += [note for note in head.notes if note not in merged.notes]
        merged.stopped = merged.stopped or head.stopped
        merged.untouched = merged.untouched and head.untouched
        shards |= {f"{head.kind} {head.shard}"} if head.shard else set()
    merged.results = [results[key] for key in sorted(results, key=lambda key: key[:2])]
    merged.kind = ", ".join(sorted({key[0] for key in results}))
    merged.stopped = merged.stopped or _missing(shards)
    return merged


@dataclass(frozen=True)
class _Head:
    build: int
    checks: list[dict[str, Any]]
    kind: str = ""
    server: str = ""
    seconds: float = 0.0
    shard: str | None = None
    stopped: str | None = None
    untouched: bool = False
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _missing(shards: set[str]) -> str | None:
    """A job that died must not leave the whole looking green."""
    for shard in sorted(shards):
        kind, _, part = shard.rpartition(" ")
        count = part.partition("/")[2]
        for number in range(1, int(count) + 1 if count.isdecimal() and len(count) < 7 else 0):
            if f"{kind} {number}/{count}" not in shards:
                return f"The report of shard {number}/{count} of {kind} is missing."
    return None


class Journal:
    """A line for each result as it comes, so that even a killed sweep can go on."""

    def __init__(self, path: StrPath, kind: str, server_build: int) -> None:
        self._path = Path(path)
        self._head = {"format": REPORT_FORMAT, "journal": kind, "build": server_build}
        check_writable(self._path)
        where = f"Cannot resume from {path}"
        text = read_text(path, limit=_MAX_BYTES) if self._path.exists() else ""
        lines = text.split("\n")[:-1]  # without one that a crash cut off
        if text and (not lines or _document(lines[0], where) != self._head):
            raise InputError(f"{where}: it is not the journal of a sweep of {kind} in this build.")
        self.results: list[Result[Any]] = []
        for line in filter(str.strip, lines[1:]):
            item = _document(line, where)
            changes = convert(item.pop("changes", []), tuple[Change, ...], where)
            self.results.append(_result(item, where))
            self.results[-1].changes = changes

    def start(self, kept: Sequence[Result[Any]]) -> None:
        write_atomically(self._path, json.dumps(self._head) + "\n" + "".join(map(_line, kept)))

    def add(self, result: Result[Any]) -> None:
        try:
            with self._path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(_line(result))
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from None

    def finish(self) -> None:
        """Or the next run would try nothing, and repeat this one's verdict."""
        self._path.unlink(missing_ok=True)


def _line(result: Result[Any]) -> str:
    return json.dumps(result.as_check() | {"changes": list(map(vars, result.changes))}) + "\n"
