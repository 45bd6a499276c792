"""Real cores' tables, against the findings of an independent script."""

import functools
import json

import pytest

from tests.support.shared import shared
from wowprobe.dbc import GameData
from wowprobe.linting import lint
from wowprobe.linting.shapes import overlap
from wowprobe.protocol.builds import get_build
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.model import Teleport

EXPECTED = json.loads(shared("data/lint-expected.json").read_text())
CASES = EXPECTED["cores"] | EXPECTED["mismatched"]


@functools.cache
def tables(source, build):
    return load_tables([str(shared(source))], build=get_build(build))


def run(source, dbc, *more):
    build = dbc.partition("-")[0]
    path = f"modded/{dbc}-AreaTrigger.dbc" if "-" in dbc else dbc
    loaded = tables(source, build)
    if more:
        loaded = load_tables([str(shared(source)), *map(str, more)], build=get_build(build))
    return loaded, lint(GameData(shared(f"data/dbc/{path}"), get_build(build)), loaded).findings


def of(findings, rule):
    return [finding for finding in findings if finding.rule == rule]


@pytest.mark.parametrize("case", CASES)
def test_the_findings_are_those_of_the_other_script(case):
    expected = CASES[case]
    loaded, findings = run(f"data/sql/{case.partition('@')[0]}", str(expected["build"]))
    rows = [*loaded.teleports.values(), *(dropped.row for dropped in loaded.dropped)]
    assert sum(isinstance(row, Teleport) for row in rows) == expected["teleports"]
    missing = {f.triggers[0] for f in of(findings, "no-volume") if "scripts" not in f.origin.file}
    keys = ("no_volume", "tavern_no_volume", "involvedrelation_no_volume")
    assert missing == {id for key in keys for id in expected.get(key, ())}
    unknown = [[f.triggers[0], f.map] for f in of(findings, "unknown-map")]
    assert unknown == sorted(expected["unknown_destination_map"])
    assert [f.map for f in of(findings, "no-exit")] == [
        m for m, _ in expected["instance_without_exit"]
    ]
    if "seeded" in case:
        return
    differing = {
        (pair["id"], pair["by"])
        for pair in expected["shadowed"]
        if not pair["by_is_teleport"]
        or loaded.teleports[pair["id"]].target.distance_to(loaded.teleports[pair["by"]].target) > 1
    }
    assert {f.triggers for f in of(findings, "shadowed")} == differing
    if "@" not in case:
        assert [f for f in findings if f.severity == "error"] == []


@pytest.mark.parametrize("build", ["5875", "8606", "12340"])
def test_the_overlapping_pairs_are_those_of_the_other_script(build):
    triggers = GameData(shared(f"data/dbc/{build}")).triggers
    pairs = {
        frozenset((a.id, b.id))
        for a in triggers
        for b in triggers.on_map(a.map)
        if a.id < b.id and overlap(a, b)
    }
    assert pairs == set(map(frozenset, EXPECTED["dbc"][build]["overlap_pairs"]))


def test_each_seeded_fault_is_found():
    findings = run("data/sql/seeded", "5875")[1]
    assert [(f.rule, f.triggers, f.origin.line) for f in findings if f.severity == "error"] == [
        ("no-volume", (99999,), 35),
        ("unknown-map", (107,), 34),
        ("bounce-loop", (527, 542), 56),
        ("lands-in-trigger", (119, 78), 36),
    ]
    assert [f.map for f in of(findings, "no-exit")] == [34, 533]


def test_the_two_real_faults_of_the_reference_world_are_found():
    findings = run("vmangos/world-min.sql.gz", "5875")[1]
    assert [(f.severity, f.rule, f.triggers) for f in findings if "drift" in f.rule] == [
        ("error", "volume-drift", (2848,)),
        ("warning", "map-type-drift", (107,)),
    ]


@pytest.mark.parametrize(
    ("point", "bounces"), [((-14467, 457.5, 16), [(1104, 1103)]), ((-14460, 463.3, 15.2), [])]
)
def test_the_reported_bounce_at_booty_bay_is_found(tmp_path, point, bounces):
    values = ", ".join(f"target_position_{a} = {v}" for a, v in zip("xyz", point, strict=True))
    (tmp_path / "fix.sql").write_text(f"UPDATE areatrigger_teleport SET {values} WHERE id = 1104;")
    findings = run("data/sql/vmangos", "5875", tmp_path / "fix.sql")[1]
    assert [f.triggers for f in findings if f.severity == "error"] == bounces


_OF_VOLUMES = "shadowed no-exit volume-drift map-type-drift"
_ONYXIA = {"far-exit": [1064]}  # It leads to where the server has moved the entrance.


@pytest.mark.parametrize(
    ("source", "build", "expected"),
    [
        *(
            (f"data/sql/{core}", str(case["build"]), {})
            for core, case in EXPECTED["cores"].items()
            if core not in ("cmangos-classic", "seeded")
        ),
        ("data/sql/cmangos-classic", "5875", {"stricter-entrance": [45, 523, 612, 614, 2886]}),
        ("vmangos/world-min.sql.gz", "5875", _ONYXIA),
        ("vmangos-2026/world-min.sql.gz", "5875", _ONYXIA | {"missing-quest": [3367, 4102]}),
        ("azerothcore/world-min.sql.gz", "12340", {}),
        ("trinitycore/world-min.sql.gz", "12340", {}),
        (
            "cmangos-tbc/world-min.sql.gz",
            "8606",
            {
                "stricter-entrance": [2886, 4135],
                "wrong-team": [2527, 2532],
                "level-message": [4131, 4151, 4319, 4364, 4467, 4468, 4469, 4470],
            },
        ),
    ],
)
def test_stock_tables_are_plausible_but_for_their_real_faults(source, build, expected):
    findings = run(source, build)[1]
    rules = {finding.rule for finding in findings} - set(_OF_VOLUMES.split())
    assert {rule: sorted(f.triggers[0] for f in of(findings, rule)) for rule in rules} == expected
