"""Copies a dataset's tables out of MySQL or MariaDB, so that files can be applied on top."""

from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.mysql import DatabaseUrl, connect
from wowprobe.serverdb.sql.schema import Schema, parse_schema
from wowprobe.serverdb.sql.script import CREATE_TABLE, failure
from wowprobe.serverdb.sql.store import MAX_ROWS, Store, quote
from wowprobe.serverdb.sql.syntax import SqlError, without_comments

# A FLOAT is sent with six digits, and other types as objects. These ask for the plain, full value.
_READ = {"int": "{}", "float": "{} + 0e0", "double": "{} + 0e0"}
_READ_TEXT = "CAST({} AS CHAR)"


def copy_tables(url: DatabaseUrl, store: Store, *, is_last: bool = True) -> None:
    """If no other source follows, a wide table needs only the columns that are read."""
    catalog = store.catalog
    with connect(url) as cursor:
        cursor.execute("SHOW TABLES")
        for (spelled,) in cursor.fetchall():
            name = spelled.lower()
            if name not in catalog.names:
                continue
            origin = Origin(f"{url}#{name}")
            try:
                cursor.execute(f"SHOW CREATE TABLE {quote(spelled)}")
                text = without_comments(cursor.fetchall()[0][1])
                if (head := CREATE_TABLE.match(text)) is None:
                    raise SqlError("this is a view, and only tables are read")
                schema = parse_schema(text[head.end() :])
                if catalog.is_namesake(name, schema.columns):
                    continue
                if is_last and (known := catalog.required.get(name)) and known.wide:
                    schema = Schema({n: c for n, c in schema.columns.items() if n in known.columns})
                columns = ", ".join(
                    _READ.get(column.kind, _READ_TEXT).format(quote(column.name))
                    for column in schema.columns.values()
                )
                table = store.create(name, schema)
                cursor.execute(f"SELECT {columns} FROM {quote(spelled)} LIMIT {MAX_ROWS + 1}")
                for row in cursor.fetchall():
                    table.insert(dict(zip(schema.columns, row, strict=True)), origin)
            except SqlError as error:
                raise failure(origin, error) from None
