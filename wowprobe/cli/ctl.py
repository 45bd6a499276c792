"""`wowprobe ctl`: the client of a running daemon."""

from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlencode

import typer

from wowprobe.checks import KINDS
from wowprobe.cli import output
from wowprobe.cli.options import AllEvents, Json, group, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.daemon.remote import Remote

app = group("Control a running daemon.")
_to_daemon = with_settings("listen", "token_file", "timeout")
Name = Annotated[str, typer.Argument(metavar="BOT", help="The bot's account.")]


@app.command()
@_to_daemon
def bots(settings: "Settings", json: Json = False) -> None:
    """List the bots."""
    answer = _ask(settings, "/v1/bots")
    columns = ("name", "state", "character", "level", "map", "x", "y", "z", "reconnects", "error")
    _show(answer, json, columns, answer["bots"])


@app.command()
@_to_daemon
def state(settings: "Settings", name: Name, json: Json = False) -> None:
    """Show one bot."""
    _show(_ask(settings, f"/v1/bots/{quote(name, safe='')}"), json)


@app.command(context_settings={"ignore_unknown_options": True})  # a coordinate may be negative
@_to_daemon
def do(
    settings: "Settings",
    name: Name,
    words: Annotated[list[str], typer.Argument(metavar="ACTION...", help="Such as: walk 1 2 3")],
    json: Json = False,
) -> None:
    """Have a bot do what the shell can: say, command, walk, cast, look and so on."""
    _show(
        _ask(settings, f"/v1/bots/{quote(name, safe='')}/actions", " ".join(words), patient=True),
        json,
    )


@app.command()
@_to_daemon
def probe(
    settings: "Settings",
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", min=0)] = None,
    case: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeats.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every volume of the DBC.")] = False,
    json: Json = False,
) -> None:
    """Run probes now, and wait for the results."""
    _run_now(settings, {"triggers": ids or [], "cases": case or [], "all": every}, json)


@app.command()
@_to_daemon
def sweep(
    settings: "Settings",
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"{', '.join(KINDS)}.")],
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID_OR_NAME]...")] = None,
    case: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeats.")] = None,
    zone: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeats.")] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Only N, drawn by lot.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For other lots.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Also what the tables leave out.")] = False,
    json: Json = False,
) -> None:
    """Run a sweep of any kind now, and wait for the results."""
    chosen = {"ids": ids or [], "zones": zone or [], "sample": sample, "seed": seed}
    _run_now(settings, {"kind": kind, **chosen, "cases": case or [], "all": every}, json)


@app.command()
@_to_daemon
def results(
    settings: "Settings",
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="An id, or latest.")] = None,
    json: Json = False,
) -> None:
    """List the runs of sweeps and probes, or show one."""
    if run:
        _show_run(_ask(settings, f"/v1/probes/{quote(run, safe='')}"), json)
    else:
        answer = _ask(settings, "/v1/probes")
        _show(answer, json, ("id", "kind", "state", "started", "summary", "error"), answer["runs"])


@app.command()
@_to_daemon
def events(
    settings: "Settings",
    name: Annotated[str | None, typer.Argument(metavar="[BOT]")] = None,
    all_events: AllEvents = False,
    json: Json = False,
) -> None:
    """Print events as they come."""
    from wowprobe.cli.running import run, show_event

    query = urlencode({key: value for key, value in (("bot", name), ("all", all_events)) if value})

    async def follow() -> None:
        async for event in _remote(settings).follow(f"/v1/events?{query}"):
            show_event(event, json=json)

    run(follow())


def _remote(settings: "Settings") -> "Remote":
    from wowprobe.daemon.remote import Remote
    from wowprobe.daemon.token import find_token

    return Remote(settings.api_address, find_token(settings), settings.timeout)


def _ask(settings: "Settings", path: str, body: object = None, *, patient: bool = False) -> Any:
    from wowprobe.cli.running import run

    return run(_remote(settings).ask(path, body, patient=patient))


def _show(answer: Any, json: bool, columns: tuple[str, ...] = (), rows: Any = ()) -> None:
    if json:
        output.document(answer)
    elif columns:
        output.table(columns, ([row[column] for column in columns] for row in rows))
    else:
        for key, value in answer.items():
            for item in value if isinstance(value, list) else [value]:
                output.line(f"{key}: {'' if item is None else item}")


def _run_now(settings: "Settings", request: object, json: bool) -> None:
    started = _ask(settings, "/v1/probes", request, patient=True)
    _show_run(_ask(settings, f"/v1/probes/{started['id']}?wait", patient=True), json)


def _show_run(run: Any, json: bool) -> None:
    key, subject = ("probes", ["trigger"]) if "probes" in run else ("checks", ["id", "name"])
    notable = [each for each in run.get(key, ()) if each["status"] not in ("passed", "skipped")]
    if json or notable:
        _show(run, json, ("status", *subject, "case", "message"), notable)
    output.line(f"Run {run['id']} {run['state']}: {run['error'] or run['summary'] or ''}", err=json)
    raise typer.Exit(1 if run["state"] == "failed" else 0)
