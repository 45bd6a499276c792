"""What a client asks about an entry: creatures, game objects and items."""

from typing import Any

from construct import Array, Construct, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    F32,
    GUID,
    I32,
    REST,
    TEXT,
    U32,
    Raw,
    When,
    only,
    words,
    zero,
)

NO_SUCH_ENTRY = 0x80000000
"""Set in the entry of an answer that has nothing more."""


def _if_known(*fields: Construct) -> tuple[Construct, ...]:
    def known(answer: Any) -> bool:
        return not answer.entry & NO_SUCH_ENTRY

    return "entry" / U32, "info" / When(known, Struct(*fields, "rest" / REST))


def _item(b: Build) -> tuple[Construct, ...]:
    wrath = b.pick(False, False, True)
    stat = Struct("kind" / U32, "value" / I32)
    damage = Struct("least" / F32, "most" / F32, "school" / U32)
    spell = Struct(*words("id trigger"), "charges" / I32, "cooldown" / I32, "category" / Raw(8))
    return (
        *words("class_ subclass"),
        *only(b.expansion, "sound" / I32),
        "name" / TEXT,
        "other_names" / Raw(3),
        *words("display quality flags"),
        *only(wrath, "flags2" / U32),
        *words("buy_price sell_price slot classes races level required_level"),
        "requirements" / Raw(7 * 4),
        *words("most stack bag_size"),
        "stats" / (PrefixedArray(COUNT, stat) if wrath else Array(10, stat)),
        *only(wrath, "scaling" / Raw(8)),
        "damages" / Array(b.pick(5, 5, 2), damage),
        "armor" / U32,
        "resistances" / Raw(6 * 4),
        *words("delay ammo"),
        "range" / F32,
        "spells" / Array(5, spell),
        "bonding" / U32,
        "description" / TEXT,
        *words("page language material starts_quest"),
    )


def declare(m: Codec, b: Build) -> None:
    name = ("name" / TEXT, "other_names" / Raw(3))
    m.client("CMSG_CREATURE_QUERY", 0x060, "entry" / U32, "guid" / zero(GUID))
    m.server("SMSG_CREATURE_QUERY_RESPONSE", 0x061, *_if_known(*name, "title" / TEXT))
    m.client("CMSG_GAMEOBJECT_QUERY", 0x05E, "entry" / U32, "guid" / zero(GUID))
    data = ("captions" / Array(b.pick(1, 3, 3), TEXT), "data" / Array(6, U32))
    game_object = _if_known(*words("type display"), *name, *data)
    m.server("SMSG_GAMEOBJECT_QUERY_RESPONSE", 0x05F, *game_object)
    m.client(
        "CMSG_ITEM_QUERY_SINGLE", 0x056, "entry" / U32, *only(not b.expansion, "guid" / zero(GUID))
    )
    m.server("SMSG_ITEM_QUERY_SINGLE_RESPONSE", 0x058, *_if_known(*_item(b)))

    m.client("CMSG_SET_SELECTION", 0x13D, "guid" / GUID)
    m.client("CMSG_GAMEOBJ_USE", 0x0B1, "guid" / GUID)
    if b.pick(False, False, True):
        m.client("CMSG_GAMEOBJ_REPORT_USE", 0x481, "guid" / GUID)
