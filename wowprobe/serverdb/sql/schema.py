"""A table's columns and unique keys: from CREATE TABLE, as ALTER TABLE leaves them, or inferred."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from wowprobe.errors import suggestion
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.sql.columns import Column, parse_column
from wowprobe.serverdb.sql.syntax import (
    LITERAL,
    NAME,
    SqlError,
    bracketed,
    excerpt,
    literal,
    masked,
    name,
    pattern,
)

_PRIMARY = "primary"
_KEY = pattern(
    rf"(?:CONSTRAINT\b\s*(?:{NAME}\s*)??)?"
    r"(?P<kind>PRIMARY|UNIQUE|KEY|INDEX|FULLTEXT|SPATIAL|FOREIGN|CHECK)\b"
    rf"\s*(?:(?:KEY|INDEX)\b\s*)?(?:IF\s+NOT\s+EXISTS\b\s*)?(?P<name>{NAME})?[^(]*"
)
_PLACE = pattern(rf"\s(?:FIRST|AFTER\b\s*({NAME}))\s*$")
_COLUMN = r"\b\s*(?:COLUMN\b\s*)?(?P<lenient>IF\s+(?:NOT\s+)?EXISTS\b\s*)?"
_ADD = pattern(rf"ADD{_COLUMN}(?P<rest>.+)")
_CHANGE = pattern(rf"CHANGE{_COLUMN}(?P<old>{NAME})\s*(?P<rest>.+)")
_MODIFY = pattern(rf"MODIFY{_COLUMN}(?P<rest>(?P<old>{NAME}).+)")
_RENAME = pattern(rf"RENAME\s+COLUMN\b\s*(?P<old>{NAME})\s*TO\b\s*(?P<new>{NAME})")
_DEFAULT = pattern(
    rf"ALTER{_COLUMN}(?P<old>{NAME})\s*(?:DROP\s+DEFAULT|SET\s+DEFAULT\s*(?P<value>{LITERAL}))"
)
_DROP_KEY = pattern(rf"DROP\s+(?:PRIMARY\s+KEY|(?:INDEX|KEY)\b\s*(?:IF\s+EXISTS\b\s*)?({NAME}))")
_DROP = pattern(rf"DROP{_COLUMN}(?P<old>{NAME})")
HARMLESS = pattern(
    r"$|(?:(?:DIS|EN)ABLE\s+KEYS|ENGINE|TYPE|COMMENT|ROW_FORMAT|AUTO_INCREMENT|CONVERT|DEFAULT"
    r"|CHARACTER|CHARSET|COLLATE|ORDER\s+BY|ALGORITHM|LOCK|FORCE|PACK_KEYS|CHECKSUM"
    r"|RENAME\s+(?:INDEX|KEY)|DROP\s+(?:FOREIGN|CHECK|CONSTRAINT))\b"
)
"""A clause of ALTER TABLE that changes no column and no row."""


@dataclass
class Schema:
    columns: dict[str, Column] = field(default_factory=dict)
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    inferred: bool = False
    """No CREATE TABLE was seen, so the table may have more columns, and in any order."""

    def column(self, wanted: str) -> Column:
        if wanted not in self.columns:
            hint = suggestion(wanted, self.columns).rstrip(".")
            raise SqlError(f"there is no column `{wanted}`. {hint}")
        return self.columns[wanted]

    def define(self, text: str, instead_of: str | None = None) -> str | None:
        """Take one item of CREATE TABLE. Returns the column's name, if it is a column."""
        if key := _KEY.match(text):
            if key["kind"].upper() in ("PRIMARY", "UNIQUE"):
                parts = [pattern(NAME).match(part) for part in bracketed(text, key.end())[0]]
                columns = tuple(name(part[0]) if part else "" for part in parts)
                label = _PRIMARY if key["kind"].upper() == "PRIMARY" else key["name"] or columns[0]
                self.keys[name(label)] = columns
            return None
        column, plain = parse_column(text), masked(text)
        self.put(column, instead_of)
        if place := _PLACE.search(plain):
            order = [c for c in self.columns.values() if c is not column]
            names = [c.name for c in order]
            after = place[1] and self.column(name(place[1])).name
            order.insert(names.index(after) + 1 if after in names else 0, column)
            self.columns = {c.name: c for c in order}
        if inline := pattern(r"\s(?:(PRIMARY\s+KEY)|UNIQUE)\b").search(plain):
            self.keys[_PRIMARY if inline[1] else column.name] = (column.name,)
        return column.name

    def put(self, column: Column, instead_of: str | None) -> None:
        if column.name != instead_of and column.name in self.columns:
            raise SqlError(f"there is already a column `{column.name}`")
        order = [column if c.name == instead_of else c for c in self.columns.values()]
        self.columns = {c.name: c for c in (*order, column)}
        self.keys = {
            label: tuple(column.name if part == instead_of else part for part in key)
            for label, key in self.keys.items()
        }

    def drop(self, column: str) -> None:
        del self.columns[column]
        keys = {label: tuple(c for c in key if c != column) for label, key in self.keys.items()}
        self.keys = {label: key for label, key in keys.items() if key}


def parse_schema(definition: str) -> Schema:
    """`definition` is what follows CREATE TABLE and its name."""
    if not definition.startswith("("):
        raise SqlError(f"a list of columns should stand before {excerpt(definition)}")
    schema = Schema()
    for item in bracketed(definition, 0)[0]:
        schema.define(item)
    return schema


def infer_schema(known: Known, names: Iterable[str]) -> Schema:
    """The schema of a table that is known only from the column list of an INSERT."""
    schema = Schema(inferred=True)
    for column in names:
        if column in f"{known.key} {known.integers}".split():
            schema.put(Column(column, "int", default=0), None)
        elif column in known.floats.split():
            schema.put(Column(column, "float", default=0), None)
        else:
            schema.put(Column(column, "text" if column in known.texts.split() else "any"), None)
    if key := tuple(column for column in known.key.split() if column in schema.columns):
        schema.keys[_PRIMARY] = key
    return schema


def altered(old: Schema, clauses: Sequence[str]) -> tuple[Schema, dict[str, str]]:
    """The schema after ALTER TABLE, and for each column that it kept the name that it had."""
    schema = replace(old, columns=dict(old.columns), keys=dict(old.keys))
    sources = {column: column for column in old.columns}
    for clause in sorted(clauses, key=lambda text: not text.upper().startswith("DROP")):
        if HARMLESS.match(clause):
            continue
        if match := _DROP_KEY.fullmatch(clause):
            schema.keys.pop(name(match[1] or _PRIMARY), None)
        elif match := _ADD.fullmatch(clause):
            rest = match["rest"]
            for item in bracketed(rest, 0)[0] if rest.startswith("(") else [rest]:
                if not (match["lenient"] and parse_column(item).name in schema.columns):
                    schema.define(item)
        else:
            _change_column(schema, clause, sources)
    return schema, sources


def _change_column(schema: Schema, clause: str, sources: dict[str, str]) -> None:
    forms = (_CHANGE, _MODIFY, _RENAME, _DEFAULT, _DROP)
    match = next(filter(None, (form.fullmatch(clause) for form in forms)), None)
    if match is None:
        raise SqlError(f"the clause {excerpt(clause)} is not understood")
    old = name(match["old"])
    if match.groupdict().get("lenient") and old not in schema.columns:
        return
    column, new = schema.column(old), None
    if match.re is _DROP:
        schema.drop(old)
    elif match.re is _RENAME:
        new = name(match["new"])
        schema.put(replace(column, name=new), old)
    elif match.re is _DEFAULT:
        new = old
        schema.put(replace(column, default=match["value"] and literal(match["value"])), old)
    else:
        new = schema.define(match["rest"], old)
    if (source := sources.pop(old, None)) and new:
        sources[new] = source
