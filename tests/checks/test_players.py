"""The fixtures for characters, the markers, and what a failure leaves."""

import shlex
from contextlib import AsyncExitStack
from itertools import combinations

import pytest

import wowprobe
from tests.support.fixtures import plugin_fixtures
from wowprobe import InputError
from wowprobe.checks.markers import why_skipped
from wowprobe.checks.players import choose_pairs, lonely_place, parse
from wowprobe.checks.traces import folder_name
from wowprobe.protocol.builds import get_build


@pytest.fixture
async def given(realm, tmp_path):
    async with AsyncExitStack() as stack:
        yield plugin_fixtures(stack, realm, recordings=tmp_path / "a b")


def pairs(*wanted, build=5875):
    chosen = choose_pairs([parse(who) for who in wanted], get_build(build))
    return [f"{race} {class_}" for race, class_ in chosen]


def test_what_is_left_open_puts_all_on_one_side():
    assert pairs("Night_Elf", "mage") == ["night elf warrior", "human mage"]
    assert pairs("warrior", "shaman") == ["orc warrior", "orc shaman"]
    with pytest.raises(InputError, match="neither side"):
        pairs("paladin", "shaman")
    assert pairs("paladin", "shaman", build=8606) == ["human paladin", "draenei shaman"]
    with pytest.raises(InputError, match="not a race"):
        parse("mage human")


def test_the_places_of_workers_are_out_of_each_others_sight():
    places = [lonely_place("gm", worker) for worker in range(40)]
    assert min(a.distance_to(b) for a, b in combinations(places, 2)) >= 300


async def test_a_player_is_ready_in_one_line(given):
    bot = await given["player"]("orc shaman", level=12)
    assert (bot.me.race, bot.me.class_, bot.me.level, bot.me.is_gm) == ("orc", "shaman", 12, False)
    assert bot.position.distance_to(given["place"]) < 0.1
    with pytest.raises(InputError, match="2 to 5 members, not 6"):
        await given["party"](5, "mage")


async def test_markers_skip_by_core_build_and_content(given):
    async def why(marker, *servers, **options):
        return await why_skipped(given["testbed"], marker, servers, options)

    assert await why("wow_only", "vmangos") is await why("wow_skip", "3.3.5a") is None
    assert await why("wow_only", "cmangos", 12340) == "only for cmangos or 12340"
    assert await why("wow_skip", 5875, reason="no arenas") == "not for 5875: no arenas"
    assert await why("wow_needs", quests=[90001, 64999]) == "this world has no quest 64999"
    with pytest.raises(InputError, match="vmangos"):
        await why("wow_skip", "vmango")
    with pytest.raises(InputError, match="keywords"):
        await why("wow_needs", creature=1)


async def test_each_session_leaves_a_recording_and_its_last_events(given):
    own = []
    bot = await given["player"](level=3, record=own.append, on_event=own.append)
    await given["relog"](bot)
    lines = given["testbed"].keep_traces()
    assert any("LevelChanged(level=3)" in line for line in lines)
    assert {str, wowprobe.LoggedIn} <= set(map(type, own))
    first, second = (shlex.split(line.partition(": ")[2]) for line in lines if "replay" in line)
    assert first[2] != second[2]
    assert wowprobe.LoggedOut() in [item async for item in wowprobe.Replay(first[2])]


async def test_a_folder_that_cannot_be_written_hides_no_failure(given, tmp_path):
    (tmp_path / "a b").write_text("")
    await given["bots"](1)
    assert "The recording was not kept. Cannot write" in given["testbed"].keep_traces()[-1]


def test_any_test_gets_a_folder_of_its_own():
    names = [folder_name(f"a.py::test[{case}]") for case in ("../..", "/", "\ud800", "x" * 999)]
    assert len(set(names)) == 4
    assert all(name.replace("-", "").isalnum() and len(name) < 100 for name in names)
