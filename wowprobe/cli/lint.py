"""`wowprobe lint`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output, streams
from wowprobe.cli.inputs import check_outputs, data_path
from wowprobe.cli.options import TABLES, Json, with_settings
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.linting import LintReport


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    GITHUB = "github"


@with_settings(*TABLES)
def lint(
    settings: "Settings",
    ctx: typer.Context,
    change: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="SQL to apply on top of --tables, or a folder of it. Reports only what it changes"
            " and breaks. Repeatable.",
        ),
    ] = None,
    base: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH_OR_URL",
            help="The tables as they were. Reports only what --tables changes and breaks."
            " Repeatable.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="Check only portals, quests, vendors, trainers or taxis. Repeatable.",
        ),
    ] = None,
    markdown: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write Markdown, for a pull request's comment."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: Json = False,
    style: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="github writes annotations for GitHub Actions.  [default: table]",
        ),
    ] = None,
) -> None:
    """Check the tables, or a change to them, with no server.

    It finds broken portals, quests, vendors, trainers and taxis.
    """
    from wowprobe.files import write_atomically
    from wowprobe.linting.api import lint as lint_tables
    from wowprobe.report import lint as formats

    if as_json and style not in (None, Format.JSON):
        raise InputError(f"Give either --json or --format {style}.")
    change, base = change or [], base or []
    check_outputs(ctx, settings, [markdown], [Path(source) for source in (*change, *base)])
    kinds = only or settings.lint.only
    needs_data = not kinds or "portals" in [kind.strip().lower() for kind in kinds]
    report = lint_tables(
        data_path(settings) if needs_data else settings.data,
        settings.table_sources,
        build=settings.build,
        patch=settings.patch,
        core=settings.core,
        allow=settings.lint.allow,
        change=change,
        base=base,
        only=kinds,
    )
    streams.outlive_readers()
    if markdown:
        write_atomically(markdown, formats.markdown(report))
    as_json = as_json or style is Format.JSON
    if as_json:
        output.document(report.to_json())
    elif style is Format.GITHUB:
        for annotation in formats.annotations(report):
            output.line(annotation)
    else:
        _print_tables(report)
    for note in report.notes:
        output.line(f"note: {note}", err=True)
    failed = report.exit_code(strict=strict)
    output.line(report.summary(), color="red" if failed else "green", err=as_json)
    if failed:
        raise typer.Exit(1)


def _print_tables(report: "LintReport") -> None:
    if report.findings:
        rows = ((f.severity, f.rule, f.origin, f.message) for f in report.findings)
        output.table(("severity", "rule", "where", "finding"), rows)
    for change in report.changes or ():
        where = f"  [{change.origin}]" if change.origin.file else ""
        output.line(f"change: {change.message}{where}")
    for finding in report.mended:
        output.line(f"mended: {finding.rule} of {', '.join(map(str, finding.ids))}")
