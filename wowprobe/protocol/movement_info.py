"""MovementInfo, the block that every movement message carries."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

from construct import Construct, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.wire import (
    F32,
    GUID,
    PACKED_GUID,
    POSE,
    U8,
    U16,
    U32,
    Record,
    When,
    only,
)


@dataclass(frozen=True, slots=True)
class MoveFlags:
    """One build's movement flags."""

    root: int
    falling: int
    falling_far: int
    on_transport: int
    pitched: int
    spline: int
    can_fly: int
    forward: int = 0x1
    backward: int = 0x2
    walking: int = 0x100
    swimming: int = 0x200000
    spline_elevation: int = 0x04000000
    water_walking: int = 0x10000000
    safe_fall: int = 0x20000000
    hover: int = 0x40000000


@cache
def move_flags(b: Build) -> MoveFlags:
    return MoveFlags(
        root=b.pick(0x1000, 0x800, 0x800),
        falling=b.pick(0x2000, 0x1000, 0x1000),
        falling_far=b.pick(0x4000, 0x4000, 0x2000),
        on_transport=b.pick(0x02000000, 0x200, 0x200),
        pitched=b.pick(0x200000, 0x02200000, 0x02200000),
        spline=b.pick(0x400000, 0x08000000, 0x08000000),
        can_fly=b.pick(0, 0x800000, 0x01000000),
    )


class Jump(NamedTuple):
    z_speed: float
    """Negative is up."""
    cos: float
    sin: float
    xy_speed: float


class Transport(NamedTuple):
    guid: int
    x: float
    y: float
    z: float
    facing: float
    time: int = 0
    seat: int = 0
    time2: int | None = None


class MovementInfo(NamedTuple):
    flags: int
    flags2: int
    time: int
    x: float
    y: float
    z: float
    facing: float
    fall_time: int = 0
    transport: Transport | None = None
    pitch: float | None = None
    jump: Jump | None = None
    spline_elevation: float | None = None


def _flags2(b: Build) -> tuple[int, int]:
    """The second flags that add a pitch, and a second transport time."""
    return b.pick((0, 0), (0, 0), (0x20, 0x400))


@cache
def movement_info(b: Build) -> Construct:
    flag = move_flags(b)
    always_pitched, interpolated = _flags2(b)
    transport = Struct(
        "guid" / b.pick(GUID, GUID, PACKED_GUID),
        *POSE,
        *only(b.expansion, "time" / U32),
        *only(interpolated, "seat" / U8, "time2" / When(lambda t: t._.flags2 & interpolated, U32)),
    )
    jump = Struct("z_speed" / F32, "cos" / F32, "sin" / F32, "xy_speed" / F32)
    layout = Struct(
        "flags" / U32,
        "flags2" / b.pick(_Nothing(), U8, U16),
        "time" / U32,
        *POSE,
        "transport" / When(lambda i: i.flags & flag.on_transport, Record(Transport, transport)),
        "pitch" / When(lambda i: i.flags & flag.pitched or i.flags2 & always_pitched, F32),
        "fall_time" / U32,
        "jump" / When(lambda i: i.flags & flag.falling, Record(Jump, jump)),
        "spline_elevation" / When(lambda i: i.flags & flag.spline_elevation, F32),
    )
    return Record(MovementInfo, layout)


class _Nothing(Construct):
    """A number that takes no bytes, and so is 0."""

    def _parse(self, stream: Any, context: Any, path: str) -> int:
        return 0

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> int:
        return 0


def _plain_layout(b: Build) -> tuple[struct.Struct, int]:
    """The block when it has no optional part, and the flags that would add one."""
    flag = move_flags(b)
    optional = flag.on_transport | flag.pitched | flag.falling | flag.spline_elevation
    # 5875 has no second flags. "0s" stands in for them: it takes no room, and reads as empty.
    return struct.Struct(b.pick("<I0sI4fI", "<IBI4fI", "<IHI4fI")), optional


@cache
def info_reader(b: Build) -> Callable[[bytes, int], tuple[MovementInfo, int]]:
    """A quick equal of the declaration: the block at an offset, and where it ends."""
    plain, optional = _plain_layout(b)
    unpack, size = plain.unpack_from, plain.size
    always_pitched, _ = _flags2(b)
    declared, new = movement_info(b), tuple.__new__

    def read(data: bytes, at: int) -> tuple[MovementInfo, int]:
        flags, flags2, time, x, y, z, facing, fall_time = unpack(data, at)
        flags2 = flags2 or 0
        if not (flags & optional or flags2 & always_pitched):
            values = (flags, flags2, time, x, y, z, facing, fall_time, None, None, None, None)
            return new(MovementInfo, values), at + size
        stream = BytesIO(data)
        stream.seek(at)
        return declared.parse_stream(stream), stream.tell()

    return read


@cache
def info_writer(b: Build) -> Callable[[int, int, float, float, float, float], bytes]:
    """A quick equal of the declaration, from flags, time, x, y, z and facing, on the ground."""
    pack, flags2 = _plain_layout(b)[0].pack, 0 if b.expansion else b""
    return lambda flags, time, x, y, z, facing: pack(flags, flags2, time, x, y, z, facing, 0)
