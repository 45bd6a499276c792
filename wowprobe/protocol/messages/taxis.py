"""Flight masters."""

from construct import PrefixedArray

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import COUNT, GUID, REST, U32, only, zero


def declare(m: Codec, b: Build) -> None:
    npc = "guid" / GUID
    m.client("CMSG_TAXIQUERYAVAILABLENODES", 0x1AC, npc)
    # A bit for each known node, from node 1: 8 words in 5875, 16 in 8606 and 14 in 12340.
    m.server("SMSG_SHOWTAXINODES", 0x1A9, "shown" / U32, npc, "node" / U32, "known" / REST)
    m.server("SMSG_NEW_TAXI_PATH", 0x1AF)
    m.client("CMSG_ACTIVATETAXI", 0x1AD, npc, "start" / U32, "end" / U32)
    fare = only(b.pick(True, True, False), "fare" / zero(U32))
    m.client("CMSG_ACTIVATETAXIEXPRESS", 0x312, npc, *fare, "nodes" / PrefixedArray(COUNT, U32))
    m.server("SMSG_ACTIVATETAXIREPLY", 0x1AE, "reason" / U32)
