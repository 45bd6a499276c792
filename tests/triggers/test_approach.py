import pytest

from tests.support.shared import shared
from wowprobe import AreaTrigger, ExitLatch, TriggerTable, load_triggers
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_tables
from wowprobe.triggers.approach import plan_approach


def is_level(approach):
    return approach.park.z == pytest.approx(approach.goal[2])


def fired_by(approach, table):
    """What a client at a high frame rate sends, without the sweep that the planner uses."""
    latch, park = ExitLatch(table), approach.park
    points = (
        [a + (b - a) * frame / 200 for a, b in zip(park.point, approach.goal, strict=True)]
        for frame in range(201)
    )
    assert not table.containing(park.map, *park.point)
    return [id for point in points if (id := latch.step(park.map, *point)) is not None]


def test_every_teleport_and_inn_of_the_reference_server_has_a_level_approach():
    table = load_triggers(shared("data/dbc/5875"))
    tables = load_tables([str(shared("vmangos/world-min.sql.gz"))], build=VANILLA)
    ids = [*tables.teleports, *tables.inns]
    assert len(ids) == 158
    for id in ids:
        approach = plan_approach(table.get(id), table)
        assert (approach.clear, is_level(approach), fired_by(approach, table)) == (True, True, [id])


def test_a_volume_whose_centre_lies_in_another_is_entered_from_its_free_side():
    table = TriggerTable([AreaTrigger(1, 0, 4, 0, 0, 6), AreaTrigger(2, 0, 0, 0, 0, 5)])
    assert fired_by(plan_approach(table.get(2), table), table) == [2]


def test_a_shaft_that_is_open_only_at_the_top_is_entered_from_above():
    wall = AreaTrigger(1, 0, 0, 0, -0.5, 0, 30, 30, 20)
    table = TriggerTable([wall, AreaTrigger(2, 0, 0, 0, 0, 0, 2, 2, 20)])
    approach = plan_approach(table.get(2), table)
    assert (is_level(approach), fired_by(approach, table)) == (False, [2])


@pytest.mark.parametrize("inner", [AreaTrigger(2, 0, 0, 0, 0, 2), AreaTrigger(2, 0, 50, 0, 0)])
def test_a_swallowed_or_empty_volume_has_no_clear_approach(inner):
    assert not plan_approach(inner, TriggerTable([AreaTrigger(1, 0, 0, 0, 0, 9), inner])).clear
