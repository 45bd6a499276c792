"""The character screen, and players' names."""

from construct import PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    GUID,
    PACKED_GUID,
    POINT,
    TEXT,
    U8,
    U32,
    Raw,
    When,
    only,
    zero,
)

CREATED = "created"
DELETED = "deleted"
NAME_TAKEN = "the name is taken"
NAME_TOO_SHORT = "the name is too short"
NAME_TOO_LONG = "the name is too long"
NAME_NOT_LETTERS = "the name has something other than letters"
CREATE_FAILED = "the server failed to create it; it may not allow this race with this class"
DELETE_FAILED = "the server failed to delete it"
REALM_LIMIT = "the account has all the characters that the realm allows"

_RESULTS: dict[str, tuple[int | None, int | None, int | None]] = {
    CREATED: (0x2E, 0x2F, 0x2F),
    "the server met an error; it may have no start data for this race and class": (
        0x2F,
        0x30,
        0x30,
    ),
    CREATE_FAILED: (0x30, 0x31, 0x31),
    NAME_TAKEN: (0x31, 0x32, 0x32),
    "creating such characters is turned off": (0x32, 0x33, 0x33),
    "an account cannot have both factions on a PvP realm": (0x33, 0x34, 0x34),
    REALM_LIMIT: (0x34, 0x35, 0x35),
    "the account has all the characters that it may have": (0x35, 0x36, 0x36),
    "the realm has a queue": (0x36, 0x37, 0x37),
    "only accounts with a character on this realm may create one": (0x37, 0x38, 0x38),
    "the account lacks the expansion for this race": (None, 0x39, 0x39),
    "the account lacks the expansion for this class": (None, None, 0x3A),
    "this class needs another character of a high level": (None, None, 0x3B),
    "the account already has a character of this class": (None, None, 0x3C),
    "this race cannot have this class": (None, None, 0x3E),
    DELETED: (0x39, 0x3B, 0x47),
    DELETE_FAILED: (0x3A, 0x3C, 0x48),
    "the character is locked for a transfer": (0x3B, 0x3D, 0x49),
    "the character leads a guild": (None, 0x3E, 0x4A),
    "the character leads an arena team": (None, 0x3F, 0x4B),
    "the world server is down": (0x3E, 0x42, 0x4E),
    "the character is already in the world": (0x3F, 0x43, 0x4F),
    "no instance server is available": (0x40, 0x44, 0x50),
    "the login failed": (0x41, 0x45, 0x51),
    "logins of this race or class are turned off": (0x42, 0x46, 0x52),
    "the character was not found": (0x43, 0x47, 0x53),
    "the character is being transferred": (0x44, 0x48, 0x54),
    "the character is locked by billing": (None, 0x49, 0x55),
    "the name is empty": (0x45, 0x4C, 0x59),
    NAME_TOO_SHORT: (0x46, 0x4D, 0x5A),
    NAME_TOO_LONG: (0x47, 0x4E, 0x5B),
    NAME_NOT_LETTERS: (0x48, 0x4F, 0x5C),
    "the name mixes alphabets, or has something other than letters": (0x49, 0x50, 0x5D),
    "the name is offensive": (0x4A, 0x51, 0x5E),
    "the name is reserved": (0x4B, 0x52, 0x5F),
    "the name starts or ends with an apostrophe": (0x4C, 0x53, 0x60),
    "the name has more than one apostrophe": (0x4D, 0x54, 0x61),
    "the name has one letter three times in a row": (0x4E, 0x55, 0x62),
    "the name starts or ends with a space": (0x4F, 0x56, 0x63),
    "the name has two spaces in a row": (0x50, 0x57, 0x64),
    "the name is not valid": (0x51, 0x4B, 0x58),
}


def result_text(b: Build, code: int) -> str:
    """What an answer to creating, deleting or entering with a character means."""
    known = (text for text, codes in _RESULTS.items() if b.pick(*codes) == code)
    return next(known, f"the server answered with code 0x{code:02X}")


def result_code(b: Build, text: str) -> int | None:
    return b.pick(*_RESULTS[text])


def declare(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    identity = ("name" / TEXT, "race" / U8, "class_" / U8, "gender" / U8, "looks" / Raw(5))
    character = Struct(
        "guid" / GUID,
        *identity,
        "level" / U8,
        "zone" / zero(U32),
        "map" / U32,
        *POINT,
        "guild" / zero(U32),
        "flags" / zero(U32),
        *only(wrath, "customize" / zero(U32)),
        "first_login" / zero(U8),
        "pet" / Raw(12),
        "equipment" / Raw(b.pick(20 * 5, 20 * 9, 23 * 9)),
    )
    m.client("CMSG_CHAR_ENUM", 0x037)
    m.server("SMSG_CHAR_ENUM", 0x03B, "characters" / PrefixedArray(U8, character))
    m.client("CMSG_CHAR_CREATE", 0x036, *identity, "outfit" / zero(U8))
    m.server("SMSG_CHAR_CREATE", 0x03A, "result" / U8)
    m.client("CMSG_CHAR_DELETE", 0x038, "guid" / GUID)
    m.server("SMSG_CHAR_DELETE", 0x03C, "result" / U8)
    m.client("CMSG_PLAYER_LOGIN", 0x03D, "guid" / GUID)
    m.server("SMSG_CHARACTER_LOGIN_FAILED", 0x041, "result" / U8)
    m.server("SMSG_TRIGGER_CINEMATIC", 0x0FA, "cinematic" / U32)
    m.client("CMSG_COMPLETE_CINEMATIC", 0x0FC)

    number = b.pick(U32, U32, U8)
    player = Struct(
        "name" / TEXT,
        "realm" / TEXT,
        "race" / number,
        "gender" / number,
        "class_" / number,
        *only(b.expansion, "declined" / zero(U8)),
    )
    m.client("CMSG_NAME_QUERY", 0x050, "guid" / GUID)
    m.server(
        "SMSG_NAME_QUERY_RESPONSE",
        0x051,
        "guid" / b.pick(GUID, GUID, PACKED_GUID),
        *only(wrath, "unknown" / zero(U8)),
        "player" / When(lambda message: not message.get("unknown"), player),
    )
