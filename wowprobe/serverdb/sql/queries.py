"""Has SQLite compute MySQL's expressions. Nothing is evaluated here."""

from typing import TYPE_CHECKING

from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import LITERAL, Unknown, Value, literal, pattern

if TYPE_CHECKING:
    from sqlglot import exp

_LITERAL = pattern(LITERAL)


class Queries:
    """Runs SELECTs on a store. `variables` holds `@name`s, and a procedure's own without `@`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.variables: dict[str, Value | Unknown] = {}

    def value(self, text: str) -> Value:
        return (
            literal(text) if _LITERAL.fullmatch(text) else self.select(f"SELECT ({text})")[1][0][0]
        )

    def select(self, query: "str | exp.Expr") -> tuple[list[str], list[tuple[Value, ...]]]:
        """The column names and the rows."""
        # Importing sqlglot takes longer than reading a plain dump, which never needs it.
        from wowprobe.serverdb.sql.translate import parse, to_sqlite

        tree = parse(query) if isinstance(query, str) else query
        return self.store.query(to_sqlite(tree, self.variables))
