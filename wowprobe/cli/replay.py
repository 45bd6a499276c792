"""`wowprobe replay`."""

import json as jsonlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.cli import output
from wowprobe.cli.inputs import check_outputs
from wowprobe.cli.options import DATA, AllEvents, Json, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings


@with_settings(*DATA)
def replay(
    settings: "Settings",
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What --record wrote.")],
    messages: Annotated[
        bool, typer.Option("--messages", help="Also print each message, with its fields.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="PAGE", help="Write a page with a timeline and a map instead."),
    ] = None,
    all_events: AllEvents = False,
    json: Json = False,
) -> None:
    """Print the events of a recording, with no server. Fails if a message cannot be read."""
    from wowprobe.cli.running import event_printer, run, show_event
    from wowprobe.client.events import Event
    from wowprobe.client.replay import Replay

    if html:
        from wowprobe.files import write_atomically
        from wowprobe.report.trace import trace_page

        check_outputs(ctx, settings, [html], [file])
        write_atomically(html, run(trace_page(file, data=settings.data, build=settings.build)))
        output.line(f"Wrote {html}. Open it in a browser.", err=True)
        return
    recording = Replay(file, data=settings.data, build=settings.build)
    show = event_printer(json=json, everything=all_events)

    async def main() -> None:
        async for item in recording:
            if isinstance(item, Event):
                show(item)
            elif messages:
                _show_message(item.to_json(), json=json)

    run(main())
    counts = {name: getattr(recording, name) for name in ("decoded", "failed", "skipped")}
    show_event({"event": "summary", **counts}, json=json)
    if recording.failed:
        raise typer.Exit(1)


def _show_message(message: dict[str, Any], *, json: bool) -> None:
    if json:
        output.json_line(message)
        return
    fields = jsonlib.dumps(message["fields"], ensure_ascii=False) if message.get("fields") else ""
    content = fields or message.get("error") or message.get("body_hex", "")
    way = "<-" if message["dir"] == "s2c" else "->"
    output.line(f"{message['t_ms'] / 1000:9.3f} {way} {message['name']} {content}".rstrip())
