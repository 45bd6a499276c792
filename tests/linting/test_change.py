"""Each rule of plausibility, and the list of changes, on SQL applied to a sound world."""

import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.dbc import write_triggers
from tests.support.lint_world import VOLUMES, WORLDS, condition, teleport, write_data
from tests.support.terrain import map_bytes, write_tile
from wowprobe.triggers.volume import AreaTrigger

TILE = map_bytes()


@pytest.fixture
def lint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tile(write_data(tmp_path), TILE)

    def lint(change, core="vmangos", before="", **options):
        (tmp_path / "world.sql").write_text(WORLDS[core] + before)
        (tmp_path / "change.sql").write_text(f"-- A change.\n{change}\n")
        return wowprobe.lint(".", "world.sql", change="change.sql", **options)

    return lint


def found(report):
    return [(f.rule, *f.triggers) for f in report.findings]


def add_conditions(*rows):
    values = ", ".join(map(str, rows))
    return f"INSERT INTO conditions (condition_entry, type, value1, value2) VALUES {values};"


def gate(id, *rows):
    return add_conditions(*rows) + teleport(id, f"required_condition = {rows[-1][0]}")


def land(id, x, y, z):
    values = zip("xyz", (x, y, z), strict=True)
    return teleport(id, ", ".join(f"target_position_{axis} = {value}" for axis, value in values))


def delete(table, ids):
    return f"DELETE FROM areatrigger_{table} WHERE id IN ({ids});"


@pytest.mark.parametrize("core", WORLDS)
def test_the_world_is_sound_before_any_change(lint, core):
    assert lint("", core).changes == []
    assert wowprobe.lint(".", "world.sql").findings == []


FAULTS = [
    (teleport(3, "required_condition = 99"), "missing-condition", 3, "lets everyone in"),
    (condition(10, "value2 = 9"), "missing-condition", 3, "9, which does not exist"),
    (
        add_conditions((11, 8, 62, 0)) + condition(10, "value2 = 11"),
        "missing-condition",
        3,
        "lower",
    ),
    (condition(3, "value2 = 0"), "missing-condition", 3, "the least count is 1"),
    (condition(1, "value1 = 0"), "missing-condition", 3, "names team 0"),
    (condition(3, "value1 = 7000"), "missing-item", 3, "item 7000"),
    (gate(3, (20, 8, 620, 0)), "missing-quest", 3, "quest 620"),
    ("UPDATE areatrigger_involvedrelation SET quest = 620;", "missing-quest", 30, "drops the row"),
    (condition(10, "value2 = 2"), "never-met", 3, "Alliance and Horde"),
    (gate(4, (20, 14, 4, 0), (21, -1, 2, 20)), "never-met", 4, "Horde and race dwarf"),
    (gate(1, (20, 15, 5, 2)), "never-met", 1, "level 10 or more and level 5 or less"),
    (condition(10, "type = -2, value2 = 2"), "always-met", 3, "Alliance or Horde"),
    (condition(10, "value1 = 2"), "wrong-team", 3, 'Horde and item 700 "Iron Key"'),
    (teleport(4, "required_condition = 1, name = 'Horde Exit'"), "wrong-team", 4, "its name"),
    ("UPDATE areatrigger_bg_entrance SET team = 67;", "wrong-team", 40, "only the Horde"),
    (teleport(4, "required_level = 61"), "level-above-cap", 4, "cap of 60"),
    (teleport(1, "message = 'Be level 15.'"), "level-message", 1, "needs level 10"),
    (teleport(1, "required_level = 0, message = 'Be level 10.'"), "level-message", 1, "no level"),
    (teleport(2, "required_level = 5"), "uneven-entrances", 2, "needs level 5"),
    (teleport(11, "required_level = 11"), "gated-exit", 11, "needs level 11"),
    (teleport("11, 12", "required_condition = 2"), "gated-exit", 11, "needs Horde"),
    (land(11, -9000, 900, 80), "far-exit", 11, "1,281 yd from"),
    (land(14, 5010, 0, 80), "far-exit", 14, "3,010 yd from"),
    ("UPDATE map_template SET ghost_entrance_x = 8000;", "far-ghost-entrance", 1, "16,000 yd"),
    (land(11, -80100, 0, 80), "off-the-world", 11, "outside the world"),
    (teleport(11, "target_orientation = 180"), "off-the-world", 11, "radians"),
    (land(11, -8010, 0, -800), "in-the-void", 11, "-500"),
    (teleport(3, "target_map = 0") + land(3, -8950, -130, 20), "under-terrain", 3, "z to 83.6"),
    (teleport(2, "patch = 11"), "unknown-patch", 2, "never loaded"),
    (teleport(3, "required_condition = 1"), "lost-gate", 3, 'no longer needs item 700 "Iron Key"'),
    (teleport("1, 2", "required_level = 0"), "lost-gate", 1, "no longer needs level 10"),
    (teleport("1, 2", "target_map = 369"), "lost-entrance", 1, "now leads to Tunnel"),
    (teleport(13, "patch = 12"), "lost-exit", 13, "out of Alliance Hall"),
    ("UPDATE map_template SET ghost_entrance_map = -1;", "lost-ghost-entrance", 1, "-8000.0"),
    ("UPDATE areatrigger_involvedrelation SET quest = 63;", "lost-quest", 30, "Look around"),
]
ALSO = {
    "under-terrain": ["lost-entrance"],
    "lost-gate": ["lost-gate"],
    "lost-exit": ["unknown-patch"],
}


@pytest.mark.parametrize(("sql", "rule", "id", "words"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_fault_is_found_once_and_at_the_line_that_made_it(lint, sql, rule, id, words):
    report = lint(sql)
    finding, *others = sorted(report.findings, key=lambda finding: finding.rule != rule)
    assert (finding.rule, finding.triggers[0], str(finding.origin)) == (rule, id, "change.sql:2")
    assert words in finding.message
    assert [other.rule for other in others] in ([], ALSO.get(rule))
    assert report.changes


@pytest.mark.parametrize(
    ("table", "ids", "expected"),
    [
        ("teleport", "1, 2", [("lost-entrance", 1, 2)]),
        ("teleport", "11, 12", [("no-exit", 1, 2)]),
        ("teleport", "13", [("lost-exit", 13)]),
        ("tavern", "20", [("lost-inn", 20)]),
        ("involvedrelation", "30", [("lost-quest", 30)]),
        ("bg_entrance", "41", [("lost-battleground", 41)]),
    ],
)
def test_a_deleted_row_is_missed_and_shown_where_it_stood(lint, table, ids, expected):
    report = lint(delete(table, ids))
    assert (found(report), report.findings[0].origin.file) == (expected, "world.sql")


HARMLESS = [
    (teleport("1, 2", "required_level = 15"), '1 "Mine, front" now needs level 15 (was 10).'),
    (land(11, -8020, 0, 80), "10 yd from where it did"),
    (teleport(11, "target_orientation = 3.14"), "by 180 degrees"),
    (teleport(1, "name = 'Pit'"), 'renamed from "Mine, front" to "Pit"'),
    (teleport(1, "message = 'Come back at 10th level.'"), "(was the stock text)"),
    (condition(3, "value1 = 701"), 'item 701 "Old Boot" (was Alliance and item 700 "Iron Key")'),
    (teleport(4, "required_condition = 4"), 'now needs quest 62 "Look around" handed in'),
    (gate(4, (20, 31, 1, 0), (21, 31, 2, 0), (22, -3, 21, 0), (23, -1, 20, 22)), "of type 31"),
    (gate(4, (20, 23, 700, 1), (21, -3, 3, 0), (22, -1, 20, 21)), "and not item 700"),
    (gate("11, 12", (20, 34, 1, 3)), "of type 34"),
    (delete("teleport", 2), "no longer teleports"),
    (delete("teleport", "3, 13"), "no longer teleports"),
    ("UPDATE areatrigger_tavern SET id = 21;", "no longer an inn"),
    ("UPDATE areatrigger_involvedrelation SET id = 31;", "no longer gives credit"),
    (delete("involvedrelation", 30) + "DELETE FROM quest_template WHERE entry = 62;", "no longer"),
    (delete("teleport", 3) + "INSERT INTO scripted_areatrigger VALUES (3, 'at_hall');", "longer"),
    ("UPDATE map_template SET player_limit = 10 WHERE entry = 36;", "holds 10 players (was 5)"),
    ("UPDATE map_template SET ghost_entrance_y = 100 WHERE entry = 36;", "leads ghosts to"),
    ("UPDATE areatrigger_bg_entrance SET exit_position_x = 915 WHERE id = 40;", "returns players"),
]


@pytest.mark.parametrize(("sql", "words"), HARMLESS, ids=[words for _, words in HARMLESS])
def test_a_harmless_edit_is_listed_and_raises_nothing(lint, sql, words):
    report = lint(sql)
    assert (found(report), report.exit_code(strict=True)) == ([], 0)
    assert words in report.changes[0].message


@pytest.mark.parametrize(
    "sql",
    [
        condition(10, "value1 = 3, value2 = 1"),
        gate("1, 2", (20, 15, 10, 1)) + teleport("1, 2", "required_level = 0"),
        "DELETE FROM areatrigger_tavern; INSERT INTO areatrigger_tavern VALUES (20, 'The Pick');",
    ],
)
def test_another_way_to_write_the_same_is_no_change(lint, sql):
    report = lint(sql)
    assert (report.findings, report.changes) == ([], [])


def test_an_old_fault_is_not_the_changes_even_if_its_row_is_touched(lint):
    fault = land(11, -8010, 0, -800)
    assert found(lint(teleport(11, "name = 'Pit'"), before=fault)) == []
    assert found(lint(land(11, -8010, 0, -900), before=fault)) == [("in-the-void", 11)]
    assert [f.rule for f in lint(land(11, -8010, 0, 80), before=fault).mended] == ["in-the-void"]


@pytest.mark.parametrize("z", [25, -60])
def test_a_landing_under_the_terrain_is_fine_near_a_volume_as_deep(lint, tmp_path, z):
    write_triggers(tmp_path, [AreaTrigger(50, 0, -8900, -130, z, 5), *VOLUMES])
    sql = teleport(3, "target_map = 0") + land(3, -8950, -130, 20)
    assert found(lint(sql)) == [("lost-entrance", 3)]


def test_a_landing_in_a_hillside_may_be_in_a_cave(lint, tmp_path):
    write_tile(tmp_path, map_bytes(lambda x, y: 83.5 + (x + 8950)))
    sql = teleport(3, "target_map = 0") + land(3, -8950, -130, 20)
    assert found(lint(sql)) == [("lost-entrance", 3)]


def test_what_waits_for_a_later_patch_is_no_fault(lint):
    sql = teleport(4, "required_level = 61") + "INSERT INTO areatrigger_teleport"
    sql += " VALUES (4, 5, 'Tunnel', '', 0, 0, 369, 10, 0, 80, 0);"
    report = lint(sql + "INSERT INTO areatrigger_involvedrelation VALUES (31, 63);", patch=4)
    assert (found(report), list(report.tables.quests)) == ([], [30])


def test_a_table_that_was_not_given_lacks_nothing(lint):
    sql = gate(4, (20, 2, 7000, 1)) + "INSERT INTO areatrigger_involvedrelation VALUES (31, 620);"
    assert found(lint(sql, before="DROP TABLE item_template; DELETE FROM quest_template;")) == []


def test_gates_are_not_compared_once_their_table_is_lost(lint):
    report = lint("DROP TABLE access_requirement;", "trinitycore")
    assert (found(report), report.changes) == ([("lost-table",)], [])


def test_on_cmangos_a_missing_condition_shuts_the_door(lint):
    report = lint(teleport(3, "condition_id = 99"), "cmangos")
    assert "lets nobody in" in report.findings[0].message
    assert report.tables.teleports[3].condition == 99


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (teleport(1, "required_level = 12"), [("stricter-entrance", 2, 1)]),
        (teleport(2, "required_quest_done = 62"), [("stricter-entrance", 1, 2)]),
        (teleport(2, "condition_id = 4"), []),
        (teleport(2, "required_quest_done = 62") + teleport(1, "condition_id = 4"), []),
        (teleport("1, 2", "required_item = 7000"), [("missing-item", 1, 2)]),
        ("DELETE FROM instance_template WHERE map = 36;", [("no-instance-row", 1, 2)]),
    ],
)
def test_cmangos_holds_every_entrance_to_the_strictest(lint, sql, expected):
    assert found(lint(sql, "cmangos")) == expected


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("UPDATE access_requirement SET item = 7000;", [("missing-item", 1, 2)]),
        ("UPDATE access_requirement SET item = 0;", [("lost-gate", 1), ("lost-gate", 2)]),
        ("INSERT INTO conditions VALUES (30, 4, 8, 620);", [("missing-quest", 4)]),
        ("INSERT INTO conditions VALUES (30, 3, 6, 67);", [("wrong-team", 3)]),
    ],
)
def test_trinitycores_gates_are_in_other_tables(lint, sql, expected):
    report = lint(sql, "trinitycore")
    assert found(report) == expected
    assert {finding.origin.file for finding in report.findings} == {"change.sql"}


def test_a_row_added_at_the_end_of_the_dbc_is_out_of_order(lint, tmp_path):
    write_triggers(tmp_path, [*VOLUMES, AreaTrigger(50, 0, 0, 0, 0, 5)])
    assert found(lint("")) == []
    assert found(wowprobe.lint(".", "world.sql")) == [("dbc-order", 50)]


def test_a_loss_can_be_allowed_and_the_allowance_is_not_stale_later(lint):
    allow = [{"rule": "lost-inn", "trigger": 20, "reason": "It burnt down"}]
    assert found(lint(delete("tavern", 20), allow=allow)) == []
    assert lint("", allow=allow).notes == []


def test_the_command_gives_json_markdown_and_annotations(lint, tmp_path):
    lint(teleport(4, "required_level = 61, name = '<b>[x](y) @all'"))
    command = ("lint", "--data", ".", "--tables", "world.sql", "--change", "change.sql")
    result = run(*command, "--json", "--strict", "--markdown", "comment.md")
    (change,) = result.json()["changes"]
    assert (result.code, change["triggers"], change["line"]) == (1, [4], 2)
    comment = (tmp_path / "comment.md").read_text()
    assert r'- 4 "\<b\>\[x\](y) `@all`" now needs level 61 (was none)' in comment
    assert "- **warning** `level-above-cap` (change.sql:2): " in comment
    lines = run(*command, "--format", "github").out.splitlines()
    assert lines[0].startswith("::warning file=change.sql,line=2,title=level-above-cap::4 ")
    assert lines[1].startswith("::notice file=change.sql,line=2,title=change::4 ")
    assert "change: 4 " in run(*command).out
    assert run(*command, "--markdown", "change.sql").code == 2
    assert run(*command, "--base", "world.sql").code == 2


def test_triggers_show_says_a_condition_in_words(lint):
    lint("")
    shown = run("triggers", "show", 3, "--data", ".", "--tables", "world.sql").out
    assert 'needs         Alliance and item 700 "Iron Key"  [condition 10, world.sql:' in shown


@pytest.mark.parametrize(("core", "gated"), [("trinitycore", False), ("vmangos", True)])
def test_a_teleport_within_a_map_shows_only_the_gates_that_apply(lint, core, gated):
    sql = teleport(12, "target_map = 36") + teleport(
        12, "required_level = 10" if gated else "id = 12"
    )
    lint("", core, before=sql)
    shown = run("triggers", "show", 12, "--data", ".", "--tables", "world.sql").out
    assert ("needs         level 10" in shown) == gated
