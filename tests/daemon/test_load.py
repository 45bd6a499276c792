import asyncio
from itertools import combinations

import pytest

import wowprobe
from tests.support.dbc import write_triggers
from tests.support.journeys import WALL, X, middle, plan
from tests.support.navmesh import write_mesh
from wowprobe.automation.verbs import Travel
from wowprobe.client.dial import MAX_HANDSHAKES
from wowprobe.client.temporary import Access, numbered
from wowprobe.daemon.load import Load
from wowprobe.daemon.scenario import commute, load_scenario, spread_out, walk_about
from wowprobe.daemon.tally import Limit, Tally
from wowprobe.sandbox.logon import LogonConnection


async def load(realm, bots, scenario=walk_about, rate=10, duration=5, password="sandbox"):
    test = Load(
        Access(realm.address, password), numbered("gm", bots), scenario, data=realm.triggers
    )
    await test.run(rate, duration)
    assert len(asyncio.all_tasks()) == 1
    return test.report()


async def test_the_duration_starts_once_all_are_in(realm):
    report = await load(realm, 6, rate=0.5)
    assert (report["peak_online"], report["errors"], report["milliseconds"]["login"]["count"]) == (
        6,
        0,
        6,
    )
    assert 10 < report["ramp_seconds"] < 12
    assert report["held_seconds"] == pytest.approx(5, abs=0.1)
    assert 0 < report["milliseconds"]["round_trip"]["p50"] <= 101
    assert report["milliseconds"]["tick_lateness"]["count"] >= 45
    assert realm.players == {}


async def test_portals_are_timed_and_errors_are_counted_by_cause(realm):
    async def scenario(bot):
        await bot.command(".go xyz 8788 969.8 30.2 1")
        await bot.walk_to(8799, 969.8, 30.2)
        if realm.players[bot.me.guid].account.name == "GM2":
            realm.players[bot.me.guid].connection.close()
            await bot.stay(1)
        raise KeyError("mine")

    report = await load(realm, 3, scenario)
    assert report["milliseconds"]["portal"]["count"] == 3
    assert [(cause[:26], n) for cause, n in report["errors_by_cause"].items()] == [
        ("scenario: KeyError: 'mine'", 2),
        ("session: DisconnectedError", 1),
    ]


async def test_handshakes_in_flight_stay_under_the_backlog(realm, monkeypatch):
    open_now, usual = [], LogonConnection._challenge

    def challenge(connection, request):
        open_now.append(
            sum(isinstance(t.get_protocol(), LogonConnection) for t in realm.transports)
        )
        realm.loop.call_later(0.5, usual, connection, request)

    monkeypatch.setattr(LogonConnection, "_challenge", challenge)
    assert (await load(realm, 20, rate=1000, duration=0))["peak_online"] == 20
    assert max(open_now) == MAX_HANDSHAKES < 5


async def test_spread_bots_stand_apart(realm):
    places = []

    async def note(bot):
        places.append(bot.position)

    await load(realm, 5, spread_out(note, 150, 5))
    assert len(places) == 5
    assert min(a.distance_to(b) for a, b in combinations(places, 2)) == pytest.approx(150, abs=0.1)


async def test_a_first_login_that_fails_ends_the_run(realm):
    with pytest.raises(wowprobe.LoginRefusedError):
        await load(realm, 1000, password="wrong")
    assert len(realm.accounts) == 1


def test_percentiles_and_limits():
    tally = Tally()
    for millis in range(1, 1001):
        tally.sample("login", millis / 1000)
    assert tally.figures("login") == {
        "count": 1000,
        "p50": 500,
        "p90": 900,
        "p95": 950,
        "p99": 990,
        "max": 1000,
    }
    assert Limit.parse("Login.P99 < 990ms").breach(tally) is None
    assert "990 ms, over its limit of 989" in Limit.parse("login.p99=989").breach(tally)
    assert "never measured" in Limit.parse("portal.max=1").breach(tally)
    with pytest.raises(wowprobe.InputError, match="Did you mean 'round_trip'"):
        Limit.parse("roundtrip.p50=1")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("def scenario(bot): ...", "no `async def scenario"),
        ("\n1/0", "line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_bad_scenario_file_is_bad_input(tmp_path, monkeypatch, source, text):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "s.py").write_text(source)
    with pytest.raises(wowprobe.InputError, match=text):
        load_scenario(tmp_path / "s.py")


async def test_commuters_travel_there_and_back(realm, tmp_path):
    write_triggers(tmp_path, realm.triggers)
    write_mesh(tmp_path, 0, plan(WALL))
    arrivals = []
    access, scenario = Access(realm.address, "sandbox"), commute(Travel(middle(2, 0)))

    async def watched(bot):
        bot.on(wowprobe.Arrived, lambda event: arrivals.append(round(event.position.x - X)))
        await scenario(bot)

    test = Load(access, numbered("gm", 2), watched, data=tmp_path)
    await test.run(10, 18)
    assert (arrivals, test.report()["errors"]) == ([20, 20, 0, 0], 0)
