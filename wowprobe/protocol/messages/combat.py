"""Melee, the combat log, and death."""

from typing import Any

from construct import Array, Construct, PrefixedArray, Struct, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    F32,
    GUID,
    I32,
    PACKED_GUID,
    POINT,
    REST,
    SIZED_TEXT,
    U8,
    U32,
    Raw,
    Tail,
    When,
    only,
    words,
    zero,
)

SWING_ERRORS = {
    "SMSG_ATTACKSWING_NOTINRANGE": (0x145, "out of range"),
    "SMSG_ATTACKSWING_BADFACING": (0x146, "the bot is facing the wrong way"),
    "SMSG_ATTACKSWING_DEADTARGET": (0x148, "the target is dead"),
    "SMSG_ATTACKSWING_CANT_ATTACK": (0x149, "the target cannot be attacked"),
}
_DEFENCES = ("miss", "hit", "dodge", "parry", "interrupt", "block", "evade", "immune", "deflect")


def swing_outcome(b: Build, swing: Any) -> str:
    for flag, word in (
        (0x10, "miss"),
        (b.pick(0x80, 0x80, 0x200), "critical"),
        (b.pick(0x4000, 0x4000, 0x10000), "glancing"),
        (b.pick(0x8000, 0x8000, 0x20000), "crushing"),
    ):
        if swing.flags & flag:
            return word
    return _DEFENCES[swing.defence] if swing.defence < len(_DEFENCES) else "hit"


def _swing(b: Build) -> tuple[Construct, ...]:
    part = ("school" / U32, "exact" / F32, "amount" / U32)
    if b.pick(True, True, False):
        whole = Struct(*part, "absorbed" / U32, "resisted" / I32)
        return "parts" / PrefixedArray(U8, whole), "defence" / U32
    return (
        "overkill" / U32,
        "size" / U8,
        "parts" / Array(this.size, Struct(*part)),
        "absorbed" / When(lambda swing: swing.flags & 0x60, Array(this.size, U32)),
        "resisted" / When(lambda swing: swing.flags & 0x180, Array(this.size, I32)),
        "defence" / U8,
    )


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
    amount, rest = "amount" / U32, "rest" / REST
    m.server(
        "SMSG_ATTACKERSTATEUPDATE", 0x14A, "flags" / U32, attacker, victim, amount, *_swing(b), rest
    )
    logged = (victim, attacker, "spell" / U32)
    m.server(
        "SMSG_SPELLNONMELEEDAMAGELOG",
        0x250,
        *logged,
        amount,
        *only(wrath, "overkill" / U32),
        "school" / U8,
        "absorbed" / U32,
        "resisted" / I32,
        "periodic" / U8,
        "unused" / Raw(1),
        *words("blocked flags"),
        rest,
    )
    wasted = only(wrath, *words("overheal absorbed"))
    m.server("SMSG_SPELLHEALLOG", 0x150, *logged, amount, *wasted, "critical" / U8, rest)
    # Servers send one tick a message. For damage and healing, its first word is the amount.
    m.server("SMSG_PERIODICAURALOG", 0x24E, *logged, *words("ticks aura"), amount, rest)
    m.server("SMSG_ENVIRONMENTALDAMAGELOG", 0x1FC, "victim" / GUID, "cause" / U8, amount, rest)
    m.server("SMSG_PARTYKILLLOG", 0x1F5, "killer" / GUID, "victim" / GUID)
    if wrath:
        m.server("SMSG_POWER_UPDATE", 0x480, "guid" / PACKED_GUID, "kind" / U8, amount)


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
