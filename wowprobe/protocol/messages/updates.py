"""Objects coming into sight, changing and going."""

from construct import Array, Rebuild, Struct, len_, this

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.update_blocks import block
from wowprobe.protocol.update_reader import update_reader
from wowprobe.protocol.wire import GUID, U8, U32, Deflated, inflate, only, zero


def declare(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    update = Struct(
        "count" / Rebuild(U32, len_(this.blocks)),
        *only(not wrath, "has_transport" / zero(U8)),
        "blocks" / Array(this["count"], block(b)),
    )
    read = update_reader(b)
    m.server("SMSG_UPDATE_OBJECT", 0x0A9, update).shared().read = read
    compressed = m.server("SMSG_COMPRESSED_UPDATE_OBJECT", 0x1F6, Deflated(update))
    compressed.shared().read = lambda body: read(inflate(body))
    compressed.is_deflated = True
    died = only(wrath, "died" / zero(U8))
    m.server("SMSG_DESTROY_OBJECT", 0x0AA, "guid" / GUID, *died).shared()
