"""Running one probe on one account, from set-up to verdict."""

from collections.abc import Sequence
from dataclasses import replace

from wowprobe.checks.portals.attempt import observe
from wowprobe.checks.portals.floors import try_landing, way_in
from wowprobe.checks.portals.judge import judge, needs_server_view, unmet
from wowprobe.checks.portals.model import ENTER, Probe
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.checks.portals.server_view import server_view, stored_position
from wowprobe.checks.portals.tester import Tester
from wowprobe.errors import ProtocolError
from wowprobe.sweeping.worker import SetupError

_IN_STEP = 0.1
"""Yards."""


async def run_probe(
    tester: Tester, mates: Sequence[Tester], probe: Probe, *, explain: bool
) -> ProbeResult:
    """A ServerError passes through: what a lost connection means is for the sweep to say."""
    try:
        for mate in mates:
            await tester.form_raid(mate)
        result = await _try(tester, probe, explain)
        if result.met_limit:
            result = await _past_limit(tester, probe, explain) or result
        if result.status == "failed" and result.outcome == "silent":
            result = await _as_player(tester, probe, explain) or result
    except SetupError as error:
        unreachable = error.code == "not-placed" and not probe.expectations
        excused = error.by_design and (error.code == "already-resting" or not probe.is_by_hand)
        error.by_design = excused or unreachable
        raise
    if result.outcome == "refused" and result.status != "passed":
        tester.worker.used_up = (
            True  # cmangos may keep the teleport pending, and do it at the next `.gm on`
        )
    return result


async def _try(tester: Tester, probe: Probe, explain: bool) -> ProbeResult:
    known = tester.known
    volume = known.triggers.get(probe.trigger)
    assert volume is not None
    approach, remark = await way_in(volume, known)
    seen = await observe(tester, probe, volume, approach)
    seen.floor_remark = remark
    if wanted := next((e.landing for e in probe.expectations if e.landing), None):
        seen.take_landing(wanted)
    stands_there = seen.landed and seen.landed.distance_to(tester.bot.position) <= _IN_STEP
    if probe.case == ENTER and stands_there and not unmet(probe, seen, known):
        seen.landing = await try_landing(tester)
    if explain or needs_server_view(probe, seen, known):
        seen.stored = None if seen.hops else await stored_position(tester.worker)
        seen.view = await server_view(tester.worker, probe.trigger)
    result = judge(probe, seen, volume, known)
    if seen.outcome == "silent" and result.status == "passed":
        await _check_in_step(tester)
    return result


async def _past_limit(tester: Tester, probe: Probe, explain: bool) -> ProbeResult | None:
    """The limit of instances an hour stops no GM, and going back into one does not count."""
    row = tester.known.tables.teleports.get(probe.trigger)
    inside = row.target if row else next((e.landing for e in probe.expectations if e.landing), None)
    if inside is None:
        return None
    await tester.go(inside)
    return await _try(tester, probe, explain)


async def _as_player(tester: Tester, probe: Probe, explain: bool) -> ProbeResult | None:
    """A script may ignore a GM, and work for everybody else."""
    known = tester.known
    if not (probe.case == ENTER and probe.setup.gm and probe.trigger in known.tables.scripts):
        return None
    setup = replace(probe.setup, gm=False, level=probe.setup.level or known.build.max_level)
    result = await _try(tester, replace(probe, setup=setup), explain)
    return result if result.status == "passed" else None


async def _check_in_step(tester: Tester) -> None:
    """A server that lost our moves, or waits for us to follow a teleport, is silent too."""
    stored, own = await stored_position(tester.worker), tester.bot.position
    if stored is not None and stored.distance_to(own) > _IN_STEP:
        raise ProtocolError(
            f"The bot is at {own}, but the server has {stored}, so its silence shows nothing."
        )
