"""Which function handles which message of a player in the world, and from which queue."""

from collections.abc import Callable
from typing import Any

from wowprobe.sandbox import chat, death, groups, movement, npc, portals, quests, session
from wowprobe.sandbox.player import Player

MOVEMENT = frozenset(movement.HANDLERS)
HANDLERS: dict[str, Callable[[Player, str, Any], None]] = {
    **movement.HANDLERS,
    **chat.HANDLERS,
    **portals.HANDLERS,
    **session.HANDLERS,
    **npc.HANDLERS,
    **quests.HANDLERS,
    **death.HANDLERS,
    **groups.HANDLERS,
}
