"""All printing. Whatever passes through here stays text: no escape codes, no markup."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TextIO

import typer

from wowprobe.errors import InputError
from wowprobe.text import printable, without_passwords

READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL)
"""A closed pipe; a closed terminal; a closed pipe on Windows."""


def drop_rest(stream: TextIO) -> None:
    """From now on, what is written to it goes nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Outliving:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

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
            if failure.errno not in READER_GONE and self is sys.stdout:
                raise InputError(f"Cannot print the results: {failure.strerror}.") from None


def outlive_readers() -> None:
    """For a command whose files and exit code count, whether or not anybody reads its output."""
    sys.stdout, sys.stderr = _Outliving(sys.stdout), _Outliving(sys.stderr)


def line(text: str = "", *, color: str | None = None, err: bool = False) -> None:
    """One line of results, or with `err` of progress. Colour shows only on a terminal."""
    typer.secho(printable(text), fg=color, err=err)


def error(message: str) -> None:
    line(f"error: {without_passwords(message)}", color="red", err=True)


def document(value: Any) -> None:
    """The one JSON document of a command."""
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def json_line(value: Any) -> None:
    """One line of a JSON stream."""
    print(json.dumps(value, allow_nan=False), flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. In a pipe, a row is never wrapped."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
    for title in header:
        grid.add_column(Text(printable(title)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 100_000)
    with console.capture() as capture:
        console.print(grid)
    for text in capture.get().splitlines():
        typer.echo(text.rstrip())
