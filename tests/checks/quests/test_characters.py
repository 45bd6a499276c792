"""One character tries many quests, and what they leave on it never decides a verdict."""

import asyncio
from dataclasses import replace

import pytest

import wowprobe
from tests.support.probing import access_to
from tests.support.quests import OFFERS, SET, WORLD
from tests.support.staging import intercept
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run
from wowprobe.client.temporary import NO_DATA
from wowprobe.protocol.builds import VANILLA
from wowprobe.sandbox import commands

ANYONE = SET.format("RequiredRaces = 0, RequiredClasses = 0")


@pytest.fixture
def world(realm, tmp_path):
    def make(sql=ANYONE, races=0, classes=0):
        offers = {**OFFERS, 2: replace(OFFERS[2], races=races, classes=classes)}
        realm.world = replace(realm.world, offers=offers, quests=frozenset(offers))
        (tmp_path / "world.sql").write_text(WORLD + sql)
        return tmp_path / "world.sql"

    return make


@pytest.fixture
def hand_ins(monkeypatch):
    """Each as the character's guid, and what it had been rewarded for and held before."""
    found = []

    def note(player, request, usual):
        who = player.character
        found.append((player.guid, request.quest, set(who.rewarded), who.items.get(7, 0)))
        usual()

    intercept(monkeypatch, "CMSG_QUESTGIVER_CHOOSE_REWARD", note)
    return found


async def statuses(realm, tables):
    report = await wowprobe.sweep("quests", realm.address, "gm1", realm.password, tables=tables)
    return {result.status for result in report.results}


async def test_one_character_does_all_and_starts_each_quest_clean(realm, world, hand_ins):
    assert await statuses(realm, world()) == {"passed"}
    assert len({guid for guid, *_ in hand_ins}) == 1
    assert [(quest, rewarded, rakes) for _, quest, rewarded, rakes in hand_ins] == [
        (1, set(), 0),
        (2, {1}, 0),
        (1, set(), 0),
        (2, set(), 0),
        (3, {2}, 0),
    ]


async def test_what_a_command_fails_to_undo_fails_no_quest(realm, world, hand_ins, monkeypatch):
    monkeypatch.setitem(commands._COMMANDS, "quest remove", lambda player, quest: None)
    assert await statuses(realm, world()) == {"passed"}
    assert len({guid for guid, *_ in hand_ins}) > 1


async def test_a_character_is_not_used_again_after_a_quest_with_a_script(realm, world, hand_ins):
    script = "ALTER TABLE quest_template ADD CompleteScript INT DEFAULT 1;"
    assert await statuses(realm, world(ANYONE + script)) == {"passed"}
    assert len({guid for guid, *_ in hand_ins}) == 3


async def test_a_resumed_sweep_keeps_the_quests_whose_later_rounds_are_left(realm, world, tmp_path):
    def stop_at_race(result):
        if result.case == "race":
            task.cancel()

    inputs = Inputs(VANILLA, NO_DATA, sources=[str(world("", races=4, classes=1))])
    options = Options(resume=tmp_path / "journal")
    start = Run("quests", inputs, options).start(access_to(realm), ["gm"], on_result=stop_at_race)
    await asyncio.wait([task := asyncio.create_task(start)])
    second = Run("quests", inputs, options)
    assert [check.key for check in second.checks] == [(2, "class")]
    report = await second.start(access_to(realm), ["gm"])
    assert {result.status for result in report.results} == {"passed"}
