"""`wowprobe sweep`, and `wowprobe probe`, which is the sweep of portals."""

import inspect
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.checks import KINDS
from wowprobe.cli import INTERRUPTED, output
from wowprobe.cli.inputs import access, check_outputs
from wowprobe.cli.options import LOGON, TABLES, Bots, Command, Json, with_settings
from wowprobe.errors import ServerError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.sweeping.model import Check, Report


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


def _sweep(
    settings: "Settings",
    ctx: typer.Context,
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"{', '.join(KINDS)}.")],
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", min=0)] = None,
    every: Annotated[bool, typer.Option("--all", help="Portals: every volume of the DBC.")] = False,
    case: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only the first and this case. Repeats."),
    ] = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Apply this SQL, and try what it touches. Repeats."),
    ] = None,
    bots: Bots = None,
    suite: Annotated[Path | None, _file("Portals: expectations written by hand, in TOML.")] = None,
    baseline: Annotated[Path | None, _file("Report what has changed since this.")] = None,
    save_baseline: Annotated[Path | None, _file("Store what was seen.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show all the evidence.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if flaky, or all is skipped.")
    ] = False,
    junit: Annotated[Path | None, _file("Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, _file("Write Markdown, for a CI job's summary.")] = None,
    html: Annotated[Path | None, _file("Write one page, with pictures of the failures.")] = None,
    recordings: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where each failure's traffic is kept.")
    ] = Path("wowprobe-recordings"),
    json: Json = False,
) -> None:
    """Try everything of one kind on a live server, and say why one is broken.

    With no ID: all that --tables have. It makes and deletes characters of its own.
    """
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.portals.result import probe_json
    from wowprobe.checks.run import Options, Run
    from wowprobe.cli import results
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run
    from wowprobe.client.temporary import numbered

    is_probe = ctx.info_name == "probe"
    inputs = [suite, None if baseline == save_baseline else baseline, *map(Path, change or ())]
    check_outputs(ctx, settings, [junit, markdown, html, save_baseline], inputs)
    options = Options(
        ids or (), case or (), every, explain, suite, baseline, save_baseline, recordings
    )
    options = replace(options, allow=settings.known_faults)
    work = Run(kind, Inputs.from_settings(settings, change or ()), options)
    account, server = access(settings)
    hush()

    command = ["probe"] if is_probe else ["sweep", work.kind.name]
    files = [("--suite", suite), ("--baseline", baseline)]
    rerun = _rerun(command, settings, account, files, change or ())
    interrupted = False
    with results.progress(len(work.checks)) as advance:
        try:
            run(work.start(server, numbered(account, bots), rerun=rerun, on_result=advance))
        except KeyboardInterrupt:
            interrupted = True
    report = work.report()
    if json:
        output.document(probe_json(report) if is_probe else report.to_json())
        for line in (*report.notes, report.summary):
            output.line(line, err=True)
    else:
        results.show(report, explain=explain)
    _write_reports(report, junit, markdown, html)
    if saved := work.save_baseline(report):
        output.line(saved, err=True)
    if report.stopped and not interrupted:
        raise ServerError(report.stopped)
    raise typer.Exit(INTERRUPTED if interrupted else report.exit_code(strict=strict))


def _of_portals(sweep: Command) -> Command:
    """The same options, with the kind filled in."""

    def probe(settings: "Settings", **options: Any) -> None:
        """Walk into portals on a live server, and say why one is dead.

        With no ID: every teleport, inn, battleground entrance and explore quest of --tables, and
        what --suite and --baseline have. It makes and deletes characters of its own.
        """
        sweep(settings, kind="portals", **options)

    parameters = [p for p in inspect.signature(sweep).parameters.values() if p.name != "kind"]
    probe.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return probe


_with_settings = with_settings(*LOGON, *TABLES, "realm")
sweep, probe = _with_settings(_sweep), _with_settings(_of_portals(_sweep))


def _write_reports(
    report: "Report", junit: Path | None, markdown: Path | None, html: Path | None
) -> None:
    from wowprobe.files import write_atomically

    if junit:
        from wowprobe.report.junit import junit as as_junit

        write_atomically(junit, as_junit(report))
    if markdown or html:
        from wowprobe.report import pages

        for path, render in ((markdown, pages.markdown), (html, pages.html)):
            if path:
                write_atomically(path, render(report))


def _rerun(
    words: list[str],
    settings: "Settings",
    account: str,
    files: Sequence[tuple[str, Path | None]],
    change: Sequence[str],
) -> Callable[["Check", str], str]:
    from wowprobe.serverdb.mysql import is_url, parse_url

    build = settings.game_build.number
    given: list[tuple[str, object]] = [
        ("--server", settings.server),
        ("--build", None if build == 5875 else build),
        *((f"--{name}", getattr(settings, name)) for name in ("realm", "core", "data", "patch")),
        *(
            (flag, parse_url(source).with_options if is_url(source) else source)
            for flag, sources in (("--tables", settings.table_sources), ("--change", change))
            for source in sources
        ),
        *files,
    ]
    flags = [str(word) for flag, value in given if value is not None for word in (flag, value)]

    def command(check: "Check", used: str) -> str:
        several = ["--account", account, "--bots", str(check.accounts)]
        who = several if check.accounts > 1 else ["--account", used]
        what = [str(check.id), "--case", check.case, "--explain"]
        return shlex.join(["wowprobe", *words, *what, *who, *flags])

    return command
