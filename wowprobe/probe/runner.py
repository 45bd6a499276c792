"""Running one probe on one account, from set-up to verdict."""

from dataclasses import replace

from wowprobe.errors import ActionError, ProtocolError
from wowprobe.probe.approach import plan_approach
from wowprobe.probe.attempt import observe
from wowprobe.probe.judge import judge, needs_server_view, unprepared
from wowprobe.probe.model import ENTER, Probe, Result, Status
from wowprobe.probe.pilot import Pilot, SetupError
from wowprobe.probe.witness import server_view, stored_position

_IN_STEP = 0.1
"""Yards."""


async def run_probe(pilot: Pilot, mate: Pilot | None, probe: Probe, *, explain: bool) -> Result:
    """A ServerError passes through: what a lost connection means is for the sweep to say."""
    try:
        if mate is not None:
            await pilot.form_raid(mate)
        result = await _try(pilot, probe, explain)
        if result.sighting and result.sighting.refusal == "instance-limit":
            result = await _past_limit(pilot, probe, explain) or result
        if result.status == "failed" and result.outcome == "silent":
            result = await _as_player(pilot, probe, explain) or result
    except SetupError as error:
        unreachable = error.code == "not-placed" and not probe.expectations
        by_hand = any(expected.source == "suite" for expected in probe.expectations)
        excused = error.by_design and (error.code == "already-resting" or not by_hand)
        status: Status = "skipped" if excused or unreachable else "error"
        pilot.used_up = pilot.used_up or status == "error"
        return unprepared(probe, status, error.code, str(error))
    except ActionError as error:
        for each in filter(None, (pilot, mate)):
            each.used_up = True
        return unprepared(probe, "error", "not-set-up", str(error))
    if result.outcome == "refused" and result.status != "passed":
        pilot.used_up = (
            True  # cmangos may keep the teleport pending, and do it at the next `.gm on`
        )
    return result


async def _try(pilot: Pilot, probe: Probe, explain: bool) -> Result:
    known = pilot.known
    volume = known.triggers.get(probe.trigger)
    assert volume is not None
    seen = await observe(pilot, probe, volume, plan_approach(volume, known.triggers))
    if wanted := next((e.landing for e in probe.expectations if e.landing), None):
        seen.take_landing(wanted)
    if explain or needs_server_view(probe, seen, known):
        seen.stored = None if seen.hops else await stored_position(pilot)
        seen.view = await server_view(pilot, probe.trigger)
    result = judge(probe, seen, volume, known)
    if seen.outcome == "silent" and result.status == "passed":
        await _check_in_step(pilot)
    return result


async def _past_limit(pilot: Pilot, probe: Probe, explain: bool) -> Result | None:
    """The limit of instances an hour stops no GM, and going back into one does not count."""
    row = pilot.known.tables.teleports.get(probe.trigger)
    inside = row.target if row else next((e.landing for e in probe.expectations if e.landing), None)
    if inside is None:
        return None
    await pilot.go(inside)
    return await _try(pilot, probe, explain)


async def _as_player(pilot: Pilot, probe: Probe, explain: bool) -> Result | None:
    """A script may ignore a GM, and work for everybody else."""
    known = pilot.known
    if not (probe.case == ENTER and probe.setup.gm and probe.trigger in known.tables.scripts):
        return None
    setup = replace(probe.setup, gm=False, level=probe.setup.level or known.build.max_level)
    result = await _try(pilot, replace(probe, setup=setup), explain)
    return result if result.status == "passed" else None


async def _check_in_step(pilot: Pilot) -> None:
    """A server that lost our moves, or waits for us to follow a teleport, is silent too."""
    stored, own = await stored_position(pilot), pilot.bot.position
    if stored is not None and stored.distance_to(own) > _IN_STEP:
        raise ProtocolError(
            f"The bot is at {own}, but the server has {stored}, so its silence shows nothing."
        )
