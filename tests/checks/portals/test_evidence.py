"""What counts as a trigger's own answer, and what a verdict may rest on."""

from dataclasses import replace

import pytest

from tests.support.cores import on_cores
from tests.support.probing import knowledge, plant, sweep, verdict
from tests.support.staging import ignore, intercept
from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.portals import floors
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.checks.portals.doors import door_of
from wowprobe.checks.portals.model import Observation
from wowprobe.config.suite import Place, SuiteEntry
from wowprobe.protocol.fields import PLAYER_RESTING
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.sandbox.world import QUEST
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    ExploreQuest,
    Inn,
    Requirement,
    Script,
    Teleport,
)
from wowprobe.triggers.approach import Approach

DUNGEON, PORTAL, THIN_DOOR, RAID, DRIFTED, MINE = 78, 542, 90002, 90003, 90005, 90007
TRIGGER = "CMSG_AREATRIGGER"
FAR = Position(0, 500, 0, 0)


async def tried(realm, trigger, case="enter", **options):
    return (await sweep(realm, trigger, cases=[case], **options))[trigger, case]


def add_volumes(realm, *volumes):
    realm.world = replace(realm.world, triggers=TriggerTable([*realm.triggers, *volumes]))


def refuse(player, text):
    player.send("SMSG_AREA_TRIGGER_MESSAGE", text=text)


def save(realm, path, result):
    PortalBaselines("portals", realm.build).save(path, [result], (), whole=True)
    return path


@pytest.mark.parametrize(
    "rows",
    [{"inns": {2: Inn(2)}}, {"battlegrounds": {2: BattlegroundEntrance(2, "", "alliance", 3)}}],
    ids=["rest", "refusal"],
)
async def test_the_answer_to_a_trigger_on_the_way_is_not_ours(realm, monkeypatch, rows):
    add_volumes(realm, AreaTrigger(1, 0, 0, 0, 0, 2), AreaTrigger(2, 0, 5, 0, 0, 1))
    plant(realm, **rows)
    through_2 = Approach(Position(0, 7, 0, 0), (1, 0, 0))
    monkeypatch.setattr(floors, "plan_approach", lambda *given: through_2)
    assert verdict(await tried(realm, 1)) == ("failed", "silent", "no-row")


async def test_credit_for_another_quest_is_not_ours(realm, monkeypatch):
    intercept(monkeypatch, TRIGGER, lambda p, *_: p.send("SMSG_QUESTUPDATE_COMPLETE", quest=5))
    assert verdict(await tried(realm, MINE))[:2] == ("failed", "silent")


async def test_a_portal_that_also_gives_credit_passes_as_both(realm):
    plant(realm, quests={PORTAL: ExploreQuest(PORTAL, QUEST)})
    results = await sweep(realm, PORTAL, cases=["quest"])
    assert verdict(results[PORTAL, "enter"]) == ("passed", "teleported", None)
    assert verdict(results[PORTAL, "quest"]) == ("passed", "quest-credit", None)


@on_cores("trinitycore")
async def test_rest_that_may_have_come_by_the_server_s_timer_is_not_ours(realm, monkeypatch):
    intercept(monkeypatch, TRIGGER, lambda player, *_: player.set_flag(PLAYER_RESTING, True))
    assert verdict(await tried(realm, PORTAL))[:2] == ("failed", "silent")


async def test_words_that_come_with_a_teleport_are_no_refusal(realm, monkeypatch):
    intercept(
        monkeypatch, TRIGGER, lambda p, _, usual: refuse(p, "Mind\N{NBSP}the  gap") or usual()
    )
    suite = [SuiteEntry(PORTAL, "teleported", message="mind the gap")]
    assert verdict(await tried(realm, PORTAL, suite=suite)) == ("passed", "teleported", None)


async def test_words_at_the_landing_are_not_the_portal_s(realm, monkeypatch):
    intercept(monkeypatch, TRIGGER, lambda p, _, usual: usual() or refuse(p, "Welcome"))
    result = await tried(realm, PORTAL)
    assert (result.status, result.observation.text) == ("passed", None)


async def test_a_teleport_that_comes_a_little_late_passes_at_the_first_try(realm, monkeypatch):
    realm.settings.tick = 0.01
    intercept(monkeypatch, TRIGGER, lambda p, _, usual: p.start_timer("late", 0.8, usual))
    result = await tried(realm, PORTAL)
    assert (result.status, result.observation.tries) == ("passed", 1)


async def test_a_notice_is_a_refusal_only_if_it_follows_both_tries(realm, monkeypatch):
    texts = iter(["Restart in 5", "Restart in 4", "Keep out", "Keep out"])
    intercept(monkeypatch, TRIGGER, lambda p, *_: p.send("SMSG_NOTIFICATION", text=next(texts)))
    assert [(await tried(realm, PORTAL)).outcome for _ in range(2)] == ["silent", "refused"]


async def test_an_answer_that_cannot_be_read_is_not_silence(realm, monkeypatch):
    opcode = realm.codec.server["SMSG_AREA_TRIGGER_MESSAGE"].opcode
    intercept(monkeypatch, TRIGGER, lambda player, *_: player.connection.write(opcode, b"\1"))
    assert (
        await tried(realm, PORTAL, suite=[SuiteEntry(PORTAL, "silent", gm=True)])
    ).status == "error"


async def test_silence_passes_nothing_if_the_server_has_lost_the_bot_s_moves(realm, monkeypatch):
    suite = [SuiteEntry(DRIFTED, "silent")]
    assert (await tried(realm, DRIFTED, suite=suite)).status == "passed"
    ignore(monkeypatch, *MOVES)
    assert (await tried(realm, DRIFTED, suite=suite)).status == "error"


async def test_silence_that_only_a_baseline_expects_is_no_pass(realm, tmp_path):
    path = save(realm, tmp_path / "b.json", await tried(realm, DRIFTED))
    result = await tried(realm, DRIFTED, known=knowledge(realm, None), baseline=path)
    assert verdict(result) == ("skipped", "silent", None)


@pytest.mark.parametrize(
    ("apart", "status", "cause"), [(0, "skipped", None), (50, "failed", "shadowed")]
)
async def test_a_covering_trigger_is_excused_only_if_it_leads_to_the_same_place(
    realm, apart, status, cause
):
    add_volumes(realm, AreaTrigger(1, 0, 0, 0, 0, 2.5), AreaTrigger(2, 0, 0, 0, 0, 2))
    plant(realm, teleports={1: Teleport(1, "", replace(FAR, y=apart)), 2: Teleport(2, "", FAR)})
    result = await tried(realm, 2)
    assert (verdict(result), result.landed.y) == ((status, "not-entered", cause), apart)


@on_cores("azerothcore")
async def test_a_script_may_overrule_its_row_but_not_a_suite(realm):
    plant(realm, scripts={THIN_DOOR: Script(THIN_DOOR, "SmartTrigger")})
    realm.settings.script_teleports[THIN_DOOR] = FAR
    assert verdict(await tried(realm, THIN_DOOR)) == ("skipped", "teleported", None)
    result = await tried(realm, THIN_DOOR, suite=[SuiteEntry(THIN_DOOR, landing=Place(0, 9, 9, 9))])
    assert verdict(result) == ("failed", "teleported", "wrong-landing")


@on_cores("cmangos")
async def test_a_doubt_about_the_gate_does_not_hide_a_change_from_the_baseline(realm, tmp_path):
    gate = {"message": "Not yet.", "requirements": (Requirement("quest", (QUEST,)),)}
    plant(realm, teleports={RAID: gate})
    before = await tried(realm, RAID, "no-raid")
    plant(realm, teleports={RAID: {"message": "Never."}})
    after = await tried(realm, RAID, "no-raid", baseline=save(realm, tmp_path / "b.json", before))
    assert (before.status, after.status, len(after.changes)) == ("skipped", "failed", 1)


@pytest.mark.parametrize(
    ("message", "text", "gates"),
    [
        ("", "You must be at least level 10 to enter.", {"level"}),
        ("", "Stufe 10 erforderlich.", {"ghost", "level", "condition", "raid", "limit"}),
        ("Come back at %u.", "Come back at 10.", {"level", "condition"}),
        ("", None, {"condition"}),
        ("Not yet.", None, set()),
    ],
    ids=["stock", "unknown", "row's format", "silence", "silence despite a message"],
)
async def test_an_answer_is_traced_to_the_gates_that_can_give_it(realm, message, text, gates):
    plant(realm, teleports={DUNGEON: {"message": message}})
    seen = Observation(FAR, [], "refused" if text else "silent", text=text)
    assert door_of(DUNGEON, knowledge(realm)).gates_behind(seen) == gates
