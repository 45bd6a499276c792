"""Carrying a player through the air, in a straight line."""

from wowprobe.position import Position
from wowprobe.sandbox.player import Player

_ON_TAXI = 0x100000
_SPEED = 32.0


def start(player: Player, to: Position) -> None:
    def land() -> None:
        end(player)
        player.relocate(to)

    seconds = player.position.distance_to(to) / _SPEED
    route = {"duration_ms": int(seconds * 1000), "size": 1, "end": to.point, "offsets": []}
    player.character.unit_flags |= _ON_TAXI
    player.send(
        "SMSG_MONSTER_MOVE", guid=player.guid, start=player.position.point, id=1, route=route
    )
    player.start_timer("flight", seconds, land)


def end(player: Player) -> None:
    player.stop_timer("flight")
    player.character.unit_flags &= ~_ON_TAXI
