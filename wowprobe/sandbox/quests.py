"""The sandbox's quests. Each is one to explore a trigger; the NPC gives and takes its own."""

from typing import Any

from wowprobe.protocol import reasons
from wowprobe.protocol.fields import QUEST_COMPLETE, update_fields
from wowprobe.protocol.messages.quests import marks
from wowprobe.sandbox import npc
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.world import QUEST

_TITLE, _SUMMARY = "Scout the mine", "Walk into the mine, then report back."
_XP, _MONEY = 100, 125


def exists(player: Player, quest: int) -> bool:
    return quest in player.realm.world.quests


def add(player: Player, quest: int) -> None:
    log, slots = player.character.quests, range(len(update_fields(player.realm.build).quests))
    free = [slot for slot in slots if slot not in log]
    if not free:
        player.send("SMSG_QUESTLOG_FULL")
    elif _state(player, quest) is None:
        log[free[0]] = (quest, 0)


def remove(player: Player, quest: int) -> None:
    log = player.character.quests
    player.character.quests = {slot: line for slot, line in log.items() if line[0] != quest}


def explore(player: Player, quest: int) -> None:
    """Credit comes once, and only to the living."""
    log = player.character.quests
    for slot, line in log.items():
        if line == (quest, 0) and player.is_alive:
            log[slot] = (quest, QUEST_COMPLETE)
            player.send("SMSG_QUESTUPDATE_COMPLETE", quest=quest)


def _state(player: Player, quest: int) -> int | None:
    return dict(player.character.quests.values()).get(quest)


def _mark(player: Player) -> str:
    state = _state(player, QUEST)
    if state is not None:
        return "complete" if state else "incomplete"
    return "available" if exists(player, QUEST) and not player.character.rewarded else "none"


def _send(player: Player, name: str, **fields: Any) -> None:
    about = {"guid": npc.GUID, "quest": QUEST, "title": _TITLE, "text": _SUMMARY}
    player.send(f"SMSG_QUESTGIVER_{name}", **about, **fields)


def _query(player: Player, name: str, query: Any) -> None:
    if exists(player, quest := query.entry):
        own = quest == QUEST
        texts = {"title": _TITLE if own else f"Quest {quest}", "summary": _SUMMARY * own}
        reward = {"level": 1, "money": _MONEY * own}
        player.send("SMSG_QUEST_QUERY_RESPONSE", entry=quest, story="", **texts, **reward)


def _status(player: Player, name: str, query: Any) -> None:
    if query.guid == npc.GUID and player.sees_npc:
        _send(player, "STATUS", status=marks(player.realm.build).index(_mark(player)))


def _hello(player: Player, name: str, hello: Any) -> None:
    if not npc.is_at_hand(player, hello.guid):
        return
    if _mark(player) == "available":
        _send(player, "QUEST_DETAILS", summary=_SUMMARY)
    elif _mark(player) == "none":
        _send(player, "QUEST_LIST", quests=[])
    else:
        _show_progress(player)


def _show_progress(player: Player) -> None:
    if _mark(player) == "complete":
        _send(player, "OFFER_REWARD", choices=[], rewards=[], money=_MONEY)
    else:
        _send(player, "REQUEST_ITEMS", wanted=[], completable=0)


def _deal(player: Player, name: str, request: Any) -> None:
    if not (npc.is_at_hand(player, request.guid) and request.quest == QUEST):
        return
    mark = _mark(player)
    if name == "CMSG_QUESTGIVER_QUERY_QUEST":
        _send(player, "QUEST_DETAILS", summary=_SUMMARY)
    elif name == "CMSG_QUESTGIVER_ACCEPT_QUEST":
        if mark == "available":
            add(player, QUEST)
        else:
            reason = reasons.QUEST.code(player.realm.build, "it is in the log already")
            _send(player, "QUEST_INVALID", reason=reason if mark != "none" else 0)
    elif name == "CMSG_QUESTGIVER_CHOOSE_REWARD" and mark == "complete":
        remove(player, QUEST)
        player.character.rewarded = True
        player.character.money += _MONEY
        player.character.xp += _XP
        _send(player, "QUEST_COMPLETE", xp=_XP, money=_MONEY)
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
