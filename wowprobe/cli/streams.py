"""The standard streams, which behave the same on every system once they are set up."""

import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

from wowprobe.errors import InputError

_READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL)
"""A closed pipe; a closed terminal; a closed pipe on Windows."""


def set_up() -> None:
    # Windows would give a pipe or a file its ANSI code page.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if encoding and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=encoding)
    if sys.platform == "win32" and not is_terminal(sys.stdout):
        sys.stdout = _Guarded(sys.stdout, outlives=False)


def is_terminal(stream: TextIO) -> bool:
    """To `isatty`, Windows's NUL is one too, and a prompt on it would wait for ever."""
    if not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def drop_rest(stream: TextIO) -> None:
    """From now on, what is written to it goes nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def outlive_readers() -> None:
    """For a command whose files and exit code count, whether or not anybody reads its output."""
    sys.stdout = _Guarded(sys.stdout, outlives=True)
    sys.stderr = _Guarded(sys.stderr, outlives=True)


class _Guarded:
    def __init__(self, stream: TextIO, *, outlives: bool) -> None:
        self._stream, self._outlives = stream, outlives

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._try(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def _try(self, write: Callable[[], object]) -> None:
        try:
            write()
        except OSError as failure:
            drop_rest(self._stream)
            if failure.errno not in _READER_GONE and self is sys.stdout:
                raise InputError(f"Cannot print the results: {failure.strerror}.") from None
            if not self._outlives:
                raise BrokenPipeError(errno.EPIPE, failure.strerror) from None
