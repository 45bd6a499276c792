"""The auction house."""

from construct import Default, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    GUID,
    REST,
    TEXT,
    U8,
    U32,
    Raw,
    Tail,
    When,
    only,
    words,
    zero,
)

SELL, CANCEL, BID = range(3)
"""What SMSG_AUCTION_COMMAND_RESULT answers."""
_BY_INVENTORY = 1
_ANY = 0xFFFFFFFF


def durations(b: Build) -> tuple[int, ...]:
    """The hours for which an item can be put up."""
    return b.pick((2, 8, 24), (12, 24, 48), (12, 24, 48))


def declare(m: Codec, b: Build) -> None:
    wrath, npc = b.pick(False, False, True), "guid" / GUID
    m.client(
        "CMSG_AUCTION_SELL_ITEM",
        0x256,
        npc,
        *only(wrath, "stacks" / Default(U32, 1)),
        "item" / GUID,
        *only(wrath, "count" / U32),
        *words("bid buyout minutes"),
    )
    m.client("CMSG_AUCTION_REMOVE_ITEM", 0x257, npc, "auction" / U32)
    m.client("CMSG_AUCTION_PLACE_BID", 0x25A, npc, *words("auction bid"))
    why = "inventory_reason" / When(lambda result: result.reason == _BY_INVENTORY, Tail(U32))
    result = (*words("auction action reason"), why, "rest" / REST)
    m.server("SMSG_AUCTION_COMMAND_RESULT", 0x25B, *result)

    start = "start" / zero(U32)
    m.client(
        "CMSG_AUCTION_LIST_ITEMS",
        0x258,
        npc,
        start,
        "name" / Default(TEXT, ""),
        "least_level" / zero(U8),
        "most_level" / zero(U8),
        *(name / Default(U32, _ANY) for name in ("slot", "class_", "subclass", "quality")),
        "usable" / zero(U8),
        *only(b.expansion, "everything" / zero(U8), "sorts" / zero(U8)),
    )
    m.client("CMSG_AUCTION_LIST_OWNER_ITEMS", 0x259, npc, start)
    m.client("CMSG_AUCTION_LIST_BIDDER_ITEMS", 0x264, npc, start, "outbid" / zero(U32))
    auction = Struct(
        *words("id entry"),
        "enchantments" / Raw(b.pick(4, 72, 84)),
        *words("property suffix count charges"),
        *only(b.expansion, "flags" / U32),
        "seller" / GUID,
        *words("first_bid step buyout left_ms"),
        "bidder" / GUID,
        "bid" / U32,
    )
    page = Struct("auctions" / PrefixedArray(COUNT, auction), "total" / U32, "rest" / REST)
    m.server("SMSG_AUCTION_LIST_RESULT", 0x25C, page)
    m.server("SMSG_AUCTION_OWNER_LIST_RESULT", 0x25D, page)
    m.server("SMSG_AUCTION_BIDDER_LIST_RESULT", 0x265, page)

    bidder, rest = "bidder" / GUID, "rest" / REST
    to_bidder = (*words("house auction"), bidder, *words("bid step entry"), rest)
    m.server("SMSG_AUCTION_BIDDER_NOTIFICATION", 0x25E, *to_bidder)
    to_seller = (*words("auction bid step"), bidder, "entry" / U32, rest)
    m.server("SMSG_AUCTION_OWNER_NOTIFICATION", 0x25F, *to_seller)
    m.server("SMSG_AUCTION_REMOVED_NOTIFICATION", 0x28D, *words("auction entry"), rest)
