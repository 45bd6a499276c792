"""Coming back to life, and the way to a corpse."""

from wowprobe.protocol.fields import PLAYER_GHOST
from wowprobe.sandbox.player import Player


def revive(player: Player) -> None:
    player.character.is_dead, player.character.corpse = False, None
    player.set_flag(PLAYER_GHOST, False)


def revive_for(player: Player, map: int) -> None:
    """Revive a ghost whose corpse is on this map."""
    if (corpse := player.character.corpse) is not None and corpse.map == map:
        revive(player)


def way_to_corpse(player: Player) -> list[int]:
    """The instance that holds the player's corpse, then those that it is entered from."""
    world, corpse = player.realm.world, player.character.corpse
    way: list[int] = []
    map = corpse.map if corpse else 0
    while world.is_instance(map) and map not in way:
        way.append(map)
        map = world.maps[map].parent
    return way
