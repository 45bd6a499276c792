"""Which loot lists hold an item, through any references, and how likely it is to drop."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace

from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.records import Record, grouped
from wowprobe.serverdb.sources import Source, Way
from wowprobe.serverdb.sql.store import Store

_REFERENCES = "reference_loot_template"
_TABLES: dict[str, tuple[Way, int]] = {
    "creature_loot_template": ("creature loot", 1),
    "disenchant_loot_template": ("disenchanting", 2),
    "fishing_loot_template": ("fishing", 3),
    "gameobject_loot_template": ("object loot", 4),
    "item_loot_template": ("item loot", 5),
    "mail_loot_template": ("mail", 6),
    "milling_loot_template": ("milling", 7),
    "pickpocketing_loot_template": ("pickpocketing", 8),
    "prospecting_loot_template": ("prospecting", 9),
    _REFERENCES: ("creature loot", 10),
    "skinning_loot_template": ("skinning", 11),
    "spell_loot_template": ("spell loot", 12),
    "player_loot_template": ("player loot", 28),
}
"""Each with its source type in the `conditions` of the TrinityCore line."""
REQUIRED = dict.fromkeys(
    _TABLES,
    Known(
        "entry item patch_min patch_max",
        "groupid mincountorref reference mincount maxcount lootmode questrequired condition_id",
        "chanceorquestchance chance",
        wide=True,
    ),
)
_USUAL_MODE = 1
_DEEPEST = 8
"""References within references."""

_Index = defaultdict[int, list[tuple[str, int, Source]]]


class Loot:
    def __init__(self, store: Store, patch: int, conditional: Set[tuple[int, int, int]]) -> None:
        """`conditional` has the source type, group and entry of each row of `conditions`."""
        self._items: _Index = defaultdict(list)
        self._references: _Index = defaultdict(list)
        for table, (way, source_type) in _TABLES.items():
            for id, rows in grouped(store, table, "entry").items():
                in_force = [row for row in rows if row.is_in_patch(patch)]
                for row, source in _weighed(in_force, way):
                    if (source_type, id, row.integer("item")) in conditional:
                        source = replace(source, is_conditional=True)
                    if reference := _reference(row):
                        self._references[reference].append((table, id, source))
                    else:
                        self._items[row.integer("item")].append((table, id, source))

    def holding(self, item: int) -> Iterator[tuple[int, Source]]:
        """The id of each list, with a source that lacks only its owner."""
        for table, id, source in self._items.get(item, ()):
            yield from self._outwards(table, id, source, 0, set())

    def _outwards(
        self, table: str, id: int, inner: Source, depth: int, seen: set[object]
    ) -> Iterator[tuple[int, Source]]:
        """Of the ways through a reference, which multiply, one of each sort is followed."""
        sort = (id, inner.flaw is None, inner.is_conditional)
        if table != _REFERENCES:
            yield id, inner
        elif sort not in seen and depth < _DEEPEST:
            seen.add(sort)
            for outer_table, outer_id, outer in self._references.get(id, ()):
                both = Source(
                    outer.way,
                    None,
                    outer.origin if outer.flaw else inner.origin,
                    outer.chance * inner.chance,
                    outer.is_conditional or inner.is_conditional,
                    outer.flaw or inner.flaw,
                    inner.needs_quest,
                )
                yield from self._outwards(outer_table, outer_id, both, depth + 1, seen)


def _weighed(rows: list[Record], way: Way) -> Iterator[tuple[Record, Source]]:
    """A group yields one row. Those with no chance of their own share what the others leave."""
    shares = [abs(row.number("chanceorquestchance") or row.number("chance")) / 100 for row in rows]
    groups: defaultdict[int, list[float]] = defaultdict(list)
    for row, share in zip(rows, shares, strict=True):
        groups[row.integer("groupid", 0)].append(share)
    totals = {group: (sum(each), each.count(0)) for group, each in groups.items()}
    for row, share in zip(rows, shares, strict=True):
        group, chance = row.integer("groupid", 0), min(share, 1)
        if group:
            total, equals = totals[group]
            left = max(1 - (total - share), 0)
            chance = min(share, left) if share else left / equals
        # The cores do not agree on what the group of a reference means.
        is_conditional = bool(
            row.integer("condition_id", 0)
            or not row.integer("lootmode", _USUAL_MODE) & _USUAL_MODE
            or (group and _reference(row))
        )
        needs_quest = row.number("chanceorquestchance") < 0 or bool(row.first("questrequired"))
        flaw = _flaw(row, share)
        yield row, Source(way, None, row.origin, chance, is_conditional, flaw, needs_quest)


def _reference(row: Record) -> int:
    return abs(row.integer("reference", 0)) or max(-row.integer("mincountorref", 0), 0)


def _flaw(row: Record, share: float) -> str | None:
    if not share and not row.integer("groupid", 0):
        return "its chance is 0, and it is in no group"
    least = row.integer("mincountorref", row.integer("mincount", 1))
    if not _reference(row) and not 0 < least <= row.integer("maxcount", least):
        return "its least count is 0, or above its greatest"
    return None
