"""The sandbox's flight masters. They serve both sides, and only a GM's cheat opens a path."""

from typing import Any

from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import flights, npcs

_OK, _NO_SUCH_PATH, _NO_MONEY, _TOO_FAR = 0, 2, 3, 4
_RANGE = 1000**0.5
"""Yards from the node, on the MaNGOS line."""


def _show_map(player: Player, name: str, request: Any) -> None:
    nodes, found = player.realm.world.geography.taxi_nodes, player.character.taxi_nodes
    if not (nodes and npcs.is_at_hand(player, request.guid, "flight master")):
        return
    node = min(nodes, key=lambda id: nodes[id].distance_to(player.position))
    if node not in found:
        found.add(node)
        player.send("SMSG_NEW_TAXI_PATH")
        return
    mask = sum(1 << id - 1 for id in (nodes if "taxi" in player.cheats else found))
    known = mask.to_bytes(4 * player.realm.build.pick(8, 16, 14), "little")
    player.send("SMSG_SHOWTAXINODES", shown=1, guid=request.guid, node=node, known=known)


def _activate(player: Player, name: str, request: Any) -> None:
    geography, who = player.realm.world.geography, player.character
    nodes, fare = geography.taxi_nodes, geography.fares.get((request.start, request.end))
    if not ("taxi" in player.cheats and npcs.is_at_hand(player, request.guid, "flight master")):
        return
    if not {request.start, request.end} <= nodes.keys():
        player.send("SMSG_ACTIVATETAXIREPLY", reason=_NO_SUCH_PATH)
    elif player.position.distance_to(nodes[request.start]) > _RANGE:
        player.send("SMSG_ACTIVATETAXIREPLY", reason=_TOO_FAR)
    elif fare is not None:
        player.send("SMSG_ACTIVATETAXIREPLY", reason=_OK if who.money >= fare else _NO_MONEY)
        if who.money >= fare:
            who.money -= fare
            flights.start(player, nodes[request.end])


HANDLERS = {"CMSG_TAXIQUERYAVAILABLENODES": _show_map, "CMSG_ACTIVATETAXI": _activate}
