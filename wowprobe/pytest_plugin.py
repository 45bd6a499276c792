"""Fixtures and markers. The rest of wowprobe loads only when a test uses one."""

import os
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.players import Players
    from wowprobe.checks.testbed import Facts, Testbed
    from wowprobe.client.bot import Bot
    from wowprobe.client.route_tables import RouteTables
    from wowprobe.config.settings import Settings
    from wowprobe.position import Position

try:
    from pytest_asyncio import fixture as _async_fixture
except ImportError:

    def _async_fixture(function: Callable[..., Any]) -> Any:  # type: ignore[no-redef]
        @pytest.fixture(name=function.__name__)
        def missing() -> None:
            pytest.fail("wowprobe's fixtures need pytest-asyncio. Install it.", pytrace=False)

        return missing


_ACCOUNT, _ACCOUNTS_PER_WORKER = "probe", 10
_KEEP_TRACES = pytest.StashKey[Callable[[], list[str]]]()
"""On a test that has bots, until it fails."""
_PASSWORD = pytest.StashKey[str | None]()
"""On the config, once the settings have been read."""
_ASKING_MARKERS = {
    "wow_only": "(*cores_or_builds, reason=None): skip on any other server",
    "wow_skip": "(*cores_or_builds, reason=None): skip on these servers",
    "wow_needs": "(creatures=, objects=, items=, quests=, spells=): skip on a world without them",
}
_OPTIONS = {
    "server": ("HOST[:PORT]", "the logon server; without it, tests use the sandbox"),
    "account": ("NAME", "use accounts NAME1, NAME2 and so on (default: probe)"),
    "build": ("BUILD", "5875, 8606 or 12340"),
    "data": ("PATH", "where AreaTrigger.dbc is"),
    "tables": ("PATH_OR_URL", "the server's tables; repeats"),
    "config": ("FILE", "settings in TOML (default: wowprobe.toml)"),
    "recordings": ("FOLDER", "for the traffic of failed tests (default: wowprobe-recordings)"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("wowprobe")
    for name, (metavar, text) in _OPTIONS.items():
        action = "append" if name == "tables" else "store"
        group.addoption(f"--wow-{name}", metavar=metavar, help=text, action=action)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "wow_server: needs a real server, named by --wow-server")
    for name, text in _ASKING_MARKERS.items():
        config.addinivalue_line("markers", name + text)


def pytest_itemcollected(item: pytest.Item) -> None:
    """The testbed judges these markers, also for a test that does not use it."""
    names = getattr(item, "fixturenames", None)
    is_marked = any(marker.name in _ASKING_MARKERS for marker in item.iter_markers())
    if is_marked and names is not None and "_wow_testbed" not in names:
        names.append("_wow_testbed")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("wow_server") and not item.config.getoption("wow_server"):
        pytest.skip("needs a real server: give --wow-server")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """At a test's first failure: a failed call's events then end there, before the clean-up."""
    report = (yield).get_result()
    if report.failed and _PASSWORD in item.config.stash:
        _conceal(report.longrepr, item.config.stash[_PASSWORD])
    if _KEEP_TRACES not in item.stash or not (report.failed or report.when == "teardown"):
        return
    keep = item.stash[_KEEP_TRACES]
    del item.stash[_KEEP_TRACES]  # a test outlives its run, and its traffic should not
    if report.failed and (lines := keep()):
        report.sections.append(("wowprobe", "\n".join(lines)))


def _conceal(failure: object, password: str | None) -> None:
    """pytest prints the arguments of a traceback's frames, and with -l their variables."""
    from wowprobe.text import without_passwords

    def clean(value: object) -> str:
        text = without_passwords(str(value))
        return text.replace(repr(password), "'***'") if password else text

    for traceback, *_ in getattr(failure, "chain", ()):
        for entry in traceback.reprentries:
            if given := getattr(entry, "reprfuncargs", None):
                given.args = [(name, clean(value)) for name, value in given.args]
            if variables := getattr(entry, "reprlocals", None):
                variables.lines = list(map(clean, variables.lines))


@pytest.fixture(scope="session")
def _wow_inputs(pytestconfig: pytest.Config) -> "tuple[Settings, Inputs]":
    from wowprobe.checks.inputs import Inputs
    from wowprobe.config.settings import load_settings
    from wowprobe.errors import WowprobeError
    from wowprobe.serverdb.portals import PORTALS

    flags = {name: pytestconfig.getoption(f"wow_{name}") for name in _OPTIONS}
    config, _ = flags.pop("config"), flags.pop("recordings")
    try:
        settings = load_settings(config and Path(config), **flags)
        pytestconfig.stash[_PASSWORD] = settings.password
        inputs = Inputs.from_settings(settings)
        if not flags["server"]:
            inputs.tables(PORTALS)  # the sandbox serves them, and a fault is reported once
        return settings, inputs
    except WowprobeError as error:
        problem = str(error)
    pytest.fail(f"wowprobe: {problem}", pytrace=False)


@pytest.fixture(scope="session")
def _wow_facts() -> "Facts":
    from wowprobe.checks.testbed import Facts

    return Facts()


@pytest.fixture(scope="session")
def _wow_tables(_wow_inputs: "tuple[Settings, Inputs]") -> "RouteTables | None":
    """For the bots' journeys. They are read at the first one."""
    from wowprobe.client.route_tables import RouteTables

    return RouteTables.from_settings(_wow_inputs[0])


@_async_fixture
async def _wow_testbed(
    request: pytest.FixtureRequest,
    pytestconfig: pytest.Config,
    _wow_inputs: "tuple[Settings, Inputs]",
    _wow_facts: "Facts",
    _wow_tables: "RouteTables | None",
) -> "AsyncIterator[Testbed]":
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.testbed import Testbed
    from wowprobe.checks.traces import folder_name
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
        worker = _worker(pytestconfig)
        testbed = Testbed(
            stack,
            access,
            settings.account or _ACCOUNT,
            inputs,
            1 + (worker or 0) * _ACCOUNTS_PER_WORKER,
            allow=settings.known_faults,
            is_sandbox=is_sandbox,
            most=None if worker is None or is_sandbox else _ACCOUNTS_PER_WORKER,
            facts=_wow_facts,
            tables=_wow_tables,
            recordings=_recordings(pytestconfig) / folder_name(request.node.nodeid),
        )
        request.node.stash[_KEEP_TRACES] = lambda: testbed.keep_traces(settings.data)
        await _heed_markers(request.node, testbed)
        yield testbed
    has_failed = _KEEP_TRACES not in request.node.stash
    if not has_failed and (lines := ", ".join(testbed.never_run())):
        text = f"An assertion checked nothing, as it lacks its `await` or `async with`: {lines}"
        pytest.fail(text, pytrace=False)


def _recordings(config: pytest.Config) -> Path:
    """From where pytest was started, also if a test changes the working folder."""
    folder = config.getoption("wow_recordings") or "wowprobe-recordings"
    return config.invocation_params.dir / os.path.expanduser(folder)  # noqa: PTH111 (it never raises)


def _worker(config: pytest.Config) -> int | None:
    """Its number under pytest-xdist."""
    name = getattr(config, "workerinput", {}).get("workerid")
    return None if name is None else int(name.removeprefix("gw"))


async def _heed_markers(item: pytest.Item, testbed: "Testbed") -> None:
    from wowprobe.checks.markers import why_skipped
    from wowprobe.errors import WowprobeError

    try:
        for marker in item.iter_markers():
            if marker.name in _ASKING_MARKERS and (
                reason := await why_skipped(testbed, marker.name, marker.args, marker.kwargs)
            ):
                # pytest would name this file as the place of the skip.
                raise pytest.skip.Exception(reason, _use_item_location=True)
        return
    except WowprobeError as error:
        problem = str(error)
    pytest.fail(f"wowprobe: {problem}", pytrace=False)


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


@pytest.fixture
def place(pytestconfig: pytest.Config, _wow_inputs: "tuple[Settings, Inputs]") -> "Position":
    """A level, empty spot, out of sight of the tests that run at the same time."""
    from wowprobe.checks.players import lonely_place

    return lonely_place(_wow_inputs[0].account or _ACCOUNT, _worker(pytestconfig) or 0)


@pytest.fixture
def _wow_players(_wow_testbed: "Testbed", place: "Position") -> "Players":
    from wowprobe.checks.players import Players

    return Players(_wow_testbed, place)


@pytest.fixture
def player(_wow_players: "Players") -> Any:
    """`mage = await player("gnome mage", level=10)`: a new character, at `place` or `at=`."""
    return _wow_players.player


@pytest.fixture
def party(_wow_players: "Players") -> Any:
    """`tank, healer = await party("warrior", "priest", level=10)`, or `await party(5)`."""
    return _wow_players.party


@pytest.fixture
def raid(_wow_players: "Players") -> Any:
    """As `party`, with up to 40 members, of level 10 unless told."""
    return _wow_players.raid


@pytest.fixture
def relog(_wow_testbed: "Testbed") -> Any:
    """`bot = await relog(bot)`: the same character, after a logout and a login."""
    return _wow_testbed.relog
