"""Talents. On the wire, a talent's ranks count from 0."""

from construct import Struct, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, U8, U32, Rows, When, words


def declare(m: Codec, b: Build) -> None:
    m.client("CMSG_LEARN_TALENT", 0x251, *words("talent rank"))
    m.client("MSG_TALENT_WIPE_CONFIRM", 0x2AA, "guid" / GUID)
    m.server("MSG_TALENT_WIPE_CONFIRM", 0x2AA, "guid" / GUID, "cost" / U32)
    if b.pick(True, True, False):
        return
    m.client("CMSG_PET_LEARN_TALENT", 0x47A, "guid" / GUID, *words("talent rank"))
    talents = Rows(U8, "IB")  # the talent, its rank
    spec = Struct("talents" / talents, "glyphs" / Rows(U8, "H"))
    own = Struct("size" / U8, "active" / U8, "specs" / spec[this.size])
    m.server(
        "SMSG_TALENTS_INFO",
        0x4C0,
        "is_pet" / U8,
        "points" / U32,
        "own" / When(lambda info: not info.is_pet, own),
        "of_pet" / When(lambda info: info.is_pet, talents),
    )
