"""Battleground queues. The SQL files make one player a side enough for Warsong Gulch."""

import asyncio

import pytest

from tests.support.live import BRIEF, BUILD, GM, newcomer
from tests.support.market import CLERK, SQUARE
from wowprobe import ActionError, BattlegroundChanged

pytestmark = BRIEF
GULCH = "warsong gulch"


async def test_a_queue_is_joined_and_left(ann, clerk):
    with pytest.raises(ActionError):
        await ann.battlegrounds.join(clerk)
    await ann.gm.set_level(25)
    with ann.events(BattlegroundChanged) as changes:
        assert await ann.battlegrounds.join(clerk) == GULCH
        assert ann.battlegrounds.queues == {GULCH: "queued"}
        await ann.battlegrounds.leave()
    assert [change.state async for change in changes] == ["queued", "left"]


@pytest.mark.skipif(BUILD.number != 12340, reason="only 12340 queues from anywhere")
async def test_a_queue_is_joined_by_name(ann):
    await ann.gm.set_level(25)
    await ann.battlegrounds.join("Warsong Gulch")
    assert ann.battlegrounds.queues == {GULCH: "queued"}
    await ann.battlegrounds.leave(GULCH)


async def test_a_group_queues_together(ann, bob, party, clerk):
    await asyncio.gather(ann.gm.set_level(35), bob.gm.set_level(35))
    async with bob.expect(BattlegroundChanged):
        await ann.battlegrounds.join(clerk, as_group=True)
    assert bob.battlegrounds.queues == {GULCH: "queued"}
    await ann.battlegrounds.leave()
    await bob.barrier()
    if bob.battlegrounds.queues:  # AzerothCore takes the whole group out
        await bob.battlegrounds.leave()
    assert ann.battlegrounds.queues == bob.battlegrounds.queues == {}


async def test_two_sides_meet_in_a_battle_and_leave_it(ann, clerk):
    async with newcomer(f"{GM}17", race="orc") as orc:
        await orc.gm.go_to(SQUARE.moved(y=-300))
        other = await orc.gm.spawn(CLERK)
        await orc.gm.set_faction(other, 29)
        for bot, npc in ((ann, clerk), (orc, other)):
            await bot.gm.set_level(45)
            await bot.battlegrounds.join(npc)
        for bot in (ann, orc):
            await bot.battlegrounds.enter(timeout=60)
            assert (bot.position.map, bot.battlegrounds.queues) == (489, {GULCH: "inside"})
        for bot in (ann, orc):
            await bot.battlegrounds.leave()
            assert (bot.position.map, bot.battlegrounds.queues) == (0, {})
