import pytest

from tests.support.shared import shared
from tests.support.sql import BASE, TELEPORTS, load_sql
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.protocol.builds import VANILLA, WRATH
from wowprobe.serverdb import load_tables
from wowprobe.triggers.volume import AreaTrigger


def table(name, *rows):
    """A whole table, from rows as dicts."""
    columns = [f"`{k}` {'text' if isinstance(v, str) else 'float'}" for k, v in rows[0].items()]
    values = ", ".join(f"({', '.join(map(repr, row.values()))})" for row in rows)
    return f"CREATE TABLE {name} ({', '.join(columns)}); INSERT INTO {name} VALUES {values};\n"


def teleport(**columns):
    target = {f"target_position_{axis}": 1 for axis in "xyz"}
    return table("areatrigger_teleport", {"ID": 1, "target_map": 36, **target, **columns})


def volumes(*rows):
    return table(
        "areatrigger_template",
        *(
            {"id": i, "build": b, "map_id": 0, "x": 1, "y": 2, "z": 3, "radius": r}
            for i, b, r in rows
        ),
    )


@pytest.mark.parametrize(
    ("columns", "core"),
    [
        ({"patch": 0}, "vmangos"),
        ({"required_level": 0, "condition_id": 0}, "cmangos"),
        ({"status_failed_mangos_string_id": 0, "condition_id": 0}, "mangos"),
        ({"required_level": 0, "heroic_key": 0}, "mangos"),
        ({"VerifiedBuild": 0}, "trinitycore"),
        ({}, None),
    ],
)
def test_the_core_is_told_from_its_columns(tmp_path, columns, core):
    assert load_sql(tmp_path, teleport(**columns)).core == core


@pytest.mark.parametrize(
    ("patch", "level", "ids"),
    [(0, 10, [3, 9]), (4, 40, [3, 9]), (7, 40, [3, 5, 9]), (None, 55, [3, 5, 9])],
)
def test_vmangos_takes_the_highest_patch_not_above_its_own(tmp_path, patch, level, ids):
    change = """
        INSERT INTO areatrigger_teleport (id, patch, required_level) VALUES (1, 8, 55), (1, 4, 40);
        ALTER TABLE areatrigger_tavern ADD patch_min int NOT NULL;
        INSERT INTO areatrigger_tavern VALUES (5, 'late', 7);"""
    tables = load_sql(tmp_path, BASE, change, patch=patch)
    assert (tables.teleports[1].required_level, list(tables.inns)) == (level, ids)


def test_a_patch_that_vmangos_lacks_is_refused(tmp_path):
    with pytest.raises(InputError, match="from 0"):
        load_sql(tmp_path, BASE, patch=112)


def test_vmangos_takes_the_newest_volume_of_its_build_and_drops_rows_with_none(tmp_path):
    rows = volumes((1, 4222, 5), (1, 5875, 6), (1, 6005, 7), (2, 6005, 5), (3, 0, 1))
    tables = load_sql(tmp_path, BASE + rows)
    assert tables.volumes[1] == AreaTrigger(1, 0, 1, 2, 3, 6)
    assert [(d.row.trigger, d.cause) for d in tables.dropped] == [
        (2, "no-volume"),
        (9, "no-volume"),
    ]
    assert (list(tables.teleports), list(tables.inns)) == ([1, 3], [3])


def test_one_volume_from_a_migration_drops_no_other_row(tmp_path):
    added = "INSERT INTO areatrigger_template (id, map_id, x, y, z) VALUES (50, 0, 1, 2, 3);"
    tables = load_sql(tmp_path, BASE, added)
    assert (list(tables.volumes), tables.dropped) == ([50], ())


def test_a_teleport_to_a_map_of_a_later_patch_or_to_no_point_is_dropped(tmp_path):
    maps = table(
        "map_template",
        *(
            {"Entry": id, "patch": p, "MapType": t}
            for id, p, t in [(0, 0, 0), (1, 0, 0), (36, 5, 2)]
        ),
    )
    zero = "UPDATE areatrigger_teleport SET target_position_x = 0, target_position_y = 0,"
    text = f"{TELEPORTS}{maps}{zero} target_position_z = 0 WHERE id = 3;"
    early, late = (load_sql(tmp_path, text, patch=patch) for patch in (4, 5))
    assert {d.row.trigger: d.cause for d in early.dropped} == {1: "unknown-map", 3: "no-target"}
    assert (list(late.teleports), late.maps[36].kind) == ([1, 2], "raid")


def test_a_battleground_entrance_needs_a_team(tmp_path):
    exit = {"bg_template": 2, "exit_map": 1} | {f"exit_position_{axis}": 4 for axis in "xyz"}
    rows = table(
        "areatrigger_bg_entrance", {"id": 7, "team": 67, **exit}, {"id": 8, "team": 1, **exit}
    )
    tables = load_sql(tmp_path, TELEPORTS + rows)
    assert (tables.battlegrounds[7].team, tables.battlegrounds[7].exit) == (
        "horde",
        Position(1, 4, 4, 4),
    )
    assert [dropped.row.trigger for dropped in tables.dropped] == [8]


def test_conditions_are_followed_and_a_missing_one_gates_nobody(tmp_path):
    rows = [(9, -1, 6, 7), (6, 15, 20, 1), (7, 2, 8, 1), (8, 6, 67, 0)]
    names = ("condition_entry", "type", "value1", "value2")
    conditions = table("conditions", *(dict(zip(names, row, strict=True)) for row in rows))
    gated = load_sql(tmp_path, teleport(required_condition=9) + conditions)
    assert sorted(gated.conditions) == [6, 7, 9]
    assert gated.teleports[1].condition == 9
    assert (
        load_sql(tmp_path, teleport(required_condition=99) + conditions).teleports[1].condition == 0
    )
    assert load_sql(tmp_path, teleport(required_condition=99)).teleports[1].condition == 99


def test_mangos_keeps_quests_and_scripts_among_other_things(tmp_path):
    tables = load_sql(
        tmp_path,
        teleport(required_level=5, heroic_key=30, heroic_key2=31)
        + table("quest_relations", *({"actor": n, "entry": n, "quest": 62} for n in range(3)))
        + table("script_binding", *({"type": n, "bind": n, "ScriptName": "at"} for n in range(5))),
    )
    assert (tables.quests[2].quest, list(tables.quests), list(tables.scripts)) == (62, [2], [3])
    assert list(map(str, tables.teleports[1].requirements)) == ["item 30 or 31 (heroic)"]


def test_trinitycore_gates_a_portal_by_the_map_that_it_leads_to(tmp_path):
    gates = ({"mapId": 36, "difficulty": n, "level_min": 10 + n, "quest_done_H": 9} for n in (0, 1))
    text = teleport(VerifiedBuild=0) + table("access_requirement", *gates)
    text += table("conditions", {"SourceEntry": 1})
    row = load_sql(tmp_path, text, build=WRATH).teleports[1]
    assert (row.required_level, list(map(str, row.requirements))) == (10, ["quest 9 (horde)"])


def test_azerothcore_has_gates_in_two_tables_and_inns_for_one_side(tmp_path):
    item = {"dungeon_access_id": 4, "requirement_type": 2, "requirement_id": 77, "faction": 2}
    tables = load_sql(
        tmp_path,
        teleport()
        + table(
            "dungeon_access_template", {"id": 4, "map_id": 36, "difficulty": 0, "min_level": 10}
        )
        + table("dungeon_access_requirements", item)
        + table("areatrigger_tavern", *({"id": n, "faction": n} for n in (0, 2, 4, 6))),
    )
    row = tables.teleports[1]
    assert (row.required_level, list(map(str, row.requirements))) == (10, ["item 77"])
    assert {id: inn.team for id, inn in tables.inns.items()} == {2: "alliance", 4: "horde", 6: None}


def test_the_reference_world_has_the_rows_that_its_server_loads():
    tables = load_tables([str(shared("vmangos/world-min.sql.gz"))], build=VANILLA)
    assert (len(tables.teleports), len(tables.inns), tables.quests[88].quest) == (116, 42, 62)
    assert tables.teleports[78].target == Position(36, -14.5732, -385.475, 62.4561, 1.5708)
    assert tables.teleports[78].required_level == 10
