import io
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from tests.support.cli import wowprobe
from tests.support.dbc import write_triggers
from tests.support.realm import join
from tests.support.shared import shared
from tests.support.terrain import map_bytes, write_tile
from wowprobe import AreaTrigger, CircleZone, load_terrain
from wowprobe.report.plot import render
from wowprobe.report.plot_path import walked
from wowprobe.report.plot_scene import Scene, View

ZONE = '[[zones]]\nname = {}\nmap = {}\nshape = "circle"\ncenter = [-8950, -130, 0]\nradius = 9\n'
NAME = "</text><script>$\\nope$ 東"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_triggers("data", [AreaTrigger(7, 0, -8940, -150, 0, 5), AreaTrigger(8, 0, 0, 0, 0, 5)])
    (tmp_path / "z.toml").write_text(ZONE.format(f"'{NAME}'", 0) + ZONE.format("'b'", 1), "utf-8")
    return tmp_path


def pixels(scene, view):
    return imread(io.BytesIO(render(scene, view, "png")))[:800, :, :3]


def middle_of(mask):
    return np.argwhere(mask).mean(axis=0) / mask.shape


def test_north_is_up_and_west_is_left_for_zones_and_ground_alike(folder):
    write_tile("data", map_bytes(lambda x, y: 50.0 * ((x > -8900) & (y > -200))))
    zone = CircleZone("north-west", 0, (-8850, -150, 0), 20)
    red, _, blue = pixels(Scene(0, "", zones=[zone]), View(-8900, -200, 100)).transpose(2, 0, 1)
    assert (middle_of(blue - red > 0.1) < 0.35).all()
    ground = pixels(Scene(0, "", terrain=load_terrain("data")), View(-8900, -200, 100))
    quarters = [ground[row, column].sum() for row in (250, 650) for column in (250, 650)]
    assert quarters[0] > quarters[1] == quarters[2] == quarters[3]


def test_a_trigger_is_drawn_with_its_landings_and_names_stay_text(folder):
    (folder / "t.sql").write_text(
        "INSERT INTO areatrigger_teleport (id, name, target_map, target_position_x,"
        " target_position_y, target_position_z, target_orientation)"
        " VALUES (8, 'Door', 0, -8925, -150, 0, 0);"
    )
    options = ("--data", "data", "--tables", "t.sql", "--zones", "z.toml", "--trigger", 7)
    drawn = wowprobe("plot", *options, "-o", "my plots/a.SVG", "--json").json()
    texts = {node.text for node in ElementTree.parse("my plots/a.SVG").iter()}
    assert [drawn[key] for key in ("zones", "triggers", "landings")] == [1, 1, 1]
    assert {NAME, "7", "from 8", "Trigger 7, map 0"} <= texts
    assert "8" not in texts


async def test_a_path_is_broken_where_the_server_moved_the_bot(realm, tmp_path):
    async with join(realm, record=tmp_path / "run.jsonl") as bot:
        await bot.walk_to(-8960, -132, 83.5)
        await bot.command(".go xyz 10 10 0 1")
        await bot.walk_to(20, 10, 0)
    stretches = await walked(tmp_path / "run.jsonl", 5875)
    ends = [(way[0].map, round(way[0].x), round(way[-1].x)) for way in stretches]
    assert ends == [(0, -8950, -8960), (1, 10, 20)]


async def test_a_real_recording_leads_into_the_portal_and_goes_on_from_its_landing():
    stretches = await walked(shared("recordings/03_portal_same_map.jsonl"), 5875)
    portal = AreaTrigger(542, 1, 8799.41, 969.787, 30.2409, radius=10)
    [into] = [i for i, way in enumerate(stretches) if portal.contains(*way[-1].point)]
    assert stretches[into + 1][0].point == pytest.approx((9946.25, 2612.97, 1316.49), abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ([], "--map or --trigger"),
        (["--zones", "z.toml"], "on maps 0, 1"),
        (["--map", 5, "--data", "data"], "nothing to draw"),
        (["--map", "Kalimdor"], "the map's number"),
        (["--trigger", 9, "--data", "data"], "no trigger 9"),
        (["--trigger", 7], "No game data"),
        (["--map", 0, "--at", "1"], "X,Y"),
        (["--map", 0, "--radius", "nan"], "--radius"),
        (["--recording", "z.toml"], "z.toml"),
        (["-o", "a.gif"], ".png or .svg"),
    ],
)
def test_what_cannot_be_drawn_is_exit_2(folder, arguments, text):
    result = wowprobe("plot", *arguments)
    assert (result.code, text in result.err, (folder / "plot.png").exists()) == (2, True, False)


def test_without_matplotlib_the_error_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install "wowprobe[plot]"' in wowprobe("plot", "--map", 0).err
