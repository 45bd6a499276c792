"""Why a probe did not show what was expected: the likely causes, the likeliest first.

This is the prober's own account of what a server does with a trigger. The sandbox has another.
"""

from collections.abc import Iterator
from dataclasses import replace

from wowprobe.causes import CauseCode
from wowprobe.checks.portals.doors import door_of, stricter_entrances
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Expectation, Observation, Probe
from wowprobe.position import Position
from wowprobe.serverdb.model import Origin
from wowprobe.sweeping.model import Cause
from wowprobe.triggers.volume import AreaTrigger

CHECK, GEOMETRY, PACKET, EFFECT = 1, 2, 3, 4
_SAME = 0.1
"""Yards."""


def server_volume(volume: AreaTrigger, seen: Observation, known: Knowledge) -> AreaTrigger | None:
    """The volume that the server tests the position against, as far as it is known."""
    listed = known.tables.volumes.get(volume.id)
    center = seen.view.center if seen.view else None
    if center is None:
        return None if seen.view else listed
    return replace(listed or volume, map=center.map, x=center.x, y=center.y, z=center.z)


def likely_causes(
    probe: Probe, expected: Expectation, seen: Observation, volume: AreaTrigger, known: Knowledge
) -> tuple[Cause, ...]:
    if seen.outcome == "not-entered":
        return tuple(_not_entered(volume, seen))
    found = [*_bounce(seen, known)] if len(seen.hops) > 1 else []
    if seen.outcome == "silent":
        found += _packet_dropped(probe, volume, seen, known)
        found += _row_missing(probe, expected, seen, known)
    other_words = expected.message and expected.message not in (seen.text or "")
    if seen.outcome not in expected.outcomes or (expected.gates and not other_words):
        found += _other_outcome(probe, expected, seen, known)
    else:
        found += _other_detail(probe, expected, seen, known)
    found = [cause for cause in found if cause.code != "swallowed"] or found  # a last resort
    if (script := known.tables.scripts.get(probe.trigger)) is not None:
        text = f"The script {script.name} runs before the tables are read, and may decide instead."
        if known.is_swallowed(probe.trigger) and seen.outcome == "silent":
            text = (
                f"It is also bound to the script {script.name}, after which the server reads none"
                " of its rows for a living player. Remove that binding."
            )
            found = [cause for cause in found if cause.stage < EFFECT]
        found.append(Cause("script", EFFECT, text))
    return tuple(found)


def row_at_fault(probe: Probe, cause: Cause, known: Knowledge) -> Origin | None:
    """Where the row that most likely needs mending was last written."""
    tables, id = known.tables, probe.trigger
    rows = tables.rows(id)
    teleport = tables.teleports.get(id)
    origins: list[Origin | None] = []
    if cause.code in ("volume-drift", "server-no-volume"):
        origins.append(tables.volume_origins.get(id))
    elif cause.code in ("script", "dead-teleport"):
        origins += [row.origin for effect, row in rows.items() if effect in ("script", "inn")]
    elif probe.expects("quest-credit") and "quest" in rows:
        origins.append(rows["quest"].origin)
    elif teleport and probe.case.startswith(("condition", "qualified")):
        condition = tables.conditions.get(teleport.condition)
        origins.append(condition.origin if condition else None)
    origins += [row.origin for row in reversed(rows.values())]
    origins += [dropped.row.origin for dropped in known.dropped if dropped.row.trigger == id]
    return next((origin for origin in origins if origin and origin.file), None)


def _not_entered(volume: AreaTrigger, seen: Observation) -> Iterator[Cause]:
    if not volume.is_sphere and min(volume.length, volume.width, volume.height) <= 0:
        text = f"Its volume, a {volume.shape}, has no inside. Give it a size in AreaTrigger.dbc."
        yield Cause("zero-size", GEOMETRY, text)
    elif seen.other is not None:
        text = (
            f"Trigger {seen.other} covers every way in, and a client sends nothing while it holds"
            f" that one. Give the row to {seen.other}, or move one of the volumes."
        )
        yield Cause("shadowed", GEOMETRY, text)
    else:
        text = (
            f"The server ended the walk {seen.nearest:.1f} yd short of the volume. The recording"
            " shows what moved or killed the bot."
        )
        yield Cause("walk-cut-short", GEOMETRY, text)


def _bounce(seen: Observation, known: Knowledge) -> Iterator[Cause]:
    ids = [hop.trigger for hop in seen.hops]
    chain = " -> ".join(map(str, ids))
    advice = f"Move the landing of {ids[0]} out of the volume of {ids[1]}."
    if len(set(ids)) < len(ids):
        yield Cause("bounce-loop", EFFECT, f"Players bounce for ever: {chain} -> ... {advice}")
    else:
        end = known.place(seen.hops[-1].landed)
        yield Cause("lands-in-trigger", EFFECT, f"Players are sent on, {chain}, to {end}. {advice}")


def _packet_dropped(
    probe: Probe, volume: AreaTrigger, seen: Observation, known: Knowledge
) -> Iterator[Cause]:
    at = seen.sent_at or seen.parked
    theirs = server_volume(volume, seen, known)
    tolerance = known.core.portals.tolerance
    yards = tolerance.yards(sphere=(theirs or volume).is_sphere, inn=probe.expects("rested"))
    if seen.view and seen.view.center is None:
        text = "The server does not know this id. Add its volume to the server's table or DBC."
        yield Cause("server-no-volume", PACKET, text)
    elif theirs and (theirs.map != at.map or not theirs.within(*at.point, yards)):
        gap = theirs.center.distance_to(volume.center)
        how = "is on another map" if theirs.map != volume.map else f"has drifted {gap:,.1f} yd"
        if gap < _SAME:
            how = f"is a {theirs.shape}, and differs"
        text = (
            f"The server's volume {how} from the client's: it is at {known.place(theirs.center)}."
            f" The server obeys a trigger only within {yards:g} yd of its own. Put it back at"
            f" {known.place(volume.center)}."
        )
        yield Cause("volume-drift", PACKET, text)
    if seen.stored and (
        seen.stored.map != volume.map or not volume.within(*seen.stored.point, 0.01)
    ):
        text = (
            f"The server has the bot at {known.place(seen.stored)}, outside the volume. It drops"
            " our movement: read its anti-cheat's log."
        )
        yield Cause("position-stale", PACKET, text)


def _row_missing(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> Iterator[Cause]:
    view, tables = seen.view, known.tables
    wanted = {"rested": "inn", "quest-credit": "explore quest", "battleground": "battleground"}.get(
        expected.outcomes[0], "teleport"
    )
    listed = bool(tables.rows(probe.trigger))
    if dropped := next((d for d in known.dropped if d.row.trigger == probe.trigger), None):
        text = f"The server drops its row on loading, as {dropped.reason}."
        yield Cause("row-dropped", PACKET, text)
    elif view is not None and view.center is not None:
        has = {"teleport": view.target, "inn": view.inn, "explore quest": view.quest}
        lacks = wanted in has and not has[wanted]
        if lacks and not (expected.source == "request" and (view.inn or view.quest)):
            where = (
                "The given tables have one: the server's database differs, or it was not reloaded."
                if listed
                else "Add one, and check its patch or build columns."
            )
            yield Cause("no-row", PACKET, f"The running server has no {wanted} row for it. {where}")
    elif view is None and not listed:
        yield Cause("no-row", PACKET, f"The server may have no {wanted} row for it. Add one.")
    elif view is None and probe.setup.gm and probe.trigger not in tables.scripts:
        text = (
            f"The running server may lack the {wanted} row that the given tables have, and cannot"
            " be asked. Reload its table, and look for the id in the log of its start."
        )
        yield Cause("no-row", PACKET, text)


def _other_outcome(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> Iterator[Cause]:
    view, setup = seen.view, probe.setup
    behind = door_of(probe.trigger, known).gates_behind(seen)
    a_later_gate = seen.outcome == "refused" and any(
        known.comes_before(gate, other) for gate in expected.gates for other in behind
    )
    level_is_lower = bool(view and view.target and setup.level and view.level <= setup.level)
    no_level_gate = expected.gates == {"level"} and level_is_lower
    let_through = seen.outcome == "teleported" or no_level_gate or a_later_gate
    stricter = stricter_entrances(probe.trigger, known)
    holds_gm = "condition" in known.core.portals.gm_is_held_by and probe.expects("teleported")
    meets_conditions = not setup.gm or holds_gm
    if "refused" in expected.outcomes and let_through:
        text = "A gate that should keep this character out is missing. Check the server's row."
        if view and no_level_gate:
            text += f" The running server requires level {view.level}."
        yield Cause("gate-missing", EFFECT, text)
    elif seen.outcome == "rested" and view and view.target:
        text = "It has an inn row too, which the server handles first and stops at. Remove one."
        yield Cause("dead-teleport", EFFECT, text)
    elif stricter and not setup.gm and not expected.gates and seen.outcome in ("refused", "silent"):
        other, more = next(iter(stricter.items()))
        text = (
            f"The server checks a teleport a second time, against the map's strictest entrance."
            f" That is {other}, which needs {' and '.join(doubt.need for doubt in more)}. Give"
            " the two rows the same gates."
        )
        yield Cause("stricter-entrance", EFFECT, text)
    elif seen.outcome == "refused" and behind == {"raid"}:
        text = "The server takes the destination for a raid. Check the map's type."
        yield Cause("raid-gate", EFFECT, text)
    elif seen.outcome == "refused":
        text = "A gate stands here that should not. Check the server's row."
        if view and setup.level and view.level > setup.level:
            text += f" The running server requires level {view.level}."
        yield Cause("unexpected-gate", EFFECT, text)
    elif seen.outcome != "silent":
        text = "Another row or a script is bound to this trigger. Remove the one that is not meant."
        yield Cause("other-effect", EFFECT, text)
    elif meets_conditions and "battleground" not in expected.outcomes:
        text = (
            "A condition with no message may stand here: the server then refuses in silence."
            " Check the condition of its row."
        )
        yield Cause("silent-gate", EFFECT, text)
    elif expected.outcomes == ("quest-credit",):
        text = "Credit needs a living character with the very quest of the row in its log."
        yield Cause("quest-not-active", EFFECT, text)
    elif view and view.target and known.kind(view.target.map) in ("battleground", "arena"):
        yield Cause(
            "wrong-map", EFFECT, "Its row leads into a battleground, which no teleport can."
        )
    else:
        text = (
            "A script in the server's code may swallow the trigger, or its row was not loaded."
            " Look for the id in its scripts and in the log of its start."
        )
        yield Cause("swallowed", EFFECT, text)


def _other_detail(
    probe: Probe, expected: Expectation, seen: Observation, known: Knowledge
) -> Iterator[Cause]:
    landed, wanted = seen.landed, expected.landing
    if landed and wanted and landed.distance_to(wanted) > expected.tolerance:
        code: CauseCode = "wrong-landing" if landed.map == wanted.map else "wrong-map"
        yield Cause(code, EFFECT, _whose_landing(probe, landed, seen, known))
    elif expected.message and expected.message.casefold() not in (seen.text or "").casefold():
        text = "The row's message has changed, or another gate refuses first."
        yield Cause("wrong-message", EFFECT, text)
    elif landed and len(seen.hops) == 1:
        text = "Players arrive looking another way. Check `target_orientation` on the server."
        yield Cause("wrong-facing", EFFECT, text)


def _whose_landing(probe: Probe, landed: Position, seen: Observation, known: Knowledge) -> str:
    row, view = known.tables.teleports.get(probe.trigger), seen.view
    if view and view.center and (not view.target or view.target.distance_to(landed) > _SAME):
        return "The server's row does not lead there, so a script sent the bot."
    if row is None:
        return "The server's teleport row has this destination. Correct it there."
    if row.target.distance_to(landed) > _SAME:
        return "The running server's row differs from the given tables. Reload or correct it."
    return "The teleport row has this destination. Correct it there."
