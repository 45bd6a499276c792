"""Conditions as each core stores them, and the characters that meet them."""

from dataclasses import replace

import pytest

from tests.serverdb.test_cores import table, teleport
from tests.support.shared import shared
from tests.support.sql import load_sql, write_sql
from wowprobe.checks.portals.model import Setup
from wowprobe.cores import get_core
from wowprobe.protocol.builds import VANILLA, WRATH
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.conditions import Need, all_of, any_of, holds, meeting, negated
from wowprobe.serverdb.gates import needs_of, numbered_condition
from wowprobe.serverdb.model import Condition

NEW = Setup(level=1)
HORDE, KEY, EVENT = Need("team", 67), Need("item", 7, count=2), Need("game event", 3)
DONE = Need("quest rewarded", 5)


def usual(test, who):
    return test.kind not in ("quest rewarded", "rank")


@pytest.mark.parametrize(
    ("need", "newcomer", "changes"),
    [
        (HORDE, False, {"team": "horde"}),
        (negated(Need("team", 469)), False, {"team": "horde"}),
        (all_of([HORDE, KEY]), False, {"team": "horde", "items": (7, 7)}),
        (any_of([Need("rank", 6), Need("aura", 9)]), False, {"auras": (9,)}),
        (Need("level", 20, compare=">"), False, {"level": 21}),
        (Need("quest taken", 5), False, {"quests": (5,)}),
        (Need("rank", 6, compare="<="), True, {}),
        (negated(EVENT), None, {}),
        (any_of([EVENT, KEY]), None, {"items": (7, 7)}),
        (all_of([EVENT, Need("rank", 1)]), False, None),
        (all_of([HORDE, negated(HORDE)]), False, None),
        (DONE, False, None),
    ],
    ids=lambda value: str(value) if isinstance(value, Need) else "",
)
def test_a_need_is_met_where_commands_can(need, newcomer, changes):
    assert holds(need, NEW) is newcomer
    assert meeting(need, NEW, usual) == (None if changes is None else replace(NEW, **changes))


def test_a_quest_is_handed_in_only_where_that_is_possible():
    assert meeting(DONE, NEW, lambda test, who: True).rewarded == (5,)


@pytest.mark.parametrize(
    ("core", "rank", "words"),
    [
        ("vmangos", Condition(3, 51, (6, 1)), "Alliance and rank 6 or more"),
        ("mangos", Condition(3, 39, (6, 1)), "Alliance and rank 6 or more"),
        ("cmangos", Condition(3, 11, (10, 18)), "Alliance and rank 6 or more and rank 14 or less"),
        ("cmangos", Condition(3, 51, (6, 1)), "Alliance and a condition of type 51"),
        ("vmangos", Condition(3, 2, (7, 1), flags=1), "Alliance and not item 7"),
        (
            "vmangos",
            Condition(3, -1, (1, 2)),
            "Alliance and condition 1, which does not exist and Alliance",
        ),
    ],
)
def test_a_numbered_condition_is_read_in_its_core_s_numbering(core, rank, words):
    rows = {1: Condition(1, -1, (2, 3)), 2: Condition(2, 6, (469,)), 3: rank}
    assert str(numbered_condition(1, rows, get_core(core, VANILLA).schema)) == words


def test_mangos_zero_keeps_a_level_in_a_condition(tmp_path):
    conditions = table(
        "conditions",
        *(
            {"condition_entry": id, "type": type, "value1": first, "value2": second}
            for id, type, first, second in ((1, 15, 50, 1), (2, 2, 7, 1), (3, -1, 1, 2))
        ),
    )
    tables = load_sql(
        tmp_path, teleport(status_failed_mangos_string_id=0, condition_id=3) + conditions
    )
    row = tables.teleports[1]
    assert row.required_level == 50
    assert needs_of(row, tables, get_core("mangos", VANILLA)) == {"condition": Need("item", 7)}


def test_the_core_that_is_given_decides_how_the_tables_are_read(tmp_path):
    scripts = table("areatrigger_scripts", {"entry": 1, "ScriptName": "at_door"})
    paths = write_sql(tmp_path, teleport(required_level=0) + scripts)
    loaded = {core: load_tables(paths, build=WRATH, core=core) for core in (None, "TrinityCore")}
    assert [(t.core, list(t.scripts)) for t in loaded.values()] == [
        ("mangos", []),
        ("trinitycore", [1]),
    ]


def test_trinitycore_s_conditions_and_closed_maps():
    tables = load_tables([str(shared("trinitycore/world-min.sql.gz"))], build=WRATH)
    assert (list(tables.closed), tables.guards) == ([650], {5309: Need("phase", 1)})
    assert tables.scripts[5703].condition == Need("aura", 71450)
    assert str(tables.scripts[5340].condition) == "Alliance or Horde"
    assert tables.teleports[5635].requirements == ()


@pytest.mark.parametrize(
    ("world", "patch", "level"),
    [("vmangos-2026", 2, 10), ("vmangos-2026", 1, 0), ("vmangos", 1, 10)],
)
def test_the_later_vmangos_ignores_levels_at_the_first_patches(world, patch, level):
    tables = load_tables([str(shared(f"{world}/world-min.sql.gz"))], build=VANILLA, patch=patch)
    assert tables.teleports[78].required_level == level


def test_the_later_vmangos_names_its_scripts_in_the_volumes(tmp_path):
    step = "INSERT INTO areatrigger_scripts (id, delay, command, comments) VALUES (1125, 4, 6, '');"
    sources = [str(shared("vmangos-2026/world-min.sql.gz")), *write_sql(tmp_path, step)]
    scripts = load_tables(sources, build=VANILLA).scripts
    assert (scripts[1125].cooldown, scripts[1125].delay, scripts[2187].delay) == (30, 4, 0)
    assert scripts[2786].name == "at_stormwind_gates"
