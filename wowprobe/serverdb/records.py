"""Typed access to stored rows, by column names that the cores spell in several ways."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from wowprobe.errors import InputError
from wowprobe.position import Point, Position
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.script import failure
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import SqlError


def _spelling(column: str) -> str:
    """`script_name` and `ScriptName` are one column."""
    return column.replace("_", "")


class _Places(dict[str, int | None]):
    """By a column's name in any spelling, its place in the rows of one table."""

    def __init__(self, table: str, columns: Iterable[str]) -> None:
        self.table = table
        self._known = {_spelling(column): at for at, column in enumerate(columns)}

    def __missing__(self, column: str) -> int | None:
        self[column] = self._known.get(_spelling(column))
        return self[column]


class Record:
    __slots__ = ("_places", "_row", "origin")

    def __init__(self, places: _Places, row: Sequence[Any], origin: Origin) -> None:
        self.origin = origin
        self._places, self._row = places, row

    def text(self, column: str) -> str:
        at = self._places[column]
        return "" if at is None else str(self._row[at] or "")

    def integer(self, column: str, default: int | None = None) -> int:
        at = self._places[column]
        value = default if at is None else self._row[at]
        return value if type(value) is int else int(self._number(column, default))

    def first(self, *columns: str) -> int:
        """The number in whichever of these columns the core has; 0 with none."""
        for column in columns:
            if value := self.integer(column, 0):
                return value
        return 0

    def real(self, column: str, default: float | None = None) -> float:
        """The shortest decimal that is the same 32-bit number, so 1.57 stays 1.57."""
        return float(str(np.float32(self._number(column, default))))

    def number(self, column: str) -> float:
        """As it is stored, which is quicker than `real`; 0 if the core has no such column."""
        return self._number(column, 0)

    def is_in_patch(self, patch: int) -> bool:
        return self.integer("patch_min", 0) <= patch <= self.integer("patch_max", patch)

    def point(self) -> Point:
        return (self.number("position_x"), self.number("position_y"), self.number("position_z"))

    def position(self, prefix: str) -> Position:
        x, y, z = (self.real(f"{prefix}_position_{axis}") for axis in "xyz")
        facing = self.real(f"{prefix}_orientation", 0)
        return Position(self.integer(f"{prefix}_map"), x, y, z, facing)

    def _number(self, column: str, default: float | None) -> float:
        table, at = self._places.table, self._places[column]
        if default is None and at is None:
            raise self._error(f"`{table}` has no column `{column}`, which every core needs")
        value = default if at is None else self._row[at]
        try:
            number = float(value or 0)
        except ValueError:
            number = math.nan
        if not abs(number) < 3.4e38:
            raise self._error(f"`{column}` of `{table}` should be a number, not {value!r}")
        return number

    def _error(self, message: str) -> InputError:
        return failure(self.origin, SqlError(message))


def columns(store: Store, table: str) -> set[str]:
    return set(store[table].schema.columns) if table in store.tables else set()


def records(store: Store, table: str) -> list[Record]:
    """A table's rows; none if it is absent."""
    if table not in store.tables:
        return []
    places = _Places(table, store[table].held)
    return [Record(places, row, origin) for row, origin in store[table].tuples()]


def grouped(store: Store, table: str, *keys: str) -> defaultdict[int, list[Record]]:
    """A table's rows, by whichever of these columns it has."""
    found: defaultdict[int, list[Record]] = defaultdict(list)
    for row in records(store, table):
        found[row.first(*keys)].append(row)
    return found


def with_included(lists: Mapping[int, list[Record]], entry: int, *keys: str) -> list[Record]:
    """An entry's rows. A negative key stands for all of that entry's, which come only once."""
    found, seen, waiting = [], {entry}, lists.get(entry, [])[::-1]
    while waiting:
        row = waiting.pop()
        if (key := row.first(*keys)) >= 0:
            found.append(row)
        elif -key not in seen:
            seen.add(-key)
            waiting += reversed(lists.get(-key, []))
    return found


def newest(rows: Iterable[Record], key: str, version: str, limit: int) -> dict[int, Record]:
    """vmangos's rule: of each key's rows, the one with the highest version not above `limit`."""
    ordered = sorted(rows, key=lambda row: (row.integer(key), row.integer(version, 0)))
    return {row.integer(key): row for row in ordered if row.integer(version, 0) <= limit}
