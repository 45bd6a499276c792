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
    """Print or apply the SQL for GM test accounts (NAME is `probe` unless given).

    It is safe to run twice, and never changes an account that it did not make.
    """
    from wowprobe.probe.cores import choose_core
    from wowprobe.probe.temporary import numbered
    from wowprobe.serverdb import accounts as sql
    from wowprobe.serverdb.mysql import parse_url

    build = settings.game_build
    core, url = choose_core(settings.core, build), database and parse_url(database)
    level = core.security if security is None else security
    account, password = credentials(replace(settings, account=settings.account or "probe"))
    names = sql.checked_names(numbered(account, bots))
    statements = sql.statements(core.name, names, password, level, build.expansion)
    foreign = sql.apply(url, statements) if url else []
    made = [name for name in names if name not in {other.upper() for other in foreign}]
    if json:
        done = {"left_alone": foreign} if url else {"sql": statements}
        output.document({"core": core.name, "security": level, "accounts": made, **done})
    elif url:
        which = f": {made[0]}{f' to {made[-1]}' * (len(made) > 1)}" if made else ""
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
