"""`wowprobe accounts`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output
from wowprobe.cli.options import Bots, Json, credentials, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings


@with_settings("account", "build", "core")
def accounts(
    settings: "Settings",
    bots: Bots = None,
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Apply the SQL to mysql://user@host/realmd, not print it."
        ),
    ] = None,
    security: Annotated[
        int | None,
        typer.Option(
            min=0, max=6, metavar="LEVEL", help="0 for players.  [default: the least for probes]"
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Print or apply the SQL for GM test accounts.

    NAME is `probe` unless given. It is safe to run twice, and never changes an account that it
    did not make.
    """
    from wowprobe.client.temporary import numbered
    from wowprobe.cores import get_core
    from wowprobe.protocol.builds import get_build
    from wowprobe.serverdb import accounts as sql
    from wowprobe.serverdb.mysql import parse_url

    build = settings.game_build
    core, url = get_core(settings.core, build), parse_url(database) if database else None
    account, password = credentials(replace(settings, account=settings.account or "probe"))
    names = sql.checked_names(numbered(account, bots))
    if url:
        core = sql.recognise(url, core, build)
    if build.number not in core.builds:  # --build was left out, and the core has only one
        build = get_build(core.builds[0])
    level = core.accounts.security if security is None else security
    statements = sql.statements(core, names, password, level, build.expansion)
    foreign = sql.apply(url, core, names, statements) if url else []
    made = [name for name in names if name not in {other.upper() for other in foreign}]
    if json:
        done = {"left_alone": foreign} if url else {"sql": statements}
        output.document({"core": core.name, "security": level, "accounts": made, **done})
    elif url:
        last = f" to {made[-1]}" if made[1:] else ""
        which = f": {made[0]}{last}" if made else ""
        output.line(f"{len(made)} of {len(names)} accounts are ready, at level {level}{which}.")
    else:
        output.line(f"-- For the login database of {core.name}. Safe to run twice.")
        for statement in statements:
            output.line(f"{statement};")
    if foreign:
        output.error(
            f"{', '.join(foreign)} already existed, and wowprobe did not make them, so they were"
            " left alone. Choose another --account."
        )
        raise typer.Exit(1)
