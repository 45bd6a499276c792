"""What a broken 12340 server could send. Each function gives messages, as a name and a body."""

import zlib
from itertools import count

from tests.support.script import f32, packed, text, u8, u16, u32, u64

UNIT = 0xF130_0001_2B00_0000
_STANDING = u32(0) + u16(0) + u32(0) + f32(1, 2, 3, 0) + u32(0)
_ON_A_SPLINE = u32(0x0800_0000) + _STANDING[4:]


def deflated(content):
    return u32(len(content)) + zlib.compress(content)


def update(blocks):
    return "SMSG_COMPRESSED_UPDATE_OBJECT", deflated(u32(len(blocks)) + b"".join(blocks))


def _unit(number, placement, fields=b"\0"):
    return u8(2) + packed(UNIT + number) + u8(3) + placement + fields


def splines(points=300_000, each=1):
    path = u32(0, 0, 1000, 1, 0, 0, 0, 0, points) + f32(1, 2, 3) * points + u8(0) + f32(1, 2, 3)
    placement = u16(0x20) + _ON_A_SPLINE + f32(*[7] * 9) + path
    for first in count(1, each):
        yield update([_unit(first + n, placement) for n in range(each)])


def shorter_splines():
    return splines(1000, 20)


def full_objects(each=100):
    fields = u8(64) + b"\xff" * 256 + u32(70_000) * 2048
    for first in count(1, each):
        yield update([_unit(first + n, u16(0), fields) for n in range(each)])


def transport_blocks(blocks=65_000):
    message = update([_unit(1, u16(0x02) + u32(0))] * blocks)
    while True:
        yield message


def message_of_the_day(lines=1_000_000):
    while True:
        yield "SMSG_MOTD", u32(lines) + bytes(lines)


def one_long_line():
    while True:
        yield "SMSG_MOTD", u32(1) + text("x" * 1_000_000)


def strangers(length=16_000):
    line = text("x" * length)
    for guid in count(1000):
        head = u8(1) + u32(0) + u64(guid) + u32(0) + u64(0)
        yield "SMSG_MESSAGECHAT", head + u32(len(line)) + line + u8(0)


def long_names(length=16_000):
    for guid in count(1000):
        yield "SMSG_NAME_QUERY_RESPONSE", packed(guid) + u8(0) + text("x" * length, "") + bytes(4)


def threat_lists():
    rows = u32(200) + b"".join(packed(1000 + n) + u32(70_000) for n in range(200))
    for number in count(1):
        yield update([_unit(number, u16(0))])
        yield "SMSG_THREAT_UPDATE", packed(UNIT + number) + rows


def auras():
    slots = b"".join(u8(slot) + u32(70_000) + u8(8, 1, 1) for slot in range(255))
    for number in count(1):
        yield "SMSG_AURA_UPDATE_ALL", packed(UNIT + number) + slots
