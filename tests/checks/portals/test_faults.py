"""Each fault that people have met, planted in a sandbox, is found and rightly explained."""

from dataclasses import replace

import pytest

import wowprobe
from tests.support.probing import knowledge, plant, sweep, verdict
from tests.support.realm import ALL_BUILDS
from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.portals.attempt import HOP_LIMIT
from wowprobe.config.suite import Place, SuiteEntry
from wowprobe.serverdb.model import (
    Condition,
    Dropped,
    Inn,
    Origin,
    Script,
    ServerMap,
    ServerTables,
    Teleport,
)

IN_527 = Position(1, 9947, 2630, 1318)
IN_542 = Position(1, 8799, 969, 30)


def broke(result):
    return [stage.state for stage in result.stages].index("broke") + 1


@ALL_BUILDS
async def test_a_sweep_fails_only_the_portal_whose_volume_drifted(realm):
    realm.settings.instances_per_hour = 100
    results = await sweep(realm, bots=4)
    drifted = results.pop((90005, "enter"))
    assert (verdict(drifted), broke(drifted)) == (("failed", "silent", "volume-drift"), 3)
    assert "drifted 40.0 yd" in drifted.message
    assert results.pop((90005, "no-gate")).status == "skipped"
    assert {key: r.message for key, r in results.items() if r.status != "passed"} == {}
    outcomes = {key: result.outcome for key, result in results.items()}
    assert (
        outcomes.items()
        >= {
            (708, "enter"): "rested",
            (90004, "enter"): "battleground",
            (78, "under-level"): "refused",
            (78, "at-level"): "teleported",
            (78, "ghost-outside"): "refused",
            (78, "ghost-inside"): "teleported",
            (90003, "no-raid"): "refused",
            (90003, "raid"): "teleported",
        }.items()
    )
    assert "bypasses the gates" in results[78, "enter"].message
    assert "quest-credit" in outcomes.values()


async def test_a_deleted_row(realm):
    result = (await sweep(realm, 542, known=plant(realm, teleports={542: None})))[542, "enter"]
    assert (verdict(result), broke(result)) == (("failed", "silent", "no-row"), 3)
    assert result.observation.tries == 2


async def test_a_wrong_landing_gives_both_points_and_the_distance(realm):
    plant(realm, teleports={542: {"target": Position(1, 2884.45, -822.01, 160.33)}})
    suite = [SuiteEntry(542, landing=Place(1, 2886.0, -835.8, 160.3))]
    result = (await sweep(realm, 542, suite=suite))[542, "enter"]
    assert (verdict(result), broke(result)) == (("failed", "teleported", "wrong-landing"), 4)
    for words in ("(2884.45, -822.01, 160.33)", "(2886.00, -835.80, 160.30)", "13.9 yd"):
        assert words in result.message
    tolerant = [replace(suite[0], tolerance=14)]
    assert (await sweep(realm, 542, suite=tolerant))[542, "enter"].status == "passed"


async def test_a_changed_map(realm):
    known = plant(realm, teleports={542: {"target": Position(0, 9946.25, 2612.97, 1316.49)}})
    result = (await sweep(realm, 542, known=known))[542, "enter"]
    assert verdict(result) == ("failed", "teleported", "wrong-map")
    assert "differs from the given tables" in result.message


@pytest.mark.parametrize(("trigger", "seen"), [(78, "teleported"), (90003, "refused")])
async def test_a_missing_level_gate_even_behind_a_raid_gate(realm, trigger, seen):
    known = plant(realm, teleports={trigger: {"required_level": 0}})
    results = await sweep(realm, trigger, known=known)
    failed = {case: verdict(r) for (_, case), r in results.items() if r.status == "failed"}
    assert failed == {"under-level": ("failed", seen, "gate-missing")}
    assert "requires level 0" in results[trigger, "under-level"].message


async def test_a_raised_level_gate(realm):
    results = await sweep(realm, 78, known=plant(realm, teleports={78: {"required_level": 20}}))
    assert verdict(results[78, "at-level"]) == ("failed", "refused", "unexpected-gate")
    assert "requires level 20" in results[78, "at-level"].message


async def test_a_silent_gate_on_the_wrong_door_is_neither_a_refusal_nor_a_pass(realm):
    results = await sweep(realm, 542, known=plant(realm, teleports={542: {"condition": 7}}))
    assert results[542, "enter"].status == "passed"
    assert verdict(results[542, "no-gate"]) == ("failed", "silent", "silent-gate")


async def test_a_condition_keeps_a_newcomer_out_until_it_is_lost(realm):
    plant(realm, teleports={542: {"condition": 7}}, conditions={7: Condition(7, 2, (9173, 1))})
    assert verdict((await sweep(realm, 542))[542, "condition"]) == ("passed", "silent", None)
    results = await sweep(realm, 542, known=plant(realm, teleports={542: {"condition": 0}}))
    assert verdict(results[542, "condition"]) == ("failed", "teleported", "gate-missing")


async def test_a_condition_that_a_newcomer_may_meet_is_not_judged(realm):
    plant(realm, teleports={542: {"condition": 7}}, conditions={7: Condition(7, 12, (83,), 1)})
    assert (await sweep(realm, 542))[542, "condition"].status == "skipped"


async def test_a_bounce_stops_at_the_hop_limit_and_spoils_no_later_probe(realm):
    plant(realm, teleports={542: {"target": IN_527}, 527: {"target": IN_542}})
    results = await sweep(realm, 527, 542, 708, 90002)
    looping = results[542, "enter"]
    assert verdict(looping) == ("failed", "teleported", "bounce-loop")
    assert len(looping.observation.hops) == HOP_LIMIT
    assert "542 -> 527 -> 542" in looping.message
    assert [results[id, "enter"].status for id in (708, 90002)] == ["passed"] * 2


async def test_a_landing_inside_another_portal(realm):
    plant(realm, teleports={90002: {"target": IN_542}})
    result = (await sweep(realm, 90002))[90002, "enter"]
    assert verdict(result) == ("failed", "teleported", "lands-in-trigger")
    assert result.to_json()["chain"] == [90002, 542]


async def test_an_inn_that_gives_no_rest(realm):
    result = (await sweep(realm, 708, known=plant(realm, inns={708: None})))[708, "enter"]
    assert verdict(result) == ("failed", "silent", "no-row")
    assert "no inn row" in result.message


async def test_an_inn_row_that_hides_a_teleport(realm):
    result = (await sweep(realm, 542, known=plant(realm, inns={542: Inn(542)})))[542, "enter"]
    assert verdict(result) == ("failed", "rested", "dead-teleport")


async def test_a_scripted_portal_is_discovered_and_can_be_expected(realm):
    rows = {id: row for id, row in realm.world.tables.teleports.items() if id != 90002}
    known = knowledge(
        realm, ServerTables(teleports=rows, scripts={90002: Script(90002, "at_door")})
    )
    plant(realm, inns={708: None})
    results = await sweep(realm, known=known, every=True, cases=["enter"])
    assert verdict(results[90002, "enter"]) == ("passed", "teleported", None)
    assert "no teleport row" in results[90002, "enter"].message
    assert verdict(results[708, "enter"]) == ("skipped", "silent", None)
    suite = [SuiteEntry(90002, landing=Place(0, -8700, -200, 99))]
    result = (await sweep(realm, 90002, known=known, suite=suite))[90002, "enter"]
    assert [cause.code for cause in result.causes] == ["wrong-landing", "script"]


async def test_an_id_alone_is_expected_to_do_something(realm):
    results = await sweep(realm, 542, 708, 90005, 12345, known=knowledge(realm, None))
    assert [verdict(result) for result in results.values()] == [
        ("passed", "teleported", None),
        ("passed", "rested", None),
        ("failed", None, "no-volume"),
        ("failed", "silent", "volume-drift"),
    ]


async def test_a_volume_that_nobody_can_enter(clock):
    volumes = [
        AreaTrigger(1, 0, 0, 0, 0, 9),
        AreaTrigger(2, 0, 0, 0, 0, 2),
        AreaTrigger(3, 0, 50, 0, 0),
    ]
    tables = ServerTables(teleports={id: Teleport(id, "", Position(0, 500, 0, 0)) for id in (2, 3)})
    async with wowprobe.Sandbox(data=TriggerTable(volumes), tables=tables) as realm:
        results = await sweep(realm)
    assert verdict(results[2, "enter"]) == ("failed", "not-entered", "shadowed")
    assert "latch was held by trigger 1" in " ".join(results[2, "enter"].explanation())
    assert verdict(results[3, "enter"]) == ("failed", "not-entered", "zero-size")
    assert broke(results[3, "enter"]) == 2


async def test_an_explore_quest_gives_no_credit_without_its_row_or_to_the_dead(realm):
    ((trigger, row),) = realm.world.tables.quests.items()
    dead = SuiteEntry(trigger, "silent", quests=[row.quest], corpse_map=0)
    results = await sweep(realm, trigger, suite=[dead])
    assert [verdict(result) for result in results.values()] == [
        ("passed", "quest-credit", None),
        ("passed", "silent", None),
    ]
    results = await sweep(realm, trigger, known=plant(realm, quests={trigger: None}))
    assert verdict(results[trigger, "enter"]) == ("failed", "silent", "no-row")


async def test_a_ghost_that_is_let_in(realm):
    known = plant(realm, maps={36: {"kind": "world"}})
    realm.world = replace(realm.world, maps={**realm.world.maps, 36: realm.world.tables.maps[36]})
    results = await sweep(realm, 78, known=known, cases=["ghost-outside"])
    assert verdict(results[78, "ghost-outside"]) == ("failed", "teleported", "gate-missing")


async def test_a_suite_can_expect_the_words_of_a_refusal(realm):
    suite = [
        SuiteEntry(78, level=9, message="LEVEL 10"),
        SuiteEntry(78, level=8, message="level 12"),
        SuiteEntry(78, level=10, items=[117]),
    ]
    results = await sweep(realm, 78, suite=suite)
    assert verdict(results[78, "level-9"]) == ("passed", "refused", None)
    assert verdict(results[78, "level-8"]) == ("failed", "refused", "wrong-message")
    assert verdict(results[78, "level-10-with-items"]) == ("passed", "teleported", None)


async def test_a_row_that_the_server_drops_on_loading(realm):
    row = replace(realm.world.tables.teleports[542], origin=Origin("world.sql", 34))
    plant(realm, teleports={542: None})
    tables = ServerTables(dropped=(Dropped(row, "unknown-map", "there is no map 999"),))
    (result,) = (await sweep(realm, known=knowledge(realm, tables))).values()
    assert [cause.code for cause in result.causes] == ["row-dropped"]
    assert result.in_short()[1].endswith("on loading, as there is no map 999. [world.sql:34]")


async def test_a_suite_entry_that_cannot_be_set_up_is_an_error(realm):
    suite = [SuiteEntry(90007, "quest-credit", quests=[620000])]
    assert verdict((await sweep(realm, 90007, suite=suite))[90007, "enter"])[0] == "error"


async def test_an_exit_is_reached_though_only_the_server_takes_its_map_for_a_raid(realm):
    tables = replace(realm.world.tables, maps={409: ServerMap(409, kind="world")})
    results = await sweep(realm, 90006, known=knowledge(realm, tables))
    assert [result.status for result in results.values()] == ["passed", "passed"]
