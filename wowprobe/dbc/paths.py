"""Finds and reads files as Windows does, whatever their letter case."""

from pathlib import Path

from wowprobe.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def entries(folder: Path) -> dict[str, Path]:
    """What is in a folder, by name in lower case. Empty if it is no folder."""
    try:
        return {entry.name.lower(): entry for entry in sorted(folder.iterdir(), key=str)}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None


def find(folder: Path, relative: str) -> Path | None:
    """What lies at `relative`, which may use either kind of slash and cannot leave the folder."""
    found = folder
    for part in filter(None, relative.replace("\\", "/").split("/")):
        if (entry := entries(found).get(part.lower())) is None:
            return None
        found = entry
    return found


def check_size(size: int, where: object) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{where} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
