"""The sandbox's gossip: menus, their texts, and the options and objects that lead elsewhere."""

from collections.abc import Mapping
from typing import Any

from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import npcs
from wowprobe.sandbox.rules.entry import travel
from wowprobe.sandbox.townsfolk import Page

_STOCK = "Greetings $N"


def _pages(player: Player, guid: int) -> Mapping[int, Page]:
    """Empty unless this is an NPC with gossip, within reach."""
    world = player.realm.world
    is_there = npcs.is_at_hand(player, guid, "gossip")
    return world.talkers[world.npcs[guid].entry].pages if is_there else {}


def _show(player: Player, guid: int, id: int) -> None:
    if (page := _pages(player, guid).get(id)) is None:
        return
    player.view.page = id
    options = [{"id": n, "text": text, "question": ""} for n, (text, _) in enumerate(page.options)]
    player.send(
        "SMSG_GOSSIP_MESSAGE", guid=guid, menu=id, text_id=page.text_id, options=options, quests=[]
    )


def _greet(player: Player, name: str, request: Any) -> None:
    _show(player, request.guid, next(iter(_pages(player, request.guid)), 0))


def _choose(player: Player, name: str, request: Any) -> None:
    page = _pages(player, request.guid).get(player.view.page)
    if page and request.option < len(page.options):
        _show(player, request.guid, page.options[request.option][1])
        if to := dict(page.teleports).get(request.option):
            travel(player, to)


def _use(player: Player, name: str, request: Any) -> None:
    if npcs.is_at_hand(player, request.guid, "object"):
        used = player.realm.world.npcs[request.guid]
        if used.leads_to and not used.ignores_clicks:
            travel(player, used.leads_to)


def _text(player: Player, name: str, query: Any) -> None:
    pages = (p for talker in player.realm.world.talkers.values() for p in talker.pages.values())
    words = next((page.text for page in pages if page.text_id == query.text_id), _STOCK)
    texts = [{"chance": float(n == 0), "male": words, "female": words} for n in range(8)]
    player.send("SMSG_NPC_TEXT_UPDATE", text_id=query.text_id, texts=texts)


HANDLERS = {
    "CMSG_GAMEOBJ_USE": _use,
    "CMSG_GOSSIP_HELLO": _greet,
    "CMSG_GOSSIP_SELECT_OPTION": _choose,
    "CMSG_NPC_TEXT_QUERY": _text,
}
