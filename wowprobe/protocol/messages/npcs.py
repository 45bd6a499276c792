"""Gossip, vendors, trainers and innkeepers."""

from construct import Array, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.messages.quests import listed_quest
from wowprobe.protocol.wire import (
    COUNT,
    F32,
    GUID,
    I32,
    REST,
    TEXT,
    U8,
    U32,
    Raw,
    Tail,
    When,
    only,
    words,
    zero,
)


def _declare_gossip(m: Codec, b: Build) -> None:
    npc, menu = "guid" / GUID, only(b.expansion, "menu" / zero(U32))
    option = Struct(
        "id" / U32,
        "icon" / zero(U8),
        "coded" / zero(U8),
        *only(b.expansion, "price" / zero(U32)),
        "text" / TEXT,
        *only(b.expansion, "question" / TEXT),
    )
    m.client("CMSG_GOSSIP_HELLO", 0x17B, npc)
    m.server(
        "SMSG_GOSSIP_MESSAGE",
        0x17D,
        npc,
        *menu,
        "text_id" / U32,
        "options" / PrefixedArray(COUNT, option),
        "quests" / PrefixedArray(COUNT, listed_quest(b)),
    )
    m.client("CMSG_GOSSIP_SELECT_OPTION", 0x17C, npc, *menu, "option" / U32, "code" / Tail(TEXT))
    m.server("SMSG_GOSSIP_COMPLETE", 0x17E)
    m.client("CMSG_NPC_TEXT_QUERY", 0x17F, "text_id" / U32, npc)
    text = Struct("chance" / F32, "male" / TEXT, "female" / TEXT, "emotes" / Raw(7 * 4))
    m.server("SMSG_NPC_TEXT_UPDATE", 0x180, "text_id" / U32, "texts" / Array(8, text))
    m.client("CMSG_BINDER_ACTIVATE", 0x1B5, npc)


def _declare_vendors(m: Codec, b: Build) -> None:
    npc, wrath = "guid" / GUID, b.pick(False, False, True)
    ware = Struct(
        *words("slot entry display"),
        "stock" / I32,
        *words("price durability count"),
        *only(b.expansion, "extended_cost" / zero(U32)),
    )
    m.client("CMSG_LIST_INVENTORY", 0x19E, npc)
    m.server(
        "SMSG_LIST_INVENTORY",
        0x19F,
        npc,
        "wares" / PrefixedArray(U8, ware),
        "reason" / When(lambda shop: not shop.wares, Tail(U8)),
    )
    count = "count" / b.pick(U8, U8, U32)
    slot = only(wrath, "slot" / U32)
    m.client("CMSG_BUY_ITEM", 0x1A2, npc, "entry" / U32, *slot, count, "unknown" / zero(U8))
    m.server("SMSG_BUY_ITEM", 0x1A4, npc, "slot" / U32, "stock" / I32, "count" / U32)
    # In both, a word that some cores add stands before the reason, which is the last byte.
    m.server("SMSG_BUY_FAILED", 0x1A5, npc, "entry" / U32, "first" / U8, "rest" / REST)
    m.server("SMSG_SELL_ITEM", 0x1A1, npc, "item" / GUID, "first" / U8, "rest" / REST)
    m.client("CMSG_SELL_ITEM", 0x1A0, npc, "item" / GUID, count)
    m.client("CMSG_BUYBACK_ITEM", 0x290, npc, "slot" / U32)
    guild = only(b.expansion, "from_guild_bank" / zero(U8))
    m.client("CMSG_REPAIR_ITEM", 0x2A8, npc, "item" / GUID, *guild)


def _declare_trainers(m: Codec) -> None:
    npc, spell = "guid" / GUID, "spell" / U32
    lesson = Struct(
        spell,
        "state" / U8,
        "price" / U32,
        "profession" / Raw(8),
        "level" / U8,
        *words("skill skill_value"),
        "needs" / Array(3, U32),
    )
    m.client("CMSG_TRAINER_LIST", 0x1B0, npc)
    lessons = "lessons" / PrefixedArray(COUNT, lesson)
    m.server("SMSG_TRAINER_LIST", 0x1B1, npc, "kind" / U32, lessons, "greeting" / TEXT)
    m.client("CMSG_TRAINER_BUY_SPELL", 0x1B2, npc, spell)
    m.server("SMSG_TRAINER_BUY_SUCCEEDED", 0x1B3, npc, spell)
    m.server("SMSG_TRAINER_BUY_FAILED", 0x1B4, npc, spell, "reason" / U32)


def declare(m: Codec, b: Build) -> None:
    _declare_gossip(m, b)
    _declare_vendors(m, b)
    _declare_trainers(m)
