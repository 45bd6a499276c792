"""Running one probe on one account, from set-up to verdict."""

from wowprobe.errors import ActionError
from wowprobe.probe.approach import plan_approach
from wowprobe.probe.attempt import observe
from wowprobe.probe.judge import judge, unmet, unprepared
from wowprobe.probe.model import Probe, Result
from wowprobe.probe.pilot import Pilot, SetupError
from wowprobe.probe.witness import server_view, stored_position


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
            if explain or unmet(probe, seen, known):
                seen.stored = None if seen.hops else await stored_position(pilot)
                seen.view = await server_view(pilot, probe.trigger)
        finally:
            if mate is not None:
                await pilot.leave_raid()
                mate.used_up = mate.used_up or pilot.used_up
    except SetupError as error:
        unreachable = error.code == "not-placed" and not probe.expectations
        status = "skipped" if error.by_design or unreachable else "error"
        return unprepared(probe, status, error.code, str(error))  # type: ignore[arg-type]
    except ActionError as error:
        pilot.used_up = True
        return unprepared(probe, "error", "not-set-up", str(error))
    return judge(probe, seen, volume, known)
