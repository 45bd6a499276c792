"""What is planned inside a battleground, and the switch that holds for the whole server."""

import asyncio
from types import SimpleNamespace

import pytest

from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.lone_queue import LoneQueue
from wowprobe.checks.portals.plan import plan
from wowprobe.cores import get_core
from wowprobe.errors import DisconnectedError, RefusedError
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb.model import Condition, ServerMap, ServerTables, Teleport
from wowprobe.sweeping.kind import Choice
from wowprobe.sweeping.worker import SetupError

RULES = get_core("vmangos", VANILLA).battlegrounds
WARSONG_EXIT, ARATHI_EXIT = 3669, 3949
OUTSIDE = Position(1, 10, 20, 30)


def probes(trigger, core="vmangos", **choice):
    maps = {WARSONG_EXIT: 489, ARATHI_EXIT: 529}
    tables = ServerTables(
        core,
        teleports={id: Teleport(id, "Exit", OUTSIDE, condition=1) for id in maps},
        conditions={1: Condition(1, 6, (67,))},
        maps={map: ServerMap(map, kind="battleground") for map in maps.values()},
    )
    volumes = TriggerTable(AreaTrigger(id, map, 0, 0, 0, 5) for id, map in maps.items())
    planned = plan(Knowledge.of(VANILLA, volumes, tables), Choice([trigger], **choice))
    return {probe.case: probe for probe in planned}


def test_an_exit_goes_by_its_row_only_where_the_server_s_code_leaves_it_to_that():
    cases = probes(WARSONG_EXIT, server_wide=True)
    assert {
        case: (probe.skip, probe.setup.team, expected.goes_back, expected.landing)
        for case, probe in cases.items()
        for expected in probe.expectations
    } == {
        "enter": (None, "horde", True, None),
        "condition": (None, "alliance", False, None),
        "before-battle": (None, "horde", False, OUTSIDE),
    }
    assert list(probes(ARATHI_EXIT, server_wide=True)) == ["enter", "condition"]


def test_nothing_is_tried_in_a_battleground_unasked():
    assert all("Give --server-wide" in probe.skip for probe in probes(WARSONG_EXIT).values())


def test_a_core_with_no_way_in_says_so():
    skip = probes(WARSONG_EXIT, "cmangos", server_wide=True)["enter"].skip
    assert "does not join on cmangos classic" in skip


class Server:
    """It has toggled by the time that `asked` is set, and answers once `may_answer` is."""

    def __init__(self, *, is_on=False, words=(RULES.says_off, RULES.says_on)):
        self.is_on, self.words, self.error = is_on, words, None
        self.asked, self.may_answer = asyncio.Event(), asyncio.Event()
        self.may_answer.set()
        self.worker = SimpleNamespace(gm=self)

    async def run(self, command):
        if self.error:
            raise self.error
        self.is_on = not self.is_on
        self.asked.set()
        await self.may_answer.wait()
        return [self.words[self.is_on], "Vote for us"]


async def queue(server, switch=None):
    async with (switch or LoneQueue()).switched_on(server.worker, RULES):
        return server.is_on


@pytest.mark.parametrize("was_on", [False, True])
async def test_the_switch_is_on_meanwhile_and_then_as_it_was(was_on):
    server = Server(is_on=was_on)
    assert (await queue(server), server.is_on) == (True, was_on)


@pytest.mark.parametrize("was_on", [False, True])
async def test_a_cancellation_before_the_answer_leaves_it_as_it_was(was_on):
    server = Server(is_on=was_on)
    server.may_answer.clear()
    task = asyncio.create_task(queue(server))
    await server.asked.wait()
    task.cancel()
    server.may_answer.set()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert server.is_on is was_on


async def test_the_next_session_switches_off_what_a_lost_one_left_on():
    server, switch = Server(), LoneQueue()
    with pytest.raises(DisconnectedError):
        async with switch.switched_on(server.worker, RULES):
            server.error = DisconnectedError("Gone.")
    assert server.is_on
    server.error = None
    assert (await queue(server, switch), server.is_on) == (True, False)


async def test_an_answer_in_other_words_is_undone_and_skips():
    server = Server(words=("Aus", "An"))
    with pytest.raises(SetupError, match="stock words") as caught:
        await queue(server)
    assert (caught.value.by_design, server.is_on) == (True, False)


async def test_an_account_that_may_not_switch_is_told_its_level():
    server = Server()
    server.error = RefusedError("Refused.", reason="This command is not available to you.")
    with pytest.raises(SetupError, match="account of level 6"):
        await queue(server)
