"""The server's trigger tables, from SQL files or a live database."""

from collections.abc import Sequence

from wowprobe.protocol.builds import Build
from wowprobe.serverdb.model import ServerTables

__all__ = ["ServerTables", "load_tables"]


def load_tables(
    sources: Sequence[str], *, build: Build, patch: int | None = None, core: str | None = None
) -> ServerTables:
    """Apply SQL files, folders of them and `mysql://` URLs in order; give the rows in force.

    `patch` is vmangos's WowPatch setting, by default the last. Without `core`, the tables tell it.
    """
    from wowprobe.serverdb.loader import load

    return load(sources, build, patch, core)
