"""The sandbox's quest giver, who gives and takes the world's offers."""

from typing import Any

from wowprobe.protocol import reasons
from wowprobe.protocol.messages.quests import marks
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import npcs, quests
from wowprobe.sandbox.world import QUEST_GIVER

_SUMMARY = "Walk into the mine, then report back."


def _mark(player: Player, quest: int) -> str:
    state = player.character.quest_state(quest)
    if state is not None:
        return "complete" if state else "incomplete"
    is_open = player.realm.world.has_quest(quest) and quests.can_take(player, quest)
    return "available" if is_open else "none"


def _listed(player: Player) -> list[int]:
    return [quest for quest in player.realm.world.offers if _mark(player, quest) != "none"]


def _send(player: Player, name: str, quest: int = 0, **fields: Any) -> None:
    texts = {"title": quests.terms(player, quest).title, "text": _SUMMARY}
    player.send(f"SMSG_QUESTGIVER_{name}", guid=QUEST_GIVER.guid, quest=quest, **texts, **fields)


def _query(player: Player, name: str, query: Any) -> None:
    if player.realm.world.has_quest(quest := query.entry):
        offer = quests.terms(player, quest)
        summary = _SUMMARY if quest in player.realm.world.offers else ""
        texts, reward = {"title": offer.title, "summary": summary}, {"money": offer.money}
        player.send("SMSG_QUEST_QUERY_RESPONSE", entry=quest, story="", level=1, **texts, **reward)


def _status(player: Player, name: str, query: Any) -> None:
    if query.guid == QUEST_GIVER.guid and query.guid in player.view.npcs:
        mark = next((_mark(player, quest) for quest in _listed(player)), "none")
        _send(player, "STATUS", status=marks(player.realm.build).index(mark))


def _hello(player: Player, name: str, hello: Any) -> None:
    if not npcs.is_at_hand(player, hello.guid, QUEST_GIVER.role):
        return
    listed = _listed(player)
    if len(listed) != 1:
        titles = {quest: quests.terms(player, quest).title for quest in listed}
        rows = [
            {"quest": id, "icon": 0, "level": 1, "title": title} for id, title in titles.items()
        ]
        _send(player, "QUEST_LIST", quests=rows)
    elif _mark(player, listed[0]) == "available":
        _send(player, "QUEST_DETAILS", listed[0], summary=_SUMMARY)
    else:
        _show_progress(player, listed[0])


def _show_progress(player: Player, quest: int) -> None:
    if _mark(player, quest) == "complete":
        money = quests.terms(player, quest).money
        _send(player, "OFFER_REWARD", quest, choices=[], rewards=[], money=money)
    else:
        _send(player, "REQUEST_ITEMS", quest, wanted=[], completable=0)


def _deal(player: Player, name: str, request: Any) -> None:
    quest, offers = request.quest, player.realm.world.offers
    if not (npcs.is_at_hand(player, request.guid, QUEST_GIVER.role) and quest in offers):
        return
    mark = _mark(player, quest)
    if name == "CMSG_QUESTGIVER_QUERY_QUEST":
        _send(player, "QUEST_DETAILS", quest, summary=_SUMMARY)
    elif name == "CMSG_QUESTGIVER_ACCEPT_QUEST":
        if mark == "available":
            quests.add(player, quest)
        else:
            reason = reasons.QUEST.code(player.realm.build, "it is in the log already")
            _send(player, "QUEST_INVALID", reason=reason if mark != "none" else 0)
    elif name == "CMSG_QUESTGIVER_CHOOSE_REWARD" and mark == "complete":
        quests.reward(player, quest)
    else:
        _show_progress(player, quest)


def _abandon(player: Player, name: str, request: Any) -> None:
    player.character.quests.pop(request.slot, None)


_DEALS = ("QUERY_QUEST", "ACCEPT_QUEST", "COMPLETE_QUEST", "REQUEST_REWARD", "CHOOSE_REWARD")
HANDLERS = {
    "CMSG_QUEST_QUERY": _query,
    "CMSG_QUESTGIVER_STATUS_QUERY": _status,
    "CMSG_QUESTGIVER_HELLO": _hello,
    "CMSG_QUESTLOG_REMOVE_QUEST": _abandon,
    **{f"CMSG_QUESTGIVER_{deal}": _deal for deal in _DEALS},
}
