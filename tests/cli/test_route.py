import io
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from tests.support.cli import wowprobe
from tests.support.dbc import write_maps, write_triggers
from tests.support.navmesh import Floor, square, write_mesh
from wowprobe import AreaTrigger, Position, load_navmesh
from wowprobe.report.plot import render
from wowprobe.report.plot_scene import Scene, View

VOLUMES = [
    AreaTrigger(1, 36, 104, 100, 0, 3),  # its centre is on a scrap behind the door
    AreaTrigger(2, 36, 125, 105, 0, 3),
    AreaTrigger(3, 36, 115, 125, 0, 8),
    AreaTrigger(4, 0, 0, 0, 0, 3),
]
ROUND_THE_BEND = ("--map", "mine", "--from", "105,105,0", "--to", "125, 105, 0")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_triggers("data/dbc", VOLUMES)
    write_maps("data/dbc", {0: ("Mainland", "world"), 36: ("Mine", "dungeon")})
    write_mesh("data", 36, Floor("...!. ##~ ...", 100, 101), Floor(".", 103, 98.5, size=2))
    return tmp_path


def route(*options, data="data"):
    return wowprobe("route", "--data", data, *options)


def test_a_route_is_printed_as_its_corners_and_its_length():
    result = route(*ROUND_THE_BEND)
    assert [line.split() for line in result.out.splitlines()[2:4]] == [
        ["110.00", "121.00", "0.00"],
        ["120.00", "121.00", "0.00"],
    ]
    assert (result.code, result.out.splitlines()[-1]) == (0, "The route is 43.5 yd long.")
    found = route(*ROUND_THE_BEND, "--steps", "--json").json()
    assert (found["map"], found["complete"], len(found["points"])) == (36, True, 4)
    assert {step["surface"] for step in found["steps"]} == {"ground", "water"}


def test_a_trigger_stands_for_the_main_floor_in_it_and_can_be_avoided():
    found = route("--from", 1, "--to", 2, "--json").json()
    assert found["complete"]
    assert VOLUMES[0].contains(*found["points"][0])
    assert VOLUMES[1].contains(*found["points"][-1])
    blocked = route("--from", 1, "--to", 2, "--avoid", 3)
    assert (blocked.code, "No way leads to the goal." in blocked.out) == (1, True)


def test_the_mesh_alone_will_do_and_lava_is_crossed_on_request():
    options = ("--map", 36, "--from", "105,105,0", "--to", "105,145,0")
    write_mesh("bare", 36, Floor("...!."))
    assert [route(*options, *more, data="bare").code for more in ((), ["--lava"])] == [1, 0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--from", "1,2", "--to", 2), "--from takes the numbers X,Y,Z"),
        (("--from", 1, "--to", "1e9,0,0"), "1e+09"),
        (("--from", 1, "--to", 99), "no trigger 99"),
        (("--from", 1, "--to", 4), "stays on one map"),
        (("--from", "1,2,3", "--to", "1,2,3"), "with --map"),
        (("--from", 1, "--to", 2, "--plot", "a.gif"), ".png or .svg"),
    ],
)
def test_bad_input_is_named(options, words):
    result = route(*options)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_plot_has_the_floor_unless_told_otherwise():
    def parts(file):
        return {node.get("id") for node in ElementTree.parse(file).iter()}

    assert route(*ROUND_THE_BEND, "--plot", "route.svg").code == 0
    assert parts("route.svg") >= {"floor", "walls", "path"}
    assert wowprobe("plot", "--data", "data", "--trigger", 2, "--no-mesh", "-o", "a.svg").code == 0
    assert "floor" not in parts("a.svg")


def test_a_floor_plan_has_north_up_and_leaves_out_a_roof_that_nobody_reaches():
    write_mesh("hall", 1, Floor("~~ ~~ ~~ .. ..", 100, 130), square(125, 125, 30))
    scene = Scene(1, "", path=[[Position(1, 145, 145, 0)]], mesh=load_navmesh("hall"))
    picture = imread(io.BytesIO(render(scene, View(125, 125, 30), "png")))[:800, :, :3]
    rows, columns = (picture[:, :, 2] - picture[:, :, 0] > 0.3).nonzero()
    assert len(rows) > 50_000
    assert rows.mean() > 500
    assert columns.mean() < 350
