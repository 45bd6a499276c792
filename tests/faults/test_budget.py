"""A server that sends too much ends that one bot, with a BudgetError."""

import asyncio
import re
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

import wowprobe
from tests.support import floods
from tests.support.probing import sweep
from tests.support.realm import join, player_of
from tests.support.script import packed, u8, u16, u32
from wowprobe import BudgetError
from wowprobe.client import budget, recording
from wowprobe.client.world import World
from wowprobe.client.world.on_demand import OnDemand
from wowprobe.client.world.subject import Subject
from wowprobe.protocol import messages
from wowprobe.sandbox.connection import Connection


@pytest.fixture
def build():
    return 12340


@pytest.fixture
def small_budget(monkeypatch):
    """A 64th of the real one."""
    monkeypatch.setattr(budget, "MAX_HELD", 2**20)
    monkeypatch.setattr(budget, "WEIGH_EVERY", 2**15)


def send(realm, bot, flood, most):
    connection = player_of(realm, bot).connection
    for name, body in islice(flood, most):
        connection.write(realm.codec.server[name].opcode, body)


def gone_guids():
    yield floods.update([u8(4) + u32(9000) + bytes(9000)] * 2)


def missed_targets():
    yield "SMSG_SPELLLOGMISS", bytes(13) + u32(20_000) + bytes(9 * 20_000)


def raw_messages():
    while True:
        yield "SMSG_WEATHER", bytes(30_000)


def swings():
    yield from [("SMSG_SPELLLOGMISS", bytes(13) + u32(1000) + bytes(9000))] * 30


@pytest.mark.parametrize(
    ("flood", "limit"),
    [
        (partial(floods.splines, 200_000), "2,097,152"),
        (partial(floods.splines, 20_000), "10,000"),
        (floods.transport_blocks, "10,000"),
        (floods.message_of_the_day, "10,000"),
        (floods.one_long_line, "16,384 bytes"),
        (gone_guids, "10,000"),
        (missed_targets, "10,000"),
    ],
)
async def test_one_message_past_a_limit_ends_that_bot_and_no_other(realm, flood, limit):
    events = []
    async with join(realm, on_event=events.append) as bot, join(realm, "gm2") as other:
        send(realm, bot, flood(), 1)
        with pytest.raises(BudgetError, match=f"past this bot's budget.*limit of {limit}"):
            await bot.barrier()
        assert isinstance(events[-1], wowprobe.Disconnected)
        await other.barrier()


@pytest.mark.parametrize(
    ("flood", "most"),
    [
        (partial(floods.splines, 1000), 15),
        (partial(floods.full_objects, 1), 20),
        (floods.strangers, 80),
        (floods.long_names, 80),
        (floods.threat_lists, 150),
        (floods.auras, 60),
        (raw_messages, 50),
        (swings, 30),
    ],
)
async def test_small_messages_cannot_add_up_past_the_budget(small_budget, realm, flood, most):
    with pytest.raises(BudgetError, match="limit of 1 MiB"):
        async with join(realm) as bot:
            with bot.messages("SMSG_WEATHER"):
                async with bot.combat.log():
                    send(realm, bot, flood(), most)
    assert bot._session.failed == 0


async def test_whatever_a_subject_keeps_is_weighed(gm):
    world, session = gm._world, gm._session
    for name, part in vars(World).items():
        if isinstance(part, OnDemand):
            getattr(world, name)
    fed = [part for part in vars(world).values() if isinstance(part, Subject) and part._handlers]
    before = session.held()
    for subject in fed:
        subject.new_cache = {"key": [bytes(10_000)]}
    assert session.held() - before > 10_000 * len(fed) > 300_000


async def test_what_comes_and_goes_does_not_add_up(small_budget, realm):
    async with join(realm) as bot:
        for number, message in enumerate(islice(floods.full_objects(1), 30), 1):
            gone = floods.update([u8(4) + u32(1) + packed(floods.UNIT + number)])
            send(realm, bot, [message, gone], 2)
        await bot.barrier()
        assert bot._session.taken > 4 * budget.WEIGH_EVERY


async def test_neither_a_listeners_own_data_nor_another_bot_counts(realm, gm):
    class Kept(list):
        def __call__(self, event):
            pass

        def method(self, event):
            pass

    before, much = gm._session.held(), Kept([bytes(10**6)])
    for listener in (much, much.method, much.append, partial(print, [*much]), lambda _: much):
        gm.on(wowprobe.DuelWon, listener)
    async with join(realm, "gm2") as other:
        send(realm, other, floods.full_objects(10), 1)
        await other.barrier()
        assert gm._session.held() - before < 10**5 < 10**6 < other._session.held()


async def test_a_flood_within_the_budget_leaves_other_bots_their_turns(realm, gm):
    session, seen = gm._session, set()
    start = session.taken
    send(realm, gm, [floods.update([u8(0, 0, 64) + bytes(256)] * 300)] * 10, 10)
    done = asyncio.create_task(gm.barrier())
    while session.taken - start < 700_000:
        seen.add(session.taken)
        await asyncio.sleep(0)
    await done
    assert (len(seen) >= 9, session.failed) == (True, 0)


async def test_a_count_that_the_message_cannot_hold_is_only_malformed(realm, gm):
    send(realm, gm, [("SMSG_MOTD", u32(2**31)), ("SMSG_UPDATE_OBJECT", u32(2**31) + u16(0))], 2)
    await gm.barrier()
    assert gm._session.failed == 2


def test_no_list_of_a_message_has_a_count_without_a_limit():
    source = "".join(path.read_text() for path in Path(messages.__file__).parent.glob("*.py"))
    assert re.findall(r"PrefixedArray\(\s*U(?:16|32).*", source) == [], "use wire.COUNT"


def test_a_tests_trace_stops_growing_and_ends_nothing(monkeypatch):
    monkeypatch.setattr(recording, "MAX_KEPT", 10)
    lines = recording.KeptLines()
    for line in ("first", "next", "too long", "x"):
        lines.add(line)
    assert lines == ["first", "next"]


@pytest.mark.parametrize("build", [5875])
async def test_a_sweep_keeps_no_endless_recording(realm, monkeypatch):
    monkeypatch.setattr(recording, "MAX_KEPT", 300_000)
    write, teleport = Connection.write, realm.codec.server["MSG_MOVE_TELEPORT_ACK"].opcode
    target = floods.f32(realm.world.tables.teleports[542].target.x)

    def with_noise(connection, opcode, body):
        for _ in range(5 * (opcode == teleport and target in body)):
            write(connection, 0x7777, bytes(60_000))
        write(connection, opcode, body)

    monkeypatch.setattr(Connection, "write", with_noise)
    result = (await sweep(realm, 542))[542, "enter"]
    assert (result.status, "past this bot's budget" in result.message) == ("error", True)
