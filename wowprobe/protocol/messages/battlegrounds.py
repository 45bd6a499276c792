"""A battleground's queue, and going in and out. 5875 names one by its map, and others by a type."""

from collections.abc import Mapping

from construct import Construct, Default, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, I32, REST, U8, U16, U32, Raw, Tail, When, only, zero

QUEUED, INVITED, INSIDE = 1, 2, 3
BATTLE_BEGINS = 3439
"""The sound of the gates opening."""
_IDS = {
    "alterac valley": (30, 1, 1),
    "warsong gulch": (489, 2, 2),
    "arathi basin": (529, 3, 3),
    "eye of the storm": (0, 7, 7),
    "strand of the ancients": (0, 0, 9),
    "isle of conquest": (0, 0, 30),
    "random": (0, 0, 32),
}


def battlegrounds(b: Build) -> Mapping[int, str]:
    """Their names, by the number that the messages have."""
    return {b.pick(*ids): name for name, ids in _IDS.items() if b.pick(*ids)}


def id_field(b: Build) -> str:
    return b.pick("map", "type", "type")


def joins_through(b: Build, player: int) -> int | None:
    """What stands for the battlemaster at a portal or in the PvP window; None if nothing may."""
    return b.pick(player, None, 0)


def _queue(b: Build) -> tuple[Construct, ...]:
    if not b.expansion:
        return ("map" / U32,)
    return ("arena" / zero(U8), "unknown" / zero(U8), "type" / U32, "mark" / Default(U16, 0x1F90))


def _place(b: Build) -> Construct:
    wrath = b.pick(False, False, True)
    battle = Struct("map" / U32, *only(wrath, "unknown" / Raw(8)))
    return Struct(
        *only(not b.expansion, "bracket" / U8),
        *only(wrath, "least_level" / U8, "most_level" / U8),
        "instance" / U32,
        *only(b.expansion, "rated" / U8),
        "status" / U32,
        *only(b.expansion, "battle" / When(lambda at: at.status in (INVITED, INSIDE), battle)),
        "wait_ms" / Tail(U32),
        "elapsed_ms" / Tail(U32),
        "rest" / REST,
    )


def declare(m: Codec, b: Build) -> None:
    m.client("CMSG_BATTLEMASTER_HELLO", 0x2D7, "guid" / GUID)
    m.client(
        "CMSG_BATTLEMASTER_JOIN",
        0x2EE,
        "guid" / GUID,
        id_field(b) / U32,
        "instance" / zero(U32),
        "as_group" / zero(U8),
    )
    m.server("SMSG_GROUP_JOINED_BATTLEGROUND", 0x2E8, "result" / I32, "rest" / REST)
    m.client("CMSG_BATTLEFIELD_STATUS", 0x2D3)
    m.server("SMSG_BATTLEFIELD_STATUS", 0x2D4, "slot" / U32, *_queue(b), "place" / Tail(_place(b)))
    m.client("CMSG_BATTLEFIELD_PORT", 0x2D5, *_queue(b), "enter" / U8)
    m.client("CMSG_LEAVE_BATTLEFIELD", 0x2E1, *_queue(b))
    m.server("SMSG_PLAY_SOUND", 0x2D2, "sound" / U32)
