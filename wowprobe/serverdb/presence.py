"""What decides whether a spawn is in the world: pools, spawn groups and game events."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

Table = Literal["creature", "gameobject"]
TABLES: tuple[Table, ...] = ("creature", "gameobject")
"""In the order of the numbers by which pools and groups name them."""

_STARTS = "event gossip quest_start quest_end spell creature_movement"
_SCRIPTS = (
    *(f"{start}_scripts" for start in f"{_STARTS} generic creature_ai gameobject".split()),
    *(f"dbscripts_on_{start}" for start in f"{_STARTS} relay go_use creature_death".split()),
)
DETAILS = {
    **{f"game_event_{table}": "guid" for table in TABLES},
    **{f"pool_{table}": "guid" for table in TABLES},
    **{f"pool_{table}_template": "pool_entry" for table in TABLES},
    "pool_members": "poolspawnid",
    "pool_template": "max_limit",
    "game_event": "occurence",
    "spawn_group": "spawnid maxcount",
    "spawn_group_spawn": "slotid",
    "spawn_group_template": "groupflags",
    **dict.fromkeys(_SCRIPTS, "command"),
    "smart_scripts": "action_type",
}
_REMOVALS = frozenset({18, 40, 41, 81})
"""Commands of database scripts. On some core, each takes a spawn away."""
_SMART_REMOVAL = 41
_MANUAL = 0x4
"""Of `spawn_group_template`: only a script spawns the group."""


class Presence:
    """Of the rows of one table."""

    def __init__(self, store: Store, table: Table) -> None:
        self.events: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
        """By guid. A negative one takes the spawn away while it runs."""
        for row in records(store, f"game_event_{table}"):
            self.events[row.integer("guid")] += (row.first("event", "evententry"),)
        self._by_guid = _pools(store, f"pool_{table}", "guid")
        self._by_entry = _pools(store, f"pool_{table}_template", "id")
        for row in _of_table(store, "pool_members", "type", table):
            self._by_guid[row.integer("spawnid")] = row.integer("poolspawnid")
        self.groups = dict(_groups(store, table))
        """By guid, where the group may hold the spawn back."""

    def pool(self, guid: int, entry: int) -> int | None:
        return self._by_guid.get(guid, self._by_entry.get(entry))


def removed_by_scripts(store: Store) -> set[int]:
    """The guids and entries that some script's removal names. Its other columns say which."""
    rows = [r for t in _SCRIPTS for r in records(store, t) if r.integer("command") in _REMOVALS]
    smart = records(store, "smart_scripts")
    rows += (row for row in smart if row.integer("action_type") == _SMART_REMOVAL)
    names = ("target_param1", "buddy_entry", "search_radius", "datalong")
    return {row.integer(name, 0) for row in rows for name in names} - {0}


def _pools(store: Store, table: str, key: str) -> dict[int, int]:
    return {row.integer(key): row.integer("pool_entry") for row in records(store, table)}


def _of_table(store: Store, source: str, column: str, table: Table) -> list[Record]:
    number = TABLES.index(table)
    return [row for row in records(store, source) if row.integer(column, -1) == number]


def _groups(store: Store, table: Table) -> Iterator[tuple[int, int]]:
    """`spawn_group` has the groups on cmangos, and their members on the TrinityCore line."""
    own = {row.integer("id") for row in _of_table(store, "spawn_group", "type", table)}
    for row in records(store, "spawn_group_spawn"):
        if row.integer("id") in own:
            yield row.integer("guid"), row.integer("id")
    templates = records(store, "spawn_group_template")
    manual = {row.integer("groupid") for row in templates if row.integer("groupflags") & _MANUAL}
    for row in _of_table(store, "spawn_group", "spawntype", table):
        if row.integer("groupid") in manual:
            yield row.integer("spawnid"), row.integer("groupid")
