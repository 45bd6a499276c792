"""Creatures whose NPC flags another's script changes, as it does for the cast of a scene."""

from typing import NamedTuple

from wowprobe.serverdb.records import records
from wowprobe.serverdb.script_effects import SCRIPT_TABLES
from wowprobe.serverdb.sql.store import Store

DETAILS = {**dict.fromkeys(SCRIPT_TABLES, "command action1_type"), "smart_scripts": "action_type"}

_SETS_FIELD = (2, 4, 5)
"""vmangos's commands that set a field or its bits. Which field it is depends on the build."""
_BY_ENTRY, _BY_GUID = 8, 9
_SETS_NPC_FLAGS, _BUDDY_BY_GUID = 29, 0x10
"""cmangos's."""
_SMART_SETS_NPC_FLAGS = (81, 82, 83)
_SMART_BY_ENTRY, _SMART_BY_GUID = (9, 11, 19), 10


class Cast(NamedTuple):
    entries: set[int]
    guids: set[int]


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
