"""Players' moves, and the server's orders about speed, roots and knockbacks."""

from typing import NamedTuple

from construct import Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.movement_info import MovementInfo, info_reader, move_flags, movement_info
from wowprobe.protocol.wire import (
    F32,
    GUID,
    PACKED_GUID,
    U8,
    U32,
    only,
    read_packed_guid,
    zero,
)

MOVES = {
    "MSG_MOVE_START_FORWARD": 0x0B5,
    "MSG_MOVE_START_BACKWARD": 0x0B6,
    "MSG_MOVE_STOP": 0x0B7,
    "MSG_MOVE_START_STRAFE_LEFT": 0x0B8,
    "MSG_MOVE_START_STRAFE_RIGHT": 0x0B9,
    "MSG_MOVE_STOP_STRAFE": 0x0BA,
    "MSG_MOVE_JUMP": 0x0BB,
    "MSG_MOVE_START_TURN_LEFT": 0x0BC,
    "MSG_MOVE_START_TURN_RIGHT": 0x0BD,
    "MSG_MOVE_STOP_TURN": 0x0BE,
    "MSG_MOVE_START_PITCH_UP": 0x0BF,
    "MSG_MOVE_START_PITCH_DOWN": 0x0C0,
    "MSG_MOVE_STOP_PITCH": 0x0C1,
    "MSG_MOVE_SET_RUN_MODE": 0x0C2,
    "MSG_MOVE_SET_WALK_MODE": 0x0C3,
    "MSG_MOVE_FALL_LAND": 0x0C9,
    "MSG_MOVE_START_SWIM": 0x0CA,
    "MSG_MOVE_STOP_SWIM": 0x0CB,
    "MSG_MOVE_SET_FACING": 0x0DA,
    "MSG_MOVE_SET_PITCH": 0x0DB,
    "MSG_MOVE_HEARTBEAT": 0x0EE,
}
"""What a client reports, and the server passes on to those who see it."""

OBSERVED_MOVES = {
    "MSG_MOVE_TELEPORT": 0x0C5,
    "MSG_MOVE_ROOT": 0x0EC,
    "MSG_MOVE_UNROOT": 0x0ED,
    "MSG_MOVE_KNOCK_BACK": 0x0F1,
    "MSG_MOVE_HOVER": 0x0F7,
    "MSG_MOVE_FEATHER_FALL": 0x2B0,
    "MSG_MOVE_WATER_WALK": 0x2B1,
}
"""What only the server sends, once another player has obeyed an order."""


class Move(NamedTuple):
    guid: int
    info: MovementInfo


class SpeedOrder(NamedTuple):
    speed: str
    opcode: int
    ack: str
    """Its opcode is the order's plus one."""


class FlagOrder(NamedTuple):
    flag: int
    on: bool
    opcode: int
    ack: str
    ack_opcode: int


def speed_orders(b: Build) -> dict[str, SpeedOrder]:
    rows = [
        ("run", "RUN_SPEED", 0x0E2),
        ("run_back", "RUN_BACK_SPEED", 0x0E4),
        ("swim", "SWIM_SPEED", 0x0E6),
        ("walk", "WALK_SPEED", 0x2DA),
        ("swim_back", "SWIM_BACK_SPEED", 0x2DC),
        ("turn", "TURN_RATE", 0x2DE),
        ("flight", "FLIGHT_SPEED", 0x381),
        ("flight_back", "FLIGHT_BACK_SPEED", 0x383),
        ("pitch", "PITCH_RATE", 0x45C),
    ]
    return {
        f"SMSG_FORCE_{word}_CHANGE": SpeedOrder(speed, opcode, f"CMSG_FORCE_{word}_CHANGE_ACK")
        for speed, word, opcode in rows[: b.pick(6, 8, 9)]
    }


def flag_orders(b: Build) -> dict[str, FlagOrder]:
    flag = move_flags(b)
    orders = {
        "SMSG_FORCE_MOVE_ROOT": FlagOrder(
            flag.root, True, 0x0E8, "CMSG_FORCE_MOVE_ROOT_ACK", 0x0E9
        ),
        "SMSG_FORCE_MOVE_UNROOT": FlagOrder(
            flag.root, False, 0x0EA, "CMSG_FORCE_MOVE_UNROOT_ACK", 0x0EB
        ),
    }
    for bit, on, off, opcode, ack, ack_opcode in (
        (flag.water_walking, "WATER_WALK", "LAND_WALK", 0x0DE, "WATER_WALK", 0x2D0),
        (flag.safe_fall, "FEATHER_FALL", "NORMAL_FALL", 0x0F2, "FEATHER_FALL", 0x2CF),
        (flag.hover, "SET_HOVER", "UNSET_HOVER", 0x0F4, "HOVER", 0x0F6),
        (flag.can_fly, "SET_CAN_FLY", "UNSET_CAN_FLY", 0x343, "SET_CAN_FLY", 0x345),
    ):
        if bit:
            answer = (f"CMSG_MOVE_{ack}_ACK", ack_opcode)
            orders[f"SMSG_MOVE_{on}"] = FlagOrder(bit, True, opcode, *answer)
            orders[f"SMSG_MOVE_{off}"] = FlagOrder(bit, False, opcode + 1, *answer)
    return orders


def declare(m: Codec, b: Build) -> None:
    info = "info" / movement_info(b)
    read_info, new = info_reader(b), tuple.__new__

    def read_move(body: bytes) -> Move:
        guid, at = read_packed_guid(body, 0)
        return new(Move, (guid, read_info(body, at)[0]))

    def read_own_move(body: bytes) -> Move:
        return new(Move, (0, read_info(body, 0)[0]))

    move = Struct("guid" / PACKED_GUID, info)
    own_move = move if b.moves_name_mover else Struct(info)
    for name, opcode in MOVES.items():
        own = m.client(name, opcode, own_move)
        own.read = read_move if b.moves_name_mover else read_own_move
    for name, opcode in (MOVES | OBSERVED_MOVES).items():
        m.server(name, opcode, move).shared().read = read_move
    m.client("CMSG_SET_ACTIVE_MOVER", 0x26A, "guid" / GUID)

    order = ("guid" / PACKED_GUID, "counter" / U32)
    ack = ("guid" / b.pick(GUID, GUID, PACKED_GUID), "counter" / U32, info)
    for name, speed in speed_orders(b).items():
        extra = only(b.expansion and speed.speed == "run", "unknown" / zero(U8))
        m.server(name, speed.opcode, *order, *extra, "speed" / F32)
        m.client(speed.ack, speed.opcode + 1, *ack, "speed" / F32)
    for name, flag in flag_orders(b).items():
        m.server(name, flag.opcode, *order)
        if flag.ack not in m.client:
            applied = only(flag.flag != move_flags(b).root, "applied" / U32)
            m.client(flag.ack, flag.ack_opcode, *ack, *applied)
    push = ("cos" / F32, "sin" / F32, "xy_speed" / F32, "z_speed" / F32)
    m.server("SMSG_MOVE_KNOCK_BACK", 0x0EF, *order, *push)
    m.client("CMSG_MOVE_KNOCK_BACK_ACK", 0x0F0, *ack)
