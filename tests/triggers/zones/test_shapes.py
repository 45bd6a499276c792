import json
import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.shared import shared
from wowprobe import (
    BoxZone,
    CircleZone,
    EntityZone,
    InputError,
    PolygonZone,
    Position,
    SphereZone,
)

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]
ORIGIN = (0, 0, 0)


def from_polyzone(keys):
    keys = {key.replace("Z", "_z"): value for key, value in keys.items()}
    kinds = {"poly": PolygonZone, "box": BoxZone, "circle": CircleZone}
    kind = kinds[keys.pop("type")]
    return (SphereZone if keys.pop("use_z", False) else kind)(map=0, **keys)


def cases(name):
    lines = shared(f"zones/{name}.jsonl").read_text().splitlines()
    return [(from_polyzone(c["zone"]), c["points"]) for c in map(json.loads, lines)]


def test_all_of_polyzones_answers_agree_one_by_one_and_as_arrays():
    checked = 0
    for zone, points in cases("polyzone-cases"):
        expected = [inside for *_, inside in points]
        assert [zone.contains(*point[:3]) for point in points] == expected, zone
        assert zone.contains(np.array(points)[:, :3]).tolist() == expected, zone
        checked += len(points)
    assert checked == 3200


def test_points_that_polyzone_wrongly_calls_outside_are_inside():
    found = [zone.contains(*p[:3]) for zone, points in cases("polyzone-quirks") for p in points]
    assert found
    assert all(found)


@pytest.mark.parametrize("points", [SQUARE, SQUARE[::-1], [*SQUARE, SQUARE[0]]])
def test_a_square_has_its_low_sides_and_not_its_high_ones(points):
    zone = PolygonZone("square", 0, points, min_z=0, max_z=2)
    inside = [(0, 5, 0), (5, 0, 2), (0, 0, 1)]
    outside = [(10, 5, 1), (5, 10, 1), (5, 5, 2.01), (5, 5, -0.01)]
    expected = [True] * 3 + [False] * 4
    assert [zone.contains(*point) for point in inside + outside] == expected
    assert zone.contains(inside + outside).tolist() == expected


def test_a_box_has_its_length_along_y_and_turns_counter_clockwise():
    box = BoxZone("box", 0, ORIGIN, 10, 4, heading=45)
    assert (box.contains(-3, 3, 999), box.contains(3, 3, 0)) == (True, False)
    box.turn(45)
    assert (box.contains(5, 2, 0), box.contains(-5, -2, 0), box.contains(5.01, 0, 0)) == (1, 1, 0)


def test_an_offset_grows_a_box_past_its_first_reach():
    assert BoxZone("box", 0, ORIGIN, 2, 2, offset=(10, 0, 0, 0, 0, 0)).contains(0, 10, 0)


def test_scale_and_offset_move_each_face():
    box = BoxZone(
        "b", 0, ORIGIN, 4, 2, scale=(1, 2, 3, 4, 2, 3), offset=(1, 2, 3), min_z=0, max_z=2
    )
    assert box.bounds == (-5, -5, -5, 6, 3, 6)
    box.min_z = None
    assert (box.bounds.min_z, box.bounds.max_z) == (-math.inf, 5)


def test_a_box_that_is_moved_or_lengthened_is_tested_as_it_now_is():
    box = BoxZone("box", 0, ORIGIN, 10, 4)
    box.length = 40
    assert box.contains(0, 15, 0)
    box.move_to(100, 0, 0)
    assert (box.contains(100, 0, 0), box.contains(0, 0, 0)) == (True, False)


def test_a_circle_leaves_out_its_edge_and_only_a_sphere_has_a_height():
    circle, sphere = CircleZone("c", 0, ORIGIN, 5), SphereZone("s", 0, ORIGIN, 5)
    points = [(3, 4, 0), (3, 3.9, 0), (0, 0, 500), (0, 0, 4.9)]
    assert circle.contains(points).tolist() == [False, True, True, True]
    assert sphere.contains(points).tolist() == [False, True, False, True]


def shapes():
    return [
        PolygonZone("z", 1, [(0, 0), (10, 0), (10, 10), (5, 3), (0, 10)], min_z=-4, max_z=4),
        BoxZone("z", 1, (2, 3, 0), 9, 4, heading=20, offset=(3, 0, 1, 0, 0, 1), min_z=-3, max_z=2),
        CircleZone("z", 1, (2, 3, 0), 6),
        SphereZone("z", 1, (2, 3, 0), 6),
    ]


POINTS = np.random.default_rng(2).uniform(-12, 12, (3000, 3))


@pytest.mark.parametrize("zone", shapes())
def test_moving_turning_and_resizing_take_the_inside_along(zone):
    points = POINTS * (1, 1, 0)
    before = zone.contains(points)
    zone.turn(90, about=(0, 0))
    zone.move_by(100, 50, 30)
    points = points[:, [1, 0, 2]] * (-1, 1, 1) + (100, 50, 30)
    zone.resize(2)
    points = (points - zone.center) * (2, 2, 1) + zone.center
    assert before.any()
    assert (zone.contains(points) == before).all()


@pytest.mark.parametrize("zone", shapes())
def test_bounds_hold_all_that_is_inside_and_a_gap_is_zero_only_there(zone):
    inside = zone.contains(POINTS)
    assert ((zone.bounds[:3] <= POINTS[inside]) & (POINTS[inside] <= zone.bounds[3:])).all()
    assert [zone.gap(*point) == (0, 0) for point in POINTS[:300].tolist()] == inside[:300].tolist()


@pytest.mark.parametrize("zone", shapes())
def test_a_position_is_inside_only_on_the_zones_map_and_nonsense_never_is(zone):
    assert [zone.contains(Position(map, 2, 2, 0)) for map in (0, 1)] == [False, True]
    assert not zone.contains([(math.nan, 2, 0), (math.inf, 2, 0), (2, -1e308, 0)]).any()
    assert zone.contains(np.zeros((0, 3))).shape == (0,)
    with pytest.raises(InputError, match="x, y and z"):
        zone.contains(2, 2)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=7, unique=True)
)
def test_polygons_are_refused_and_tested_as_shapely_has_it(points):
    oracle = shapely.Polygon(points)
    if not oracle.is_valid:
        with pytest.raises(InputError, match="'p': the polygon crosses itself"):
            PolygonZone("p", 0, points)
        return
    zone, probes = PolygonZone("p", 0, points), np.abs(POINTS[:200]) / 2
    assert (zone.contains(probes) == shapely.contains_xy(oracle, *probes.T[:2])).all()
    assert zone.center[:2] == pytest.approx(oracle.centroid.coords[0])


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: PolygonZone("bad", 0, [(0, 0), (9, 9), (9, 0), (0, 9)]), "1 to 2 meets.*3 to 4"),
        (lambda: PolygonZone("bad", 0, [(0, 0), (1, 1), (1, 1)]), "3 different points"),
        (lambda: PolygonZone("bad", 0, [(0, 0)] * 1001), "at most 1,000"),
        (lambda: PolygonZone("bad", 0, SQUARE, min_z=2, max_z=1), "above its roof"),
        (lambda: BoxZone("bad", 0, ORIGIN, -1, 2), "length cannot be negative"),
        (lambda: BoxZone("bad", 0, ORIGIN, 2, 2, offset=(-2, 0, 0)), "no room"),
        (lambda: BoxZone("bad", 0, ORIGIN, 2, 2, scale=(1, 1)), "3 or 6 numbers"),
        (lambda: CircleZone("bad", 0, ORIGIN, math.nan), "finite"),
        (lambda: CircleZone("bad", -1, ORIGIN, 1), "map's number"),
        (lambda: SphereZone("bad", 0, (1e5, 0, 0), 1), "outside the world"),
    ],
)
def test_a_bad_shape_is_refused_by_name(make, text):
    with pytest.raises(InputError, match=f"Zone 'bad': .*{text}"):
        make()


def test_a_change_that_is_refused_changes_nothing():
    box = BoxZone("box", 0, ORIGIN, 10, 4, min_z=0)
    with pytest.raises(InputError):
        box.change(length=40, max_z=-1)
    assert (box.length, box.max_z, box.contains(0, 15, 0)) == (10, None, False)


def test_an_entity_zone_goes_and_turns_with_its_entity_and_is_nowhere_without_it():
    ahead = BoxZone("ahead", 0, (1, 5, 0), 10, 2, min_z=0, max_z=2)
    zone = EntityZone(ahead, "Hogger")
    assert (zone.contains(1, 5, 0), zone.contains(0, 0, 0), zone.bounds) == (False, False, None)
    zone.place(Position(1, 100, 100, 50, facing=0))
    assert zone.contains([(108, 99, 51), (108, 101, 51), (108, 99, 1)]).tolist() == [1, 0, 0]
    zone.place(Position(1, 100, 100, 50, facing=math.pi / 2))
    assert zone.contains(Position(1, 101, 108, 51))
    assert zone.bounds == pytest.approx((100, 100, 50, 102, 110, 52))
    zone.place(None)
    assert not zone.contains([(101, 108, 51), (1, 5, 0), ORIGIN]).any()
