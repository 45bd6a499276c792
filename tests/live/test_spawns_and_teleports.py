"""Sweeps of the rows in ferry/, as they are, and against tables that the server has not loaded."""

import os

import pytest

import wowprobe
from tests.support.live import BUILD, CORE, GM, LIVE, PASSWORD, SERVER, data
from wowprobe.checks.spawns.kind import OBJECTS
from wowprobe.checks.teleports.ways import CREATURES
from wowprobe.serverdb.mysql import connect, parse_url

URL = os.environ.get("WOWPROBE_LIVE_WORLD_DB")
pytestmark = [*LIVE, pytest.mark.skipif(not URL, reason="needs WOWPROBE_LIVE_WORLD_DB")]

SPELL = BUILD.pick(61001, 61001, 91001)
PORTAL, DEAD_PORTAL, FERRYMAN = OBJECTS + 61001, OBJECTS + 61002, CREATURES + 61001
ENTRY = "id1" if CORE == "azerothcore" else "id"
LANDING = BUILD.pick("target_position_x", "target_position_x", "PositionX")
SCRIPT = {
    "vmangos": "gossip_scripts SET x = -615 WHERE id",
    "cmangos": "dbscripts_on_gossip SET x = -615 WHERE id",
}.get(CORE, "smart_scripts SET target_x = -615 WHERE entryorguid")


@pytest.fixture
def sweep(tmp_path):
    with connect(parse_url(URL)) as cursor:
        if not cursor.execute("SELECT 1 FROM creature WHERE guid = 61001 AND position_y = -700"):
            pytest.skip(f"needs tests/live/ferry/{CORE}.sql")

    async def run(kind, change=None, **options):
        if change:
            (file := tmp_path / "change.sql").write_text(change)
            options["change"] = file
        options |= {"build": BUILD.number, "data": data(), "tables": URL, "bots": 4}
        report = await wowprobe.sweep(kind, SERVER, GM, PASSWORD, **options)
        return {result.id: (result.status, result.cause) for result in report.results}

    return run


async def test_of_all_spawns_only_the_one_without_a_template_fails(sweep):
    found = await sweep("spawns")
    trouble = {id: cause for id, (status, cause) in found.items() if status in ("failed", "error")}
    assert trouble == {61005: "no-such-template"}
    assert {found[id] for id in (61001, 61002, 61003, PORTAL, DEAD_PORTAL)} == {("passed", None)}
    assert found[61004] == ("skipped", "not-there")


async def test_each_spawn_that_differs_from_its_row_fails(sweep):
    change = f"""
    UPDATE creature SET {ENTRY} = 61002 WHERE guid = 61001;
    UPDATE creature SET position_x = -8942 WHERE guid = 61002;
    DELETE FROM creature WHERE guid = 61003;
    INSERT INTO creature (guid, {ENTRY}, map, position_x, position_y, position_z)
    VALUES (61006, 61002, 0, -8900, -700, 83.5);
    UPDATE gameobject SET position_x = -8952 WHERE guid = 61001;
    UPDATE gameobject SET orientation = 1 WHERE guid = 61002;"""
    assert {id: cause for id, (_, cause) in (await sweep("spawns", change)).items()} == {
        61001: "wrong-entry",
        61002: "not-there" if CORE == "cmangos" else "wrong-place",  # it does not tell a home
        61003: "not-removed",
        61006: "not-loaded",
        PORTAL: "wrong-place",
        DEAD_PORTAL: "wrong-facing",
    }


async def test_a_spell_an_object_and_an_option_land_and_a_dead_portal_fails(sweep):
    assert await sweep("teleports", ids=[SPELL, PORTAL, DEAD_PORTAL, FERRYMAN]) == {
        **dict.fromkeys((SPELL, PORTAL, FERRYMAN), ("passed", None)),
        DEAD_PORTAL: ("failed", "no-destination"),
    }


async def test_each_way_that_lands_elsewhere_than_its_row_fails(sweep):
    change = f"""
    UPDATE spell_target_position SET {LANDING} = -605 WHERE id = {SPELL};
    UPDATE {SCRIPT} = 61001;"""
    assert await sweep("teleports", change) == dict.fromkeys(
        (SPELL, PORTAL, FERRYMAN), ("failed", "wrong-landing")
    )
