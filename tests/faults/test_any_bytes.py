"""Whatever the bytes, our parsers and the state behind them give a result or one of our errors."""

import json
import math
import random
import struct
import warnings
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.dbc import trigger_bytes
from tests.support.realm import ALL_BUILDS, join
from tests.support.terrain import adt_bytes, map_bytes, write_tile
from wowprobe import AreaTrigger, WowprobeError
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.client.events import Event
from wowprobe.client.replay import Replay
from wowprobe.dbc.terrain import load_terrain
from wowprobe.errors import InputError, ServerError
from wowprobe.protocol.builds import BUILDS
from wowprobe.protocol.framing import ClientFramer
from wowprobe.protocol.logon import LogonReader, logon_codec

WORDS = [struct.pack("<f", v) for v in (math.nan, math.inf, 3e38, -3e38, 1e-40, 0)] + [b"\xff" * 4]
TRIGGERS = trigger_bytes([AreaTrigger(1, 0, 0, 0, 0, 5), AreaTrigger(2, 0, 9, 9, 9, 0, 3, 3, 3, 1)])


def damaged(data, rng, within=None):
    """With a few bytes or numbers changed, and now and then cut short."""
    data = bytearray(data)
    for _ in range(rng.randint(1, 3) if data else 0):
        at, new = rng.randrange(within or len(data)), rng.choice([*WORDS, rng.randbytes(1)])
        at -= at % rng.choice([1, 4])
        data[at : at + len(new)] = new
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


@given(st.sampled_from(BUILDS), st.sampled_from(b"\0\1\x10"), st.lists(st.binary(), max_size=4))
def test_any_stream_is_messages_or_a_server_error(build, first, parts):
    framer, reader = ClientFramer(build), LogonReader(logon_codec(build).server)
    with suppress(ServerError):
        bodies = [body for part in parts for _, body in framer.feed(part)]
        assert sum(len(body) + 4 for body in bodies) <= sum(map(len, parts))
    with suppress(ServerError):
        for part in (bytes([first]), *parts):
            reader.feed(part)
            while found := reader.next():
                assert found[0].name in logon_codec(build).server


@ALL_BUILDS
async def test_no_body_of_any_message_breaks_a_handler(gm):
    """A handler that raises anything but a ProtocolError is logged, which fails any test."""
    session, rng, events = gm._session, random.Random(1), []
    gm.on(Event, lambda event: events.append(json.dumps(event.to_json(), allow_nan=False)))
    session.write = lambda opcode, body: None
    for name in sorted(session.routes.keys() & session.codec.server.keys()):
        for start in (b"", struct.pack("<Q", gm.me.guid), bytes([1, gm.me.guid])) * 3:
            if name != "SMSG_CHARACTER_LOGIN_FAILED":
                session.receive(session.codec.server[name].opcode, start + damaged(bytes(90), rng))
    await gm.stay(1)
    assert events and session.failed


async def test_a_damaged_recording_plays_or_is_refused(realm, tmp_path):
    lines, rng, played = [], random.Random(2), 0
    async with join(realm, record=lines.append) as bot:
        await bot.command(".go xyz 1 2 3 1")
    for _ in range(40):
        rows = [json.loads(line) for line in lines]
        for row in rng.sample(rows[1:], 8):
            row["body_hex"] = damaged(bytes.fromhex(row["body_hex"]), rng).hex()
        text = "\n".join(map(json.dumps, rows)).encode()
        (tmp_path / "a.jsonl").write_bytes(damaged(text, rng) if rng.random() < 0.3 else text)
        with suppress(InputError):
            async for item in Replay(tmp_path / "a.jsonl"):
                played += bool(json.dumps(item.to_json(), allow_nan=False))
    assert played


def test_a_damaged_baseline_is_read_or_refused(tmp_path):
    entry = {"trigger": 1, "case": "a", "outcome": "silent", "setup": {"quests": [1]}}
    rng, refused = random.Random(3), 0
    for key in [*entry, "landed", "text"] * 8:
        value = rng.choice([None, -1, 1e400, "", [], {}, {"map": 0, "x": math.nan}, [[1]], True])
        content = {"format": 1, "build": 5875, "probes": [{**entry, key: value}]}
        (tmp_path / "a.json").write_text(json.dumps(content))
        try:
            assert (
                len(
                    {
                        e.probe
                        for e in PortalBaselines("portals", BUILDS[0]).load(tmp_path / "a.json")
                    }
                )
                == 1
            )
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("name", "make", "within"),
    [
        ("AreaTrigger.dbc", lambda: TRIGGERS, None),
        ("maps/0004832.map", lambda: map_bytes(kind="<u2"), 64),
        ("maps/Azeroth_32_48.adt", adt_bytes, 4400),
    ],
)
def test_damaged_game_data_is_read_or_refused_without_a_warning(tmp_path, name, make, within):
    rng, content, refused = random.Random(4), make(), 0
    write_tile(tmp_path, TRIGGERS, "AreaTrigger.dbc")
    for _ in range(40):
        write_tile(tmp_path, damaged(content, rng, within), name)
        with warnings.catch_warnings(action="error"):
            try:
                assert abs(load_terrain(tmp_path).height(0, -8950, -132) or 0) < 1e6
            except WowprobeError:
                refused += 1
    assert 0 < refused < 40
