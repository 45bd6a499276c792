"""A player's quest log. Each quest is one to explore a trigger."""

from wowprobe.protocol.fields import QUEST_COMPLETE, update_fields
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.world import Offer


def terms(player: Player, quest: int) -> Offer:
    """Only the NPC's quests have needs and rewards."""
    return player.realm.world.offers.get(quest) or Offer(f"Quest {quest}")


def can_take(player: Player, quest: int) -> bool:
    who, offer = player.character, terms(player, quest)
    masks = ((offer.races, who.race), (offer.classes, who.class_))
    return (
        quest not in who.rewarded
        and who.level >= offer.level
        and all(not mask or mask >> number - 1 & 1 for mask, number in masks)
        and (offer.after is None or offer.after in who.rewarded)
    )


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
    who, offer = player.character, terms(player, quest)
    xp, money = offer.xp, offer.money
    for item, count in offer.items.items():
        who.add_items(item, count)
    remove(player, quest)
    who.rewarded.add(quest)
    who.xp += xp
    who.money += money
    player.send("SMSG_QUESTGIVER_QUEST_COMPLETE", quest=quest, xp=xp, money=money)
