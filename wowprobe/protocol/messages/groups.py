"""Parties, raids and their instances."""

from construct import Construct, Default, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    GUID,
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

LOOT_METHODS = ("free for all", "round robin", "master", "group", "need before greed")
_FOUND_BY_LFG = 0x08


def raid_flag(b: Build) -> int:
    return b.pick(1, 1, 2)


def _roster(b: Build) -> tuple[Construct, ...]:
    """It leaves out the player that it is sent to. With no leader, there is no group."""
    wrath = b.pick(False, False, True)
    # In 5875 the top bit of the subgroup marks an assistant.
    rank = (
        "subgroup" / zero(U8),
        *only(b.expansion, "flags" / zero(U8)),
        *only(wrath, "roles" / zero(U8)),
    )
    member = Struct("name" / TEXT, "guid" / GUID, "status" / U8, *rank)
    loot = Struct("method" / U8, "master" / zero(GUID), "threshold" / U8)
    return (
        "kind" / zero(U8),
        *only(b.pick(False, True, False), "battleground" / zero(U8)),
        *rank,
        *only(wrath, "dungeon" / When(lambda group: group.kind & _FOUND_BY_LFG, Raw(5))),
        *only(b.expansion, "group" / zero(GUID)),
        *only(wrath, "counter" / zero(U32)),
        "members" / PrefixedArray(COUNT, member),
        "leader" / GUID,
        "loot" / When(lambda group: group.members, loot),
        "rest" / REST,
    )


def _declare_instances(m: Codec, b: Build) -> None:
    m.client("CMSG_RESET_INSTANCES", 0x31D)
    m.server("SMSG_INSTANCE_RESET", 0x31E, "map" / U32)
    m.server("SMSG_INSTANCE_RESET_FAILED", 0x31F, "reason" / U32, "map" / U32)
    m.server("SMSG_UPDATE_INSTANCE_OWNERSHIP", 0x32B, "saved" / U32)
    m.client("CMSG_REQUEST_RAID_INFO", 0x2CD)
    lockout = b.pick(
        words("map seconds instance"),
        words("map seconds instance index"),
        (*words("map difficulty"), "instance" / GUID, "extension" / Raw(2), "seconds" / U32),
    )
    m.server("SMSG_RAID_INSTANCE_INFO", 0x2CC, "lockouts" / PrefixedArray(COUNT, Struct(*lockout)))
    if b.expansion:
        m.client("MSG_SET_DUNGEON_DIFFICULTY", 0x329, "difficulty" / U32)
        m.server("MSG_SET_DUNGEON_DIFFICULTY", 0x329, *words("difficulty unknown in_group"))


def declare(m: Codec, b: Build) -> None:
    wrath, name = b.pick(False, False, True), "name" / TEXT
    roles = only(wrath, "roles" / zero(U32))
    m.client("CMSG_GROUP_INVITE", 0x06E, name, *roles)
    is_open = only(wrath, "is_open" / Default(U8, 1))
    m.server("SMSG_GROUP_INVITE", 0x06F, *is_open, name, *only(wrath, "unknown" / Raw(9)))
    m.client("CMSG_GROUP_ACCEPT", 0x072, *roles)
    m.client("CMSG_GROUP_DECLINE", 0x073)
    m.server("SMSG_GROUP_DECLINE", 0x074, name)
    m.client("CMSG_GROUP_UNINVITE", 0x075, name)
    m.server("SMSG_GROUP_UNINVITE", 0x077)
    m.client("CMSG_GROUP_SET_LEADER", 0x078, "guid" / GUID)
    m.client("CMSG_LOOT_METHOD", 0x07A, "method" / U32, "master" / GUID, "threshold" / U32)
    m.client("CMSG_GROUP_DISBAND", 0x07B)
    m.server("SMSG_GROUP_DESTROYED", 0x07C)
    m.server("SMSG_GROUP_LIST", 0x07D, *_roster(b))
    m.server(
        "SMSG_PARTY_COMMAND_RESULT",
        0x07F,
        "operation" / zero(U32),
        name,
        "reason" / U32,
        *only(wrath, "cooldown" / Tail(U32)),
    )
    m.client("CMSG_GROUP_RAID_CONVERT", 0x28E)
    m.client("CMSG_GROUP_CHANGE_SUB_GROUP", 0x27E, name, "subgroup" / U8)
    m.client("MSG_RANDOM_ROLL", 0x1FB, *words("least most"))
    m.server("MSG_RANDOM_ROLL", 0x1FB, *words("least most roll"), "guid" / GUID)
    _declare_instances(m, b)
