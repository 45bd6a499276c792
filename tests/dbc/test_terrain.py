import math

import numpy as np
import pytest

import wowprobe
from tests.support.dbc import write_maps, write_triggers
from tests.support.realm import join
from tests.support.shared import shared
from tests.support.terrain import TILE, adt_bytes, hills, map_bytes, write_tile

START = (-8949.95, -132.493)
ADT = "World/Maps/Azeroth/Azeroth_32_48.adt"
X, Y = np.random.default_rng(1).uniform((-9066, -533), (-8534, -1), (2000, 2)).T
HOLE = {(12, 4): 1 << 6}
IN_HOLE = (-(16 + (12 * 8 + 3) / 128) * TILE, -(4 * 8 + 5) / 128 * TILE)


def terrain(folder, content, name="maps/0004832.map"):
    write_triggers(folder, [])
    write_tile(folder, content, name)
    return wowprobe.load_terrain(folder)


@pytest.fixture
def real(tmp_path):
    def load(file):
        name = ADT if file.endswith(".adt") else "maps/0004832.map"
        return terrain(tmp_path / file, shared(f"data/maps/{file}").read_bytes(), name)

    return [
        load(f) for f in ("5875-z1.3-0004832.map", "8606-v1.2-0004832.map", "azeroth_32_48.adt")
    ]


def test_real_tiles_of_three_formats_agree(real):
    assert [round(one.height(0, *START), 2) for one in real] == [83.53] * 3
    first, *others = (one.heights(0, X, Y) for one in real)
    assert np.nanmax(first) - np.nanmin(first) > 100
    for other in others:
        assert np.nanmedian(np.abs(other - first)) < 0.01


def test_real_tiles_have_their_holes_in_the_same_places(real):
    x, y = np.meshgrid(*(-(n + (np.arange(64) + 0.5) / 64) * TILE for n in (16, 0)))
    first, *others = (np.isnan(one.heights(0, x, y)) for one in real)
    assert 0 < first.sum() < 100
    assert all((other == first).all() for other in others)


def test_a_flat_tile_has_one_height_and_an_empty_one_none(tmp_path):
    flat = terrain(tmp_path / "a", shared("vmangos/maps/0004832.map").read_bytes())
    empty = terrain(tmp_path / "b", shared("vmangos/maps/0002828.map").read_bytes())
    assert (flat.height(0, *START), empty.height(0, *START)) == (83.5, None)


@pytest.mark.parametrize(
    "header",
    [
        {"version": b"z1.4"},
        {"version": b"s1.4", "kind": "<u2"},
        {"version": b"v1.4", "build": 12340, "kind": "u1"},
        {"version": b"z1.5", "build": 5875},
        {"version": b"\x09\0\0\0", "build": 12340, "kind": "<u2"},
        {"version": b"w1.0", "old": True},
        {"version": b"v1.1", "build": 12340, "old": True},
    ],
)
def test_each_cores_tile_gives_the_ground(tmp_path, header):
    found = terrain(tmp_path, map_bytes(**header)).heights(0, X, Y)
    assert np.abs(found - hills(X, Y)).max() < 0.15


@pytest.mark.parametrize(("make", "name"), [(map_bytes, "maps/0004832.map"), (adt_bytes, ADT)])
def test_a_slope_is_exact_and_a_hole_has_no_height(tmp_path, make, name):
    def slope(x, y):
        return 0.3 * (x + 9000) - 0.7 * y

    ground = terrain(tmp_path, make(slope, holes=HOLE), name)
    assert np.nanmax(np.abs(ground.heights(0, X, Y) - slope(X, Y))) < 1e-3
    assert ground.height(0, *IN_HOLE) is None
    assert ground.height(0, IN_HOLE[0] + 8.4, IN_HOLE[1]) is not None


def test_a_square_is_four_triangles_about_its_middle(tmp_path):
    def spikes(x, y):
        return 8.0 * (len(x) == 128)

    ground, side = terrain(tmp_path, map_bytes(spikes)), TILE / 128
    places = [(0.5, 0.5), (0.25, 0.5), (0.5, 0.875), (0.75, 0.6), (0.3, 0.125)]
    heights = [ground.height(0, -16 * TILE - (9 + a) * side, -(9 + b) * side) for a, b in places]
    assert heights == pytest.approx([8, 4, 2, 4, 2], abs=1e-3)


@pytest.mark.parametrize(
    ("tables", "given", "tile"),
    [
        ("dbc", "", "maps/0004832.map"),
        ("5875/dbc", "5875/dbc/AreaTrigger.dbc", "maps/0004832.map"),
        ("dbc/enUS", "dbc/enUS", "Maps/00004832.MAP"),
        ("DBFilesClient", "DBFilesClient", ADT.lower()),
    ],
)
def test_tiles_are_found_from_each_form_of_data(tmp_path, tables, given, tile):
    write_triggers(tmp_path / "my data" / tables, [])
    write_tile(tmp_path / "my data", adt_bytes() if "adt" in tile else map_bytes(), tile)
    assert wowprobe.load_terrain(tmp_path / "my data" / given).height(0, *START) > 83


def test_a_games_folder_gives_the_tile_of_the_maps_own_folder(tmp_path):
    archive = tmp_path / "Data" / "terrain.MPQ"
    write_triggers(archive / "DBFilesClient", [])
    write_maps(archive / "DBFilesClient", {7: ("My Isle", "world")})
    write_tile(archive, adt_bytes(), "World/Maps/MyIsle/MyIsle_32_48.adt")
    assert wowprobe.load_terrain(tmp_path).height(7, *START) == pytest.approx(83.5, abs=0.1)


@pytest.mark.parametrize("place", [(1, *START), (0, 0, 0), (0, math.nan, 0), (0, 1e30, -math.inf)])
def test_elsewhere_there_is_no_ground(tmp_path, place):
    assert terrain(tmp_path, map_bytes()).height(*place) is None


@pytest.mark.parametrize(("make", "name"), [(map_bytes, "maps/0004832.map"), (adt_bytes, ADT)])
@pytest.mark.parametrize("keep", [0, 10, 50, 5000, 100_000])
def test_a_damaged_tile_is_named(tmp_path, make, name, keep):
    with pytest.raises(wowprobe.InputError, match=f"{name[-10:]} is damaged"):
        terrain(tmp_path, make()[:keep], name).height(0, *START)


@pytest.fixture
async def hiker(realm, traffic, tmp_path):
    terrain(tmp_path, map_bytes(holes=HOLE))
    async with join(realm, data=tmp_path, record=traffic) as bot:
        yield bot


async def test_a_walk_without_z_follows_the_ground(hiker, traffic):
    end = await hiker.walk_to(-8850, -100)
    steps = np.array([move.info[3:6] for move in traffic.sent("MSG_MOVE_HEARTBEAT")])
    assert end.position.point == pytest.approx((-8850, -100, hills(-8850, -100)), abs=0.06)
    assert np.abs(steps[:, 2] - hills(steps[:, 0], steps[:, 1])).max() < 0.1
    assert np.ptp(steps[:, 2]) > 10
    assert traffic.names().count("MSG_MOVE_SET_FACING") == 1


async def test_a_hole_is_crossed_but_is_no_goal(hiker):
    with pytest.raises(wowprobe.InputError, match="has a hole"):
        await hiker.walk_to(*IN_HOLE)
    beyond = [2 * hole - start for hole, start in zip(IN_HOLE, START, strict=True)]
    assert (await hiker.walk_to(*beyond)).position.z == pytest.approx(hills(*beyond), abs=0.1)


async def test_a_walk_off_the_terrain_is_refused_before_the_first_step(hiker, traffic):
    with pytest.raises(wowprobe.InputError, match="no terrain at.*maps/0004831.map.*Give z"):
        await hiker.walk_to(-8950, 20)
    assert "MSG_MOVE_START_FORWARD" not in traffic.names()
    assert isinstance(await hiker.walk_to(-8950, -130, 83.5), wowprobe.Arrived)


async def test_a_bot_high_above_the_ground_is_told_about_buildings(hiker, caplog):
    await hiker.command(".go xyz -8950 -132 110 0")
    await hiker.walk_to(-8950, -130)
    assert "buildings are not known" in caplog.text


async def test_without_game_data_a_walk_needs_z(gm):
    with pytest.raises(wowprobe.InputError, match="no game data is set"):
        await gm.walk_to(-8950, -130)
