"""Guilds, and the charters that found them."""

from construct import Array, Construct, Default, PrefixedArray, Struct, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    F32,
    GUID,
    REST,
    TEXT,
    U8,
    U32,
    Raw,
    Rows,
    When,
    only,
    words,
    zero,
)

CHARTER = 5863
"""The item."""
MOST_RANKS = 10
RIGHTS = {
    "listen": 0x1,
    "speak": 0x2,
    "listen to officers": 0x4,
    "speak to officers": 0x8,
    "invite": 0x10,
    "kick": 0x20,
    "promote": 0x80,
    "demote": 0x100,
    "set motd": 0x1000,
    "set note": 0x2000,
    "see officer note": 0x4000,
    "set officer note": 0x8000,
    "set info": 0x10000,
}
ANY_RIGHT = 0x40
"""Every rank has this bit."""


def _roster(b: Build) -> tuple[Construct, ...]:
    member = Struct(
        "guid" / GUID,
        "status" / U8,
        "name" / TEXT,
        "rank" / U32,
        "level" / U8,
        "class_" / U8,
        *only(b.expansion, "gender" / U8),
        "zone" / U32,
        "days_away" / When(lambda member: not member.status, F32),
        "note" / TEXT,
        "officer_note" / TEXT,
    )
    return (
        "count" / COUNT,
        "motd" / TEXT,
        "info" / TEXT,
        "ranks" / PrefixedArray(COUNT, Struct("rights" / U32, _bank_rights(b))),
        "members" / Array(this.count, member),
    )


def _bank_rights(b: Build) -> Construct:
    return "bank_rights" / Raw(b.pick(0, 52, 52))


def _declare_charters(m: Codec, b: Build) -> None:
    charter = "charter" / GUID
    m.client(
        "CMSG_PETITION_BUY",
        0x1BD,
        "guid" / GUID,
        "unused" / Raw(12),
        "name" / TEXT,
        "terms" / Raw(b.pick(43, 43, 53)),
        "index" / Default(U32, 1),
        "unknown" / zero(U32),
    )
    m.client("CMSG_PETITION_SHOW_SIGNATURES", 0x1BE, charter)
    signatures = ("owner" / GUID, "petition" / U32, "signatures" / Rows(U8, "QI"))
    m.server("SMSG_PETITION_SHOW_SIGNATURES", 0x1BF, charter, *signatures)
    m.client("CMSG_PETITION_SIGN", 0x1C0, charter, "unknown" / zero(U8))
    m.server("SMSG_PETITION_SIGN_RESULTS", 0x1C1, charter, "guid" / GUID, "reason" / U32)
    unknown = only(b.expansion, "unknown" / zero(U32))
    m.client("CMSG_OFFER_PETITION", 0x1C3, *unknown, charter, "guid" / GUID)
    m.client("CMSG_TURN_IN_PETITION", 0x1C4, charter)
    m.server("SMSG_TURN_IN_PETITION_RESULTS", 0x1C5, "reason" / U32)


def declare(m: Codec, b: Build) -> None:
    name, rest = "name" / TEXT, "rest" / REST
    m.client("CMSG_GUILD_QUERY", 0x054, "guild" / U32)
    ranks = "ranks" / Array(MOST_RANKS, TEXT)
    m.server("SMSG_GUILD_QUERY_RESPONSE", 0x055, "guild" / U32, name, ranks, rest)
    m.client("CMSG_GUILD_INVITE", 0x082, name)
    m.server("SMSG_GUILD_INVITE", 0x083, name, "guild" / TEXT)
    m.client("CMSG_GUILD_ACCEPT", 0x084)
    m.client("CMSG_GUILD_DECLINE", 0x085)
    m.client("CMSG_GUILD_ROSTER", 0x089)
    m.server("SMSG_GUILD_ROSTER", 0x08A, *_roster(b))
    m.client("CMSG_GUILD_PROMOTE", 0x08B, name)
    m.client("CMSG_GUILD_DEMOTE", 0x08C, name)
    m.client("CMSG_GUILD_LEAVE", 0x08D)
    m.client("CMSG_GUILD_REMOVE", 0x08E, name)
    m.client("CMSG_GUILD_DISBAND", 0x08F)
    m.client("CMSG_GUILD_LEADER", 0x090, name)
    m.client("CMSG_GUILD_MOTD", 0x091, "text" / TEXT)
    m.server("SMSG_GUILD_EVENT", 0x092, "event" / U8, "texts" / PrefixedArray(U8, TEXT), rest)
    m.server("SMSG_GUILD_COMMAND_RESULT", 0x093, "command" / U32, name, "reason" / U32)
    m.client("CMSG_GUILD_RANK", 0x231, *words("rank rights"), name, _bank_rights(b))
    m.client("CMSG_GUILD_ADD_RANK", 0x232, name)
    m.client("CMSG_GUILD_SET_PUBLIC_NOTE", 0x234, name, "text" / TEXT)
    m.client("CMSG_GUILD_SET_OFFICER_NOTE", 0x235, name, "text" / TEXT)
    _declare_charters(m, b)
