"""A character's bank, and a guild's."""

from construct import Construct, Default, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, TEXT, U8, U32, U64, Rows, When, only, zero

GUILD_TABS, TAB_SLOTS = 6, 98


def bank_slots(b: Build) -> range:
    """Among the player's own."""
    return range(39, b.pick(63, 67, 67))


def bank_bag_slots(b: Build) -> range:
    return b.pick(range(63, 69), range(67, 74), range(67, 74))


def _guild_slot(b: Build) -> Construct:
    item = Struct(
        *only(b.pick(False, False, True), "flags" / U32),
        "property" / U32,
        "suffix" / When(lambda item: item.property, U32),
        "count" / b.pick(U8, U8, U32),
        "enchantment" / U32,
        "charges" / U8,
        "gems" / Rows(U8, "BI"),
    )
    return Struct("slot" / U8, "entry" / U32, "item" / When(lambda slot: slot.entry, item))


def _declare_guild_bank(m: Codec, b: Build) -> None:
    first, count = b.pick(0, 0x3E5, 0x3E6), zero(b.pick(U8, U8, U32))
    vault, tab, whole = "vault" / GUID, "tab" / U8, "whole" / Default(U8, 1)
    m.client("CMSG_GUILD_BANKER_ACTIVATE", first, vault, whole)
    m.client("CMSG_GUILD_BANK_QUERY_TAB", first + 1, vault, tab, whole)
    tabs = PrefixedArray(U8, Struct("name" / TEXT, "icon" / TEXT))
    m.server(
        "SMSG_GUILD_BANK_LIST",
        first + 2,
        "money" / U64,
        tab,
        "withdrawals" / U32,
        "whole" / U8,
        "tabs" / When(lambda bank: bank.whole and not bank.tab, tabs),
        "slots" / PrefixedArray(U8, _guild_slot(b)),
    )
    m.client(  # only between the bank and the bags
        "CMSG_GUILD_BANK_SWAP_ITEMS",
        first + 3,
        vault,
        "within_bank" / zero(U8),
        tab,
        "tab_slot" / U8,
        "entry" / zero(U32),
        "to_any_slot" / zero(U8),
        "stack" / When(lambda move: move.to_any_slot, count),
        "place" / When(lambda move: not move.to_any_slot, Struct("bag" / U8, "slot" / U8)),
        "to_bags" / zero(U8),
        "count" / count,
    )
    m.client("CMSG_GUILD_BANK_BUY_TAB", first + 4, vault, tab)
    m.client("CMSG_GUILD_BANK_DEPOSIT_MONEY", first + 6, vault, "money" / U32)
    m.client("CMSG_GUILD_BANK_WITHDRAW_MONEY", first + 7, vault, "money" / U32)


def declare(m: Codec, b: Build) -> None:
    m.client("CMSG_BANKER_ACTIVATE", 0x1B7, "guid" / GUID)
    m.server("SMSG_SHOW_BANK", 0x1B8, "guid" / GUID)
    m.client("CMSG_BUY_BANK_SLOT", 0x1B9, "guid" / GUID)
    m.server("SMSG_BUY_BANK_SLOT_RESULT", 0x1BA, "reason" / U32)
    m.client("CMSG_AUTOSTORE_BANK_ITEM", 0x282, "bag" / U8, "slot" / U8)
    m.client("CMSG_AUTOBANK_ITEM", 0x283, "bag" / U8, "slot" / U8)
    if b.expansion:
        _declare_guild_bank(m, b)
