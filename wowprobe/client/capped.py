"""State that a server fills, and must not be able to fill without end."""

from typing import TypeVar

from wowprobe.errors import BudgetError

K = TypeVar("K")
V = TypeVar("V")

MAX_ENTRIES = 50_000
"""A crowded city has a few thousand objects in sight."""


class Capped(dict[K, V]):
    """A dict whose `[key] = value` refuses a new key once it is full."""

    __slots__ = ()

    def __setitem__(self, key: K, value: V) -> None:
        if len(self) >= MAX_ENTRIES and key not in self:
            raise BudgetError(f"A table has grown past the limit of {MAX_ENTRIES:,} entries.")
        super().__setitem__(key, value)
