"""Where a spell or a script should send a player, through all that it sets off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from wowprobe.causes import CauseCode
from wowprobe.checks.inputs import Inputs
from wowprobe.dbc import GameData
from wowprobe.dbc.layouts import Column, Layout
from wowprobe.dbc.sources import TABLES
from wowprobe.dbc.table import Table
from wowprobe.position import Position
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.steps import Role, Step
from wowprobe.serverdb.teleports import Effect, Spell, Teleports

_TELEPORT, _SEND_EVENT, _TRIGGER = 5, 61, 64
_SCRIPTED = (3, 77)
_SUMMONS_OBJECT = (50, 76)
"""Kinds of effect."""
_CASTER, _ENEMY, _HOME, _FROM_TABLE = 1, 6, 9, 17
_ONE_UNIT = frozenset({_ENEMY, 21, 25, 35, 45, 57})
_OWN_PARTY = frozenset({20, 56})
_CREATURE = 38
_PLAIN = frozenset({0, _CASTER, _HOME, _FROM_TABLE})
"""Kinds of target. The others are crowds."""
_DEEPEST = 5


@dataclass(frozen=True, slots=True)
class Landing:
    source: str
    """The row that gives it, in words."""
    position: Position | None
    """None if it is the player's home, or if `flaw` says why there is none."""
    origin: Origin | None = None
    delay: float = 0.0
    is_conditional: bool = False
    flaw: CauseCode | None = None
    """A cause of failure."""
    doubt: str | None = None
    """Why it may rightly leave our bot where it is."""


@dataclass(frozen=True, slots=True)
class Harm:
    """A step that changes the world for others."""

    source: str


Consequence = Landing | Harm


class Spells:
    def __init__(self, inputs: Inputs, tables: Teleports) -> None:
        self._tables = tables
        from_file = {} if tables.has_all_spells else _from_file(inputs)
        self.by_id = {**from_file, **tables.spells}
        self.are_known = tables.has_all_spells or bool(from_file)

    def name(self, id: int) -> str:
        return f"{self.by_id[id].name} (spell {id})" if id in self.by_id else f"spell {id}"

    def summoners(self) -> dict[int, int]:
        """By an object's entry, a spell that puts one before its caster."""
        return {
            effect.value: id
            for id, spell in sorted(self.by_id.items(), reverse=True)
            for effect in spell.effects
            if effect.kind in _SUMMONS_OBJECT
        }

    def of_cast(
        self, id: int, caster: Role = "player", target: Role = "player", depth: int = 0
    ) -> Iterator[Consequence]:
        """At `depth` 0, the bot itself casts it."""
        tables = self._tables
        if (spell := self.by_id.get(id)) is None:
            yield from self._of_unknown(id)
            return
        for index, effect in enumerate(spell.effects if depth < _DEEPEST else ()):
            hit = caster if _CASTER in effect.targets else target
            if effect.kind == _TELEPORT and hit == "player" and _CREATURE not in effect.targets:
                yield from self._of_teleport(id, index, effect, is_own=depth == 0)
            elif effect.kind == _TRIGGER:
                yield from self.of_cast(effect.triggers, caster, hit, depth + 1)
            elif effect.kind == _SEND_EVENT and caster == "player":
                yield from self.of_steps(tables.event_steps.get(effect.value, ()), depth + 1)
            elif effect.kind in _SCRIPTED and caster == hit == "player":
                yield from self.of_steps(tables.spell_steps.get(id, ()), depth + 1)

    def of_steps(self, steps: Iterable[Step], depth: int = 1) -> Iterator[Consequence]:
        for step in steps:
            if not step.is_harmless:
                yield Harm(step.name)
            if step.landing:
                yield Landing(step.name, step.landing, step.origin, step.delay, step.is_conditional)
            for each in self.of_cast(step.spell, step.caster, step.target, depth):
                if isinstance(each, Landing):
                    is_conditional = each.is_conditional or step.is_conditional
                    each = replace(
                        each, delay=each.delay + step.delay, is_conditional=is_conditional
                    )
                yield each

    def _of_unknown(self, id: int) -> Iterator[Landing]:
        for row in self._tables.destinations.get(id, {}).values():
            landing = Landing(self._row_of(id), row.position, row.origin)
            if self.are_known:
                yield replace(landing, position=None, flaw="no-such-spell")
            else:
                doubt = "Give --data a folder with Spell.dbc, to tell whether it should."
                yield replace(landing, doubt=doubt)

    def _of_teleport(
        self, id: int, index: int, effect: Effect, *, is_own: bool
    ) -> Iterator[Landing]:
        aims = set(effect.targets) - _PLAIN - (_OWN_PARTY if is_own else set())
        spell, doubt = self.by_id[id], None
        if aims - _ONE_UNIT:
            doubt = f"{self.name(id)} chooses its own targets."
        elif _ENEMY in aims:
            doubt = f"{self.name(id)} is for an enemy."
        elif spell.is_local or id in self._tables.local_spells:
            doubt = f"{self.name(id)} works only in some areas."
        elif spell.focus and not self.focus(id):
            doubt = f"{self.name(id)} needs a spell focus, {spell.focus}, which no row spawns."
        if _HOME in effect.targets:
            yield Landing(self.name(id), None, doubt=doubt)
        elif _FROM_TABLE in effect.targets:
            rows = self._tables.destinations.get(id, {})
            if row := rows.get(index) or rows.get(None):
                yield Landing(self._row_of(id), row.position, row.origin, doubt=doubt)
            else:
                yield Landing(self.name(id), None, flaw="no-destination", doubt=doubt)

    def hits_others(self, id: int) -> bool:
        """Whether a cast may teleport what stands around the bot."""
        effects = self.by_id[id].effects if id in self.by_id else ()
        aims = {aim for effect in effects if effect.kind == _TELEPORT for aim in effect.targets}
        return bool(aims - _ONE_UNIT - _OWN_PARTY - _PLAIN)

    def focus(self, id: int) -> Position | None:
        """Where it can be cast, if it needs an object beside it."""
        focus = self.by_id[id].focus if id in self.by_id else 0
        return self._tables.foci.get(focus) if focus else None

    def _row_of(self, id: int) -> str:
        return f"the row of {self.name(id)} in `spell_target_position`"


def _from_file(inputs: Inputs) -> dict[int, Spell]:
    data, b = inputs.data, inputs.build
    if not (content := isinstance(data, GameData) and data.read(f"{TABLES}/Spell.dbc")):
        return {}
    first_fields = {
        "kind": b.pick(61, 65, 71),
        "a": b.pick(82, 86, 86),
        "b": b.pick(85, 89, 89),
        "value": b.pick(106, 110, 110),
        "triggers": b.pick(109, 116, 116),
    }
    columns = {
        "id": Column(0, "int"),
        "name": Column(b.pick(120, 127, 136), "localized"),
        "focus": Column(b.pick(15, 16, 18), "int"),
        **b.pick({}, {"area": Column(214, "int")}, {"area": Column(224, "int")}),
        **{
            f"{key}{n}": Column(at + n, "int") for key, at in first_fields.items() for n in range(3)
        },
    }

    def effect(row: dict[str, int], n: int) -> Effect:
        kind, a, b, value, triggers = (row[f"{key}{n}"] for key in first_fields)
        return Effect(kind, (a, b), value, triggers)

    def spell(row: dict[str, Any]) -> Spell:
        effects = tuple(effect(row, n) for n in range(3))
        return Spell(row["name"], effects, row["focus"], row.get("area", 0) > 0)

    layout = Layout(b, b.pick(173, 216, 234), columns)
    return {row["id"]: spell(row) for row in Table(content, "Spell.dbc", [layout])}
