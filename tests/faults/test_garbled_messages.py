"""A message that was lost or makes no sense is never taken for silence, nor waited on for ever."""

import asyncio
import math
import struct

import pytest

import wowprobe
from tests.support.probing import sweep
from tests.support.realm import ALL_BUILDS
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.config.suite import SuiteEntry
from wowprobe.sandbox.connection import Connection


@pytest.fixture
def garble(realm, monkeypatch):
    """`change` gets the opcode and body of each such message, and returns what is sent instead."""

    def start(name, change):
        write, garbled = Connection.write, realm.codec.server[name].opcode

        def rewrite(connection, opcode, body):
            write(connection, *(change(opcode, body) if opcode == garbled else (opcode, body)))

        monkeypatch.setattr(Connection, "write", rewrite)

    return start


def swap(old, new):
    return lambda opcode, body: (opcode, body.replace(*(struct.pack("<f", v) for v in (old, new))))


async def probe(realm, entry):
    known = Knowledge.of(realm.build, realm.triggers, core="vmangos")
    async with asyncio.timeout(1000):
        results = await sweep(realm, entry.trigger, known=known, suite=[entry])
    return results[entry.trigger, entry.name]


@pytest.mark.parametrize(("build", "x"), [(5875, math.nan), (8606, math.inf), (12340, 1e30)])
@pytest.mark.parametrize("expect", ["silent", "teleported"])
async def test_a_landing_outside_all_worlds_is_neither_silence_nor_a_teleport(
    realm, garble, x, expect
):
    garble("MSG_MOVE_TELEPORT_ACK", swap(realm.world.tables.teleports[542].target.x, x))
    result = await probe(realm, SuiteEntry(542, expect))
    assert (result.status, result.cause) == ("error", "connection-lost")
    assert "MSG_MOVE_TELEPORT_ACK" in result.message


async def test_a_refusal_that_is_cut_short_is_not_silence(realm, garble):
    garble("SMSG_AREA_TRIGGER_MESSAGE", lambda opcode, body: (opcode, body[:-1]))
    result = await probe(realm, SuiteEntry(78, "silent", level=1))
    assert (result.status, result.cause) == ("error", "connection-lost")


@ALL_BUILDS
async def test_a_teleport_that_never_reached_us_is_not_silence(realm, garble):
    garble("MSG_MOVE_TELEPORT_ACK", lambda opcode, body: (0x7777, body))
    assert (await probe(realm, SuiteEntry(542, "silent"))).status == "error"


@pytest.mark.parametrize("speed", [1e-30, 1e-4, math.nan, math.inf])
async def test_a_senseless_speed_ends_a_walk_in_an_error(realm, gm, speed):
    gm._world.body.speeds["run"] = speed
    x, y, z = gm.position.point
    async with asyncio.timeout(100):
        with pytest.raises(wowprobe.ActionError, match="cannot move"):
            await gm.walk_to(x + 5, y, z)
