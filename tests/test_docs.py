"""The manual's examples are run, its commands are parsed, and its links are followed."""

import ast
import asyncio
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.realm import join, served
from tests.support.shared import shared
from tests.support.surface import commands
from wowprobe.config.settings import load_settings
from wowprobe.config.suite import load_suite

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(*languages):
    """A parameter for each fenced block, named by its page and line."""
    for page in PAGES:
        text = page.read_text("utf-8")
        for block in re.finditer(rf"(?ms)^```(?:{'|'.join(languages)})\n(.*?)^```", text):
            yield pytest.param(
                block[1], id=f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}"
            )


def python_blocks(*, having=None, lacking=()):
    for block in blocks("python"):
        code = block.values[0]
        if (having is None or having in code) and not any(word in code for word in lacking):
            yield block


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with the files that the examples name."""
    (tmp_path / "data" / "dbc").mkdir(parents=True)
    (tmp_path / "data/dbc/AreaTrigger.dbc").write_bytes(wowprobe.Sandbox().world.trigger_dbc())
    zones = next(block.values[0] for block in blocks("toml") if "[[zones]]" in block.values[0])
    (tmp_path / "zones.toml").write_text(zones)
    (tmp_path / "run.jsonl").write_bytes((ROOT / "tests/formats/1/recording.jsonl").read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("text", list(blocks("toml")))
def test_toml_loads(text, tmp_path):
    path = tmp_path / "example.toml"
    path.write_text(text)
    if "[[zones]]" in text:
        assert wowprobe.load_rules(path).rules
    elif "[[probes]]" in text:
        assert load_suite(path)
    else:
        assert load_settings(path, {}) != load_settings(None, {})


def test_commands_have_the_options_that_are_shown():
    known = dict(commands())
    text = "".join(block.values[0] for block in blocks("sh", "console", "yaml", "ini"))
    lines = re.findall(
        r"(?m)(?:^|[ /])(wowprobe [a-z][^|#\n]*)", re.sub(r"\\?\n\s+(?=--)", " ", text)
    )
    assert len(lines) > 20
    for line in lines:
        (path,) = (path for path in known if f"{line} ".startswith(f"{path} "))
        assert known[path].make_context(path, shlex.split(line)[len(path.split()) :]).params


@pytest.mark.parametrize("code", list(python_blocks(lacking=("asyncio.run", "def test_"))))
async def test_a_snippet_runs_on_a_bot(code, realm, folder, clock):
    data = folder / "data"
    if "/srv/vmangos/data" in code:
        (data / "maps").mkdir()
        (data / "maps/0004832.map").write_bytes(
            shared("data/maps/5875-z1.3-0004832.map").read_bytes()
        )
    async with join(realm, data=data) as bot:
        plaza = wowprobe.load_zones("zones.toml")["plaza"]
        names = {"wowprobe": wowprobe, "bot": bot, "plaza": plaza, "town": plaza}
        names |= {"xs": np.zeros(2), "ys": np.zeros(2), "points": np.zeros((2, 3))}
        names["some_point"] = bot.position
        source = code.replace("/srv/vmangos/data", data.as_posix())
        source += "\nawait scenario(bot)" * ("def scenario" in code)
        running = eval(compile(source, "manual", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if inspect.iscoroutine(running):
            task = asyncio.create_task(running)
            await asyncio.wait([task], timeout=100)  # some listen or walk for ever
            assert task.done() or re.search("async for|while True", code)
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled() or task.exception() is None, repr(task.exception())
        assert bot.online


@pytest.mark.parametrize("code", list(python_blocks(having="asyncio.run")))
def test_a_script_runs_on_the_sandbox(code, folder):
    with served(password="secret") as realm:
        source = code.replace("127.0.0.1:3724", realm.address)
        done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert (done.returncode, done.stderr, bool(done.stdout)) == (0, "", True)


@pytest.mark.parametrize("code", list(python_blocks(having="def test_")))
def test_tests_pass_on_the_sandbox(code, tmp_path):
    (tmp_path / "test_manual.py").write_text(code)
    command = [sys.executable, "-m", "pytest", "-q", "--asyncio-mode=auto"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{code.count('def test_')} passed" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_manual_shows_what_the_demo_prints():
    shown = next(block.values[0] for block in blocks("text") if "Old well" in block.values[0])
    result = run("demo")
    assert (result.code, result.err, result.out.count(" passed, ")) == (0, "", 1)
    assert " ".join(shown.split()) in " ".join(result.out.split())


def test_the_readmes_test_is_one_of_the_examples():
    shown = next(block.values[0] for block in blocks("py") if block.id.startswith("README"))
    assert shown in (ROOT / "examples/test_spells.py").read_text("utf-8")


def test_the_readme_lists_every_page():
    linked = re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8"))
    assert set(linked) == {page.name for page in ROOT.glob("docs/*.md")}
