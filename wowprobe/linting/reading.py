"""Reads the tables for lint. Those of content are large, and are read only if there is a need."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from wowprobe.config.lint import Subject
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.linting.findings import Finding, Review
from wowprobe.linting.floors import Floors
from wowprobe.linting.survey import Survey
from wowprobe.navigation import find_navmesh
from wowprobe.protocol.builds import Build
from wowprobe.serverdb.catalog import BOOKKEEPING, Dataset
from wowprobe.serverdb.loader import NoTablesError, load, log_warnings, parse_sources, tables_named
from wowprobe.serverdb.model import Origin, ServerTables
from wowprobe.serverdb.places import PLACES
from wowprobe.serverdb.portals import PORTALS
from wowprobe.serverdb.sql.store import Store

T = TypeVar("T")

_OF_NPCS = {"creature", "creature_template"}
_OF_EXPLORING = {"areatrigger_involvedrelation", "quest_relations"}


@dataclass
class Reading:
    build: Build
    patch: int | None
    core: str | None
    sources: Sequence[str]
    change: Sequence[str]
    base: Sequence[str]
    warnings: list[str] = field(default_factory=list)
    """Of the reader of SQL, each once."""
    has_content: bool = True
    """False once `portals` has seen that there is none."""

    def portals(self) -> tuple[ServerTables | None, ServerTables]:
        """Before the change, if there is one, and after it."""

        def read(store: Store, build: Build, patch: int, core: str | None) -> ServerTables:
            outlines = [t for n, t in store.tables.items() if store.catalog.is_outline(n)]
            templates = [table for table in outlines if table.name not in BOOKKEEPING]
            is_schema_only = len(templates) > 1 and not any(t.has_rows for t in templates)
            self.has_content &= store.created >= _OF_NPCS and not is_schema_only
            return PORTALS.read(store, build, patch, core)

        before, after = self._load(Dataset(PORTALS.what, PORTALS.catalog, read))
        self.core = after.core
        return before, after

    def content(
        self, subjects: Collection[Subject], data: GameData | None, *, must: bool
    ) -> Review:
        """Unless it `must`, tables that cannot be read do not keep the portals from their lint."""
        from wowprobe.linting.content.review import review
        from wowprobe.linting.content.tables import Reader

        if text := self._why_not_again():
            if must:
                raise InputError(f"{text}.")
            return Review(notes=[f"Only portals were checked: {text}."])
        reader = None
        try:
            if not (touched := self._touched(subjects)):
                return Review(changes=[])
            reader = Reader(touched, data)
            before, after = self._load(reader.dataset)
        except InputError as error:
            if must:
                raise
            if reader and not reader.has_read:
                return Review(notes=[f"Only portals were checked. {error}"])
            text = f"What the change does to quests and NPCs was not checked. {error}"
            found = Finding("unchecked-change", "warning", (), None, Origin(), text, kind="quests")
            return Review([found], [found])
        result = review(touched, after, before, by_line=not self.base)
        if must:
            told = " ".join(result.notes).lower()
            result.unchecked = [each for each in touched if each not in result.counts]
            result.notes += [
                f"{each.capitalize()} were not checked: the tables have none."
                for each in result.unchecked
                if f"{each} were not checked" not in told
            ]
        return result

    def floors(self, data: GameData) -> Floors | None:
        """None if the data has no navmesh."""
        if (mesh := find_navmesh(data.path)) is None:
            return None
        survey, unread = (
            Survey(mesh, data),
            "Spawns and graveyards were not held against the navmesh",
        )
        if text := self._why_not_again():
            return Floors(survey, note=f"{unread}: {text}.")
        try:
            before, after = self._load(PLACES)
        except NoTablesError:
            return Floors(survey)
        except InputError as error:
            return Floors(survey, note=f"{unread}. {error}")
        return Floors(survey, before or after, after)

    def _why_not_again(self) -> str | None:
        places = parse_sources([*self.sources, *self.change, *self.base])
        pipes = [p for p in places if isinstance(p, Path) and not (p.is_file() or p.is_dir())]
        return f"{pipes[0]} can be read only once. Save it as a file" if pipes else None

    def _touched(self, subjects: Collection[Subject]) -> list[Subject]:
        """Those whose tables the change names."""
        from wowprobe.linting.content.tables import CATALOGS
        from wowprobe.serverdb.catalog import merged

        catalog = merged(CATALOGS[subject] for subject in subjects)
        if not self.change or (named := tables_named(self.change, catalog)) is None:
            return list(subjects)
        named -= {*BOOKKEEPING, *PORTALS.catalog.required} - _OF_EXPLORING
        if get_core(self.core, self.build).schema.trigger_conditions is None:
            named -= {"conditions"}  # a row names what it is for only on the TrinityCore line
        return [subject for subject in subjects if named & CATALOGS[subject].names]

    def _load(self, dataset: Dataset[T]) -> tuple[T | None, T]:
        def both(sources: Sequence[str], change: Sequence[str]) -> tuple[T, T]:
            return load(dataset, sources, change, self.build, self.patch, self.core, self._warn)

        if self.change:
            return both(self.sources, self.change)
        return both(self.base, ())[0] if self.base else None, both(self.sources, ())[0]

    def _warn(self, warnings: Sequence[str]) -> None:
        new = [each for each in dict.fromkeys(warnings) if each not in self.warnings]
        self.warnings += new
        log_warnings(new)
