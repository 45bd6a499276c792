"""Copies a dataset's tables out of MySQL or MariaDB, so that files can be applied on top."""

import sqlite3
from typing import TYPE_CHECKING

from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.mysql import DatabaseUrl, connect
from wowprobe.serverdb.sql.schema import parse_schema
from wowprobe.serverdb.sql.script import CREATE_TABLE, failure
from wowprobe.serverdb.sql.store import MAX_ROWS, Store, explained, quote
from wowprobe.serverdb.sql.syntax import SqlError, Unknown, without_comments

if TYPE_CHECKING:
    from pymysql.cursors import Cursor

# A FLOAT is sent with six digits, and other types as objects. These ask for the plain, full value.
_READ = {"int": "{}", "float": "{} + 0e0", "double": "{} + 0e0"}
_READ_TEXT = "CAST({} AS CHAR)"


def copy_tables(url: DatabaseUrl, store: Store) -> list[str]:
    """The store then holds this database and nothing else. Returns what to warn of."""
    catalog, warnings = store.catalog, []
    store.clear()
    store.is_live = True
    store.mode.set("NO_AUTO_VALUE_ON_ZERO")
    with connect(url) as cursor:
        cursor.execute("SHOW TABLES")
        for (spelled,) in cursor.fetchall():
            name = spelled.lower()
            store.created.add(name)
            if name not in catalog.names:
                continue
            origin = Origin(f"{url}#{name}")
            try:
                _copy(cursor, spelled, store, origin)
            except (SqlError, sqlite3.Error) as error:
                if name in catalog.required:
                    raise failure(origin, SqlError(explained(error))) from None
                store.drop(name)
                store.lost[name] = Unknown(f"{origin}: {error}", {})
                warnings.append(f"Going on without `{name}`. {origin}: {error}")
    return warnings


def _copy(cursor: "Cursor", spelled: str, store: Store, origin: Origin) -> None:
    cursor.execute(f"SHOW CREATE TABLE {quote(spelled)}")
    text = without_comments(cursor.fetchall()[0][1])
    if (head := CREATE_TABLE.match(text)) is None:
        raise SqlError("this is a view, and only tables are read")
    schema = parse_schema(text[head.end() :])
    if store.catalog.is_namesake(spelled.lower(), schema.columns):
        return
    table = store.create(spelled.lower(), schema, live=True)
    columns = ", ".join(
        _READ.get(column.kind, _READ_TEXT).format(quote(column.name))
        for column in table.held.values()
    )
    cursor.execute(f"SELECT {columns} FROM {quote(spelled)} LIMIT {MAX_ROWS + 1}")
    table.fill(cursor.fetchall(), origin)
