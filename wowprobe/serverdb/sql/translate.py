"""MySQL's queries in SQLite's dialect, by way of sqlglot."""

import logging
from collections.abc import Mapping

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError

from wowprobe.serverdb.sql.store import MAX_VALUE, quote
from wowprobe.serverdb.sql.syntax import BeyondError, SqlError, Unknown, Value, excerpt

MAX_COMPUTED = 256 * 2**10
"""Characters in a statement that is more than a list of plain rows."""

Variables = Mapping[str, Value | Unknown]

_OURS: dict[type, str] = {
    exp.Left: "mysql_left",
    exp.Right: "mysql_right",
    exp.SubstringIndex: "mysql_substring_index",
    exp.Mod: "mysql_mod",
    exp.BitwiseXor: "mysql_xor",
    exp.RegexpLike: "mysql_regexp",
}

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # Our errors say it all.


def parse(text: str) -> exp.Expr:
    if len(text) > MAX_COMPUTED:
        raise BeyondError(f"it is longer than the limit of {MAX_COMPUTED:,} characters")
    try:
        return sqlglot.parse_one(text, read="mysql")
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else None
        raise BeyondError(f"its syntax is not understood, near {excerpt(near or text)}") from None
    except SqlglotError:
        raise BeyondError("its syntax is not understood") from None


def to_sqlite(tree: exp.Expr, variables: Variables) -> str:
    """A query, with each variable's value in its place."""
    while isinstance(tree, exp.Subquery):
        tree = tree.this
    if not isinstance(tree, exp.Query):
        raise SqlError("its syntax is not understood: a SELECT or VALUES should follow")
    tree = tree.copy()
    for node in reversed(list(tree.walk())):  # Children come before their parents.
        if (translated := _translate(node, variables)) is not node:
            node.replace(translated)
    if sum(len(node.name) for node in tree.find_all(exp.Literal)) > MAX_VALUE:
        raise BeyondError(f"with its variables, it passes the limit of {MAX_VALUE:,} characters")
    try:
        return tree.sql("sqlite", unsupported_level=ErrorLevel.RAISE)
    except SqlglotError as error:
        raise BeyondError(f"it uses what only MySQL can compute ({error})") from None


def _translate(node: exp.Expr, variables: Variables) -> exp.Expr | None:
    match node:
        case exp.Identifier():
            return exp.Identifier(this=quote(node.name.lower()), quoted=False)
        case exp.Parameter():
            return _variable(f"@{_bare(node.name)}", variables)
        case exp.Column() if not node.table and _bare(node.name) in variables:
            return _variable(_bare(node.name), variables)
        case exp.Column() | exp.Table():
            node.set("db", None)
        case exp.From() if _bare(node.name) == "dual":
            return None
        case exp.PropertyEQ() | exp.SessionParameter() | exp.Rand():
            raise BeyondError(f"only MySQL can compute {excerpt(node.sql('mysql'))}")
        case exp.CurrentSchema():
            return exp.Literal.string("world")
        case _ if function := _OURS.get(type(node)):
            parts = (node.args.get(key) for key in ("this", "expression", "delimiter", "count"))
            return exp.Anonymous(this=function, expressions=[part for part in parts if part])
        case exp.HexString():
            return _hexadecimal(node.name)
        case exp.Introducer():
            return exp.paren(node.expression)
        case exp.National():
            return exp.Literal.string(node.name)
        case exp.Concat():  # SQLite's `||` binds tighter than arithmetic.
            node.set("expressions", [exp.paren(part) for part in node.expressions])
        case exp.BitwiseAnd() | exp.BitwiseLeftShift() | exp.BitwiseRightShift():
            return exp.paren(node)  # These bind tighter than `|` in MySQL, but not in SQLite.
    return node


def _variable(name: str, variables: Variables) -> exp.Expr:
    value = variables.get(name)  # In MySQL, one that was never set is NULL.
    if isinstance(value, Unknown):
        message = f"the value of {name} is not known, as {value.reason}"
        raise BeyondError(message, needs=value.needs)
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
