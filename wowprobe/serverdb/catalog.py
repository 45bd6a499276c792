"""Which tables a dataset reads, in any core."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from wowprobe.protocol.builds import Build

if TYPE_CHECKING:
    from wowprobe.serverdb.sql.store import Store

T = TypeVar("T")


class Known(NamedTuple):
    """What we know of a table when a dump gives its rows without a CREATE TABLE."""

    key: str
    """Its primary key is whichever of these columns it has."""
    integers: str = ""
    floats: str = ""
    texts: str = ""
    usual: str = ""
    """Its columns in order, where all cores that have this many agree."""
    wide: bool = False
    """It has many more columns, which need not be copied from a live database."""

    @property
    def columns(self) -> list[str]:
        return f"{self.key} {self.integers} {self.floats} {self.texts} {self.usual}".split()


MIGRATIONS = "migrations"
"""vmangos's list of the migrations that a database has had."""
_BOOKKEEPING = {"db_version": "structure", MIGRATIONS: "id"}


@dataclass(frozen=True, eq=False)
class Catalog:
    """The tables of one dataset. Statements on any other are passed over."""

    required: Mapping[str, Known]
    """A statement on one of these is applied, or it is an error."""
    details: Mapping[str, str]
    """Tables that only add detail, each with columns of which one tells it from a namesake.

    One that cannot be followed is given up. That is an error only if a required one depends on it.
    """

    @cached_property
    def optional(self) -> Mapping[str, str]:
        return {**self.details, **_BOOKKEEPING}

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({*self.required, *self.optional})

    def is_namesake(self, table: str, columns: Collection[str]) -> bool:
        """Whether this is another core's table, which only shares its name with one of these."""
        words = self.optional.get(table, "").split()
        return bool(words) and not any(word in columns for word in words)


@dataclass(frozen=True, eq=False)
class Dataset(Generic[T]):
    """The part of a world database that one kind of check needs."""

    what: str
    """Its tables in words, for an error."""
    catalog: Catalog
    read: Callable[["Store", Build, int, str | None], T]
    """Picks the rows in force, given the build, vmangos's patch and the core's name if known."""
