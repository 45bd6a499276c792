"""Ghosts in one area of the sandbox, against tables that agree with it or do not."""

import struct
from dataclasses import replace

import pytest

import wowprobe
from tests.support.cores import on_cores
from tests.support.dbc import dbc_bytes, write_triggers
from tests.support.terrain import map_bytes
from wowprobe.position import Position
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.geography import Area, Geography
from wowprobe.sandbox.world import Npc

ZONE, VALE = 12, 9
AREAS = [{0: ZONE, 3: 100, 11: "Forest"}, {0: VALE, 2: ZONE, 3: 101, 11: "Vale"}]
MIDDLE = Position(0, -8800.0, -266.0, 80.0)
NEAR, FAR = Position(0, -8500.0, 0.0, 80.0), Position(0, -8000.0, 0.0, 80.0)
HEALER = Npc(6491, "Spirit Healer", replace(NEAR, y=20.0), "spirit healer")
WORLD = """
CREATE TABLE creature_template (entry INT, name TEXT, faction INT, npcflag INT);
CREATE TABLE creature (guid INT, id INT, map INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO creature_template VALUES (6491, 'Spirit Healer', 35, {flag});
INSERT INTO creature VALUES (1, 6491, 0, -8500, 20, 80), (2, 299, 0, -8800, -266, 80);
CREATE TABLE {table} (id INT, {place} INT, faction INT, patch_min INT DEFAULT 0);
INSERT INTO {table} (id, {place}, faction) VALUES (1, 12, 0), (2, 12, 0);
"""
SCHEMAS = {
    "vmangos": {"table": "game_graveyard_zone", "place": "ghost_zone"},
    "cmangos": {"table": "game_graveyard_zone", "place": "ghost_loc"},
    "trinitycore": {"table": "graveyard_zone", "place": "GhostZone"},
}
PASS, SKIP = ("passed", None), ("skipped", "cannot-try")
FIRST, HEALED = {"cases": ["alliance"]}, {"cases": ["alliance-healer"]}


def serve(realm, alliance=NEAR, horde=NEAR, healers=(HEALER,), area=VALE):
    graveyards = {(area, "alliance"): alliance, (area, "horde"): horde}
    geography = Geography((Area(area, ZONE, MIDDLE, 400),), graveyards)
    realm.world = replace(realm.world, geography=geography, travel_npcs=healers)


@pytest.fixture
def sweep(realm, tmp_path):
    build = realm.build
    write_triggers(tmp_path, realm.triggers)
    (tmp_path / "AreaTable.dbc").write_bytes(dbc_bytes(build.pick(25, 35, 36), AREAS))
    places = [[1, 0, *NEAR.point, "Chapel"], [2, 0, *FAR.point, "Crypt"], [927, 0, 5.0, 5.0, 5.0]]
    (tmp_path / "WorldSafeLocs.dbc").write_bytes(dbc_bytes(build.pick(14, 22, 22), places))
    (tmp_path / "maps").mkdir()
    tile = map_bytes().replace(b"AREA\1\0\0\0", b"AREA" + struct.pack("<2H", 1, VALE))
    (tmp_path / "maps/0004832.map").write_bytes(tile)
    serve(realm)

    async def run(more="", ids=(VALE,), **options):
        tables, names = tmp_path / "world.sql", SCHEMAS[realm.core]
        tables.write_text((WORLD + more).format(flag=build.pick(32, 16384, 16384), **names))
        login = (realm.address, "gm1", realm.password)
        report = await wowprobe.sweep(
            "graveyards",
            *login,
            ids=ids,
            build=build.number,
            data=tmp_path,
            tables=tables,
            **options,
        )
        run.said = " ".join(result.message for result in report.results)
        return [(result.status, result.cause) for result in report.results]

    return run


@on_cores(*SCHEMAS)
async def test_an_areas_own_row_counts_only_where_the_core_reads_it(realm, sweep):
    found = await sweep("INSERT INTO {table} VALUES (2, 9, 469, 0);", **FIRST)
    assert found == [PASS if realm.core == "trinitycore" else ("failed", "wrong-graveyard")]


async def test_both_sides_come_to_the_nearest_and_are_revived(realm, sweep):
    later = "INSERT INTO {table} VALUES (2, 9, 0, 11);"
    assert (await sweep(later, ids=()), realm.characters) == ([PASS] * 4 + [SKIP] * 4, {})
    assert "no spirit healer at Crypt (graveyard 2). No row" in sweep.said
    assert "But another graveyard of its rows may be nearer." in sweep.said
    assert "Came to Chapel (graveyard 1)." in sweep.said
    assert "No terrain tile" in sweep.said


async def test_each_side_is_judged_by_its_own_rows(sweep):
    found = await sweep("UPDATE {table} SET faction = 67 WHERE id = 1;")
    assert found == [("failed", "wrong-graveyard"), ("failed", "no-healer"), PASS, PASS]
    assert "no spirit healer at Crypt" in sweep.said
    assert "sends it to Crypt (graveyard 2), by the row for Forest (area 12)" in sweep.said


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("", ("failed", "not-moved")),
        ("DELETE FROM {table};", ("failed", "no-graveyard")),
        ("UPDATE {table} SET id = id + 50;", ("failed", "no-such-graveyard")),
        ("DELETE FROM {table}; DELETE FROM creature WHERE guid = 2;", SKIP),
    ],
)
async def test_a_ghost_that_stays_at_its_corpse(realm, sweep, change, verdict):
    serve(realm, alliance=None)
    assert await sweep(change, **FIRST) == [verdict]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("", ("failed", "healer-missing")),
        ("DELETE FROM creature WHERE guid = 1;", ("failed", "no-healer")),
        (
            "CREATE TABLE pool_creature (guid INT); INSERT INTO pool_creature VALUES (1);",
            ("skipped", "not-there"),
        ),
    ],
)
async def test_a_graveyard_with_no_healer(realm, sweep, change, verdict):
    serve(realm, healers=())
    assert await sweep(change, **HEALED) == [PASS, verdict]


async def test_a_healer_that_does_not_revive_fails(sweep, monkeypatch):
    monkeypatch.delitem(dispatch.HANDLERS, "CMSG_SPIRIT_HEALER_ACTIVATE")
    assert await sweep(**HEALED) == [PASS, ("failed", "not-revived")]


async def test_a_graveyard_that_is_fought_over_never_fails_a_ghost(realm, sweep):
    row = "INSERT INTO {table} VALUES (927, 9, 0, 0);"
    assert await sweep(row, **FIRST) == [PASS]
    serve(realm, alliance=Position(0, 5.0, 5.0, 5.0))
    assert (await sweep(**FIRST), await sweep(row, **FIRST)) == ([SKIP], [PASS])


async def test_a_death_in_another_area_does_not_count(realm, sweep):
    serve(realm, area=ZONE)
    assert await sweep(**HEALED) == [("skipped", "not-there"), PASS]


async def test_an_area_that_cannot_be_entered_has_its_healer_tried(sweep):
    found = await sweep("DELETE FROM {table} WHERE id = 2;", ids=[ZONE], **HEALED)
    assert found == [SKIP, PASS]


async def test_a_side_with_no_graveyard_has_no_healer_case(sweep):
    assert await sweep("UPDATE {table} SET faction = 469;") == [
        *(PASS, PASS, ("failed", "no-graveyard"))
    ]


async def test_a_graveyard_that_only_the_servers_dbc_has_is_no_fault(realm, sweep):
    serve(realm, alliance=replace(NEAR, x=-8600.0))
    assert await sweep("INSERT INTO {table} VALUES (1003, 9, 0, 0);", **FIRST) == [SKIP]
    assert "The WorldSafeLocs.dbc of --data has no graveyard there" in sweep.said


DOOR = """
CREATE TABLE areatrigger_teleport (id INT, target_map INT,
    target_position_x FLOAT, target_position_y FLOAT, target_position_z FLOAT);
INSERT INTO areatrigger_teleport VALUES (1, 36, -16, -383, 62);
INSERT INTO {table} VALUES (1, 717, 469, 0);
"""


@pytest.mark.parametrize(
    ("kind", "area", "alliance", "horde"),
    [
        (1, 717, PASS, ("failed", "no-graveyard")),
        (0, 717, PASS, SKIP),
        (1, 0, ("failed", "no-area"), ("failed", "no-graveyard")),
    ],
    ids=["a dungeon", "one side's hall", "the server lacks its terrain"],
)
async def test_a_death_behind_a_portal(realm, sweep, tmp_path, kind, area, alliance, horde):
    (tmp_path / "AreaTable.dbc").write_bytes(dbc_bytes(25, [*AREAS, {0: 717, 1: 36, 11: "Jail"}]))
    maps = [{0: 0}, {0: 36, 2: kind, 19: 717}, {0: 37, 2: 1, 19: 717}]  # two maps name the zone
    (tmp_path / "Map.dbc").write_bytes(dbc_bytes(42, maps))
    areas = (Area(area, area, Position(36, 0.0, -383.0, 62.0), 99),)
    realm.world = replace(realm.world, geography=Geography(areas, {(717, "alliance"): NEAR}))
    assert await sweep(DOOR, ids=[717]) == [alliance, PASS, horde]
