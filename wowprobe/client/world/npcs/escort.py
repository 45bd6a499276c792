"""Keeping up with an NPC, and defending it, until its quest is over."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from wowprobe.client.requests import cannot, refused
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.errors import ActionError, DeadlineError, IgnoredError
from wowprobe.protocol.reasons import Reason

if TYPE_CHECKING:
    from wowprobe.client.world import World

_NEAR, _FAR = 3.0, 8.0
"""Yards: how close the bot comes, and how far it lets the NPC get ahead."""
_GLANCE, _STRETCH = 0.25, 5.0
"""Seconds: between two looks around, and the longest walk between two looks at the quest."""


async def escort(world: "World", npc: Target, quest: int, *, defend: bool, timeout: float) -> None:
    """Returns once the quest, which is in the log, is complete."""
    session, guid = world.session, guid_of(npc)
    doing = f"escort {world.objects.seen(npc, 'escort')} for quest {quest}"
    seen_at = started = session.now()
    while True:
        line, ward = world.quests.log.get(quest), world.objects.get(guid)
        if line is None:
            raise cannot(doing, "the quest has left the log")
        if line.failed:
            died = isinstance(ward, Creature) and not ward.is_alive
            raise refused(doing, Reason("it died" if died else "the quest has failed"))
        if line.complete:
            return
        if not world.me.is_alive:
            raise cannot(doing, "the bot is dead")
        if (left := started + timeout - session.now()) <= 0:
            where = f"It is at {ward.position}" if ward else "It is out of sight"
            raise DeadlineError(f"Waited {timeout:g} s to {doing}. {where}.")
        if isinstance(ward, Creature) and ward.is_alive:
            with suppress(ActionError):  # one has died, gone or run off: look again
                if defend and (foe := _nearest_foe(world, guid)):
                    await world.combat.kill(foe, timeout=left)
                elif ward.distance > _FAR:
                    await _catch_up(world, ward, defend=defend)
            seen_at = session.now()
        elif session.now() > seen_at + session.timeout:  # a script may end the quest a bit later
            gone = "died" if ward else "went out of sight"
            raise IgnoredError(f"Cannot {doing}: it {gone}, and the quest did not end.")
        await session.sleep(_GLANCE)


async def _catch_up(world: "World", ward: Creature, *, defend: bool) -> None:
    """It may stay ahead for its whole way, so a fight breaks the walk off, and so does time."""
    session = world.session
    walk = asyncio.create_task(world.objects.walk_to(ward, within=_NEAR))
    until = session.now() + _STRETCH
    try:
        while not walk.done() and session.now() < until:
            if defend and _nearest_foe(world, ward.guid):
                break
            await session.wait_on(walk, _GLANCE)
    finally:
        walk.cancel()
        await asyncio.wait([walk])
        error = None if walk.cancelled() else walk.exception()
    if error is not None:
        raise error


def _nearest_foe(world: "World", ward: int) -> Creature | None:
    """Of those that are fighting the NPC or the bot."""
    for unit in world.objects.nearby("creature", alive=True):
        if not isinstance(unit, Creature) or unit.guid == ward:
            continue
        if unit.in_combat and unit.target_guid in (ward, world.guid):
            return unit
    return None
