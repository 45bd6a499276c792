"""SET, DECLARE and SELECT ... INTO. A value that cannot be computed matters only once used."""

from collections.abc import Sequence

from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.syntax import (
    NAME,
    BeyondError,
    SqlError,
    Statement,
    Unknown,
    masked,
    name,
    needs_of,
    pattern,
    split_list,
)

_VARIABLE = r"(?:@`[^`]+`|@[\w$.]+|" + NAME + ")"
_VARIABLES = rf"{_VARIABLE}(?:\s*,\s*{_VARIABLE})*"
_ASSIGNMENT = pattern(rf"({_VARIABLE})\s*:?=\s*(.+)")
_DECLARE = pattern(rf"DECLARE\s+({_VARIABLES})\s.*?(?:\bDEFAULT\b\s*(.+))?")
_INTO = pattern(rf"\bINTO\s+({_VARIABLES})")
_MODE = pattern(r"(?:SESSION\s+|@@(?:SESSION\.)?)?SQL_MODE\s*:?=\s*(.+)")
_INLINE = pattern(r"(@[\w$.]+)\s*:=")


def assign(statement: Statement, queries: Queries) -> None:
    text = statement.text
    if declared := _DECLARE.fullmatch(text):
        for variable in _names(declared[1]):
            bind([variable], declared[2] or "NULL", statement, queries)
    elif text[:3].upper() == "SET":
        for item in split_list(text, 3)[0]:
            if mode := _MODE.fullmatch(item):
                _set_mode(mode[1], queries)
                continue
            match = _ASSIGNMENT.fullmatch(item)
            variable = _names(match[1])[0] if match else ""
            if match and (variable.startswith("@") or variable in queries.variables):
                bind([variable], match[2], statement, queries)
    elif into := _INTO.search(masked(text)):
        bind(_names(into[1]), text[: into.start()] + text[into.end() :], statement, queries)
    elif inline := _INLINE.findall(masked(text)):
        bind([v.lower() for v in inline], _INLINE.sub("", text), statement, queries)


def bind(variables: Sequence[str], text: str, statement: Statement, queries: Queries) -> None:
    """Set variables to an expression, or to the last row of a SELECT."""
    try:
        if pattern(r"@@(?:SESSION\.)?SQL_MODE").fullmatch(text):
            text = repr(queries.store.mode.words)
        if text.startswith("@@"):
            raise BeyondError("it is a setting of the database server")
        is_select = text[:6].upper() == "SELECT"
        rows = queries.select(text)[1] if is_select else [(queries.value(text),)]
        for row in rows[-1:]:
            if len(row) != len(variables):
                raise SqlError("it selects more or fewer values than it sets")
            queries.variables.update(zip(variables, row, strict=True))
    except SqlError as error:
        unknown = Unknown(f"line {statement.line} could not be computed: {error}", needs_of(error))
        queries.variables.update(dict.fromkeys(variables, unknown))


def forget(statement: Statement, queries: Queries, cause: SqlError) -> None:
    """This statement may or may not have run, so whatever it sets is unknown."""
    plain = masked(statement.text)
    found = pattern(r"(@[\w$.]+)\s*:=").findall(plain)
    if plain[:3].upper() == "SET":
        found += [m[1] for m in map(_ASSIGNMENT.fullmatch, split_list(plain, 3)[0]) if m]
    elif not pattern("INSERT|REPLACE").match(plain):
        found += _INTO.findall(plain)
    unknown = Unknown(f"line {statement.line} may have set it ({cause})", needs_of(cause))
    for variable in _names(",".join(found)):
        if variable.startswith("@") or variable in queries.variables:
            queries.variables[variable] = unknown


def _set_mode(text: str, queries: Queries) -> None:
    mode = queries.store.mode
    try:
        restored = pattern(r"IFNULL\((@\w+), *''\)").fullmatch(text)  # as HeidiSQL writes it
        mode.set(str(queries.value(restored[1] if restored else text)))
    except SqlError:  # Such as DEFAULT.
        mode.set()


def _names(text: str) -> list[str]:
    return [name(item.replace("`", "")) for item in split_list(text)[0]]
