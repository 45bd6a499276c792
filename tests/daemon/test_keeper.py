import asyncio
import gc

import pytest
from prometheus_client import generate_latest

import wowprobe
from tests.support.probing import plant
from wowprobe.client.session import Session
from wowprobe.config.daemon import BotSettings, Schedule
from wowprobe.daemon.hub import MAX_BACKLOG, Backlog
from wowprobe.daemon.metrics import registry
from wowprobe.daemon.prober import KEPT_RUNS, Request


def metrics_text(running):
    return generate_latest(registry(running.fleet)).decode()


def kick(realm, account):
    realm.accounts[account.upper()].connection.close()


async def online(running, name):
    await running.next("online", bot=name)
    return running.fleet.keepers[name].bot


async def test_the_back_off_grows_to_a_minute_and_resets_only_after_a_stable_one(realm, daemon):
    async def delay_after(seconds_online):
        await (await online(running, "a")).stay(seconds_online)
        kick(realm, "a")
        return (await running.next("retrying"))["seconds"]

    async with daemon("a") as running:
        delays = [await delay_after(50) for _ in range(10)]
        assert delays[0] < 1
        assert delays[:7] == sorted(delays[:7])
        assert all(30 <= delay <= 60 for delay in delays[7:])
        assert len(set(delays[7:])) == 3
        assert await delay_after(61) < 1


async def test_bots_come_back_after_the_server_was_down(realm, daemon):
    async with daemon("a") as running:
        await online(running, "a")
        await realm.__aexit__()
        while "Cannot reach" not in (await running.next("retrying"))["reason"]:
            pass
        await realm.__aenter__()
        await online(running, "a")
        assert running.fleet.keepers["a"].summary()["reconnects"] == 1


async def test_a_dead_link_is_noticed_and_replaced(realm, daemon):
    async with daemon("a") as running:
        await online(running, "a")
        realm.accounts["A"].connection.data_received = lambda data: None
        assert "ping" in (await running.next("retrying"))["reason"]
        assert (await online(running, "a")).online


async def test_a_wrong_password_stops_that_bot_and_no_other(realm, daemon):
    async with daemon(BotSettings("a", password="wrong"), "b") as running:
        await (await online(running, "b")).stay(600)
        assert "password is wrong" in running.fleet.keepers["a"].error
        assert [keeper.state for keeper in running.fleet.keepers.values()] == ["stopped", "online"]
        assert running.fleet.hub.counts["retrying"] == 0


async def test_warden_is_no_reconnect_loop(realm, daemon):
    realm.settings.warden = True
    async with daemon("a") as running:
        with pytest.raises(wowprobe.LoginRefusedError, match="No bot is left.*Warden.WinEnabled"):
            await running.task
        assert running.fleet.hub.counts["retrying"] == 0


async def test_the_latch_survives_a_reconnect(realm, daemon):
    async with daemon("a") as running:
        await (await online(running, "a")).command(".go trigger 78")
        await running.next("refused")
        kick(realm, "a")
        await (await online(running, "a")).stay(5)
        assert running.fleet.hub.counts["trigger_sent"] == 1


async def test_rules_run_again_after_a_reconnect(realm, daemon, tmp_path):
    (tmp_path / "zones.toml").write_text(
        '[[zones]]\nname = "start"\nmap = 0\nshape = "circle"\ncenter = [-8950, -132, 0]\n'
        'radius = 9\n[[rules]]\non = "entered_area"\nzone = "start"\nactions = ["say Here"]\n'
    )
    async with daemon("a", zones=str(tmp_path / "zones.toml")) as running:
        for _ in range(2):
            assert (await running.next("heard", kind="say"))["text"] == "Here"
            kick(realm, "a")


async def test_ended_sessions_are_let_go(realm, daemon):
    def sessions():
        gc.collect()
        return sum(isinstance(thing, Session) for thing in gc.get_objects())

    async with daemon("a") as running:
        await online(running, "a")
        before = sessions()
        for _ in range(20):
            kick(realm, "a")
            await (await online(running, "a")).stay(61)
        assert sessions() <= before
        assert len(asyncio.all_tasks()) == 3


async def test_a_schedule_tells_of_a_portal_that_has_died(realm, daemon, monkeypatch):
    async def at_once(function, *arguments):  # the leaping clock would not wait for a thread
        return function(*arguments)

    monkeypatch.setattr(asyncio, "to_thread", at_once)
    async with daemon(schedule=Schedule(every=600, triggers=[542])) as running:
        assert (await running.next("probes_finished"))["ok"]
        plant(realm, teleports={542: None})
        assert (await running.next("probe_failed"))["cause"] == "no-row"
        for _ in range(KEPT_RUNS + 1):
            assert not (await running.next("probes_finished"))["ok"]
        assert len(running.fleet.prober.runs) == KEPT_RUNS
        assert "wowprobe_probe_run_ok 0.0" in metrics_text(running)
        await running.fleet.prober.start(Request(triggers=[527]))
        assert (await running.next("probes_finished"))["ok"]
        assert "wowprobe_probe_run_ok 0.0" in metrics_text(running)


@pytest.mark.parametrize(
    ("bots", "settings", "text"),
    [
        ([], {}, "nothing to do"),
        ([BotSettings("a", count=2), "A2"], {}, "Two bots have the account A2"),
        (["probe"], {"schedule": Schedule(every=5, triggers=[542])}, "would kick that bot"),
        (["a"], {"schedule": Schedule(every=5)}, "nothing to probe"),
    ],
)
async def test_settings_that_cannot_work_are_refused_at_the_start(daemon, bots, settings, text):
    with pytest.raises(wowprobe.InputError, match=text):
        await daemon(*bots, **settings).__aenter__()


async def test_a_slow_listener_loses_the_oldest_events_and_is_told():
    backlog = Backlog()
    for number in range(MAX_BACKLOG + 7):
        backlog.put({"event": number})
    lines = await backlog.take()
    assert (lines[:2], len(lines)) == ([{"event": "dropped", "count": 7}, {"event": 7}], 1001)
