"""Spell.dbc in the place of `spell_template`, for the cores that have no such table."""

from collections.abc import Iterator
from contextlib import contextmanager

from wowprobe.dbc import GameData
from wowprobe.dbc.layouts import Column, Layout
from wowprobe.dbc.sources import TABLES
from wowprobe.dbc.table import Table
from wowprobe.protocol.builds import WRATH, Build
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.schema import infer_schema
from wowprobe.serverdb.sql.store import Store

_TABLE = "spell_template"
_ARRAYS = {
    "reagent": (52, 8),
    "effect": (71, 3),
    "effectimplicittargeta": (86, 1),
    "effectitemtype": (107, 3),
    "effectmiscvalue": (110, 3),
    "effecttriggerspell": (116, 3),
}
"""The first field of each, and how many are read."""
_NUMBERS = {
    f"{name}{n + 1}": Column(first + n, "int")
    for name, (first, count) in _ARRAYS.items()
    for n in range(count)
}
_LAYOUT = Layout(WRATH, 234, {"id": Column(0, "int"), "name": Column(136, "localized"), **_NUMBERS})
_KNOWN = Known("id", " ".join(_NUMBERS), texts="name")


@contextmanager
def with_spells(store: Store, data: GameData | None, build: Build) -> Iterator[None]:
    """Meanwhile the store has the table, if the file is there and has this layout."""
    is_needed = build is _LAYOUT.build and _TABLE not in store.tables
    content = data.read(f"{TABLES}/Spell.dbc") if data and is_needed else None
    if not content:
        yield
        return
    spells, origin = Table(content, "Spell.dbc", [_LAYOUT]), Origin("Spell.dbc")
    table = store.create(_TABLE, infer_schema(_KNOWN, _LAYOUT.columns))
    try:
        for row in spells:
            table.insert(row, origin, "REPLACE")
        yield
    finally:
        store.drop(_TABLE)
