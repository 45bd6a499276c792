"""All printing. Whatever passes through here stays text: no escape codes, no markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import typer

from wowprobe.cli.streams import is_terminal
from wowprobe.text import printable, without_passwords


def line(text: str = "", *, color: str | None = None, err: bool = False) -> None:
    """One line of results, or with `err` of progress. Colour shows only on a terminal."""
    typer.secho(printable(text), fg=color, err=err)


def error(message: str) -> None:
    line(f"error: {without_passwords(message)}", color="red", err=True)


def document(value: Any) -> None:
    """The one JSON document of a command. A sweep's can be too large to build as one string."""
    pieces = json.JSONEncoder(indent=2, allow_nan=False).iterencode(value)
    while part := "".join(islice(pieces, 10_000)):
        print(part, end="")
    print(flush=True)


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
    console = Console(width=None if is_terminal(sys.stdout) else 100_000)
    with console.capture() as capture:
        console.print(grid)
    for text in capture.get().splitlines():
        typer.echo(text.rstrip())
