"""`wowprobe lint`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output
from wowprobe.cli.inputs import data_path
from wowprobe.cli.options import TABLES, Json, with_settings
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.linting import Finding, LintReport


_IN_MESSAGE = "%\r\n"
_IN_PROPERTY = "%\r\n:,"


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    GITHUB = "github"


@with_settings(*TABLES)
def lint(
    settings: "Settings",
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
    """Find broken portals in a server's tables, with no server running."""
    from wowprobe.checks.api import lint as lint_tables

    if as_json and style not in (None, Format.JSON):
        raise InputError(f"Give either --json or --format {style}.")
    report = lint_tables(
        data_path(settings),
        settings.table_sources,
        build=settings.build,
        patch=settings.patch,
        core=settings.core,
        allow=settings.lint.allow,
    )
    as_json = as_json or style is Format.JSON
    if as_json:
        output.document(report.to_json())
    elif style is Format.GITHUB:
        for finding in report.findings:
            output.line(_annotation(finding))
    elif report.findings:
        rows = ((f.severity, f.rule, f.origin, f.message) for f in report.findings)
        output.table(("severity", "rule", "where", "finding"), rows)
    for note in report.notes:
        output.line(f"note: {note}", err=True)
    failed = report.exit_code(strict=strict)
    output.line(_summary(report), color="red" if failed else "green", err=as_json)
    if failed:
        raise typer.Exit(1)


def _summary(report: "LintReport") -> str:
    tables = report.tables

    def count(number: int, noun: str) -> str:
        return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

    errors = sum(finding.severity == "error" for finding in report.findings)
    allowed = f", {len(report.allowed)} allowed" if report.allowed else ""
    patch = "" if tables.patch is None else f" at patch {tables.patch}"
    return (
        f"{count(errors, 'error')}, {count(len(report.findings) - errors, 'warning')}{allowed}. "
        f"Read {report.core}{patch}: {count(len(tables.teleports), 'teleport')}, "
        f"{count(len(tables.inns), 'inn')}, {count(len(tables.quests), 'explore quest')}."
    )


def _annotation(finding: "Finding") -> str:
    """A workflow command. Its escapes keep a name from the tables from starting another."""

    def escaped(text: str, characters: str) -> str:
        return text.translate({ord(c): f"%{ord(c):02X}" for c in characters})

    properties: dict[str, str] = {"title": finding.rule}
    if finding.origin.line:  # GitHub wants the path from the root of the checkout.
        root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        path = Path(finding.origin.file).resolve()
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        properties = {"file": shown.as_posix(), "line": str(finding.origin.line), **properties}
    listed = ",".join(f"{key}={escaped(value, _IN_PROPERTY)}" for key, value in properties.items())
    return f"::{finding.severity} {listed}::{escaped(finding.message, _IN_MESSAGE)}"
