"""The inventory, and loot. A place is a bag and a slot; the player's own slots are bag 255."""

from construct import PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.messages.spells import cast_targets
from wowprobe.protocol.wire import GUID, I32, REST, U8, U32, Raw, Tail, When, only, words, zero

OWN_SLOTS = 255
VOTES = ("pass", "need", "greed", "disenchant")


def _declare_shared_loot(m: Codec, b: Build) -> None:
    """A roll's guid is the corpse's. In 12340 it is one of its own, and 0 in votes and wins."""
    wrath = b.pick(False, False, True)
    guid, slot, player, rest = "guid" / GUID, "slot" / U32, "player" / GUID, "rest" / REST
    item, die = ("entry" / U32, "suffix" / Raw(8)), ("number" / U8, "vote" / U8)
    m.server(
        "SMSG_LOOT_START_ROLL",
        0x2A1,
        guid,
        *only(wrath, "map" / U32),
        slot,
        *item,
        *only(wrath, "count" / U32),
        "left_ms" / U32,
        "votes" / Tail(U8),
    )
    m.client("CMSG_LOOT_ROLL", 0x2A0, guid, slot, "vote" / U8)
    m.server("SMSG_LOOT_ROLL", 0x2A2, guid, slot, player, *item, *die, rest)
    m.server("SMSG_LOOT_ROLL_WON", 0x29F, guid, slot, *item, player, *die)
    m.server("SMSG_LOOT_ALL_PASSED", 0x29E, guid, slot, *item)
    m.client("CMSG_LOOT_MASTER_GIVE", 0x2A3, guid, "slot" / U8, player)
    m.server("SMSG_LOOT_MASTER_LIST", 0x2A4, "players" / PrefixedArray(U8, GUID))


def declare(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    place, to = ("bag" / U8, "slot" / U8), ("to_bag" / U8, "to_slot" / U8)
    m.client("CMSG_AUTOEQUIP_ITEM", 0x10A, *place)
    m.client("CMSG_AUTOSTORE_BAG_ITEM", 0x10B, *place, to[0])
    m.client("CMSG_SWAP_ITEM", 0x10C, *to, *place)
    m.client("CMSG_SWAP_INV_ITEM", 0x10D, *((to[1], place[1]) if wrath else (place[1], to[1])))
    m.client("CMSG_SPLIT_ITEM", 0x10E, *place, *to, "count" / b.pick(U8, U8, U32))
    m.client("CMSG_DESTROYITEM", 0x111, *place, "count" / U8, "unknown" / Raw(3))
    m.client("CMSG_SET_AMMO", 0x268, "entry" / U32)
    index, count, item = "spell_index" / U8, "cast_count" / zero(U8), "item" / GUID
    use = b.pick(
        (index,),
        (index, count, item),
        (count, "spell" / U32, item, "glyph" / zero(U32), "flags" / zero(U8)),
    )
    m.client("CMSG_USE_ITEM", 0x0AB, *place, *use, "targets" / cast_targets(b))
    m.server("SMSG_INVENTORY_CHANGE_FAILURE", 0x112, "reason" / U8, "rest" / REST)
    m.server(
        "SMSG_ITEM_PUSH_RESULT",
        0x166,
        "guid" / GUID,
        *words("from_npc created shown"),
        "bag" / zero(U8),
        *words("slot entry suffix"),
        "property" / zero(I32),
        "count" / U32,
        *only(b.expansion, "total" / zero(U32)),
    )

    m.client("CMSG_LOOT", 0x15D, "guid" / GUID)
    m.client("CMSG_OPEN_ITEM", 0x0AC, *place)
    m.client("CMSG_LOOT_MONEY", 0x15E)
    m.client("CMSG_AUTOSTORE_LOOT_ITEM", 0x108, "slot" / U8)
    m.client("CMSG_LOOT_RELEASE", 0x15F, "guid" / GUID)
    drop = Struct("slot" / U8, *words("entry count display suffix property"), "access" / U8)
    m.server(
        "SMSG_LOOT_RESPONSE",
        0x160,
        "guid" / GUID,
        "kind" / U8,
        "reason" / When(lambda loot: not loot.kind, U8),
        "money" / When(lambda loot: loot.kind, U32),
        "drops" / When(lambda loot: loot.kind, PrefixedArray(U8, drop)),
    )
    m.server("SMSG_LOOT_RELEASE_RESPONSE", 0x161, "guid" / GUID, "unknown" / Tail(U8))
    m.server("SMSG_LOOT_REMOVED", 0x162, "slot" / U8)
    m.server("SMSG_LOOT_CLEAR_MONEY", 0x165)
    _declare_shared_loot(m, b)
