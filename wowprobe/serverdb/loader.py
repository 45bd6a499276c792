"""Applies files, folders and databases in order."""

from collections.abc import Callable, Sequence, Set
from contextlib import closing
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import folders
from wowprobe.serverdb.catalog import UPDATES, VERSION, Catalog, Dataset, T
from wowprobe.serverdb.history import History
from wowprobe.serverdb.live import copy_tables
from wowprobe.serverdb.mysql import DatabaseUrl, is_url, parse_url
from wowprobe.serverdb.sql.script import Script, read_script
from wowprobe.serverdb.sql.session import MoreTablesError, Session
from wowprobe.serverdb.sql.store import Store

LAST_PATCH = 10

Source = Path | DatabaseUrl
Warn = Callable[[Sequence[str]], None]


class NoTablesError(InputError):
    """The inputs have none of a dataset's tables."""


def log_warnings(warnings: Sequence[str]) -> None:
    if warnings:
        from wowprobe.log import log  # slow to import, and seldom needed

        for warning in dict.fromkeys(warnings):
            log.warning(warning)


def load(
    dataset: Dataset[T],
    sources: Sequence[str],
    change: Sequence[str],
    build: Build,
    patch: int | None,
    core: str | None,
    warn: Warn = log_warnings,
) -> tuple[T, T]:
    """The rows in force before and after `change`."""
    if patch is not None and not 0 <= patch <= LAST_PATCH:
        raise InputError(
            f"The patch is vmangos's WowPatch, from 0 (1.2) to {LAST_PATCH} (1.12), not {patch}."
        )
    if not sources:
        raise InputError(
            "No server tables are given. Give --tables an SQL file, a folder or a URL."
        )
    base, later = parse_sources(sources), parse_sources(change)

    def read(store: Store, places: Sequence[Source], option: str) -> T:
        if not store.tables.keys() & dataset.catalog.required.keys():
            raise NoTablesError(
                f"None of {dataset.what} is in {', '.join(map(str, places))}. Give {option} the"
                " server's world database."
            )
        return dataset.read(store, build, LAST_PATCH if patch is None else patch, core)

    def both(loader: Loader) -> tuple[T, T]:
        loader.apply(base, but={file.resolve() for place in later for file in _files(place)})
        before = read(loader.store, base, "--tables")
        if not later:
            return before, before
        loader.apply_change(later)
        return before, read(loader.store, later, "--change")

    return with_loader(dataset.catalog, both, warn)


def with_loader(catalog: Catalog, work: Callable[["Loader"], T], warn: Warn = log_warnings) -> T:
    """Do the work, and do it again whenever a statement turns out to read further tables."""
    while True:
        with closing(Store(catalog)) as store:
            loader = Loader(store)
            try:
                return work(loader)
            except MoreTablesError as more:
                catalog = more.catalog
                loader.warnings.clear()
            finally:
                warn(loader.warnings)


def tables_named(sources: Sequence[str], catalog: Catalog) -> set[str] | None:
    """Those of the catalog that these files may write to. None if that could be any."""
    places, found = parse_sources(sources), set[str]()
    if any(isinstance(place, DatabaseUrl) for place in places):
        return None
    for file in (file for place in places for file in _files(place)):
        if (named := read_script(file, catalog).named) is None:
            return None
        found |= named
    return found


def parse_sources(sources: Sequence[str]) -> list[Source]:
    texts = [sources] if isinstance(sources, str) else list(map(str, sources))
    places = [parse_url(text) if is_url(text) else Path(text).expanduser() for text in texts]
    for place in places:
        try:
            if isinstance(place, Path):
                place.stat()
        except OSError as error:
            raise InputError(f"Cannot read {place}: {error.strerror}.") from None
    return places


class Loader:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._session = Session(store)
        self.warnings = self._session.warnings

    def apply(self, places: Sequence[Source], but: Set[Path] = frozenset()) -> None:
        """`but`: the files of a change, which a folder among these may hold as well."""
        for place in places:
            if isinstance(place, DatabaseUrl):
                self.warnings += copy_tables(place, self.store)
            elif not place.is_dir():
                if place.resolve() in but:
                    self.warnings.append(f"{place} is in both --tables and --change: it runs twice")
                self._updates([place], {place.name})
            else:
                files = folders.sql_files(place)
                own = [file for file in files if but and file.resolve() in but]
                if own:
                    self.warnings.append(
                        f"Leaving {_some(own)} out of --tables, as part of the change"
                    )
                self._folder(place, [file for file in files if file not in own], is_change=False)

    def apply_change(self, places: Sequence[Source]) -> None:
        """As `apply`, but it never passes over a file without a word."""
        stale: dict[Path, str] = {}
        for place in places:
            if isinstance(place, DatabaseUrl):
                self.apply([place])
            elif not place.is_dir():
                stale |= self._updates([place], {place.name})
            elif not (files := folders.sql_files(place)):
                self.warnings.append(f"There is no .sql or .sql.gz file in {place}")
            elif passed := self._folder(place, files, is_change=True):
                self.warnings.append(_already(passed))
        if stale.keys() >= set(places) and any(map(self._bears, stale)):
            raise InputError(
                f"{_already(stale)}. To check it, give --tables the database as it was before."
                " To change the server, put the SQL in a new update."
            )
        if stale:
            self.warnings.append(_already(stale))

    def _folder(self, folder: Path, files: list[Path], *, is_change: bool) -> dict[Path, str]:
        """Schemas, then dumps that create their own tables, then the updates."""
        catalog, names = self.store.catalog, {file.name for file in files}
        usual = [file for file in files if not folders.set_aside(file, folder)]
        scripts = self._read([file for file in usual if not folders.is_update(file)])
        has_base = self.store.tables.keys() & catalog.required.keys()
        if not has_base and all(script.rank == 2 for script in scripts.values()):
            scripts |= self._read([file for file in usual if folders.is_update(file)])
        first = {
            file: script
            for file, script in scripts.items()
            if folders.is_base(file, folder) or (script.rank < 2 and not self._has_updater)
        }
        for script in sorted(first.values(), key=lambda script: script.rank):
            self._session.run(script)
        rest = [file for file in files if file not in first]
        if not is_change and not self._has_updater:
            aside = {file: place for file in rest if (place := folders.set_aside(file, folder))}
            rest = [file for file in rest if file not in aside]
            self.warnings += [
                f"Leaving out {place}, which no updater applies. To read it, give it to --tables"
                for place in sorted(set(aside.values()))
            ]
        rest = folders.in_order(rest, folder, has_updater=self._has_updater)
        return self._updates(rest, names, scripts)

    @property
    def _has_updater(self) -> bool:
        return UPDATES in self.store.tables

    def _read(self, files: Sequence[Path]) -> dict[Path, Script]:
        return {file: read_script(file, self.store.catalog) for file in files}

    def _updates(
        self, files: Sequence[Path], names: Set[str], read: dict[Path, Script] | None = None
    ) -> dict[Path, str]:
        """Apply those that are due. Returns the others, each with the table that says so."""
        history, passed = History(self.store, names), {}
        for file in files:
            table = history.listing(file) or self._session.run(
                (read or {}).get(file) or read_script(file, self.store.catalog)
            )
            if table:
                passed[file] = table
        return passed

    def _bears(self, file: Path) -> bool:
        return not file.is_file() or read_script(file, self.store.catalog).names_required


def _files(place: Source) -> list[Path]:
    if isinstance(place, DatabaseUrl):
        return []
    return folders.sql_files(place) if place.is_dir() else [place]


def _some(files: Sequence[Path]) -> str:
    return f"{files[0]} and {len(files) - 1} more" if len(files) > 1 else str(files[0])


def _already(passed: dict[Path, str]) -> str:
    table = next(iter(passed.values()))
    why = "applied already, or for another version" if table == VERSION else "applied already"
    return f"The server would not apply {_some(list(passed))}: {why}, says the table `{table}`"
