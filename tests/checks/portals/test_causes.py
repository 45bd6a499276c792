"""Each cause is given when it is the true one, and not for its look-alikes."""

from dataclasses import replace

import pytest

from tests.support.cores import on_cores
from tests.support.probing import knowledge, plant, sweep, verdict
from tests.support.staging import ignore, intercept
from wowprobe import AreaTrigger, TriggerTable
from wowprobe.config.suite import SuiteEntry
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.sandbox import commands
from wowprobe.sandbox.world import QUEST
from wowprobe.serverdb.model import ExploreQuest

DUNGEON, PORTAL, INN, THIN_DOOR, RAID, DRIFTED, MINE = 78, 542, 708, 90002, 90003, 90005, 90007


async def tried(realm, trigger, case="enter", **options):
    return (await sweep(realm, trigger, cases=[case], **options))[trigger, case]


def codes(result):
    return [cause.code for cause in result.causes]


async def test_a_volume_out_of_reach_is_an_error_only_if_something_is_expected_of_it(realm):
    known = replace(knowledge(realm, None), data=TriggerTable([AreaTrigger(1, 999, 0, 0, 0, 5)]))
    assert verdict(await tried(realm, 1, known=known)) == ("error", None, "not-placed")
    results = await sweep(realm, known=known, every=True)
    assert verdict(results[1, "enter"]) == ("skipped", None, "not-placed")


async def test_a_level_that_the_server_does_not_give_is_no_verdict_on_the_gate(realm, monkeypatch):
    monkeypatch.setitem(commands._COMMANDS, "levelup", lambda *given: None)
    assert verdict(await tried(realm, DUNGEON, "at-level")) == ("error", None, "not-set-up")


async def test_a_quest_that_the_world_lacks_is_skipped(realm):
    plant(realm, quests={MINE: ExploreQuest(MINE, 5)})
    assert verdict(await tried(realm, MINE)) == ("skipped", None, "not-set-up")


async def test_a_command_above_the_account_s_level_is_put_down_to_its_rights(realm):
    realm.account("gm1").security = 3
    assert verdict(await tried(realm, MINE)) == ("skipped", None, "no-rights")
    suite = [SuiteEntry(MINE, "quest-credit", quests=[QUEST])]
    assert verdict(await tried(realm, MINE, suite=suite)) == ("error", None, "no-rights")


async def test_a_case_cannot_be_tried_behind_a_dead_portal_or_with_too_few_accounts(realm):
    assert verdict(await tried(realm, DRIFTED, "no-gate")) == ("skipped", None, "cannot-try")
    assert verdict(await tried(realm, RAID, "raid")) == ("skipped", None, "cannot-try")


async def test_the_hourly_limit_is_no_fault_of_the_portal(realm):
    realm.settings.instances_per_hour = 0
    suite = [SuiteEntry(DUNGEON, case="enter", gm=False, level=10)]
    result = await tried(realm, DUNGEON, known=knowledge(realm, None), suite=suite)
    assert verdict(result) == ("skipped", "refused", "instance-limit")


async def test_a_walk_that_the_server_ends_early(realm, monkeypatch):
    realm.settings.tick = 0.01
    intercept(monkeypatch, "MSG_MOVE_START_FORWARD", lambda p, *_: p.teleport(p.position))
    result = await tried(realm, PORTAL)
    assert verdict(result) == ("failed", "not-entered", "walk-cut-short")
    assert result.observation.nearest == pytest.approx(1, abs=0.5)


async def test_a_volume_that_only_the_client_has(realm):
    known = plant(realm, volumes={PORTAL: None})
    others = TriggerTable([row for row in realm.triggers if row.id != PORTAL])
    realm.world = replace(realm.world, triggers=others)
    result = await tried(realm, PORTAL, known=known)
    assert verdict(result) == ("failed", "silent", "server-no-volume")


@on_cores("trinitycore")
async def test_a_server_that_drops_the_bot_s_movement(realm, monkeypatch):
    ignore(monkeypatch, *MOVES)
    assert verdict(await tried(realm, THIN_DOOR)) == ("failed", "silent", "position-stale")


async def test_a_dungeon_that_the_server_takes_for_a_raid(realm):
    known = plant(realm, maps={36: {"kind": "raid"}})
    realm.world = replace(realm.world, maps={**realm.world.maps, 36: realm.world.tables.maps[36]})
    result = await tried(realm, DUNGEON, "at-level", known=known)
    assert verdict(result) == ("failed", "refused", "raid-gate")


async def test_a_trigger_is_called_swallowed_only_when_nothing_else_explains_it(realm, monkeypatch):
    ignore(monkeypatch, "CMSG_AREATRIGGER")
    assert verdict(await tried(realm, PORTAL)) == ("failed", "silent", "swallowed")
    assert codes(await tried(realm, DRIFTED)) == ["volume-drift"]


async def test_an_inn_that_teleports(realm):
    row = replace(realm.world.tables.teleports[THIN_DOOR], trigger=INN)
    known = plant(realm, inns={INN: None}, teleports={INN: row})
    assert verdict(await tried(realm, INN, known=known)) == ("failed", "teleported", "other-effect")


async def test_a_row_that_credits_a_quest_which_is_not_in_the_log(realm):
    result = await tried(realm, MINE, known=plant(realm, quests={MINE: {"quest": 5}}))
    assert verdict(result) == ("failed", "silent", "quest-not-active")


@on_cores("azerothcore")
@pytest.mark.parametrize(
    ("table", "trigger", "short", "cause"),
    [
        ("inns", INN, 3, "no-row"),
        ("teleports", PORTAL, 3, "volume-drift"),
        ("teleports", PORTAL, 1, "no-row"),
    ],
)
async def test_a_smaller_volume_is_blamed_only_past_the_tolerance_for_its_kind(
    realm, table, trigger, short, cause
):
    row = realm.triggers.get(trigger)
    box = {"length": row.length - 2 * short, "width": row.width - 2 * short}
    plant(realm, volumes={trigger: {"radius": row.radius - short} if row.is_sphere else box})
    result = await tried(realm, trigger, known=plant(realm, **{table: {trigger: None}}))
    assert verdict(result) == ("failed", "silent", cause)
