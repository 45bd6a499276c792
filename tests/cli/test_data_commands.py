"""`lint`, `triggers` and `dbc`."""

import math
from pathlib import Path

import pytest

from tests.support.cli import wowprobe
from tests.support.dbc import dbc_bytes, write_maps, write_triggers
from tests.support.sql import TELEPORTS
from wowprobe.triggers.volume import AreaTrigger

NO_EXIT = "DELETE FROM areatrigger_teleport WHERE id = 2;"
BOUNCE = "UPDATE areatrigger_teleport SET target_position_x = -90 WHERE id = 2;"


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    volumes = [(1, 0, -90, 200, 30, 5), (4, 0, -84, 200, 30, 0, 4, 4, 4), (3, 1, 50, 0, 0, 2)]
    write_triggers("dbc", [AreaTrigger(*row) for row in (*volumes, (2, 36, 0, 0, 0, 3))])
    write_maps("dbc", {0: ("Main Land", "world"), 1: ("Isle", "world"), 36: ("Mine", "dungeon")})
    Path("world.sql").write_text(TELEPORTS)
    Path("wowprobe.toml").write_text('data = "dbc"\ntables = "world.sql"\n')


def lint(change, *options, name="change.sql"):
    Path(name).write_text(change)
    return wowprobe("lint", "--tables", "world.sql", "--tables", name, *options)


def configure(text):
    with Path("wowprobe.toml").open("a") as file:
        file.write(text)


def test_lint_fails_on_an_error_and_with_strict_on_a_warning():
    runs = [lint("", "--strict"), lint(NO_EXIT), lint(NO_EXIT, "--strict"), lint(BOUNCE)]
    assert [run.code for run in runs] == [0, 0, 1, 1]
    assert "change.sql:1" in runs[3].out
    assert runs[3].out.splitlines()[-1].startswith("1 error, 0 warnings. Read vmangos")


def test_lint_json_is_one_document_in_the_agreed_shape():
    (finding,) = lint(f"\n{BOUNCE}", "--json").json()["findings"]
    message = finding.pop("message")
    assert finding == {
        "rule": "lands-in-trigger",
        "severity": "error",
        "triggers": [2, 1],
        "map": 0,
        "file": "change.sql",
        "line": 2,
    }
    assert all(words in message for words in ('"Mine - Exit"', "Main Land", "Move the landing"))


def test_a_name_from_the_tables_stays_text_in_every_format():
    change = BOUNCE.replace("SET", r"SET name = '100%\n::error::[red]" + "\x1b[2J',")
    annotation, _ = lint(change, "--format", "github", name="a,b.sql").out.splitlines()
    assert annotation.startswith("::error file=a%2Cb.sql,line=1,title=lands-in-trigger::The ")
    assert r"100%25%0A::error::[red]\x1b[2J" in annotation
    assert r"100%\n::error::[red]\x1b[2J" in lint(change).out


def test_an_allowed_finding_passes_and_is_listed_with_its_reason():
    configure('[[lint.allow]]\nRule = "No_Exit"\nmap = 36\nreason = "by a spell"\n')
    result = lint(NO_EXIT, "--strict", "--json")
    assert (result.code, result.json()["findings"]) == (0, [])
    assert result.json()["allowed"][0]["reason"] == "by a spell"


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('rule = "no-exit"', "reason"),
        ('rule = "no-exit"\nreason = " "', "say in `reason` why"),
        ('rule = "no-exti"\nreason = "x"', "Did you mean 'no-exit'?"),
    ],
)
def test_an_allowance_needs_a_known_rule_and_a_reason(entry, words):
    configure(f"[[lint.allow]]\n{entry}\n")
    result = lint("")
    assert (result.code, words in result.err, "wowprobe.toml" in result.err) == (2, True, True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("lint --build 12340", "belongs to build 5875"),
        ("lint --json --format github", "either"),
        ("lint --tables gone.sql --json", "gone.sql"),
        ("triggers at 0 1 2", "not a place"),
        ("triggers at 0 nan 2 3", "finite"),
        ("triggers at 0 1 2 3 --jsno", "no option --jsno"),
        ("triggers list --map mien", "Did you mean 'mine'?"),
        ("triggers show 77", "no trigger 77"),
        ("dbc show Spell", "no table 'Spell'"),
        ("dbc show Map --id 5", "no row with the id 5"),
    ],
)
def test_bad_input_is_one_message_and_exit_code_2(command, words):
    result = wowprobe(*command.split())
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert words in result.err


def test_lint_says_which_input_is_missing():
    Path("wowprobe.toml").unlink()
    assert "Give --data" in wowprobe("lint").err
    assert "Give --tables" in wowprobe("lint", "--data", "dbc").err


def test_triggers_are_listed_in_file_order_or_for_one_map():
    listed = wowprobe("triggers", "list", "--json").json()["triggers"]
    assert [(row["id"], row["effects"]) for row in listed[:2]] == [(1, ["teleport"]), (4, [])]
    _, row = wowprobe("triggers", "list", "--map", "MINE").out.splitlines()
    assert row.split()[0] == "2"
    assert "sphere of 3 yd  teleport  Mine - Exit" in row


@pytest.mark.parametrize(
    "place",
    [
        ["0", "-85.5", "200", "30"],
        ["main land", "-85.5,200,30"],
        ["--map", "0", "(-85.5, 200, 30)"],
    ],
)
def test_triggers_at_takes_a_point_as_people_type_it(place):
    inside = wowprobe("triggers", "at", *place, "--json").json()["triggers"]
    assert [row["id"] for row in inside] == [1, 4]


def test_triggers_at_names_the_nearest_when_none_holds_the_point():
    assert (
        '3 "Tower" at (50.0, 0.0, 0.0) in Isle (map 1), 8 yd'
        in wowprobe("triggers", "at", 1, 40, 0, 0).out
    )
    assert wowprobe("triggers", "at", 9, 0, 0, 0, "--json").json() == {
        "triggers": [],
        "nearest": None,
    }


def test_triggers_show_joins_the_volume_the_rows_and_the_findings():
    Path("world.sql").write_text(TELEPORTS + BOUNCE)
    facts = {
        line[:14].strip(): line[14:] for line in wowprobe("triggers", "show", 1).out.splitlines()
    }
    assert facts["volume"] == "sphere of 5 yd at (-90.0, 200.0, 30.0) in Main Land (map 0)"
    assert facts["teleport"].endswith("a dungeon map, facing 0.00  [world.sql:13]")
    assert (facts["needs"], facts["arrival"]) == ("level 10", '2 "Mine - Exit" lands inside')
    assert facts["overlaps"] == "4; in both, the client sends 1"
    assert facts["error"].startswith("lands-in-trigger: ")
    shown = wowprobe("triggers", "show", 1, "--json").json()
    assert (shown["teleport"]["target"]["x"], shown["overlaps"]) == (-14.57, [4])


def test_dbc_show_names_the_columns_that_it_knows():
    shown = wowprobe("dbc", "show", "map.DBC", "--id", 36, "--json").json()
    assert shown["rows"] == [{"id": 36, "directory": "Mine", "type": 1, "name": "Mine", "zone": 0}]


def test_dbc_show_guesses_the_kinds_of_any_other_table():
    rows = [[1, "Frost bolt", 0.1, -1, 1], [2, "Blink", -math.pi, 70000, 0]]
    Path("dbc/Spell.dbc").write_bytes(dbc_bytes(5, rows))
    shown = wowprobe("dbc", "show", "spell", "--json").json()
    assert list(shown["columns"].values()) == ["int", "text", "float", "int", "int"]
    lines = wowprobe("dbc", "show", "spell", "--limit", 1).out.splitlines()
    assert [line.split() for line in lines[1:]] == [["1", "Frost", "bolt", "0.1", "-1", "1"]]
