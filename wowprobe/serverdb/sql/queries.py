"""Has SQLite compute MySQL's expressions. Nothing is evaluated here."""

from typing import TYPE_CHECKING

from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import (
    LITERAL,
    BeyondError,
    Unknown,
    Value,
    literal,
    many,
    pattern,
)

if TYPE_CHECKING:
    from sqlglot import exp

_LITERAL = pattern(LITERAL)
_VARIABLE = pattern(r"@[\w$.]++")
_SUM = pattern(r"(@[\w$.]++)\s*+(?:([-+])\s*+(\d{1,12}))?")
_SAME_IN_SQLITE = pattern(
    many(r"[\s(),=<>+]++", r"!=", r"-?\d++\b(?!\.)", r"`\w++`", r"(?:AND|OR|NOT|IN|BETWEEN)\b")
)


class Queries:
    """Runs SELECTs on a store. `variables` holds `@name`s, and a procedure's own without `@`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.variables: dict[str, Value | Unknown] = {}
        self.followed = set(store.catalog.names)
        """The tables of the catalog, and the scripts' working copies."""

    def value(self, text: str) -> Value:
        if _LITERAL.fullmatch(text):
            return literal(text)
        if (sum := _SUM.fullmatch(text)) and isinstance(
            base := self.variables.get(sum[1].lower()), int
        ):
            return base + int(sum[2] + sum[3]) if sum[2] else base
        if _VARIABLE.fullmatch(text) and isinstance(held := self.variables.get(text.lower()), str):
            return held
        return self.select(f"SELECT ({text})")[1][0][0]

    def as_it_stands(self, condition: str) -> str | None:
        """The condition for SQLite, if it only compares quoted columns with whole numbers.

        Most in a migration do, and sqlglot takes milliseconds for each.
        """

        def number(name: str) -> str:
            value = self.variables.get(name.lower())
            return f"({value})" if isinstance(value, int) else name

        text = _VARIABLE.sub(lambda match: number(match[0]), condition)
        is_plain = _SAME_IN_SQLITE.fullmatch(text) and not pattern(r"<=>|==|\(\s*\)").search(text)
        hidden = any(f"`{name}`" in text.lower() for name in self.variables if name[0] != "@")
        return text if is_plain and not hidden else None

    def select(self, query: "str | exp.Expr") -> tuple[list[str], list[tuple[Value, ...]]]:
        """The column names and the rows."""
        # Importing sqlglot takes longer than reading a plain dump, which never needs it.
        from sqlglot import exp

        from wowprobe.serverdb.sql.introspection import answered, is_view
        from wowprobe.serverdb.sql.translate import parse, to_sqlite

        tree = parse(query) if isinstance(query, str) else query
        tables = list(tree.find_all(exp.Table))
        absent = {t.name.lower() for t in tables if not is_view(t)} - self.store.tables.keys()
        if absent and (
            absent := absent - {"dual", *(c.alias.lower() for c in tree.find_all(exp.CTE))}
        ):
            words = frozenset(node.name.lower() for node in tree.find_all(exp.Identifier))
            raise self.lacking(absent, words)
        if any(map(is_view, tables)):
            tree = answered(tree, self.store, self.followed, self.variables)
        return self.store.query(to_sqlite(tree, self.variables), exact=True)

    def lacking(self, tables: set[str], words: frozenset[str]) -> BeyondError:
        needs = dict.fromkeys(tables - self.followed, words)
        reason = f"`{min(tables)}`, which no earlier input has. Give its dump too"
        for table in tables & self.store.lost.keys():
            needs |= self.store.lost[table].needs
            reason = f"`{table}`, which was given up ({self.store.lost[table].reason})"
        return BeyondError(f"it depends on {reason}", needs=needs)
