"""The tables, in SQLite, and for each row the line that last wrote it."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from wowprobe.serverdb.catalog import Catalog
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.schema import Schema
from wowprobe.serverdb.sql.syntax import SqlError, Value

MAX_ROWS = 200_000
_MAX_STEPS = 50_000_000
"""Of SQLite's machine, for one query: about a second. It ends a join or recursion gone wild."""

_AFFINITY = {"int": "INT", "float": "REAL", "double": "REAL", "text": "TEXT", "any": "NUMERIC"}
OnDuplicate = Literal["ABORT", "IGNORE", "REPLACE"]


def quote(name: str) -> str:
    # SQLite takes an unknown name in double quotes for a string, which would hide a typing error.
    return f"`{name.replace('`', '``')}`"


class Table:
    def __init__(self, database: sqlite3.Connection, name: str, schema: Schema) -> None:
        self.name, self.schema = name, schema
        self.whole = not schema.inferred
        """All its rows are here, and not just those that some change added."""
        self._database, self._sql_name = database, quote(name)
        self._origins: dict[int, Origin] = {}
        parts = [
            f"{quote(c.name)} {_AFFINITY[c.kind]} COLLATE NOCASE" for c in schema.columns.values()
        ]
        for key in schema.keys.values():
            parts.append(f"UNIQUE ({', '.join(quote(schema.column(c).name) for c in key)})")
        database.execute(f"CREATE TABLE {self._sql_name} ({', '.join(parts)})")
        self._values = f"INTO {self._sql_name} VALUES ({', '.join('?' * len(schema.columns))})"

    def complete(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """A row as it would be stored, with defaults for the columns not given."""
        row = {}
        for name, column in self.schema.columns.items():
            value = given.get(name, column.default)
            if column.counts and given.get(name) is None:
                last = f"SELECT COALESCE(MAX({quote(name)}), 0) FROM {self._sql_name}"
                value = self._database.execute(last).fetchone()[0] + 1
            row[name] = column.store(value)
        return row

    def insert(self, given: Mapping[str, Value], origin: Origin, on: OnDuplicate = "ABORT") -> None:
        row = self.complete(given)
        try:
            done = self._database.execute(f"INSERT OR {on} {self._values}", [*row.values()])
        except sqlite3.IntegrityError:
            raise self._duplicate(row) from None
        if done.rowcount and done.lastrowid:
            self._origins[done.lastrowid] = origin
            if len(self._origins) > MAX_ROWS:
                raise SqlError(f"the table passes the limit of {MAX_ROWS:,} rows")

    def update(self, id: int, given: Mapping[str, Value], origin: Origin, on: OnDuplicate) -> None:
        values = {name: self.schema.column(name).store(value) for name, value in given.items()}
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

    def delete(self, ids: Iterable[int]) -> None:
        sql = f"DELETE FROM {self._sql_name} WHERE rowid = ?"
        self._database.executemany(sql, [(id,) for id in ids])

    def clear(self) -> None:
        self._database.execute(f"DELETE FROM {self._sql_name}")
        self._origins.clear()
        self.whole = True

    def rows(self, id: int | None = None) -> Iterator[tuple[dict[str, Any], Origin]]:
        """All rows in the order of the first key, or the one with this rowid."""
        order = ", ".join(map(quote, next(iter(self.schema.keys.values()), ()))) or "rowid"
        which = f"ORDER BY {order}" if id is None else f"WHERE rowid = {id:d}"
        for at, *values in self._database.execute(f"SELECT rowid, * FROM {self._sql_name} {which}"):
            yield dict(zip(self.schema.columns, values, strict=True)), self._origins[at]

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
        self._database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**24)
        self.tables: dict[str, Table] = {}

    def close(self) -> None:
        self._database.close()

    def __getitem__(self, name: str) -> Table:
        if name not in self.tables:
            raise SqlError(f"no earlier input has the table `{name}`. Give its dump first")
        return self.tables[name]

    def create(self, name: str, schema: Schema) -> Table:
        self.drop(name)
        self.tables[name] = Table(self._database, name, schema)
        return self.tables[name]

    def drop(self, name: str) -> None:
        if self.tables.pop(name, None):
            self._database.execute(f"DROP TABLE {quote(name)}")

    def rebuild(self, old: str, new: str, schema: Schema, sources: Mapping[str, str]) -> None:
        """Move the rows into a new name or shape. `sources` gives each column's former name."""
        if new != old and new in self.tables:
            raise SqlError(f"there is already a table `{new}`")
        rows, whole = list(self[old].rows()), self[old].whole
        self.drop(old)
        table = self.create(new, schema)
        table.whole = whole
        for row, origin in rows:
            table.insert({name: row[source] for name, source in sources.items()}, origin)

    def query(self, sql: str) -> tuple[list[str], list[tuple[Value, ...]]]:
        """The column names and the rows of a SELECT."""
        self._database.set_progress_handler(lambda: True, _MAX_STEPS)
        try:
            cursor = self._database.execute(sql)
            rows = cursor.fetchmany(MAX_ROWS + 1)
        except sqlite3.Error as error:
            reason = str(error).replace("interrupted", "it takes too long to compute")
            if reason.startswith("no such table: "):
                missing = reason.removeprefix("no such table: ")
                reason = f"it depends on `{missing}`, which is not among the tables read"
            raise SqlError(reason) from None
        finally:
            self._database.set_progress_handler(None, 0)
        if len(rows) > MAX_ROWS:
            raise SqlError(f"it selects more than the limit of {MAX_ROWS:,} rows")
        return [column[0].lower() for column in cursor.description], rows
