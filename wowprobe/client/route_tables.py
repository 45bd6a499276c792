"""The server's tables as bots need them for a journey: read on first use, and once for all."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from wowprobe.client.budget import Unweighed
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import Tables, as_sources, load_dataset

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.serverdb.catalog import Dataset
    from wowprobe.serverdb.model import ServerTables

T = TypeVar("T")


class RouteTables(Unweighed):
    def __init__(
        self,
        sources: Sequence[str],
        build: Build,
        core: str | None,
        patch: int | None = None,
        loaded: Mapping["Dataset[Any]", Any] | None = None,
    ) -> None:
        """`loaded` has the datasets that need not be read from the sources."""
        self._sources, self._build, self._core, self._patch = sources, build, core, patch
        self._read = dict(loaded or {})
        self._turn = threading.Lock()

    @classmethod
    def from_settings(cls, settings: "Settings") -> "RouteTables | None":
        sources = settings.table_sources
        return cls(sources, settings.game_build, settings.core, settings.patch) if sources else None

    async def portals(self) -> "ServerTables":
        from wowprobe.serverdb.portals import PORTALS

        return await self._get(PORTALS)

    async def periods(self) -> Mapping[int, int]:
        from wowprobe.serverdb.transports import PERIODS

        return await self._get(PERIODS)

    async def _get(self, dataset: "Dataset[T]") -> T:
        """A dump may take many seconds to read, through which the bots have to move on."""
        if dataset in self._read:
            return self.read(dataset)
        return await asyncio.to_thread(self.read, dataset)

    def read(self, dataset: "Dataset[T]") -> T:
        if dataset not in self._read:
            with self._turn:
                if dataset not in self._read:
                    self._read[dataset] = load_dataset(
                        dataset,
                        self._sources,
                        build=self._build,
                        patch=self._patch,
                        core=self._core,
                    )
        found: T = self._read[dataset]
        return found


_open: WeakValueDictionary[tuple[object, ...], RouteTables] = WeakValueDictionary()


def open_tables(
    tables: Tables | RouteTables | None, build: Build, core: str | None
) -> RouteTables | None:
    """Bots that are online together share the tables of the same sources."""
    if tables is None or isinstance(tables, RouteTables):
        return tables
    if not (sources := as_sources(tables)):
        return None
    key = (*sources, build, core)
    return _open.get(key) or _open.setdefault(key, RouteTables(sources, build, core))
