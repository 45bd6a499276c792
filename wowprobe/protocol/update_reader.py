"""A quick equal of the declaration of SMSG_UPDATE_OBJECT, which is most of a server's traffic."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import compress
from typing import Any, NamedTuple

from wowprobe.errors import ProtocolError
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.builds import Build
from wowprobe.protocol.movement_info import info_reader, move_flags
from wowprobe.protocol.update_blocks import Block, Placement
from wowprobe.protocol.wire import checked_count, listed_count, read_packed_guid

_MAX_FIELDS = 2048
"""A player has the most: 1,592 in 8606."""
_INDICES = tuple(range(_MAX_FIELDS))
"""So that all objects share the numbers that are their fields' keys."""

_U32 = struct.Struct("<I").unpack_from
_POSE = struct.Struct("<4f").unpack_from
_ABOARD = struct.Struct("<8f").unpack_from
_VEHICLE = struct.Struct("<2I").unpack_from
_U64 = struct.Struct("<Q").unpack_from
_RARE = blocks.ATTACKING | blocks.TRANSPORT | blocks.VEHICLE | blocks.ROTATION
_new = tuple.__new__


class Update(NamedTuple):
    blocks: Sequence[Block]
    has_transport: int = 0


@lru_cache(maxsize=1024)
def _mask_layout(mask: bytes) -> tuple[list[int], Callable[[bytes, int], tuple[Any, ...]]]:
    """The fields that a mask names, and how to read them. The same few masks keep coming."""
    bits = format(int.from_bytes(mask, "little"), "b")[::-1]
    if len(bits) > _MAX_FIELDS:
        raise ProtocolError(f"it names a field past the limit of {_MAX_FIELDS:,}")
    indices = list(compress(_INDICES, map("1".__eq__, bits)))
    return indices, struct.Struct(f"<{len(indices)}I").unpack_from


def _read_values(data: bytes, at: int) -> tuple[dict[int, int], int]:
    end = at + 1 + 4 * data[at]
    indices, unpack = _mask_layout(data[at + 1 : end])
    return dict(zip(indices, unpack(data, end))), end + 4 * len(indices)  # noqa: B905 (equal)


def _placement_reader(b: Build) -> Callable[[bytes, int], tuple[Placement, int]]:
    flags_size, on_spline = b.pick(1, 1, 2), move_flags(b).spline
    speeds_layout = struct.Struct(f"<{len(blocks.speed_names(b))}f")
    read_info, declared = info_reader(b), blocks.placement(b)
    has_vehicles = b.pick(False, False, True)

    def read(data: bytes, start: int) -> tuple[Placement, int]:
        flags = data[start] if flags_size == 1 else data[start] | data[start + 1] << 8
        at = start + flags_size
        info = speeds = transport = aboard = pose = low = high = None
        victim = path_time = vehicle = rotation = None
        if flags & blocks.LIVING:
            info, at = read_info(data, at)
            speeds = speeds_layout.unpack_from(data, at)
            at += speeds_layout.size
        if info and info.flags & on_spline:
            stream = BytesIO(data)
            stream.seek(start)
            return declared.parse_stream(stream), stream.tell()
        if info is None and flags & blocks.ON_TRANSPORT:
            transport, at = read_packed_guid(data, at)
            aboard, at = _ABOARD(data, at), at + 32
        elif info is None and flags & blocks.HAS_POSITION:
            pose, at = _POSE(data, at), at + 16
        if flags & blocks.LOW_GUID:
            low, at = _U32(data, at)[0], at + 4
        if flags & blocks.HIGH_GUID:
            high, at = _U32(data, at)[0], at + 4
        if flags & _RARE:
            if flags & blocks.ATTACKING:
                victim, at = read_packed_guid(data, at)
            if flags & blocks.TRANSPORT:
                path_time, at = _U32(data, at)[0], at + 4
            if flags & blocks.VEHICLE and has_vehicles:
                vehicle, at = _VEHICLE(data, at), at + 8
            if flags & blocks.ROTATION:
                rotation, at = _U64(data, at)[0], at + 8
        place = (flags, info, speeds, None, transport, aboard, pose)
        return _new(Placement, (*place, low, high, victim, path_time, vehicle, rotation)), at

    return read


def update_reader(b: Build) -> Callable[[bytes], Update]:
    read_placement, first = _placement_reader(b), b.pick(5, 5, 4)

    def read(data: bytes) -> Update:
        found, at, in_lists = [], first, 0
        for _ in range(listed_count(_U32(data)[0], len(data))):
            kind = data[at]
            guid = type_ = placement = fields = guids = None
            if kind <= blocks.SPAWN:
                guid, at = read_packed_guid(data, at + 1)
                if kind >= blocks.CREATE:
                    type_, at = data[at], at + 1
                if kind != blocks.VALUES:
                    placement, at = read_placement(data, at)
                if kind != blocks.MOVEMENT:
                    fields, at = _read_values(data, at)
            elif kind <= blocks.NEAR:
                count, at, listed = _U32(data, at + 1)[0], at + 5, []
                in_lists = checked_count(in_lists + listed_count(count, len(data) - at))
                for _ in range(count):
                    one, at = read_packed_guid(data, at)
                    listed.append(one)
                guids = tuple(listed)
            else:
                raise IndexError(kind)
            found.append(_new(Block, (kind, guid, type_, placement, fields, guids)))
        return _new(Update, (found, data[4] if first == 5 else 0))

    return read
