"""Answers questions to information_schema, with which a migration guards itself."""

from collections.abc import Iterator, Set

from sqlglot import exp

from wowprobe.serverdb.sql.store import Store, Table
from wowprobe.serverdb.sql.syntax import BeyondError, Value
from wowprobe.serverdb.sql.translate import Variables, parse, to_sqlite

_VIEWS = {
    "tables": ("table_name",),
    "columns": ("table_name", "column_name", "ordinal_position", "is_nullable", "data_type"),
}


def answered(tree: exp.Expr, store: Store, followed: Set[str], variables: Variables) -> exp.Expr:
    """The query, with the rows that it asks about in the place of each view."""
    tree = tree.copy()
    for view in [table for table in tree.find_all(exp.Table) if is_view(table)]:
        columns, select = _VIEWS.get(view.name.lower()), view.parent_select
        if columns is None or select is None:
            raise BeyondError("of information_schema, only TABLES and COLUMNS are known")
        for column in list(select.find_all(exp.Column)):
            if column.parent_select is not select or column.table not in ("", view.alias_or_name):
                continue
            if column.name.lower() == "table_schema" and isinstance(column.parent, exp.EQ):
                column.parent.replace(exp.true())  # There is one database, whatever its name.
            elif column.name.lower() not in columns and column.name.lower() not in variables:
                raise BeyondError(f"information_schema's {column.name} is not known")
        asked = set(_asked(select, store, variables))
        if not asked:
            raise BeyondError("it asks information_schema about no table in particular")
        if unseen := asked - followed:
            needs = dict.fromkeys(unseen, frozenset[str]())
            raise BeyondError(f"it asks about `{min(unseen)}`, which is not read", needs=needs)
        tables = [store[name] for name in sorted(asked) if name in store.tables | store.lost]
        rows = [row for table in tables for row in _rows(table, view.name.lower())]
        view.replace(_listed(columns, rows).subquery(view.alias_or_name))
    return tree


def is_view(table: exp.Table) -> bool:
    return table.db.lower() == "information_schema"


def _asked(select: exp.Select, store: Store, variables: Variables) -> Iterator[str]:
    for test in select.find_all(exp.EQ, exp.In):
        sides = [test.this, *(test.expressions or filter(None, [test.expression]))]
        for side in sides:
            if isinstance(side, exp.Column) and side.name.lower() == "table_name":
                names = exp.select(*(other for other in sides if other is not side))
                (row,) = store.query(to_sqlite(names, variables))[1]
                yield from (str(name).lower() for name in row)
                break


def _rows(table: Table, view: str) -> list[tuple[Value, ...]]:
    if view == "tables":
        return [(table.name,)]
    if table.schema.inferred:
        raise BeyondError(f"it asks for the columns of `{table.name}`. Give the schema")
    return [
        (table.name, column.name, position, "YES" if column.nullable else "NO", column.type)
        for position, column in enumerate(table.schema.columns.values(), 1)
    ]


def _listed(columns: tuple[str, ...], rows: list[tuple[Value, ...]]) -> exp.Select:
    names = (f"column{at} COLLATE NOCASE AS {name}" for at, name in enumerate(columns, 1))
    select = parse(f"SELECT {', '.join(names)}{'' if rows else ' WHERE 0'}")
    assert isinstance(select, exp.Select)
    listed = (", ".join(exp.convert(v).sql() for v in row) for row in rows or [(0,) * len(columns)])
    values = exp.Var(this=f"(VALUES {', '.join(f'({row})' for row in listed)})")
    select.set("from_", exp.From(this=values))
    return select
