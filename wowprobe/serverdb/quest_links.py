"""The rows that tie a quest to others, and to its givers and takers, as they are written.

`quests` has what the server makes of them. These have what it drops, too.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import loot, quest_givers
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.quest_givers import ENDS, STARTS
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sources import Ref, RefKind
from wowprobe.serverdb.sql.store import Store, quote

_COLUMNS = (
    "prevquestid nextquestid breadcrumbforquestid nextquestinchain rewardnextquest questflags flags"
)
_REQUIRED = {
    **quest_givers.REQUIRED,
    **loot.REQUIRED,
    "quest_template": Known("entry id patch", _COLUMNS, wide=True),
    "quest_template_addon": Known("id", _COLUMNS, wide=True),
    "item_template": Known("entry patch", "start_quest startquest", wide=True),
    "smart_scripts": Known(
        "entryorguid source_type id link", "action_type action_param1", wide=True
    ),
}
_EVENT_GIVERS = ("game_event_creature_quest", "game_event_gameobject_quest")
_DETAILS = dict.fromkeys((*_EVENT_GIVERS, "game_event_quest"), "quest")
OWNERS: Mapping[str, RefKind] = {"creature": "creature", "gameobject": "game object"}
"""By the word that the names of their tables start with."""
_AUTO_REWARDED = 0x400
_OFFER_QUEST = 7
"""An action of `smart_scripts`."""


class Tie(NamedTuple):
    """A row that has a creature, an object or an item give or take a quest."""

    ref: Ref
    origin: Origin


@dataclass(frozen=True, slots=True)
class Links:
    previous: int
    """Negative if that one has to be in the log."""
    next: int
    """The quest that this one opens; negative if it does so from the log."""
    offered_next: int
    breadcrumb_for: int
    is_automatic: bool
    """It counts as handed in once it is complete."""
    origin: Origin


@dataclass(frozen=True)
class QuestLinks:
    by_id: Mapping[int, Links]
    starts: Mapping[int, Sequence[Tie]]
    ends: Mapping[int, Sequence[Tie]]
    given_otherwise: Set[int]
    """The quests that a script offers, or that a game event gives a giver."""
    seasonal: Set[int]
    """Those that a game event turns on, whatever their row says."""
    of_other_patches: Set[Ref]
    """What has a row in another of vmangos's patches: its template, a spawn, a drop or a tie."""


def _read(store: Store, build: Build, patch: int, core: str | None) -> QuestLinks:
    key = "entry" if "entry" in columns(store, "quest_template") else "id"
    rows = newest(records(store, "quest_template"), key, "patch", patch)
    addons = {row.integer("id"): row for row in records(store, "quest_template_addon")}
    starts, ends = _ties(store, STARTS, patch), _ties(store, ENDS, patch)
    for entry, row in newest(records(store, "item_template"), "entry", "patch", patch).items():
        if quest := row.first("start_quest"):
            starts[quest].append(Tie(Ref("item", entry), row.origin))
    scripts = records(store, "smart_scripts")
    offered = {r.first("action_param1") for r in scripts if r.first("action_type") == _OFFER_QUEST}
    return QuestLinks(
        {id: _links(row, addons.get(id, row)) for id, row in rows.items()},
        dict(starts),
        dict(ends),
        offered | {row.integer("quest") for name in _EVENT_GIVERS for row in records(store, name)},
        {row.integer("quest") for row in records(store, "game_event_quest")},
        _of_other_patches(store, patch),
    )


QUEST_LINKS = Dataset("the tables of quests", Catalog(_REQUIRED, _DETAILS), _read)


def _links(row: Record, addon: Record) -> Links:
    return Links(
        addon.first("prevquestid"),
        addon.first("nextquestid"),
        row.first("nextquestinchain", "rewardnextquest"),
        addon.first("breadcrumbforquestid"),
        bool(row.first("questflags", "flags") & _AUTO_REWARDED),
        addon.origin,
    )


def _ties(store: Store, relations: tuple[str, ...], patch: int) -> defaultdict[int, list[Tie]]:
    found: defaultdict[int, list[Tie]] = defaultdict(list)
    for owner, kind in OWNERS.items():
        for relation in relations:
            for row in records(store, f"{owner}_{relation}"):
                if row.is_in_patch(patch):
                    found[row.integer("quest")].append(
                        Tie(Ref(kind, row.integer("id")), row.origin)
                    )
    return found


def _of_other_patches(store: Store, patch: int) -> set[Ref]:
    def refs(kind: RefKind, table: str, column: str) -> set[Ref]:
        present = columns(store, table)
        if {column, "patch_min", "patch_max"} <= present:
            rows = f"WHERE {patch:d} NOT BETWEEN patch_min AND patch_max"
        elif {column, "patch"} <= present:
            rows = f"WHERE patch > {patch:d}"
        else:
            return set()
        found = store.query(f"SELECT DISTINCT {column} FROM {quote(table)} {rows}")[1]
        return {Ref(kind, id) for (id,) in found if isinstance(id, int)}

    found = refs("quest", "quest_template", "entry") | refs("item", "item_template", "entry")
    found |= refs("quest", "item_template", "start_quest")
    for owner, kind in OWNERS.items():
        found |= refs(kind, f"{owner}_template", "entry") | refs(kind, owner, "id")
        found |= refs("quest", f"{owner}_{STARTS[0]}", "quest")
    return found.union(*(refs("item", table, "item") for table in loot.REQUIRED))
