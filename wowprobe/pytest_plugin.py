"""The `bot`, `bots`, `probe` and `sweep` fixtures. The rest loads only when a test uses one."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.testbed import Testbed
    from wowprobe.client.bot import Bot
    from wowprobe.config.settings import Settings

try:
    from pytest_asyncio import fixture as _async_fixture
except ImportError:

    def _async_fixture(function: Callable[..., Any]) -> Any:  # type: ignore[no-redef]
        @pytest.fixture(name=function.__name__)
        def missing() -> None:
            pytest.fail("wowprobe's fixtures need pytest-asyncio. Install it.", pytrace=False)

        return missing


_ACCOUNTS_PER_WORKER = 10
_OPTIONS = {
    "server": ("HOST[:PORT]", "the logon server; without it, tests use the sandbox"),
    "account": ("NAME", "use accounts NAME1, NAME2 and so on (default: probe)"),
    "build": ("BUILD", "5875, 8606 or 12340"),
    "data": ("PATH", "where AreaTrigger.dbc is"),
    "tables": ("PATH_OR_URL", "the server's tables; repeats"),
    "config": ("FILE", "settings in TOML (default: wowprobe.toml)"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("wowprobe")
    for name, (metavar, text) in _OPTIONS.items():
        action = "append" if name == "tables" else "store"
        group.addoption(f"--wow-{name}", metavar=metavar, help=text, action=action)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "wow_server: needs a real server, named by --wow-server")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("wow_server") and not item.config.getoption("wow_server"):
        pytest.skip("needs a real server: give --wow-server")


@pytest.fixture(scope="session")
def _wow_inputs(pytestconfig: pytest.Config) -> "tuple[Settings, Inputs]":
    from wowprobe.checks.inputs import Inputs
    from wowprobe.config.settings import load_settings
    from wowprobe.errors import WowprobeError
    from wowprobe.serverdb.portals import PORTALS

    flags = {name: pytestconfig.getoption(f"wow_{name}") for name in _OPTIONS}
    config = flags.pop("config")
    try:
        settings = load_settings(config and Path(config), **flags)
        inputs = Inputs.from_settings(settings)
        if not flags["server"]:
            inputs.tables(PORTALS)  # the sandbox serves them, and a fault is reported once
        return settings, inputs
    except WowprobeError as error:
        problem = str(error)
    pytest.fail(f"wowprobe: {problem}", pytrace=False)


@_async_fixture
async def _wow_testbed(
    pytestconfig: pytest.Config, _wow_inputs: "tuple[Settings, Inputs]"
) -> "AsyncIterator[Testbed]":
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.testbed import Testbed
    from wowprobe.client.temporary import Access
    from wowprobe.sandbox import Sandbox
    from wowprobe.serverdb.portals import PORTALS

    settings, inputs = _wow_inputs
    async with AsyncExitStack() as stack:
        is_sandbox = not pytestconfig.getoption("wow_server")
        if not is_sandbox:
            if not settings.password:
                pytest.fail("wowprobe: set WOWPROBE_PASSWORD for --wow-server.", pytrace=False)
            access = Access.from_settings(settings, settings.password)
        else:
            data, tables = inputs.data if inputs.triggers else None, inputs.tables(PORTALS) or ()
            realm = Sandbox(build=settings.build, data=data, tables=tables, core=settings.core)
            await stack.enter_async_context(realm)
            access = Access(realm.address, realm.password, settings.build, core=realm.core)
            inputs = Inputs.from_sandbox(realm, data)
        worker = getattr(pytestconfig, "workerinput", {}).get("workerid", "gw0")  # pytest-xdist
        first = 1 + int(worker.removeprefix("gw")) * _ACCOUNTS_PER_WORKER
        account, allow = settings.account or "probe", settings.known_faults
        yield Testbed(stack, access, account, inputs, first, allow=allow, is_sandbox=is_sandbox)


@_async_fixture
async def bot(_wow_testbed: "Testbed") -> "Bot":
    """A logged-in Bot with a new character, which is deleted afterwards."""
    return (await _wow_testbed.bots(1))[0]


@_async_fixture
async def bots(_wow_testbed: "Testbed") -> Any:
    """`a, b = await bots(2)`: more of them. Keywords, such as `race`, go to `wowprobe.login`."""
    return _wow_testbed.bots


@_async_fixture
async def probe(_wow_testbed: "Testbed") -> Any:
    """`await probe(542)`, or `await probe(78, level=9, expect="refused")`. Fails with the cause."""
    return _wow_testbed.probe


@_async_fixture
async def sweep(_wow_testbed: "Testbed") -> Any:
    """`await sweep("quests", 783)`, or `await sweep("vendors", zones=["Westfall"], bots=4)`."""
    return _wow_testbed.sweep
