"""Reading and writing the user's files, with errors that name the cause."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from wowprobe.errors import InputError

StrPath = str | os.PathLike[str]
SAVE_AS_UTF8 = "Save it as UTF-8; in PowerShell 5, with `| Out-File -Encoding utf8` in place of `>`"
_REPLACE_WAITS = (0.05, 0.1, 0.25, 0.5, 1.0)
_LONGEST_LOCK = 60
"""Seconds."""


def expanded(path: StrPath) -> Path:
    """With `~` filled in. Raises for what cannot be the name of a file here."""
    try:
        if b"\0" in os.fsencode(path):
            raise InputError(f"The path {path} holds a NUL character.")
        return Path(path).expanduser()
    except UnicodeEncodeError:
        raise InputError(f"The locale cannot spell the path {path}. Set PYTHONUTF8=1.") from None
    except RuntimeError:
        raise InputError(f"The path {path} starts in an unknown user's home folder.") from None


def read_text(path: StrPath, *, limit: int) -> str:
    """A UTF-8 file of at most `limit` bytes, without its byte-order mark."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. {SAVE_AS_UTF8}.") from None


def check_writable(path: StrPath) -> None:
    """Raise now what `write_atomically` would raise after a long run."""
    target = Path(path).resolve()
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        folder = next(parent for parent in target.parents if parent.exists())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that we may write to.")


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file in one step, so that a crash leaves either the old or the new one."""
    target = Path(path).resolve()
    draft = target.parent / f".{target.name[:40]}.{uuid4().hex}"
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists() and not target.is_file():  # such as /dev/null, which must stay
            target.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(draft, target)
            _sync_folder(target.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while any program has the target open, as a virus scanner briefly has."""
    for seconds in (0, *_REPLACE_WAITS):
        time.sleep(seconds)
        with suppress(PermissionError):
            draft.replace(target)
            return
    kept = draft.replace(target.with_name(f"{target.stem}.new{target.suffix}"))
    raise InputError(
        f"Cannot replace {target}: it is read-only, or another program has it open."
        f" What it should hold is in {kept}."
    )


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows opens no folder, and some file systems sync none
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(path: StrPath) -> Iterator[None]:
    """Keep other runs from changing the file between this one's reading and its writing."""
    from filelock import SoftFileLock, Timeout

    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        yield
        return
    lock = SoftFileLock(target.parent / f".{target.name[:40]}.lock", timeout=_LONGEST_LOCK)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Cannot write {path}: another run holds it. If none does, delete {lock.lock_file}."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
