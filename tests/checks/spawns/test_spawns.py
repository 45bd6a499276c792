"""Creatures and objects in the sandbox, against rows that agree with them or do not."""

import json
import random
from dataclasses import replace

import pytest

from tests.support import npcs
from wowprobe.checks.spawns.kind import OBJECTS
from wowprobe.checks.spawns.lookouts import SIGHT, level_distance, lookouts
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.protocol.builds import VANILLA, WRATH
from wowprobe.sandbox.world import Npc
from wowprobe.serverdb import load_dataset
from wowprobe.serverdb.spawns import SPAWNS

WOLF, BEAR, CHEST = 90020, 90021, 90022
PASS, ABSENT = ("passed", None), ("skipped", "not-there")


def at(x, y=0.0, facing=0.0):
    return Position(0, -8000.0 + x, y, 50.0, facing)


def spawn(row, entry, place, **more):
    role = "object" if entry == CHEST else ""
    return Npc(entry, "", place, role, **{"row": row, "counter": row, **more})


def tables(creatures, objects=()):
    """Each is a guid, an entry, a place and, for a creature, its movement and its radius."""
    rows = [
        f"INSERT INTO creature (guid, id, position_x, position_y, movement_type, wander_distance)"
        f" VALUES ({guid}, {entry}, {p.x}, {p.y}, {moves}, {radius});"
        for guid, entry, p, moves, radius in ((*row, 0, 0)[:5] for row in creatures)
    ]
    rows += [
        f"INSERT INTO gameobject (guid, id, position_x, position_y, orientation)"
        f" VALUES ({guid}, {entry}, {p.x}, {p.y}, {p.facing});"
        for guid, entry, p in objects
    ]
    place = """guid INT PRIMARY KEY, id INT, map INT DEFAULT 0, position_x FLOAT, position_y FLOAT,
        position_z FLOAT DEFAULT 50, orientation FLOAT, patch_max INT DEFAULT 10"""
    return f"""
    CREATE TABLE creature_template (entry INT, name TEXT, ai_name TEXT);
    CREATE TABLE gameobject_template (entry INT, name TEXT, type INT);
    CREATE TABLE creature ({place}, id2 INT, movement_type INT, wander_distance FLOAT);
    CREATE TABLE gameobject ({place});
    CREATE TABLE creature_movement (id INT, point INT,
        position_x FLOAT, position_y FLOAT, position_z FLOAT);
    CREATE TABLE game_event_creature (guid INT, event INT);
    CREATE TABLE pool_gameobject (guid INT, pool_entry INT);
    INSERT INTO creature_template VALUES ({WOLF}, 'Wolf', ''), ({BEAR}, 'Bear', 'EventAI');
    INSERT INTO gameobject_template VALUES ({CHEST}, 'Chest', 3);
    {" ".join(rows)}
    """


@pytest.fixture
def sweep(realm, tmp_path):
    async def run(world, sql, events=(), **options):
        realm.world = replace(realm.world, bystanders=tuple(world), events=frozenset(events))
        report = await npcs.sweep("spawns", realm, tmp_path, sql, **options)
        return {result.id: result for result in report.results}

    return run


def verdicts(results):
    return {id: (result.status, result.cause) for id, result in results.items()}


async def test_what_stands_wanders_or_patrols_as_its_row_says_passes(sweep):
    world = [
        spawn(2, WOLF, at(0)),
        spawn(3, WOLF, at(28), home=at(20)),
        spawn(4, WOLF, at(400, 5), home=at(30)),
        spawn(5, BEAR, at(40)),
        spawn(6, BEAR, at(300), home=at(50)),
        spawn(2, CHEST, at(60, facing=1)),
    ]
    rows = [(2, WOLF, at(0)), (3, WOLF, at(20), 1, 10), (4, WOLF, at(30), 2), (5, WOLF, at(40))]
    sql = tables([*rows, (6, BEAR, at(50))], [(2, CHEST, at(60, facing=1))])
    sql += f"UPDATE creature SET id2 = {BEAR} WHERE guid = 5;"
    sql += f"INSERT INTO creature_movement VALUES (4, 1, {at(600).x}, 0, 50);"
    results = await sweep(world, sql)
    assert verdicts(results) == dict.fromkeys((2, 3, 4, 5, 6, OBJECTS + 2), PASS)
    assert "patrol" in results[4].message
    assert "away now" in results[6].message


async def test_each_fault_has_its_cause(sweep):
    world = [
        spawn(2, WOLF, at(9)),
        spawn(3, BEAR, at(10)),
        spawn(6, WOLF, at(40)),
        spawn(7, WOLF, at(900)),
        spawn(2, CHEST, at(61)),
        spawn(3, CHEST, at(70, facing=2)),
    ]
    rows = [(guid, WOLF, at(10 * guid - 20)) for guid in (2, 3, 4, 6, 7)]
    sql = tables([*rows, (5, 1, at(30))], [(2, CHEST, at(60)), (3, CHEST, at(70))])
    sql += "INSERT INTO game_event_creature VALUES (6, 1);"
    sql += f"INSERT INTO creature (guid, id, map) VALUES (8, {WOLF}, 777);"
    results = await sweep(world, sql)
    assert {id: r.cause for id, r in results.items() if r.status == "failed"} == {
        2: "wrong-place",
        3: "wrong-entry",
        4: "not-loaded",
        5: "no-such-template",
        6: "out-of-season",
        7: "wrong-place",
        8: "no-such-place",
        OBJECTS + 2: "wrong-place",
        OBJECTS + 3: "wrong-facing",
    }
    assert f"puts it at {at(50)}, but the server spawns it at {at(900)}" in results[7].message
    assert results[7].origin.line


async def test_what_a_pool_an_event_or_a_patch_keeps_out_is_skipped_and_says_so(sweep):
    sql = tables([(guid, WOLF, at(guid)) for guid in (2, 3, 4, 5)], [(2, CHEST, at(0))])
    sql += """INSERT INTO game_event_creature VALUES (2, 1), (3, -2), (4, 2);
        UPDATE creature SET patch_max = 3 WHERE guid = 5;
        INSERT INTO pool_gameobject VALUES (2, 7);"""
    results = await sweep([], sql, events=[2])
    assert verdicts(results).pop(4) == ("failed", "not-loaded")
    words = {2: "event 1 is not running", 3: "event 2 is running", 5: "patch", OBJECTS + 2: "pool"}
    for id, word in words.items():
        assert (results[id].status, word in results[id].message) == ("skipped", True)


async def test_a_row_that_the_server_has_and_does_not_spawn_fails(sweep):
    world = [spawn(guid, CHEST, at(900), home=at(guid)) for guid in (2, 3, 4)]
    sql = tables([], [(guid, CHEST, at(guid)) for guid in (2, 3, 4)])
    sql += """CREATE TABLE pool_template (entry INT, max_limit INT);
        CREATE TABLE game_event (entry INT, occurence INT);
        CREATE TABLE game_event_gameobject (guid INT, event INT);
        INSERT INTO pool_gameobject VALUES (3, 7);
        INSERT INTO game_event_gameobject VALUES (4, 8);"""
    assert list(verdicts(await sweep(world, sql)).values()) == [
        ("failed", cause) for cause in ("missing", "no-such-pool", "no-such-event")
    ]


async def test_an_object_that_another_script_removes_is_no_failure(sweep):
    sql = tables([], [(2, CHEST, at(0))])
    sql += """CREATE TABLE generic_scripts (id INT, command INT, target_param1 INT);
        INSERT INTO generic_scripts VALUES (1, 41, 2);"""
    results = await sweep([spawn(2, CHEST, at(900), home=at(0))], sql)
    assert verdicts(results) == {OBJECTS + 2: ABSENT}


async def test_a_creature_that_has_strayed_from_the_right_place_is_no_failure(sweep):
    results = await sweep([spawn(2, WOLF, at(30), home=at(0))], tables([(2, WOLF, at(0))]))
    assert verdicts(results) == {2: ABSENT}


@pytest.mark.parametrize(("build", "core"), [(WRATH, "trinitycore")])
async def test_where_guids_are_not_the_rows_no_neighbour_stands_in(sweep, build, core):
    world = [spawn(3, WOLF, at(0), counter=2, home=at(1)), spawn(2, CHEST, at(9), counter=3)]
    rows = [(2, WOLF, at(0), 1, 5), (3, WOLF, at(1), 1, 5)]
    results = await sweep(world, tables(rows, [(2, CHEST, at(9)), (3, CHEST, at(9))]))
    lost = ("failed", "not-loaded")
    assert verdicts(results) == {2: lost, 3: PASS, OBJECTS + 2: PASS, OBJECTS + 3: lost}


async def test_a_change_has_to_be_loaded_to_the_yard(sweep, tmp_path):
    world = [spawn(guid, WOLF, at(guid)) for guid in (2, 3, 4)]
    sql = tables([(guid, WOLF, at(guid), 1, 10) for guid in (2, 3, 4, 5)])
    (change := tmp_path / "change.sql").write_text(
        "UPDATE creature SET position_y = 1 WHERE guid = 2; DELETE FROM creature WHERE guid > 3;"
    )
    results = await sweep(world, sql, change=change)
    assert verdicts(results) == {
        2: ("failed", "wrong-place"),
        4: ("failed", "not-removed"),
        5: PASS,
    }


async def test_a_name_chooses_all_its_spawns_and_a_baseline_keeps_their_places(sweep, tmp_path):
    world = [spawn(2, WOLF, at(0)), spawn(3, BEAR, at(5)), spawn(4, WOLF, at(9))]
    sql, file = tables([(npc.row, npc.entry, npc.position) for npc in world]), tmp_path / "b.json"
    assert list(await sweep(world, sql, ids=["wolf"], save_baseline=file)) == [2, 4]
    assert json.loads(file.read_text())["checks"][1]["seen"]["its place"] == str(at(9))
    with pytest.raises(InputError, match=f"no spawn 9.*plus {OBJECTS}"):
        await sweep(world, sql, ids=[9])


def test_few_lookouts_have_every_spawn_in_sight():
    draw = random.Random(1)
    places = {id: at(draw.uniform(0, 1500), draw.uniform(-700, 700)) for id in range(3000)}
    found = list(lookouts(places))
    assert sorted(id for *_, ids in found for id in ids) == list(places)
    assert max(level_distance(p, places[id]) for _, p, ids in found for id in ids) <= SIGHT
    assert len(found) < 200


OTHER_CORES = """
CREATE TABLE creature (guid INT, id1 INT, map INT, spawnMask INT, position_x FLOAT,
    position_y FLOAT, position_z FLOAT, MovementType INT);
INSERT INTO creature VALUES (1, 9, 0, 1, 0, 0, 0, 2), (2, 9, 0, 1, 1, 0, 0, 0),
    (3, 9, 33, 2, 0, 0, 0, 0), (4, 9, 584, 1, 0, 0, 0, 0), (5, 0, 0, 1, 0, 0, 0, 0);
CREATE TABLE gameobject_template (entry INT, type INT, Data6 INT);
INSERT INTO gameobject_template VALUES (1, 15, 584);
CREATE TABLE creature_addon (guid INT, path_id INT);
CREATE TABLE waypoint_data (id INT, point INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
CREATE TABLE creature_formations (leaderGUID INT, memberGUID INT);
INSERT INTO creature_addon VALUES (1, 10);
INSERT INTO waypoint_data VALUES (10, 1, 7, 8, 9);
INSERT INTO creature_formations VALUES (1, 1), (1, 2);
"""
CMANGOS_GROUP = """
CREATE TABLE spawn_group (Id INT, Type INT, MaxCount INT);
CREATE TABLE spawn_group_spawn (Id INT, Guid INT, SlotId INT);
CREATE TABLE spawn_group_entry (Id INT, Entry INT, MinCount INT);
INSERT INTO spawn_group VALUES (1, 0, 1), (2, 1, 1);
INSERT INTO spawn_group_spawn VALUES (1, 5, 0), (2, 1, 0);
INSERT INTO spawn_group_entry VALUES (1, 11, 0), (1, 12, 0);
"""
TRINITY_GROUP = """
CREATE TABLE spawn_group (groupId INT, spawnType INT, spawnId INT);
CREATE TABLE spawn_group_template (groupId INT, groupFlags INT);
INSERT INTO spawn_group VALUES (1, 0, 5), (2, 0, 1), (1, 1, 2);
INSERT INTO spawn_group_template VALUES (1, 4), (2, 9);
"""


@pytest.mark.parametrize(("groups", "entries"), [(CMANGOS_GROUP, (11, 12)), (TRINITY_GROUP, (0,))])
def test_the_other_cores_paths_masks_ships_and_groups_are_read(tmp_path, groups, entries):
    (file := tmp_path / "world.sql").write_text(OTHER_CORES + groups)
    leader, follower, heroic, sailor, member = load_dataset(SPAWNS, [file], build=VANILLA)
    assert (leader.route, follower.route) == (((7, 8, 9),), ((0, 0, 0), (7, 8, 9)))
    assert ("spawnMask" in heroic.is_out, "ship" in sailor.is_out) == (True, True)
    assert (leader.may_be_out, follower.may_be_out) == (None, None)
    assert (member.entries, "spawn group" in member.may_be_out) == (entries, True)
