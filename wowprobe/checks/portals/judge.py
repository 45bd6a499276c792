"""From what was expected and what was seen to a verdict."""

import math

from wowprobe.causes import CauseCode
from wowprobe.checks.portals.attempt import LONGEST_WAIT
from wowprobe.checks.portals.causes import CHECK, EFFECT, likely_causes, row_at_fault
from wowprobe.checks.portals.doors import door_of
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import ENTER, Doubt, Expectation, Observation, Probe
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.checks.portals.stages import evidence, stages
from wowprobe.config.suite import Outcome
from wowprobe.sweeping.model import Cause, Change, Status
from wowprobe.triggers.volume import AreaTrigger

_NEIGHBOURHOOD = 15.0
_SAME_FACING = 0.02
"""Radians. A baseline keeps two decimals."""
_WANTED: dict[Outcome, str] = {
    "teleported": "a teleport",
    "refused": "a refusal",
    "rested": "rest",
    "quest-credit": "quest credit",
    "battleground": "a battleground's window",
    "silent": "silence",
    "not-entered": "no entry",
}
_SAYS = {
    "tables": "the tables expect",
    "suite": "the suite expects",
    "baseline": "the baseline has",
    "change": "the change calls for",
}


def mismatch(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> str | None:
    """What should have been, if what was seen is something else."""
    source = _SAYS.get(expected.source, "we expect")
    wanted, landed = expected.landing, seen.landed
    if seen.outcome not in expected.outcomes:
        if expected.source == "request":
            return "it should have done something"
        where = f" to {known.place(wanted)}" if wanted else ""
        return f"{source} {_WANTED[expected.outcomes[0]]}{where}"
    if expected.gates and not expected.gates & door_of(probe.trigger, known).gates_behind(seen):
        return f"{source} the {' or '.join(sorted(expected.gates))} gate to refuse"
    if (
        _doubts(probe, expected, seen, known)
        and _has_level_gate(probe, expected, seen, known) is False
    ):
        return f"{source} the level gate to refuse"
    if wanted and landed and (gap := landed.distance_to(wanted)) > expected.tolerance:
        away = f", {gap:,.1f} yd away" if wanted.map == landed.map else ""
        return f"{source} {known.place(wanted)}{away}"
    if expected.message and _words(expected.message) not in _words(seen.text or ""):
        return f'{source} the words "{expected.message}"'
    facing = expected.facing
    if expected.source == "tables" and wanted and probe.trigger not in known.tables.scripts:
        facing = wanted.facing
    if landed and facing is not None and is_turned(landed.facing, facing):
        return f"facing {landed.facing % math.tau:.2f}, where {source} {facing:.2f}"
    return None


def is_turned(facing: float, other: float) -> bool:
    return abs(math.remainder(facing - other, math.tau)) > _SAME_FACING


def _words(text: str) -> str:
    """A pasted text often has other kinds of space."""
    return " ".join(text.casefold().split())


def unmet(probe: Probe, seen: Observation, known: Knowledge) -> tuple[Expectation, str] | None:
    """The first expectation that does not hold, and why."""
    for expected in probe.expectations:
        if why := mismatch(probe, expected, seen, known):
            return expected, why
    if len(seen.hops) > 1:
        chain = " -> ".join(str(hop.trigger) for hop in seen.hops)
        return Expectation("request", (seen.outcome,)), f"that is inside another portal: {chain}"
    return None


def needs_server_view(probe: Probe, seen: Observation, known: Knowledge) -> bool:
    """Whether the running server's own row could explain or settle the verdict."""
    doubted = any(_doubts(probe, expected, seen, known) for expected in probe.expectations)
    return doubted or unmet(probe, seen, known) is not None


def _doubts(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> list[Doubt]:
    """The gates, other than the one that is tried, which may be what kept the character out."""
    if seen.outcome not in ("refused", "silent") or not expected.doubts:
        return []
    possible = door_of(probe.trigger, known).gates_behind(seen)
    if seen.outcome == "silent":
        possible.add("condition")  # a script's own is silent on any core
    doubts = [doubt for doubt in expected.doubts if doubt.gate in possible]
    if not expected.gates or expected.gates & possible:
        return doubts
    # The gate that is tried did not answer. Only one that comes before it excuses that.
    return [d for d in doubts if all(known.comes_before(d.gate, gate) for gate in expected.gates)]


def _has_level_gate(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> bool | None:
    """What the running server's own row says, if this tries the level gate and that was asked."""
    view, level = seen.view, probe.setup.level
    if expected.gates != {"level"} or not (view and view.target and level):
        return None
    return None if known.core.schema.level_is_a_condition else view.level > level


def _other_gate(probe: Probe, seen: Observation, known: Knowledge) -> str | None:
    """Why a character that was kept out shows nothing of what this case is for."""
    for expected in probe.expectations:
        doubts = _doubts(probe, expected, seen, known)
        earlier = any(known.comes_before(doubt.gate, "level") for doubt in doubts)
        verdict = _has_level_gate(probe, expected, seen, known)
        if doubts and (verdict is None or (verdict and earlier)):
            needs = ", ".join(dict.fromkeys(doubt.need for doubt in doubts))
            return f"That may be another gate's answer, as the way in also needs {needs}."
    return None


def what_happened(seen: Observation, known: Knowledge) -> str:
    if seen.outcome == "teleported" and seen.landed:
        return f"Teleported to {known.place(seen.landed)}"
    return {
        "refused": f'Refused: "{seen.text}"',
        "rested": "The rest flag was clear outside, and set inside",
        "quest-credit": "The quest was credited",
        "battleground": "The battleground's window opened",
        "silent": "The server said nothing, twice",
        "not-entered": "The client never sent this id",
    }[seen.outcome]


def judge(probe: Probe, seen: Observation, volume: AreaTrigger, known: Knowledge) -> ProbeResult:
    happened = what_happened(seen, known)
    causes: tuple[Cause, ...] = ()
    problem = unmet(probe, seen, known)
    status: Status
    if reason := _nothing_to_judge(probe, seen, known, problem is None):
        status, message = "skipped", f"{happened}. {reason}"
    elif problem is not None:
        causes = likely_causes(probe, problem[0], seen, volume, known)
        status, message = "failed", f"{happened}, but {problem[1]}. {causes[0].text}"
    elif seen.landing and seen.landing.fault:
        code, fault = seen.landing.fault
        causes = (Cause(code, EFFECT, seen.landing.remark),)
        status, message = "failed", f"{happened}, but {fault}. {causes[0].text}"
    elif seen.only_at_second_try:
        status, message = "flaky", f"{happened}, {probe.setup}, but only at the second try."
    else:
        status, message = "passed", f"{happened}, {probe.setup}.{_remark(probe, seen, known)}"
    if status in ("passed", "flaky") and probe.case == ENTER:
        remarks = (seen.floor_remark, seen.landing.remark if seen.landing else None)
        message = " ".join([message, *dict.fromkeys(filter(None, remarks))])
    broke = causes[0].stage if causes else EFFECT if status == "skipped" else None
    near = (
        row
        for row in known.triggers.on_map(volume.map)
        if row is not volume and row.distance(*seen.parked.point) < _NEIGHBOURHOOD
    )
    effect = [] if seen.sent_at is None else [[f"{happened}."]]
    if effect and seen.landing and seen.landing.steps:
        yards = math.dist(seen.landing.steps[0], seen.landing.steps[-1])
        effect[0].append(f"The bot then walked {yards:.1f} yd over the navmesh's floor.")
    steps = stages([*evidence(probe, seen, volume, known), *effect], broke)
    changes = tuple(
        Change(probe.id, probe.case, f"{happened}, but {why}.")
        for expected in probe.expectations
        if expected.source == "baseline" and (why := mismatch(probe, expected, seen, known))
    )
    return ProbeResult(
        probe,
        status,
        message,
        causes,
        steps,
        changes=changes,
        origin=row_at_fault(probe, causes[0], known) if causes else None,
        observation=seen,
        volumes=(volume, *near),
        mesh=known.mesh,
    )


def unprepared(probe: Probe, status: Status, code: CauseCode, message: str) -> ProbeResult:
    """A result for a probe that never got as far as the walk."""
    steps = () if status == "skipped" else stages([], CHECK)
    return ProbeResult(probe, status, message, (Cause(code, CHECK, message),), steps)


def _nothing_to_judge(
    probe: Probe, seen: Observation, known: Knowledge, as_expected: bool
) -> str | None:
    """Silence proves nothing by itself. It passes only where a gate or a suite calls for it."""
    sources = {expected.source for expected in probe.expectations}
    script = known.tables.scripts.get(probe.trigger)
    differs = any(
        e.source != "tables" and mismatch(probe, e, seen, known) for e in probe.expectations
    )
    if not differs and (reason := _other_gate(probe, seen, known)):
        return reason
    if script and not as_expected:
        only_script = known.tables.rows(probe.trigger).keys() == {"script"}
        if seen.outcome == "silent" and only_script and script.cooldown > LONGEST_WAIT:
            return f"Its script may be on its cooldown of {script.cooldown} s, too long to wait."
        stands_in = sources == {"tables"} and known.is_swallowed(probe.trigger)
        if stands_in and seen.outcome == "teleported" and len(seen.hops) == 1:
            return (
                f"Its script, {script.name}, decides in place of its row. Say what to expect in a"
                " suite or a baseline."
            )
    if as_expected and seen.outcome in ("silent", "not-entered"):
        if not sources:
            return "Nothing is expected of this volume."
        if sources == {"baseline"} and (probe.setup.gm or seen.outcome == "not-entered"):
            return "The baseline has the same, and nothing else is expected of it."
    if seen.outcome == "not-entered" and seen.other is not None and seen.landed is not None:
        landings = [e for e in probe.expectations if e.landing is not None]
        if landings and all(
            e.landing and seen.landed.distance_to(e.landing) <= e.tolerance for e in landings
        ):
            return f"Trigger {seen.other} covers it, and leads to the same place."
    return None


def _remark(probe: Probe, seen: Observation, known: Knowledge) -> str:
    row = known.tables.teleports.get(probe.trigger)
    if seen.outcome == "silent" and not probe.setup.gm:
        return " The character is kept out, but is not told why."
    if seen.moved_on:
        return f" A spell or a script then moved the bot to {known.place(seen.moved_on[-1])}."
    if seen.outcome == "teleported" and row is None and known.tables.teleports:
        return " The tables have no teleport row for it: this is a script's doing."
    if (
        seen.refusal == "raid-only"
        and row
        and known.client_kind(row.target.map) not in (None, "raid")
    ):
        return " The game's Map.dbc does not have that map as a raid."
    return ""
