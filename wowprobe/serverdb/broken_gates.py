"""The checks that a core's loader makes of a gate: does all that it names exist?"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from wowprobe.cores.traits import Schema
from wowprobe.serverdb.conditions import Need, team_need
from wowprobe.serverdb.model import BrokenGate, Condition, Origin, Requirement


class _Flaw(NamedTuple):
    subject: Literal["condition", "item", "quest"]
    id: int
    reason: str
    origin: Origin


class GateChecker:
    """An empty table is one that was not given, so nothing counts as missing from it."""

    def __init__(
        self,
        conditions: Mapping[int, Condition],
        items: Collection[int],
        quests: Collection[int],
        schema: Schema,
    ) -> None:
        self.found: list[BrokenGate] = []
        self._schema = schema
        self._ids = {"condition": conditions, "item": items, "quest": quests}
        self._flaws: dict[int, _Flaw] = {}
        for id in sorted(conditions):
            if flaw := self._flaw(conditions[id]):
                self._flaws[id] = flaw

    def lacks(self, subject: str, id: int) -> bool:
        known = self._ids.get(subject)
        return bool(known and id not in known)

    def condition(self, trigger: int, id: int, origin: Origin) -> int:
        """The condition that the teleport is left with."""
        flaw = self._flaws.get(id)
        if id and self.lacks("condition", id):
            flaw = _Flaw("condition", id, f"`conditions` has no entry {id}", origin)
        if flaw is None:
            return id
        self.found.append(BrokenGate(trigger, *flaw, condition=id))
        return id if self._schema.missing_condition == "shut" else 0

    def requirements(
        self, trigger: int, gates: Iterable[Requirement], origin: Origin
    ) -> tuple[Requirement, ...]:
        """Without the items and quests that do not exist, as every core drops those."""
        kept = []
        for gate in gates:
            missing = [id for id in gate.ids if self.lacks(gate.kind, id)]
            subject: Literal["item", "quest"] = "item" if gate.kind == "item" else "quest"
            for id in missing:
                reason = f"`{subject}_template` has no {subject} {id}"
                self.found.append(BrokenGate(trigger, subject, id, reason, origin))
            if ids := tuple(id for id in gate.ids if id not in missing):
                kept.append(replace(gate, ids=ids))
        return tuple(kept)

    def _flaw(self, row: Condition) -> _Flaw | None:
        """Why the core discards this row. It checks the rows in the order of their ids."""

        def invalid(fault: str) -> _Flaw:
            return _Flaw("condition", row.id, f"condition {row.id} {fault}", row.origin)

        kind = self._schema.conditions.get(row.type, "other")
        first, second, *rest = row.values
        if kind in ("and", "or", "not"):
            for part in (first,) if kind == "not" else (first, second, *filter(None, rest)):
                if self.lacks("condition", part):
                    return invalid(f"refers to condition {part}, which does not exist")
                if part >= row.id and self._schema.missing_condition:
                    return invalid(f"refers to condition {part}, but may refer only to lower ids")
                if part in self._flaws:
                    return self._flaws[part]
        elif (subject := Need(kind).subject) and self.lacks(subject, first):
            reason = f"condition {row.id} names {subject} {first}, which `{subject}_template` lacks"
            return _Flaw(subject, first, reason, row.origin)
        elif kind == "item" and second < 1:
            return invalid(f"asks for {second} of item {first}, and the least count is 1")
        elif kind == "team" and Need(kind, first) not in map(team_need, ("alliance", "horde")):
            return invalid(f"names team {first}, which is not 469 (Alliance) or 67 (Horde)")
        return None
