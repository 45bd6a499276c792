"""Rows in heaps give findings and work in proportion to their number."""

import pytest

import wowprobe
from tests.support.dbc import write_maps, write_triggers
from tests.support.lint_content import village
from tests.support.lint_world import MAPS, VOLUMES, WORLDS
from wowprobe.linting import instances, volumes
from wowprobe.serverdb import loot, objectives
from wowprobe.triggers.volume import AreaTrigger

IDS = range(100, 400)


@pytest.fixture
def lint(tmp_path):
    def lint(sql, more=(), **options):
        write_triggers(tmp_path, sorted([*VOLUMES, *more], key=lambda volume: volume.map))
        write_maps(tmp_path, MAPS)
        (tmp_path / "world.sql").write_text(sql)
        return wowprobe.lint(tmp_path, tmp_path / "world.sql", **options).findings

    return lint


@pytest.fixture
def at_most(monkeypatch):
    def limit(calls, owner, name):
        function, left = getattr(owner, name), iter(range(calls))

        def counted(*arguments):
            assert next(left, None) is not None, f"{name} is called over {calls} times"
            return function(*arguments)

        monkeypatch.setattr(owner, name, counted)

    return limit


def insert(table, rows):
    return f"INSERT INTO {table} VALUES {', '.join(map(str, rows))};"


def teleports(rows, core="vmangos"):
    columns = "target_map, target_position_x, target_position_y, target_position_z, required_level"
    return WORLDS[core] + insert(f"areatrigger_teleport (id, {columns})", rows)


HEAP = [AreaTrigger(id, 0, 4000, 4000, 80, 5) for id in IDS]


def test_teleports_in_one_place_are_one_finding(lint, at_most):
    at_most(10 * len(IDS), volumes, "overlap")
    (finding,) = lint(teleports((id, 369, id * 3, 500, 80, 0) for id in IDS), HEAP)
    assert (finding.rule, finding.triggers) == ("shadowed", (*IDS[1:], IDS[0]))
    assert "101, 102, 103 and 296 more overlap trigger 100" in finding.message


def test_a_landing_in_a_heap_names_a_few_of_its_volumes(lint, at_most):
    at_most(10 * len(IDS), AreaTrigger, "within")
    findings = lint(teleports((id, 0, 4000, 4000, 80, 0) for id in IDS), HEAP)
    assert len(findings) == len(IDS) and max(len(each.triggers) for each in findings) < 10


def test_an_entrance_is_compared_with_a_few_of_the_strictest(lint, at_most):
    at_most(10 * len(IDS), instances, "further_gates")
    doors = [AreaTrigger(id, 0, id * 20, 4000, 80, 5) for id in IDS]
    rows = ((id, 36, 500, 500, 80, 10 + id % 40) for id in IDS)
    findings = lint(teleports(rows, "cmangos"), doors)
    assert {each.triggers[1] for each in findings if each.rule == "stricter-entrance"} == {119}


def ladder(first, depth=7, width=6):
    """Pairs of ids: each of a rung with each of the next. The first and the last rung have one."""
    rungs = [[first], *(range(n * 1000, n * 1000 + width) for n in range(1, depth)), [9000]]
    return [(a, b) for n in range(depth) for a in rungs[n] for b in rungs[n + 1]]


def test_loot_references_that_branch_and_rejoin_are_followed_once(lint, at_most):
    at_most(2000, loot.Loot, "_outwards")
    sql = (
        "DROP TABLE creature_loot_template;"
        "CREATE TABLE creature_loot_template (entry int, item int, reference int, chance float);"
        "CREATE TABLE reference_loot_template (entry int, item int, reference int, chance float);"
        "INSERT INTO creature_loot_template VALUES (20, 0, 50, 50);"
    )
    rows = [*((a, 0, b, 50) for a, b in ladder(50)), (9000, 701, 0, 50)]
    sql += insert("reference_loot_template", rows) + "DELETE FROM creature WHERE id = 20;"
    (finding,) = lint(village("vmangos") + sql, only="quests")
    assert "from Wolf" in finding.message


def test_containers_within_containers_are_opened_once(lint, at_most):
    at_most(500, objectives.Objectives, "sources")
    pairs = ladder(701)
    sql = (
        "DELETE FROM creature_loot_template WHERE item = 701;"
        "CREATE TABLE item_loot_template (entry int, item int, chance float);"
        + insert("item_loot_template", ((b, a, 50) for a, b in pairs))
        + insert("item_template (entry, name)", {(b, "Box") for _, b in pairs})
    )
    assert [each.rule for each in lint(village("vmangos") + sql, only="quests")] == ["no-source"]


@pytest.mark.parametrize(
    "pairs", [ladder(30), [(30, 8000), *((n, n + 1) for n in range(8000, 9000))]]
)
def test_lists_of_wares_that_include_each_other_give_each_ware_once(lint, pairs):
    rows = [*((a, -b) for a, b in pairs), (9000, 799)]
    sql = village("vmangos") + insert("npc_vendor (entry, item)", rows)
    assert [each.ids for each in lint(sql, only="vendors")] == [(30,)]
