"""The commonest forms of UPDATE and DELETE, done without sqlglot, which is slow to load and run."""

from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.store import Table, quote
from wowprobe.serverdb.sql.syntax import (
    LITERAL,
    NAME,
    TABLE,
    SqlError,
    Statement,
    literal,
    masked,
    name,
    pattern,
    split_list,
)

_DELETE = pattern(rf"DELETE\s+FROM\b\s*{TABLE}\s*WHERE\b(?P<where>.+)")
_UPDATE = pattern(rf"UPDATE\b\s*{TABLE}\s*SET\b(?P<set>.+?)(?:(?<!`)\bWHERE\b(?P<where>.+))?")
_ASSIGNMENT = pattern(rf"({NAME})\s*=\s*(.+)")
_LITERAL = pattern(LITERAL)


def apply_plain(statement: Statement, queries: Queries) -> bool:
    """Returns whether the statement was plain enough, and so is done."""
    text = statement.text
    match = _DELETE.fullmatch(text) or _UPDATE.fullmatch(masked(text))
    table = queries.store.tables.get(name(match["table"])) if match else None
    if match is None or table is None:
        return False
    if match.re is _DELETE:
        ids = _chosen(table, match["where"], queries)
        table.delete(ids or ())
        return ids is not None
    items = list(map(_ASSIGNMENT.fullmatch, split_list(text[slice(*match.span("set"))])[0]))
    if not all(item and name(item[1]) in table.schema.columns for item in items):
        return False
    held = {name(item[1]): item[2] for item in items if item and name(item[1]) in table.held}
    if len(held) < len(items) and table.name in queries.store.catalog.required:
        table.touch(_chosen(table, match["where"] or "1", queries) or (), statement.origin)
    if not held:
        return True
    if not all(map(_LITERAL.fullmatch, held.values())):
        return False
    ids = _chosen(table, match["where"] or "1", queries)
    for id in ids or ():
        table.update(id, {n: literal(v) for n, v in held.items()}, statement.origin, "ABORT")
    return ids is not None


def assigned(text: str) -> set[str] | None:
    """The columns that an UPDATE of one table sets. None for any other statement."""
    match = _UPDATE.fullmatch(masked(text))
    items = list(map(_ASSIGNMENT.fullmatch, split_list(match["set"])[0])) if match else [None]
    return {name(item[1]) for item in items if item} if all(items) else None


def _chosen(table: Table, where: str, queries: Queries) -> list[int] | None:
    if (condition := queries.as_it_stands(where)) is None:
        return None
    try:
        sql = f"SELECT rowid FROM {quote(table.name)} WHERE {condition}"
        rows = queries.store.query(sql, exact=True)[1]
    except SqlError:  # The long way has the better words for it.
        return None
    return [id for (id,) in rows if isinstance(id, int)]
