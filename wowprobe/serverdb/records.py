"""Typed access to stored rows, by column names that the cores spell in several ways."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from wowprobe.errors import InputError
from wowprobe.position import Point, Position
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.script import failure
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import SqlError


@functools.cache
def _spelling(column: str) -> str:
    """`script_name` and `ScriptName` are one column."""
    return column.replace("_", "")


class Record:
    def __init__(self, table: str, values: Mapping[str, Any], origin: Origin) -> None:
        self.origin = origin
        self._table, self._values = table, values

    def text(self, column: str) -> str:
        return str(self._values.get(_spelling(column)) or "")

    def integer(self, column: str, default: int | None = None) -> int:
        value = self._values.get(_spelling(column), default)
        return value if type(value) is int else int(self._number(column, default))

    def first(self, *columns: str) -> int:
        """The number in whichever of these columns the core has; 0 with none."""
        return next(filter(None, (self.integer(column, 0) for column in columns)), 0)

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
        if default is None and _spelling(column) not in self._values:
            raise self._error(f"`{self._table}` has no column `{column}`, which every core needs")
        value = self._values.get(_spelling(column), default)
        try:
            number = float(value or 0)
        except ValueError:
            number = math.nan
        if not abs(number) < 3.4e38:
            raise self._error(f"`{column}` of `{self._table}` should be a number, not {value!r}")
        return number

    def _error(self, message: str) -> InputError:
        return failure(self.origin, SqlError(message))


def columns(store: Store, table: str) -> set[str]:
    return set(store[table].schema.columns) if table in store.tables else set()


def records(store: Store, table: str) -> list[Record]:
    """A table's rows; none if it is absent."""
    names = [_spelling(c) for c in store[table].held] if table in store.tables else []
    return [
        Record(table, dict(zip(names, row.values(), strict=True)), origin)
        for row, origin in (store[table].rows() if names else ())
    ]


def grouped(store: Store, table: str, *keys: str) -> defaultdict[int, list[Record]]:
    """A table's rows, by whichever of these columns it has."""
    found: defaultdict[int, list[Record]] = defaultdict(list)
    for row in records(store, table):
        found[row.first(*keys)].append(row)
    return found


def newest(rows: Iterable[Record], key: str, version: str, limit: int) -> dict[int, Record]:
    """vmangos's rule: of each key's rows, the one with the highest version not above `limit`."""
    ordered = sorted(rows, key=lambda row: (row.integer(key), row.integer(version, 0)))
    return {row.integer(key): row for row in ordered if row.integer(version, 0) <= limit}
