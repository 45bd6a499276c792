"""The rules that need a navmesh."""

import pytest

import wowprobe
from tests.support.dbc import write_maps, write_triggers
from tests.support.lint_world import MAPS, VOLUMES, WORLDS, teleport
from tests.support.navmesh import Floor, square, write_mesh
from tests.support.shared import shared
from wowprobe.config.lint import MESH_RULES

# The mine's exits, 11 and 12, are at y = 0 and 300. Triggers 1 and 2 land 10 yd from them.
MINE = Floor(("." * 33 + "\n") * 4, -20, -10, 80)
LEDGE, HALL = square(100, 105, 80, 10), square(200, 100, 80)
SPAWNS = """
CREATE TABLE creature_template (entry int, name text, npc_flags int, inhabit_type int,
  flags_extra int);
INSERT INTO creature_template VALUES (1, 'Miner', 0, 3, 0), (2, 'Foreman', 2, 3, 0),
  (3, 'Bat', 0, 7, 0), (4, 'Fish', 0, 2, 0), (5, 'Marker', 0, 3, 128);
CREATE TABLE creature (guid int, id int, map int, position_x float, position_y float,
  position_z float);
INSERT INTO creature VALUES (10, 1, 36, 5, 50, 80), (20, 2, 36, 5, 60, 80),
  (30, 3, 36, 5, 50, 99), (40, 4, 36, 5, 50, 99), (50, 5, 36, 5, 50, 20);
CREATE TABLE game_graveyard_zone (id int, ghost_zone int, faction int);
INSERT INTO game_graveyard_zone VALUES (7, 1, 0);
CREATE TABLE world_safe_locs (id int, map int, x float, y float, z float, name text);
INSERT INTO world_safe_locs VALUES (7, 36, 5, 5, 80, 'Pit'), (8, 36, 5, 5, 0, 'Unused');
"""


@pytest.fixture
def lint(tmp_path):
    write_triggers(tmp_path, VOLUMES)
    write_maps(tmp_path, MAPS)
    write_mesh(tmp_path, 36, MINE, LEDGE, HALL)

    def run(sql="", change=None, **options):
        (tmp_path / "world.sql").write_text(WORLDS["vmangos"] + SPAWNS + sql)
        if change is not None:
            (tmp_path / "change.sql").write_text(change)
            options["change"] = tmp_path / "change.sql"
        return wowprobe.lint(tmp_path, tmp_path / "world.sql", only="portals", **options)

    return run


def found(findings):
    return [(each.rule, *each.ids) for each in findings if each.rule in MESH_RULES]


def land(id, x, y, z=80):
    return teleport(
        id, f"target_position_x = {x}, target_position_y = {y}, target_position_z = {z}"
    )


def spawn(guid, x, y, z=80):
    place = f"position_x = {x}, position_y = {y}, position_z = {z}"
    return f"UPDATE creature SET {place} WHERE guid = {guid};"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("", []),
        (land(1, 21.9, 50, 77.1) + land(2, 10, 50, 89.9), []),
        (land(1, 22.1, 50), [("off-mesh", 1)]),
        (land(1, 10, 50, 76.9) + land(2, 10, 50, 90.1), [("off-mesh", 1), ("off-mesh", 2)]),
        (land(1, 2000, 0) + spawn(10, 2000, 0), []),
        (spawn(10, 5, 50, 60), [("off-mesh", 1)]),
        ("UPDATE world_safe_locs SET z = 0;", [("off-mesh", 7)]),
        (land(1, 100, 105), [("tiny-island", 1)]),
        (spawn(20, 200, 100) + spawn(10, 200, 100), [("unreachable", 2)]),
        (spawn(20, 200, 100) + land(1, 200, 100), []),
    ],
    ids=[
        *("sound", "just in reach", "aside", "too low and too high", "no tile", "spawn"),
        *("graveyard", "ledge", "quest giver", "quest giver by a landing"),
    ],
)
def test_each_rule_finds_its_fault_and_no_other(lint, sql, expected):
    report = lint(sql)
    assert (found(report.findings), report.passed, report.notes) == (expected, True, [])


def test_an_exit_behind_a_wall_is_unreachable(lint, tmp_path):
    write_mesh(tmp_path, 36, MINE._replace(plan=("." * 20 + "#" + "." * 12 + "\n") * 4))
    assert found(lint().findings) == []
    (finding,) = (f for f in lint(land(2, 10, 50)).findings if f.rule in MESH_RULES)
    assert (finding.rule, finding.triggers, finding.map) == ("unreachable", (12,), 36)
    assert "No path leads to the exit 12" in finding.message


def test_the_tables_of_movement_say_who_needs_no_floor(lint):
    movement = """
        CREATE TABLE creature_template_movement (CreatureId int, Ground int, Swim int, Flight int);
        INSERT INTO creature_template_movement VALUES (1, 1, 1, 0), (3, 1, 0, 1), (4, 0, 1, 0);
        UPDATE creature_template SET inhabit_type = 0;"""
    assert found(lint(movement + spawn(10, 5, 50, 99)).findings) == [("off-mesh", 1)]


def test_a_change_is_blamed_only_for_what_it_moves(lint):
    change = "\n" + spawn(20, 5, 60, 60) + land(2, 10, 300)
    allow = [{"rule": "off-mesh", "id": 1, "reason": "It hangs from a rope"}]
    report = lint(spawn(10, 5, 50, 60) + land(2, 100, 105), change, allow=allow)
    assert (found(report.findings), found(report.mended)) == (
        [("off-mesh", 2)],
        [("tiny-island", 2)],
    )
    (finding,) = report.findings
    assert (finding.origin.file.endswith("change.sql"), finding.origin.line) == (True, 2)
    assert '"Foreman" (guid 20)' in finding.message
    assert (
        "20 yd under the navmesh. Move it to a floor, such as (5.0, 60.0, 80.0)" in finding.message
    )
    assert report.notes == []


def test_a_spawn_is_allowed_by_its_entry(lint):
    allow = [{"rule": "off-mesh", "id": id, "reason": "It hangs from a rope"} for id in (1, 2)]
    report = lint(spawn(10, 5, 50, 60), allow=allow)
    assert (found(report.findings), len(report.allowed)) == ([], 1)
    assert report.notes == ["The config allows off-mesh for 2, but there is no such finding."]


def test_a_damaged_tile_is_one_note_and_the_other_tiles_are_checked(lint, tmp_path):
    (file,) = write_mesh(tmp_path, 449, square(30, 30, 80))
    write_mesh(tmp_path, 449, square(0, 0, 80))
    file.write_bytes(b"")
    report = lint(land(1, 10, 50, 0))
    assert found(report.findings) == [("off-mesh", 1)]
    assert [file.name in note for note in report.notes] == [True]


def test_stock_tables_raise_nothing_on_real_tiles(tmp_path):
    (tmp_path / "dbc").symlink_to(shared("data/dbc/5875"))
    (tmp_path / "mmaps").symlink_to(shared("data/navmesh/mangos-v4/mmaps"))
    assert found(wowprobe.lint(tmp_path, shared("data/sql/mangoszero")).findings) == []
