"""The tables, in SQLite, and for each row the line that last wrote it."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

from wowprobe.serverdb.catalog import Catalog
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.functions import add_functions
from wowprobe.serverdb.sql.schema import Schema
from wowprobe.serverdb.sql.syntax import BeyondError, SqlError, Unknown, Value

MAX_ROWS = 1_000_000
MAX_VALUE = 2**24
"""Characters."""
_MAX_SELECTED = 2**27
"""Characters of text that the inputs' statements compute, all together."""
_MAX_MEGABYTES = 512
_MAX_STEPS = 50_000_000
"""Of SQLite's machine, for one query: about a second. It ends a join or recursion gone wild."""

_AFFINITY = {"int": "INT", "float": "REAL", "double": "REAL", "text": "TEXT", "any": "NUMERIC"}
_FORMER = "`former shape`"
_WHOLE_WORLD = 50
"""Inputs that create this many tables are a whole database, and not a dump of a few."""

OnDuplicate = Literal["ABORT", "IGNORE", "REPLACE"]


def quote(name: str) -> str:
    # SQLite takes an unknown name in double quotes for a string, which would hide a typing error.
    return f"`{name.replace('`', '``')}`"


class Mode:
    """What `sql_mode` changes about stored values."""

    def __init__(self) -> None:
        self.set()

    def set(self, words: str = "STRICT_TRANS_TABLES") -> None:
        self.words = words.upper()
        self.strict = "STRICT" in self.words or "TRADITIONAL" in self.words
        self.zero_counts = "NO_AUTO_VALUE_ON_ZERO" not in self.words
        """A 0 in an AUTO_INCREMENT column stands for the next number."""


class Table:
    def __init__(
        self,
        database: sqlite3.Connection,
        name: str,
        schema: Schema,
        mode: Mode,
        kept: frozenset[str] | None,
    ) -> None:
        self.name, self.schema, self.kept = name, schema, kept
        self.whole = not schema.inferred
        """All its rows are here, and not just those that some change added."""
        self.keyed = {column for key in schema.keys.values() for column in key}
        self.held = {
            name: column
            for name, column in schema.columns.items()
            if kept is None or name in kept or name in self.keyed
        } or dict(schema.columns)
        """The columns whose values are stored."""
        self.unreadable = schema.columns.keys() - self.held.keys()
        """The rest, and those that have missed an UPDATE. No statement may depend on them."""
        self._database, self._sql_name, self._mode = database, quote(name), mode
        self._origins: dict[int, Origin] = {}
        parts = [
            f"{quote(c.name)} {_AFFINITY[c.kind]} COLLATE NOCASE" for c in schema.columns.values()
        ]
        for key in schema.keys.values():
            parts.append(f"UNIQUE ({', '.join(quote(schema.column(c).name) for c in key)})")
        database.execute(f"CREATE TABLE {self._sql_name} ({', '.join(parts)})")
        self._list = ", ".join(map(quote, self.held))
        marks = ", ".join("?" * len(self.held))
        self._values = f"INTO {self._sql_name} ({self._list}) VALUES ({marks})"

    @property
    def has_rows(self) -> bool:
        return bool(self._origins)

    def complete(self, given: Mapping[str, Value], on: OnDuplicate = "ABORT") -> dict[str, Value]:
        """A row as it would be stored, with defaults for the columns not given."""
        row, strict = {}, self._mode.strict and on != "IGNORE"
        for name, column in self.held.items():
            value = given.get(name, column.default)
            if column.counts and (
                given.get(name) is None or (value in (0, "0") and self._mode.zero_counts)
            ):
                last = f"SELECT COALESCE(MAX({quote(name)}), 0) FROM {self._sql_name}"
                value = self._database.execute(last).fetchone()[0] + 1
            row[name] = column.store(value, strict)
        return row

    def insert(self, given: Mapping[str, Value], origin: Origin, on: OnDuplicate = "ABORT") -> None:
        row = self.complete(given, on)
        try:
            done = self._database.execute(f"INSERT OR {on} {self._values}", [*row.values()])
        except sqlite3.IntegrityError:
            raise self._duplicate(row) from None
        if done.rowcount and done.lastrowid:
            self._origins[done.lastrowid] = origin
            if len(self._origins) > MAX_ROWS:
                raise SqlError(f"the table passes the limit of {MAX_ROWS:,} rows")

    def fill(self, rows: Sequence[Sequence[Value]], origin: Origin) -> None:
        """An empty table, with the held columns of rows that a real database has checked."""
        if len(rows) > MAX_ROWS:
            raise SqlError(f"the table passes the limit of {MAX_ROWS:,} rows")
        try:
            self._database.executemany(f"INSERT {self._values}", rows)
        except sqlite3.IntegrityError:  # Row by row, the error names the duplicate.
            self._database.execute(f"DELETE FROM {self._sql_name}")
            for row in rows:
                self.insert(dict(zip(self.held, row, strict=True)), origin)
        ids = self._database.execute(f"SELECT rowid FROM {self._sql_name}")
        self._origins = {id: origin for (id,) in ids}

    def update(self, id: int, given: Mapping[str, Value], origin: Origin, on: OnDuplicate) -> None:
        strict = self._mode.strict and on != "IGNORE"
        values = {name: self.held[name].store(value, strict) for name, value in given.items()}
        ((old, _),) = self.rows(id)
        if old | values == old:
            return
        changes = ", ".join(f"{quote(name)} = ?" for name in values)
        try:
            sql = f"UPDATE OR {on} {self._sql_name} SET {changes} WHERE rowid = ?"
            if self._database.execute(sql, [*values.values(), id]).rowcount:
                self._origins[id] = origin
        except sqlite3.IntegrityError:
            raise self._duplicate(old | values, id) from None

    def touch(self, ids: Iterable[int], origin: Origin) -> None:
        """These rows were written to, in columns that are not stored."""
        self._origins.update(dict.fromkeys(ids, origin))

    def delete(self, ids: Iterable[int]) -> None:
        for id in ids:
            self._database.execute(f"DELETE FROM {self._sql_name} WHERE rowid = ?", [id])
            del self._origins[id]

    def clear(self) -> None:
        self._database.execute(f"DELETE FROM {self._sql_name}")
        self._origins.clear()
        self.whole = True

    def rows(self, id: int | None = None) -> Iterator[tuple[dict[str, Any], Origin]]:
        """All rows in the order of the first key, or the one with this rowid."""
        for row, origin in self.tuples(id):
            yield dict(zip(self.held, row, strict=False)), origin

    def tuples(self, id: int | None = None) -> Iterator[tuple[tuple[Any, ...], Origin]]:
        """As `rows`: the values of `held`, and then the rowid."""
        order = ", ".join(map(quote, next(iter(self.schema.keys.values()), ()))) or "rowid"
        which = f"ORDER BY {order}" if id is None else f"WHERE rowid = {id:d}"
        sql = f"SELECT {self._list}, rowid FROM {self._sql_name} {which}"
        for row in self._database.execute(sql):
            yield row, self._origins[row[-1]]

    def take(self, old: "Table", sources: Mapping[str, str]) -> None:
        """Fill it from a table of another shape. `sources` gives each column's name there."""
        self.whole = old.whole
        self.unreadable |= {name for name, source in sources.items() if source in old.unreadable}
        if self.held == old.held and all(sources.get(name) == name for name in self.held):
            columns = f"rowid, {self._list}"
            try:
                self._database.execute(
                    f"INSERT INTO {self._sql_name} ({columns}) SELECT {columns} FROM {_FORMER}"
                )
            except sqlite3.IntegrityError:
                pass  # Row by row, the error names the duplicate.
            else:
                self._origins = old._origins
                return
        if lacking := {sources.get(name) for name in self.keyed} & old.unreadable:
            message = "its new key is a column that was not kept"
            raise BeyondError(message, needs={old.name: frozenset(map(str, lacking))})
        old._sql_name = _FORMER
        for row, origin in list(old.rows()):
            self.insert({n: row[source] for n, source in sources.items() if source in row}, origin)

    def rival(self, row: Mapping[str, Value], but: int = 0) -> tuple[int, Sequence[str]] | None:
        """The rowid that already has one of this row's keys, and that key."""
        for key in self.schema.keys.values():
            same = " AND ".join(f"{quote(name)} = ?" for name in key)
            sql = f"SELECT rowid FROM {self._sql_name} WHERE {same} AND rowid != ?"
            if found := self._database.execute(sql, [*(row[n] for n in key), but]).fetchone():
                return found[0], key
        return None

    def _duplicate(self, row: Mapping[str, Value], but: int = 0) -> SqlError:
        id, key = self.rival(row, but) or (but, ())
        values = " and ".join(f"{name} {row[name]!r}" for name in key)
        return SqlError(f"there is already a row with {values}, from {self._origins[id]}")


class Store:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._database = sqlite3.connect(":memory:")
        self._database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
        (page,) = self._database.execute("PRAGMA page_size").fetchone()
        self._database.execute(f"PRAGMA max_page_count = {int(_MAX_MEGABYTES * 2**20 // page)}")
        self._selected = 0
        add_functions(self._database)
        self.mode = Mode()
        self.tables: dict[str, Table] = {}
        self.lost: dict[str, Unknown] = {}
        """The tables that were given up."""
        self.created: set[str] = set()
        """Every table that the inputs have had, followed or not."""
        self.is_live = False

    def close(self) -> None:
        self._database.close()

    def __getitem__(self, name: str) -> Table:
        if name in self.tables:
            return self.tables[name]
        if lost := self.lost.get(name):
            raise BeyondError(f"`{name}` was given up ({lost.reason})", needs=lost.needs)
        self.check_possible(name)
        raise SqlError(f"no earlier input has the table `{name}`. Give its dump first")

    def check_possible(self, name: str) -> None:
        """Raise if the database surely lacks this table, and not just the part that was given."""
        if name in self.tables or name in self.lost:
            return
        for rival in sorted(self.catalog.rivals(name) & self.tables.keys()):
            if self.tables[rival].whole:
                raise SqlError(f"`{name}` is another core's table. This database has `{rival}`")
        if self.is_live or len(self.created) >= _WHOLE_WORLD:
            raise SqlError(f"this database has no table `{name}`")

    def create(self, name: str, schema: Schema, *, live: bool = False) -> Table:
        self.drop(name)
        kept = self.catalog.kept(name, live=live)
        self.tables[name] = Table(self._database, name, schema, self.mode, kept)
        return self.tables[name]

    def drop(self, name: str) -> None:
        self.lost.pop(name, None)
        if self.tables.pop(name, None):
            self._database.execute(f"DROP TABLE {quote(name)}")

    def clear(self) -> None:
        for name in [*self.tables, *self.lost]:
            self.drop(name)
        self.created.clear()

    def rebuild(self, old: str, new: str, schema: Schema, sources: Mapping[str, str]) -> None:
        """Move the rows into a new name or shape. `sources` gives each column's former name."""
        if new != old and new in self.tables:
            raise SqlError(f"there is already a table `{new}`")
        former = self[old]
        kept = former.kept if new == old else self.catalog.kept(new)
        table_is_read = new in self.catalog.required or new in self.catalog.details
        missing = {s for n, s in sources.items() if kept is None or n in kept} - former.held.keys()
        if missing and table_is_read:
            message = f"it depends on columns of `{old}` that were not kept"
            raise BeyondError(message, needs={old: frozenset(missing)})
        self._database.execute(f"ALTER TABLE {quote(old)} RENAME TO {_FORMER}")
        del self.tables[old]
        self.lost.pop(new, None)
        try:
            self.tables[new] = Table(self._database, new, schema, self.mode, kept)
            self.tables[new].take(former, sources)
        finally:
            self._database.execute(f"DROP TABLE {_FORMER}")

    def query(self, sql: str, *, exact: bool = False) -> tuple[list[str], list[tuple[Value, ...]]]:
        """The column names and the rows of a SELECT. If `exact`, it may read no doubtful column."""
        unread: dict[str, frozenset[str]] = {}

        def watch(action: int, name: str | None, column: str | None, *_: str | None) -> int:
            table = self.tables.get(name or "")
            if action == sqlite3.SQLITE_READ and table and column and column in table.unreadable:
                unread[table.name] = unread.get(table.name, frozenset()) | {column}
            return sqlite3.SQLITE_OK

        self._database.set_progress_handler(lambda: True, _MAX_STEPS)
        self._database.set_authorizer(watch)
        try:
            cursor = self._database.execute(sql)
            rows = list(islice(self._counted(cursor) if exact else cursor, MAX_ROWS + 1))
        except sqlite3.Error as error:
            reason = str(error).replace("interrupted", "it takes too long to compute")
            is_mistake = reason.startswith(("no such column", "ambiguous column"))
            raise (SqlError if is_mistake else BeyondError)(reason) from None
        finally:
            self._database.set_authorizer(None)
            self._database.set_progress_handler(None, 0)
        if unread and exact:
            message = f"it depends on columns of `{min(unread)}` that were not kept"
            raise BeyondError(message, needs=unread)
        if len(rows) > MAX_ROWS:
            raise BeyondError(f"it selects more than the limit of {MAX_ROWS:,} rows")
        return [column[0].lower() for column in cursor.description], rows

    def _counted(self, rows: Iterable[tuple[Value, ...]]) -> Iterator[tuple[Value, ...]]:
        for row in rows:
            self._selected += sum(len(each) for each in row if isinstance(each, str | bytes))
            if self._selected > _MAX_SELECTED:
                raise BeyondError(
                    f"the statements compute more than the limit of {_MAX_SELECTED:,} characters"
                )
            yield row


def explained(error: Exception) -> str:
    full = f"the tables pass the limit of {_MAX_MEGABYTES} MiB"
    return str(error).replace("database or disk is full", full)
