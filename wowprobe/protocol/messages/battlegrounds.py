"""A battleground's queue, and going in and out. Only the layouts of 5875 are known here."""

from construct import Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, U8, U32, Tail, zero

QUEUED, INVITED, INSIDE = 1, 2, 3
BATTLE_BEGINS = 3439
"""The sound of the gates opening."""


def declare(m: Codec, b: Build) -> None:
    if b.expansion:
        return
    m.client(
        "CMSG_BATTLEMASTER_JOIN",
        0x2EE,
        "guid" / GUID,
        "map" / U32,
        "instance" / zero(U32),
        "as_group" / zero(U8),
    )
    place = Struct(
        "bracket" / U8,
        "instance" / U32,
        "status" / U32,
        "wait_ms" / U32,
        "elapsed_ms" / Tail(U32),
    )
    m.server("SMSG_BATTLEFIELD_STATUS", 0x2D4, "slot" / U32, "map" / U32, "place" / Tail(place))
    m.client("CMSG_BATTLEFIELD_PORT", 0x2D5, "map" / U32, "enter" / U8)
    m.client("CMSG_LEAVE_BATTLEFIELD", 0x2E1, "map" / U32)
    m.server("SMSG_PLAY_SOUND", 0x2D2, "sound" / U32)
