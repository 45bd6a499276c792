"""What a sweep is told of a server: its build and core, the game's data, and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from wowprobe.config.settings import Settings
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import load_change, load_dataset
from wowprobe.serverdb.catalog import Dataset
from wowprobe.serverdb.portals import PORTALS
from wowprobe.triggers.table import TriggerTable

if TYPE_CHECKING:
    from wowprobe.sandbox import Sandbox

T = TypeVar("T")


@dataclass(frozen=True)
class Inputs:
    build: Build
    data: GameData | TriggerTable
    """Empty if none was given."""
    sources: Sequence[str] = field(default=(), repr=False)
    core: str | None = None
    patch: int | None = None
    loaded: dict[Dataset[Any], Any] = field(default_factory=dict, repr=False)
    """The datasets that have been read, or that come from a sandbox."""
    change: Sequence[str] = field(default=(), repr=False)
    """Applied on top of `sources`."""
    _unchanged: dict[Dataset[Any], Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if self.change and not self.sources:
            raise InputError("--change goes on top of the tables before it. Give --tables too.")

    @classmethod
    def from_settings(cls, settings: Settings, change: Sequence[str] = ()) -> "Inputs":
        build = settings.game_build
        data = GameData(settings.data, build) if settings.data else TriggerTable(())
        return cls(
            build, data, settings.table_sources, settings.core, settings.patch, change=change
        )

    @classmethod
    def from_sandbox(
        cls, realm: "Sandbox", data: GameData | TriggerTable | None = None
    ) -> "Inputs":
        """With the tables that it serves."""
        tables = {PORTALS: realm.world.tables}
        return cls(realm.build, data or realm.triggers, core=realm.core, loaded=tables)

    @property
    def triggers(self) -> TriggerTable:
        return self.data.triggers if isinstance(self.data, GameData) else self.data

    @property
    def game_data(self) -> GameData | None:
        return self.data if isinstance(self.data, GameData) else None

    @property
    def before_change(self) -> "Inputs":
        return replace(self, loaded=self._unchanged, change=())

    def tables(self, dataset: Dataset[T]) -> T | None:
        """One part of the server's tables, which is read on first use. None if none were given."""
        if self.change and dataset not in self.loaded:
            self._unchanged[dataset], self.loaded[dataset] = load_change(
                dataset,
                self.sources,
                self.change,
                build=self.build,
                patch=self.patch,
                core=self.core,
            )
        if self.sources and dataset not in self.loaded:
            self.loaded[dataset] = load_dataset(
                dataset, self.sources, build=self.build, patch=self.patch, core=self.core
            )
        found: T | None = self.loaded.get(dataset)
        return found
