"""What a server tells a character about itself and its surroundings, outside of update fields."""

from construct import Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    F32,
    GUID,
    I32,
    POINT,
    REST,
    TEXT,
    U8,
    U16,
    U32,
    Raw,
    Repeated,
    Rows,
    When,
    only,
    words,
    zero,
)


def weather_kinds(b: Build) -> dict[int, str]:
    graded = {0: "fine", 86: "thunder"} | dict.fromkeys((3, 4, 5, 90), "rain")
    graded |= dict.fromkeys((6, 7, 8), "snow") | dict.fromkeys((22, 41, 42), "sandstorm")
    return b.pick(dict(enumerate(("fine", "rain", "snow", "sandstorm"))), graded, graded)


def _declare_interface(m: Codec, b: Build) -> None:
    """These feed the game's windows. A replay reads them; a bot has no use for them."""
    wrath = b.pick(False, False, True)
    m.server("SMSG_TUTORIAL_FLAGS", 0x0FD, "seen" / Raw(32))
    if wrath:
        stamps = ("time" / U32, "unknown" / U8, "mask" / U32, "times" / Rows(None, "I"))
        m.server("SMSG_ACCOUNT_DATA_TIMES", 0x209, *stamps)
        return
    m.server("SMSG_ACCOUNT_DATA_TIMES", 0x209, "digests" / Rows(None, "16s"))
    m.server("SMSG_SET_REST_START", 0x21E, "time" / U32)
    signed = Struct("has_key" / U8, "key" / When(lambda a: a.has_key, Raw(256)), "revision" / U32)
    addon = Struct(
        "state" / U8,
        "is_signed" / U8,
        "signature" / When(lambda a: a.is_signed, signed),
        "has_url" / U8,
        "url" / When(lambda a: a.has_url, TEXT),
    )
    m.server("SMSG_ADDON_INFO", 0x2EF, "addons" / Repeated(addon))


def declare(m: Codec, b: Build) -> None:
    wrath, rest = b.pick(False, False, True), "rest" / REST
    m.server("SMSG_LOG_XPGAIN", 0x1D0, "victim" / GUID, "xp" / U32, rest)
    m.server("SMSG_LEVELUP_INFO", 0x1D4, "level" / U32, "gains" / Rows(None, "i"))
    m.server("SMSG_SET_PROFICIENCY", 0x127, "class_" / U8, "subclasses" / U32).shared()
    m.client("CMSG_STANDSTATECHANGE", 0x101, "state" / U32)
    m.server("SMSG_STANDSTATE_UPDATE", 0x29D, "state" / U8).shared()

    m.server("SMSG_INITIALIZE_FACTIONS", 0x122, "factions" / Rows(U32, "Bi"))  # flags, standing
    m.server("SMSG_SET_FACTION_VISIBLE", 0x123, "index" / U32)
    m.server(
        "SMSG_SET_FACTION_STANDING",
        0x124,
        *only(b.expansion, "bonus" / zero(F32)),
        *only(wrath, "rank_rose" / zero(U8)),
        "standings" / Rows(U32, "Ii"),
    )

    place = (*words("map zone"), *only(b.expansion, "area" / zero(U32)))
    # vmangos ends the list with a row of zeros, which it does not always count.
    m.server("SMSG_INIT_WORLD_STATES", 0x2C2, *place, "states" / Rows(U16, "Ii"), rest)
    m.server("SMSG_UPDATE_WORLD_STATE", 0x2C3, "state" / U32, "value" / I32).shared()
    m.server("SMSG_EXPLORATION_EXPERIENCE", 0x1F8, *words("area xp"))
    m.server("SMSG_BINDPOINTUPDATE", 0x155, *POINT, *words("map area"))
    m.server("SMSG_WEATHER", 0x2F4, "kind" / U32, "intensity" / F32, rest)
    m.server("SMSG_LOGIN_SETTIMESPEED", 0x042, "packed" / U32, "minutes_a_second" / F32, rest)
    m.client("CMSG_QUERY_TIME", 0x1CE)
    m.server("SMSG_QUERY_TIME_RESPONSE", 0x1CF, "time" / U32, rest)
    _declare_interface(m, b)
