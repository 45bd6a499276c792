"""INSERT and REPLACE. Plain rows go straight to SQLite, as sqlglot needs 7 s for a megabyte."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from types import EllipsisType

from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.schema import infer_schema
from wowprobe.serverdb.sql.store import OnDuplicate, Store, Table
from wowprobe.serverdb.sql.syntax import (
    INSERT,
    LITERAL,
    NAME,
    ROW_REST,
    STRING,
    TABLE,
    SqlError,
    Statement,
    Value,
    bracketed,
    excerpt,
    literal,
    many,
    masked,
    name,
    pattern,
    reworded,
    split_list,
)

_HEAD = pattern(
    rf"{INSERT}{TABLE}\s*(?:\((?P<columns>\s*{NAME}\s*(?:,\s*{NAME}\s*)*)\)\s*)?"
    r"(?:(?P<values>VALUES?)\b\s*|(?P<set>SET)\b)?"
)
_LITERAL = pattern(LITERAL)
_MORE = many(rf",\s*+(?:{LITERAL})\s*+")
_PLAIN_ROW = pattern(rf"\(\s*+(?:{LITERAL})\s*+{_MORE}\)")
_SKIPPED = rf"(?>[^,'\"()]*+(?:{STRING})?\s*+)"
_COMMA = pattern(r"\s*+,\s*+")
_UPSERT = pattern(rf"(?:(?<=\))\s*+AS\s++({NAME})\s*+)?\bON\s+DUPLICATE\s+KEY\s+UPDATE\b")

_Row = tuple[Sequence[Value | EllipsisType], int]
"""The values and their line. `...` stands for DEFAULT."""


def insert(statement: Statement, queries: Queries) -> None:
    text, upsert = statement.text, None
    if not statement.is_rows and (clause := _UPSERT.search(masked(text))):
        from wowprobe.serverdb.sql.changes import Upsert

        upsert = Upsert(text[clause.end() :], clause[1] and name(clause[1]))
        text = text[: clause.start()].rstrip()
    head = _HEAD.match(text)
    if head is None:
        raise SqlError("its syntax is not understood")
    names = [name(column) for column in split_list(head["columns"])[0]] if head["columns"] else []
    rest = text[head.end() :]
    rows: Iterator[_Row]
    wanted = None
    if head["values"]:
        wanted = _wanted(queries.store.tables.get(name(head["table"])), names)
        rows = _listed_rows(statement._replace(text=text).after(head.end()), queries, wanted)
    elif head["set"]:
        pairs = [item.partition("=") for item in split_list(rest)[0]]
        names = [name(column) for column, _, _ in pairs]
        rows = iter([([_value(value.strip(), queries) for _, _, value in pairs], statement.line)])
    else:
        rows = ((row, statement.line) for row in queries.select(rest)[1])
    if (first := next(rows, None)) is None:
        return
    table, names = _target(queries.store, name(head["table"]), names, len(first[0]))
    on: OnDuplicate = "IGNORE" if head["ignore"] else "ABORT"
    on = "REPLACE" if head["verb"].upper() == "REPLACE" else on
    names = names if wanted is None else [names[at] for at in wanted]
    for values, line in chain([first], rows):
        origin = Origin(statement.origin.file, line)
        try:
            if len(values) != len(names):
                raise SqlError(f"a row has {len(values)} values for {len(names)} columns")
            row = {n: v for n, v in zip(names, values, strict=True) if v is not ...}
            if upsert and (rival := table.rival(table.complete(row, on))):
                new = upsert.merge(table, rival[0], table.complete(row, on), queries)
                table.update(rival[0], new, origin, on)
            else:
                table.insert(row, origin, on)
        except SqlError as error:
            raise reworded(error, str(error), line) from None


def _wanted(table: Table | None, names: list[str]) -> list[int] | None:
    """The places in a row of the values that have to be read. None is all."""
    if table is None or table.kept is None:
        return None
    return [at for at, column in enumerate(names or table.schema.columns) if column in table.held]


def _picking(wanted: list[int]) -> re.Pattern[str]:
    """Matches a plain row, with a group for each of these values."""
    gaps = (at - before - 1 for before, at in pairwise([-1, *wanted]))
    picks = (rf"(?:{_SKIPPED},){{{gap}}}\s*+({LITERAL})\s*+" for gap in gaps)
    return pattern(rf"\({','.join(picks)}(?=[,)]){ROW_REST}\)")


def _listed_rows(rows: Statement, queries: Queries, wanted: list[int] | None) -> Iterator[_Row]:
    text, at, line = rows.text, 0, rows.line
    short_row = _picking(wanted) if wanted else None
    while True:
        values: list[Value | EllipsisType]
        try:
            if short_row and (plain := short_row.match(text, at)):
                values, end = list(map(literal, plain.groups())), plain.end()
            elif wanted is None and (plain := _PLAIN_ROW.match(text, at)):
                values, end = list(map(literal, _LITERAL.findall(plain[0]))), plain.end()
            elif text.startswith("(", at):
                items, end = bracketed(text, at)
                items = items if wanted is None else [items[i] for i in wanted if i < len(items)]
                values = [_value(item, queries) for item in items]
            else:
                raise SqlError(f"a row in brackets should stand at {excerpt(text[at:] or ';')}")
        except SqlError as error:
            raise reworded(error, str(error), line) from None
        yield values, line
        if end == len(text):
            return
        if (comma := _COMMA.match(text, end)) is None:
            raise SqlError(f"`,` or `;` is missing before {excerpt(text[end:])}", line)
        line += text.count("\n", at, comma.end())
        at = comma.end()


def _value(text: str, queries: Queries) -> Value | EllipsisType:
    if not text:
        raise SqlError("a value is missing")
    return ... if text.upper() == "DEFAULT" else queries.value(text)


def _target(store: Store, target: str, names: list[str], width: int) -> tuple[Table, list[str]]:
    """The table and the columns meant. With no CREATE TABLE, the column list has to serve."""
    known, table = store.catalog.required.get(target), store.tables.get(target)
    if known and table is None:
        store.check_possible(target)
        if not names and len(known.usual.split()) != width:
            raise SqlError("it lists no columns, and no CREATE TABLE came first. Give the schema")
        table = store.create(target, infer_schema(known, names or known.usual.split()))
    elif known and table and table.schema.inferred:
        columns = table.schema.columns
        possible = known.columns
        if added := [n for n in names if n not in columns and n in possible]:
            schema = infer_schema(known, [*columns, *added])
            store.rebuild(target, target, schema, {n: n for n in columns})
    table = store[target]
    if len(set(names)) < len(names):
        raise SqlError("a column is listed twice")
    return table, [table.schema.column(n).name for n in names or table.schema.columns]
