"""Running one probe on one account, from set-up to verdict."""

from wowprobe.errors import ActionError, ProtocolError
from wowprobe.probe.approach import plan_approach
from wowprobe.probe.attempt import observe
from wowprobe.probe.judge import judge, unmet, unprepared
from wowprobe.probe.model import Probe, Result
from wowprobe.probe.pilot import Pilot, SetupError
from wowprobe.probe.witness import server_view, stored_position

_IN_STEP = 1.0
"""Yards."""


async def run_probe(pilot: Pilot, mate: Pilot | None, probe: Probe, *, explain: bool) -> Result:
    """A ServerError passes through: what a lost connection means is for the sweep to say."""
    known = pilot.known
    volume = known.triggers.get(probe.trigger)
    assert volume is not None
    try:
        try:
            if mate is not None:
                await pilot.form_raid(mate)
            seen = await observe(pilot, probe, volume, plan_approach(volume, known.triggers))
            if seen.outcome == "silent" and judge(probe, seen, volume, known).status == "passed":
                await _check_in_step(pilot)
            if explain or unmet(probe, seen, known):
                seen.stored = None if seen.hops else await stored_position(pilot)
                seen.view = await server_view(pilot, probe.trigger)
        finally:
            if mate is not None:
                await pilot.leave_raid()
                mate.used_up = mate.used_up or pilot.used_up
    except SetupError as error:
        unreachable = error.code == "not-placed" and not probe.expectations
        by_hand = any(expected.source == "suite" for expected in probe.expectations)
        excused = error.by_design and (error.code == "already-resting" or not by_hand)
        status = "skipped" if excused or unreachable else "error"
        return unprepared(probe, status, error.code, str(error))  # type: ignore[arg-type]
    except ActionError as error:
        pilot.used_up = True
        return unprepared(probe, "error", "not-set-up", str(error))
    return judge(probe, seen, volume, known)


async def _check_in_step(pilot: Pilot) -> None:
    """A server that lost our moves, or waits for us to follow a teleport, is silent too."""
    stored, own = await stored_position(pilot), pilot.bot.position
    if stored is not None and stored.distance_to(own) > _IN_STEP:
        raise ProtocolError(
            f"The bot is at {own}, but the server has {stored}, so its silence shows nothing."
        )
