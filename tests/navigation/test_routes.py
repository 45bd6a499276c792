import asyncio
import math
from itertools import pairwise

import pytest

from tests.support.navmesh import Floor, square, write_mesh
from wowprobe import AreaTrigger, InputError, load_navmesh
from wowprobe.navigation import pacing

BEND = "...\n##.\n..."


@pytest.fixture
def mesh_of(tmp_path):
    def make(*floors):
        write_mesh(tmp_path, 1, *floors)
        return load_navmesh(tmp_path)

    return make


def test_a_route_turns_at_the_corners_of_a_wall(mesh_of):
    route = mesh_of(Floor(BEND)).route(1, (105, 105, 2), (125, 105, 0))
    assert route.points == ((105, 105, 0), (110, 120, 0), (120, 120, 0), (125, 105, 0))
    assert (route.complete, route.length) == (True, pytest.approx(10 + 2 * math.hypot(5, 15)))


@pytest.mark.parametrize("end", [(25, 25, 0), (-25, 25, 0), (25, -25, 0)])
def test_a_route_crosses_the_borders_of_tiles_both_ways(mesh_of, end):
    mesh, start = mesh_of(square(0, 0, 0)), (-25, -25, 0)
    for route in (mesh.route(1, start, end), mesh.route(1, end, start)):
        assert route.complete
        assert route.length == pytest.approx(math.dist(start, end), rel=0.05)


@pytest.mark.parametrize(("step", "joined"), [(1.9, True), (2.1, False)])
def test_two_tiles_join_only_within_twice_the_climb(mesh_of, step, joined):
    mesh = mesh_of(Floor(".", 100, -10), Floor(".", 100, 0, step))
    assert mesh.route(1, (105, -5, 0), (105, 5, step)).complete == joined


def test_steps_follow_a_hill_and_say_where_the_water_is(mesh_of):
    def hill(x, y):
        return max(0, 10 - abs(y - 110))

    route = mesh_of(Floor("..~.", z=hill)).route(1, (105, 101, 1), (105, 139, 0))
    assert len(route.points) == 2
    for before, ((x, y, z), surface) in pairwise(route.steps):
        assert math.dist(before.point[:2], (x, y)) <= 1.0001
        assert z == pytest.approx(hill(x, y))
        assert surface == ("water" if 120.01 < y < 130.01 else "ground")


@pytest.mark.parametrize("letter", "#!^")
def test_a_route_to_a_goal_that_is_cut_off_ends_as_near_as_it_gets(mesh_of, letter):
    route = mesh_of(Floor(f"..{letter}.")).route(1, (105, 105, 0), (105, 135, 0))
    assert (route.complete, route.points[-1]) == (False, (105, 120, 0))
    assert route.problem.startswith("No way leads to the goal. The way ends at")
    assert "15.0 yd from it" in route.problem


def test_lava_is_crossed_when_asked(mesh_of):
    mesh = mesh_of(Floor(".!."))
    assert mesh.route(1, (105, 105, 0), (105, 125, 0), over=["ground", "lava"]).complete


@pytest.mark.parametrize(
    ("start", "goal", "words"),
    [
        ((105, 5, 40), (105, 5, 0), "no floor that a route may use near the start"),
        ((105, 5, 0), (105, 5, -40), "no floor that a route may use near the goal"),
        ((105, 5, 0), (5000, 5, 0), "no tile for the goal"),
        ((105, 5, 0), (105, 25, 0), "over the tiles that the navmesh has"),
        ((105, 5, 0), AreaTrigger(7, 1, 105, 5, 20, 3), "Trigger 7 touches no floor"),
    ],
)
def test_an_incomplete_route_says_why(mesh_of, start, goal, words):
    assert words in mesh_of(Floor(".#.", 100, 0)).route(1, start, goal).problem


def test_of_two_storeys_the_nearer_is_meant(mesh_of):
    mesh = mesh_of(Floor("."), Floor(".", z=12))
    assert [mesh.height(1, 105, 105, z) for z in (-50, 5, 7)] == [0, 0, 12]
    assert mesh.height(1, 105, 111, 0) is None
    assert mesh.nearest(1, (105, 112, 11)) == (105, 110, 12)
    assert mesh.nearest(1, (105, 114, 11)) is None
    assert not mesh.route(1, (105, 105, 0), (105, 105, 12)).complete


@pytest.mark.parametrize(
    "volume", [AreaTrigger(7, 1, 130, 130, 1, 8), AreaTrigger(7, 1, 130, 130, 1, 0, 30, 4, 6, 0.5)]
)
def test_a_route_goes_round_a_volume_to_avoid_and_into_one_that_is_its_goal(mesh_of, volume):
    mesh, start, end = mesh_of(square(130, 130, 0)), (130, 105, 0), (130, 155, 0)
    assert any(volume.contains(*step.point) for step in mesh.route(1, start, end).steps)
    detour = mesh.route(1, start, end, avoid=[volume])
    assert (detour.complete, detour.length < 65) == (True, True)
    assert min(volume.distance(*step.point) for step in detour.steps) > 0.4
    assert volume.contains(*mesh.route(1, start, volume, avoid=[volume]).points[-1])


def test_a_volume_to_avoid_blocks_a_corridor_only_on_its_own_storey(mesh_of):
    mesh, ends = mesh_of(Floor("....")), ((105, 101, 0), (105, 139, 0))
    assert not mesh.route(1, *ends, avoid=[AreaTrigger(7, 1, 105, 120, 0, 8)]).complete
    assert mesh.route(1, *ends, avoid=[AreaTrigger(7, 1, 105, 120, 20, 8)]).length == 38


@pytest.mark.parametrize("point", [(1, 2), (1, 2, math.nan), (1e9, 0, 0), 5])
def test_a_bad_point_is_refused(mesh_of, point):
    with pytest.raises(InputError):
        mesh_of(Floor(".")).route(1, (105, 105, 0), point)


async def test_a_plan_lets_other_tasks_run_and_gives_the_same_route(mesh_of, monkeypatch):
    monkeypatch.setattr(pacing, "_SLICE", 0)
    mesh, ends = mesh_of(Floor(BEND)), ((105, 105, 0), (125, 105, 0))
    plan, turns = asyncio.create_task(mesh.plan(1, *ends)), 0
    while not plan.done():
        await asyncio.sleep(0)
        turns += 1
    assert turns > 10
    assert plan.result().steps == mesh.route(1, *ends).steps
