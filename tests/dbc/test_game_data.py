import math
import struct
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.dbc import dbc_bytes, trigger_bytes, write_maps, write_triggers
from tests.support.shared import shared
from wowprobe.dbc import GameData, MapInfo, Table, load_triggers
from wowprobe.errors import InputError
from wowprobe.protocol.builds import BUILDS, TBC, VANILLA, WRATH
from wowprobe.triggers.volume import AreaTrigger

ROWS = [AreaTrigger(9, 0, 1.5, -2, 3, 7), AreaTrigger(4, 1, 0, 0, 0, 0, 10, 2, 4, 0.5)]
GOOD = trigger_bytes(ROWS)
TRIGGERS = "DBFilesClient\\AreaTrigger.dbc"


def put(root, relative, content=GOOD):
    path = root / relative
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def one(id):
    return trigger_bytes([AreaTrigger(id, 0, 0, 0, 0, 1)])


def pack(path, files):
    mpq = pytest.importorskip("mpq")
    path.parent.mkdir(parents=True, exist_ok=True)
    with mpq.Writer(str(path)) as writer:
        for name, content in files.items():
            writer.add(name, content, mpq.FileCreateOptions.raw())


def first_id(path, build=None):
    return next(iter(GameData(path, build).triggers)).id


@pytest.mark.parametrize(
    "relative",
    [
        "AreaTrigger.dbc",
        "areatrigger.DBC",
        "DBC/AreaTrigger.dbc",
        "5875/dbc/AreaTrigger.dbc",
        "Data/dbc/AreaTrigger.dbc",
        "dbc/enGB/AreaTrigger.dbc",
        "dbfilesclient/AreaTrigger.dbc",
    ],
)
def test_the_triggers_are_found_wherever_servers_keep_them(tmp_path, relative):
    file = put(tmp_path / "my server", relative)
    assert list(load_triggers(tmp_path / "my server")) == list(load_triggers(file)) == ROWS


def test_of_several_builds_in_one_folder_the_wanted_one_is_read(tmp_path):
    for build in BUILDS:
        put(tmp_path, f"{build.number}/dbc/AreaTrigger.dbc", one(build.number))
    assert [first_id(tmp_path, build) for build in BUILDS] == [5875, 8606, 12340]


def test_other_files_are_read_from_the_data_folder_and_from_nowhere_else(tmp_path):
    put(tmp_path, "data/5875/dbc/AreaTrigger.dbc")
    put(tmp_path, "data/Maps/0004832.map", b"tile")
    put(tmp_path, "secret", b"no")
    data = GameData(tmp_path / "data")
    assert (data.read("maps\\0004832.MAP"), data.read(TRIGGERS)) == (b"tile", GOOD)
    assert [data.read(name) for name in ("../secret", "secret", "maps", "")] == [None] * 4
    assert (data.maps, data.areas, data.map_name(36)) == ({}, {}, "map 36")


@pytest.mark.parametrize(("build", "locale"), [(VANILLA, 3), (TBC, 2), (WRATH, 8)])
def test_names_are_read_in_any_language(tmp_path, build, locale):
    write_triggers(tmp_path, ROWS)
    write_maps(tmp_path, {36: ("Мёртвые копи", "raid")}, build.number, locale)
    assert GameData(tmp_path, build).maps == {
        36: MapInfo(36, "Мёртвые копи", "Мёртвыекопи", "raid")
    }


def test_data_of_another_build_is_named_as_such(tmp_path):
    write_triggers(tmp_path, ROWS)
    write_maps(tmp_path, {}, 8606)
    with pytest.raises(InputError, match=r"belongs to build 8606 \(2.4.3\), not to 5875"):
        GameData(tmp_path, VANILLA)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"WDB2" + GOOD[4:], "not a DBC file"),
        (GOOD[:11], "cut off"),
        (GOOD[:-9], "cut off"),
        (GOOD + b"xx", "damaged"),
        (dbc_bytes(9, [[1]]), "has 9 fields"),
        (dbc_bytes(10, [[7, 0, math.nan]]), "Trigger 7 has nan as its x"),
        (dbc_bytes(10, [{0: 7, 5: -1.0}]), "Trigger 7 has a negative radius"),
        (dbc_bytes(10, [{0: 7, 7: -1.0}]), "Trigger 7 has a negative"),
        (struct.pack("<4s4I", b"WDBC", 2**31, 10, 40, 1), "the limit is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named_with_its_fault(tmp_path, content, words):
    with pytest.raises(InputError, match=rf"AreaTrigger\.dbc.*{words}"):
        GameData(put(tmp_path, "AreaTrigger.dbc", content))


@given(st.integers(4, 60), st.binary(min_size=1, max_size=4))
def test_no_change_of_bytes_gives_a_traceback(at, junk):
    good = dbc_bytes(3, [[1, "one", 1.5], [2, "two", 2.5]])
    try:
        table = Table(good[:at] + junk + good[at + len(junk) :], "T.dbc")
        assert len(list(table)) == len(table)
    except InputError as error:
        assert str(error).startswith("T.dbc")


def test_a_wrong_path_says_what_to_give(tmp_path):
    for path in (tmp_path, tmp_path / "gone"):
        with pytest.raises(InputError, match="or the game's folder"):
            GameData(path)


@pytest.mark.parametrize(
    "chain",
    [
        "dbc.MPQ patch.MPQ Patch-2.mpq patch-3.MPQ patch-a.MPQ PATCH-B.MPQ",
        "common.MPQ lichking.MPQ deDE/locale-deDE.MPQ patch.MPQ deDE/patch-deDE.MPQ "
        "deDE/patch-deDE-2.MPQ deDE/patch-deDE-3.MPQ patch-4.MPQ",
    ],
)
def test_each_later_archive_hides_the_earlier_ones(tmp_path, chain):
    pack(tmp_path / "DATA" / "patch-backup.MPQ", {TRIGGERS: one(99)})
    put(tmp_path, "dbc/AreaTrigger.dbc", one(98))
    for id, name in enumerate(chain.split()):
        pack(tmp_path / "DATA" / name, {TRIGGERS: one(id), f"World\\{id}.adt": b"tile"})
        assert first_id(tmp_path) == first_id(tmp_path / "DATA") == id
    assert GameData(tmp_path).read("world/0.ADT") == b"tile"


def test_the_language_that_the_game_is_set_to_is_read(tmp_path):
    for id, locale in enumerate(["enUS", "frFR"]):
        pack(tmp_path / f"Data/{locale}/locale-{locale}.MPQ", {TRIGGERS: one(id)})
    assert first_id(tmp_path) == 0
    put(tmp_path, "WTF/Config.wtf", b'SET gxApi "d3d"\r\nSET locale "frFR"\r\n')
    assert first_id(tmp_path) == 1


def test_a_folder_that_is_named_like_a_patch_is_one(tmp_path):
    pack(tmp_path / "Data/dbc.MPQ", {TRIGGERS: one(1)})
    put(tmp_path, "Data/patch-4.MPQ/DBFilesClient/AreaTrigger.dbc", one(2))
    assert first_id(tmp_path) == 2


def test_a_damaged_patch_is_not_passed_over(tmp_path):
    pack(tmp_path / "Data/dbc.MPQ", {TRIGGERS: GOOD})
    put(tmp_path, "Data/patch.MPQ", b"junk" * 300)
    with pytest.raises(InputError, match=r"patch\.MPQ: it is damaged"):
        GameData(tmp_path)


def test_without_the_extra_the_error_says_what_to_install(tmp_path, monkeypatch):
    put(tmp_path, "Data/dbc.MPQ")
    monkeypatch.setitem(sys.modules, "mpq", None)
    with pytest.raises(InputError, match=r"wowprobe\[mpq\]"):
        GameData(tmp_path)


def test_archives_from_another_packer_give_the_same_bytes():
    pytest.importorskip("mpq")
    archives = sorted(shared("data/mpq").iterdir())
    loose = shared("data/dbc/5875/AreaTrigger.dbc").read_bytes()
    assert [GameData(path, VANILLA).read(TRIGGERS) for path in archives] == [loose] * 11


@pytest.mark.parametrize(
    ("build", "sizes", "dungeon", "city"),
    [
        (VANILLA, (432, 44, 1081), "Deadmines", "Stormwind City"),
        (TBC, (755, 83, 1643), "Mortemines", "Hurlevent"),
        (WRATH, (1220, 135, 2307), "Deadmines", "Stormwind City"),
    ],
)
def test_the_real_files_of_each_build_are_read(tmp_path, build, sizes, dungeon, city):
    folder = shared(f"data/dbc/{build.number}")
    data = GameData(folder, build)
    assert (len(data.triggers), len(data.maps), len(data.areas)) == sizes
    assert (data.map_name(36), data.maps[36].kind, data.maps[249].kind) == (
        dungeon,
        "dungeon",
        "raid",
    )
    assert (data.areas[1519].name, data.areas[1519].is_capital) == (city, True)
    assert (data.areas[9].parent, data.areas[9].is_capital) == (12, False)
    alone = put(tmp_path, "AreaTrigger.dbc", (folder / "AreaTrigger.dbc").read_bytes())
    for other in set(BUILDS) - {build}:
        with pytest.raises(InputError, match=f"belongs to build {build.number}"):
            GameData(alone, other)
