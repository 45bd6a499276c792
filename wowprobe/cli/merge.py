"""`wowprobe merge`."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output, streams
from wowprobe.cli.inputs import check_outputs
from wowprobe.cli.options import Json, with_settings
from wowprobe.cli.results import Files, Html, Junit, Markdown, Strict, deliver, show
from wowprobe.errors import ServerError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings


@with_settings()
def merge(
    settings: "Settings",
    ctx: typer.Context,
    reports: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    strict: Strict = False,
    junit: Junit = None,
    markdown: Markdown = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Join the --json of several sweeps or shards into a report."""
    from wowprobe.sweeping import stored

    reports = [file for pattern in reports for file in _matches(pattern)]
    check_outputs(ctx, settings, [junit, markdown, html], reports)
    report = stored.merge(reports)

    def print_it() -> None:
        if json:
            output.document(report.to_json())
        else:
            show(report, explain=False)

    streams.outlive_readers()
    deliver(report, Files(junit, markdown, html), print_it)
    if report.stopped:
        raise ServerError(report.stopped)
    raise typer.Exit(report.exit_code(strict=strict))


def _matches(pattern: Path) -> list[Path]:
    """Windows's shells leave `shard-*.json` to the program."""
    found = [] if pattern.exists() else glob.glob(str(pattern))  # noqa: PTH207
    return sorted(map(Path, found)) or [pattern]
