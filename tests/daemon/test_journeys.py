"""The actions that take a bot far, as lines of the shell and as requests to the API."""

import aiohttp
import pytest

from tests.support.cores import on_cores
from tests.support.journeys import WALL, X, Y, build_airfield, plan, show_ferry, write_ferry_path
from tests.support.navmesh import write_mesh
from tests.support.script import Script
from wowprobe import ActionError
from wowprobe.automation.rulebook import RuleBook
from wowprobe.automation.runner import RuleRunner
from wowprobe.cli.shell_lines import Lines
from wowprobe.daemon.api import serving
from wowprobe.protocol.address import Address

pytestmark = on_cores("azerothcore")  # its boats need no tables


@pytest.fixture
async def running(realm, daemon, tmp_path):
    write_mesh(tmp_path, 0, plan(WALL))
    build_airfield(realm, tmp_path)
    write_ferry_path(realm, tmp_path)
    async with daemon("gm", build=12340) as running:
        await running.next("online")
        yield running


@pytest.fixture
def bot(running):
    return running.fleet.keepers["gm"].bot


@pytest.fixture(params=["shell", "api"])
async def do(request, running, bot):
    """Runs a line. The API's 409 is raised as the shell raises it."""

    async def post(line):
        async with http.post("/v1/bots/gm/actions", json=line) as response:
            reply = await response.json()
        if response.status == 409:
            raise ActionError(reply["error"])
        assert response.status == 200
        assert line.startswith(".") or reply["event"] == "arrived"

    if request.param == "shell":
        yield Lines(bot, RuleRunner(bot, RuleBook(), explain=False), None).run
        return
    async with serving(running.fleet, Address("127.0.0.1", 0), "t0ken") as address:
        headers = {"Authorization": "Bearer t0ken"}
        async with aiohttp.ClientSession(f"http://{address}", headers=headers) as http:
            yield post


async def test_travel_ends_at_its_goal_or_says_why_it_cannot(bot, do):
    await do(f"travel {X + 20} {Y} on 0")
    assert bot.position.point[:2] == pytest.approx((X + 20, Y), abs=0.01)
    with pytest.raises(ActionError, match="The way ends at"):
        await do(f"travel {X + 60} {Y}")


async def test_fly_ends_at_the_node(bot, do):
    await do(".modify money 1000")
    await do(".cheat taxi on")
    await do("fly High Hill")
    assert bot.position.point[:2] == pytest.approx((X, Y + 320), abs=0.01)
    assert (bot.me.money, bot.taxis.is_on_taxi) == (900, False)


async def test_ride_ends_at_the_far_stop(realm, bot, do, traffic, monkeypatch):
    show_ferry(Script(realm, bot, traffic, monkeypatch))
    await bot.barrier()
    await do("ride 0")
    assert bot.position.point[:2] == pytest.approx((X + 400, Y + 10), abs=0.01)
