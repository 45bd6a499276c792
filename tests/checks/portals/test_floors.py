"""What a navmesh adds to a probe."""

from dataclasses import replace

import pytest

from tests.support.dbc import write_triggers
from tests.support.navmesh import Floor, square, write_mesh
from tests.support.probing import plant, report_of, sweep, verdict
from tests.support.staging import intercept
from tests.support.terrain import map_bytes, write_tile
from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.dbc import GameData
from wowprobe.report import pages
from wowprobe.serverdb.model import Teleport

DOOR = AreaTrigger(1, 0, 130, 130, 3, 5)
LANDING = Position(0, -8900, -200, 50)
BY_THE_DOOR, UNDER_THE_LANDING = square(130, 130, 0), square(*LANDING.point)


@pytest.fixture
def known(realm, tmp_path):
    def make(*floors):
        realm.world = replace(realm.world, triggers=TriggerTable([*realm.triggers, DOOR]))
        plant(realm, teleports={1: Teleport(1, "Door", LANDING)})
        write_triggers(tmp_path, [DOOR])
        write_mesh(tmp_path, 0, *floors)
        return Knowledge.of(realm.build, GameData(tmp_path), realm.world.tables)

    return make


async def enter(realm, known):
    return (await sweep(realm, 1, known=known, cases=["enter"]))[1, "enter"]


async def test_a_probe_walks_in_over_the_main_floor_and_on_from_the_landing(realm, known):
    ramp = Floor("...", 128, 105, lambda x, y: (y - 130) / 5, size=8)
    scrap = Floor(".", 129, 132, size=5)
    result = await enter(realm, known(ramp, scrap, UNDER_THE_LANDING))
    assert verdict(result) == ("passed", "teleported", None)
    seen = result.observation
    assert (seen.parked.y < 126, DOOR.contains(*seen.parked.point)) == (True, False)
    assert len(seen.path) > 2
    assert [z for _, y, z in seen.path] == pytest.approx(
        [(y - 130) / 5 for _, y, _ in seen.path], abs=0.01
    )
    assert result.landed.distance_to(LANDING) < 0.01
    assert "then walked 3.0 yd" in result.stages[-1].evidence[-1]
    assert "navmesh" not in result.message


async def test_a_volume_that_touches_no_floor_is_entered_through_the_air_and_says_so(realm, known):
    result = await enter(realm, known(square(130, 130, -6)))
    assert result.status == "passed"
    assert "touches no floor of the navmesh (one is within 5 yd)" in result.message


async def test_nothing_is_said_where_the_tiles_are_absent(realm, known):
    result = await enter(realm, known(square(3000, 3000, 0)))
    assert (result.status, result.observation.on_floor) == ("passed", False)
    assert "navmesh" not in result.message


async def test_a_landing_in_rock_fails_with_a_floor_to_move_it_to_and_a_floor_plan(realm, known):
    world = known(BY_THE_DOOR, square(-8900, -200, 70))
    report = await report_of(realm, 1, known=world, cases=["enter"])
    (result,) = report.results
    assert verdict(result) == ("failed", "teleported", "no-floor")
    assert "20 yd under the navmesh" in result.message
    assert "such as (-8900.00, -200.00, 70.00)" in result.message
    assert pages.html(report).count('<path class="ground"') == 2


@pytest.mark.parametrize(
    ("floors", "words"),
    [
        ([square(-8900, -200, 20)], "in mid-air: players fall 30 yd"),
        ([square(-8900, -200, 20), square(-8900, -200, 58)], "fall 30 yd, or are stuck"),
        ([Floor("~", -8905, -205, 70)], "under water"),
        ([square(-8900, -200, 54)], "may lie too high"),
        ([Floor(".", -8895, -205, 50)], "5 yd from the navmesh's floor"),
        ([Floor(".", -8900.5, -200.5, 50, size=1)], "no room to take 3 yd of steps"),
    ],
)
async def test_a_landing_that_may_be_sound_passes_with_a_remark(realm, known, floors, words):
    result = await enter(realm, known(BY_THE_DOOR, *floors))
    assert result.status == "passed"
    assert words in result.message


@pytest.mark.parametrize(("ground", "status"), [(49, "passed"), (80, "failed")])
async def test_terrain_that_the_mesh_leaves_out_is_a_floor(realm, known, tmp_path, ground, status):
    write_tile(tmp_path, map_bytes(lambda x, y: ground + x * 0))
    assert (await enter(realm, known(BY_THE_DOOR, square(-8700, -200, 0)))).status == status


async def test_a_server_that_puts_the_bot_back_at_its_first_steps_fails(realm, known, monkeypatch):
    def put_back(player, fields, usual):
        if player.position.distance_to(LANDING) > 5 or rejected:
            return usual()
        rejected.append(fields)
        return player.send("MSG_MOVE_HEARTBEAT", guid=player.guid, info=fields.info)

    rejected = []
    intercept(monkeypatch, "MSG_MOVE_STOP", put_back)
    result = await enter(realm, known(BY_THE_DOOR, UNDER_THE_LANDING))
    assert verdict(result) == ("failed", "teleported", "put-back")


async def test_a_damaged_tile_is_named_and_fails_no_portal(realm, known, tmp_path):
    world = known(BY_THE_DOOR, UNDER_THE_LANDING)
    for file in (tmp_path / "mmaps").iterdir():
        file.write_bytes(b"")
    result = await enter(realm, world)
    assert result.status == "passed"
    assert "0003131.mmtile" in result.message
    assert "0004832.mmtile" in result.message
