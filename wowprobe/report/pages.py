"""A sweep's report as Markdown, and as one self-contained HTML page."""

from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from wowprobe.report import overview
from wowprobe.report.markdown import markdown_text
from wowprobe.sweeping.model import Report
from wowprobe.text import printable

_MOST_DRAWN = 200
"""Faults with their evidence in HTML. The others are in its tables."""
_MOST_EXPLAINED = 100
"""Faults that Markdown shows. GitHub drops a job summary of over 1 MiB."""


@cache
def templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("wowprobe.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"md": markdown_text, "printable": printable, "rows": overview.rows}
    return templates


def markdown(report: Report) -> str:
    return templates().get_template("report.md").render(report=report, most=_MOST_EXPLAINED)


def html(report: Report, traces: Mapping[str, str] | None = None) -> str:
    """`traces` has the link to the trace of each recording that has one."""
    return (
        templates()
        .get_template("report.html")
        .render(
            report=report,
            most=_MOST_DRAWN,
            traces=traces or {},
            groups=overview.groups(report),
            maps=overview.maps(report),
        )
    )
