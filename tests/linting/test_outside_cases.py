"""Faults from bug reports, and faults planted in a real world."""

import gzip
import re
import shlex

import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.shared import shared

CASES = {
    "condition-mistyped": ("error", "missing-condition", 78),
    "dbc-row-appended": ("warning", "dbc-order", 9004),
    "exit-gated-above-entrance": ("warning", "gated-exit", 119),
    "explore-quest-missing": ("error", "missing-quest", 88),
    "gate-above-level-cap": ("warning", "level-above-cap", 78),
    "landing-in-the-void": ("error", "in-the-void", 119),
    "landing-off-the-world": ("error", "off-the-world", 542),
    "no-instance-row": ("error", "no-instance-row", 78),
}
PLANTED = {
    "F1": ["lost-entrance", "uneven-entrances"],
    "F2": ["lands-in-trigger"],
    "F3": ["lost-entrance"],
    "F4": ["level-above-cap"],
    "F5": ["level-message"],
    "F6": ["never-met"],
    "F7": ["always-met"],
    "F8": ["lost-table"],  # It repeats another row's values, which the table's key forbids.
    "F9": [],
    "F10": ["missing-quest"],
    "F11": ["unknown-patch"],
    "F12": ["lost-inn"],
    "F13": ["lost-quest"],
    "F14": ["under-terrain", "far-exit"],
    "F15": ["far-exit"],
    "F16": ["wrong-team"],
    "F17": ["lost-ghost-entrance"],
}


@pytest.mark.parametrize("case", CASES)
def test_a_reported_fault_is_the_one_finding(case, monkeypatch):
    folder = shared(f"cases/{case}")
    monkeypatch.chdir(folder)
    command = (folder / "case.md").read_text().splitlines()[0]
    result = run(*shlex.split(command)[2:], "--json")
    found = [(f["severity"], f["rule"], f["triggers"][0]) for f in result.json()["findings"]]
    assert (result.code, found) == (1, [CASES[case]])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """The reference world's tables that the faults bear on, as the whole is slow to read."""
    dump = gzip.decompress(shared("vmangos/world-min.sql.gz").read_bytes()).decode()
    tables = r"areatrigger_(?!template)\w+|conditions|(?:map|item|quest)_template"
    path = tmp_path_factory.mktemp("world") / "world.sql"
    path.write_text(
        "".join(re.findall(rf"(?ms)^(?:CREATE TABLE|INSERT INTO) `(?:{tables})`.*?;\n", dump))
    )
    return path


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_found_or_plain_to_see(fault, world, tmp_path):
    planted = shared("cases/planted-faults.sql").read_text()
    (tmp_path / "change.sql").write_text(re.search(rf"-- {fault} .*\n(.*)", planted)[1])
    report = wowprobe.lint(shared("data/dbc/5875"), world, change=tmp_path / "change.sql")
    assert [finding.rule for finding in report.findings] == PLANTED[fault]
    if not PLANTED[fault]:
        assert '"Ruined Pelt" (was item 9173 "Goblin Transponder")' in report.changes[0].message
