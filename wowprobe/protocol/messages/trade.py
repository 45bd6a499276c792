"""The window in which two players trade."""

from construct import Default, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, REST, U8, U32, Raw, Repeated, Tail, When, only, words

REQUESTED, OPENED, CANCELLED, ACCEPTED, UNACCEPTED, COMPLETED, CLOSED = 1, 2, 3, 4, 7, 8, 12
"""The statuses that are steps of a trade. Any other is a refusal."""
SLOTS = 6
"""Those whose items change hands. A seventh shows an item that stays."""


def declare(m: Codec, b: Build) -> None:
    m.client("CMSG_INITIATE_TRADE", 0x116, "guid" / GUID)
    m.client("CMSG_BEGIN_TRADE", 0x117)
    m.client("CMSG_ACCEPT_TRADE", 0x11A, "unknown" / Default(U32, 1))
    m.client("CMSG_CANCEL_TRADE", 0x11C)
    m.client("CMSG_SET_TRADE_ITEM", 0x11D, "trade_slot" / U8, "bag" / U8, "slot" / U8)
    m.client("CMSG_CLEAR_TRADE_ITEM", 0x11E, "trade_slot" / U8)
    m.client("CMSG_SET_TRADE_GOLD", 0x11F, "money" / U32)
    m.server(
        "SMSG_TRADE_STATUS",
        0x120,
        "status" / U32,
        "guid" / When(lambda trade: trade.status == REQUESTED, GUID),
        "inventory_reason" / When(lambda trade: trade.status == CLOSED, Tail(U32)),
        "rest" / REST,
    )
    item = Struct("slot" / U8, *words("entry display count"), "more" / Raw(b.pick(48, 60, 60)))
    m.server(
        "SMSG_TRADE_STATUS_EXTENDED",
        0x121,
        "is_theirs" / U8,
        *only(b.expansion, "trade" / U32),
        *words("size shown money spell"),
        "slots" / Repeated(item),
    )
