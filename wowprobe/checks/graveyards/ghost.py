"""Having a bot die in an area, release, and look for a spirit healer."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from wowprobe.checks.graveyards.rules import SIGHT, Healer
from wowprobe.checks.graveyards.spots import Spots
from wowprobe.client.gm.sweeps import Whereabouts
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.objects.sight import REACH
from wowprobe.errors import IgnoredError
from wowprobe.position import Position
from wowprobe.sweeping.worker import SetupError, Worker

_POLL, _LONGEST_WAIT = 0.25, 3.0
"""Seconds. vmangos holds the teleport back until the ghost has acknowledged its new gait."""


class Trip(NamedTuple):
    died: Whereabouts
    arrived: Position | None
    """None if the ghost was left at its corpse."""
    is_lost: bool = False
    """Whether the server knows no area there. `died` then has that of the instance."""


async def die_in(worker: Worker, spots: Spots, area: int) -> Trip:
    with worker.setting_up("not-set-up"):
        if not worker.bot.me.is_alive:
            await worker.gm.revive()
        died = await _enter(worker, spots, area)
    if is_lost := not died.area:
        died = Whereabouts(died.position, area, area)
    return Trip(died, await _die(worker), is_lost)


async def haunt(worker: Worker, graveyard: Position) -> None:
    """Be a ghost there, wherever the server would send one."""
    with worker.setting_up("not-there", by_design=True):
        if not worker.bot.me.is_alive:
            await worker.gm.revive()
        await worker.gm.go(graveyard)
    await _die(worker)
    with worker.setting_up("not-there", by_design=True):
        await worker.gm.go(graveyard)


async def _die(worker: Worker) -> Position | None:
    """Where the ghost is moved to, if it is."""
    bot, controls = worker.bot, worker.controls
    with worker.setting_up("not-set-up"):
        await worker.gm.die()
    placed_at = controls.placed_at
    worker.note_action()
    await bot.death.release()
    deadline = controls.now() + _LONGEST_WAIT
    while controls.placed_at == placed_at and controls.now() < deadline:
        await asyncio.sleep(_POLL)
        await controls.settle()
    return None if controls.placed_at == placed_at else bot.position


async def _enter(worker: Worker, spots: Spots, area: int) -> Whereabouts:
    """The server's word on the area counts: it knows buildings, and may have other tiles."""
    reasons = []
    for spot in spots.of(area):
        try:
            await worker.gm.go(spot)
        except IgnoredError as error:
            reasons.append(str(error))
            continue
        here = await worker.gm.where()
        if area == here.area or (spots.is_instance(area) and here.zone in (area, 0)):
            return here
        reasons.append(f"For the server, {spot} is in area {here.area}.")
    raise SetupError("not-there", f"The bot cannot get into it. {reasons[0]}", by_design=True)


async def find_healer(worker: Worker, expected: Sequence[Healer]) -> Creature | None:
    """Stand beside one, out of GM mode, which shows what a ghost cannot see."""
    graveyard = worker.bot.position
    await worker.gm.set_mode(False)
    for place in (graveyard, *(healer.spawn.position for healer in expected)):
        if place is not graveyard:  # a server may show less than the usual distance
            await worker.gm.go(place, gm=False)
        await worker.bot.barrier()
        if not _nearest(worker, graveyard):
            await worker.bot.barrier()
        if (found := _nearest(worker, graveyard)) and found.position:
            if found.distance > REACH - 1:
                await worker.gm.go(found.position, gm=False)
            return found
    return None


def _nearest(worker: Worker, graveyard: Position) -> Creature | None:
    healers = (
        each
        for each in worker.bot.objects.nearby("creature")
        if isinstance(each, Creature) and "spirit healer" in each.roles
        if each.position and each.position.distance_to(graveyard) <= SIGHT
    )
    return next(healers, None)
