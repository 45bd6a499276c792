import subprocess
import sys

from tests.checks.vendors.test_vendors import RAKE, SCHEMAS, WORLD
from tests.support.realm import served

SCRIPT = """
import pytest
from wowprobe import expect

async def test_bots(bot, bots):
    (other,) = await bots(1, race="orc")
    assert (bot.me.level, other.me.race) == (1, "orc")

async def test_gate(probe):
    results = await probe(78, level=9, expect="refused")
    assert [result.case for result in results] == ["enter", "level-9"]

async def test_broken(probe):
    await probe(90005)

@pytest.mark.wow_server
async def test_needs_a_server(sweep):
    results = await sweep("vendors", "Grocer Gravel", cases="prices")
    assert [(r.case, r.allowed) for r in results] == [("list", "No rakes"), ("prices", None)]
    with pytest.raises(Exception, match="Only a sweep of quests takes --play"):
        await sweep("vendors", play=True)

@pytest.mark.wow_only(12340)
def test_of_another_build():
    raise KeyError

async def test_unmet(bot):
    await expect(bot, timeout=0).to_have(level=2)

async def test_forgetful(bot):
    expect(bot).to_have(level=2)

async def test_vendors_in_the_sandbox(sweep):
    await sweep("vendors")
"""


def run_pytest(folder, script, *options):
    (folder / "test_it.py").write_text(script)
    command = [sys.executable, "-m", "pytest", "-q", "--asyncio-mode=auto", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_the_fixtures_use_the_sandbox_and_a_failure_explains_itself(tmp_path):
    out = run_pytest(tmp_path, SCRIPT)
    assert "3 failed, 3 passed, 2 skipped" in out
    assert "An assertion checked nothing, as it lacks its `await`" in out
    kept = {path.parent.name.partition("-")[0]: path for path in tmp_path.rglob("*.jsonl")}
    assert sorted(kept) == ["test_broken", "test_forgetful", "test_unmet"]
    assert f"wowprobe replay {kept['test_unmet']} --html" in out
    assert "LoggedIn(character=" in out
    assert "A sweep of vendors needs a real server" in out
    assert "volume-drift" in out


def test_the_fixtures_use_a_named_server_and_leave_no_character(tmp_path, monkeypatch):
    monkeypatch.setenv("WOWPROBE_PASSWORD", "other")
    world = WORLD.format(*SCHEMAS["vmangos"], flag=4) + RAKE.format(0, 0, 0)
    (tmp_path / "world.sql").write_text(world)
    (tmp_path / "wowprobe.toml").write_text(
        'tables = "world.sql"\n[[sweep.allow]]\nkind = "vendors"\nid = 90002\nreason = "No rakes"'
    )
    with served(password="other") as realm:
        options = (f"--wow-server={realm.address}", "--wow-account=ci", "-k", "bots or server")
        assert "2 passed" in run_pytest(tmp_path, SCRIPT, *options)
    assert (sorted(realm.accounts), realm.characters) == (["CI1", "CI2"], {})


def test_a_traceback_shows_no_password(tmp_path, monkeypatch):
    monkeypatch.setenv("WOWPROBE_PASSWORD", "hunter2")
    script = """
def log_in(password, tables):
    raise KeyError

def test_it(_wow_inputs):
    log_in(_wow_inputs[0].password, "mysql://me:" + "hunter" + "3@nowhere/world")
"""
    out = run_pytest(tmp_path, script, "--tb=long", "--showlocals")
    assert "password = '***', tables = 'mysql://me:***@nowhere/world'" in out
    assert "hunter2" not in out and "hunter3" not in out


def test_another_suite_loads_nothing_of_the_client(tmp_path):
    script = """
import sys

def test_modules():
    ours = {name for name in sys.modules if name.startswith("wowprobe")}
    assert ours == {"wowprobe", "wowprobe.pytest_plugin"}
    assert not {"construct", "numpy", "structlog"} & set(sys.modules)
"""
    assert "1 passed" in run_pytest(tmp_path, script)
