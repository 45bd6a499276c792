"""`wowprobe sweep`, and `wowprobe probe`, which is the sweep of portals."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.checks import KINDS
from wowprobe.cli import INTERRUPTED, output, streams
from wowprobe.cli.inputs import access, check_outputs
from wowprobe.cli.options import LOGON, TABLES, Bots, Command, Json, with_settings
from wowprobe.cli.results import Html, Junit, Markdown, Strict, file_option
from wowprobe.errors import ServerError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.sweeping.model import Check


def _sweep(
    settings: "Settings",
    ctx: typer.Context,
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"{', '.join(KINDS)}.")],
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID_OR_NAME]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="Also what the tables leave out.")] = False,
    case: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only the first and this case. Repeats."),
    ] = None,
    zone: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only those in this zone. Repeats.")
    ] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Only N, drawn by lot.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed draws other lots.")] = 0,
    shard: Annotated[str | None, typer.Option(metavar="K/N", help="The Kth of N parts.")] = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Apply this SQL, and try what it touches. Repeats."),
    ] = None,
    bots: Bots = None,
    suite: Annotated[
        Path | None, file_option("Portals: expectations written by hand, in TOML.")
    ] = None,
    baseline: Annotated[Path | None, file_option("Report what has changed since this.")] = None,
    save_baseline: Annotated[Path | None, file_option("Store what was seen.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show all the evidence.")] = False,
    resume: Annotated[
        Path | None, file_option("Keep results here, and go on if it was stopped.")
    ] = None,
    server_wide: Annotated[
        bool,
        typer.Option("--server-wide", help="Allow commands and scripts that act on all players."),
    ] = False,
    play: Annotated[
        bool, typer.Option("--play", help="Quests: also do the objectives, as a player would.")
    ] = False,
    strict: Strict = False,
    junit: Junit = None,
    markdown: Markdown = None,
    html: Html = None,
    recordings: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where each failure's traffic is kept.")
    ] = Path("wowprobe-recordings"),
    json: Json = False,
) -> None:
    """Try all quests, vendors, spawns or more on a live server.

    With no ID: all that --tables have. It makes and deletes characters of its own.
    """
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.portals.result import probe_json
    from wowprobe.checks.run import Options, Run
    from wowprobe.cli import results
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run
    from wowprobe.client.temporary import numbered
    from wowprobe.sweeping.selection import Selection

    is_probe = ctx.info_name == "probe"
    inputs = [suite, None if baseline == save_baseline else baseline, *map(Path, change or ())]
    check_outputs(ctx, settings, [junit, markdown, html, save_baseline, resume], inputs)
    options = Options(
        ids or (), case or (), every, explain, suite, baseline, save_baseline, recordings
    )
    selection = Selection(zone or (), sample, seed, shard)
    options = replace(options, allow=settings.known_faults, selection=selection, resume=resume)
    options = replace(options, server_wide=server_wide, play=play)
    work = Run(kind, Inputs.from_settings(settings, change or ()), options)
    account, server = access(settings)
    hush()

    command = ["probe"] if is_probe else ["sweep", work.kind.name]
    if server_wide:
        command.append("--server-wide")
    if play:
        command.append("--play")
    files = [("--suite", suite), ("--baseline", baseline)]
    rerun = _rerun(command, settings, account, files, change or ())
    interrupted = False

    def print_it() -> None:
        if json:
            output.document(probe_json(report) if is_probe else report.to_json())
            for line in (*report.notes, report.summary):
                output.line(line, err=True)
        else:
            results.show(report, explain=explain)

    streams.outlive_readers()
    with results.progress(len(work.checks)) as advance:
        try:
            run(work.start(server, numbered(account, bots), rerun=rerun, on_result=advance))
        except KeyboardInterrupt:
            interrupted = True
    report = work.report()
    reports = results.Files(junit, markdown, html)
    results.deliver(report, reports, print_it, lambda: work.save_baseline(report), settings.data)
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

    every = inspect.signature(sweep).parameters.values()
    parameters = [p for p in every if p.name not in ("kind", "play")]
    probe.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return probe


_with_settings = with_settings(*LOGON, *TABLES, "realm")
sweep, probe = _with_settings(_sweep), _with_settings(_of_portals(_sweep))


def _rerun(
    words: list[str],
    settings: "Settings",
    account: str,
    files: Sequence[tuple[str, Path | None]],
    change: Sequence[str],
) -> Callable[["Check", str], str]:
    from wowprobe.serverdb.mysql import is_url, parse_url
    from wowprobe.text import command_line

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
        return command_line(["wowprobe", *words, *what, *who, *flags])

    return command
