"""From whatever path the user gave to the place where the game's files are."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from wowprobe.dbc.archives import Archives, archive_chain
from wowprobe.dbc.paths import entries, find, read_bytes
from wowprobe.errors import InputError
from wowprobe.protocol.builds import BUILDS, Build

TABLES = "DBFilesClient"
_TRIGGERS = "AreaTrigger.dbc"
_FORMS = f"Give {_TRIGGERS}, a folder that holds it, a server's data folder or the game's folder."


class Source(Protocol):
    def read(self, name: str) -> tuple[bytes, str] | None:
        """A file's content and, for messages, where it was found."""


class _Extracted:
    """Loose files. `triggers` stands for AreaTrigger.dbc, whatever its name."""

    def __init__(self, triggers: Path) -> None:
        self._triggers = triggers
        # A server keeps maps/ beside dbc/; vmangos has a folder named for the build in between.
        self._roots = [triggers.absolute().parent]
        while self._roots[-1].name.lower() in ("dbc", TABLES.lower(), *_build_folders(None)):
            self._roots.append(self._roots[-1].parent)

    def read(self, name: str) -> tuple[bytes, str] | None:
        folder, _, file = name.replace("\\", "/").lower().rpartition("/")
        if folder != TABLES.lower():
            path = next(filter(None, (find(root, name) for root in self._roots)), None)
        elif file == _TRIGGERS.lower():
            path = self._triggers
        else:
            path = find(self._triggers.parent, file)
        return (read_bytes(path), str(path)) if path and path.is_file() else None


def open_source(path: Path, build: Build | None) -> Source:
    try:
        path.stat()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read the game data at {path}: {reason}. {_FORMS}") from None
    if path.is_file():
        return Archives([path]) if path.suffix.lower() == ".mpq" else _Extracted(path)
    if triggers := find(path, _TRIGGERS):
        return _Extracted(triggers)
    # Archives come before a dbc/ that an extractor left beside them: they are what the game reads.
    for data in (find(path, "Data"), path):
        if data and (chain := archive_chain(data)):
            return Archives(chain)
    for folder in _table_folders(path, build):
        if triggers := find(folder, _TRIGGERS):
            return _Extracted(triggers)
    raise InputError(f"There is no {_TRIGGERS} in {path}, and no archive of the game. {_FORMS}")


def _build_folders(wanted: Build | None) -> list[str]:
    return [str(build.number) for build in sorted(BUILDS, key=lambda build: build is not wanted)]


def _table_folders(path: Path, build: Build | None) -> Iterator[Path]:
    """The places where servers and extractors keep DBC files, the likeliest first."""
    first, *others = _build_folders(build)
    for version in (first, "", *others):
        for root in ("", "data"):
            for relative in (f"{version}/dbc", f"dbc/{version}", version, f"{version}/{TABLES}"):
                if folder := find(path, f"{root}/{relative}"):
                    yield folder
    # Some extractors write one folder for each language, such as dbc/enUS.
    for name, folder in entries(find(path, "dbc") or path).items():
        if len(name) == 4 and name.isalpha():
            yield folder
