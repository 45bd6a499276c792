"""The scripts in examples/ that the sandbox can serve, on the leaping clock and in every build."""

import inspect
import runpy
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path

import pytest

from tests.support.realm import ALL_BUILDS, join

EXAMPLES = Path(__file__).parents[1] / "examples"
SCRIPTS = [runpy.run_path(str(path)) for path in sorted(EXAMPLES.glob("test_*.py"))]
OFFLINE = {
    name: test
    for script in SCRIPTS
    for name, test in script.items()
    if name.startswith("test_") and "pytestmark" not in script
}


def test_some_examples_need_no_server():
    assert len(OFFLINE) >= 3


@ALL_BUILDS
@pytest.mark.parametrize("name", OFFLINE)
async def test_an_example_passes_on_the_sandbox(realm, name):
    async with AsyncExitStack() as stack:
        accounts = (f"bot{number}" for number in count(1))

        async def bots(many):
            return [
                await stack.enter_async_context(join(realm, next(accounts))) for _ in range(many)
            ]

        wants_one = "bot" in inspect.signature(OFFLINE[name]).parameters
        await OFFLINE[name]((await bots(1))[0] if wants_one else bots)
