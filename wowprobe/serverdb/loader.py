"""Applies files, folders and databases in order."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.protocol.builds import Build
from wowprobe.serverdb.catalog import Dataset, T
from wowprobe.serverdb.live import copy_tables
from wowprobe.serverdb.mysql import DatabaseUrl, is_url, parse_url
from wowprobe.serverdb.sql.script import read_script
from wowprobe.serverdb.sql.session import Session
from wowprobe.serverdb.sql.store import Store

LAST_PATCH = 10
_SQL_FILE = re.compile(r"(?i)[^.].*\.sql(\.gz)?")
_OTHER_DATABASE = re.compile(r"(?i)\d+_(characters|logon|logs)\.sql")
"""vmangos keeps all migrations in one folder, and those of two databases may share an id."""


def load(
    dataset: Dataset[T], sources: Sequence[str], build: Build, patch: int | None, core: str | None
) -> T:
    if patch is not None and not 0 <= patch <= LAST_PATCH:
        raise InputError(
            f"The patch is vmangos's WowPatch, from 0 (1.2) to {LAST_PATCH} (1.12), not {patch}."
        )
    with closing(Store(dataset.catalog)) as store:
        places = apply(sources, store)
        if not store.tables.keys() & dataset.catalog.required.keys():
            raise InputError(
                f"None of {dataset.what} is in {', '.join(places)}. Give --tables the server's"
                " world database."
            )
        return dataset.read(store, build, LAST_PATCH if patch is None else patch, core)


def apply(sources: Sequence[str], store: Store) -> list[str]:
    """Returns the sources as they may be shown."""
    if not sources:
        raise InputError(
            "No server tables are given. Give --tables an SQL file, a folder or a URL."
        )
    texts = [sources] if isinstance(sources, str) else list(map(str, sources))
    places = [parse_url(text) if is_url(text) else Path(text).expanduser() for text in texts]
    steps = [place if isinstance(place, DatabaseUrl) else _files(place) for place in places]
    session = Session(store)
    for step in steps:
        if isinstance(step, DatabaseUrl):
            copy_tables(step, store, is_last=step is steps[-1])
            continue
        scripts = (read_script(path, store.catalog) for path in step)
        for script in sorted(scripts, key=lambda script: script.rank):
            session.run(script)
    return list(map(str, places))


def _files(path: Path) -> list[Path]:
    try:
        path.stat()
        if not path.is_dir():
            return [path]
        files = [
            file
            for file in path.iterdir()
            if _SQL_FILE.fullmatch(file.name) and not _OTHER_DATABASE.fullmatch(file.name)
        ]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not files:
        raise InputError(
            f"There is no .sql or .sql.gz file in {path}. Its subfolders are not read."
        )
    return sorted(files, key=lambda file: (file.name.lower(), file.name))
