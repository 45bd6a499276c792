"""The ids and names in `quest_template` and `item_template`."""

from collections.abc import Mapping
from typing import NamedTuple

from wowprobe.serverdb.records import columns
from wowprobe.serverdb.sql.store import Store, quote


class Templates(NamedTuple):
    names: Mapping[int, str]
    """Empty if the table, or a part of it, was not given."""
    later: frozenset[int] = frozenset()
    """Those that vmangos has only from a later patch on."""


def read_templates(store: Store, table: str, patch: int) -> Templates:
    present = columns(store, table)

    def first(*names: str) -> str:
        return next((quote(name) for name in names if name in present), "NULL")

    if not present or not store[table].whole:
        return Templates({})
    wanted = first("entry", "id"), first("patch"), first("name", "title", "logtitle")
    rows = store.query(f"SELECT {', '.join(wanted)} FROM {quote(table)} ORDER BY 2")[1]
    names: dict[int, str] = {}
    later = set()
    for id, since, name in rows:
        if not isinstance(id, int):
            continue
        is_later = isinstance(since, int) and since > patch
        if is_later and id not in names:
            later.add(id)
        if not is_later or id not in names:
            names[id] = str(name or "")
    return Templates(names, frozenset(later))
