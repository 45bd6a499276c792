"""A player's quest log. Each quest is one to explore a trigger."""

from wowprobe.protocol.fields import QUEST_COMPLETE, update_fields
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.world import QUEST

XP, MONEY = 100, 125
"""The reward of the NPC's quest. The others have none."""


def title(quest: int) -> str:
    return "Scout the mine" if quest == QUEST else f"Quest {quest}"


def add(player: Player, quest: int) -> None:
    log, slots = player.character.quests, range(len(update_fields(player.realm.build).quests))
    free = [slot for slot in slots if slot not in log]
    if not free:
        player.send("SMSG_QUESTLOG_FULL")
    elif player.character.quest_state(quest) is None:
        log[free[0]] = (quest, 0)


def remove(player: Player, quest: int) -> None:
    log = player.character.quests
    player.character.quests = {slot: line for slot, line in log.items() if line[0] != quest}


def complete(player: Player, quest: int) -> None:
    log = player.character.quests
    log.update({slot: (quest, QUEST_COMPLETE) for slot, line in log.items() if line[0] == quest})


def explore(player: Player, quest: int) -> None:
    """Credit comes once, and only to the living."""
    if player.is_alive and player.character.quest_state(quest) == 0:
        complete(player, quest)
        player.send("SMSG_QUESTUPDATE_COMPLETE", quest=quest)


def reward(player: Player, quest: int) -> None:
    who = player.character
    xp, money = (XP, MONEY) if quest == QUEST else (0, 0)
    remove(player, quest)
    who.rewarded.add(quest)
    who.xp += xp
    who.money += money
    player.send("SMSG_QUESTGIVER_QUEST_COMPLETE", quest=quest, xp=xp, money=money)
