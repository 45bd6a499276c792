"""The blocks of SMSG_UPDATE_OBJECT: what they hold, and their declaration."""

import struct
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from construct import Array, Construct, OneOf, PrefixedArray, Struct, stream_read

from wowprobe.protocol.builds import Build
from wowprobe.protocol.movement_info import MovementInfo, move_flags, movement_info
from wowprobe.protocol.wire import (
    F32,
    GUID,
    PACKED_GUID,
    U8,
    U16,
    U32,
    U64,
    Record,
    Rows,
    Tupled,
    When,
    only,
)

VALUES, MOVEMENT, CREATE, SPAWN, OUT_OF_RANGE, NEAR = range(6)

SELF = 0x01
TRANSPORT = 0x02
ATTACKING = 0x04
LOW_GUID = 0x08
HIGH_GUID = 0x10
LIVING = 0x20
HAS_POSITION = 0x40
VEHICLE = 0x80
ON_TRANSPORT = 0x100
ROTATION = 0x200


class ObjectType(IntEnum):
    OBJECT = 0
    ITEM = 1
    CONTAINER = 2
    UNIT = 3
    PLAYER = 4
    GAME_OBJECT = 5
    DYNAMIC_OBJECT = 6
    CORPSE = 7


class Spline(NamedTuple):
    """A path that a unit is already on when it comes into sight."""

    flags: int
    final_angle: float | None
    final_target: int | None
    final_point: tuple[float, ...] | None
    elapsed_ms: int
    duration_ms: int
    id: int
    points: Sequence[tuple[float, ...]]
    end: tuple[float, ...]
    effects: tuple[int, ...] = (0, 0, 0, 0)
    mode: int = 0


class Placement(NamedTuple):
    """A block's movement part. `flags` says which of the rest are there."""

    flags: int
    info: MovementInfo | None = None
    speeds: tuple[float, ...] | None = None
    spline: Spline | None = None
    transport: int | None = None
    aboard: tuple[float, ...] | None = None
    """x, y, z in the world, x, y, z on the transport, and two facings."""
    pose: tuple[float, ...] | None = None
    low_guid: int | None = None
    high_guid: int | None = None
    victim: int | None = None
    path_time: int | None = None
    vehicle: tuple[int, ...] | None = None
    rotation: int | None = None


class Block(NamedTuple):
    kind: int
    guid: int | None = None
    type: int | None = None
    placement: Placement | None = None
    fields: Mapping[int, int] | None = None
    guids: Sequence[int] | None = None


def speed_names(b: Build) -> tuple[str, ...]:
    """The order of `Placement.speeds`."""
    ground = ("walk", "run", "run_back", "swim", "swim_back")
    flight = ("flight", "flight_back")
    return (*ground, *b.pick(("turn",), (*flight, "turn"), (*flight, "turn", "pitch")))


class _Values(Construct):
    """A count of mask words, the mask, then one word for each bit that is set."""

    def _parse(self, stream: Any, context: Any, path: str) -> dict[int, int]:
        words = U8._parsereport(stream, context, path)
        mask = int.from_bytes(stream_read(stream, 4 * words, path), "little")
        indices = [index for index in range(mask.bit_length()) if mask >> index & 1]
        return {index: U32._parsereport(stream, context, path) for index in indices}

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        words = max(obj, default=-1) // 32 + 1
        mask = sum(1 << index for index in obj).to_bytes(4 * words, "little")
        values = struct.pack(f"<{len(obj)}I", *(obj[index] for index in sorted(obj)))
        stream.write(bytes([words]) + mask + values)
        return obj


def _floats(count: int) -> Construct:
    return Tupled(Array(count, F32))


def _spline(b: Build) -> Construct:
    point = b.pick(0x10000, 0x10000, 0x8000)
    target, angle = point << 1, point << 2
    wrath = b.pick(False, False, True)
    layout = Struct(
        "flags" / U32,
        "final_angle" / When(lambda s: s.flags & angle, F32),
        "final_target" / When(lambda s: s.flags & (angle | target) == target, GUID),
        "final_point" / When(lambda s: s.flags & (angle | target | point) == point, _floats(3)),
        "elapsed_ms" / U32,
        "duration_ms" / U32,
        "id" / U32,
        *only(wrath, "effects" / Tupled(Array(4, U32))),
        "points" / Tupled(Rows(U32, "3f")),
        *only(wrath, "mode" / U8),
        "end" / _floats(3),
    )
    return Record(Spline, layout)


@cache
def placement(b: Build) -> Construct:
    wrath = b.pick(False, False, True)
    on_spline = move_flags(b).spline

    def flagged(flag: int, kind: Construct, unless: int = 0) -> Construct:
        return When(lambda p: p.flags & flag and not p.flags & unless, kind)

    layout = Struct(
        "flags" / b.pick(U8, U8, U16),
        "info" / flagged(LIVING, movement_info(b)),
        "speeds" / flagged(LIVING, _floats(len(speed_names(b)))),
        "spline" / When(lambda p: p.flags & LIVING and p.info.flags & on_spline, _spline(b)),
        "transport" / flagged(ON_TRANSPORT, PACKED_GUID, unless=LIVING),
        "aboard" / flagged(ON_TRANSPORT, _floats(8), unless=LIVING),
        "pose" / flagged(HAS_POSITION, _floats(4), unless=LIVING | ON_TRANSPORT),
        "low_guid" / flagged(LOW_GUID, U32),
        "high_guid" / flagged(HIGH_GUID, U32),
        "victim" / flagged(ATTACKING, PACKED_GUID),
        "path_time" / flagged(TRANSPORT, U32),
        *only(wrath, "vehicle" / flagged(VEHICLE, Tupled(Array(2, U32)))),
        *only(wrath, "rotation" / flagged(ROTATION, U64)),
    )
    return Record(Placement, layout)


def block(b: Build) -> Construct:
    def of(*kinds: int) -> Any:
        return lambda block: block.kind in kinds

    layout = Struct(
        "kind" / OneOf(U8, range(NEAR + 1)),
        "guid" / When(of(VALUES, MOVEMENT, CREATE, SPAWN), PACKED_GUID),
        "type" / When(of(CREATE, SPAWN), U8),
        "placement" / When(of(MOVEMENT, CREATE, SPAWN), placement(b)),
        "fields" / When(of(VALUES, CREATE, SPAWN), _Values()),
        "guids" / When(of(OUT_OF_RANGE, NEAR), Tupled(PrefixedArray(U32, PACKED_GUID))),
    )
    return Record(Block, layout)
