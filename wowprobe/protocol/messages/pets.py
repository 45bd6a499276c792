"""Pets and whatever else has a pet's bar; the stable; totems."""

from construct import Construct, Struct, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.messages.spells import cast_targets
from wowprobe.protocol.reasons import Reasons
from wowprobe.protocol.wire import (
    GUID,
    I32,
    REST,
    TEXT,
    U8,
    U16,
    U32,
    Rows,
    When,
    only,
    words,
    zero,
)

STANCE, COMMAND, SPELL, AUTOCAST = 0x06, 0x07, 0x81, 0xC1
"""Kinds of button: the highest byte of an action. A vehicle's buttons have their place there."""
STANCES = ("passive", "defensive", "aggressive")
COMMANDS = ("stay", "follow", "attack", "dismiss")
VEHICLE_BAR = 0x800
ELEMENTS = ("fire", "earth", "water", "air")
"""The slots of totems."""
STABLED, UNSTABLED, SLOT_BOUGHT = 8, 9, 10

FEEDBACK = Reasons(
    (1, "the pet is dead"),
    (2, "there is nothing to attack"),
    (3, "the target cannot be attacked"),
    (4, "there is no path to the target"),
)
TAMING = Reasons(
    (1, "the creature was not found"),
    (2, "the bot has too many pets"),
    (3, "the creature has an owner"),
    (4, "the creature cannot be tamed"),
    (5, "the bot already has a summoned creature"),
    (6, "the bot cannot tame creatures"),
    (7, "the bot has no pet to call"),
    (9, "the creature's level is too high"),
    (10, "the pet is dead"),
    (11, "the pet is not dead"),
)
STABLE = Reasons(
    (1, "not enough money"),
    (6, "the stable master will not do it"),
    (12, "the bot cannot control an exotic pet"),
)


def _declare_bar(m: Codec, b: Build) -> None:
    wrath, pet, spell = b.pick(False, False, True), "guid" / GUID, "spell" / U32
    bar = Struct(
        *only(wrath, "family" / U16),
        "duration_ms" / I32,
        "stance" / U8,
        "command" / U8,
        "flags" / U16,
        "buttons" / U32[10],
        "spells" / Rows(U8, "I"),
        "cooldowns" / REST,  # cores of one build disagree about the rows
    )
    m.server("SMSG_PET_SPELLS", 0x179, pet, "bar" / When(this.guid, bar))
    m.client("CMSG_REQUEST_PET_INFO", 0x279)
    m.client("CMSG_PET_ACTION", 0x175, pet, "action" / U32, "target" / zero(GUID))
    m.server("SMSG_PET_ACTION_FEEDBACK", 0x2C6, "reason" / U8)
    m.client("CMSG_PET_SPELL_AUTOCAST", 0x2F3, pet, spell, "on" / U8)
    count = "cast_count" / zero(U8)
    cast = (*only(wrath, count), spell, *only(wrath, "flags" / zero(U8)))
    m.client("CMSG_PET_CAST_SPELL", 0x1F0, pet, *cast, "targets" / cast_targets(b))
    failed: tuple[Construct, ...] = b.pick((spell, "status" / U8), (spell,), (count, spell))
    m.server("SMSG_PET_CAST_FAILED", 0x138, *failed, "reason" / U8, "rest" / REST)


def _declare_keeping(m: Codec, b: Build) -> None:
    guid, number, name, rest = "guid" / GUID, "number" / U32, "name" / TEXT, "rest" / REST
    m.server("SMSG_PET_TAME_FAILURE", 0x173, "reason" / U8)
    m.client("CMSG_PET_ABANDON", 0x176, guid)
    m.client("CMSG_PET_NAME_QUERY", 0x052, number, guid)
    m.server("SMSG_PET_NAME_QUERY_RESPONSE", 0x053, number, name, "named_at" / U32, rest)
    m.client("CMSG_PET_RENAME", 0x177, guid, name, *only(b.expansion, "declined" / zero(U8)))
    m.server("SMSG_PET_NAME_INVALID", 0x178, rest)

    loyalty = only(b.pick(True, True, False), "loyalty" / U32)
    kept = Struct(number, *words("entry level"), name, *loyalty, "slot" / U8)
    m.client("MSG_LIST_STABLED_PETS", 0x26F, guid)
    pets = "pets" / kept[this.size]
    m.server("MSG_LIST_STABLED_PETS", 0x26F, guid, "size" / U8, "slots" / U8, pets)
    m.client("CMSG_STABLE_PET", 0x270, guid)
    m.client("CMSG_UNSTABLE_PET", 0x271, guid, number)
    m.client("CMSG_BUY_STABLE_SLOT", 0x272, guid)
    m.server("SMSG_STABLE_RESULT", 0x273, "result" / U8)


def declare(m: Codec, b: Build) -> None:
    _declare_bar(m, b)
    _declare_keeping(m, b)
    if b.expansion:
        slot, created = "slot" / U8, b.pick(0, 0x412, 0x413)
        m.server("SMSG_TOTEM_CREATED", created, slot, "guid" / GUID, *words("duration_ms spell"))
        m.client("CMSG_TOTEM_DESTROYED", created + 1, slot)
