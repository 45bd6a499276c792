"""The area that a terrain tile names."""

import pytest

from tests.support.dbc import write_triggers
from tests.support.script import u16, u32
from tests.support.terrain import map_bytes, write_tile
from wowprobe import Position
from wowprobe.dbc import GameData
from wowprobe.dbc.areas import AreaMap
from wowprobe.dbc.game_data import AreaInfo

VALLEY = AreaInfo(132, 0, 1, "Coldridge Valley", 0, explore_bit=212, is_capital=False)
LAKE = AreaInfo(212, 0, 1, "Helm's Bed Lake", 0, explore_bit=300, is_capital=False)


@pytest.mark.parametrize(
    ("version", "area"),
    [(b"z1.4", VALLEY), (b"s1.4", VALLEY), (b"v1.4", VALLEY), (u32(9), LAKE), (u32(10), LAKE)],
)
def test_the_format_tells_one_area_s_id_from_another_s_bit(tmp_path, version, area):
    write_triggers(tmp_path, [])
    write_tile(
        tmp_path, map_bytes(version=version).replace(b"AREA" + u16(1, 0), b"AREA" + u16(1, 212))
    )
    data = GameData(tmp_path)
    data.areas = {row.id: row for row in (VALLEY, LAKE)}
    assert AreaMap().at(data, Position(0, -8950, -132, 83), zone=1) == area.id
