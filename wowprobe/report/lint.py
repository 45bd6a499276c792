"""Lint's report as Markdown, and as annotations for GitHub Actions."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from wowprobe.linting import LintReport
from wowprobe.report.markdown import markdown_text
from wowprobe.serverdb.model import Origin

_SECTION_SIZE = 15_000
"""Characters. A comment on GitHub holds 65,536: four sections, and a short one of warnings."""
_WARNINGS_SIZE = 4_000
_IN_MESSAGE = "%\r\n"
_IN_PROPERTY = "%\r\n:,"


def markdown(report: LintReport) -> str:
    lines = ["## wowprobe lint", "", markdown_text(report.summary())]
    lines += _section("About the SQL", list(map(markdown_text, report.warnings)), _WARNINGS_SIZE)
    findings = [
        f"**{each.severity}** `{each.rule}`{_where(each.origin)}: {markdown_text(each.message)}"
        for each in report.findings
    ]
    lines += _section("Findings", findings)
    changes = [markdown_text(c.message) + _where(c.origin) for c in report.changes or ()]
    lines += _section("What changes for players", changes)
    mended = [f"`{each.rule}`: {markdown_text(each.message)}" for each in report.mended]
    lines += _section("No longer found", mended)
    allowed = [f"Allowed {why}: {why.reason}" for _, why in report.allowed]
    notes = dict.fromkeys([*allowed, *report.notes])
    lines += _section("Notes", [markdown_text(note) for note in notes])
    return "\n".join(lines) + "\n"


def _section(title: str, items: Sequence[str], limit: int = _SECTION_SIZE) -> Iterator[str]:
    if items:
        yield from ("", f"### {title}", "")
    size = 0
    for count, item in enumerate(items):
        size += len(item) + len("- \n")
        if size > limit:
            yield f"- And {len(items) - count:,} more, which `--json` lists."
            return
        yield f"- {item}"


def _where(origin: Origin) -> str:
    if origin.line:
        origin = Origin(_from_checkout(origin.file), origin.line)
    return f" ({markdown_text(origin)})" if origin.file else ""


def annotations(report: LintReport) -> Iterator[str]:
    for warning in report.warnings:
        yield _annotation("warning", "sql", Origin(), warning)
    for finding in report.findings:
        yield _annotation(finding.severity, finding.rule, finding.origin, finding.message)
    for change in report.changes or ():
        yield _annotation("notice", "change", change.origin, change.message)


def _annotation(level: str, title: str, origin: Origin, message: str) -> str:
    """A workflow command. Its escapes keep a name from the tables from starting another."""

    def escaped(text: str, characters: str) -> str:
        return text.translate({ord(c): f"%{ord(c):02X}" for c in characters})

    properties = {"title": title}
    if origin.line:
        properties = {"file": _from_checkout(origin.file), "line": str(origin.line), **properties}
    listed = ",".join(f"{key}={escaped(value, _IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{escaped(message, _IN_MESSAGE)}"


def _from_checkout(file: str) -> str:
    """GitHub wants the path from the root of the checkout."""
    root, path = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path(file).resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
