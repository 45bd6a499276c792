"""A sweep's results, in the terminal and in files."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from wowprobe.cli import output
from wowprobe.files import write_atomically

if TYPE_CHECKING:
    from wowprobe.sweeping.model import Report, Result

_COLORS = {"passed": "green", "failed": "red", "error": "red", "flaky": "yellow", "skipped": None}
_MOST_LISTED = 12
_FIRST_ESTIMATE = 10
"""Seconds. Logins make the start slow."""


def file_option(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


Strict = Annotated[bool, typer.Option("--strict", help="Fail if flaky, or all is skipped.")]
Junit = Annotated[Path | None, file_option("Write JUnit XML.")]
Markdown = Annotated[Path | None, file_option("Write Markdown, for a CI job's summary.")]
Html = Annotated[Path | None, file_option("Write one page, with pictures of the failures.")]


class Files(NamedTuple):
    junit: Path | None
    markdown: Path | None
    html: Path | None


def headline(result: "Result[Any]", *others: "Result[Any]") -> str:
    cases = ", ".join(each.case for each in (result, *others))
    status = "allowed" if result.allowed else result.status
    return f"{status:<7} {result.id:>5} {cases:<13} {result.name}"


@contextmanager
def progress(total: int) -> Iterator[Callable[["Result[Any]"], None]]:
    """On stderr: a bar in a terminal, a line for each check in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (
        "Checking",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        "{task.description}",
    )
    start, tried = time.monotonic(), 0
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=total)

        def advance(result: "Result[Any]") -> None:
            nonlocal tried
            tried += result.seconds > 0  # the others needed no server, and came at once
            count, left = int(bar.tasks[0].completed) + 1, ""
            if tried and (spent := time.monotonic() - start) > _FIRST_ESTIMATE:
                minutes, seconds = divmod(round(spent / tried * (total - count)), 60)
                left = f"{minutes}:{seconds:02} left"
            bar.update(task, advance=1, description=left)
            if result.is_trouble or not console.is_terminal:
                done = f"[{count}/{total}, {left}]" if left else f"[{count}/{total}]"
                output.line(f"{done} {headline(result)}", err=True)

        yield advance


def show(report: "Report", *, explain: bool) -> None:
    skipped: defaultdict[str, list[str]] = defaultdict(list)
    for result in report.results:
        if result.status == "skipped" and not (explain and result.stages):
            reason = f"Allowed: {result.allowed}" if result.allowed else result.message
            skipped[reason].append(f"{result.id} {result.case}")
        elif explain or (result.status == "passed" and _is_news(result, report)):
            _show([result], explain=explain)
    for reason, checks in skipped.items():
        more = f" and {len(checks) - _MOST_LISTED} more" if checks[_MOST_LISTED:] else ""
        output.line(f"skipped {', '.join(checks[:_MOST_LISTED])}{more}")
        output.line(f"  {reason}")
    for fault in () if explain else report.faults:
        _show(fault, explain=False)
    for note in report.notes:
        output.line(note, color="yellow")
    if report.changes:
        output.line("Changed since the baseline:")
    for change in report.changes:
        output.line(f"  {change.id} {change.case}: {change.message}")
    bad = report.exit_code()
    output.line(
        report.summary, color="red" if bad else "yellow" if report.showed_nothing else "green"
    )


def _show(results: "Sequence[Result[Any]]", *, explain: bool) -> None:
    """Cases of one subject, by the first of them."""
    first = results[0]
    output.line(headline(*results), color=_COLORS[first.status])
    lines = first.in_short()
    if explain:
        lines += first.explanation()
    elif first.status != "passed" and first.rerun:
        lines.append(f"For the evidence: {first.rerun}")
    for line in lines:
        output.line(f"  {line}")


def _is_news(result: "Result[Any]", report: "Report") -> bool:
    """A pass is shown in a short run, or where nothing said what to expect."""
    return len(report.results) <= _MOST_LISTED or result.is_discovery


def deliver(
    report: "Report",
    files: Files,
    print_it: Callable[[], object],
    save_baseline: Callable[[], str | None] = lambda: None,
    data: str | None = None,
) -> None:
    """Each file on its own, and then the terminal: what fails costs none of the others."""
    notes: list[str] = []

    def save() -> None:
        notes.extend(filter(None, [save_baseline()]))

    def say() -> None:
        print_it()
        for note in notes:
            output.line(note, err=True)

    steps: list[Callable[[], None]] = [save]
    if files.junit:
        steps.append(partial(_write_junit, report, files.junit))
    if files.markdown:
        steps.append(partial(_write_markdown, report, files.markdown))
    if files.html:
        steps.append(partial(_write_html, report, files.html))
    steps.append(say)
    if files.html:  # last, as traces take time
        steps.append(partial(_add_traces, report, files.html, data))
    failures: list[Exception] = []
    for step in steps:
        try:
            step()
        except Exception as error:  # also a fault of ours, which is raised below
            failures.append(error)
    for failure in failures[:-1]:
        output.error(str(failure))
    if failures:
        raise failures[-1]


def _write_junit(report: "Report", path: Path) -> None:
    from wowprobe.report.junit import junit

    write_atomically(path, junit(report))


def _write_markdown(report: "Report", path: Path) -> None:
    from wowprobe.report import pages

    write_atomically(path, pages.markdown(report))


def _write_html(report: "Report", path: Path) -> None:
    from wowprobe.report import pages

    write_atomically(path, pages.html(report))


def _add_traces(report: "Report", path: Path, data: str | None) -> None:
    from wowprobe.cli.running import run
    from wowprobe.report import pages
    from wowprobe.report.trace import to_trace, write_traces

    if path.is_file() and (recordings := to_trace(report)):
        output.line(f"Writing the traces for {path}: {len(recordings)}.", err=True)
        write_atomically(path, pages.html(report, run(write_traces(recordings, path, data))))
