"""Each rule of content, and what a change does to quests, on a sound village."""

import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.dbc import write_maps, write_triggers
from tests.support.lint_content import BUILDS, spelled, village, write_content_data
from tests.support.lint_world import MAPS, VOLUMES, WORLDS, teleport
from wowprobe.linting.content import tables

KINDS = ["quests", "vendors", "trainers", "taxis"]
NO_WOLF = "DELETE FROM creature WHERE guid = 3;"
NO_MARSHAL = "DELETE FROM creature WHERE guid = 1;"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(sql="", change="", core="vmangos", **taxis):
        write_triggers(tmp_path, VOLUMES)
        write_maps(tmp_path, MAPS, BUILDS[core])
        write_content_data(tmp_path, BUILDS[core], **taxis)
        (tmp_path / "world.sql").write_text(village(core) + spelled(sql, core))
        (tmp_path / "change.sql").write_text(f"-- A change.\n{spelled(change, core)}\n")

    return write


@pytest.fixture
def lint(write):
    def lint(sql="", change="", core="vmangos", only=KINDS, **options):
        write(sql, change, core)
        options |= {"change": "change.sql"} if change else {}
        return wowprobe.lint(".", "world.sql", build=BUILDS[core], core=core, only=only, **options)

    return lint


def found(report):
    return sorted((f.rule, f.severity, *f.ids) for f in report.findings)


def quest(id, values):
    return f"UPDATE quest_template SET {values} WHERE {{id}} = {id};"


def link(id, values):
    return f"UPDATE {{links}} SET {values} WHERE {{id}} = {id};"


def creature(entry, values):
    return f"UPDATE creature_template SET {values} WHERE entry = {entry};"


@pytest.mark.parametrize("core", BUILDS)
def test_the_village_is_sound_and_all_of_it_is_checked(lint, core):
    report = lint(core=core, only=())
    assert (report.findings, report.notes) == ([], [])
    assert report.content == {"quests": 3, "vendors": 1, "trainers": 1, "taxis": 2}


@pytest.mark.parametrize("core", BUILDS)
def test_a_fault_of_each_kind_is_found_in_each_cores_tables(lint, core):
    faults = (
        NO_MARSHAL + "DELETE FROM creature WHERE guid IN (4, 8);"
        "DELETE FROM {ends} WHERE quest = 62; UPDATE npc_vendor SET entry = 31;"
        "UPDATE {lessons} SET {spell} = 999;"
    )
    assert found(
        lint(faults + link(2, "PrevQuestId = 62") + link(62, "NextQuestId = 9"), "", core)
    ) == [
        ("broken-chain", "error", 62, 9),
        ("circular-chain", "error", 2, 62),
        ("empty-lesson", "error", 40),
        ("no-giver", "warning", 1),
        ("no-source", "warning", 2),
        ("no-taker", "error", 62),
        ("no-wares", "error", 30),
        ("unreached-node", "warning", 2),
    ]


FAULTS = [
    ("UPDATE {starts} SET id = 99 WHERE quest = 1;", ("no-giver", "error", 1), "99 does not exist"),
    ("DELETE FROM {starts} WHERE quest = 1;", ("no-giver", "warning", 1), "Nothing gives Pelts"),
    (creature(10, "{flags} = 0"), ("no-giver", "warning", 1), "lacks the flag"),
    ("UPDATE {ends} SET id = 99 WHERE quest = 1;", ("no-taker", "error", 1), "Nobody can hand in"),
    (NO_WOLF, ("no-source", "warning", 1), "from Wolf (creature 20)"),
    (quest(1, "{item} = 799"), ("impossible-objective", "error", 1), "item 799"),
    ("UPDATE item_template SET maxcount = 2;", ("impossible-objective", "error", 1), "than 2"),
    ("UPDATE creature_loot_template SET {chance} = 0;", ("no-source", "error", 1), "chance is 0"),
    (
        "UPDATE creature_loot_template SET {chance} = 0;" + creature(20, "{script} = 'wolf'"),
        ("no-source", "warning", 1),
        "The C++ script `wolf`",
    ),
    (link(1, "PrevQuestId = 9"), ("broken-chain", "error", 1, 9), "the server ignores that"),
    (
        quest(1, "{races} = 1") + quest(2, "{races} = 2"),
        ("broken-chain", "error", 2, 1),
        "is for other races",
    ),
    (link(1, "PrevQuestId = 1"), ("circular-chain", "error", 1), "comes after itself"),
    (link(62, "NextQuestId = 1"), ("circular-chain", "error", 1, 62, 2), "nobody can take them"),
    (
        link(1, "ExclusiveGroup = -1") + link(2, "ExclusiveGroup = -1"),
        ("circular-chain", "error", 2),
        "exclusive group -1",
    ),
    (
        "UPDATE npc_vendor SET entry = 31;" + creature(30, "{flags} = {vendor} + {repairer}"),
        ("no-wares", "warning", 30),
        "so that it can repair",
    ),
    ("UPDATE npc_vendor SET incrtime = 60;", ("dropped-ware", "error", 30), "Bread (702)"),
    ("UPDATE npc_vendor SET item = 799;", ("dropped-ware", "error", 30), "no such item"),
    ("UPDATE npc_trainer SET entry = 41;", ("no-lessons", "error", 40), "no row gives it"),
    ("UPDATE npc_trainer SET spell = 901;", ("empty-lesson", "error", 40), "teaches it: 900"),
    ("DELETE FROM spell_template WHERE entry = 901;", ("empty-lesson", "error", 40), "spell 901"),
]


@pytest.mark.parametrize(("sql", "finding", "words"), FAULTS)
def test_a_fault_is_one_finding_that_names_its_cause(lint, sql, finding, words):
    report = lint(sql)
    assert found(report) == [finding]
    assert words in report.findings[0].message


SOUND = {
    "a spell summons the wolf": NO_WOLF
    + "INSERT INTO spell_template (entry, effect1, effectMiscValue1) VALUES (5, 28, 20);",
    "a vendor sells the pelt": NO_WOLF + "INSERT INTO npc_vendor VALUES (30, 701, 0, 0);",
    "the quest is out of use": "DELETE FROM {starts} WHERE quest = 62;"
    "DELETE FROM {ends} WHERE quest = 62;",
    "the giver comes with a later patch": creature(10, "patch = 11"),
    "another quest opens the circle": link(2, "PrevQuestId = 62") + link(1, "NextQuestId = 2"),
    "the empty vendor is not spawned": "UPDATE npc_vendor SET entry = 31;"
    "DELETE FROM creature WHERE guid = 5;",
}


@pytest.mark.parametrize("sql", SOUND.values(), ids=SOUND)
def test_what_only_looks_like_a_fault_is_none(lint, sql):
    assert found(lint(sql)) == []


def test_only_trinitycore_lets_no_other_quest_stand_in_for_the_previous_one(lint):
    sql = SOUND["another quest opens the circle"]
    assert found(lint(sql, core="azerothcore")) == []
    assert found(lint(sql, core="trinitycore")) == [("circular-chain", "error", 2, 62)]


def test_a_lesson_may_be_the_spell_itself_where_the_core_teaches_directly(lint):
    assert found(lint("UPDATE {lessons} SET {spell} = 901;", core="trinitycore")) == []


def test_a_node_that_no_path_leads_to_is_found(write):
    write(paths=[(1, 2)])
    assert found(wowprobe.lint(".", "world.sql")) == [("unreached-node", "warning", 1)]
    write(paths=[(8, 9)])
    assert [f.severity for f in wowprobe.lint(".", "world.sql").findings] == ["error"] * 2


def test_a_table_that_was_not_given_is_a_note_and_no_finding(lint):
    report = lint("DROP TABLE creature_loot_template;")
    assert report.findings == []
    assert "no rows of `creature_loot_template`" in report.notes[0]


def test_content_is_not_read_for_trigger_tables_or_a_portals_change(write, tmp_path, monkeypatch):
    write(change=teleport(1, "required_level = 12"))
    monkeypatch.delattr(tables.Reader, "_read")
    changes = wowprobe.lint(".", "world.sql", change="change.sql").changes
    assert [each.triggers for each in changes] == [(1,)]
    (tmp_path / "world.sql").write_text(WORLDS["vmangos"])
    report = wowprobe.lint(".", "world.sql")
    assert (report.findings, report.notes) == ([], [])
    assert report.summary().endswith("10 teleports, 1 inn, 1 explore quest.")


CHANGES = [
    (quest(62, "{money} = 50"), {62: "copper: 50 (was 0)"}),
    (quest(62, "EndText = 'Done'"), {62: "its row is edited"}),
    (quest(2, "{kills} = 9"), {2: "9 of Boar (creature 21) (was 5", 62: "comes after Boars (2)"}),
    ("UPDATE creature_loot_template SET {chance} = 4 WHERE item = 701;", {1: "4% (was 40%)"}),
    ("UPDATE creature SET position_x = 7 WHERE guid = 4;", {2: "Boar (creature 21) has moved"}),
    (NO_WOLF, {1: "is no longer spawned", 2: "no longer be done", 62: "no longer be done"}),
    ("UPDATE creature_loot_template SET {chance} = 4 WHERE item = 700;", {}),
]


@pytest.mark.parametrize(("change", "expected"), CHANGES)
def test_a_change_lists_the_quests_that_it_affects_and_no_others(lint, change, expected):
    messages = {each.ids[0]: each.message for each in lint(change=change).changes}
    assert messages.keys() == expected.keys()
    assert all(words in messages[id] for id, words in expected.items())


def test_what_a_change_takes_from_a_quest_is_an_error_and_old_faults_are_left_out(lint):
    report = lint("UPDATE npc_vendor SET incrtime = 60;", NO_WOLF)
    assert found(report) == [("no-source", "error", 1)]


def test_a_change_lists_what_it_does_to_npcs_and_what_it_mends(lint):
    change = "UPDATE npc_vendor SET incrtime = 0; UPDATE item_template SET BuyPrice = 30;"
    report = lint("UPDATE npc_vendor SET incrtime = 60;", change, only="vendors")
    assert "Bread (702), copper: 30 (was 25)" in report.changes[0].message
    assert [each.rule for each in report.mended] == ["dropped-ware"]


def test_a_change_that_cannot_be_followed_does_not_pass_in_silence(lint):
    report = lint(change="UPDATE creature SET id = NO_SUCH_FUNCTION(id);", only=())
    assert found(report) == [("unchecked-change", "warning")]


def test_the_affected_quests_are_in_text_json_and_markdown(write, tmp_path):
    write(change=quest(62, "{title} = 'Look <b>'"))
    command = ("lint", "--data", ".", "--tables", "world.sql", "--change", "change.sql")
    text = run(*command, "--markdown", "out.md").out
    assert "change: Quest Look <b> (62): title: Look <b> (was Look around).  [change.sql:2]" in text
    markdown = (tmp_path / "out.md").read_text()
    assert "Quest Look" in markdown and "<b>" not in markdown.replace("\\<b\\>", "")
    (change,) = (each for each in run(*command, "--json").json()["changes"] if "kind" in each)
    assert (change["kind"], change["ids"], change["line"]) == ("quests", [62], 2)


def test_a_finding_of_content_is_allowed_by_its_id(lint):
    allow = [{"rule": "no-source", "id": id, "reason": "a script"} for id in (1, 2)]
    report = lint(NO_WOLF, allow=allow)
    assert (report.findings, len(report.allowed)) == ([], 1)
    assert report.notes == ["The config allows no-source for 2, but there is no such finding."]


def test_only_needs_no_game_data_and_refuses_an_unknown_kind(write):
    write(NO_WOLF)
    result = run("lint", "--tables", "world.sql", "--only", "quests", "--strict")
    assert result.code == 1 and "3 quests" in result.out
    result = run("lint", "--tables", "world.sql", "--only", "quest")
    assert result.code == 2 and "quests" in result.err


def test_only_does_not_pass_on_what_it_could_not_check(write):
    write()
    result = run("lint", "--tables", "world.sql", "--only", "taxis")
    assert result.code == 2 and "Nothing was checked. Taxis were not checked: --data" in result.err
    write("DELETE FROM quest_template;")
    result = run("lint", "--tables", "world.sql", "--only", "quests")
    assert result.code == 2 and "Quests were not checked: the tables have none." in result.err
    result = run("lint", "--tables", "world.sql", "--only", "quests", "--only", "vendors")
    assert result.code == 0 and "note: Quests were not checked" in result.err
