"""A sweep under limits, lost connections and crashes."""

import asyncio
import json
from dataclasses import replace

import pytest

import wowprobe
from tests.support.probing import access_to, knowledge, new_run, plant, report_of, sweep, verdict
from tests.support.realm import join
from wowprobe import AreaTrigger, TriggerTable
from wowprobe.config.suite import SuiteEntry
from wowprobe.protocol.fields import PLAYER_RESTING
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.player import Player
from wowprobe.serverdb.model import Inn, ServerTables
from wowprobe.sweeping import worker


@pytest.fixture
def on_trigger(monkeypatch):
    """`on_trigger(id, act, times)` has the server do `act(player)` in place of its usual answer."""

    def intercept(trigger, act, times=1):
        usual, left = dispatch.HANDLERS["CMSG_AREATRIGGER"], [None] * times

        def handle(player, name, sent):
            if sent.trigger == trigger and left:
                return left.pop() or act(player)
            return usual(player, name, sent)

        monkeypatch.setitem(dispatch.HANDLERS, "CMSG_AREATRIGGER", handle)

    return intercept


async def test_a_pass_at_the_second_try_is_flaky_and_keeps_its_recording(
    realm, on_trigger, tmp_path
):
    on_trigger(542, lambda player: None)
    result = (await sweep(realm, 542, recordings=tmp_path))[542, "enter"]
    assert verdict(result) == ("flaky", "teleported", None)
    assert [path.name for path in tmp_path.iterdir()] == ["542-enter.jsonl"]
    lines = [json.loads(line) for line in (tmp_path / "542-enter.jsonl").read_text().splitlines()]
    assert [line.get("name") for line in lines].count("CMSG_AREATRIGGER") == 2


@pytest.mark.parametrize(
    ("times", "expected"),
    [(1, ("flaky", "teleported", None)), (2, ("error", None, "connection-lost"))],
)
async def test_a_lost_connection_spoils_no_later_probe(realm, on_trigger, times, expected):
    on_trigger(527, lambda player: player.connection.close(), times)
    results = await sweep(realm, 527, 542)
    assert verdict(results[527, "enter"]) == expected
    assert results[542, "enter"].status == "passed"


async def test_the_recording_of_a_flaky_check_is_of_the_try_that_broke_off(
    realm, on_trigger, tmp_path
):
    on_trigger(542, lambda player: player.connection.close())
    result = (await sweep(realm, 542, recordings=tmp_path))[542, "enter"]
    after = (tmp_path / "542-enter.jsonl").read_text().split("CMSG_AREATRIGGER")[1]
    assert (result.status, "TELEPORT" in after) == ("flaky", False)


async def test_one_login_that_is_lost_is_not_a_crash(realm, monkeypatch):
    usual, logins = dispatch.HANDLERS["CMSG_AREATRIGGER"], []
    entering = worker.temporary_bot

    def enter(*args, **options):
        logins.append(args)
        if len(logins) == 2:
            raise wowprobe.ServerError("The server did not answer.")
        return entering(*args, **options)

    def handle(player, name, sent):
        return usual(player, name, sent) if logins[1:] else player.connection.close()

    monkeypatch.setattr(worker, "temporary_bot", enter)
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_AREATRIGGER", handle)
    assert (await sweep(realm, 542))[542, "enter"].status == "flaky"


async def test_a_crash_names_the_probe_just_before_it(realm, on_trigger):
    crashes = []
    on_trigger(542, lambda player: crashes.append(asyncio.create_task(realm.__aexit__())))
    report = await report_of(realm, 527, 542, 708, cases=["enter"])
    assert "went away just after the check of trigger 542 (enter)" in report.stopped
    assert [(r.status, r.cause) for r in report.results] == [
        ("passed", None),
        ("error", "server-crash"),
        ("skipped", "server-crash"),
    ]


async def test_a_cancelled_run_keeps_what_is_done(realm):
    running = new_run(knowledge(realm), 527, 542)
    task = asyncio.create_task(
        running.start(access_to(realm), ["gm"], on_result=lambda result: task.cancel())
    )
    with pytest.raises(asyncio.CancelledError):
        await task
    report = running.report()
    assert ([r.status for r in report.results], report.stopped) == (
        ["passed"],
        "The run was interrupted.",
    )
    assert realm.characters == {}


async def test_the_hourly_limit_is_spread_over_the_accounts_and_then_skipped(realm):
    realm.settings.instances_per_hour = 1
    only = [SuiteEntry(78, case="enter", gm=False, level=10)]
    options = {"known": knowledge(realm, None), "suite": only, "bots": 2}
    seen = [(await sweep(realm, **options))[78, "enter"] for _ in range(3)]
    assert [result.status for result in seen] == ["passed", "passed", "skipped"]
    assert "Instance.PerHourLimit" in seen[-1].message


async def test_at_the_shipped_limit_repeated_sweeps_never_fail(realm):
    for _ in range(4):
        results = await sweep(realm, 78, 90003, bots=2)
        assert {result.status for result in results.values()} <= {"passed", "skipped"}
        assert results[78, "at-level"].status == "passed"


async def test_an_inn_in_a_capital_is_skipped(realm, monkeypatch):
    usual = Player.relocate

    def relocate(player, to):
        usual(player, to)
        player.set_flag(PLAYER_RESTING, abs(to.x + 854) < 200)

    monkeypatch.setattr(Player, "relocate", relocate)
    assert verdict((await sweep(realm, 708))[708, "enter"]) == ("skipped", None, "already-resting")


async def test_one_inns_rest_does_not_pass_the_next(clock):
    volumes = TriggerTable([AreaTrigger(id, id % 2, 100 * id, 0, 0, 5) for id in (1, 2, 3)])
    tables = ServerTables(inns={id: Inn(id) for id in (1, 2, 3)})
    async with wowprobe.Sandbox(data=volumes, tables=tables) as realm:
        results = await sweep(realm, known=plant(realm, inns={2: None}))
    assert [result.status for result in results.values()] == ["passed", "failed", "passed"]


async def test_a_battlegrounds_exit_is_skipped_with_its_reason(realm):
    known = knowledge(realm)
    inside = replace(realm.triggers.get(542), map=529)
    result = (await sweep(realm, 542, known=replace(known, data=TriggerTable([inside]))))[
        542, "enter"
    ]
    assert (result.status, "battleground" in result.message) == ("skipped", True)


async def test_a_raid_needs_two_accounts(realm):
    result = (await sweep(realm, 90003, cases=["raid"]))[90003, "raid"]
    assert (result.status, "--bots 2" in result.message) == ("skipped", True)


async def test_the_accounts_own_characters_are_left_as_they_were(realm):
    async with join(realm, "gm1", character="Mine"):
        pass
    before = repr(realm.characters)
    await sweep(realm, 78)
    assert repr(realm.characters) == before


async def test_an_account_without_rights_stops_the_run_at_once(realm):
    realm.account("gm1").security = 0
    with pytest.raises(wowprobe.LoginRefusedError, match="gm1 lacks GM rights.*wowprobe accounts"):
        await sweep(realm, 542)


async def test_explain_gives_all_four_stages_of_a_pass(realm):
    result = (await sweep(realm, 542, explain=True))[542, "enter"]
    assert [(stage.state, bool(stage.evidence)) for stage in result.stages] == [("ok", True)] * 4
    assert "a teleport to (9946.25, 2612.97, 1316.49)" in " ".join(result.stages[2].evidence)
