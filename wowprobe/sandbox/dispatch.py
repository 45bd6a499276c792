"""Which function handles which message of a player in the world, and from which queue."""

from collections.abc import Callable
from typing import Any

from wowprobe.errors import ProtocolError
from wowprobe.protocol.codec import Message
from wowprobe.sandbox.handlers import (
    chat,
    death,
    gossip,
    groups,
    movement,
    queries,
    quests,
    session,
    taxis,
    trainers,
    triggers,
    vendors,
)
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import entry
from wowprobe.sandbox.state import Queue

HANDLERS: dict[str, Callable[[Player, str, Any], None]] = {
    **movement.HANDLERS,
    **chat.HANDLERS,
    **triggers.HANDLERS,
    **session.HANDLERS,
    **queries.HANDLERS,
    **quests.HANDLERS,
    **death.HANDLERS,
    **groups.HANDLERS,
    **taxis.HANDLERS,
    **vendors.HANDLERS,
    **trainers.HANDLERS,
    **gossip.HANDLERS,
}
_WORLDPORT = "MSG_MOVE_WORLDPORT_ACK"
_MOVEMENT = frozenset((*movement.HANDLERS, "CMSG_ATTACKSWING"))
_WORLD = frozenset((*groups.HANDLERS, "CMSG_REQUEST_RAID_INFO"))


def enqueue(player: Player, message: Message, body: bytes) -> None:
    name, realm, session = message.name, player.realm, player.connection
    if name not in HANDLERS and name != _WORLDPORT:
        return
    if not realm.behaviour.timing.several_queues:
        session.map_queue.append((message, body))
    elif name in _MOVEMENT:
        session.movement_queue.append((message, body))
    elif name in _WORLD:
        session.world_queue.append((message, body))
    elif name == _WORLDPORT:
        realm.later(player.finish_transfer)
    else:
        session.map_queue.append((message, body))
    realm.wake(player)


def work_off(player: Player, queue: Queue) -> None:
    """Between maps, messages are dropped."""
    while queue:
        message, body = queue.popleft()
        if message.name == _WORLDPORT:
            player.finish_transfer()
        elif player.in_world:
            _handle(player, message, body)
            entry.retry_held_teleport(player)


def work_off_map(player: Player, *, losing: bool) -> None:
    """The two queues that a vmangos map reads. Between maps, messages stay in them."""
    queues = (player.connection.movement_queue, player.connection.map_queue)
    if losing and player.just_entered:
        player.connection.movement_queue.clear()
    player.just_entered = False
    for queue in reversed(queues) if losing else queues:
        while queue and player.in_world:
            _handle(player, *queue.popleft())


def _handle(player: Player, message: Message, body: bytes) -> None:
    try:
        fields = message.decode(body)
    except ProtocolError:
        return
    HANDLERS[message.name](player, message.name, fields)
