"""Melee, threat and death."""

from construct import PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    GUID,
    PACKED_GUID,
    POINT,
    REST,
    SIZED_TEXT,
    U8,
    U32,
    Tail,
    When,
    only,
    zero,
)

SWING_ERRORS = {
    "SMSG_ATTACKSWING_NOTINRANGE": (0x145, "out of range"),
    "SMSG_ATTACKSWING_BADFACING": (0x146, "the bot is facing the wrong way"),
    "SMSG_ATTACKSWING_DEADTARGET": (0x148, "the target is dead"),
    "SMSG_ATTACKSWING_CANT_ATTACK": (0x149, "the target cannot be attacked"),
}


def _declare_fights(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    attacker, victim = "attacker" / PACKED_GUID, "victim" / PACKED_GUID
    m.client("CMSG_ATTACKSWING", 0x141, "guid" / GUID)
    m.client("CMSG_ATTACKSTOP", 0x142)
    m.server("SMSG_ATTACKSTART", 0x143, "attacker" / GUID, "victim" / GUID)
    m.server("SMSG_ATTACKSTOP", 0x144, attacker, "victim" / Tail(PACKED_GUID), "dead" / Tail(U32))
    for name, (opcode, _) in SWING_ERRORS.items():
        m.server(name, opcode)
    m.server("SMSG_CANCEL_COMBAT", 0x14E)
    m.server("SMSG_AI_REACTION", 0x13C, "guid" / GUID, "reaction" / U32)
    m.server("SMSG_PARTYKILLLOG", 0x1F5, "killer" / GUID, "victim" / GUID)
    if wrath:
        unit = "guid" / PACKED_GUID
        m.server("SMSG_POWER_UPDATE", 0x480, unit, "kind" / U8, "amount" / U32)
        threat = "list" / PrefixedArray(COUNT, Struct(unit, "hundredths" / U32))
        m.server("SMSG_HIGHEST_THREAT_UPDATE", 0x482, unit, victim, threat)
        m.server("SMSG_THREAT_UPDATE", 0x483, unit, threat)
        m.server("SMSG_THREAT_REMOVE", 0x484, unit, victim)
        m.server("SMSG_THREAT_CLEAR", 0x485, unit)


def _declare_death(m: Codec, b: Build) -> None:
    m.client("CMSG_REPOP_REQUEST", 0x15A, *only(b.expansion, "automatic" / zero(U8)))
    m.client("MSG_CORPSE_QUERY", 0x216)
    transport = only(b.pick(False, False, True), "transport" / zero(U32))
    corpse = Struct("map" / U32, *POINT, "corpse_map" / U32, *transport)
    m.server("MSG_CORPSE_QUERY", 0x216, "found" / U8, "at" / When(lambda c: c.found, corpse))
    m.server("SMSG_CORPSE_RECLAIM_DELAY", 0x269, "delay_ms" / U32)
    m.client("CMSG_RECLAIM_CORPSE", 0x1D2, "guid" / GUID)
    m.server("SMSG_RESURRECT_REQUEST", 0x15B, "guid" / GUID, "name" / SIZED_TEXT, "rest" / REST)
    m.client("CMSG_RESURRECT_RESPONSE", 0x15C, "guid" / GUID, "accepted" / U8)
    m.client("CMSG_SPIRIT_HEALER_ACTIVATE", 0x21C, "guid" / GUID)


def declare(m: Codec, b: Build) -> None:
    _declare_fights(m, b)
    _declare_death(m, b)
