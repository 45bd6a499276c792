"""Has SQLite compute MySQL's expressions. sqlglot translates; nothing is evaluated here."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError

from wowprobe.serverdb.sql.store import Store, quote
from wowprobe.serverdb.sql.syntax import LITERAL, SqlError, Value, excerpt, literal, masked, pattern

MAX_COMPUTED = 256 * 2**10
"""Characters in a statement that is more than a list of plain rows."""

_LITERAL = pattern(LITERAL)
_LONE_STATEMENT = pattern(
    r"COMMIT|CALL\b.*\)|DROP\s+PROCEDURE\b.*|(?:ALTER|TRUNCATE|SET)\b.*[\w`')]"
)


@dataclass(frozen=True)
class Unknown:
    """The value of a variable that was set from something out of our sight."""

    reason: str


def parse(text: str) -> exp.Expr:
    if len(text) > MAX_COMPUTED:
        raise SqlError(f"it is longer than the limit of {MAX_COMPUTED:,} characters")
    try:
        return sqlglot.parse_one(text, read="mysql")
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else None
        raise SqlError(f"its syntax is not understood, near {excerpt(near or text)}") from None
    except SqlglotError:
        raise SqlError("its syntax is not understood") from None


def is_whole(text: str) -> bool:
    """Whether a last statement with no `;` reads as finished. A list of rows may always go on."""
    plain = masked(text)
    if plain.count("(") != plain.count(")") or pattern(r"\)\s*,\s*\(|,\s*$").search(plain):
        return False
    if _LONE_STATEMENT.fullmatch(plain):
        return True
    if not pattern(r"(?:INSERT|REPLACE|UPDATE|DELETE)\b").match(text):
        return False
    try:
        tree = parse(pattern("^REPLACE").sub("INSERT", text))
    except (SqlError, RecursionError):
        return False
    return bool(tree.args.get("expression" if isinstance(tree, exp.Insert) else "where"))


class Queries:
    """Runs SELECTs on a store. `variables` holds `@name`s, and a procedure's own without `@`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.variables: dict[str, Value | Unknown] = {}

    def value(self, text: str) -> Value:
        if _LITERAL.fullmatch(text):
            return literal(text)
        return self.select(exp.select(parse(f"({text})")))[1][0][0]

    def select(self, tree: exp.Expr) -> tuple[list[str], list[tuple[Value, ...]]]:
        while isinstance(tree, exp.Subquery):
            tree = tree.this
        if not isinstance(tree, exp.Query):
            raise SqlError("its syntax is not understood: a SELECT or VALUES should follow")
        tree = tree.copy()
        for node in reversed(list(tree.walk())):  # Children come before their parents.
            if (translated := self._translate(node)) is not node:
                node.replace(translated)
        try:
            sql = tree.sql("sqlite", unsupported_level=ErrorLevel.RAISE)
        except SqlglotError as error:
            raise SqlError(f"it uses what only MySQL can compute ({error})") from None
        return self.store.query(sql)

    def _translate(self, node: exp.Expr) -> exp.Expr | None:
        match node:
            case exp.Identifier():
                return exp.Identifier(this=quote(node.name.lower()), quoted=False)
            case exp.Parameter():
                return self._variable(f"@{_bare(node.name)}")
            case exp.Column() if not node.table and _bare(node.name) in self.variables:
                return self._variable(_bare(node.name))
            case exp.Column() | exp.Table():
                node.set("db", None)
            case exp.From() if _bare(node.name) == "dual":
                return None
            case exp.PropertyEQ() | exp.SessionParameter() | exp.Rand():
                raise SqlError(f"only MySQL can compute {excerpt(node.sql('mysql'))}")
            case exp.HexString():
                return _hexadecimal(node.name)
            case exp.Introducer():
                return node.expression  # type: ignore[no-any-return]
            case exp.National():
                return exp.Literal.string(node.name)
            case exp.Concat():  # SQLite's `||` binds tighter than arithmetic.
                node.set("expressions", [exp.paren(part) for part in node.expressions])
        return node

    def _variable(self, name: str) -> exp.Expr:
        value = self.variables.get(name)  # In MySQL, one that was never set is NULL.
        if isinstance(value, Unknown):
            raise SqlError(f"the value of {name} is not known, as {value.reason}")
        return exp.paren(exp.convert(value))


def _bare(name: str) -> str:
    return name.strip("`").lower()


def _hexadecimal(digits: str) -> exp.Expr:
    """MySQL decides by the context. Here, what fits a flags column is a number; the rest, text."""
    if 0 < len(digits) <= 8:
        return exp.Literal.number(int(digits, 16))
    return exp.Literal.string(
        bytes.fromhex("0" * (len(digits) % 2) + digits).decode(errors="replace")
    )
