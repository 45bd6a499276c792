"""`bot.gm`, as far as the sandbox has its commands. tests/live/test_gm.py has the rest."""

import pytest

import wowprobe
from tests.support.realm import join
from wowprobe import InputError, Position
from wowprobe.client.controls import Controls

CORES = [("vmangos", 5875), ("cmangos", 8606), ("azerothcore", 12340), ("trinitycore", 12340)]
TELDRASSIL = Position(1, 8787, 969.8, 30.2)


@pytest.mark.parametrize(("core", "build"), CORES)
async def test_each_call_returns_when_the_state_shows_it(gm, core):
    assert await gm.gm.core() == core
    await gm.gm.set_level(20)
    await gm.gm.set_money(120)
    assert (gm.me.level, gm.me.money) == (20, 120)
    assert (await gm.gm.go_to(TELDRASSIL)).distance_to(TELDRASSIL) < 0.1
    await gm.gm.die()
    assert (gm.me.is_alive, gm.me.is_gm) == (False, False)
    await gm.gm.revive()
    assert gm.me.is_alive


async def test_an_ordinary_account_is_refused(realm):
    async with join(realm, "player") as bot:
        with pytest.raises(wowprobe.RefusedError):
            await bot.gm.set_level(5)


async def test_no_argument_can_become_another_command(gm, traffic):
    for call in (gm.gm.go_to("del Stormwind"), gm.gm.add_item("1 -1"), gm.gm.set_level(True)):
        with pytest.raises(InputError):
            await call
    assert traffic.sent("CMSG_MESSAGECHAT") == []


async def test_queued_calls_go_with_the_next_command_and_are_still_checked(gm, traffic):
    queue = Controls(gm).gm
    with queue.queueing():
        await queue.set_level(5)
        await queue.add_money(7)
    assert traffic.sent("CMSG_MESSAGECHAT") == []
    await queue.flush()
    assert (gm.me.level, gm.me.money) == (5, 7)
    with queue.queueing():
        await queue.add_money(2**31 - 1)  # more than a character can hold
    with pytest.raises(wowprobe.IgnoredError, match="had no effect"):
        await queue.flush()
