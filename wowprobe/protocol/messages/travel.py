"""Entering the world, teleports, area triggers and what a server answers to them."""

from construct import Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.movement_info import movement_info
from wowprobe.protocol.wire import (
    GUID,
    PACKED_GUID,
    POSE,
    REST,
    SIZED_TEXT,
    U8,
    U32,
    Tail,
    only,
    zero,
)

TOO_MANY_INSTANCES = "You have entered too many instances recently."
NEEDS_GROUP = "You must be in a raid group to enter."
NO_DIFFICULTY = "This difficulty is not available."
CORPSE_ELSEWHERE = "Your corpse is not in that instance."

_ABORTS: dict[str, tuple[int | None, int | None, int | None]] = {
    "The instance is full.": (1, 1, 2),
    "The instance was not found.": (2, 2, 3),
    TOO_MANY_INSTANCES: (3, 3, 4),
    "The transfer was aborted.": (4, 4, 1),
    "An encounter is in progress.": (5, 5, 6),
    "This area needs an expansion that the account lacks.": (None, 6, 7),
    NO_DIFFICULTY: (None, 7, 8),
    "You cannot leave this place yet.": (None, None, 9),
    "The realm cannot start more instances.": (None, None, 10),
    NEEDS_GROUP: (None, None, 11),
    "All of the party must be from one realm.": (None, None, 15),
    "The map cannot be entered at this time.": (None, None, 16),
}


def abort_text(b: Build, reason: int) -> str:
    known = (text for text, codes in _ABORTS.items() if b.pick(*codes) == reason)
    return next(known, f"The transfer was aborted (reason {reason}).")


def abort_code(b: Build, text: str) -> int | None:
    return b.pick(*_ABORTS[text])


def declare(m: Codec, b: Build) -> None:
    m.server("SMSG_LOGIN_VERIFY_WORLD", 0x236, "map" / U32, *POSE)
    m.server(
        "MSG_MOVE_TELEPORT_ACK",
        0x0C7,
        "guid" / PACKED_GUID,
        "counter" / U32,
        "info" / movement_info(b),
    )
    m.client(
        "MSG_MOVE_TELEPORT_ACK",
        0x0C7,
        "guid" / b.pick(GUID, GUID, PACKED_GUID),
        "counter" / U32,
        "time" / U32,
    )
    aboard = Struct("entry" / U32, "from_map" / U32)
    m.server("SMSG_TRANSFER_PENDING", 0x03F, "map" / U32, "transport" / Tail(aboard))
    m.server("SMSG_NEW_WORLD", 0x03E, "map" / U32, *POSE)
    m.client("MSG_MOVE_WORLDPORT_ACK", 0x0DC)
    m.server(
        "SMSG_TRANSFER_ABORTED",
        0x040,
        *only(b.expansion, "map" / U32),
        "reason" / U8,
        "detail" / Tail(U8),
    )

    m.client("CMSG_AREATRIGGER", 0x0B4, "trigger" / U32)
    m.server("SMSG_AREA_TRIGGER_MESSAGE", 0x2B8, "text" / SIZED_TEXT)
    m.server("SMSG_RAID_GROUP_ONLY", 0x286, "eviction_ms" / zero(U32), "reason" / U32)
    if b.pick(False, False, True):
        m.server("SMSG_CORPSE_NOT_IN_INSTANCE", 0x506)
    m.server(
        "SMSG_BATTLEFIELD_LIST",
        0x23D,
        "guid" / GUID,
        *only(b.pick(False, False, True), "from_menu" / zero(U8)),
        "battleground" / U32,  # its map in 5875, its type later
        "instances" / REST,
    )
