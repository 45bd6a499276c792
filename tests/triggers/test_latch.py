import math
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wowprobe
from tests.support.shared import shared
from wowprobe import AreaTrigger, ExitLatch, InputError, TriggerTable


def sphere(id, x, radius, map=0):
    return AreaTrigger(id, map, x, 0, 0, radius)


def swept(latch, start, end, map=0):
    """The ids that a whole step fires."""
    fired = []
    while entry := latch.sweep(map, start, end):
        assert entry.trigger.contains(*entry.point)
        fired.append(entry.trigger.id)
        start = entry.point
    return fired


def test_yaw_turns_a_box_counter_clockwise():
    box = AreaTrigger(1, 0, 0, 0, 0, 0, 10, 2, 2, math.pi / 4)
    assert box.contains(3, 3, 0)
    assert not box.contains(3, -3, 0)


def test_a_sphere_includes_its_edge_and_a_box_does_not():
    assert AreaTrigger(1, 0, 0, 0, 0, 5, 1, 1, 1).contains(3, 0, 4)
    box = AreaTrigger(1, 0, 0, 0, 0, 0, 2, 2, 2)
    assert not any(box.contains(*p) for p in [(1, 0, 0), (0, -1, 0), (0, 0, 1)])
    assert box.within(1, 0, 0)


@pytest.mark.parametrize("bad", [{"radius": -1}, {"yaw": math.nan}, {"height": math.inf}])
def test_a_volume_with_a_bad_number_is_refused(bad):
    with pytest.raises(InputError, match="Trigger 7"):
        AreaTrigger(7, 0, 0, 0, 0, **bad)


def test_the_route_over_the_real_table():
    table = wowprobe.load_triggers(shared("data/dbc/5875"))
    latch = ExitLatch(table)
    route = [
        (1, 8799.41, 969.787, 30.2409, 542),
        (1, 8799.41, 969.787, 30.2409, None),
        (1, 9946.25, 2612.97, 1316.49, None),
        (1, 9947.48, 2630.04, 1318.6, 527),
        (0, -854.547, -576.314, 18.4659, 708),
        (0, -854.593, -576.207, 18.5563, None),
        (0, -11208.5, 1685.34, 25.7612, 78),
        (0, 0, 0, 0, None),
        (9999, 8799.41, 969.787, 30.2409, None),
    ]
    assert len(table) == 432
    assert [latch.step(*row[:4]) for row in route] == [row[4] for row in route]


def test_the_thinnest_real_volume_is_never_stepped_over():
    table = wowprobe.load_triggers(shared("data/dbc/5875"))
    door = table.get(3528)
    axis = [door.length, door.width].index(min(door.length, door.width))
    for phase in range(70):
        offsets = [-2 + phase / 100 + 0.7 * step for step in range(6)]
        path = [door.to_world(*((at, 0) if axis == 0 else (0, at)), 0) for at in offsets]
        latch = ExitLatch(TriggerTable([door]))
        steps = pairwise(path)
        assert [id for a, b in steps for id in swept(latch, a, b, door.map)] == [3528]


def test_a_held_trigger_hides_others_until_it_is_left():
    latch = ExitLatch(TriggerTable([sphere(1, 8, 5), sphere(2, 0, 5)]))
    assert [latch.step(0, x, 0, 0) for x in (0, 4, 6, 4, 0)] == [2, None, 1, None, 2]


def test_the_first_row_in_the_file_wins():
    table = TriggerTable([sphere(9, 0, 5), sphere(1, 0, 5), sphere(5, 0, 9000)])
    assert [row.id for row in table.containing(0, 0, 0, 0)] == [9, 1, 5]
    assert [row.id for row in table.containing(0, 5000, 0, 0)] == [5]
    assert ExitLatch(table).step(0, 0, 0, 0) == 9


def test_a_map_change_clears_the_latch():
    latch = ExitLatch(TriggerTable([sphere(1, 0, 5)]))
    assert [latch.step(map, 0, 0, 0) for map in (0, 1, 0)] == [1, None, 1]


def test_a_volume_wholly_inside_the_held_one_never_fires():
    latch = ExitLatch(TriggerTable([sphere(1, 0, 1), sphere(2, 0, 5), sphere(3, 6, 2)]))
    assert swept(latch, (-20, 0, 0), (20, 0, 0)) == [2, 3]


@given(seed=st.integers(0, 2**32))
def test_a_sweep_answers_as_a_very_high_frame_rate_does(seed):
    draw = random.Random(seed).uniform
    rows = [
        AreaTrigger(
            id, 0, draw(-40, 40), draw(-6, 6), 0, max(0, draw(-9, 9)), draw(1, 20), 9, 9, draw(0, 6)
        )
        for id in range(8)
    ]
    table, start, end = TriggerTable(rows), (-50, draw(-4, 4), 1), (50, draw(-4, 4), -1)

    def at(fraction):
        return tuple(a + (b - a) * fraction for a, b in zip(start, end, strict=True))

    def sampled(frames):
        latch = ExitLatch(table)
        return [id for i in range(frames + 1) if (id := latch.step(0, *at(i / frames))) is not None]

    latch = ExitLatch(table)
    ticks = [id for i in range(7) for id in swept(latch, at(i / 7), at((i + 1) / 7))]
    assert ticks == sampled(1000) or ticks == sampled(50_000)  # two edges can be very close


def test_leaving_from_the_very_edge_of_a_sphere_is_no_new_entry():
    latch = ExitLatch(TriggerTable([sphere(1, 0, 10)]))
    assert latch.step(0, 10, 0, 0) == 1
    assert (latch.sweep(0, (10, 0, 0), (11, 0, 0)), latch.held) == (None, None)
