"""Every message that we declare, against bytes and numbers that others made."""

import csv
import json
import math

import pytest

from tests.support.recordings import NAMES, recording
from tests.support.shared import shared
from wowprobe.protocol.builds import BUILDS, TBC, VANILLA, WRATH, get_build
from wowprobe.protocol.logon import logon_codec
from wowprobe.protocol.messages import world_codec

# A mask may end in empty words, zlib has many spellings of one content, and a guid may be packed
# with its zeros.
NOT_CANONICAL = ("UPDATE_OBJECT", "COMPRESSED", "CMSG_CAST_SPELL")


def as_fields(value):
    return value._asdict() if isinstance(value, tuple) else value


def check_round_trip(message, body):
    """Writing what was read gives the same bytes, so that no byte was skipped or misplaced."""
    decoded = message.decode(body)
    again = message.encode(**as_fields(decoded))
    assert message.encode(**message.layout.parse(body)) == again, "compiling changed the layout"
    if any(word in message.name for word in NOT_CANONICAL):
        assert message.decode(again) == decoded, message.name
    else:
        assert again.hex() == body.hex(), message.name
    return decoded


def side(codec, direction):
    return codec.client if direction == "c2s" else codec.server


def vectors():
    """Each vector of a message that we have: itself, the message and the body."""
    for vector in map(json.loads, shared("vectors/messages.jsonl").read_text().splitlines()):
        if vector["protocol"] == "world":
            codecs = [world_codec(get_build(number)) for number in vector["builds"]]
        else:
            versions = vector["versions"]
            builds = [b for b in BUILDS if {"*", str(b.logon_protocol)} & set(versions)]
            codecs = map(logon_codec, builds)
        for codec in codecs:
            message = side(codec, vector["direction"]).by_opcode.get(vector["opcode"])
            if message and "WRONG" not in vector.get("caveat", ""):
                yield vector, message, bytes.fromhex(vector["wire_hex"])[vector["header_len"] :]


@pytest.mark.parametrize("name", NAMES)
def test_a_recording_is_read_and_written_back(name):
    checked = 0
    for line in recording(name)[1]:
        codec = (world_codec if line["conn"] == "world" else logon_codec)(VANILLA)
        if message := side(codec, line["dir"]).by_opcode.get(line["opcode"]):
            check_round_trip(message, line["body"])
            checked += 1
    assert checked >= 2


def test_the_vectors_are_read_and_written_back():
    checked = 0
    for vector, message, body in vectors():
        padded_refusal = vector["name"] == "CMD_AUTH_LOGON_PROOF_Server" and body[0]
        check_round_trip(message, body[:1] if padded_refusal else body)
        checked += 1
    assert checked >= 70


def test_moves_have_the_values_that_their_vectors_state():
    moves = [(v, m.decode(body)) for v, m, body in vectors() if "info" in v["fields"]]
    assert len(moves) >= 15
    for vector, move in moves:
        stated = vector["fields"]["info"]
        wanted = (stated["timestamp"], *stated["position"].values(), stated["orientation"])
        assert move.info[2:7] == pytest.approx(wanted, rel=1e-6)
        assert move.guid == vector["fields"].get("guid", 0)
        if "z_speed" in stated:
            jump = [stated[key] for key in ("z_speed", "cos_angle", "sin_angle", "xy_speed")]
            assert move.info.jump == pytest.approx(jump)


def test_updates_have_the_values_that_their_vectors_state():
    updates = [(v, m.decode(body)) for v, m, body in vectors() if "UPDATE_OBJECT" in v["name"]]
    assert len(updates) >= 3
    for vector, update in updates:
        for stated, block in zip(vector["fields"]["objects"], update.blocks, strict=True):
            assert block.guid == stated["guid3"] == block.fields[0] | block.fields.get(1, 0) << 32
            if "running_speed" in stated["movement2"]:
                assert math.isclose(block.placement.speeds[1], stated["movement2"]["running_speed"])


def test_recorded_updates_are_read_alike_by_the_declaration():
    server = world_codec(VANILLA).server
    lines = [line for line in recording("11a_npc_combat_loot")[1] if "UPDATE_OBJ" in line["name"]]
    assert len(lines) > 20
    for line in lines:
        message = server[line["name"]]
        assert message.decode(line["body"]).blocks == list(
            message.layout.parse(line["body"]).blocks
        )


@pytest.mark.parametrize("build", [VANILLA, TBC, WRATH], ids=str)
def test_opcodes_match_the_published_numbers(build):
    with shared("vectors/opcodes.csv").open() as file:
        published = {row["name"]: row[str(build.number)] for row in csv.DictReader(file)}
    codec = world_codec(build)
    ours = [m for m in (*codec.client.values(), *codec.server.values()) if published.get(m.name)]
    assert len(ours) > 100
    assert [(m.name, m.opcode) for m in ours] == [
        (m.name, int(published[m.name], 16)) for m in ours
    ]
