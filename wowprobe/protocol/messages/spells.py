"""The spell book, casts, cooldowns and auras."""

from typing import Any

from construct import Construct, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    GUID,
    PACKED_GUID,
    POINT,
    REST,
    U8,
    U16,
    U32,
    Repeated,
    Rows,
    Tail,
    When,
    only,
    zero,
)

TARGET_UNIT, TARGET_ITEM, TARGET_PLACE, TARGET_OBJECT = 0x2, 0x10, 0x40, 0x800
MISSES = (
    *("hit", "miss", "resist", "dodge", "parry", "block", "evade", "immune", "immune"),
    *("deflect", "absorb", "reflect"),
)
_REFLECT = 11
_OWN_CAST, _TIMED = 0x08, 0x20


def cast_targets(b: Build) -> Construct:
    """As a client writes them. With a mask of 0, the target is the caster."""
    place = Struct(*only(b.pick(False, False, True), "transport" / zero(PACKED_GUID)), *POINT)
    one = TARGET_UNIT | TARGET_ITEM | TARGET_OBJECT
    return Struct(
        "mask" / b.pick(U16, U32, U32),
        "guid" / When(lambda targets: targets.mask & one, PACKED_GUID),
        "place" / When(lambda targets: targets.mask & TARGET_PLACE, place),
    )


def _declare_book(m: Codec, b: Build) -> None:
    wrath, short = b.pick(False, False, True), b.pick(U16, U16, U32)
    spell = b.pick("H", "H", "I")
    m.server(
        "SMSG_INITIAL_SPELLS",
        0x12A,
        "unknown" / zero(U8),
        "spells" / Rows(U16, f"{spell}H"),
        # AzerothCore counts cooldowns that it then leaves out, so the rows are not held to this.
        "cooldown_count" / zero(U16),
        "cooldowns" / Rows(None, f"{spell}HHII"),  # spell, item, category, ms, the category's ms
    )
    m.server("SMSG_LEARNED_SPELL", 0x12B, "spell" / U32, *only(wrath, "unknown" / zero(U16)))
    m.server("SMSG_SUPERCEDED_SPELL", 0x12C, "old" / short, "spell" / short)
    m.server("SMSG_REMOVED_SPELL", 0x203, "spell" / short)
    m.server("SMSG_ACTION_BUTTONS", 0x129, *only(wrath, "state" / U8), "buttons" / Rows(None, "I"))
    m.client("CMSG_SET_ACTION_BUTTON", 0x128, "button" / U8, "action" / U32)
    m.server(
        "SMSG_SPELL_COOLDOWN",
        0x134,
        "guid" / GUID,
        *only(b.expansion, "flags" / zero(U8)),
        "cooldowns" / Rows(None, "II"),
    )
    m.server("SMSG_COOLDOWN_EVENT", 0x135, "spell" / U32, "guid" / GUID)
    m.server("SMSG_CLEAR_COOLDOWN", 0x1DE, "spell" / U32, "guid" / GUID)


def _declare_casts(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    spell, count = "spell" / U32, "cast_count" / zero(U8)
    counted = b.pick((spell,), (spell, count), (count, spell))
    late = (*only(wrath, count), spell)
    flags = only(wrath, "flags" / zero(U8))
    m.client("CMSG_CAST_SPELL", 0x12E, *counted, *flags, "targets" / cast_targets(b))
    m.client("CMSG_CANCEL_CAST", 0x12F, *late)
    m.client("CMSG_CANCEL_CHANNELLING", 0x13B, spell)

    def failed(result: Any) -> bool:
        return bool(result.status)

    result = b.pick(
        (spell, "status" / zero(U8), "reason" / When(failed, U8)),
        (spell, "reason" / U8, count),
        (count, spell, "reason" / U8),
    )
    m.server("SMSG_CAST_RESULT", 0x130, *result, "rest" / REST)
    casters = ("source" / PACKED_GUID, "caster" / PACKED_GUID)
    cast_flags = "flags" / zero(b.pick(U16, U16, U32))
    m.server(
        "SMSG_SPELL_START", 0x131, *casters, *counted, cast_flags, "cast_ms" / U32, "rest" / REST
    )
    miss = Struct(
        "guid" / GUID, "reason" / U8, "reflection" / When(lambda s: s.reason == _REFLECT, U8)
    )
    m.server(
        "SMSG_SPELL_GO",
        0x132,
        *casters,
        *late,
        cast_flags,
        *only(b.expansion, "time" / zero(U32)),
        # AzerothCore ends here when it tells of a pet's return.
        "hits" / Tail(PrefixedArray(U8, GUID)),
        "misses" / When(lambda go: go.hits is not None, PrefixedArray(U8, miss)),
        "rest" / REST,
    )
    caster = "caster" / b.pick(GUID, PACKED_GUID, PACKED_GUID)
    m.server("SMSG_SPELL_FAILED_OTHER", 0x2A6, caster, *late, "reason" / Tail(U8))
    m.server("SMSG_SPELL_DELAYED", 0x1E2, caster, "delay_ms" / U32)
    m.server("MSG_CHANNEL_START", 0x139, *only(b.expansion, caster), spell, "remaining_ms" / U32)
    m.server("MSG_CHANNEL_UPDATE", 0x13A, *only(b.expansion, caster), "remaining_ms" / U32)


def _declare_auras(m: Codec, b: Build) -> None:
    m.client("CMSG_CANCEL_AURA", 0x136, "spell" / U32)
    if b.pick(True, True, False):
        m.server("SMSG_UPDATE_AURA_DURATION", 0x137, "slot" / U8, "remaining_ms" / U32)
        return
    state = Struct(
        "flags" / U8,
        "level" / U8,
        "stacks" / U8,
        "caster" / When(lambda aura: not aura.flags & _OWN_CAST, PACKED_GUID),
        "duration_ms" / When(lambda aura: aura.flags & _TIMED, U32),
        "remaining_ms" / When(lambda aura: aura.flags & _TIMED, U32),
    )
    aura = Struct("slot" / U8, "spell" / U32, "state" / When(lambda aura: aura.spell, state))
    auras = ("guid" / PACKED_GUID, "auras" / Repeated(aura))
    m.server("SMSG_AURA_UPDATE_ALL", 0x495, *auras).shared()
    m.server("SMSG_AURA_UPDATE", 0x496, *auras).shared()


def declare(m: Codec, b: Build) -> None:
    _declare_book(m, b)
    _declare_casts(m, b)
    _declare_auras(m, b)
