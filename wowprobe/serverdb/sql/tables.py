"""CREATE, ALTER, RENAME, TRUNCATE and DROP TABLE."""

from dataclasses import replace

from wowprobe.serverdb.catalog import MIGRATIONS
from wowprobe.serverdb.sql.columns import Column
from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.schema import HARMLESS, Schema, altered, parse_schema
from wowprobe.serverdb.sql.script import CREATE_TABLE, is_copy
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import (
    NAME,
    TABLE,
    BeyondError,
    SqlError,
    Statement,
    excerpt,
    name,
    pattern,
    split_list,
)

_LIKE = pattern(rf"\(?\s*LIKE\b\s*{TABLE}\s*\)?")
_AS_SELECT = pattern(r"(?:(?:ENGINE\s*=?\s*\w+|AS)\b\s*)*(?=\(?\s*SELECT\b)")
_RENAME_TO = pattern(rf"RENAME\b\s*(?:(?:TO|AS)\b\s*)?{TABLE}")
_INDEX = pattern(r"(?:ADD|DROP)\s+(?:INDEX|KEY)\b")
_RENAME_PAIR = pattern(rf"(?:{NAME}\.)?(?P<old>{NAME})\s*TO\b\s*{TABLE}")


def create(statement: Statement, queries: Queries) -> None:
    head, store = CREATE_TABLE.match(statement.text), queries.store
    assert head
    target, definition = name(head["table"]), statement.text[head.end() :]
    old = store.tables.get(target)
    if head["unless"] and target in store.lost:
        return
    if old and (old.whole or any(old.rows())) and not head["replace"]:
        if head["unless"]:
            return
        if head["temporary"]:
            raise BeyondError("a temporary table that hides another is not followed")
        raise SqlError("the table exists already. Give each dump once, and the schema first")
    if like := _LIKE.fullmatch(definition):
        if (model := name(like["table"])) not in store.tables:
            raise queries.lacking({model}, frozenset())
        store.create(target, replace(store[model].schema))
    elif select := _AS_SELECT.match(definition):
        names, rows = queries.select(definition[select.end() :])
        table = store.create(target, Schema({column: Column(column) for column in names}))
        for row in rows:
            table.insert(dict(zip(names, row, strict=True)), statement.origin)
    elif is_copy(definition):
        raise BeyondError("a column list together with a SELECT is not understood")
    else:
        schema = parse_schema(definition)
        if not store.catalog.is_namesake(target, schema.columns):
            store.create(target, schema)


def alter(target: str, text: str, queries: Queries) -> None:
    store, clauses = queries.store, split_list(text)[0]
    if all(map(HARMLESS.match, clauses)):
        return
    renames = {c: name(match["table"]) for c in clauses if (match := _RENAME_TO.fullmatch(c))}
    if target not in queries.followed:
        if queries.followed.intersection(renames.values()):
            raise queries.lacking({target}, frozenset())
        return
    schema, sources = altered(store[target].schema, [c for c in clauses if c not in renames])
    store.rebuild(target, next(iter(renames.values()), target), schema, sources)


def only_indexes(text: str) -> bool:
    """Whether these clauses of ALTER TABLE leave every row and column as it is."""
    return all(HARMLESS.match(clause) or _INDEX.match(clause) for clause in split_list(text)[0])


def rename(text: str, queries: Queries) -> None:
    store = queries.store
    for item in split_list(text)[0]:
        pair = _RENAME_PAIR.fullmatch(item)
        if pair is None:
            raise SqlError(f"{excerpt(item)} is not understood")
        old, new = name(pair["old"]), name(pair["table"])
        if old not in queries.followed and new in queries.followed:
            raise queries.lacking({old}, frozenset())
        if old in queries.followed:
            queries.followed.add(new)
            schema = store[old].schema
            store.rebuild(old, new, schema, {column: column for column in schema.columns})


def drop(text: str, store: Store) -> None:
    for item in split_list(text)[0]:
        table = pattern(rf"{TABLE}(?:\s+(?:CASCADE|RESTRICT))?").fullmatch(item)
        if table is None:
            raise SqlError(f"{excerpt(item)} is not a table's name")
        store.drop(name(table["table"]))


def start_migrations(store: Store) -> None:
    """A dump of a few tables has no list of migrations. Then none counts as applied."""
    if MIGRATIONS not in store.tables:
        store.create(MIGRATIONS, Schema({"id": Column("id", "text")}, inferred=True))
