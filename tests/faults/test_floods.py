"""Nothing that a server sends makes our memory, our work or our log grow without bound."""

import zlib

import pytest

from tests.support.script import Script, packed, u8, u16, u32
from wowprobe.client import capped
from wowprobe.client.world.objects import names
from wowprobe.errors import DisconnectedError, ProtocolError
from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.framing import ClientFramer
from wowprobe.protocol.wire import U8, Repeated


@pytest.fixture
def script(realm, gm, traffic, monkeypatch):
    return Script(realm, gm, traffic, monkeypatch)


def deflated(content):
    return u32(len(content)) + zlib.compress(content)


def receive(bot, name, body):
    bot._session.receive(bot._session.codec.server[name].opcode, body)


def test_a_header_that_promises_megabytes_is_refused_at_once():
    with pytest.raises(ProtocolError, match="limit of 1,048,576"):
        list(ClientFramer(WRATH).feed(b"\xff\xff\xff\xa9\0"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (u32(10**6) + bytes(3 * 10**6 + 1), "limit of 65,535"),
        (u32(1) + u8(0, 4) + u32(10**6) + bytes(10**6), "limit of 65,535"),
        (u32(1) + u8(0, 0, 0, 255) + b"\xff" * 1020 + bytes(4 * 8160), "limit of 2,048"),
        (bytes(5 * 2**20), "limit of 4,194,304"),
    ],
    ids=["blocks", "guids", "fields", "bytes"],
)
async def test_a_small_message_that_inflates_to_millions_of_things(gm, caplog, content, words):
    receive(gm, "SMSG_COMPRESSED_UPDATE_OBJECT", deflated(content))
    assert words in caplog.text
    await gm.barrier()


async def test_a_bundle_holds_neither_compressed_messages_nor_millions(gm, caplog):
    inner = u16(gm._session.codec.server["SMSG_COMPRESSED_UPDATE_OBJECT"].opcode)
    inner += deflated(bytes(200_000))
    receive(gm, "SMSG_COMPRESSED_MOVES", deflated(u8(len(inner)) + inner))
    assert "holds a compressed message" in caplog.text
    gm._session.unread.clear()
    receive(gm, "SMSG_COMPRESSED_MOVES", deflated((u8(2) + u16(0x7777)) * 10**6))
    assert "limit of 65,535" in caplog.text


def test_a_list_that_fills_a_message_has_a_limit():
    with pytest.raises(ProtocolError, match="limit of 65,535"):
        Repeated(U8).parse(bytes(70_000))


async def test_a_flood_of_malformed_messages_is_a_few_lines_of_log(gm, caplog):
    for _ in range(2000):
        receive(gm, "SMSG_NEW_WORLD", b"")
    receive(gm, "SMSG_NOTIFICATION", b"")
    assert gm._session.failed == 2001
    assert [record.fields["times"] for record in caplog.records] == [1, 10, 100, 1000, 1]


async def test_objects_in_sight_have_a_limit(gm, script, monkeypatch, caplog):
    monkeypatch.setattr(capped, "MAX_ENTRIES", len(gm.objects) + 3)
    made = [await script.create(0xF130000000000100 + n, 3, {}) for n in range(5)]
    assert [thing is not None for thing in made] == [True] * 3 + [False] * 2
    assert "limit of" in caplog.text


@pytest.mark.parametrize("build", [12340])
async def test_what_a_server_fills_has_a_limit(gm, monkeypatch):
    monkeypatch.setattr(capped, "MAX_ENTRIES", 20)
    world = gm._world
    for number in range(1, 30):
        receive(gm, "SMSG_UPDATE_WORLD_STATE", u32(number, 1))
        receive(gm, "SMSG_LEARNED_SPELL", u32(number) + u16(0))
        aura = u8(0) + u32(number) + u8(8, 1, 1)
        receive(gm, "SMSG_AURA_UPDATE", packed(1000 + number) + aura)
    assert len(world.surroundings._changed_states) == len(world.auras._listed) == 20
    assert len(gm.spells._since) == 20


async def test_chat_from_ever_new_strangers_is_not_held_back_without_bound(gm, monkeypatch):
    monkeypatch.setattr(names, "_MOST_WAITING", 100)
    heard = []
    gm._world.names.look_up(gm.me.guid + 1, heard.append)
    for guid in range(1000, 1500):
        gm._world.names.look_up(guid, heard.append)
    assert len(heard) == 401


async def test_a_server_that_answers_pings_but_no_request_is_given_up(gm, script):
    script.answer("CMSG_PLAYED_TIME")
    with pytest.raises(DisconnectedError, match="1,000 requests"):
        for _ in range(2000):
            gm._world.barrier.after_read(lambda: None)
            await gm.stay(0.02)
