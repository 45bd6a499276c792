"""`wowprobe load`."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.cli import INTERRUPTED, output, streams
from wowprobe.cli.inputs import access, data_path
from wowprobe.cli.options import LOGON, TABLES, Class, Json, Race, with_settings
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.daemon.load import Load

_BUSY_GENERATOR = 50.0
"""Milliseconds of our own lateness from which the other figures are not the server's alone."""


@with_settings(*LOGON, *TABLES, "realm")
def load(
    settings: "Settings",
    bots: Annotated[
        int, typer.Option(min=1, max=MAX_BOTS, metavar="N", help="Use accounts NAME1 to NAMEN.")
    ],
    rate: Annotated[float, typer.Option(metavar="PER_SECOND", help="Logins to start.")] = 20,
    duration: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to stay, once all are in.")
    ] = 60,
    scenario: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With `async def scenario(bot)`.  [default: walk about]"),
    ] = None,
    travel: Annotated[
        str | None,
        typer.Option(metavar="'X,Y[,Z] [on MAP]'", help="Instead, travel there and back, again."),
    ] = None,
    spread: Annotated[
        float,
        typer.Option(metavar="YARDS", help="First teleport the bots this far apart. Needs GMs."),
    ] = 0,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE.FIGURE=MS", help="Fail above it: login.p99=500. Repeats."),
    ] = None,
    max_errors: Annotated[int, typer.Option(min=0, metavar="N", help="Fail above it.")] = 0,
    race: Race = None,
    class_: Class = None,
    json: Json = False,
) -> None:
    """Run a scenario on many bots, and report latencies and errors."""
    import asyncio

    from wowprobe.automation.verbs import Travel
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run
    from wowprobe.client.logon import check_credentials
    from wowprobe.client.route_tables import RouteTables
    from wowprobe.client.temporary import numbered
    from wowprobe.daemon.load import Load
    from wowprobe.daemon.scenario import commute, load_scenario, spread_out, walk_about
    from wowprobe.daemon.tally import Limit
    from wowprobe.dbc import GameData
    from wowprobe.navigation import load_navmesh
    from wowprobe.position import WORLD_EDGE
    from wowprobe.serverdb.portals import PORTALS

    if not (0 < rate < math.inf and 0 <= duration < math.inf):
        raise InputError("--rate has to be above 0, and --duration 0 or more.")
    limits = [Limit.parse(text) for text in limit or ()]
    data = GameData(settings.data, settings.game_build) if settings.data else None
    play = load_scenario(scenario) if scenario else walk_about
    tables = RouteTables.from_settings(settings)
    if travel is not None:
        if scenario:
            raise InputError("Give --scenario or --travel, not both.")
        play = commute(Travel.from_words(travel))
        load_navmesh(data_path(settings))
        if tables:
            tables.read(PORTALS)  # later, it would count against the server
    if not 0 <= spread * math.sqrt(bots) < WORLD_EDGE:
        raise InputError(f"{bots} bots do not fit on a map with --spread {spread:g}.")
    if spread:
        play = spread_out(play, spread, bots)
    account, server = access(settings)
    check_credentials(f"{account}{bots}", server.password)
    accounts = numbered(account, bots)
    test = Load(server, accounts, play, data=data, tables=tables, race=race, class_=class_)
    hush()

    async def main() -> None:
        watching = asyncio.create_task(_show_progress(test, duration))
        try:
            await test.run(rate, duration)
        finally:
            watching.cancel()
            await asyncio.wait([watching])

    code = 0
    try:
        run(main())
    except KeyboardInterrupt:
        code = INTERRUPTED
    report = test.report()
    breaches = [breach for each in limits if (breach := each.breach(test.tally))]
    if report["errors"] > max_errors:
        breaches.append(f"There were {report['errors']} errors, over the limit of {max_errors}.")
    if json:
        output.document({**report, "breaches": breaches})
    else:
        _show(report)
    for breach in breaches:
        output.line(breach, color="red", err=json)
    raise typer.Exit(code or int(bool(breaches)))


async def _show_progress(test: "Load", duration: float) -> None:
    """In a terminal one line is redrawn; a log gets a new one every 5 s."""
    import asyncio

    from rich.console import Console
    from rich.live import Live

    console = Console(stderr=True)
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while True:
            trips = test.tally.figures("round_trip")["p50"]
            text = (
                f"{test.phase}: {len(test.crowd.online)}/{len(test.accounts)} online,"
                f" {test.held_seconds:.0f}/{duration:g} s, {test.tally.errors.total()} errors"
                + ("" if trips is None else f", round trip {trips:g} ms")
            )
            if streams.is_terminal(sys.stderr):
                live.update(text, refresh=True)
            else:
                output.line(text, err=True)
            await asyncio.sleep(0.5 if streams.is_terminal(sys.stderr) else 5)


def _show(report: dict[str, Any]) -> None:
    figures = report["milliseconds"]
    rows = [
        (
            name.replace("_", " "),
            *("-" if value is None else f"{value:g}" for value in row.values()),
        )
        for name, row in figures.items()
    ]
    output.table(("milliseconds", *figures["login"]), rows)
    for cause, count in report["errors_by_cause"].items():
        output.line(f"{count} x {cause}")
    output.line(
        f"{report['peak_online']} of {report['bots']} bots were online at once."
        f" They took {report['ramp_seconds']:.1f} s to get in, and stayed"
        f" {report['held_seconds']:.1f} s, with {report['errors']} errors."
    )
    if (figures["tick_lateness"]["p99"] or 0) > _BUSY_GENERATOR:
        output.line(
            "Our own ticks were late, so part of these times is this process's and not the"
            " server's. Use fewer bots for each process.",
            color="yellow",
        )
