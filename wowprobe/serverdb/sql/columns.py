"""A column's definition, and what MySQL makes of a value that is stored in it."""

import math
import struct
from dataclasses import dataclass
from typing import Literal

from wowprobe.serverdb.sql.syntax import (
    LITERAL,
    NAME,
    NUMBER,
    SqlError,
    Value,
    excerpt,
    literal,
    masked,
    name,
    pattern,
)

_INTEGER_BITS = {"tinyint": 8, "bool": 8, "boolean": 8, "smallint": 16, "mediumint": 24}
_INTEGER_BITS |= {"int": 32, "integer": 32, "bigint": 63}  # SQLite has no unsigned 64 bits
_DEFINITION = pattern(rf"({NAME})\s*([a-z]+)\s*(?:\(\s*\d+\s*,\s*(\d{{1,2}})\s*\))?")
_NUMBER = pattern(NUMBER)
_LITERAL = pattern(LITERAL)
_SINGLE = struct.Struct("<f")
_SINGLE_MAX = 3.4028234e38


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Literal["int", "float", "double", "text", "any"] = "any"
    low: float = -(2**62)
    high: float = 2**62
    decimals: int | None = None
    nullable: bool = True
    default: Value = None
    counts: bool = False
    """AUTO_INCREMENT."""
    type: str = ""
    """As information_schema's DATA_TYPE has it."""

    def store(self, value: Value, strict: bool = True) -> Value:
        """Unless `strict`, MySQL takes the nearest value that fits."""
        if value is None:
            if self.nullable:
                return None
            if strict:
                raise SqlError(f"`{self.name}` cannot be NULL")
            value = "" if self.kind == "text" else 0
        if self.kind in ("text", "any"):
            return str(value) if self.kind == "text" else value
        if isinstance(value, str):
            if strict and not _NUMBER.fullmatch(value.strip()):
                raise SqlError(f"`{self.name}` takes a number, not {excerpt(value)}")
            value = float(start[0]) if (start := _NUMBER.match(value.strip())) else 0
        if not self.low <= value <= self.high:
            if strict:
                raise SqlError(f"{value:.12g} is out of range for `{self.name}`")
            value = min(max(value, self.low), self.high)
        if self.kind == "int":
            return value if isinstance(value, int) else int(value + math.copysign(0.5, value))
        number = float(value) if self.decimals is None else round(float(value), self.decimals)
        return _SINGLE.unpack(_SINGLE.pack(number))[0] if self.kind == "float" else number


def parse_column(text: str) -> Column:
    match = _DEFINITION.match(text)
    if not match:
        raise SqlError(f"{excerpt(text)} is not a column's definition")
    column, kind = name(match[1]), match[2].lower()
    rest = " " * match.end() + masked(text[match.end() :]).upper()
    words = rest.split()
    unsigned = "UNSIGNED" in words or "ZEROFILL" in words
    nullable = not pattern(r"\bNOT\s+NULL\b|\bPRIMARY\s+KEY\b").search(rest)
    numeric = kind in _INTEGER_BITS or kind in ("float", "double", "real", "decimal", "numeric")
    default: Value = None if nullable else 0 if numeric else ""
    if keyword := pattern(r"\bDEFAULT\b[\s(]*").search(rest):
        given = _LITERAL.match(text, keyword.end())
        default = literal(given[0]) if given else default
    if not numeric:
        return Column(column, "text", nullable=nullable, default=default, type=kind)
    if bits := _INTEGER_BITS.get(kind):
        low = 0 if unsigned else -(2 ** (bits - 1))
        counts = "AUTO_INCREMENT" in words
        kind = {"integer": "int", "bool": "tinyint", "boolean": "tinyint"}.get(kind, kind)
        return Column(column, "int", low, low + 2**bits - 1, None, nullable, default, counts, kind)
    return Column(
        column,
        "float" if kind == "float" else "double",
        0 if unsigned else -_SINGLE_MAX,
        _SINGLE_MAX,
        int(match[3]) if match[3] else None,
        nullable,
        default,
        type=kind,
    )
