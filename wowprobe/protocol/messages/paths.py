"""Movement that the server drives: splines, and the speeds and modes of other units."""

import struct
from collections.abc import Iterator
from typing import Any

from construct import Array, Construct, Default, GreedyBytes, OffsettedEnd, Prefixed, Struct, this

from wowprobe.errors import ProtocolError
from wowprobe.position import Point
from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.movement_info import movement_info
from wowprobe.protocol.wire import (
    COUNT,
    F32,
    GUID,
    PACKED_GUID,
    U8,
    U32,
    Deflated,
    Raw,
    Tupled,
    When,
    only,
    zero,
)

_STOP, _FACE_POINT, _FACE_TARGET, _FACE_ANGLE = range(1, 5)
_XYZ = Tupled(Array(3, F32))

BUNDLES = ("SMSG_COMPRESSED_MOVES", "SMSG_MULTIPLE_MOVES")

_SPEEDS = (
    ("run", "RUN_SPEED", 0x2FE, 0x0CD),
    ("run_back", "RUN_BACK_SPEED", 0x2FF, 0x0CF),
    ("swim", "SWIM_SPEED", 0x300, 0x0D3),
    ("walk", "WALK_SPEED", 0x301, 0x0D1),
    ("swim_back", "SWIM_BACK_SPEED", 0x302, 0x0D5),
    ("turn", "TURN_RATE", 0x303, 0x0D8),
)
SPLINE_SPEEDS = {f"SMSG_SPLINE_SET_{word}": speed for speed, word, _, _ in _SPEEDS}
"""The kind of speed that each sets, for a unit that the server moves."""
PLAYER_SPEEDS = {f"MSG_MOVE_SET_{word}": speed for speed, word, _, _ in _SPEEDS}
"""The same for another player."""


def cyclic_flag(b: Build) -> int:
    return b.pick(0x100000, 0x100000, 0x80000)


def _route(b: Build) -> Construct:
    """A curve has all its points. A route on the ground has its end, then packed offsets."""
    curved, wrath = b.pick(0x200, 0x200, 0x42000), b.pick(False, False, True)
    return Struct(
        "flags" / zero(U32),
        *only(wrath, "animation" / When(lambda r: r.flags & 0x200000, Raw(5))),
        "duration_ms" / U32,
        *only(wrath, "arc" / When(lambda r: r.flags & 0x800, Raw(8))),
        "size" / COUNT,
        "points" / When(lambda r: r.flags & curved, Array(this.size, _XYZ)),
        "end" / When(lambda r: not r.flags & curved, _XYZ),
        "offsets" / When(lambda r: not r.flags & curved and r.size, Array(this.size - 1, U32)),
    )


def route_points(b: Build, move: Any) -> list[Point]:
    """All the points of an SMSG_MONSTER_MOVE, from its start."""
    route, start = move.route, move.start
    if route is None:
        return [start]
    if route.end is None:
        return [start, *route.points]
    middle = tuple((one + other) / 2 for one, other in zip(start, route.end, strict=True))
    x, y, z = b.pick(route.end, middle, middle)

    def quarters(packed: int, bits: int) -> float:
        sign = 1 << bits - 1
        return ((packed & 2 * sign - 1 ^ sign) - sign) / 4

    between = [
        (x - quarters(packed, 11), y - quarters(packed >> 11, 11), z - quarters(packed >> 22, 10))
        for packed in route.offsets or ()
    ]
    return [start, *between, route.end]


def bundled(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The opcode and body of each message in the content of one of `BUNDLES`."""
    at = 0
    while at < len(data):
        end = at + 1 + data[at]
        if not at + 3 <= end <= len(data):
            raise ProtocolError("A message inside a bundle of moves is cut short.")
        yield struct.unpack_from("<H", data, at + 1)[0], data[at + 3 : end]
        at = end


def declare(m: Codec, b: Build) -> None:
    wrath, unit = b.pick(False, False, True), "guid" / PACKED_GUID
    spline = (
        *only(wrath, "toggle" / zero(U8)),
        "start" / _XYZ,
        "id" / U32,
        "ending" / zero(U8),
        "final_point" / When(lambda s: s.ending == _FACE_POINT, _XYZ),
        "final_target" / When(lambda s: s.ending == _FACE_TARGET, GUID),
        "final_angle" / When(lambda s: s.ending == _FACE_ANGLE, F32),
        "route" / When(lambda s: s.ending != _STOP, _route(b)),
    )
    m.server("SMSG_MONSTER_MOVE", 0x0DD, unit, *spline).shared()
    if wrath:
        aboard = ("transport" / PACKED_GUID, "seat" / U8)
        m.server("SMSG_MONSTER_MOVE_TRANSPORT", 0x2AE, unit, *aboard, *spline)
    info = "info" / movement_info(b)
    m.client(
        "CMSG_MOVE_SPLINE_DONE",
        0x2C9,
        *only(wrath, unit),
        info,
        "id" / U32,
        *only(not b.expansion, "unknown" / zero(F32)),
    )
    m.server("SMSG_CLIENT_CONTROL_UPDATE", 0x159, unit, "allowed" / U8)
    m.server("SMSG_COMPRESSED_MOVES", 0x2FB, "content" / Deflated(GreedyBytes)).is_deflated = True
    if wrath:  # the orders that hold as the player enters a map, such as a root
        m.server("SMSG_MULTIPLE_MOVES", 0x51E, "content" / Prefixed(U32, GreedyBytes))

    # Some cores put a byte before a running speed. cmangos does not.
    padding = "unknown" / Default(OffsettedEnd(-F32.sizeof(), GreedyBytes), b"")
    for speed, word, on_spline, of_player in _SPEEDS:
        extra = only(b.expansion and speed == "run", padding)
        m.server(f"SMSG_SPLINE_SET_{word}", on_spline, unit, "speed" / F32)
        m.server(f"MSG_MOVE_SET_{word}", of_player, unit, info, *extra, "speed" / F32)
    m.server("SMSG_SPLINE_MOVE_SET_RUN_MODE", 0x30D, unit)
    m.server("SMSG_SPLINE_MOVE_SET_WALK_MODE", 0x30E, unit)
    m.server("SMSG_SPLINE_MOVE_ROOT", 0x31A, unit)
    m.server("SMSG_SPLINE_MOVE_UNROOT", 0x304, unit)
