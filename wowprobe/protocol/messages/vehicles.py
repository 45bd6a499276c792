"""Vehicles, which came with 12340. A seat is announced by a spline: see `paths`."""

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import GUID, PACKED_GUID, U8


def declare(m: Codec, b: Build) -> None:
    if b.pick(True, True, False):
        return
    m.client("CMSG_SPELLCLICK", 0x3F8, "guid" / GUID)
    m.client("CMSG_PLAYER_VEHICLE_ENTER", 0x4A8, "guid" / GUID)
    m.client("CMSG_REQUEST_VEHICLE_SWITCH_SEAT", 0x479, "guid" / PACKED_GUID, "seat" / U8)
    m.client("CMSG_REQUEST_VEHICLE_EXIT", 0x476)
