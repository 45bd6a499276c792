"""Below the limits, memory and work grow with the input, and not with its square."""

import random
from itertools import combinations

import pytest

from tests.support.memory import within
from wowprobe import CircleZone, ComboZone, InputError, PolygonZone, Zones
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger
from wowprobe.triggers.zones import polygon


@pytest.mark.parametrize("radii", [[990], [990, 5000]])
def test_large_volumes_are_indexed_in_little_memory(radii):
    draw = random.Random(1)
    places = [(draw.uniform(-9000, 9000), draw.uniform(-9000, 9000), 0) for _ in range(300)]
    rows = [AreaTrigger(id, 0, *at, radii[id % len(radii)]) for id, at in enumerate(places)]
    table = TriggerTable(rows)
    with within(8):
        table.containing(0, 0, 0, 0)
    for start, end in zip(places[:20], places[20:], strict=False):
        assert table.containing(0, *start) == [row for row in rows if row.contains(*start)]
        assert {r for r in rows if r.crossing(start, end)} <= set(table.near(0, start, end))


@pytest.mark.parametrize(("is_nested", "megabytes"), [(False, 3), (True, 1.5)])
def test_combos_that_share_their_members_share_one_index(is_nested, megabytes):
    discs = [CircleZone(str(n), 0, (n * 20, 0, 0), 5) for n in range(150)]
    members = [ComboZone("all", discs)] if is_nested else discs
    with within(megabytes):
        combos = [ComboZone(f"combo {n}", members) for n in range(150)]
        zones = Zones([*discs, *combos])
        assert zones.containing(0, 20, 0, 0) == [discs[1], *combos]
        assert all(combo.contains(20, 0, 0) and not combo.contains(30, 0, 0) for combo in combos)


def test_a_zigzag_is_checked_in_a_few_steps_for_each_point(monkeypatch):
    steps, left_of = [], polygon._left_of
    monkeypatch.setattr(polygon, "_left_of", lambda *given: steps.append(1) or left_of(*given))
    PolygonZone("comb", 0, [(1000 * (n % 2), n) for n in range(998)] + [(-5, 997), (-5, 0)])
    assert len(steps) < 40 * 1000


def test_the_sweep_refuses_the_same_polygons_as_a_test_of_every_two_sides():
    def touch(sides, a, b):
        if b - a in (1, len(sides) - 1):
            return polygon._doubles_back(sides[a], sides[b])
        spans_overlap = min(sides[a]) <= max(sides[b]) and min(sides[b]) <= max(sides[a])
        return spans_overlap and polygon._meet(sides[a], sides[b])

    draw, refused = random.Random(2), 0
    for _ in range(1500):
        points = [(draw.randrange(5), draw.randrange(5)) for _ in range(draw.randrange(3, 8))]
        sides = list(zip(points, [*points[1:], points[0]], strict=True))
        if any(a == b for a, b in sides):
            continue
        if any(touch(sides, *pair) for pair in combinations(range(len(sides)), 2)):
            refused += 1
            with pytest.raises(InputError, match="crosses itself"):
                PolygonZone("tangle", 0, points)
        else:
            PolygonZone("simple", 0, points)
    assert 300 < refused < 1000
