import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.dbc import write_maps, write_triggers
from wowprobe.config.lint import Allowance
from wowprobe.dbc import GameData
from wowprobe.linting import lint
from wowprobe.linting.shapes import overlap, share_inside
from wowprobe.position import Position
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    Dropped,
    ExploreQuest,
    Inn,
    Origin,
    ServerMap,
    ServerTables,
    Teleport,
)
from wowprobe.triggers.volume import AreaTrigger

MAPS = {0: ("Mainland", "world"), 1: ("Isle", "world"), 36: ("Mine", "dungeon")}
DOOR = AreaTrigger(1, 0, 100, 0, 0, 5)
BACK = AreaTrigger(2, 36, 0, 0, 0, 0, 10, 2, 4, math.pi / 4)
ISLE = AreaTrigger(3, 1, 50, 50, 0, 5)


def portal(id, map, x, y=0, z=0):
    return Teleport(id, f"Portal {id}", Position(map, x, y, z), origin=Origin("world.sql", id))


IN, OUT = portal(1, 36, 20), portal(2, 0, 106)


@pytest.fixture
def run(tmp_path):
    def run(*teleports, client=(DOOR, ISLE, BACK), allow=(), map_file=True, **tables):
        write_triggers(tmp_path, client)
        if map_file:
            write_maps(tmp_path, MAPS)
        rows = {teleport.trigger: teleport for teleport in teleports}
        return lint(GameData(tmp_path), ServerTables(teleports=rows, **tables), allow)

    return run


def found(report):
    return [(f.severity, f.rule, *f.triggers) for f in report.findings]


def test_a_sound_pair_has_no_finding_though_it_lands_within_the_servers_slack(run):
    report = run(IN, OUT)
    assert (report.findings, report.notes) == ([], [])


def test_any_row_without_a_client_volume_is_an_error(run):
    dropped = (Dropped(portal(9, 1, 5), "no-volume", ""),)
    report = run(
        portal(6, 36, 5), inns={7: Inn(7)}, quests={8: ExploreQuest(8, 62)}, dropped=dropped
    )
    assert found(report) == [("error", "no-volume", id) for id in (6, 7, 8, 9)]


def test_a_map_that_the_client_or_the_server_lacks_is_unknown(run):
    dropped = (Dropped(portal(3, 0, 5), "unknown-map", "`map_template` has no map 0"),)
    report = run(portal(1, 999, 5), dropped=dropped)
    assert found(report) == [("error", "unknown-map", 1), ("error", "unknown-map", 3)]
    assert [finding.map for finding in report.findings] == [999, 0]


def test_a_landing_in_a_portal_is_found_and_one_in_any_other_volume_is_not(run):
    (finding,) = run(IN, portal(2, 0, 104)).findings
    assert (finding.rule, finding.triggers, finding.origin.line) == ("lands-in-trigger", (2, 1), 2)
    assert found(run(portal(1, 1, 50, 50), inns={3: Inn(3)})) == []


def test_a_landing_is_tested_against_the_turned_box(run):
    assert found(run(portal(1, 36, 3, 3), OUT)) == [("error", "lands-in-trigger", 1, 2)]
    assert found(run(portal(1, 36, 3, -3), OUT)) == []


def test_a_loop_is_reported_once_with_its_chain_and_what_feeds_it_apart(run):
    report = run(portal(1, 36, 0, 0, 1), portal(2, 1, 50, 50), portal(3, 36, 0, 0, 1))
    assert found(report) == [("error", "bounce-loop", 2, 3), ("error", "lands-in-trigger", 1, 2)]
    assert '2 "Portal 2" -> 3 "Portal 3" -> 2 "Portal 2"' in report.findings[0].message
    assert found(run(portal(3, 1, 50, 50))) == [("error", "bounce-loop", 3)]


@pytest.mark.parametrize(
    ("server", "core", "severity"),
    [
        (replace(DOOR, x=100.09), "vmangos", None),
        (replace(DOOR, length=3, yaw=1), "vmangos", None),
        (replace(BACK, yaw=BACK.yaw + math.pi), "vmangos", None),
        (replace(DOOR, x=100.2), "vmangos", "warning"),
        (replace(DOOR, radius=5.2), "vmangos", "warning"),
        (replace(BACK, height=4.15), "vmangos", "warning"),
        (replace(BACK, yaw=0), "vmangos", "warning"),
        (replace(DOOR, x=109.9), "vmangos", "warning"),
        (replace(DOOR, x=110.1), "vmangos", "error"),
        (replace(DOOR, x=106.4), "azerothcore", "warning"),
        (replace(DOOR, x=106.6), "azerothcore", "error"),
        (replace(DOOR, map=1), "vmangos", "error"),
    ],
)
def test_drift_is_an_error_once_the_centre_fails_the_servers_check(run, server, core, severity):
    report = run(IN, OUT, volumes={server.id: server}, core=core)
    assert found(report) == [(severity, "volume-drift", server.id)] * bool(severity)


def test_a_volume_that_only_the_server_lacks_is_drift(run):
    report = run(dropped=(Dropped(IN, "no-volume", "the table has none"),))
    assert found(report) == [("error", "volume-drift", 1)]


def test_a_map_of_another_kind_on_the_server_is_a_warning_at_the_maps_row(run):
    maps = {36: ServerMap(36, kind="raid", origin=Origin("maps.sql", 7)), 0: ServerMap(0)}
    report = run(IN, OUT, maps=maps | {1: ServerMap(1, kind="raid")})
    assert found(report) == [("warning", "map-type-drift", 1)]
    assert report.findings[0].origin == Origin("maps.sql", 7)


def test_a_flat_volume_is_an_error_only_if_it_is_used(run):
    client = [AreaTrigger(id, 0, 0, 0, 0, 0, 5, 5, 0) for id in (1, 2)]
    assert found(run(client=client, inns={2: Inn(2)})) == [("error", "zero-size", 2)]


def test_a_teleport_behind_an_inn_or_a_battleground_is_dead(run):
    ferry = portal(3, 0, 5)
    for tables in ({"inns": {3: Inn(3)}}, {"battlegrounds": {3: BattlegroundEntrance(3)}}):
        assert found(run(ferry, **tables)) == [("error", "dead-teleport", 3)]
    assert found(run(ferry, inns={3: Inn(3, team="horde")})) == [("warning", "dead-teleport", 3)]
    assert found(run(ferry, quests={3: ExploreQuest(3, 62)})) == []
    blank = (Dropped(portal(3, 0, 0), "no-target", ""),)
    assert found(run(dropped=blank)) == [("error", "dead-teleport", 3)]


def test_only_an_earlier_volume_with_another_effect_shadows(run):
    other, ferry = replace(ISLE, id=4, x=55), portal(3, 0, 5)
    (finding,) = run(ferry, client=[other, ISLE]).findings
    assert (finding.rule, finding.triggers) == ("shadowed", (3, 4))
    assert finding.message.startswith("31% of")  # Spheres a radius apart share 5/16.
    assert found(run(ferry, client=[ISLE, other])) == []
    assert found(run(ferry, portal(4, 0, 5), client=[other, ISLE])) == []
    assert found(run(ferry, portal(4, 1, 5), client=[other, ISLE])) == [
        ("warning", "shadowed", 3, 4)
    ]


def test_an_instance_needs_a_working_way_out(run):
    (finding,) = run(IN, portal(2, 36, 30)).findings
    assert (finding.rule, finding.triggers, finding.map) == ("no-exit", (1,), 36)
    assert ("warning", "no-exit", 1) in found(run(IN, OUT, inns={2: Inn(2)}))
    assert found(run(portal(1, 1, 5))) == []


def test_without_map_dbc_the_servers_instances_serve_and_a_note_says_so(run):
    report = run(IN, portal(3, 999, 5), map_file=False, maps={36: ServerMap(36)})
    assert found(report) == [("warning", "no-exit", 1)]
    assert "no Map.dbc" in report.notes[0]


def test_an_allowance_takes_out_what_it_names_and_a_stale_one_is_noted(run):
    allow = [Allowance("no-exit", "by a spell", map=36), Allowance("no-volume", "old", trigger=8)]
    report = run(IN, portal(7, 0, 5), allow=allow)
    assert found(report) == [("error", "no-volume", 7)]
    assert [allowance for _, allowance in report.allowed] == allow[:1]
    assert report.notes == [
        "The config allows no-volume for trigger 8, but there is no such finding."
    ]


place, size = st.floats(-6, 6), st.floats(1, 10)
shapes = st.builds(
    AreaTrigger,
    st.just(1),
    st.just(0),
    place,
    place,
    place,
    st.just(0) | size,
    size,
    size,
    size,
    place,
)


@given(shapes, shapes)
def test_exact_overlap_agrees_with_sampling(a, b):
    assert overlap(a, b) == overlap(b, a)
    if share_inside(a, b) > 0.05:
        assert overlap(a, b)
    if overlap(a, b):
        grown = {name: getattr(b, name) + 2 for name in ("length", "width", "height")}
        assert share_inside(a, replace(b, radius=b.radius and b.radius + 2, **grown)) > 0
