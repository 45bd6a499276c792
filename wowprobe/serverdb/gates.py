"""What a player needs to pass a portal. Each family of cores keeps that somewhere else."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wowprobe.serverdb.model import Condition, Requirement, Team
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

_COMBINING_TYPES = (-1, -2, -3)
"""AND, OR and NOT, whose values are other conditions."""


class MapGate(NamedTuple):
    """TrinityCore and AzerothCore guard the map, on normal difficulty here, and not the portal."""

    level: int = 0
    requirements: tuple[Requirement, ...] = ()
    message: str = ""


def _given(*gates: Requirement) -> tuple[Requirement, ...]:
    return tuple(gate for gate in gates if gate.ids)


def _ids(row: Record, *columns: str) -> tuple[int, ...]:
    return tuple(filter(None, (row.integer(column, 0) for column in columns)))


def row_requirements(row: Record) -> tuple[Requirement, ...]:
    """The gates in MaNGOS's and cmangos's `areatrigger_teleport`."""
    return _given(
        Requirement("item", _ids(row, "required_item", "required_item2")),
        Requirement("quest", _ids(row, "required_quest_done")),
        Requirement("item", _ids(row, "heroic_key", "heroic_key2"), heroic=True),
        Requirement("quest", _ids(row, "required_quest_done_heroic"), heroic=True),
    )


def map_gates(store: Store) -> dict[int, MapGate]:
    gates = {}
    for row in records(store, "access_requirement"):
        if row.integer("difficulty", 0) == 0:
            requirements = _given(
                Requirement("item", _ids(row, "item", "item2")),
                Requirement("quest", _ids(row, "quest_done_a"), team="alliance"),
                Requirement("quest", _ids(row, "quest_done_h"), team="horde"),
                Requirement("achievement", _ids(row, "completed_achievement")),
                Requirement("item level", _ids(row, "item_level")),
            )
            message = row.text("quest_failed_text")
            gates[row.integer("map_id", -1)] = MapGate(
                row.integer("level_min", 0), requirements, message
            )
    details = records(store, "dungeon_access_requirements")
    for row in records(store, "dungeon_access_template"):
        if row.integer("difficulty", 0) == 0:
            own = [d for d in details if d.integer("dungeon_access_id") == row.integer("id")]
            requirements = _given(
                *map(_azerothcore_requirement, own),
                Requirement("item level", _ids(row, "min_avg_item_level")),
            )
            gates[row.integer("map_id")] = MapGate(row.integer("min_level", 0), requirements)
    return gates


def _azerothcore_requirement(row: Record) -> Requirement:
    teams: dict[int, Team] = {0: "alliance", 1: "horde"}
    kind = row.integer("requirement_type")
    return Requirement(
        "achievement" if kind == 0 else "quest" if kind == 1 else "item",
        _ids(row, "requirement_id"),
        team=teams.get(row.integer("faction", 2)),
    )


def read_conditions(store: Store) -> dict[int, Condition]:
    return {
        row.integer("condition_entry"): Condition(
            row.integer("condition_entry"),
            row.integer("type", 0),
            tuple(row.integer(f"value{n}", 0) for n in (1, 2, 3, 4)),
            row.integer("flags", 0),
            row.origin,
        )
        for row in records(store, "conditions")
    }


def reachable(conditions: Mapping[int, Condition], roots: Iterable[int]) -> dict[int, Condition]:
    found, waiting = {}, list(roots)
    while waiting:
        id = waiting.pop()
        if id in conditions and id not in found:
            found[id] = conditions[id]
            if found[id].type in _COMBINING_TYPES:
                waiting += found[id].values
    return found
