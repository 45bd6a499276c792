"""Chat, and the other text that a server shows."""

from typing import Any

from construct import Adapter, Construct, PrefixedArray

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import COUNT, GUID, SIZED_TEXT, TEXT, U8, U32, Tail, When, only, zero

MAX_CHAT_BYTES = 255
"""Servers drop a longer line without a word."""

_KINDS: dict[str, tuple[int | None, int | None, int | None]] = {
    "system": (0x0A, 0x00, 0x00),
    "say": (0x00, 0x01, 0x01),
    "party": (0x01, 0x02, 0x02),
    "raid": (0x02, 0x03, 0x03),
    "guild": (0x03, 0x04, 0x04),
    "officer": (0x04, 0x05, 0x05),
    "yell": (0x05, 0x06, 0x06),
    "whisper": (0x06, 0x07, 0x07),
    "foreign_whisper": (None, 0x08, 0x08),
    "whisper_sent": (0x07, 0x09, 0x09),
    "emote": (0x08, 0x0A, 0x0A),
    "monster_say": (0x0B, 0x0C, 0x0C),
    "monster_party": (None, 0x0D, 0x0D),
    "monster_yell": (0x0C, 0x0E, 0x0E),
    "monster_whisper": (0x1A, 0x0F, 0x0F),
    "monster_emote": (0x0D, 0x10, 0x10),
    "channel": (0x0E, 0x11, 0x11),
    "afk": (0x14, 0x17, 0x17),
    "dnd": (0x15, 0x18, 0x18),
    "battleground_neutral": (0x52, 0x24, 0x24),
    "battleground_alliance": (0x53, 0x25, 0x25),
    "battleground_horde": (0x54, 0x26, 0x26),
    "raid_leader": (0x57, 0x27, 0x27),
    "raid_warning": (0x58, 0x28, 0x28),
    "boss_emote": (0x5A, 0x29, 0x29),
    "boss_whisper": (0x59, 0x2A, 0x2A),
    "battle_net": (None, None, 0x2F),
    "achievement": (None, None, 0x30),
    "guild_achievement": (None, None, 0x31),
    "party_leader": (None, None, 0x33),
}
_GUID_PET = 0xF14


class _Kind(Adapter):
    """The kind of a line by name. One that we do not know reads as `kind_N`."""

    def __init__(self, b: Build, subcon: Construct) -> None:
        super().__init__(subcon)
        self.numbers = {name: b.pick(*numbers) for name, numbers in _KINDS.items()}
        self.names = {number: name for name, number in self.numbers.items()}

    def _decode(self, obj: int, context: Any, path: str) -> str:
        return self.names.get(obj) or f"kind_{obj}"

    def _encode(self, obj: str, context: Any, path: str) -> int | None:
        return int(obj[5:]) if obj.startswith("kind_") else self.numbers.get(obj)


def _from_npc(line: Any) -> bool:
    return bool(line.kind.startswith(("monster_", "boss_", "foreign_", "battle_net")))


def _names_target(line: Any) -> bool:
    high = line.target >> 52
    if line.kind.startswith("battleground_"):
        return bool(high)
    return _from_npc(line) and line.kind != "foreign_whisper" and high not in (0, _GUID_PET)


def _channel() -> Construct:
    return "channel" / When(lambda line: line.kind == "channel", TEXT)


def _vanilla_line() -> tuple[Construct, ...]:
    def has_sender(line: Any) -> bool:
        return not _from_npc(line) or line.kind in ("monster_say", "monster_yell")

    def has_target(line: Any) -> bool:
        return _from_npc(line) or line.kind in ("say", "party", "yell")

    return (
        _channel(),
        "rank" / When(lambda line: line.kind == "channel", zero(U32)),
        "sender" / When(has_sender, zero(GUID)),
        "sender_name" / When(_from_npc, SIZED_TEXT),
        "target" / When(has_target, zero(GUID)),
        "text" / SIZED_TEXT,
        "tag" / zero(U8),
    )


def _later_line(b: Build, *, gm: bool) -> tuple[Construct, ...]:
    """A GM's name stands after the line in 8606, and before it in 12340."""
    name_first = gm and b.pick(False, False, True)

    def names_sender(line: Any) -> bool:
        announced = line.kind.startswith("battleground_") or line.kind.endswith("achievement")
        return _from_npc(line) or (name_first and not announced)

    return (
        "sender" / zero(GUID),
        "flags" / zero(U32),
        "sender_name" / When(names_sender, SIZED_TEXT),
        _channel(),
        "target" / zero(GUID),
        "target_name" / When(_names_target, SIZED_TEXT),
        "text" / SIZED_TEXT,
        "tag" / zero(U8),
        *only(gm and not name_first, "gm_name" / Tail(SIZED_TEXT)),
        "achievement" / When(lambda line: line.kind.endswith("achievement"), U32),
    )


def declare(m: Codec, b: Build) -> None:
    m.client(
        "CMSG_MESSAGECHAT",
        0x095,
        "kind" / _Kind(b, U32),
        "language" / U32,
        "to" / When(lambda line: line.kind in ("whisper", "channel"), TEXT),
        "text" / TEXT,
    )
    head = ("kind" / _Kind(b, U8), "language" / zero(U32))
    if b.expansion:
        m.server("SMSG_MESSAGECHAT", 0x096, *head, *_later_line(b, gm=False))
        m.server("SMSG_GM_MESSAGECHAT", b.pick(0, 0x3B2, 0x3B3), *head, *_later_line(b, gm=True))
        m.server("SMSG_MOTD", 0x33D, "lines" / PrefixedArray(COUNT, TEXT))
    else:
        m.server("SMSG_MESSAGECHAT", 0x096, *head, *_vanilla_line())
    m.server("SMSG_NOTIFICATION", 0x1CB, "text" / TEXT)
    m.server("SMSG_CHAT_PLAYER_NOT_FOUND", 0x2A9, "name" / TEXT)
