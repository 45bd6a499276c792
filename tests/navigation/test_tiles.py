"""Finding and reading the files, of every core, whole and damaged."""

import random
import struct

import pytest

from tests.support.navmesh import FORMATS, TILE, Floor, write_mesh
from tests.support.shared import shared
from wowprobe import InputError, load_navmesh
from wowprobe.navigation import SURFACES
from wowprobe.navigation.mmtile import MOST_BYTES

START, END = (105, 105, 0), (105, 135, 0)
FIRST_VERTEX, FIRST_POLYGON = 120, 120 + 4 * 4 * 12


@pytest.mark.parametrize("core", FORMATS)
def test_each_cores_marks_for_ground_water_lava_and_slopes_are_told_apart(tmp_path, core):
    write_mesh(tmp_path, 1, Floor(".~!^"), format=FORMATS[core])
    mesh = load_navmesh(tmp_path)
    found = [
        [kind for kind in SURFACES if mesh.nearest(1, (105, y, 0), over=[kind])]
        for y in (105, 115, 125, 135)
    ]
    marks_slopes = FORMATS[core].marks["^"] != (0, 0)
    assert found == [["ground"], ["water"], ["lava"], ["steep"] if marks_slopes else []]


@pytest.mark.parametrize("data", ["", "mmaps", "dbc", "5875/dbc", "dbc/AreaTrigger.dbc"])
def test_the_mesh_is_found_from_each_form_of_the_data_folder(tmp_path, data):
    write_mesh(tmp_path, 1, Floor("...."))
    (tmp_path / "mmaps/go0003.mmtile").write_bytes(b"a transport")
    assert load_navmesh(tmp_path / data).route(1, START, END).length == 30


def test_a_folder_with_no_tiles_is_an_error_that_says_what_to_give(tmp_path):
    with pytest.raises(InputError, match=r"no navmesh at .* Give a server's data folder"):
        load_navmesh(tmp_path)


def put(at, format, *values):
    return lambda data: (
        data[:at] + struct.pack(format, *values) + data[at + struct.calcsize(format) :]
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "does not start with MMAP"),
        (lambda data: b"version https://git-lfs", "does not start with MMAP"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\n", "not where its header says"),
        (lambda data: data.ljust(MOST_BYTES + 1), "limit of 16 MB"),
        (put(8, "<I", 20), "mmap version 20, and wowprobe reads 3 to 19"),
        (put(24, "<I", 8), "Detour version 8"),
        (put(44, "<i", 2**31 - 1), "counts in its header"),
        (put(FIRST_VERTEX, "<f", float("nan")), "out of all range"),
        (put(FIRST_VERTEX, "<f", 5000), "outside the tile that its name stands for"),
        (put(FIRST_POLYGON + 4, "<H", 99), "corner that is not among the vertices"),
        (put(FIRST_POLYGON + 16, "<H", 99), "neighbour that is not among the polygons"),
        (put(FIRST_POLYGON + 28, "<H", 64), "flags 0x40, which no core sets"),
        (put(FIRST_POLYGON + 30, "B", 7), "too many corners"),
    ],
)
def test_a_damaged_tile_is_named_with_its_fault_once_it_is_needed(tmp_path, damage, cause):
    (file,) = write_mesh(tmp_path, 1, Floor("...."))
    write_mesh(tmp_path, 2, Floor("...."))
    file.write_bytes(damage(file.read_bytes()))
    mesh = load_navmesh(tmp_path)
    assert mesh.route(2, START, END).complete
    with pytest.raises(InputError, match=rf"0013131\.mmtile: .*{cause}"):
        mesh.route(1, START, END)


def test_random_damage_to_a_real_tile_gives_a_route_or_an_error_and_never_a_crash(tmp_path):
    whole = shared("data/navmesh/mangos-v4/mmaps/0343131.mmtile").read_bytes()
    draw, errors = random.Random(1), 0
    for _ in range(60):
        data = bytearray(whole)
        data[draw.randrange(draw.choice((120, 25_000, len(data))))] = draw.randrange(256)
        (tmp_path / "0343131.mmtile").write_bytes(data)
        try:
            assert load_navmesh(tmp_path).route(34, (49, 0.5, -16), (160, 1, -26)).points
        except InputError:
            errors += 1
    assert 0 < errors < 60


def test_tiles_past_the_cap_are_let_go_and_read_again_when_needed(tmp_path):
    files = write_mesh(tmp_path, 1, Floor("." * 10, 0, 0, size=TILE))
    mesh = load_navmesh(tmp_path, megabytes=0.02)
    heights = [mesh.height(1, 100, (n + 0.5) * TILE, 0) for n in range(10)]
    assert heights == [0] * 10
    for file in files:
        file.unlink()
    assert mesh.height(1, 100, 9.5 * TILE, 0) == 0
    with pytest.raises(InputError, match=files[0].name):
        mesh.height(1, 100, 0.5 * TILE, 0)


def test_a_search_that_outgrows_the_cap_says_so_and_does_not_deny_the_way(tmp_path):
    write_mesh(tmp_path, 1, Floor("." * 10, 0, 0, size=TILE))
    ends = ((100, 100, 0), (100, 5000, 0))
    assert load_navmesh(tmp_path).route(1, *ends).length == 4900
    assert "cap on memory" in load_navmesh(tmp_path, megabytes=0.02).route(1, *ends).problem
