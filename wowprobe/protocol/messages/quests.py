"""Quest givers, the quest log, and what a quest asks for."""

from construct import Array, Construct, Default, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    GUID,
    I32,
    REST,
    TEXT,
    U8,
    U32,
    Raw,
    Rows,
    only,
    words,
    zero,
)

SHARABLE = 0x8
"""Of a quest's flags."""
OFFERED, ACCEPTED, DECLINED = 0, 2, 3
"""What MSG_QUEST_PUSH_RESULT says of a member, besides why it cannot have the quest."""
_ITEM = Struct(*words("entry count"))
_SHOWN_ITEMS = PrefixedArray(COUNT, Struct(*words("entry count display")))


def marks(b: Build) -> tuple[str, ...]:
    """What stands over a quest giver's head, by the number in SMSG_QUESTGIVER_STATUS."""
    offers, takes = "available", "complete"
    return b.pick(
        ("none", "unavailable", "none", "incomplete", takes, offers, takes, takes),
        ("none", "unavailable", "none", "incomplete", takes, offers, offers, takes, takes),
        ("none", "unavailable", offers, takes, offers, "incomplete", takes, offers, offers)
        + (takes,) * 2,
    )


def listed_quest(b: Build) -> Construct:
    more = only(b.pick(False, False, True), "flags" / zero(U32), "repeatable" / zero(U8))
    return Struct("quest" / U32, "icon" / U32, "level" / I32, *more, "title" / TEXT)


def _blank(size: int, row: Construct) -> Construct:
    return Default(Array(size, row), [{}] * size)


def _template(b: Build) -> tuple[Construct, ...]:
    wrath = b.pick(False, False, True)
    goal = Struct(*words("entry count"), "item" / Default(_ITEM, {}))
    return (
        *words("entry method"),
        "level" / I32,
        "sorting" / Raw(4 * b.pick(7, 8, 10)),  # the zone, reputations, the next in the chain
        "money" / zero(I32),
        "extras" / Raw(4 * b.pick(3, 5, 6)),  # spells, honor, the item given
        "flags" / zero(U32),
        "honors" / Raw(4 * b.pick(0, 1, 5)),  # a title, talents, arena points
        "rewards" / _blank(4, _ITEM),
        "choices" / _blank(6, _ITEM),
        *only(wrath, "reputations" / Raw(15 * 4)),
        "point" / Raw(16),
        "title" / TEXT,
        "summary" / TEXT,
        "story" / TEXT,
        "end_text" / Default(TEXT, ""),
        *only(wrath, "completed_text" / Default(TEXT, "")),
        "goals" / _blank(4, goal),  # in 12340 a goal's item is only a source of progress
        *only(wrath, "wanted_items" / _blank(6, _ITEM)),
        "goal_texts" / Default(Array(4, TEXT), [""] * 4),
    )


def _declare_givers(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    npc, quest, rest = "guid" / GUID, "quest" / U32, "rest" / REST
    texts = ("title" / TEXT, "text" / TEXT)
    party = (*only(wrath, "flags" / zero(U32)), *only(b.expansion, "players" / zero(U32)))
    m.client("CMSG_QUESTGIVER_STATUS_QUERY", 0x182, npc)
    m.server("SMSG_QUESTGIVER_STATUS", 0x183, npc, "status" / b.pick(U32, U8, U8))
    m.client("CMSG_QUESTGIVER_HELLO", 0x184, npc)
    quests = "quests" / PrefixedArray(U8, listed_quest(b))
    m.server("SMSG_QUESTGIVER_QUEST_LIST", 0x185, npc, "text" / TEXT, "emote" / Raw(8), quests)
    m.client("CMSG_QUESTGIVER_QUERY_QUEST", 0x186, npc, quest, *only(wrath, "unknown" / zero(U8)))
    sharer = only(wrath, "sharer" / zero(GUID))
    m.server(
        "SMSG_QUESTGIVER_QUEST_DETAILS", 0x188, npc, *sharer, quest, *texts, "summary" / TEXT, rest
    )
    m.client("CMSG_QUESTGIVER_ACCEPT_QUEST", 0x189, npc, quest, *only(wrath, "unknown" / zero(U32)))
    m.client("CMSG_QUESTGIVER_COMPLETE_QUEST", 0x18A, npc, quest)
    m.server(
        "SMSG_QUESTGIVER_REQUEST_ITEMS",
        0x18B,
        npc,
        quest,
        *texts,
        "emote" / Raw(8),
        "closes" / zero(U32),
        *party,
        "money" / zero(U32),
        "wanted" / _SHOWN_ITEMS,
        *only(not b.expansion, "unknown" / zero(U32)),
        "completable" / U32,
        rest,
    )
    m.client("CMSG_QUESTGIVER_REQUEST_REWARD", 0x18C, npc, quest)
    m.server(
        "SMSG_QUESTGIVER_OFFER_REWARD",
        0x18D,
        npc,
        quest,
        *texts,
        "continues" / zero(b.pick(U32, U32, U8)),
        *party,
        "emotes" / Rows(U32, "II"),
        "choices" / _SHOWN_ITEMS,
        "rewards" / _SHOWN_ITEMS,
        "money" / I32,
        rest,
    )
    m.client("CMSG_QUESTGIVER_CHOOSE_REWARD", 0x18E, npc, quest, "choice" / U32)
    m.server("SMSG_QUESTGIVER_QUEST_INVALID", 0x18F, "reason" / U32)
    m.server(
        "SMSG_QUESTGIVER_QUEST_COMPLETE",
        0x191,
        quest,
        *only(not wrath, "unknown" / Default(U32, 3)),
        "xp" / U32,
        "money" / I32,
        rest,
    )
    m.server("SMSG_QUESTGIVER_QUEST_FAILED", 0x192, quest, "reason" / U32)


def declare(m: Codec, b: Build) -> None:
    _declare_givers(m, b)
    quest = "quest" / U32
    m.client("CMSG_QUEST_QUERY", 0x05C, "entry" / U32)
    m.server("SMSG_QUEST_QUERY_RESPONSE", 0x05D, *_template(b))
    m.client("CMSG_QUESTLOG_REMOVE_QUEST", 0x194, "slot" / U8)
    m.client("CMSG_PUSHQUESTTOPARTY", 0x19D, quest)
    which = only(b.pick(False, False, True), quest)
    m.client("MSG_QUEST_PUSH_RESULT", 0x276, "guid" / GUID, *which, "result" / U8)
    m.server("MSG_QUEST_PUSH_RESULT", 0x276, "guid" / GUID, "result" / U8)
    m.client("CMSG_QUEST_CONFIRM_ACCEPT", 0x19B, quest)
    m.server("SMSG_QUEST_CONFIRM_ACCEPT", 0x19C, quest, "title" / TEXT, "guid" / GUID)
    m.server("SMSG_QUESTLOG_FULL", 0x195)
    m.server("SMSG_QUESTUPDATE_FAILED", 0x196, quest)
    m.server("SMSG_QUESTUPDATE_FAILEDTIMER", 0x197, quest)
    m.server("SMSG_QUESTUPDATE_COMPLETE", 0x198, quest)
    m.server("SMSG_QUESTUPDATE_ADD_KILL", 0x199, quest, *words("entry done needed"), "guid" / GUID)
    if b.pick(False, False, True):
        m.client("CMSG_QUERY_QUESTS_COMPLETED", 0x500)
        m.server("SMSG_QUERY_QUESTS_COMPLETED_RESPONSE", 0x501, "quests" / Rows(U32, "I"))
