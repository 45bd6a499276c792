"""Why a server may ignore what the bot asks of an NPC, a game object or a corpse."""

from typing import TYPE_CHECKING

from wowprobe.client.requests import Refusals
from wowprobe.client.world.objects.kinds import Creature, GameObject
from wowprobe.client.world.objects.sight import REACH, Target, guid_of
from wowprobe.protocol.reasons import Reason

if TYPE_CHECKING:
    from wowprobe.client.world import World

NOTICE_REFUSES: Refusals = {"SMSG_NOTIFICATION": lambda notice: Reason(notice.text.rstrip(". "))}
"""For what a server turns down only in words on the screen, such as a level that is too low."""


def why_silent(world: "World", target: Target, role: str | None = None) -> str:
    """The likely reason, as the bot sees it; "" for none."""
    found = world.objects.get(guid_of(target))
    if found is None:
        return "it is not in sight"
    if isinstance(found, Creature | GameObject) and found.distance > REACH:
        return f"out of range ({found.distance:.1f} yd)"
    if role and isinstance(found, Creature) and role not in found.roles:
        return f"it is no {role}"
    return "" if world.me.is_alive or role == "spirit healer" else "the bot is dead"
