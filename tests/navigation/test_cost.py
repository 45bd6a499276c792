import pytest

import wowprobe
from tests.support.memory import within
from tests.support.navmesh import Floor, write_mesh


@pytest.mark.parametrize("rise", [10, 0])
def test_floors_stacked_at_a_tiles_border_take_memory_in_proportion(tmp_path, rise):
    write_mesh(tmp_path, 0, *(Floor(".\n.", x=-10, z=rise * n) for n in range(400)))
    mesh = wowprobe.load_navmesh(tmp_path)
    with within(megabytes=16):
        route = mesh.route(0, (-5, 105, rise * 399), (5, 105, rise * 399))
    assert route.complete and route.points[-1] == pytest.approx((5, 105, rise * 399))
