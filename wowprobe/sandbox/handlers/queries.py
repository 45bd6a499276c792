"""The sandbox's answers about an entry: a creature, a game object or an item."""

from typing import Any

from wowprobe.protocol.messages.queries import NO_SUCH_ENTRY
from wowprobe.sandbox.player import Player


def _creature(player: Player, name: str, query: Any) -> None:
    for npc in player.realm.world.npcs.values():
        if npc.entry == query.entry:
            info = {"name": npc.name, "title": ""}
            player.send("SMSG_CREATURE_QUERY_RESPONSE", entry=npc.entry, info=info)
            return
    _no_such_entry(player, name, query)


def _no_such_entry(player: Player, name: str, query: Any) -> None:
    player.send(f"S{name[1:]}_RESPONSE", entry=query.entry | NO_SUCH_ENTRY)


HANDLERS = {
    "CMSG_CREATURE_QUERY": _creature,
    "CMSG_GAMEOBJECT_QUERY": _no_such_entry,
    "CMSG_ITEM_QUERY_SINGLE": _no_such_entry,
}
