import csv

import pytest

from tests.support.shared import shared
from wowprobe.client.playback import read_recording
from wowprobe.errors import InputError, UnsupportedError
from wowprobe.protocol.builds import BUILDS, VANILLA, WRATH
from wowprobe.protocol.logon import logon_codec
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.opcodes import world_opcodes

EACH_BUILD = pytest.mark.parametrize("build", BUILDS, ids=str)
OTHER_SPELLINGS = {
    *("SMSG_ENVIRONMENTAL_DAMAGE_LOG", "SMSG_ACCOUNT_DATA_TIMES", "SMSG_CAST_FAILED"),
    *("SMSG_GAMEOBJECT_SPAWN_ANIM", "SMSG_SERVER_MESSAGE", "CMSG_SETSHEATHED"),
    *("CMSG_TOGGLE_HELM", "CMSG_TOGGLE_CLOAK", "SMSG_CAST_RESULT", "SMSG_ENVIRONMENTALDAMAGELOG"),
}


@EACH_BUILD
def test_every_opcode_up_to_the_last_has_a_name_of_its_own(build):
    names, numbers = world_opcodes(build)
    unused = build.pick({0x33A}, set(), set())
    assert names.keys() == set(range(build.pick(0x33C, 0x424, 0x51F))) - unused
    assert all(numbers[name] == opcode for opcode, name in names.items())


@EACH_BUILD
def test_each_layout_has_the_opcode_that_the_cores_give_its_name(build):
    codec, numbers = world_codec(build), world_opcodes(build).numbers
    for message in (*codec.client.values(), *codec.server.values()):
        if message.name in numbers or message.name not in OTHER_SPELLINGS:
            assert numbers.get(message.name) == message.opcode, message.name


@EACH_BUILD
def test_the_numbers_are_those_of_an_independent_list(build):
    numbers = world_opcodes(build).numbers
    for row in csv.DictReader(shared("vectors/opcodes.csv").read_text().splitlines()):
        if (opcode := row[str(build.number)]) and row["name"] not in OTHER_SPELLINGS:
            assert numbers.get(row["name"]) == int(opcode, 16), row["name"]


@pytest.mark.parametrize("core", ["", "cmangos-tbc", "azerothcore", "trinitycore"])
def test_no_message_of_a_real_server_is_unknown(core):
    paths = sorted(shared(f"{core}/recordings".lstrip("/")).glob("*.jsonl"))
    names = {message.name for path in paths for message in read_recording(path, VANILLA)[1]}
    assert len(names) > 50
    assert [name for name in names if name.startswith("UNKNOWN")] == []


def test_a_name_depends_on_the_build_and_either_spelling_is_taken():
    names = [world_codec(build).server.name_of(0x33B) for build in BUILDS]
    assert names == ["SMSG_DEFENSE_MESSAGE", *["SMSG_INSTANCE_DIFFICULTY"] * 2]
    server = world_codec(WRATH).server
    assert server.opcode_of("SMSG_MOUNTRESULT") == server.opcode_of("SMSG_MOUNT_RESULT") == 0x16E


def test_the_logon_server_s_opcodes_get_no_name_of_the_world_s():
    assert logon_codec(VANILLA).server.name_of(0x32) == "UNKNOWN_0x032"


@pytest.mark.parametrize(
    ("message", "error", "text"),
    [
        ("smsg_mountresult", UnsupportedError, "Did you mean SMSG_MOUNTRESULT"),
        ("CMSG_BOOTME", UnsupportedError, "has no server message CMSG_BOOTME"),
        ("SMSG_POWER_UPDATE", UnsupportedError, r"Build 5875 \(1.12.1\) has no"),
        (0x10000, InputError, "not an opcode"),
        (None, InputError, "not an opcode"),
    ],
)
def test_what_the_server_cannot_send_is_refused(message, error, text):
    with pytest.raises(error, match=text):
        world_codec(VANILLA).server.opcode_of(message)
