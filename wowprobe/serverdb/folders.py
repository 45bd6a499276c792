"""Finds the world database's files in a folder, and puts them in their updater's order."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wowprobe.errors import InputError

_MAX_DEPTH = 10
"""As in TrinityCore's updater."""

_SQL_FILE = re.compile(r"(?i).+\.sql(\.gz)?")
_OTHERS = r"(?:auth|characters?|realmd?|logon|logs|hotfixes)"
_OTHER_FOLDER = re.compile(rf"(?i)(?:pending_)?(?:db[-_])?{_OTHERS}")
_OTHER_FILE = re.compile(
    rf"(?i)(?:[\d_]+_)?{_OTHERS}(?:_database|-min)?\.sql(\.gz)?|[a-z]?\d+_\d\d_{_OTHERS}_.*"
)
"""Each database has its own list of updates, and those of two may share an id."""

_DATED = re.compile(r"\d{4}_\d\d_\d\d_\d\d")
_UPDATE = re.compile(rf"(?i){_DATED.pattern}|\d{{14}}_|[a-z]\d{{4,}}_\d\d_|rev_\d|rel\d+_\d+_")
_ARCHIVES = {"archive", "old", "old_migrations"}
_BY_HAND = {"custom", "tools", "create"}


def sql_files(folder: Path) -> list[Path]:
    """A folder's own files by name, then those of each subfolder."""
    try:
        return list(_walk(folder, _MAX_DEPTH, set()))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or folder}: {error.strerror}.") from None


def _walk(folder: Path, depth: int, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # a link
        return
    seen.add(folder.resolve())
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    for entry in sorted(entries, key=lambda path: (path.is_dir(), path.name.lower(), path.name)):
        if not entry.is_dir():
            if _SQL_FILE.fullmatch(entry.name) and not _OTHER_FILE.fullmatch(entry.name):
                yield entry
        elif depth > 1 and not _OTHER_FOLDER.fullmatch(entry.name):
            yield from _walk(entry, depth - 1, seen)


def is_update(file: Path) -> bool:
    """Whether it is named as some core names its updates."""
    return bool(_UPDATE.match(file.name))


def is_base(file: Path, folder: Path) -> bool:
    return "base" in _subfolders(file, folder)


def is_archived(file: Path) -> bool:
    return any(parent.name in _ARCHIVES for parent in file.absolute().parents[:4])


def set_aside(file: Path, folder: Path) -> Path | None:
    """The subfolder that it is in, if the MaNGOS line keeps there what no updater applies."""
    for count, name in enumerate(_subfolders(file, folder), 1):
        if name in _ARCHIVES | _BY_HAND:
            return folder.joinpath(*file.relative_to(folder).parts[:count])
    return None


def in_order(files: Sequence[Path], folder: Path, *, has_updater: bool) -> list[Path]:
    """`has_updater`: the database is TrinityCore's or AzerothCore's, which go by the name alone."""
    base = [file for file in files if is_base(file, folder)]
    rest = [file for file in files if not is_base(file, folder)]
    if has_updater:
        first: dict[str, Path] = {}
        for file in rest:
            if first.setdefault(file.name, file) != file:
                raise InputError(
                    f"{first[file.name]} and {file} have one name, and the server's updater stops"
                    " at that. Rename one."
                )
    if has_updater or all(_DATED.match(file.name) or _is_late(file, folder) for file in rest):
        rest.sort(key=lambda file: (_is_late(file, folder), file.name))
    return base + rest


def _is_late(file: Path, folder: Path) -> bool:
    """AzerothCore applies pending, custom and modules' files after all the released ones."""
    names = set(_subfolders(file, folder))
    return bool(names & {"pending_db_world", "db-world"}) or {"custom", "db_world"} <= names


def _subfolders(file: Path, folder: Path) -> list[str]:
    return [name.lower() for name in file.relative_to(folder).parts[:-1]]
