"""Channels, emotes, friends and ignored players."""

from construct import PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    COUNT,
    GUID,
    REST,
    SIZED_TEXT,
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

YOU_JOINED, YOU_LEFT = 2, 3
FRIEND, IGNORED = 0x1, 0x2

EMOTES = {
    "agree": 1, "angry": 3, "apologize": 4, "applaud": 5, "beckon": 7, "beg": 8, "bow": 17,
    "bye": 19, "cheer": 21, "chicken": 22, "clap": 24, "congratulate": 26, "cry": 31,
    "dance": 34, "drink": 35, "eat": 37, "flex": 41, "greet": 48, "hello": 55, "hug": 56,
    "kiss": 58, "kneel": 59, "laugh": 60, "no": 66, "nod": 67, "point": 72, "poke": 73,
    "roar": 75, "rude": 77, "salute": 78, "shout": 82, "shrug": 83, "shy": 84, "sigh": 85,
    "sleep": 87, "talk": 93, "thank": 97, "wave": 101, "welcome": 102, "smile": 163,
}  # fmt: skip
"""The common rows of EmotesText.dbc. All three builds number them alike."""


def _declare_contacts(m: Codec, b: Build) -> None:
    presence = (
        "status" / U8,
        "about" / When(lambda friend: friend.status, Struct(*words("area level class_"))),
    )
    if b.expansion:
        friend = "presence" / When(lambda contact: contact.flags & FRIEND, Struct(*presence))
        contact = Struct("guid" / GUID, "flags" / U32, "note" / TEXT, friend)
        contacts = "contacts" / PrefixedArray(COUNT, contact)
        m.server("SMSG_CONTACT_LIST", 0x067, "lists" / U32, contacts)
    else:
        friends = "friends" / PrefixedArray(U8, Struct("guid" / GUID, *presence))
        m.server("SMSG_FRIEND_LIST", 0x067, friends)
        m.server("SMSG_IGNORE_LIST", 0x06B, "guids" / PrefixedArray(U8, GUID))
    m.server("SMSG_FRIEND_STATUS", 0x068, "result" / U8, "guid" / GUID, "rest" / REST)
    m.client("CMSG_ADD_FRIEND", 0x069, "name" / TEXT, *only(b.expansion, "no_note" / Raw(1)))
    m.client("CMSG_DEL_FRIEND", 0x06A, "guid" / GUID)
    m.client("CMSG_ADD_IGNORE", 0x06C, "name" / TEXT)
    m.client("CMSG_DEL_IGNORE", 0x06D, "guid" / GUID)


def declare(m: Codec, b: Build) -> None:
    channel, number = "channel" / TEXT, only(b.expansion, "number" / zero(U32))
    voice = only(b.expansion, "voice" / Raw(2))
    m.client("CMSG_JOIN_CHANNEL", 0x097, *number, *voice, channel, "password" / TEXT)
    m.client("CMSG_LEAVE_CHANNEL", 0x098, *number, channel)
    m.server("SMSG_CHANNEL_NOTIFY", 0x099, "notice" / U8, channel, "rest" / REST)
    m.client("CMSG_CHANNEL_LIST", 0x09A, channel)
    shown = only(b.expansion, "shown" / zero(U8))
    m.server("SMSG_CHANNEL_LIST", 0x09B, *shown, channel, "flags" / U8, "members" / Rows(U32, "QB"))

    m.client("CMSG_TEXT_EMOTE", 0x104, *words("emote variant"), "target" / GUID)
    # The length of the target's name is stated with its NUL by some cores, and without by others.
    m.server("SMSG_TEXT_EMOTE", 0x105, "guid" / GUID, *words("emote variant"), "at" / SIZED_TEXT)
    m.server("SMSG_EMOTE", 0x103, "animation" / U32, "guid" / GUID)
    _declare_contacts(m, b)
