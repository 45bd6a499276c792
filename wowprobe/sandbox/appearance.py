"""What a client is told of a character, an item and an NPC, as update fields."""

from wowprobe.protocol.fields import DISHONORED_RANKS, Fields
from wowprobe.protocol.update_blocks import ObjectType
from wowprobe.sandbox.accounts import Character, Stack
from wowprobe.sandbox.world import Npc

ITEM = 0x40000000
"""The high word of an item's guid."""
_BACKPACK = 23
_UNIT_MASK = 1 << ObjectType.OBJECT | 1 << ObjectType.UNIT


def character_fields(who: Character, at: Fields) -> dict[int, int]:
    health = 40 + 20 * who.level
    fields = {
        at.guid: who.guid,
        at.type: _UNIT_MASK | 1 << ObjectType.PLAYER,
        at.health: int(who.corpse is not None) if who.is_dead else health,
        at.max_health: health,
        at.level: who.level,
        at.unit_bytes: who.race | who.class_ << 8 | who.gender << 16,
        at.unit_flags: who.unit_flags,
        at.player_flags: who.flags,
        at.xp: who.xp,
        at.money: who.money,
        at.player_bytes: who.action_bars << 16,
    }
    if who.rank_points:
        fields[at.rank] = (who.rank + DISHONORED_RANKS) << 24
    if who.auras:
        fields.update(zip(at.auras, who.auras, strict=False))
    for slot, (quest, state) in who.quests.items():
        fields |= at.quest_words(at.quests[slot], quest, state)
    if who.items or who.sold:
        for slot, stack in slots(who).items():
            fields |= {at.inventory + 2 * slot: stack.guid, at.inventory + 2 * slot + 1: ITEM}
    return fields


def slots(who: Character) -> dict[int, Stack]:
    """The backpack, and what can be bought back."""
    return dict(enumerate(who.stacks(), _BACKPACK)) | {
        slot: stack for slot, (stack, _) in who.sold.items()
    }


def item_fields(stack: Stack, at: Fields) -> dict[int, int]:
    return {at.guid: stack.guid, at.guid + 1: ITEM, at.entry: stack.entry, at.stack: stack.amount}


def npc_fields(npc: Npc, at: Fields) -> dict[int, int]:
    return {
        at.guid: npc.guid & 0xFFFFFFFF,
        at.guid + 1: npc.guid >> 32,
        at.type: _UNIT_MASK,
        at.entry: npc.entry,
        at.health: 100,
        at.max_health: 100,
        at.level: 20,
        at.npc_flags: at.npc_roles.get(npc.role, 0),
    }
