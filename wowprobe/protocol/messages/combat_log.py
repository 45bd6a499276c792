"""The combat log: swings, spells' damage and healing, misses, power and dispels."""

from typing import Any

from construct import Array, Construct, PrefixedArray, Struct, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.fields import SCHOOLS
from wowprobe.protocol.wire import (
    F32,
    GUID,
    I32,
    PACKED_GUID,
    REST,
    U8,
    U32,
    Raw,
    Rows,
    When,
    only,
    words,
    zero,
)

HURTING_AURAS, HEALING_AURAS, ENERGIZING_AURAS = (3, 89), (8, 20), (21, 24)
_DRAINING_AURA = 64
OFF_HAND = 0x4
"""A flag of a swing."""
CRITICAL_SPELL = 0x2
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


def swing_total(swing: Any, name: str) -> int:
    """What was `absorbed` or `resisted`, over all of a weapon's kinds of damage."""
    if name in swing:
        return sum(swing[name] or ())
    return sum(part[name] for part in swing.parts)


def school_name(b: Build, school: int) -> str:
    """5875 sends a school's number, and later builds a mask: `fire+frost`."""
    mask = b.pick(1 << min(school, len(SCHOOLS)), school, school)
    return "+".join(name for bit, name in enumerate(SCHOOLS) if mask >> bit & 1) or "unknown"


def _swing(b: Build) -> tuple[Construct, ...]:
    part, between = ("school" / U32, "exact" / F32, "amount" / U32), words("unknown melee_spell")
    if b.pick(True, True, False):
        whole = Struct(*part, "absorbed" / U32, "resisted" / I32)
        return "parts" / PrefixedArray(U8, whole), "defence" / U32, *between, "blocked" / U32
    return (
        "overkill" / U32,
        "size" / U8,
        "parts" / Array(this.size, Struct(*part)),
        "absorbed" / When(lambda swing: swing.flags & 0x60, Array(this.size, U32)),
        "resisted" / When(lambda swing: swing.flags & 0x180, Array(this.size, I32)),
        "defence" / U8,
        *between,
        "blocked" / When(lambda swing: swing.flags & 0x2000, U32),
    )


def _tick(b: Build) -> tuple[Construct, ...]:
    """Servers send one tick a message. What it holds depends on the type of the aura."""
    wrath = b.pick(False, False, True)
    both = (*HURTING_AURAS, *HEALING_AURAS)

    def of(auras: tuple[int, ...], kind: Construct) -> Construct:
        return When(lambda tick: tick.aura in auras, kind)

    return (
        *words("ticks aura"),
        "power" / of((*ENERGIZING_AURAS, _DRAINING_AURA), U32),
        "amount" / U32,
        *only(wrath, "overkill" / of(HURTING_AURAS, U32), "overheal" / of(HEALING_AURAS, U32)),
        "school" / of(HURTING_AURAS, U32),
        "absorbed" / of(both if wrath else HURTING_AURAS, U32),
        "resisted" / of(HURTING_AURAS, I32),
        *only(wrath, "critical" / of(both, U8)),
    )


def declare(m: Codec, b: Build) -> None:
    def entry(name: str, opcode: int, *fields: Construct) -> None:
        m.server(name, opcode, *fields, "rest" / REST).is_only_news = True

    wrath = b.pick(False, False, True)
    attacker, victim = "attacker" / PACKED_GUID, "victim" / PACKED_GUID
    spell, amount, overkill = "spell" / U32, "amount" / U32, only(wrath, "overkill" / U32)
    absorbed, resisted = "absorbed" / U32, "resisted" / I32
    about = (victim, attacker, spell)
    entry("SMSG_ATTACKERSTATEUPDATE", 0x14A, "flags" / U32, attacker, victim, amount, *_swing(b))
    entry(
        "SMSG_SPELLNONMELEEDAMAGELOG",
        0x250,
        *about,
        amount,
        *overkill,
        "school" / U8,
        absorbed,
        resisted,
        "periodic" / U8,
        "unused" / Raw(1),
        *words("blocked flags"),
    )
    wasted = only(wrath, *words("overheal absorbed"))
    entry("SMSG_SPELLHEALLOG", 0x150, *about, amount, *wasted, "critical" / U8)
    entry("SMSG_SPELLENERGIZELOG", 0x151, *about, "power" / U32, "amount" / I32)
    entry("SMSG_PERIODICAURALOG", 0x24E, *about, *_tick(b))
    kept_off = (resisted, absorbed) if wrath else (absorbed, resisted)
    entry("SMSG_ENVIRONMENTALDAMAGELOG", 0x1FC, "victim" / GUID, "cause" / U8, amount, *kept_off)

    pair = ("attacker" / GUID, "victim" / GUID)
    shield = (*only(b.expansion, spell), amount, *overkill, "school" / U32)
    entry("SMSG_SPELLDAMAGESHIELD", 0x24F, *pair, *shield)
    entry("SMSG_PROCRESIST", 0x260, *pair, spell)
    entry("SMSG_SPELLORDAMAGE_IMMUNE", 0x263, *pair, spell)
    misses = "misses" / Rows(U32, "QB")  # the target, the reason
    entry("SMSG_SPELLLOGMISS", 0x24B, spell, "attacker" / GUID, "debug" / zero(U8), misses)
    dispel = only(b.expansion, spell, "debug" / zero(U8))
    auras = "auras" / Rows(U32, b.pick("I", "IB", "IB"))
    entry("SMSG_SPELLDISPELLOG", 0x27B, victim, attacker, *dispel, auras)
