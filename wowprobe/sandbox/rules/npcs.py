"""Which NPC a player may deal with."""

from wowprobe.sandbox.player import Player

_REACH = 5.0


def is_at_hand(player: Player, guid: int, role: str) -> bool:
    npc = player.realm.world.npcs.get(guid)
    if npc is None or npc.role != role:
        return False
    return player.is_alive and player.position.distance_to(npc.position) <= _REACH
