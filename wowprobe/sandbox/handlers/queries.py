"""The sandbox's answers about an entry: a creature, a game object or an item."""

from typing import Any

from wowprobe.protocol.messages.queries import NO_SUCH_ENTRY
from wowprobe.sandbox.player import Player

_TRADE_GOODS = 7
_ANYONE = 0xFFFFFFFF


def _creature(player: Player, name: str, query: Any) -> None:
    for npc in player.realm.world.npcs.values():
        if npc.entry == query.entry:
            info = {"name": npc.name, "title": ""}
            player.send("SMSG_CREATURE_QUERY_RESPONSE", entry=npc.entry, info=info)
            return
    _no_such_entry(player, name, query)


def _item(player: Player, name: str, query: Any) -> None:
    if (ware := player.realm.world.ware(query.entry)) is None:
        _no_such_entry(player, name, query)
        return
    build = player.realm.build
    info = {
        "class_": _TRADE_GOODS,
        "sound": -1,
        "name": ware.name,
        "buy_price": ware.price,
        "sell_price": ware.sell_price,
        "classes": _ANYONE,
        "races": _ANYONE,
        "stack": 200,
        "stats": [{"kind": 0, "value": 0}] * build.pick(10, 10, 0),
        "damages": [{"least": 0, "most": 0, "school": 0}] * build.pick(5, 5, 2),
        "spells": [{"charges": 0, "cooldown": -1}] * 5,
        "description": "",
        **dict.fromkeys(("flags2", "armor", "range", "bonding"), 0),
    }
    player.send("SMSG_ITEM_QUERY_SINGLE_RESPONSE", entry=ware.item, info=info)


def _no_such_entry(player: Player, name: str, query: Any) -> None:
    player.send(f"S{name[1:]}_RESPONSE", entry=query.entry | NO_SUCH_ENTRY)


HANDLERS = {
    "CMSG_CREATURE_QUERY": _creature,
    "CMSG_GAMEOBJECT_QUERY": _no_such_entry,
    "CMSG_ITEM_QUERY_SINGLE": _item,
}
