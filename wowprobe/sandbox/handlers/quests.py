"""The sandbox's quest giver, who gives and takes one quest."""

from typing import Any

from wowprobe.protocol import reasons
from wowprobe.protocol.messages.quests import marks
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import npcs, quests
from wowprobe.sandbox.world import QUEST, QUEST_GIVER

_SUMMARY = "Walk into the mine, then report back."


def _mark(player: Player) -> str:
    state = player.character.quest_state(QUEST)
    if state is not None:
        return "complete" if state else "incomplete"
    is_open = player.realm.world.has_quest(QUEST) and QUEST not in player.character.rewarded
    return "available" if is_open else "none"


def _send(player: Player, name: str, **fields: Any) -> None:
    about = {
        "guid": QUEST_GIVER.guid,
        "quest": QUEST,
        "title": quests.title(QUEST),
        "text": _SUMMARY,
    }
    player.send(f"SMSG_QUESTGIVER_{name}", **about, **fields)


def _query(player: Player, name: str, query: Any) -> None:
    if player.realm.world.has_quest(quest := query.entry):
        summary, money = (_SUMMARY, quests.MONEY) if quest == QUEST else ("", 0)
        texts = {"title": quests.title(quest), "summary": summary}
        reward = {"level": 1, "money": money}
        player.send("SMSG_QUEST_QUERY_RESPONSE", entry=quest, story="", **texts, **reward)


def _status(player: Player, name: str, query: Any) -> None:
    if query.guid == QUEST_GIVER.guid and query.guid in player.view.npcs:
        _send(player, "STATUS", status=marks(player.realm.build).index(_mark(player)))


def _hello(player: Player, name: str, hello: Any) -> None:
    if not npcs.is_at_hand(player, hello.guid, QUEST_GIVER.role):
        return
    if _mark(player) == "available":
        _send(player, "QUEST_DETAILS", summary=_SUMMARY)
    elif _mark(player) == "none":
        _send(player, "QUEST_LIST", quests=[])
    else:
        _show_progress(player)


def _show_progress(player: Player) -> None:
    if _mark(player) == "complete":
        _send(player, "OFFER_REWARD", choices=[], rewards=[], money=quests.MONEY)
    else:
        _send(player, "REQUEST_ITEMS", wanted=[], completable=0)


def _deal(player: Player, name: str, request: Any) -> None:
    if not (npcs.is_at_hand(player, request.guid, QUEST_GIVER.role) and request.quest == QUEST):
        return
    mark = _mark(player)
    if name == "CMSG_QUESTGIVER_QUERY_QUEST":
        _send(player, "QUEST_DETAILS", summary=_SUMMARY)
    elif name == "CMSG_QUESTGIVER_ACCEPT_QUEST":
        if mark == "available":
            quests.add(player, QUEST)
        else:
            reason = reasons.QUEST.code(player.realm.build, "it is in the log already")
            _send(player, "QUEST_INVALID", reason=reason if mark != "none" else 0)
    elif name == "CMSG_QUESTGIVER_CHOOSE_REWARD" and mark == "complete":
        quests.reward(player, QUEST)
    else:
        _show_progress(player)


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
