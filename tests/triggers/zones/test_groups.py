import gc
import random
import weakref

import numpy as np
import pytest

from wowprobe import BoxZone, CircleZone, ComboZone, EntityZone, InputError, Position, Zones


def disc(name, x=0, radius=5, map=0):
    return CircleZone(name, map, (x, 0, 0), radius)


def test_the_first_member_wins_and_all_matches_keep_their_order():
    vast, small = disc("vast", radius=5000), disc("small")
    combo = ComboZone("combo", [vast, disc("far", 100), small])
    assert (combo.first((0, 0, 0)), combo.matches((0, 0, 0))) == (vast, [vast, small])
    combo.add(combo.remove("vast"))
    assert combo.matches((0, 0, 0)) == [small, vast]
    assert combo.first(Position(1, 0, 0, 0)) is None


def test_members_are_still_told_apart_after_a_removal():
    a, b, c = disc("a"), disc("b", 100), disc("c", 200)
    combo = ComboZone("combo", [a, b])
    combo.remove(a)
    combo.add(c)
    assert [combo.matches((x, 0, 0)) for x in (0, 100, 200)] == [[], [b], [c]]


def test_combos_nest_and_a_cycle_is_refused():
    inner = ComboZone("inner")
    outer = ComboZone("outer", [ComboZone("middle", [inner])])
    assert (outer.contains(0, 0, 0), outer.bounds) == (False, None)
    inner.add(disc("a"))
    assert outer.first((0, 0, 0)).name == "middle"
    for combo in (inner, outer):
        with pytest.raises(InputError, match="would contain itself"):
            combo.add(outer)


def test_a_combo_moves_turns_and_grows_as_one():
    a = disc("a", -10, 1)
    combo = ComboZone("combo", [a, ComboZone("again", [a, disc("b", 10, 1)])])
    combo.turn(90)
    combo.resize(2)
    combo.move_to(100, 0)
    assert (a.center, a.radius) == ((100, -20, 0), 2)
    assert combo.bounds[:2] + combo.bounds[3:5] == (98, -22, 102, 22)


@pytest.mark.parametrize("count", [3, 80])
def test_a_combo_takes_an_array(count):
    combo = ComboZone("combo", [disc(f"d{i}", i * 20) for i in range(count)])
    assert combo.contains(np.array([(40, 0, 0), (10, 0, 0)])).tolist() == [True, False]


def test_a_destroyed_zone_leaves_its_combos_and_its_name_is_free():
    a = disc("a")
    combo = ComboZone("combo", [a])
    zones = Zones([a, combo])
    assert zones.containing(0, 0, 0, 0) == [a, combo]
    with pytest.raises(InputError, match="two zones named 'a'"):
        zones.add(disc("a"))
    del zones["a"]
    assert (zones.containing(0, 0, 0, 0), combo.members, a.contains(0, 0, 0)) == ([], [], False)
    zones.add(disc("a"))
    assert list(zones) == ["combo", "a"]


@pytest.mark.parametrize("seed", range(4))
def test_the_index_agrees_with_a_plain_search_through_any_changes(seed):
    draw, zones, combos = random.Random(seed), Zones(), []

    def spot():
        return draw.uniform(-200, 200), draw.uniform(-200, 200), 0

    def holds(zone, at):
        if isinstance(zone, ComboZone):
            return any(holds(member, at) for member in zone.members)
        return zone.contains(at)

    hits = 0
    for step in range(300):
        zone = draw.choice([*zones.values(), None])
        combos = [z for z in zones.values() if isinstance(z, ComboZone)]
        match draw.randrange(8):
            case 0:
                zones.add(ComboZone(str(step)))
            case 1 | 2:
                size = draw.choice([5, 90, 700])
                box = BoxZone(str(step), draw.randrange(2), spot(), size, 60, heading=step)
                zones.add(EntityZone(box, "it") if step % 3 == 0 else box)
            case 3 | 4 if zone and combos:
                combo = draw.choice(combos)
                if zone in combo.members:
                    combo.remove(zone)
                elif combo not in zone.family():
                    combo.add(zone)
            case 5 | 6 if isinstance(zone, EntityZone):
                zone.place(draw.choice([None, Position(0, *spot(), step)]))
            case 5 | 6 if zone:
                zone.move_to(*spot())
            case 7 if zone:
                zone.destroy()
        at = Position(draw.randrange(2), *spot())
        expected = [zone for zone in zones.values() if holds(zone, at)]
        assert zones.containing(at.map, *at.point) == expected
        hits += len(expected)
    assert hits > 20


def test_a_check_tests_only_the_zones_near_it(monkeypatch):
    grid = [(x * 40, y * 40, 0) for x in range(50) for y in range(50)]
    zones, tested = Zones(CircleZone(str(at), 0, at, 10) for at in grid), []
    monkeypatch.setattr(CircleZone, "_holds", lambda zone, *point: tested.append(zone.center))
    zones.containing(0, 401, 801, 0)
    assert tested == [(400, 800, 0)]


def test_a_zone_does_not_keep_its_combos_alive():
    a = disc("a")
    combo = weakref.ref(ComboZone("combo", [a]))
    gc.collect()
    assert (combo(), len(a._observers)) == (None, 0)
