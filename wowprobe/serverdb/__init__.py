"""The server's tables, from SQL files or a live database, one dataset at a time."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from wowprobe.files import StrPath
from wowprobe.protocol.builds import Build

if TYPE_CHECKING:  # every login imports this module
    from wowprobe.serverdb.catalog import Dataset
    from wowprobe.serverdb.model import ServerTables

__all__ = ["Tables", "as_sources", "load_change", "load_dataset", "load_tables"]

T = TypeVar("T")
Tables = StrPath | Sequence[StrPath]


def as_sources(tables: Tables) -> list[str]:
    return [str(tables)] if isinstance(tables, str | PathLike) else list(map(str, tables))


def load_dataset(
    dataset: "Dataset[T]",
    sources: Sequence[str],
    *,
    build: Build,
    patch: int | None = None,
    core: str | None = None,
) -> T:
    """Apply SQL files, folders of them and `mysql://` URLs in order; give the rows in force.

    `patch` is vmangos's WowPatch setting, by default the last. Without `core`, the tables tell it.
    """
    from wowprobe.serverdb.loader import load

    return load(dataset, sources, (), build, patch, core)[0]


def load_change(
    dataset: "Dataset[T]",
    sources: Sequence[str],
    change: Sequence[str],
    *,
    build: Build,
    patch: int | None = None,
    core: str | None = None,
) -> tuple[T, T]:
    """The rows in force before and after `change` is applied on top of `sources`.

    A URL in `change` replaces the tables. If the database has had all its files, that is an error.
    """
    from wowprobe.serverdb.loader import load

    return load(dataset, sources, change, build, patch, core)


def load_tables(
    sources: Sequence[str], *, build: Build, patch: int | None = None, core: str | None = None
) -> "ServerTables":
    """The dataset of the triggers."""
    from wowprobe.serverdb.portals import PORTALS

    return load_dataset(PORTALS, sources, build=build, patch=patch, core=core)
