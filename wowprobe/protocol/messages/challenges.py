"""What one player asks of another, who may decline: duels and summons."""

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, TEXT, U8, U32, only, words


def can_decline_summons(b: Build) -> bool:
    """In 5875 any answer accepts, and a client declines by saying nothing."""
    return bool(b.expansion)


def declare(m: Codec, b: Build) -> None:
    flag = "flag" / GUID
    m.server("SMSG_DUEL_REQUESTED", 0x167, flag, "challenger" / GUID)
    m.client("CMSG_DUEL_ACCEPTED", 0x16C, flag)
    m.client("CMSG_DUEL_CANCELLED", 0x16D, flag)
    m.server("SMSG_DUEL_COUNTDOWN", 0x2B7, "delay_ms" / U32)
    m.server("SMSG_DUEL_OUTOFBOUNDS", 0x168)
    m.server("SMSG_DUEL_INBOUNDS", 0x169)
    m.server("SMSG_DUEL_COMPLETE", 0x16A, "decided" / U8)
    m.server("SMSG_DUEL_WINNER", 0x16B, "fled" / U8, "winner" / TEXT, "loser" / TEXT)

    m.server("SMSG_SUMMON_REQUEST", 0x2AB, "guid" / GUID, *words("zone remaining_ms"))
    m.client("CMSG_SUMMON_RESPONSE", 0x2AC, "guid" / GUID, *only(b.expansion, "accepted" / U8))
