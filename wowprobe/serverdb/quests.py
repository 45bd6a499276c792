"""What a server's tables say of each quest: who may take it, where, and for what reward."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures, quest_givers
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.quest_givers import Giver, Givers
from wowprobe.serverdb.quest_rows import COLUMNS, QuestRow, Rewards
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sql.store import Store

_REQUIRED = {
    **quest_givers.REQUIRED,
    "quest_template": Known("entry id patch", COLUMNS, texts="title logtitle", wide=True),
    "quest_template_addon": Known("id", COLUMNS, wide=True),
    "item_template": Known("entry patch", "start_quest startquest", texts="name", wide=True),
}
_SEASONS = ("game_event_quest", "game_event_creature_quest", "game_event_gameobject_quest")
_DETAILS = {
    **creatures.VISIT_DETAILS,
    **dict.fromkeys(_SEASONS, "quest"),
    "game_event_seasonal_questrelation": "questid",
    "quest_pool_members": "questid",
    "pool_quest": "entry",
    "conditions": "sourcetypeorreferenceid",
    "disables": "sourcetype",
    "forbidden_items": "after_or_before",
    "reputation_reward_rate": "quest_rate",
    "reputation_spillover_template": "rate_1",
}
_AUTO_COMPLETE, _DISABLED = 0, 1
"""Of `Method`."""
_QUEST_CONDITION, _DISABLED_QUEST = 19, 1
"""The source types of `conditions` and `disables`."""


@dataclass(frozen=True, slots=True)
class Needs:
    """What a character must be, to be offered a quest."""

    level: int
    max_level: int
    races: int
    classes: int
    skill: tuple[int, int] | None
    least_standing: tuple[int, int] | None
    """A faction and a value."""
    standing_below: tuple[int, int] | None
    earlier: tuple[tuple[int, ...], ...]
    """One quest of each: handed in or, if negative, in the log."""
    unknown: str | None
    """In words, what else decides."""


@dataclass(frozen=True, slots=True)
class Quest:
    id: int
    title: str
    level: int
    needs: Needs
    group: int
    """Its quests exclude each other if this is positive, and count only together if negative."""
    is_disabled: bool
    is_instant: bool
    """It is handed in without being accepted."""
    is_scripted: bool
    """A script or a spell runs when it is accepted or handed in."""
    givers: tuple[Giver, ...]
    takers: tuple[Giver, ...]
    provided: Mapping[int, int]
    wanted: Mapping[int, int]
    standing_goal: tuple[int, int] | None
    rewards: Rewards
    origin: Origin

    def __str__(self) -> str:
        return f"{self.title} ({self.id})"


@dataclass(frozen=True)
class Quests:
    by_id: Mapping[int, Quest]
    item_names: Mapping[int, str]
    items_of_other_patches: Set[int]
    factions: Mapping[int, FactionTemplate]
    reputation_rates: Mapping[int, float]
    spillover: Mapping[tuple[int, int], float]
    """By two factions, the share of a gain with the first that goes to the second."""

    def item(self, id: int) -> str:
        return f"{self.item_names[id]} ({id})" if id in self.item_names else f"item {id}"


def _read(store: Store, build: Build, patch: int, core: str | None) -> Quests:
    rows, (items, absent) = _rows(store, patch), _items(store, patch)
    givers, in_items = Givers(store, build, patch), quest_givers.starting_items(items)
    starts, ends = givers.by_quest(quest_givers.STARTS), givers.by_quest(quest_givers.ENDS)
    earlier, unknown = _earlier(rows, "quest_template_addon" in store.tables), _unknown(store)
    disables = records(store, "disables")
    off = {row.integer("entry") for row in disables if row.integer("sourcetype") == _DISABLED_QUEST}
    quests = {
        id: Quest(
            id,
            row.title,
            row["level"],
            _needs(row, earlier[id], unknown.get(id)),
            row["group"],
            is_disabled=bool(row["method"] & _DISABLED) or id in off,
            is_instant=row["method"] == _AUTO_COMPLETE,
            is_scripted=bool(row["script"] or row["spell"]),
            givers=(*starts[id], *filter(None, [in_items.get(id)])),
            takers=tuple(ends[id]),
            provided={row["source"]: row["source count"] or 1} if row["source"] else {},
            wanted=row.counts("wanted"),
            standing_goal=_pair(row, "goal faction", "goal standing"),
            rewards=row.rewards(),
            origin=row.origin,
        )
        for id, row in rows.items()
    }
    rates = records(store, "reputation_reward_rate")
    return Quests(
        quests,
        {id: row.text("name") for id, row in items.items()},
        absent,
        creatures.faction_templates(store, build),
        {row.integer("faction"): row.real("quest_rate") for row in rates},
        {
            (row.integer("faction"), row.integer(f"faction{n}", 0)): row.real(f"rate_{n}", 0)
            for row in records(store, "reputation_spillover_template")
            for n in range(1, 7)
        },
    )


QUESTS = Dataset("the quest tables, such as quest_template,", Catalog(_REQUIRED, _DETAILS), _read)


def _rows(store: Store, patch: int) -> dict[int, QuestRow]:
    names = columns(store, "quest_template") | columns(store, "quest_template_addon")
    addons = {row.integer("id"): row for row in records(store, "quest_template_addon")}
    rows = newest(
        records(store, "quest_template"), "entry" if "entry" in names else "id", "patch", patch
    )
    return {id: QuestRow(row, addons.get(id), names) for id, row in rows.items()}


def _items(store: Store, patch: int) -> tuple[dict[int, Record], set[int]]:
    """Those of this patch, and the ids of the others."""
    rows = records(store, "item_template")
    items = newest(rows, "entry", "patch", patch)
    for row in records(store, "forbidden_items"):
        since, limit = not row.integer("after_or_before"), row.integer("patch")
        if patch >= limit if since else patch <= limit:
            items.pop(row.integer("entry"), None)
    return items, {row.integer("entry") for row in rows} - items.keys()


def _earlier(rows: Mapping[int, QuestRow], apart: bool) -> dict[int, tuple[tuple[int, ...], ...]]:
    """With `apart`, a quest needs its `PrevQuestId` and also one that names it as its next."""
    leading: defaultdict[int, list[int]] = defaultdict(list)
    for id, row in rows.items():
        leading[abs(row["next"])].append(id if row["next"] > 0 else -id)
    found = {}
    for id, row in rows.items():
        before = rows.get(abs(row["previous"]))
        previous = [row["previous"]] if before and not before["breadcrumb"] else []
        lists = [previous, leading[id]] if apart else [previous + leading[id]]
        found[id] = tuple(dict.fromkeys(tuple(dict.fromkeys(each)) for each in lists if each))
    return found


def _unknown(store: Store) -> dict[int, str]:
    found = {}
    for row in records(store, "conditions"):
        if row.integer("sourcetypeorreferenceid") == _QUEST_CONDITION:
            found[row.integer("sourceentry")] = "a row of `conditions`"
    for row in (*records(store, "quest_pool_members"), *records(store, "pool_quest")):
        found[row.integer("questid", 0) or row.integer("entry")] = "a pool"
    for table in (*_SEASONS, "game_event_seasonal_questrelation"):
        for row in records(store, table):
            event = row.integer("event", 0) or row.integer("evententry", 0)
            found[row.integer("quest", 0) or row.integer("questid")] = f"game event {event}"
    return found


def _needs(row: QuestRow, earlier: tuple[tuple[int, ...], ...], unknown: str | None) -> Needs:
    if row["condition"]:
        unknown = unknown or f"condition {row['condition']}"
    if row["breadcrumb"]:
        unknown = unknown or f"its being a breadcrumb for quest {row['breadcrumb']}"
    return Needs(
        max(row["min level"], 1),
        row["max level"],
        row["races"],
        row["classes"],
        _pair(row, "skill", "skill points"),
        _pair(row, "min faction", "min standing"),
        _pair(row, "max faction", "max standing"),
        earlier,
        unknown,
    )


def _pair(row: QuestRow, key: str, value: str) -> tuple[int, int] | None:
    return (row[key], row[value]) if row[key] else None
