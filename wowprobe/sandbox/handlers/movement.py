"""The sandbox's movement queue."""

from collections.abc import Callable
from typing import Any

from wowprobe.position import WORLD_EDGE, Position
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.protocol.movement_info import MovementInfo, info_writer, move_flags
from wowprobe.protocol.wire import pack_guid
from wowprobe.sandbox.player import Player, broadcast

_LONGEST_HOP = 15.0
"""Yards beyond what its speed allows, past which an ordinary player is put back."""


def _move(player: Player, name: str, move: Any) -> None:
    info, here = move.info, player.position
    if not player.is_mover or player.near_teleport is not None:
        return
    if player.realm.build.moves_name_mover and move.guid != player.guid:
        return
    if not (abs(info.x) < WORLD_EDGE and abs(info.y) < WORLD_EDGE and abs(info.z) < 400_000):
        return
    to = Position(here.map, info.x, info.y, info.z, info.facing)
    if not player.account.security and player.realm.behaviour.sessions.corrects_hops:
        allowed = player.speed * min(player.realm.loop.time() - player.moved_at, 1.0)
        if here.distance_to(to) > allowed + _LONGEST_HOP:
            player.send("MSG_MOVE_HEARTBEAT", guid=player.guid, info=player.info())
            return
    player.relocate(to)
    if player.sees:
        _relay(player, name, info)


def _relay(player: Player, name: str, info: MovementInfo) -> None:
    """Pass a move on to those who see the player. Most have no optional part, and go quickly."""
    build = player.realm.build
    if any(info[7:]) or info.flags2 or info.flags & ~move_flags(build).forward:
        broadcast(player.sees, name, guid=player.guid, info=info)
        return
    opcode = player.realm.codec.server[name].opcode
    body = pack_guid(player.guid) + info_writer(build)(info.flags, *info[2:7])
    for other in player.sees:
        other.connection.write(opcode, body)


def _take_control(player: Player, name: str, request: Any) -> None:
    player.is_mover = request.guid == player.guid


def _finish_teleport(player: Player, name: str, ack: Any) -> None:
    if not player.is_mover and player.realm.behaviour.sessions.acks_need_active_mover:
        return
    if player.near_teleport is not None and ack.guid == player.guid:
        player.finish_near_teleport(player.near_teleport)
        _relay(player, "MSG_MOVE_TELEPORT", player.info())


HANDLERS: dict[str, Callable[[Player, str, Any], None]] = {
    **dict.fromkeys(MOVES, _move),
    "CMSG_SET_ACTIVE_MOVER": _take_control,
    "MSG_MOVE_TELEPORT_ACK": _finish_teleport,
}
