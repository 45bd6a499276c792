"""Sweeps of each core's reference world, as it is, and with a fault for each kind of case."""

import asyncio
import os
from dataclasses import replace

import pytest

from tests.support.live import BUILD, CORE, GM, LIVE, PASSWORD, SERVER, data, login, only_on
from tests.support.probing import new_run
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.run import Options, Run
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.suite import SuiteEntry
from wowprobe.dbc import GameData
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.model import ServerMap
from wowprobe.serverdb.mysql import connect, parse_url

URL = os.environ.get("WOWPROBE_LIVE_WORLD_DB")
pytestmark = [*LIVE, pytest.mark.skipif(not URL, reason="needs WOWPROBE_LIVE_WORLD_DB")]

REAL_FAULTS = {
    "vmangos": {(2848, "enter"): "volume-drift"},
    "cmangos": {(2886, "raid"): "stricter-entrance", (4135, "raid"): "stricter-entrance"},
    "azerothcore": {(id, "enter"): "script" for id in (4498, 5030)},
    "trinitycore": {(id, "enter"): "script" for id in (4498, 4769, 5030)},
}
LEAST_PASSES = {"vmangos": 389, "cmangos": 650, "azerothcore": 960, "trinitycore": 950}
GATE_TABLES = {
    "azerothcore": ("dungeon_access_template", "dungeon_access_requirements"),
    "trinitycore": ("access_requirement", "disables"),
}
TABLES = ("areatrigger_teleport", "areatrigger_tavern", "areatrigger_involvedrelation")
TABLES += GATE_TABLES.get(CORE, ())
DEADMINES, TRAM, ZUL_GURUB = 78, 2173, 3928
WRATH_CORES = tuple(GATE_TABLES)


@pytest.fixture(scope="module")
def known():
    return Knowledge.of(BUILD, GameData(data()), load_tables([URL], build=BUILD))


async def sweep(known, *ids, **planning):
    access = Access(SERVER, PASSWORD, BUILD.number)
    report = await new_run(known, *ids, **planning).start(access, numbered(GM, 16))
    return {result.probe.key: result for result in report.results}


def trouble(results):
    return {key: r.cause for key, r in results.items() if r.status not in ("passed", "skipped")}


def teleport(id, **columns):
    values = ", ".join(f"{column} = {value}" for column, value in columns.items())
    return f"UPDATE areatrigger_teleport SET {values} WHERE id = {id}"


def level(known, id, least):
    map = known.tables.teleports[id].target.map
    if CORE == "azerothcore":
        return f"UPDATE dungeon_access_template SET min_level = {least} WHERE map_id = {map}"
    if CORE == "trinitycore":
        return f"UPDATE access_requirement SET level_min = {least} WHERE mapId = {map}"
    return teleport(id, required_level=least)


@pytest.fixture
async def change(known):
    """Runs SQL on the server's trigger tables, has it reload them, and undoes that afterwards."""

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


async def test_a_sweep_fails_only_the_real_faults_while_notices_are_broadcast(known):
    async def broadcast(bot):
        while True:
            for command in (".notify Restart soon", ".announce Restart soon"):
                bot.send("CMSG_MESSAGECHAT", kind="say", language=bot.me.language, text=command)
            await bot.stay(0.1)

    async with login(f"{GM}20") as herald:
        noise = asyncio.create_task(broadcast(herald))
        results = await sweep(known)
        assert not noise.done()
        noise.cancel()
    assert trouble(results) == REAL_FAULTS[CORE]
    assert sum(r.status == "passed" for r in results.values()) >= LEAST_PASSES[CORE]


async def test_without_tables_the_core_is_asked_and_a_ghost_gets_no_quest_credit(known):
    suite = [SuiteEntry(88, "quest-credit", quests=[62])]
    suite += [SuiteEntry(88, "silent", quests=[62], corpse_map=0)]
    results = await sweep(Knowledge.of(BUILD, known.data), 88, suite=suite)
    assert [(r.status, r.outcome) for r in results.values()] == [
        ("passed", "quest-credit"),
        ("passed", "silent"),
    ]


async def test_with_a_navmesh_a_probe_keeps_to_the_floor_and_finds_a_landing_in_rock(known, change):
    target = known.tables.teleports[DEADMINES].target
    if not (known.mesh and known.mesh.has_tile(target.map, target.x, target.y)):
        pytest.skip("needs the navmesh of the Deadmines in the data")
    (sound,) = (await sweep(known, DEADMINES, cases=["enter"])).values()
    assert (sound.status, sound.observation.on_floor) == ("passed", True)
    assert sound.observation.landing.steps
    await change(teleport(DEADMINES, target_position_z=target.z - 20))
    changed = replace(known, tables=load_tables([URL], build=BUILD))
    results = await sweep(changed, DEADMINES, cases=["enter"])
    assert trouble(results) == {(DEADMINES, "enter"): "no-floor"}


async def test_planted_faults_in_rows_are_each_found_and_rightly_explained(known, change):
    def lands(id, x, y, z):
        return teleport(id, target_position_x=x, target_position_y=y, target_position_z=z)

    await change(
        "DELETE FROM areatrigger_teleport WHERE id = 145",
        "DELETE FROM areatrigger_tavern WHERE id = 708",
        "DELETE FROM areatrigger_involvedrelation WHERE id = 88",
        teleport(606, target_position_y="target_position_y + 13.9"),
        teleport(3728, target_map=1),
        lands(542, 9947, 2630, 1318),
        lands(527, 8799, 969, 30),
    )
    results = await sweep(known, 145, 708, 88, 606, 3728, 542, 527, 119, 562)
    assert trouble(results) == {
        **{(id, "enter"): "no-row" for id in (145, 708, 88)},
        (606, "enter"): "wrong-landing",
        (3728, "enter"): "wrong-map",
        (542, "enter"): "bounce-loop",
        (527, "enter"): "bounce-loop",
    }


async def test_a_change_passes_only_once_the_server_has_loaded_it(known, change, tmp_path):
    statements = [
        level(known, DEADMINES, 15),
        teleport(542, target_position_x="target_position_x + 1"),
        teleport(119, target_orientation=1.57),
        "DELETE FROM areatrigger_tavern WHERE id = 708",
    ]
    (path := tmp_path / "change.sql").write_text(";\n".join(statements) + ";\n")
    inputs = Inputs(BUILD, known.data, [URL], change=[str(path)])
    too_early, in_time = (Run("portals", inputs, Options()) for _ in range(2))
    who = (Access(SERVER, PASSWORD, BUILD.number), numbered(GM, 4))
    faults = {(r.id, r.cause) for r in (await too_early.start(*who)).results if r.is_trouble}
    assert faults == {(id, "not-loaded") for id in (DEADMINES, 119, 542, 708)}
    await change(*statements)
    assert (await in_time.start(*who)).passed


async def test_a_level_gate_that_is_removed_is_missed_at_no_door(known, change):
    await change(level(known, DEADMINES, 0), level(known, ZUL_GURUB, 0))
    assert trouble(await sweep(known, DEADMINES, ZUL_GURUB)) == {
        (DEADMINES, "under-level"): "gate-missing",
        (ZUL_GURUB, "under-level"): "gate-missing",
    }


async def test_a_level_gate_that_is_raised_fails_those_who_should_pass(known, change):
    await change(level(known, DEADMINES, 30), level(known, ZUL_GURUB, 59))
    failed = {(DEADMINES, "at-level"), (ZUL_GURUB, "raid")}
    if CORE in WRATH_CORES:  # where a ghost is no GM
        failed |= {(DEADMINES, "ghost-inside"), (ZUL_GURUB, "ghost-inside")}
    if known.comes_before("level", "raid") and not known.core.portals.gates["raid"].row_text:
        failed |= {(ZUL_GURUB, "no-raid")}
    results = await sweep(known, DEADMINES, ZUL_GURUB)
    assert trouble(results) == dict.fromkeys(failed, "unexpected-gate")


async def test_a_condition_that_is_removed_and_one_that_is_changed(known, change):
    if CORE in WRATH_CORES:  # Old Hillsbrad and the Black Morass want a quest each
        removed, changed = 4321, 4320
        await change(
            *{
                "azerothcore": (
                    "DELETE FROM dungeon_access_requirements WHERE requirement_id = 10277",
                    "UPDATE dungeon_access_requirements SET requirement_id = 62"
                    " WHERE requirement_id = 10285",
                ),
                "trinitycore": (
                    "UPDATE access_requirement SET quest_done_A = 0 WHERE mapId = 560",
                    "UPDATE access_requirement SET quest_done_A = 62 WHERE mapId = 269",
                ),
            }[CORE]
        )
        expected = {(changed, case): "unexpected-gate" for case in ("qualified", "ghost-inside")}
        expected[changed, "under-level"] = "unexpected-gate"
    else:  # the two ends of a transporter want an item
        removed, changed = 1103, 1104
        column, horde = ("required_condition", 2) if CORE == "vmangos" else ("condition_id", 4)
        await change(teleport(removed, **{column: 0}), teleport(changed, **{column: horde}))
        expected = {(changed, "qualified" if CORE == "vmangos" else "enter"): "silent-gate"}
    results = await sweep(known, removed, changed)
    assert trouble(results) == {(removed, "condition"): "gate-missing", **expected}


async def test_a_gate_on_a_door_that_should_have_none(known, change):
    if CORE in WRATH_CORES:  # an instance whose row asks for nothing
        rows = {**known.tables.teleports}
        rows[DEADMINES] = replace(rows[DEADMINES], required_level=0)
        known, door = replace(known, tables=replace(known.tables, teleports=rows)), DEADMINES
    else:
        await change(level(known, door := 702, 5))
    results = await sweep(known, door, cases=["no-gate"])
    assert trouble(results) == {(door, "no-gate"): "unexpected-gate"}


@pytest.mark.parametrize(
    ("door", "kind", "case"), [(DEADMINES, "raid", "no-raid"), (TRAM, "dungeon", "ghost-outside")]
)
async def test_a_gate_that_the_server_has_in_code_is_missed(known, door, kind, case):
    """No table removes these, so the prober is told of a gate where the server has none."""
    map = known.tables.teleports[door].target.map
    maps = {**known.tables.maps, map: ServerMap(map, kind=kind)}
    told = replace(known, tables=replace(known.tables, maps=maps))
    assert trouble(await sweep(told, door, cases=[case])) == {(door, case): "gate-missing"}


@only_on("trinitycore", reason="its reference world has a map that is closed")
async def test_a_closed_map_that_is_open(known, change):
    await change("DELETE FROM disables WHERE sourceType = 2")
    assert trouble(await sweep(known, 5505)) == {(5505, "closed"): "gate-missing"}
