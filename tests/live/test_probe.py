"""Sweeps of the reference vmangos. Planting faults needs WOWPROBE_LIVE_WORLD_DB, and level 5."""

import asyncio
import os

import pytest

from tests.support.live import GM, LIVE, PASSWORD, SERVER, data, login
from tests.support.probing import verdict
from tests.support.shared import shared
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.suite import SuiteEntry
from wowprobe.dbc import GameData
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.plan import plan
from wowprobe.probe.sweep import Sweep
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.mysql import connect, parse_url

pytestmark = LIVE

BATTLEGROUND_EXITS = {2606, 2608, 3669, 3671, 3948, 3949}


@pytest.fixture(scope="module")
def known():
    tables = load_tables([str(shared("vmangos/world-min.sql.gz"))], build=VANILLA)
    return Knowledge.of(VANILLA, GameData(data()), tables)


async def sweep(known, *ids, **planning):
    probes = plan(known, ids, **planning)
    report = await Sweep(Access(SERVER, PASSWORD), numbered(GM, 16), known, probes).run()
    return {result.probe.key: result for result in report.results}


@pytest.fixture
async def change():
    """Runs SQL on the server's trigger tables, has it reload them, and undoes that afterwards."""
    url = os.environ.get("WOWPROBE_LIVE_WORLD_DB") or pytest.skip("needs WOWPROBE_LIVE_WORLD_DB")
    names = ("areatrigger_teleport", "areatrigger_tavern", "areatrigger_involvedrelation")

    async def apply(*statements):
        for statement in statements:
            await asyncio.to_thread(cursor.execute, statement)
        cursor.connection.commit()
        async with login(f"{GM}20") as bot:
            await bot.command(*(f".reload {name}" for name in names))

    with connect(parse_url(url), writable=True) as cursor:
        for name in names:
            cursor.execute(f"CREATE TEMPORARY TABLE kept_{name} SELECT * FROM {name}")
        yield apply
        undo = ("DELETE FROM {0}", "INSERT INTO {0} SELECT * FROM kept_{0}")
        await apply(*(step.format(name) for name in names for step in undo))


async def test_a_sweep_fails_2848_and_blames_no_healthy_portal(known):
    results = await sweep(known)
    trouble = {key: r.cause for key, r in results.items() if r.status not in ("passed", "skipped")}
    assert trouble == {(2848, "enter"): "volume-drift"}
    skipped = {id for (id, case), r in results.items() if case == "enter" and r.status == "skipped"}
    assert skipped == BATTLEGROUND_EXITS
    for key in ((78, "ghost-outside"), (78, "ghost-inside"), (2886, "raid"), (88, "enter")):
        assert results[key].status == "passed"


async def test_a_ghost_gets_no_quest_credit(known):
    suite = [SuiteEntry(88, "silent", quests=[62], corpse_map=0)]
    results = await sweep(known, 88, suite=suite)
    assert [(r.status, r.outcome) for r in results.values()] == [
        ("passed", "quest-credit"),
        ("passed", "silent"),
    ]


async def test_planted_faults_are_each_found_and_rightly_explained(known, change):
    def teleport(id, **columns):
        values = ", ".join(f"{column} = {value}" for column, value in columns.items())
        return f"UPDATE areatrigger_teleport SET {values} WHERE id = {id}"

    def lands(id, x, y, z):
        return teleport(id, target_position_x=x, target_position_y=y, target_position_z=z)

    await change(
        "DELETE FROM areatrigger_teleport WHERE id = 145",
        "DELETE FROM areatrigger_tavern WHERE id = 708",
        "DELETE FROM areatrigger_involvedrelation WHERE id = 88",
        teleport(606, target_position_y="target_position_y + 13.9"),
        teleport(3728, target_map=1),
        teleport(78, required_level=0),
        teleport(702, required_condition=36),
        lands(542, 9947, 2630, 1318),
        lands(527, 8799, 969, 30),
    )
    results = await sweep(known, 145, 708, 88, 606, 3728, 78, 702, 542, 527, 119, 562)
    assert {key: verdict(r)[1:] for key, r in results.items() if r.is_trouble} == {
        (145, "enter"): ("silent", "no-row"),
        (708, "enter"): ("silent", "no-row"),
        (88, "enter"): ("silent", "no-row"),
        (606, "enter"): ("teleported", "wrong-landing"),
        (3728, "enter"): ("teleported", "wrong-map"),
        (78, "under-level"): ("teleported", "gate-missing"),
        (702, "no-gate"): ("silent", "silent-gate"),
        (542, "enter"): ("teleported", "bounce-loop"),
        (527, "enter"): ("teleported", "bounce-loop"),
    }
