import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cli import wowprobe
from tests.support.realm import ALL_BUILDS, join
from tests.support.shared import shared

ABOUT = '{"format": 1, "build": 5875}\n'


def line(opcode, body="", conn="world"):
    return json.dumps({"t_ms": 1, "conn": conn, "dir": "s2c", "opcode": opcode, "body_hex": body})


def beside_the_loop(*arguments):
    """The command runs a loop of its own. The test's, on its leaping clock, would not wait."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(wowprobe, *arguments).result()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a recording.jsonl"


@ALL_BUILDS
async def test_a_replay_gives_the_events_of_the_session_that_was_recorded(realm, file):
    live = []
    async with join(realm, record=file, on_event=lambda e: live.append(e.to_json())) as bot:
        await bot.say("Hello")
        await bot.command(".levelup 9", ".go xyz -11208.5 1673 25.7 0")
        await bot.walk_to(-11208.5, 1685.34, 25.76)
        await bot.command(".die")
    result = beside_the_loop("replay", file, "--json", "--all-events")
    *events, summary = result.events()
    assert [event["event"] for event in events] == [event["event"] for event in live]
    assert events[-2] == live[-2] == {**live[-2], "event": "died", "map": 36}
    sent = file.read_text().count('"s2c"')
    assert (result.code, summary) == (
        0,
        {"event": "summary", "decoded": sent, "failed": 0, "skipped": 0},
    )
    quiet = beside_the_loop("replay", file)
    assert "[say " in quiet.out
    assert "appeared" not in quiet.out


@pytest.mark.parametrize(
    ("name", "reason", "decoded"),
    [("02a_wrong_password", "password is wrong", 2), ("02c_wrong_build", "game build", 2)],
)
def test_a_refused_login_is_summarised(name, reason, decoded):
    result = wowprobe("replay", shared(f"recordings/{name}.jsonl"), "--json")
    refusal, summary = result.events()
    assert reason in refusal["reason"]
    assert (result.code, summary["decoded"], summary["failed"]) == (0, decoded, 0)


def test_unknown_and_broken_messages_are_counted_and_shown(file):
    file.write_text(
        ABOUT + "\n".join([line(0x1DD, "07000000"), line(0x7FF, "ab"), line(0x1DD, "07")])
    )
    result = wowprobe("replay", file, "--json", "--messages")
    pong, unknown, broken, summary = result.events()
    assert (pong["name"], pong["fields"]) == ("SMSG_PONG", {"sequence": 7})
    assert (unknown["name"], unknown["body_hex"]) == ("UNKNOWN_0x7FF", "ab")
    assert "cut short" in broken["error"]
    assert (result.code, summary) == (
        1,
        {"event": "summary", "decoded": 1, "failed": 1, "skipped": 1},
    )


def test_a_file_saved_on_windows_or_cut_off_by_a_crash_is_read(file):
    lines = ["\ufeff" + ABOUT.strip(), "", line(0x1DD, "07000000"), line(0x1DD, "07000000")[:30]]
    file.write_bytes("\r\n".join(lines).encode())
    result = wowprobe("replay", file, "--json")
    assert (result.code, result.events()[-1]["decoded"]) == (0, 1)
    assert "cut off" in result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[1, 2]", "line 1: this is not a recording"),
        ('{"format": 2, "build": 5875}', "has format 2"),
        (ABOUT + line(1, "zz"), "line 2: this is not a message"),
        (ABOUT + line(1, conn="chat"), "line 2.*conn"),
    ],
)
def test_what_is_no_recording_is_refused(file, content, cause):
    file.write_text(content)
    result = wowprobe("replay", file, "--json")
    assert (result.code, result.out) == (2, "")
    assert all(part in result.err for part in cause.split(".*"))
