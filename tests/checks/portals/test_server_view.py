from types import SimpleNamespace

import pytest

from wowprobe.checks.portals.server_view import stored_position
from wowprobe.cores import get_core
from wowprobe.position import Position
from wowprobe.protocol.builds import WRATH

HEAD = "Map: 571 (Northrend) Zone: 0 (<unknown>) Area: 0 (<unknown>) Phase: 1"


@pytest.mark.parametrize(
    ("core", "numbers"),
    [
        ("cmangos", "X: -8949.500000 Y: 0.000010 Z: 84.000000 Orientation: 0.000000"),
        ("azerothcore", "X: -8949.5 Y: 1e-05 Z: 84 Orientation: 0"),
    ],
)
async def test_the_server_s_position_is_read_in_each_core_s_notation(core, numbers):
    async def run(command):
        return [HEAD, numbers]

    controls = SimpleNamespace(core=get_core(core, WRATH))
    worker = SimpleNamespace(controls=controls, gm=SimpleNamespace(run=run))
    assert await stored_position(worker) == Position(571, -8949.5, 0.00001, 84)
