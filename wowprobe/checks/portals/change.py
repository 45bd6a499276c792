"""Probing a change to the tables: what it touches, and whether the server has loaded it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from wowprobe.checks.portals.baseline import AS_BEFORE
from wowprobe.checks.portals.cases import LET_IN, cases, listed_triggers
from wowprobe.checks.portals.causes import EFFECT
from wowprobe.checks.portals.doors import Door, door_of, stricter_entrances
from wowprobe.checks.portals.judge import is_turned
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import ENTER, Expectation, Observation, Probe, Setup
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.config.suite import TOLERANCE, Outcome
from wowprobe.serverdb.model import Effect
from wowprobe.sweeping.model import Cause

_EXACT = 0.05
"""Yards. A server lands a player on the very figures of its row."""
_EFFECTS: dict[Outcome, Effect] = {
    "rested": "inn",
    "quest-credit": "quest",
    "battleground": "battleground",
}


def rows_behind(known: Knowledge) -> dict[int, object]:
    """For each trigger, all in the tables that decides what it does."""
    tables, found = known.tables, dict[int, object]()
    for trigger in listed_triggers(known):
        door, row = door_of(trigger, known), tables.teleports.get(trigger)
        volume = known.triggers.get(trigger)
        is_entrance = row and volume and volume.map != row.target.map
        found[trigger] = [
            *tables.rows(trigger).values(),
            [dropped for dropped in known.dropped if dropped.row.trigger == trigger],
            (tables.volumes.get(trigger), tables.volume_origins.get(trigger)),
            (dict(door.needs), door.level, door.raid, door.closed),
            stricter_entrances(trigger, known),
            row and tables.conditions.get(row.condition),
            tables.maps.get(row.target.map) if row and is_entrance else None,
        ]
    return found


def telling_apart(probes: Sequence[Probe], before: Knowledge, after: Knowledge) -> list[Probe]:
    """The probes, made such that a server with the old tables cannot pass them all."""
    found: list[Probe] = []
    for trigger, group in groupby(probes, lambda probe: probe.trigger):
        new, old = list(group), list(cases(trigger, before))
        if old and not any(cases(trigger, after)):
            found += [_removed(probe, old[0], after) for probe in new]
        else:
            found += [_stricter(probe, before, after) for probe in new]
            found += _now_kept_out(old, new, after)
    return found


def _removed(probe: Probe, old: Probe, after: Knowledge) -> Probe:
    if probe.case != ENTER or probe.is_by_hand:
        return probe
    silence = Expectation("change", ("silent",), formerly=old.expectations[0].outcomes[0])
    kept = [expected for expected in probe.expectations if expected.source != "request"]
    expectations = kept if probe.trigger in after.tables.scripts else [*kept, silence]
    return replace(probe, setup=old.setup, expectations=tuple(expectations))


def _stricter(probe: Probe, before: Knowledge, after: Knowledge) -> Probe:
    """A landing that moved by a little has to be exact, and a new message has to be said."""
    old, new = (each.tables.teleports.get(probe.trigger) for each in (before, after))
    if old is None or new is None:
        return probe
    gates = after.core.portals.gates

    def stricter(expected: Expectation) -> Expectation:
        if expected.source != "tables":
            return expected
        if expected.landing and 0 < old.target.distance_to(new.target) <= TOLERANCE + _EXACT:
            return replace(expected, tolerance=_EXACT)
        says_row = expected.gates and all(g in gates and gates[g].row_text for g in expected.gates)
        if says_row and new.message != old.message:
            return replace(expected, message=_fixed_words(new.message) or None)
        return expected

    return replace(probe, expectations=tuple(map(stricter, probe.expectations)))


def _fixed_words(message: str) -> str:
    """The longest part of a row's message into which the server puts no number."""
    return max(re.split(r"%\w", message), key=len).strip()


def _now_kept_out(old: Sequence[Probe], new: Sequence[Probe], after: Knowledge) -> Iterator[Probe]:
    """Those whom the old tables let in, and the new ones surely do not."""
    tried, cases_tried = {probe.setup for probe in new}, {probe.case for probe in new}
    for probe in old:
        case, door = probe.case + AS_BEFORE, door_of(probe.trigger, after)
        is_due = probe.case.startswith(LET_IN) and not probe.skip and not new[0].skip
        if is_due and probe.setup not in tried and case not in cases_tried:
            unmet = [doubt.gate for doubt in door.doubts(probe.setup) if doubt.certain]
            if unmet and (probe.setup.level or 1) >= door.level:
                expected = Expectation("change", ("refused", "silent"))
                yield replace(probe, case=case, expectations=(expected,))


def blame_old_tables(result: ProbeResult, before: Knowledge, after: Knowledge) -> None:
    """Put `not-loaded` first, if the old tables explain a failure and the new ones do not."""
    probe, seen = result.check, result.observation
    if result.status != "failed" or seen is None or len(seen.hops) > 1:
        return
    if _explains(before, probe, seen) and not _explains(after, probe, seen):
        text = (
            "The server does what the tables said before the change. Apply the change to its"
            " database, and reload the table or restart it."
        )
        result.message = result.message.removesuffix(result.causes[0].text) + text
        result.causes = (Cause("not-loaded", EFFECT, text), *result.causes)


def _explains(known: Knowledge, probe: Probe, seen: Observation) -> bool:
    tables, door = known.tables, door_of(probe.trigger, known)
    row, rows = tables.teleports.get(probe.trigger), tables.rows(probe.trigger)
    volume, at = tables.volumes.get(probe.trigger), seen.sent_at
    yards = known.core.portals.tolerance.yards(sphere=not volume or volume.is_sphere, inn=False)
    if volume and at and not (volume.map == at.map and volume.within(*at.point, yards)):
        return seen.outcome == "silent"
    kept_out = _keeps_out(door, probe.setup)
    if seen.outcome == "teleported":
        if row is None or seen.landed is None or kept_out:
            return False
        is_there = seen.landed.distance_to(row.target) <= _EXACT
        return is_there and not is_turned(seen.landed.facing, row.target.facing)
    if seen.outcome == "refused":
        words = _fixed_words(door.message)
        wants_words = any(expected.message for expected in probe.expectations)
        return kept_out and (not wants_words or words in (seen.text or ""))
    if seen.outcome == "silent":
        quest, inn = tables.quests.get(probe.trigger), tables.inns.get(probe.trigger)
        entrance = inn or tables.battlegrounds.get(probe.trigger)
        is_for_others = entrance is not None and entrance.team not in (None, probe.setup.team)
        is_other_quest = quest is not None and quest.quest not in probe.setup.quests
        return kept_out or not rows or is_for_others or (is_other_quest and len(rows) == 1)
    return _EFFECTS.get(seen.outcome) in rows


def _keeps_out(door: Door, who: Setup) -> bool:
    gates = door.known.core.portals.gm_is_held_by if who.gm else None
    if any(doubt.certain for doubt in door.doubts(who, gates)):
        return True
    is_short = (who.level or 1) < door.level or (bool(door.raid) and not who.raid)
    return not who.gm and (door.closed or is_short)
