"""Both sides of a real server's gates: ranks, quests handed in, an "or", and battlegrounds."""

import asyncio
import os

import pytest

from tests.support.live import BUILD, CORE, GM, LIVE, PASSWORD, SERVER, data, login, only_on
from wowprobe import Heard
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run
from wowprobe.client.temporary import Access, numbered
from wowprobe.dbc import GameData
from wowprobe.serverdb.mysql import connect, parse_url

URL = os.environ.get("WOWPROBE_LIVE_WORLD_DB")
pytestmark = [
    *LIVE,
    pytest.mark.skipif(not URL, reason="needs WOWPROBE_LIVE_WORLD_DB"),
    pytest.mark.skipif(BUILD.number != 5875, reason="its rows are those of the worlds of 5875"),
]
BATTLEGROUNDS = only_on("vmangos", reason="no other has a way in")

TABLES = ("conditions", "areatrigger_teleport", "creature_involvedrelation")
CONDITION = "required_condition" if CORE == "vmangos" else "condition_id"
DOOR, HALL, WARSONG_EXIT = 542, 2532, 3671
EXITS = (2606, 2608, 3669, WARSONG_EXIT, 3948, 3949)
WILLEM, QUEST, OTHER_QUEST = 823, 7848, 62
AND, OR, ITEM, TEAM, HANDED_IN = -1, -2, 2, 6, 8
ALLIANCE, HORDE, KEY = 469, 67, 159
FIRST = 64001


def planned(*ids, **options):
    """By the tables as they are now."""
    inputs = Inputs(BUILD, GameData(data(), BUILD), [URL])
    return Run("portals", inputs, Options(ids, **options))


async def results_of(run, bots=2):
    report = await run.start(Access(SERVER, PASSWORD, BUILD.number), numbered(GM, bots))
    assert report.stopped is None
    return {result.check.key: result for result in report.results}


def trouble(results):
    """Here a skip is trouble too."""
    return {case: r.cause for (_, case), r in results.items() if r.status != "passed"}


def gate(trigger, *rows):
    """Each row is a type and its values. They count from FIRST, and the last is the trigger's."""
    values = ", ".join(str((id, *(*row, 0)[:3])) for id, row in enumerate(rows, FIRST))
    last = FIRST + len(rows) - 1
    return (
        f"DELETE FROM conditions WHERE condition_entry BETWEEN {FIRST} AND {FIRST + 9}",
        f"REPLACE INTO conditions (condition_entry, type, value1, value2) VALUES {values}",
        f"UPDATE areatrigger_teleport SET {CONDITION} = {last} WHERE id = {trigger}",
    )


def rank_for(side, rank):
    least = (51, rank, 1) if CORE == "vmangos" else (11, rank + 4, 18)
    return (TEAM, side), least, (AND, FIRST, FIRST + 1)


@pytest.fixture
async def change():
    """Runs SQL on the server's tables, has it reload them, and undoes that afterwards."""

    async def apply(*statements):
        for statement in statements:
            await asyncio.to_thread(cursor.execute, statement)
        cursor.connection.commit()
        async with login(f"{GM}20") as bot:
            await bot.command(*(f".reload {name}" for name in TABLES))

    with connect(parse_url(URL), writable=True) as cursor:
        for name in TABLES:
            cursor.execute(f"CREATE TEMPORARY TABLE kept_{name} SELECT * FROM {name}")
        yield apply
        undo = ("DELETE FROM {0}", "INSERT INTO {0} SELECT * FROM kept_{0}")
        await apply(*(step.format(name) for name in TABLES for step in undo))


async def test_the_hall_takes_rank_6_and_not_rank_5():
    results = await results_of(planned(HALL))
    assert trouble(results) == {}
    seen = {(r.check.setup.rank, r.outcome == "teleported") for r in results.values()}
    assert {(6, True), (5, False)} <= seen


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (rank_for(ALLIANCE, 9), {}),
        (rank_for(ALLIANCE, 10), {"qualified": "silent-gate"}),
        (rank_for(ALLIANCE, 8), {"condition-2": "gate-missing"}),
        (rank_for(ALLIANCE, 9)[1:2], {"condition-3": "gate-missing"}),
    ],
    ids=["as it was", "raised", "lowered", "side lost"],
)
async def test_a_rank_gate_that_has_changed(change, rows, fault):
    await change(*gate(DOOR, *rank_for(ALLIANCE, 9)))
    run = planned(DOOR)
    await change(*gate(DOOR, *rows))
    found = trouble(await results_of(run))
    if CORE == "cmangos" and "qualified" in fault:  # its conditions hold a GM too
        assert "enter" in found
    else:
        assert found == fault


async def test_a_quest_is_handed_in_to_its_taker(change):
    taker = f"REPLACE INTO creature_involvedrelation (id, quest) VALUES ({WILLEM}, {QUEST})"
    await change(taker, *gate(DOOR, (HANDED_IN, QUEST)))
    run, again = planned(DOOR), planned(DOOR)
    results = await results_of(run)
    assert trouble(results) == {}
    assert results[DOOR, "qualified"].check.setup.rewarded == (QUEST,)
    await change(*gate(DOOR, (HANDED_IN, OTHER_QUEST)))
    failed = [case for (_, case), r in (await results_of(again)).items() if r.status == "failed"]
    assert failed == ["enter" if CORE == "cmangos" else "qualified"]


@only_on("vmangos", reason="on cmangos the condition holds `enter` too")
async def test_a_taker_that_does_not_take_the_quest_is_no_fault_of_the_portal(change):
    taker = f"REPLACE INTO creature_involvedrelation (id, quest) VALUES ({WILLEM}, {QUEST})"
    await change(taker, *gate(DOOR, (HANDED_IN, QUEST)))
    run = planned(DOOR)
    await change(f"DELETE FROM creature_involvedrelation WHERE quest = {QUEST}")
    result = (await results_of(run))[DOOR, "qualified"]
    assert (result.status, f"did not take quest {QUEST}" in result.message) == ("skipped", True)


async def test_a_way_that_an_or_has_lost_fails_alone(change):
    await change(*gate(DOOR, (TEAM, HORDE), (ITEM, KEY, 1), (OR, FIRST, FIRST + 1)))
    run, again = planned(DOOR), planned(DOOR)
    results = await results_of(run)
    assert (trouble(results), results[DOOR, "qualified-2"].check.setup.items) == ({}, (KEY,))
    await change(*gate(DOOR, (TEAM, HORDE)))
    assert trouble(await results_of(again)) == {"qualified-2": "silent-gate"}


async def is_lone_queue_on(bot):
    """Toggling it twice tells."""
    said = await bot.command(".debug bg", ".debug bg")
    return "normal" in next(line for line in said if line.startswith("Battlegrounds"))


@BATTLEGROUNDS
async def test_each_exit_takes_its_own_side_back_and_refuses_the_other():
    results = await results_of(planned(*EXITS, server_wide=True))
    assert (len(results), trouble(results)) == (14, {})
    async with login(f"{GM}20") as bot:
        assert not await is_lone_queue_on(bot)


@BATTLEGROUNDS
async def test_an_exit_s_row_that_has_changed(change):
    run = planned(WARSONG_EXIT, server_wide=True)
    await change(
        f"UPDATE areatrigger_teleport SET {CONDITION} = 0, target_position_x = 1300"
        f" WHERE id = {WARSONG_EXIT}"
    )
    faults = {"condition": "gate-missing", "before-battle": "wrong-landing"}
    assert trouble(await results_of(run)) == faults


@BATTLEGROUNDS
async def test_a_switch_that_was_on_stays_on():
    async with login(f"{GM}20") as bot:
        await bot.command(".debug bg")
        try:
            run = planned(WARSONG_EXIT, server_wide=True, cases=["enter"])
            assert trouble(await results_of(run)) == {}
            assert await is_lone_queue_on(bot)
        finally:
            await bot.command(".debug bg")


@BATTLEGROUNDS
async def test_an_interrupted_run_switches_off_what_it_switched_on():
    run = planned(WARSONG_EXIT, server_wide=True)
    async with login(f"{GM}20") as bot:
        async with bot.expect(Heard, where=lambda line: "1v0" in line.text, timeout=60):
            sweep = asyncio.create_task(results_of(run))
        sweep.cancel()
        with pytest.raises(asyncio.CancelledError):
            await sweep
        assert not await is_lone_queue_on(bot)
