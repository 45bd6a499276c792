"""Creatures whose NPC flags a script changes: another's, as in a scene, or their own."""

from collections.abc import Iterable
from typing import NamedTuple

from wowprobe.serverdb.records import records
from wowprobe.serverdb.script_effects import SCRIPT_TABLES
from wowprobe.serverdb.sql.store import Store

DETAILS = {
    **dict.fromkeys(SCRIPT_TABLES, "command action1_type"),
    "smart_scripts": "action_type",
    "creature_ai_events": "action1_script",
}

_SETS_FIELD = (2, 4, 5)
"""vmangos's commands that set a field or its bits. Which field it is depends on the build."""
_BY_ENTRY, _BY_GUID = 8, 9
_SETS_NPC_FLAGS, _BUDDY_BY_GUID = 29, 0x10
"""cmangos's."""
_SMART_SETS_NPC_FLAGS = (81, 82, 83)
_SMART_BY_ENTRY, _SMART_BY_GUID = (9, 11, 19), 10
_PLAIN = frozenset({0, 1, 7, 8, 10, 15, 16, 29, 44, 47, 49, 50, 73})
"""vmangos's commands that speak, give credit, summon or fight. None starts another of its own."""


class Cast(NamedTuple):
    entries: set[int]
    guids: set[int]

    def has(self, entry: int, guids: Iterable[int]) -> bool:
        return entry in self.entries or not self.guids.isdisjoint(guids)


def cast_of_scenes(store: Store) -> Cast:
    cast = Cast(set(), set())
    for row in (row for table in SCRIPT_TABLES for row in records(store, table)):
        command, target = row.integer("command", -1), row.integer("target_type", 0)
        if command in _SETS_FIELD and target in (_BY_ENTRY, _BY_GUID):
            (cast.guids if target == _BY_GUID else cast.entries).add(row.first("target_param1"))
        elif command == _SETS_NPC_FLAGS:
            cast.entries.add(row.first("buddy_entry"))
            if row.integer("data_flags", 0) & _BUDDY_BY_GUID:
                cast.guids.add(row.first("search_radius"))
    for row in records(store, "smart_scripts"):
        if row.integer("action_type", 0) in _SMART_SETS_NPC_FLAGS:
            if (target := row.integer("target_type", 0)) in _SMART_BY_ENTRY:
                cast.entries.add(row.first("target_param1"))
            elif target == _SMART_BY_GUID:
                cast.guids.add(row.first("target_param1"))
    return cast


def with_restless_ai(store: Store) -> Cast | None:
    """Those whose EventAI does more than speak and fight. None if the tables do not tell."""
    events, steps = (list(records(store, f"creature_ai_{name}")) for name in ("events", "scripts"))
    if not (events and steps):
        return None
    restless = {row.integer("id", 0) for row in steps if row.integer("command", -1) not in _PLAIN}
    cast = Cast(set(), set())
    for row in events:
        if any(row.integer(f"action{number}_script", 0) in restless for number in (1, 2, 3)):
            who = row.integer("creature_id", 0)
            (cast.guids if who < 0 else cast.entries).add(abs(who))
    return cast
