"""The steps of database scripts and of SmartAI, as far as they may send a player somewhere."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from wowprobe.position import Position
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, columns, records
from wowprobe.serverdb.sql.store import Store

Start = Literal["gossip", "spawn", "template", "event", "spell"]
"""What starts a script: an option, a click on one object or any of an entry, an event, a spell."""
Role = Literal["player", "other"]

_TABLES: dict[Start, tuple[str, ...]] = {
    "gossip": ("gossip_scripts", "dbscripts_on_gossip"),
    "spawn": ("gameobject_scripts", "dbscripts_on_go_use"),
    "template": ("dbscripts_on_go_template_use",),
    "event": ("event_scripts", "dbscripts_on_event"),
    "spell": ("spell_scripts", "dbscripts_on_spell"),
}
DETAILS = {table: "command" for tables in _TABLES.values() for table in tables}
REQUIRED = {
    "smart_scripts": Known(
        "entryorguid source_type id link",
        "event_type event_phase_mask event_chance event_param1 event_param2 action_type"
        " action_param1 target_type",
        "target_x target_y target_z target_o",
        wide=True,
    )
}

_TELEPORT, _CAST = 6, 15
_HARMLESS = frozenset({0, 1, 7, 8, 14, 16, 17})
"""Talk, emotes, quest credit, the loss of an aura, sounds and items: the same on every core."""
_ENDS = frozenset({31, 32, 34})
"""On some core, each of these ends a script if a condition holds."""

ON_SELECT, ON_HELLO, ON_STATE = 62, 64, 70
"""SmartAI's events."""
_LINKED, _LIST = 61, 9
_SMART_TELEPORT, _SMART_CAST, _SELF_CAST, _INVOKER_CAST, _CALL_LIST = 62, 11, 85, 134, 80
_SMART_HARMLESS = frozenset({1, 4, 5, 15, 28, 33, 56, 57, 72, 84})
_INVOKER = (7, 16, 21)
"""Targets: the player who clicked, their party, and the nearest player."""
_ON_SMART_EVENT = 22


@dataclass(frozen=True, slots=True)
class Step:
    origin: Origin
    name: str
    """Its script, in words."""
    delay: float = 0.0
    """Seconds."""
    is_conditional: bool = False
    landing: Position | None = None
    """Where it sends the player."""
    spell: int = 0
    caster: Role = "other"
    target: Role = "other"
    is_harmless: bool = True
    """It changes nothing for others."""


class Scripts:
    def __init__(self, store: Store) -> None:
        self._rows: defaultdict[tuple[Start, int], list[tuple[str, Record]]] = defaultdict(list)
        self._columns = {table: columns(store, table) for table in DETAILS}
        for start, tables in _TABLES.items():
            for table in tables:
                for row in records(store, table):
                    self._rows[start, row.integer("id")].append((table, row))

    def ids(self, start: Start) -> list[int]:
        return [id for kind, id in self._rows if kind == start]

    def steps(self, start: Start, id: int, source: Role, target: Role) -> tuple[Step, ...]:
        rows = self._rows.get((start, id), ())
        may_end = any(row.integer("command") in _ENDS for _, row in rows)
        steps = (self._step(table, row, source, target) for table, row in rows)
        return tuple(replace(step, is_conditional=True) if may_end else step for step in steps)

    def _step(self, table: str, row: Record, source: Role, target: Role) -> Step:
        command, value, has = row.integer("command"), row.integer("datalong"), self._columns[table]
        delay = row.integer("delay", 0) / (1000 if table.startswith("dbscripts") else 1)
        is_conditional = bool(row.integer("condition_id", 0))
        step = Step(row.origin, f"script {row.integer('id')} of `{table}`", delay, is_conditional)
        if "target_type" in has:
            source, target = _as_vmangos(row, source, target)
            is_moved = source == "player"
        elif "buddy_entry" in has:
            source, target = _as_cmangos(row, source, target)
            is_moved = "player" in (source, target)
        else:
            is_moved = "player" in (source, target) and not row.integer("datalong2", 0) & 1
            source, target = _as_trinity(row, source, target)
        if command == _CAST:
            return replace(step, spell=value, caster=source, target=target)
        if command == _TELEPORT and is_moved:
            return replace(step, landing=Position(value, *map(row.number, "xyzo")))
        return replace(step, is_harmless=command in _HARMLESS)


def _as_vmangos(row: Record, source: Role, target: Role) -> tuple[Role, Role]:
    flags = row.integer("data_flags", 0)
    if flags & 1:
        source, target = target, source
    if row.integer("target_type"):
        target = "other"
    if flags & 2:
        source, target = target, source
    return source, source if flags & 4 else target


def _as_cmangos(row: Record, source: Role, target: Role) -> tuple[Role, Role]:
    flags = row.integer("data_flags", 0)
    if row.integer("buddy_entry"):
        source, target = (source, "other") if flags & 1 else ("other", target)
    if flags & 2:
        source, target = target, source
    return source, source if flags & 4 else target


def _as_trinity(row: Record, source: Role, target: Role) -> tuple[Role, Role]:
    ways = ((source, target), (source, source), (target, target), (target, source))
    way = row.integer("datalong2", 0)
    return ways[way] if 0 <= way < len(ways) else (source, "other")


class SmartScripts:
    def __init__(self, store: Store) -> None:
        self._rows: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)
        for row in records(store, "smart_scripts"):
            self._rows[row.integer("source_type"), row.integer("entryorguid")].append(row)
        self._conditions = {
            (row.integer("sourceid", 0), row.integer("sourceentry"), row.integer("sourcegroup") - 1)
            for row in records(store, "conditions")
            if row.integer("sourcetypeorreferenceid") == _ON_SMART_EVENT
        }

    def steps(self, source_type: int, entry: int, event: int, *values: int) -> tuple[Step, ...]:
        """All that follows this event, if its parameters start with these values."""
        rows = self._rows.get((source_type, entry), ())
        links = {row.integer("id"): row for row in rows if row.integer("event_type") == _LINKED}
        found: list[Step] = []
        for first in rows:
            own = tuple(first.integer(f"event_param{n + 1}") for n in range(len(values)))
            if first.integer("event_type") != event or own != values:
                continue
            is_conditional = (
                (source_type, entry, first.integer("id")) in self._conditions
                or first.integer("event_chance", 100) < 100
                or bool(first.integer("event_phase_mask", 0))
            )
            for row in (chain := [first]):
                found += self._actions(row, is_conditional)
                if (linked := links.get(row.integer("link", 0) or -1)) and linked not in chain:
                    chain.append(linked)
        return tuple(found)

    def _actions(self, row: Record, is_conditional: bool) -> Iterator[Step]:
        if row.integer("action_type") != _CALL_LIST:
            yield _action(row, 0, is_conditional)
            return
        delay = 0.0
        for each in self._rows.get((_LIST, row.integer("action_param1")), ()):
            delay += max(each.integer("event_param1"), each.integer("event_param2")) / 1000
            yield _action(each, delay, is_conditional)


def _action(row: Record, delay: float, is_conditional: bool) -> Step:
    action, value = row.integer("action_type"), row.integer("action_param1")
    name = f"row {row.integer('id')} of {row.integer('entryorguid')} in `smart_scripts`"
    step = Step(row.origin, name, delay, is_conditional)
    target: Role = "player" if row.integer("target_type") in _INVOKER else "other"
    if action == _SMART_TELEPORT and target == "player":
        return replace(step, landing=Position(value, *(row.number(f"target_{a}") for a in "xyzo")))
    if action == _SMART_CAST:
        return replace(step, spell=value, target=target)
    if action == _SELF_CAST:
        return replace(step, spell=value, caster=target, target=target)
    if action == _INVOKER_CAST:
        return replace(step, spell=value, caster="player", target=target)
    return replace(step, is_harmless=action in _SMART_HARMLESS)
