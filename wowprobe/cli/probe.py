"""`wowprobe probe`."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import INTERRUPTED, output
from wowprobe.cli.inputs import access, check_outputs
from wowprobe.cli.options import LOGON, TABLES, Bots, Json, with_settings
from wowprobe.errors import InputError, ServerError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.probe.model import Probe, Report


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


@with_settings(*LOGON, *TABLES, "realm")
def probe(
    settings: "Settings",
    ctx: typer.Context,
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", min=0)] = None,
    every: Annotated[bool, typer.Option("--all", help="Every volume of the DBC.")] = False,
    case: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only `enter` and this case. Repeats.")
    ] = None,
    bots: Bots = None,
    suite: Annotated[Path | None, _file("Expectations written by hand, in TOML.")] = None,
    baseline: Annotated[Path | None, _file("Report what has changed since this.")] = None,
    save_baseline: Annotated[Path | None, _file("Store what was seen.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="All stages, pass or fail.")] = False,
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
    """Walk into portals on a live server, and say why one is dead.

    With no ID: every teleport, inn, battleground entrance and explore quest of --tables, and
    what --suite and --baseline have. It makes and deletes characters of its own.
    """
    from wowprobe.cli import results
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run
    from wowprobe.client.temporary import numbered
    from wowprobe.config.suite import load_suite
    from wowprobe.probe import baseline as baselines
    from wowprobe.probe.knowledge import Knowledge
    from wowprobe.probe.plan import plan
    from wowprobe.probe.sweep import Sweep

    build = settings.game_build
    if not settings.data:
        raise InputError("Probes need the game's AreaTrigger.dbc. Give --data.")
    known = Knowledge.from_settings(settings)
    before = baselines.load_baseline(baseline, build) if baseline else []
    entries = load_suite(suite) if suite else []
    probes = plan(
        known, ids or (), every_volume=every, only_cases=case or (), suite=entries, baseline=before
    )
    inputs = [suite, None if baseline == save_baseline else baseline]
    check_outputs(ctx, settings, [junit, markdown, html, save_baseline], inputs)
    replaced = baselines.entries_to_replace(save_baseline, build) if save_baseline else []
    account, server = access(settings)
    hush()

    rerun = _rerun(settings, account, {"--suite": suite, "--baseline": baseline})
    interrupted = False
    with results.progress(len(probes)) as advance:
        sweep = Sweep(
            server,
            numbered(account, bots),
            known,
            probes,
            explain=explain,
            recordings=recordings,
            rerun=rerun,
            on_result=advance,
        )
        try:
            run(sweep.run())
        except KeyboardInterrupt:
            interrupted = True
    report = sweep.report()
    if baseline:
        report.changes += baselines.additions(report.results, before)
    if json:
        output.document(report.to_json())
        output.line(report.summary, err=True)
    else:
        results.show(report, explain=explain)
    _write_reports(report, junit, markdown, html)
    if save_baseline:
        whole = bool(settings.table_sources) and not (case or report.stopped)
        saved = baselines.save_baseline(save_baseline, build, report.results, replaced, whole=whole)
        output.line(saved, err=True)
    raise typer.Exit(INTERRUPTED if interrupted else _exit_code(report, strict))


def _exit_code(report: "Report", strict: bool) -> int:
    if report.stopped:
        raise ServerError(report.stopped)
    counts = report.counts
    if counts["failed"] or (strict and (counts["flaky"] or report.showed_nothing)):
        return 1
    return ServerError.exit_code if counts["error"] else 0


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
    settings: "Settings", account: str, files: dict[str, Path | None]
) -> Callable[["Probe", str], str]:
    from wowprobe.serverdb.mysql import is_url, parse_url

    build = settings.game_build.number
    given: list[tuple[str, object]] = [
        ("--server", settings.server),
        ("--build", None if build == 5875 else build),
        *((f"--{name}", getattr(settings, name)) for name in ("realm", "core", "data", "patch")),
        *(
            ("--tables", parse_url(s).with_options if is_url(s) else s)
            for s in settings.table_sources
        ),
        *files.items(),
    ]
    flags = [str(word) for flag, value in given if value is not None for word in (flag, value)]

    def command(probe: "Probe", used: str) -> str:
        who = ["--account", account, "--bots", "2"] if probe.setup.raid else ["--account", used]
        what = [str(probe.trigger), "--case", probe.case, "--explain"]
        return shlex.join(["wowprobe", "probe", *what, *who, *flags])

    return command
