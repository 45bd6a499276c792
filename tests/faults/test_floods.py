"""Nothing that a server sends makes our memory, our work or our log grow without bound."""

import pytest

from tests.support.floods import deflated
from tests.support.script import Script, packed, u8, u16, u32
from wowprobe.client import capped
from wowprobe.client.world.objects import names
from wowprobe.errors import BudgetError, DisconnectedError, ProtocolError
from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.framing import ClientFramer
from wowprobe.protocol.wire import U8, Repeated


@pytest.fixture
def script(realm, gm, traffic, monkeypatch):
    return Script(realm, gm, traffic, monkeypatch)


def receive(bot, name, body):
    bot._session.receive(bot._session.codec.server[name].opcode, body)


def test_a_header_that_promises_megabytes_is_refused_at_once():
    with pytest.raises(ProtocolError, match="limit of 1,048,576"):
        list(ClientFramer(WRATH).feed(b"\xff\xff\xff\xa9\0"))


async def test_a_field_that_no_object_has_is_a_malformed_message(gm, caplog):
    content = u32(1) + u8(0, 0, 0, 255) + b"\xff" * 1020 + bytes(4 * 8160)
    receive(gm, "SMSG_COMPRESSED_UPDATE_OBJECT", deflated(content))
    assert "limit of 2,048" in caplog.text
    await gm.barrier()


async def test_a_bundle_holds_neither_compressed_messages_nor_millions(gm, caplog):
    inner = u16(gm._session.codec.server["SMSG_COMPRESSED_UPDATE_OBJECT"].opcode)
    inner += deflated(bytes(200_000))
    receive(gm, "SMSG_COMPRESSED_MOVES", deflated(u8(len(inner)) + inner))
    assert "holds a compressed message" in caplog.text
    receive(gm, "SMSG_COMPRESSED_MOVES", deflated((u8(2) + u16(0x7777)) * 10**5))
    with pytest.raises(BudgetError, match="limit of 10,000"):
        await gm.barrier()


def test_a_list_that_fills_a_message_has_a_limit():
    with pytest.raises(ProtocolError, match="limit of 10,000"):
        Repeated(U8).parse(bytes(70_000))


async def test_a_flood_of_malformed_messages_is_a_few_lines_of_log(gm, caplog):
    for _ in range(2000):
        receive(gm, "SMSG_NEW_WORLD", b"")
    receive(gm, "SMSG_NOTIFICATION", b"")
    assert gm._session.failed == 2001
    assert [record.fields["times"] for record in caplog.records] == [1, 10, 100, 1000, 1]


async def test_objects_in_sight_have_a_limit(gm, script, monkeypatch):
    monkeypatch.setattr(capped, "MAX_ENTRIES", len(gm.objects) + 3)
    for number in range(3):
        assert await script.create(0xF130000000000100 + number, 3, {})
    with pytest.raises(BudgetError, match="entries"):
        await script.create(0xF130000000000200, 3, {})


@pytest.mark.parametrize("build", [12340])
@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("SMSG_UPDATE_WORLD_STATE", lambda number: u32(number, 1)),
        ("SMSG_LEARNED_SPELL", lambda number: u32(number) + u16(0)),
        ("SMSG_AURA_UPDATE", lambda number: packed(1000 + number) + u8(0) + u32(5) + u8(8, 1, 1)),
    ],
)
async def test_what_a_server_fills_has_a_limit(gm, monkeypatch, name, body):
    monkeypatch.setattr(capped, "MAX_ENTRIES", 20)
    for number in range(1, 22):
        assert gm.online
        receive(gm, name, body(number))
    with pytest.raises(BudgetError, match="limit of 20 entries"):
        await gm.barrier()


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
