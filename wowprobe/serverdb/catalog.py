"""Which tables a dataset reads, in any core."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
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
UPDATES = "updates"
"""TrinityCore's and AzerothCore's list of the files that a database has had."""
VERSION = "db_version"
"""MaNGOS has its version in a row of this table, and cmangos in the name of a column."""
BOOKKEEPING = {VERSION: "structure creature_ai_version", MIGRATIONS: "id", UPDATES: "hash"}

_OUTLINES = {
    "item_template": "entry patch name",
    "quest_template": "entry id patch title logtitle",
    UPDATES: "name hash state",
}
"""Where one of these large tables is optional, only these columns are kept."""

_RIVALS = (
    {"areatrigger_involvedrelation", "quest_relations"},
    {"areatrigger", "areatrigger_template"},
    {"areatrigger_scripts", "script_binding"},
    {"scripted_areatrigger", "script_binding"},
    {"map_template", "instance_template"},
)
"""No core has both tables of a pair."""

Needs = Mapping[str, frozenset[str]]
"""Tables that a statement reads, each with words among which are the columns that it reads."""


@dataclass(frozen=True, eq=False)
class Catalog:
    """The tables of one dataset. Statements on any other are passed over."""

    required: Mapping[str, Known]
    """A statement on one of these is applied, or it is an error."""
    details: Mapping[str, str]
    """Tables that only add detail, each with columns of which one tells it from a namesake.

    One that cannot be followed is given up. That is an error only if a required one depends on it.
    """
    helpers: Mapping[str, frozenset[str] | None] = field(default_factory=dict)
    """Tables that some statement on the above reads, with the columns to keep. None is all."""

    def __post_init__(self) -> None:
        """A table that one reader needs is no mere detail because another reads it as one."""
        details = {name: words for name, words in self.details.items() if name not in self.required}
        object.__setattr__(self, "details", details)

    @cached_property
    def optional(self) -> Mapping[str, str]:
        return {**self.details, **BOOKKEEPING}

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({*self.required, *self.optional, *self.helpers})

    def kept(self, table: str, *, live: bool = False) -> frozenset[str] | None:
        """The columns whose values are worth keeping, besides the keys. None is all."""
        known, more = self.required.get(table), self.helpers.get(table, frozenset())
        if more is None:
            return None
        if known:
            return more.union(known.columns) if live and known.wide else None
        if table in _OUTLINES:
            return more.union(_OUTLINES[table].split())
        return more if table in self.helpers and table not in self.optional else None

    def is_outline(self, table: str) -> bool:
        return table in _OUTLINES and table not in self.required and table not in self.helpers

    def widened(self, needs: Needs) -> "Catalog | None":
        """With these tables too, or whole if some columns were not enough. None if it has them."""
        more = {
            table: None if table in self.helpers else words
            for table, words in needs.items()
            if self.helpers.get(table, words) is not None
        }
        return replace(self, helpers={**self.helpers, **more}) if more else None

    def rivals(self, table: str) -> set[str]:
        """The tables that other cores have in its place."""
        return {other for pair in _RIVALS if table in pair for other in pair} - {table}

    def is_namesake(self, table: str, columns: Collection[str]) -> bool:
        """Whether this is another core's table, which only shares its name with one of these."""
        words = self.optional.get(table, "").split()
        return bool(words) and not any(word in columns for word in words)


def merged(catalogs: Iterable[Catalog]) -> Catalog:
    """For reading several datasets in one pass."""

    def union(one: str, other: str) -> str:
        return " ".join(dict.fromkeys(f"{one} {other}".split()))

    required: dict[str, Known] = {}
    details: dict[str, str] = {}
    for catalog in catalogs:
        for table, new in catalog.required.items():
            old = required.get(table, new)
            lists = ("key", "integers", "floats", "texts")
            key, *rest = (union(getattr(old, name), getattr(new, name)) for name in lists)
            integers, floats, texts = rest
            usual, wide = old.usual or new.usual, old.wide and new.wide
            required[table] = Known(key, integers, floats, texts, usual, wide)
        for table, words in catalog.details.items():
            details[table] = union(details.get(table, ""), words)
    return Catalog(required, details)


@dataclass(frozen=True, eq=False)
class Dataset(Generic[T]):
    """The part of a world database that one kind of check needs."""

    what: str
    """Its tables in words, for an error."""
    catalog: Catalog
    read: Callable[["Store", Build, int, str | None], T]
    """Picks the rows in force, given the build, vmangos's patch and the core's name if known."""
