"""What commands check and open before they start their work."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from wowprobe.cli.options import credentials
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.client.temporary import Access
    from wowprobe.config.settings import Settings
    from wowprobe.dbc import GameData
    from wowprobe.serverdb.model import ServerTables


def data_path(settings: "Settings") -> str:
    if not settings.data:
        raise InputError(
            "No game data is set. Give --data the game's folder, a server's data folder, "
            "or a folder of DBC files."
        )
    return settings.data


def game_data(settings: "Settings") -> "GameData":
    from wowprobe.dbc import GameData

    return GameData(data_path(settings), settings.game_build)


def server_tables(settings: "Settings") -> "ServerTables":
    from wowprobe.serverdb import load_tables

    return load_tables(
        settings.table_sources, build=settings.game_build, patch=settings.patch, core=settings.core
    )


def access(settings: "Settings") -> tuple[str, "Access"]:
    """The account, and how to reach its server."""
    from wowprobe.client.temporary import Access

    account, password = credentials(settings)
    return account, Access.from_settings(settings, password)


def check_outputs(
    ctx: typer.Context,
    settings: "Settings",
    outputs: Sequence[Path | None],
    inputs: Sequence[Path | None],
) -> None:
    """Before the work: each can be written, and none would replace an input or another."""
    from wowprobe.config.settings import DEFAULT_FILE
    from wowprobe.files import check_writable

    read = [*inputs, ctx.params["config"] or DEFAULT_FILE, settings.data, *settings.table_sources]
    taken = {Path(path).resolve() for path in read if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is given for two purposes. Choose another file.")
        taken.add(path.resolve())
        check_writable(path)
