"""MySQL's functions that SQLite lacks, or computes in another way."""

import re
import sqlite3
from collections.abc import Callable
from typing import Any

from wowprobe.serverdb.sql.syntax import Value

NOTE, RECALL = "wowprobe_note", "wowprobe_recall"
"""One keeps a value under a name, for the other to return further right in the same row."""


def _substring_index(text: str, separator: str, count: int) -> str:
    parts = str(text).split(separator)
    return separator.join(parts[:count] if count >= 0 else parts[count:])


def _find_in_set(item: Value, text: str) -> int:
    items, wanted = str(text).lower().split(","), str(item).lower()
    return items.index(wanted) + 1 if wanted in items else 0


def _modulo(number: float, divisor: float) -> float | None:
    """SQLite's `%` drops the fractions first."""
    if not divisor:
        return None
    return abs(number) % abs(divisor) * (-1 if number < 0 else 1)


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "mysql_left": lambda text, count: str(text)[: max(count, 0)],
    "mysql_right": lambda text, count: str(text)[-count:] if count > 0 else "",
    "mysql_substring_index": _substring_index,
    "mysql_mod": _modulo,
    "mysql_xor": lambda a, b: int(a) ^ int(b),
    "mysql_regexp": lambda text, regex: bool(re.search(regex, str(text), re.IGNORECASE)),
    "find_in_set": _find_in_set,
}


def add_functions(database: sqlite3.Connection) -> None:
    for name, function in _FUNCTIONS.items():
        database.create_function(name, -1, _passing_null(function), deterministic=True)
    noted: dict[str, Value] = {}
    database.create_function(NOTE, 2, noted.__setitem__)
    database.create_function(RECALL, 1, noted.get)


def _passing_null(function: Callable[..., Value]) -> Callable[..., Value]:
    def call(*arguments: Any) -> Value:
        return None if None in arguments else function(*arguments)

    return call
