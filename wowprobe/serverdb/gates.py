"""What a player needs to pass a portal. Each family of cores keeps that somewhere else."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from wowprobe.cores import Core, Gate
from wowprobe.cores.traits import Schema
from wowprobe.serverdb.conditions import (
    NOTHING,
    Need,
    all_of,
    any_of,
    negated,
    read_need,
    team_need,
)
from wowprobe.serverdb.model import Condition, Origin, Requirement, ServerTables, Team, Teleport
from wowprobe.serverdb.records import Record, columns, records
from wowprobe.serverdb.sql.store import Store

_COMBINING_TYPES = (-1, -2, -3)
"""AND, OR and NOT, whose values are other conditions."""
_REVERSED = 0x1
_MOST_PARTS = 1000
"""Of one condition, with those that it refers to. Rows may refer to each other in a circle."""
_MAP_SOURCE, _NORMAL_MODE = 2, 0x1
_TRIGGER_SCRIPT = 2
_GATES: Mapping[str, Gate] = {
    "item": "item",
    "quest": "quest",
    "achievement": "quest",
    "item level": "item level",
}


class MapGate(NamedTuple):
    """TrinityCore and AzerothCore guard the map, on normal difficulty here, and not the portal."""

    level: int = 0
    requirements: tuple[Requirement, ...] = ()
    message: str = ""
    origins: tuple[Origin, ...] = ()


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
                row.integer("level_min", 0), requirements, message, (row.origin,)
            )
    details = records(store, "dungeon_access_requirements")
    for row in records(store, "dungeon_access_template"):
        if row.integer("difficulty", 0) == 0:
            own = [d for d in details if d.integer("dungeon_access_id") == row.integer("id")]
            requirements = _given(
                *map(_azerothcore_requirement, own),
                Requirement("item level", _ids(row, "min_avg_item_level")),
            )
            note = next(filter(None, (detail.text("requirement_note") for detail in own)), "")
            origins = (row.origin, *(detail.origin for detail in own))
            level = row.integer("min_level", 0)
            gates[row.integer("map_id")] = MapGate(level, requirements, note, origins)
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
    """MaNGOS's kind, in which a row has a number that others refer to."""
    if "condition_entry" not in columns(store, "conditions"):
        return {}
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


def closed_maps(store: Store) -> dict[int, Origin]:
    """`disables` is looked at along with a map's other requirements, so only if it has some."""
    guarded = map_gates(store)
    return {
        row.integer("entry"): row.origin
        for row in records(store, "disables")
        if row.integer("sourcetype") == _MAP_SOURCE
        and row.integer("flags", 0) & _NORMAL_MODE
        and row.integer("entry") in guarded
    }


def sourced_conditions(store: Store, schema: Schema, source: int | None) -> dict[int, Need]:
    """TrinityCore's kind, in which a row names what it is for. By trigger."""
    if source is None or "sourcetypeorreferenceid" not in columns(store, "conditions"):
        return {}

    def alternative(row: Record) -> tuple[int, ...]:
        return tuple(row.integer(name, 0) for name in ("sourceentry", "sourcegroup", "elsegroup"))

    def need(row: Record) -> Need:
        numbers = ("conditiontypeorreference", "conditionvalue1", "conditionvalue2")
        type, first, second = (row.integer(name, 0) for name in numbers)
        plain = read_need(type, first, second, schema, [row.integer("conditionvalue3", 0)])
        return negated(plain) if row.integer("negativecondition", 0) else plain

    kind = _TRIGGER_SCRIPT if source == schema.script_conditions else 0
    rows = [
        row
        for row in records(store, "conditions")
        if (row.integer("sourcetypeorreferenceid"), row.integer("sourceid", 0)) == (source, kind)
    ]
    found: dict[int, list[Need]] = {}
    for (trigger, *_), group in groupby(sorted(rows, key=alternative), alternative):
        found.setdefault(trigger, []).append(all_of(map(need, group)))
    return {trigger: any_of(alternatives) for trigger, alternatives in found.items()}


def guard_origins(store: Store, schema: Schema) -> dict[int, tuple[Origin, ...]]:
    """By trigger, the rows of the conditions that it has to meet before all else."""
    found: dict[int, tuple[Origin, ...]] = {}
    for row in records(store, "conditions") if schema.trigger_conditions else ():
        if row.integer("sourcetypeorreferenceid", 0) == schema.trigger_conditions:
            trigger = row.integer("sourceentry", 0)
            found[trigger] = (*found.get(trigger, ()), row.origin)
    return found


def numbered_condition(id: int, conditions: Mapping[int, Condition], schema: Schema) -> Need:
    seen: list[int] = []

    def read(id: int, above: tuple[int, ...]) -> Need:
        seen.append(id)
        row = conditions.get(id)
        if row is None or id in above or len(above) > 50 or len(seen) > _MOST_PARTS:
            return Need("missing" if conditions else "unread", id)
        kind, (first, second) = schema.conditions.get(row.type), (*row.values, 0, 0)[:2]
        if kind in ("and", "or", "not"):
            parts = [read(part, (*above, id)) for part in row.values if part]
            need = any_of(parts) if kind == "or" else all_of(parts)
            need = negated(need) if kind == "not" else need
        else:
            need = read_need(row.type, first, second, schema, row.values[2:])
        return negated(need) if row.flags & _REVERSED else need

    return read(id, ()) if id else NOTHING


def gates_elsewhere(row: Teleport, tables: ServerTables, core: Core) -> dict[int, dict[Gate, Need]]:
    """The other rows into the same map, each with those of its gates that `row` does not have.

    Their conditions are left out, as a core that checks the strictest entrance ignores them.
    """
    others = (each for each in tables.teleports.values() if each.target.map == row.target.map)
    found = {other.trigger: further_gates(row, other, tables, core) for other in others}
    return {id: more for id, more in found.items() if more}


def further_gates(
    row: Teleport, other: Teleport, tables: ServerTables, core: Core
) -> dict[Gate, Need]:
    """As `gates_elsewhere`, for one other row."""
    own = needs_of(row, tables, core)
    more: dict[Gate, Need] = {
        gate: need
        for gate, need in needs_of(other, tables, core).items()
        if gate != "condition" and need != own.get(gate)
    }
    if other.required_level > row.required_level:
        more["level"] = Need("level", other.required_level)
    return more


def split_level(need: Need) -> tuple[int, Need]:
    """The least level that a condition asks for, and the rest of it."""
    parts = need.parts if need.kind == "and" else (need,)
    levels = [part for part in parts if (part.kind, part.compare) == ("level", ">=")]
    rest = all_of(part for part in parts if part not in levels)
    return max((part.value for part in levels), default=0), rest


def needs_of(row: Teleport, tables: ServerTables, core: Core) -> dict[Gate, Need]:
    """What a row asks besides a level, on normal difficulty."""
    condition = numbered_condition(row.condition, tables.conditions, core.schema)
    if core.schema.level_is_a_condition:
        condition = split_level(condition)[1]
    rank = core.portals.ranks_in_code.get(row.trigger)
    coded = Need("rank", rank) if rank else NOTHING
    needs: dict[Gate, Need] = {"condition": all_of([condition, coded])}
    for each in row.requirements:
        if not each.heroic:
            kind = "quest rewarded" if each.kind == "quest" else each.kind
            need = any_of(Need(kind, id) for id in each.ids)
            if each.team:
                need = any_of([need, negated(team_need(each.team))])
            gate = _GATES[each.kind]
            needs[gate] = all_of([needs.get(gate, NOTHING), need])
    return {gate: need for gate, need in needs.items() if need != NOTHING}
