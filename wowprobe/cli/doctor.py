"""`wowprobe doctor`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output
from wowprobe.cli.inputs import access
from wowprobe.cli.options import LOGON, TABLES, Bots, Json, with_settings
from wowprobe.errors import InputError, ServerError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings

_COLORS = {"ok": "green", "warning": "yellow", "failed": "red"}


@with_settings(*LOGON, *TABLES, "realm")
def doctor(
    settings: "Settings",
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", help="Wait this long for the server to come up.")
    ] = 0,
    bots: Bots = None,
    json: Json = False,
) -> None:
    """Check that a server is ready, and name what to change."""
    from wowprobe.checks.doctor import Check, examine
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.portals.knowledge import Knowledge
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run
    from wowprobe.client.temporary import numbered

    if not wait >= 0:
        raise InputError(f"--wait takes a number of seconds, not {wait:g}.")
    known = Knowledge.from_inputs(Inputs.from_settings(settings))
    account, server = access(settings)
    checks: list[Check] = []
    hush()

    async def main() -> None:
        async for check in examine(server, numbered(account, bots), known, wait):
            checks.append(check)
            text = f"{check.status:<8} {check.name:<10} {check.message}"
            output.line(text, color=_COLORS[check.status], err=json)

    run(main())
    failed = [check for check in checks if check.status == "failed"]
    if json:
        shown = [{k: v for k, v in asdict(c).items() if k != "by_server"} for c in checks]
        output.document({"ok": not failed, "checks": shown})
    if failed:
        raise typer.Exit(ServerError.exit_code if failed[-1].by_server else 1)
