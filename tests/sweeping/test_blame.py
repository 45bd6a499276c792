"""Trouble is put down to the check that met it, and spreads to no other."""

import asyncio

import pytest

from tests.support.probing import report_of, sweep, verdict
from tests.support.staging import intercept
from wowprobe.errors import DeadlineError
from wowprobe.sandbox import commands
from wowprobe.sweeping.worker import Worker

TRIGGER = "CMSG_AREATRIGGER"


def in_turn(monkeypatch, *acts):
    """The server meets the first triggers with these. Returns the ids that it gets."""
    ids, left = [], list(acts)

    def act(player, sent, usual):
        ids.append(sent.trigger)
        return left.pop(0)(player, usual) if left else usual()

    intercept(monkeypatch, TRIGGER, act)
    return ids


def answer(player, usual):
    usual()


def hang_up(player, usual):
    player.connection.close()


def crash(player, usual):
    player.realm.crashing = asyncio.create_task(player.realm.__aexit__())


async def test_a_crash_is_not_blamed_on_a_check_that_lost_its_connection_earlier(
    realm, monkeypatch
):
    in_turn(monkeypatch, hang_up, answer, crash)
    report = await report_of(realm, 527, 542, cases=["enter"])
    assert [result.status for result in report.results] == ["flaky", "error"]
    assert ("542" in report.stopped.split(".")[0], "trigger 527" in report.stopped) == (True, False)


async def test_of_two_checks_under_way_the_later_to_act_is_named_first(realm, monkeypatch):
    ids = in_turn(monkeypatch, lambda *given: None, crash)
    report = await report_of(realm, 527, 90002, cases=["enter"], bots=2)
    earlier, later = (report.stopped.index(f"trigger {id}") for id in ids)
    assert later < earlier


async def test_a_failure_after_a_lost_connection_is_not_softened_to_flaky(realm, monkeypatch):
    in_turn(monkeypatch, hang_up)
    result = (await sweep(realm, 90005))[90005, "enter"]
    assert verdict(result) == ("failed", "silent", "volume-drift")


async def test_a_character_whose_set_up_broke_off_is_not_used_again(realm, monkeypatch):
    guids = []
    intercept(monkeypatch, TRIGGER, lambda player, _, usual: guids.append(player.guid) or usual())
    monkeypatch.setitem(commands._COMMANDS, "levelup", lambda *given: None)
    results = await sweep(realm, 78, 90002, cases=["at-level"])
    assert results[78, "at-level"].status == "error"
    assert guids[0] != guids[-1]


@pytest.mark.parametrize("bots", [1, 2])
async def test_slow_logins_are_no_crash_while_the_server_answers(realm, monkeypatch, bots):
    enter, stalls = Worker._enter, []

    async def stall(worker):
        if stalls:
            raise DeadlineError(stalls.pop())
        await enter(worker)

    def hang_up_and_stall(player, usual):
        stalls.extend(["Waited 15 s."] * 5)
        hang_up(player, usual)

    monkeypatch.setattr(Worker, "_enter", stall)
    in_turn(monkeypatch, hang_up_and_stall)
    report = await report_of(realm, 527, 542, cases=["enter"], bots=bots)
    assert (report.stopped, sorted(r.status for r in report.results)) == (None, ["flaky", "passed"])
