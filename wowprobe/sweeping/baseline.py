"""Baselines: what a server did, kept in git, to catch what is wrong in the tables too."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar, cast

from wowprobe.causes import CauseCode
from wowprobe.config.toml import convert
from wowprobe.errors import InputError
from wowprobe.files import StrPath, read_text, write_atomically
from wowprobe.protocol.builds import Build
from wowprobe.sweeping.model import Cause, Change, Key, Result

BASELINE_FORMAT = 2
"""Format 1 has no facings, and does not say which cases passed."""
_MAX_BYTES = 16 * 2**20
_MOST_NAMED = 5


class Keyed(Protocol):
    @property
    def key(self) -> Key: ...
    @property
    def passed(self) -> bool | None: ...


E = TypeVar("E", bound=Keyed)


@dataclass(frozen=True)
class Entry:
    id: int
    case: str
    seen: dict[str, Any]
    passed: bool = False

    @property
    def key(self) -> Key:
        return (self.id, self.case)


class Baselines(Generic[E]):
    """The baselines of one kind. They hold each `Result.seen`, unless the kind has its own way."""

    items: ClassVar[str] = "checks"
    """The key of the list in the file."""
    entry_type: ClassVar[type] = Entry

    def __init__(self, kind: str, build: Build, *, has_tables: bool = False) -> None:
        self._kind, self._build, self.has_tables = kind, build, has_tables

    def entry(self, result: Result[Any]) -> E | None:
        """What to store of it, if anything."""
        if result.seen is None:
            return None
        return cast(E, Entry(result.id, result.case, result.seen, is_sound(result)))

    def line(self, entry: E) -> dict[str, Any]:
        return asdict(cast(Entry, entry))

    def head(self) -> dict[str, Any]:
        return {"format": BASELINE_FORMAT, "build": self._build.number, "kind": self._kind}

    def is_planned(self, result: Result[Any]) -> bool:
        """False for a check that was made only because the baseline has it."""
        return True

    def review(self, result: Result[Any], stored: E) -> None:
        """Fail a result that differs from what is stored of it, or that no longer shows it."""
        if result.status != "skipped":
            self.compare(result, stored)
        elif self.had_passed(result, stored):
            text = f"It passed in the baseline, and is now skipped. {result.message}"
            result.changes = (Change(result.id, result.case, text),)
            if not result.by_chance:
                fail(result, "no-longer-tried", "It passed in the baseline.", result.message)

    def had_passed(self, result: Result[Any], stored: E) -> bool:
        return bool(stored.passed)

    def compare(self, result: Result[Any], stored: E) -> None:
        old, new = cast(Entry, stored).seen, result.seen
        if new is None or new == old:
            return
        keys = [key for key in {**old, **new} if old.get(key) != new.get(key)]
        parts = [f"{key} is {_shown(new, key)} (was {_shown(old, key)})" for key in keys]
        more = f", and {len(parts) - _MOST_NAMED} more" if parts[_MOST_NAMED:] else ""
        text = f"Now {', '.join(parts[:_MOST_NAMED])}{more}."
        result.changes = (Change(result.id, result.case, text),)
        if not result.is_trouble:
            fail(result, "changed", "It differs from the baseline.", text)

    def addition(self, result: Result[Any]) -> str:
        return f"New since the baseline: {result.name}."

    def load(self, path: StrPath) -> list[E]:
        text = read_text(path, limit=_MAX_BYTES)
        cannot = f"Cannot read {path} as a baseline"
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            hint = " It has an unresolved merge conflict." if "\n<<<<<<<" in text else ""
            raise InputError(f"{cannot}: {error}.{hint}") from None
        fields = convert(content, dict[str, Any], cannot)
        fields = {key.lower(): value for key, value in fields.items()}
        if isinstance(version := fields.get("format"), int) and version > BASELINE_FORMAT:
            raise InputError(f"{cannot}: it has format {version}, which needs a newer wowprobe.")
        head = self.head()
        if fields.keys() != {*head, self.items} or fields.get("kind") != head.get("kind"):
            raise InputError(f"{cannot}: it is not one that a sweep of {self._kind} has saved.")
        if (build := convert(fields["build"], int, cannot)) != self._build.number:
            raise InputError(f"{path} is a baseline of build {build}, not of {self._build}.")
        entries: list[E] = convert(fields[self.items], list[self.entry_type], cannot)  # type: ignore[name-defined]
        return entries

    def load_to_replace(self, path: StrPath) -> list[E]:
        """What the file holds now. Raises for one that is no baseline, which must not be lost."""
        return self.load(path) if Path(path).is_file() and Path(path).stat().st_size else []

    def save(
        self,
        path: StrPath,
        results: Sequence[Result[Any]],
        old: Iterable[E],
        *,
        whole: bool,
        spared: tuple[str, ...] = (),
    ) -> str:
        """One check a line, sorted. Returns what has changed, in words.

        Old entries stay, unless a `whole` run, which had every case of its subjects, lacks theirs.
        Cases that start as one of `spared` stay even then.
        """
        results = list(filter(self.is_planned, results))
        planned = {result.check.key for result in results}
        redone = {id for id, _ in planned} if whole else set()
        before = {entry.key: entry for entry in old}
        entries = {
            key: entry
            for key, entry in before.items()
            if key in planned or key[0] not in redone or key[1].startswith(spared)
        }
        seen = [(r, entry) for r in results if r.status != "error" and (entry := self.entry(r))]
        entries |= {entry.key: entry for _, entry in seen}
        lines = ",\n".join(json.dumps(self.line(entries[key])) for key in sorted(entries))
        head = json.dumps(self.head()).removesuffix("}")
        write_atomically(path, f'{head}, "{self.items}": [\n{lines}\n]}}\n')
        changed = sum(before.get(key, entry) != entry for key, entry in entries.items())
        text = (
            f"Saved {len(entries)} {self.items} in {path}: {len(entries.keys() - before)} new,"
            f" {changed} changed, {len(before.keys() - entries)} removed."
        )
        if failing := ", ".join(f"{r.id} {r.case}" for r, _ in seen if r.is_trouble or r.allowed):
            text += f" These failed, and are stored as they behave now: {failing}."
        return text

    def additions(
        self, results: Iterable[Result[Any]], old: Iterable[E], case: str
    ) -> list[Change]:
        """The subjects that pass their first `case` now, and that the baseline does not have."""
        stored = {entry.key[0] for entry in old}
        new = (r for r in results if r.id not in stored and r.case == case and r.is_pass)
        return [Change(result.id, case, self.addition(result)) for result in new]


def is_sound(result: Result[Any]) -> bool:
    """Whether it passed, or fails only for differing from the baseline that is being replaced."""
    return result.is_pass or result.cause == "changed"


def fail(result: Result[Any], code: CauseCode, happened: str, why: str) -> None:
    result.status, result.message = "failed", f"{happened} {why}"
    result.causes, result.stages = (Cause(code, 1, why),), ()


def _shown(seen: Mapping[str, Any], key: str) -> str:
    return str(seen[key]) if key in seen else "absent"
