"""`probe --change`, on a server that has loaded the change and on one that has not."""

import asyncio

import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from wowprobe import AreaTrigger, TriggerTable
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run
from wowprobe.protocol.builds import VANILLA

MINE, EXIT, TOWER, INN, CAVE = range(1, 6)
VOLUMES = TriggerTable(
    [AreaTrigger(id, 36 if id == EXIT else 0, 200 * id, 0, 0, radius=5) for id in range(1, 6)]
)
WORLD = """
CREATE TABLE areatrigger_teleport (id INT, patch INT DEFAULT 0, name TEXT, message TEXT,
    required_level INT, required_condition INT, target_map INT, target_position_x FLOAT,
    target_position_y FLOAT, target_position_z FLOAT, target_orientation FLOAT, PRIMARY KEY (id));
CREATE TABLE areatrigger_tavern (id INT PRIMARY KEY, name TEXT, patch_min INT);
CREATE TABLE areatrigger_involvedrelation (id INT PRIMARY KEY, quest INT);
CREATE TABLE map_template (entry INT PRIMARY KEY, patch INT, map_type INT, map_name TEXT);
CREATE TABLE conditions (condition_entry INT PRIMARY KEY, type INT, value1 INT, value2 INT,
    value3 INT, value4 INT, flags INT);
INSERT INTO map_template VALUES (0, 0, 0, 'Mainland'), (36, 0, 1, 'Mine');
INSERT INTO conditions VALUES (1, 2, 25, 1, 0,0, 0), (2, 2, 26, 1, 0, 0, 0),
    (3, -2, 1, 2, 0, 0, 0);
INSERT INTO areatrigger_teleport VALUES (1, 0, 'Mine', 'Too young.', 10, 0, 36, 50, 50, 0, 1),
    (2, 0, 'Exit', '', 0, 0, 0, 50, 50, 0, 2), (3, 0, 'Tower', 'No key.', 0, 3, 0, 90, 90, 0, 3);
INSERT INTO areatrigger_tavern VALUES (4, 'Inn', 0);
CREATE TABLE creature (guid INT);
"""
TELEPORT = "UPDATE areatrigger_teleport SET {} WHERE id = {};"
CHANGES = {
    "a higher level": (TELEPORT.format("required_level = 15", MINE), MINE),
    "a lower level": (TELEPORT.format("required_level = 5", MINE), MINE),
    "no level": (TELEPORT.format("required_level = 0", MINE), MINE),
    "a message": (TELEPORT.format("message = 'Grow up.'", MINE), MINE),
    "a far landing": (TELEPORT.format("target_position_x = 70", EXIT), EXIT),
    "a landing within the tolerance": (TELEPORT.format("target_position_x = 51", EXIT), EXIT),
    "a facing": (TELEPORT.format("target_orientation = 5", EXIT), EXIT),
    "an inner condition": ("UPDATE conditions SET value1 = 27 WHERE condition_entry = 1;", TOWER),
    "one way less": (TELEPORT.format("required_condition = 2", TOWER), TOWER),
    "a map's type": ("UPDATE map_template SET map_type = 2 WHERE entry = 36;", MINE),
    "a lost teleport": ("DELETE FROM areatrigger_teleport WHERE id = 3;", TOWER),
    "a lost inn": ("DELETE FROM areatrigger_tavern;", INN),
    "a new inn": ("INSERT INTO areatrigger_tavern VALUES (5, 'Cave', 0);", CAVE),
}


@pytest.fixture
def files(tmp_path):
    def write(change):
        (tmp_path / "world.sql").write_text(WORLD)
        (tmp_path / "change.sql").write_text(change)
        return str(tmp_path / "world.sql"), str(tmp_path / "change.sql")

    return write


async def probe(served, **options):
    async with wowprobe.Sandbox(data=VOLUMES, tables=served) as realm:
        login = (realm.address, "gm", realm.password)
        return await wowprobe.sweep("portals", *login, bots=2, data=VOLUMES, **options)


@pytest.mark.parametrize(("sql", "trigger"), CHANGES.values(), ids=CHANGES)
async def test_a_change_passes_once_it_is_loaded_and_only_then(clock, files, sql, trigger):
    world, change = files(sql)
    loaded = await probe([world, change], tables=world, change=change)
    assert ({result.id for result in loaded.results}, loaded.passed) == ({trigger}, True)
    unloaded = await probe([world], tables=world, change=change)
    assert {result.cause for result in unloaded.results if result.is_trouble} == {"not-loaded"}


async def test_a_server_that_fits_neither_is_not_said_to_be_behind(clock, files, tmp_path):
    world, change = files(TELEPORT.format("target_position_x = 70", EXIT))
    (other := tmp_path / "other.sql").write_text(TELEPORT.format("target_position_x = 90", EXIT))
    report = await probe([world, other], tables=world, change=change)
    assert report.results[0].cause == "wrong-landing"
    assert report.results[0].in_short()[1].endswith(f"[{change}:1]")


def test_a_row_that_is_written_anew_is_tried_though_it_is_the_same(files):
    world, change = files("REPLACE INTO areatrigger_tavern VALUES (4, 'Inn', 0);")
    work = Run("portals", Inputs(VANILLA, VOLUMES, [world], change=[change]), Options())
    assert {check.id for check in work.checks} == {INN}


async def test_a_change_that_touches_nothing_says_so_and_needs_no_server(realm, files, tmp_path):
    world, change = files("INSERT INTO creature VALUES (1);")
    (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
    words = ("--data", tmp_path, "--change", change, "--strict", "--server", realm.address)
    result = await asyncio.to_thread(run, "probe", *words, tables=world, account="a", password="b")
    assert (result.code, realm.accounts) == (0, {})
    assert result.out == "The change touches no trigger, so nothing was tried\n"
    result = await asyncio.to_thread(run, "probe", *words, account="a", password="b")
    assert (result.code, "Give --tables too" in result.err) == (2, True)
