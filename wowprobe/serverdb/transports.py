"""The periods that a server's tables give its boats and zeppelins."""

from collections.abc import Mapping

from wowprobe.protocol.builds import Build
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.records import newest, records
from wowprobe.serverdb.sql.store import Store


def _read(store: Store, build: Build, patch: int, core: str | None) -> Mapping[int, int]:
    rows = newest(records(store, "transports"), "entry", "build", build.number)
    return {entry: row.integer("period", 0) for entry, row in rows.items()}


PERIODS = Dataset(
    "the tables of boats and zeppelins, which is transports,",
    Catalog({"transports": Known("entry build", "period", "", "name", "entry name period")}, {}),
    _read,
)
"""Milliseconds, by game object entry. With 0, the server goes by the transport's path."""
