"""A flight master of the sandbox, against tables and DBC files that agree with him or do not."""

from dataclasses import replace

import pytest

import wowprobe
from tests.support.cores import on_cores
from tests.support.dbc import dbc_bytes, write_triggers
from wowprobe.position import Position
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.geography import Geography
from wowprobe.sandbox.rules import flights
from wowprobe.sandbox.world import Npc

HOME, HILL = Position(0, -8600.0, 0.0, 80.0), Position(0, -8600.0, 320.0, 80.0)
MASTER = Npc(90010, "Wing Wanda", HOME, "flight master")
WORLD = """
CREATE TABLE creature_template (entry INT, name TEXT, faction INT, npcflag INT, script_name TEXT);
CREATE TABLE creature (guid INT, id INT, map INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO creature_template VALUES (90010, 'Wing Wanda', 0, {flag}, ''), (541, 'Bird', 0, 0, '');
INSERT INTO creature VALUES (1, 90010, 0, -8600, 0, 80);
"""
OWN_NODES = """
CREATE TABLE taxi_nodes (id INT, build INT, map_id INT, x FLOAT, y FLOAT, z FLOAT, name TEXT,
    mount_creature_id1 INT, mount_creature_id2 INT);
INSERT INTO taxi_nodes VALUES (1, 4222, 0, -8600, 0, 80, 'Home', 0, 541),
    (2, 4222, 0, -8600, 320, 80, 'Hill', 0, 541), (2, 9999, 0, 0, 0, 0, 'Later', 0, 541);
"""
PASS, SKIP = ("passed", None), ("skipped", "cannot-try")


def serve(realm, nodes=None, fares=None, master=MASTER):
    geography = Geography(taxi_nodes=nodes or {1: HOME, 2: HILL}, fares=fares or {(1, 2): 100})
    realm.world = replace(realm.world, geography=geography, travel_npcs=(master,))


@pytest.fixture
def sweep(realm, tmp_path):
    build, mount = realm.build, realm.build.pick(15, 23, 23)
    write_triggers(tmp_path, realm.triggers)
    nodes = [
        {0: id, 2: at.x, 3: at.y, 4: at.z, 5: name, mount: 541}
        for id, name, at in ((1, "Home", HOME), (2, "Hill", HILL))
    ]
    (tmp_path / "TaxiNodes.dbc").write_bytes(dbc_bytes(mount + 1, nodes))
    (tmp_path / "TaxiPath.dbc").write_bytes(dbc_bytes(4, [[7, 1, 2, 100], [8, 1, 3, 5]]))
    serve(realm)

    async def run(more="", **options):
        tables = tmp_path / "world.sql"
        tables.write_text(WORLD.format(flag=build.pick(8, 8192, 8192)) + more)
        login = (realm.address, "gm1", realm.password)
        report = await wowprobe.sweep(
            "taxis", *login, build=build.number, data=tmp_path, tables=tables, **options
        )
        run.said = " ".join(result.message for result in report.results)
        return {result.case: (result.status, result.cause) for result in report.results}

    return run


def factions(folder):
    (folder / "FactionTemplate.dbc").write_bytes(dbc_bytes(14, [[0]]))


@on_cores("vmangos", "cmangos", "trinitycore")
async def test_a_healthy_path_passes_and_is_not_flown_unasked(realm, sweep):
    found = await sweep(OWN_NODES if realm.core == "vmangos" else "")
    assert (found, realm.characters) == ({"map": PASS, "take-off-2": PASS, "fare-2": PASS}, {})
    assert "Paid 100 copper to Hill (node 2)." in sweep.said


async def test_a_flight_passes_only_where_it_should_land(realm, sweep):
    assert await sweep(cases=["flight"]) == {"map": PASS, "flight-2": PASS}
    serve(realm, nodes={1: HOME, 2: replace(HILL, y=150.0)})
    assert (await sweep(cases=["flight-2"]))["flight-2"] == ("failed", "wrong-landing")


async def test_a_flight_that_keeps_the_bot_fails(sweep, monkeypatch):
    monkeypatch.setattr(flights, "end", lambda player: None)
    assert (await sweep(cases=["flight"]))["flight-2"] == ("failed", "never-lands")


async def test_a_yes_without_a_flight_is_no_take_off(sweep, monkeypatch):
    monkeypatch.setattr(flights, "start", lambda player, to: None)
    assert await sweep() == {"map": PASS, "take-off-2": ("failed", "grounded"), "fare-2": SKIP}


async def test_instant_flights_are_skipped(sweep, monkeypatch):
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_ACTIVATETAXI", lambda p, *_: p.teleport(HILL))
    assert (await sweep())["take-off-2"] == SKIP


@pytest.mark.parametrize(
    ("served", "change", "case", "cause"),
    [
        ({"fares": {(1, 2): 107}}, "", "fare-2", "wrong-fare"),
        ({"fares": {(2, 1): 100}}, "", "take-off-2", "no-answer"),
        ({"nodes": {1: replace(HOME, y=50.0), 2: HILL}}, "", "take-off-2", "too-far"),
        ({"nodes": {1: HOME}}, "", "take-off-2", "refused"),
        (
            {"nodes": {1: HOME}},
            "DELETE FROM creature_template WHERE entry = 541;",
            "take-off-2",
            "no-mount",
        ),
        ({"nodes": {2: HILL}}, "", "map", "wrong-node"),
        ({"master": replace(MASTER, role="repairer")}, "", "map", "no-flag"),
        ({}, OWN_NODES + "DELETE FROM taxi_nodes WHERE id = 1;", "map", "no-node"),
        ({}, OWN_NODES + "UPDATE taxi_nodes SET build = 9999 WHERE id = 2;", "map", "no-paths"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
async def test_a_fault_fails_its_own_case_and_no_other(realm, sweep, served, change, case, cause):
    serve(realm, **served)
    failed = {
        name: why for name, (status, why) in (await sweep(change)).items() if status == "failed"
    }
    assert failed == {case: cause}


async def test_silence_fails_only_if_its_side_is_known(sweep, tmp_path, monkeypatch):
    monkeypatch.delitem(dispatch.HANDLERS, "CMSG_TAXIQUERYAVAILABLENODES")
    assert (await sweep())["map"] == SKIP
    factions(tmp_path)
    assert (await sweep())["map"] == ("failed", "no-map")


async def test_a_discount_is_no_wrong_fare_even_where_the_bot_should_be_neutral(
    realm, sweep, tmp_path
):
    serve(realm, fares={(1, 2): 90})
    assert (await sweep(cases=["fare"]))["fare-2"] == SKIP
    factions(tmp_path)
    assert (await sweep(cases=["fare"]))["fare-2"] == SKIP
    serve(realm, fares={(1, 2): 70})
    assert (await sweep(cases=["fare"]))["fare-2"] == ("failed", "wrong-fare")


async def test_azerothcores_rows_replace_those_of_the_dbc(realm, sweep):
    serve(realm, fares={(1, 2): 30})
    rows = """CREATE TABLE taxipath_dbc (ID INT, FromTaxiNode INT, ToTaxiNode INT, Cost INT);
        INSERT INTO taxipath_dbc VALUES (7, 1, 2, 30);"""
    assert (await sweep(rows))["fare-2"] == PASS


async def test_it_asks_for_the_file_that_it_lacks(sweep, tmp_path):
    (tmp_path / "TaxiPath.dbc").unlink()
    with pytest.raises(wowprobe.InputError, match=r"needs TaxiPath\.dbc"):
        await sweep()
