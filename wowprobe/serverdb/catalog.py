"""The tables that we read, in any core."""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class Known(NamedTuple):
    """What we know of a table when a dump gives its rows without a CREATE TABLE."""

    key: str
    """Its primary key is whichever of these columns it has."""
    integers: str = ""
    floats: str = ""
    texts: str = ""
    usual: str = ""
    """Its columns in order, where all cores that have this many agree."""


OURS: Mapping[str, Known] = {
    "areatrigger_teleport": Known(
        "id patch",
        "target_map required_level required_condition condition_id required_item required_item2 "
        "heroic_key heroic_key2 required_quest_done required_quest_done_heroic",
        "target_position_x target_position_y target_position_z target_orientation",
        "name message status_failed_text",
    ),
    "areatrigger_tavern": Known("id", "patch_min faction", texts="name", usual="id name"),
    "areatrigger_involvedrelation": Known("id", "quest", usual="id quest"),
    "quest_relations": Known("actor entry quest role", usual="actor entry quest role"),
    "areatrigger_bg_entrance": Known(
        "id",
        "team bg_template exit_map",
        "exit_position_x exit_position_y exit_position_z exit_orientation",
        "name",
    ),
    "areatrigger_template": Known(
        "id build",
        "map_id cooldown condition_id script_id",
        "x y z radius box_x box_y box_z box_orientation",
        "name script_name",
    ),
    "areatrigger": Known("entry", "map", "x y z radius length width height orientation"),
    "areatrigger_scripts": Known("entry", texts="scriptname", usual="entry scriptname"),
    "scripted_areatrigger": Known("entry", texts="scriptname script_name"),
    "script_binding": Known("type bind data", texts="scriptname"),
    "map_template": Known("entry patch", "parent map_type player_limit", texts="map_name"),
    "instance_template": Known("map", "parent maxplayers"),
}
"""A statement on one of these is applied, or it is an error."""

MIGRATIONS = "migrations"
"""vmangos's list of the migrations that a database has had."""

AUXILIARY: Mapping[str, str] = {
    "conditions": "condition_entry sourcetypeorreferenceid",
    "disables": "sourcetype",
    "access_requirement": "level_min",
    "dungeon_access_template": "min_level",
    "dungeon_access_requirements": "requirement_type",
    "db_version": "structure",
    MIGRATIONS: "id",
}
"""Tables that only add detail, each with columns of which one tells it from a namesake.

One that cannot be followed is given up. That is an error only if one of ours depends on it.
"""


def is_namesake(table: str, columns: Collection[str]) -> bool:
    """Whether this is another core's table, which only shares its name with one that we read."""
    return table in AUXILIARY and not any(word in columns for word in AUXILIARY[table].split())
