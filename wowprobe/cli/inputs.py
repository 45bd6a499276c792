"""The game data and the server tables, for commands that cannot do without them."""

from typing import TYPE_CHECKING

from wowprobe.cli.options import credentials
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.dbc import GameData
    from wowprobe.probe.temporary import Access
    from wowprobe.serverdb import ServerTables


def game_data(settings: "Settings") -> "GameData":
    from wowprobe.dbc import GameData

    if not settings.data:
        raise InputError(
            "No game data is set. Give --data the game's folder, a server's data folder, "
            "or a folder of DBC files."
        )
    return GameData(settings.data, settings.game_build)


def server_tables(settings: "Settings") -> "ServerTables":
    from wowprobe.serverdb import load_tables

    return load_tables(settings.table_sources, build=settings.game_build, patch=settings.patch)


def access(settings: "Settings") -> tuple[str, "Access"]:
    """The account, and how to reach its server."""
    from wowprobe.probe.temporary import Access

    account, password = credentials(settings)
    return account, Access.from_settings(settings, password)
