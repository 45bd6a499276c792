"""True verdicts on a sandbox that behaves as each core does."""

import asyncio
from contextlib import contextmanager
from dataclasses import replace

import pytest

from tests.support.cores import ALL_CORES, on_cores
from tests.support.probing import knowledge, plant, sweep, verdict
from tests.support.script import packed, u8, u16, u32
from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.config.suite import Place, SuiteEntry
from wowprobe.sandbox import dispatch
from wowprobe.serverdb.conditions import Need
from wowprobe.serverdb.model import Condition, Origin, Requirement, Script, Teleport

DUNGEON, RAID, RAID_EXIT, INN, MINE, QUEST = 78, 90003, 90006, 708, 90007, 90001
DRIFTED = {(90005, "enter"): "volume-drift"}
WRATH_CORES = on_cores("azerothcore", "trinitycore")
ITEM = Requirement("item", (117,))


def trouble(results):
    return {key: r.cause for key, r in results.items() if r.status not in ("passed", "skipped")}


def statuses(results, trigger):
    return {case: r.status for (id, case), r in results.items() if id == trigger}


def gate_on_item(realm, core, trigger):
    if core in ("vmangos", "mangos"):
        plant(realm, teleports={trigger: {"condition": 7}}, conditions={7: Condition(7, 2, (117,))})
    else:
        plant(realm, teleports={trigger: {"requirements": (ITEM,)}})


@contextmanager
def broadcasting(realm, period):
    async def broadcast():
        while True:
            await asyncio.sleep(period)
            for player in list(realm.players.values()):
                player.send("SMSG_NOTIFICATION", text="Restart soon")
                player.tell("Vote for us")

    task = asyncio.create_task(broadcast())
    yield
    task.cancel()


@ALL_CORES
@pytest.mark.parametrize(("tick", "notices"), [(0.01, 0.1), (2, 30)], ids=["noisy", "slow"])
async def test_a_sweep_at_the_shipped_limit_fails_only_the_real_fault(realm, tick, notices):
    realm.settings.tick = tick
    with broadcasting(realm, notices):
        results = await sweep(realm, bots=2)
    assert trouble(results) == DRIFTED
    assert [key for key, r in results.items() if r.status == "skipped"] == [(90005, "no-gate")]
    assert realm.characters == {}


@ALL_CORES
async def test_with_no_tables_the_server_is_asked_which_core_it_is(realm):
    suite = [SuiteEntry(DUNGEON, level=9, message="level 10"), SuiteEntry(INN, "rested")]
    known = Knowledge.of(realm.build, realm.triggers)
    results = await sweep(realm, known=known, suite=suite)
    assert {r.status for r in results.values()} == {"passed"}


@pytest.mark.parametrize("build", [8606, 12340])
async def test_a_later_build_s_sandbox_is_probed_with_no_tables(realm):
    results = await sweep(realm, 542, known=Knowledge.of(realm.build, realm.triggers))
    assert verdict(results[542, "enter"]) == ("passed", "teleported", None)


@ALL_CORES
@pytest.mark.parametrize("period", [0.1, 0.45, 1.3])
async def test_a_broadcast_is_no_refusal(realm, period):
    suite = [SuiteEntry(90005, "refused")]
    with broadcasting(realm, period):
        results = await sweep(realm, 90005, INN, suite=suite, cases=["as-player"])
    assert verdict(results[90005, "as-player"])[:2] == ("failed", "silent")
    assert verdict(results[INN, "enter"]) == ("passed", "rested", None)


@WRATH_CORES
async def test_a_refusal_in_chat_is_told_from_the_broadcasts_around_it(realm):
    gate = {"requirements": (Requirement("quest", (QUEST,)),), "message": "Scout the mine first."}
    plant(realm, teleports={DUNGEON: gate})
    with broadcasting(realm, 0.1):
        results = await sweep(realm, DUNGEON)
    assert set(statuses(results, DUNGEON).values()) == {"passed"}
    assert results[DUNGEON, "condition"].observation.text == "Scout the mine first."
    assert results[DUNGEON, "qualified"].probe.setup.rewarded == (QUEST,)


@ALL_CORES
@pytest.mark.parametrize("gate", ["level", "item"])
async def test_a_gate_that_is_removed_from_a_raid_s_door_is_missed(realm, core, gate):
    gate_on_item(realm, core, RAID)
    assert set(statuses(await sweep(realm, RAID, bots=2), RAID).values()) == {"passed"}
    gone = {"required_level": 0} if gate == "level" else {"condition": 0, "requirements": ()}
    results = await sweep(realm, RAID, bots=2, known=plant(realm, teleports={RAID: gone}))
    assert trouble(results) == {
        (RAID, "under-level" if gate == "level" else "condition"): "gate-missing"
    }


@on_cores("vmangos", "cmangos")
async def test_a_level_gate_behind_one_that_cannot_be_met_is_judged_by_the_server_s_row(realm):
    gate = {"message": "Not yet.", "requirements": (Requirement("quest", (QUEST,)),)}
    if realm.core == "vmangos":
        gate = {"message": "Not yet.", "condition": 7}
    plant(realm, teleports={DUNGEON: gate}, conditions={7: Condition(7, 8, (QUEST,))})
    results = await sweep(realm, DUNGEON, cases=["under-level", "qualified"])
    assert statuses(results, DUNGEON) == {
        "enter": "passed",
        "qualified": "skipped",
        "under-level": "passed",
    }
    known = plant(realm, teleports={DUNGEON: {"required_level": 0}})
    results = await sweep(realm, DUNGEON, known=known, cases=["under-level"])
    assert verdict(results[DUNGEON, "under-level"]) == ("failed", "refused", "gate-missing")


@on_cores("cmangos")
async def test_a_refusal_that_another_gate_may_have_given_passes_nothing(realm):
    gate = {"message": "Not yet.", "requirements": (Requirement("quest", (QUEST,)),)}
    plant(realm, teleports={RAID: gate})
    result = (await sweep(realm, RAID, cases=["no-raid"]))[RAID, "no-raid"]
    assert (result.status, f"quest {QUEST} handed in" in result.message) == ("skipped", True)


@on_cores("cmangos")
async def test_a_condition_holds_a_gm_too(realm):
    plant(realm, teleports={542: {"condition": 7}}, conditions={7: Condition(7, 6, (67,))})
    results = await sweep(realm, 542)
    assert statuses(results, 542) == dict.fromkeys(("enter", "qualified", "condition"), "passed")
    plant(realm, conditions={7: Condition(7, 12, (3,))})
    result = (await sweep(realm, 542))[542, "enter"]
    assert (result.status, "game event 3" in result.message) == ("skipped", True)


@on_cores("cmangos")
async def test_a_side_door_that_the_strictest_entrance_overrules(realm):
    target = realm.world.tables.teleports[RAID].target
    plant(realm, teleports={527: Teleport(527, "Main door", target, 60)})
    results = await sweep(realm, RAID, bots=2, cases=["raid", "under-level"])
    assert trouble(results) == {(RAID, "raid"): "stricter-entrance"}
    assert "527, which needs level 60" in results[RAID, "raid"].message


@WRATH_CORES
async def test_a_teleport_within_a_map_has_none_of_the_map_s_gates(realm):
    inner = {"target": Position(409, 1300, -460, -100), "required_level": 50}
    plant(realm, teleports={RAID_EXIT: inner})
    assert statuses(await sweep(realm, RAID_EXIT), RAID_EXIT) == {
        "enter": "passed",
        "no-gate": "passed",
    }


@on_cores("azerothcore")
async def test_an_item_level_is_no_gate(realm):
    plant(realm, teleports={DUNGEON: {"requirements": (Requirement("item level", (200,)),)}})
    assert set(statuses(await sweep(realm, DUNGEON), DUNGEON).values()) == {"passed"}


@WRATH_CORES
async def test_where_releasing_revives_the_ghost_is_made_elsewhere_or_skipped(realm):
    realm.settings.reviving_maps = {36}
    results = await sweep(realm, DUNGEON, cases=["ghost-outside", "ghost-inside"])
    assert verdict(results[DUNGEON, "ghost-outside"]) == ("passed", "refused", None)
    assert verdict(results[DUNGEON, "ghost-inside"]) == ("skipped", None, "no-ghost")


@WRATH_CORES
async def test_a_map_that_is_closed_on_purpose(realm):
    plant(realm, closed={36: Origin()})
    assert statuses(await sweep(realm, DUNGEON), DUNGEON) == {"enter": "passed", "closed": "passed"}
    results = await sweep(realm, DUNGEON, known=plant(realm, closed={36: None}))
    assert trouble(results) == {(DUNGEON, "closed"): "gate-missing"}


@WRATH_CORES
async def test_an_inn_behind_a_script_is_dead_though_a_gm_may_rest_there(realm):
    plant(realm, scripts={INN: Script(INN, "SmartTrigger")})
    result = (await sweep(realm, INN))[INN, "enter"]
    assert verdict(result) == ("failed", "silent", "script")
    assert "SmartTrigger" in result.message


@WRATH_CORES
async def test_a_script_that_wants_an_aura_gets_one(realm):
    plant(realm, scripts={MINE: Script(MINE, "SmartTrigger", condition=Need("aura", 71450))})
    assert verdict((await sweep(realm, MINE))[MINE, "enter"]) == ("passed", "quest-credit", None)


@on_cores("trinitycore")
async def test_a_script_that_ignores_a_gm_is_tried_as_a_player(realm, monkeypatch):
    usual = dispatch.HANDLERS["CMSG_AREATRIGGER"]
    monkeypatch.setitem(
        dispatch.HANDLERS, "CMSG_AREATRIGGER", lambda p, *rest: p.is_gm or usual(p, *rest)
    )
    known = replace(realm.world.tables, scripts={542: Script(542, "at_door")})
    result = (await sweep(realm, 542, known=knowledge(realm, known)))[542, "enter"]
    assert (result.status, "GM mode off" in result.message) == ("passed", True)


@on_cores("trinitycore")
async def test_an_entry_in_gm_mode_gets_a_raid_past_the_hourly_limit(realm):
    realm.settings.instances_per_hour = 1
    results = await sweep(realm, DUNGEON, RAID, bots=2)
    assert {result.status for result in results.values()} == {"passed"}


@on_cores("trinitycore")
async def test_a_box_with_no_tolerance_is_entered_deep_enough(realm, gm):
    door = realm.triggers.get(90002)
    edge = door.x - door.length / 2
    await gm.command(f".go xyz {edge - 1} {door.y} {door.z} 0")
    await gm.walk_to(edge + 0.004, door.y, door.z)
    end = await gm.walk_to(door.x, door.y, door.z)
    assert end.origin.x - edge >= 0.01


@WRATH_CORES
async def test_the_rest_of_one_inn_has_ended_before_the_next_is_judged(realm):
    volumes = TriggerTable([AreaTrigger(id, 0, 100 * id, 0, 0, 5) for id in (1, 2, 3)])
    inns = {id: replace(realm.world.tables.inns[INN], trigger=id) for id in (1, 2, 3)}
    tables = replace(realm.world.tables, inns=inns, volumes={})
    realm.world = replace(realm.world, triggers=volumes, tables=tables)
    results = await sweep(realm, 1, 2, 3, known=plant(realm, inns={2: None}))
    assert [result.status for result in results.values()] == ["passed", "failed", "passed"]


@pytest.mark.parametrize(
    ("script", "status"),
    [({"cooldown": 30}, "passed"), ({"delay": 5}, "passed"), ({"cooldown": 3600}, "skipped")],
    ids=str,
)
async def test_a_scripted_portal_with_a_cooldown_or_a_delay(realm, script, status):
    plant(realm, teleports={542: None}, scripts={542: Script(542, "steps", **script)})
    realm.settings.script_teleports[542] = Position(1, 100, 200, 30)
    suite = [SuiteEntry(542, landing=Place(1, 100, 200, 30))]
    runs = [(await sweep(realm, 542, suite=suite))[542, "enter"] for _ in range(2)]
    assert [result.status for result in runs] == ["passed", status]


@pytest.mark.parametrize("lands_in_inn", [False, True])
async def test_a_spell_that_moves_the_bot_on_is_no_bounce(realm, monkeypatch, lands_in_inn):
    usual = dispatch.HANDLERS["MSG_MOVE_TELEPORT_ACK"]
    landing = realm.triggers.get(INN).center if lands_in_inn else Position(0, -8700, -200, 90)
    plant(realm, teleports={90002: {"target": landing}})

    def eject(player, name, ack):
        usual(player, name, ack)
        if player.position.distance_to(landing) < 1:
            caster, opcode = packed(player.guid), realm.codec.server["SMSG_SPELL_GO"].opcode
            player.connection.write(opcode, caster * 2 + u32(7) + u16(0) + u8(0, 0) + u16(0))
            realm.loop.call_later(0.35 * lands_in_inn, player.teleport, Position(0, 5, 5, 5))

    monkeypatch.setitem(dispatch.HANDLERS, "MSG_MOVE_TELEPORT_ACK", eject)
    result = (await sweep(realm, 90002, cases=["enter"]))[90002, "enter"]
    assert verdict(result) == ("passed", "teleported", None)
    assert "then moved the bot to (5.00" in result.message
