"""The sandbox's one NPC, who stands where humans start."""

from typing import TYPE_CHECKING, Any

from wowprobe.position import Position
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.fields import update_fields
from wowprobe.protocol.messages.queries import NO_SUCH_ENTRY
from wowprobe.protocol.update_blocks import Block, ObjectType

if TYPE_CHECKING:
    from wowprobe.sandbox.player import Player

ENTRY = 90001
GUID = 0xF130 << 48 | ENTRY << 24 | 1
NAME = "Marshal Sandy"
PLACE = Position(0, -8947.0, -132.0, 83.5)
_REACH = 5.0
_TYPE_MASK = 1 << ObjectType.OBJECT | 1 << ObjectType.UNIT


def show_or_hide(player: "Player", yards: float) -> None:
    near = player.position.distance_to(PLACE) <= yards
    if near == player.sees_npc:
        return
    player.sees_npc = near
    at = update_fields(player.realm.build)
    fields = {
        at.guid: GUID & 0xFFFFFFFF,
        at.guid + 1: GUID >> 32,
        at.type: _TYPE_MASK,
        at.entry: ENTRY,
        at.health: 100,
        at.max_health: 100,
        at.level: 20,
        at.npc_flags: at.npc_roles["quest giver"],
    }
    shown = Block(blocks.CREATE, GUID, ObjectType.UNIT, player.placement(PLACE), fields)
    gone = Block(blocks.OUT_OF_RANGE, guids=(GUID,))
    player.send("SMSG_UPDATE_OBJECT", blocks=[shown if near else gone])


def is_at_hand(player: "Player", guid: int) -> bool:
    return guid == GUID and player.is_alive and player.position.distance_to(PLACE) <= _REACH


def _creature(player: "Player", name: str, query: Any) -> None:
    if query.entry == ENTRY:
        player.send(f"S{name[1:]}_RESPONSE", entry=ENTRY, info={"name": NAME, "title": ""})
    else:
        _no_such_entry(player, name, query)


def _no_such_entry(player: "Player", name: str, query: Any) -> None:
    player.send(f"S{name[1:]}_RESPONSE", entry=query.entry | NO_SUCH_ENTRY)


HANDLERS = {
    "CMSG_CREATURE_QUERY": _creature,
    "CMSG_GAMEOBJECT_QUERY": _no_such_entry,
    "CMSG_ITEM_QUERY_SINGLE": _no_such_entry,
}
