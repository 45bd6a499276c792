"""The gates of one portal as its core applies them, and which of them a refusal came from."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Doubt, Observation, Setup
from wowprobe.cores import Gate
from wowprobe.serverdb.conditions import NOTHING, Need, all_of, holds
from wowprobe.serverdb.gates import gates_elsewhere, needs_of
from wowprobe.serverdb.model import Teleport


@dataclass(frozen=True)
class Door:
    known: Knowledge
    needs: Mapping[Gate, Need]
    level: int = 1
    raid: bool | None = False
    """Whether it wants a raid group. None if the kind of its map is not known."""
    closed: bool = False
    message: str = ""

    def fit(self, who: Setup, gates: Collection[Gate] | None = None) -> Setup:
        """`who`, with what these gates ask for, as far as commands can give it."""
        for gate, need in self.needs.items():
            if gates is None or gate in gates:
                who = self.known.meeting(need, who) or who
        return who

    def doubts(self, who: Setup, gates: Collection[Gate] | None = None) -> tuple[Doubt, ...]:
        """Those of these gates that may keep `who` out."""
        found = [
            Doubt(gate, str(need), certain=answer is False)
            for gate, need in self.needs.items()
            if not (answer := holds(need, who))
        ]
        if self.raid is None and not who.raid:
            found.append(Doubt("raid", "a raid group, for all that is known without Map.dbc"))
        return tuple(doubt for doubt in found if gates is None or doubt.gate in gates)

    def may_be_silent(self, gate: Gate) -> bool:
        refusal = self.known.core.portals.gates.get(gate)
        return refusal is not None and refusal.silent and not (refusal.row_text and self.message)

    def hides_behind_raid(self, gate: Gate) -> bool:
        """Whether a lone player cannot tell this gate's refusal from that for having no raid."""
        gates = self.known.core.portals.gates
        alike = gates["raid"].row_text or gates["raid"].silent
        return bool(self.raid) and (alike or not self.known.comes_before(gate, "raid"))

    def gates_behind(self, seen: Observation) -> set[Gate]:
        """Those that could have answered so. All of them, for words that we do not know."""
        gates, text = self.known.core.portals.gates, seen.text or ""
        if seen.outcome == "silent":
            return set(filter(self.may_be_silent, gates))
        # A row's message is a format, into which some cores put the level.
        own = ".*".join(map(re.escape, re.split(r"%\w", self.message.strip())))
        is_own = bool(own and re.match(own, text))
        return {
            gate
            for gate, refusal in gates.items()
            if (is_own and refusal.row_text) or any(re.match(says, text) for says in refusal.says)
        } or set(gates)


def door_of(trigger: int, known: Knowledge) -> Door:
    tables, rules = known.tables, known.core.portals
    guard, row = tables.guards.get(trigger, NOTHING), tables.teleports.get(trigger)
    door = Door(known, {} if guard == NOTHING else {"condition": guard})
    if row is None or (stays_on_map(row, known) and rules.gates_guard_the_map):
        return door
    needs = needs_of(row, tables, known.core)
    if door.needs:
        needs["condition"] = all_of([guard, needs.get("condition", NOTHING)])
    kind = known.kind(row.target.map)
    raid = None if kind is None and row.target.map in tables.maps else kind == "raid"
    if stays_on_map(row, known) and not rules.raid_gate_within_map:
        raid = False
    closed = row.target.map in tables.closed
    level = max(row.required_level, 1)
    return replace(door, needs=needs, level=level, raid=raid, closed=closed, message=row.message)


def stays_on_map(row: Teleport, known: Knowledge) -> bool:
    volume = known.triggers.get(row.trigger)
    return volume is not None and volume.map == row.target.map


def stricter_entrances(trigger: int, known: Knowledge) -> dict[int, tuple[Doubt, ...]]:
    """Other rows into the same instance that the core also checks, with what more each asks."""
    row = known.tables.teleports.get(trigger)
    if row is None or not known.core.portals.checks_strictest_entrance:
        return {}
    if stays_on_map(row, known) or known.kind(row.target.map) == "world":
        return {}
    return {
        other: tuple(
            Doubt(gate, f"level {need.value}" if gate == "level" else str(need))
            for gate, need in more.items()
        )
        for other, more in gates_elsewhere(row, known.tables, known.core).items()
    }
