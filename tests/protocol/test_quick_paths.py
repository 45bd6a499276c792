"""The struct paths are equal to the declarations."""

import struct
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wowprobe.errors import ProtocolError
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.builds import BUILDS, VANILLA, WRATH
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.movement_info import (
    Jump,
    MovementInfo,
    Transport,
    info_writer,
    move_flags,
    movement_info,
)
from wowprobe.protocol.update_blocks import Block, Placement, Spline

EACH_BUILD = pytest.mark.parametrize("build", BUILDS, ids=str)
f32 = st.floats(width=32, allow_nan=False)
u32 = st.integers(0, 2**32 - 1)
guids = st.integers(0, 2**64 - 1)


def floats(count):
    return st.tuples(*[f32] * count)


@st.composite
def infos(draw, build):
    """With every part filled in: the flags decide which are written."""
    flag = move_flags(build)
    bits = [flag.forward, flag.falling, flag.on_transport, 0x200000, flag.spline, 0x04000000]
    flags = sum(draw(st.sets(st.sampled_from(bits), max_size=3)))
    flags2 = draw(st.sampled_from(build.pick([0], [0, 1], [0, 0x20, 0x400])))
    transport = Transport(draw(guids), *draw(floats(4)), 1, 2, 3)
    pose = draw(floats(4))
    return MovementInfo(flags, flags2, draw(u32), *pose, 7, transport, 0.5, Jump(1, 2, 3, 4), 2.0)


@st.composite
def updates(draw, build):
    flags = draw(st.sampled_from([0x71, 0x58, 0x10]) | st.integers(0, build.pick(127, 127, 1023)))
    facing = draw(st.sampled_from([0, 0x8000, 0x10000, 0x20000, 0x40000]))
    spline = Spline(facing, 1.0, 2, (1, 2, 3), 4, 5, 6, [(1, 2, 3)] * 2, (7, 8, 9))
    speeds = (7.0,) * len(blocks.speed_names(build))
    rest = (9, (1.0,) * 8, draw(floats(4)), 1, 2, 3, 4, (5, 6), 7)
    placement = Placement(flags, draw(infos(build)), speeds, spline, *rest)
    fields = draw(st.dictionaries(st.integers(0, 1591), u32, max_size=5))
    listed = draw(st.lists(guids, max_size=3))
    return Block(draw(st.integers(0, 5)), draw(guids), 4, placement, fields, listed)


@EACH_BUILD
@given(data=st.data())
def test_a_move_reads_as_its_declaration_does(build, data):
    codec = world_codec(build)
    for message in (codec.server["MSG_MOVE_HEARTBEAT"], codec.client["MSG_MOVE_HEARTBEAT"]):
        body = message.encode(guid=data.draw(guids), info=data.draw(infos(build)))
        declared = message.layout.parse(body)
        assert message.decode(body) == (declared.get("guid", 0), declared.info)


@EACH_BUILD
@given(time=u32, pose=floats(4), flags=st.sampled_from([0, 1, 0x10000001]))
def test_a_move_is_written_as_its_declaration_does(build, time, pose, flags):
    declared = movement_info(build).build(MovementInfo(flags, 0, time, *pose))
    assert info_writer(build)(flags, time, *pose) == declared
    assert len(declared) == build.pick(28, 29, 30)


@EACH_BUILD
@given(data=st.data())
def test_an_update_reads_as_its_declaration_does(build, data):
    message = world_codec(build).server["SMSG_UPDATE_OBJECT"]
    body = message.encode(blocks=data.draw(st.lists(updates(build), min_size=1, max_size=2)))
    assert message.decode(body).blocks == list(message.layout.parse(body).blocks)
    with pytest.raises(ProtocolError):
        message.decode(body[: data.draw(st.integers(0, len(body) - 1))])


@EACH_BUILD
@given(body=st.binary(max_size=80))
def test_any_body_decodes_or_is_a_protocol_error(build, body):
    for message in world_codec(build).server.values():
        with suppress(ProtocolError):
            assert message.decode(body) is not None


@pytest.mark.parametrize(("stated", "error"), [(2**23, "past the limit"), (10, "that it states")])
def test_a_compressed_update_cannot_inflate_without_bound(stated, error):
    body = struct.pack("<I", stated) + zlib.compress(bytes(2**23))
    with pytest.raises(ProtocolError, match=error):
        world_codec(VANILLA).server["SMSG_COMPRESSED_UPDATE_OBJECT"].decode(body)


def test_a_trigger_message_that_outruns_its_length_is_read_whole():
    message = world_codec(WRATH).server["SMSG_AREA_TRIGGER_MESSAGE"]
    assert message.decode(b"\3\0\0\0Keep out\0").text == "Keep out"
