"""The tests in examples/ that the sandbox can serve, on the leaping clock and in every build."""

import inspect
import re
import runpy
from contextlib import AsyncExitStack
from itertools import cycle
from pathlib import Path

import pytest

from tests.support.fixtures import plugin_fixtures

FILES = sorted((Path(__file__).parents[1] / "examples").rglob("test_*.py"))
SCRIPTS = [runpy.run_path(str(path)) for path in FILES]
OFFLINE = {
    name: test
    for script in SCRIPTS
    for name, test in script.items()
    if name.startswith("test_") and "pytestmark" not in script and not hasattr(test, "pytestmark")
}


def test_some_examples_need_no_server():
    assert len(OFFLINE) >= 8


def test_no_example_sleeps():
    assert [path.name for path in FILES if re.search(r"sleep\(|\.stay\(", path.read_text())] == []


@pytest.mark.parametrize(("name", "build"), list(zip(OFFLINE, cycle([5875, 8606, 12340]))))
async def test_an_example_passes_on_the_sandbox(realm, name):
    async with AsyncExitStack() as stack:
        fixtures, test = plugin_fixtures(stack, realm), OFFLINE[name]
        wanted = inspect.signature(test).parameters
        if "bot" in wanted:
            [fixtures["bot"]] = await fixtures["bots"](1)
        await test(**{name: fixtures[name] for name in wanted})
