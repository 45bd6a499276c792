"""The Fargodeep Mine, a quest to explore a place."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = pytest.mark.wow_server

FARGODEEP_MINE, ITS_TRIGGER = 62, 88
MARSHAL_DUGHAN, DEPUTY_WILLEM = 240, 823


async def spawn_giver(bot):
    """A small test world has no Dughan, and gives his quest to Willem."""
    try:
        return await bot.gm.spawn(MARSHAL_DUGHAN)
    except wowprobe.RefusedError:
        return await bot.gm.spawn(DEPUTY_WILLEM)


async def test_exploring_the_mine_earns_the_reward(player, place):
    scout = await player(level=7)
    await scout.gm.set_unkillable(True)
    giver = await spawn_giver(scout)
    await scout.quests.accept(giver, FARGODEEP_MINE)
    await expect(scout).to_have_quest(FARGODEEP_MINE, complete=False)

    inside = await scout.gm.go_to_trigger(ITS_TRIGGER)
    await scout.walk_to(*inside.point)
    await expect(scout).to_have_quest(FARGODEEP_MINE, complete=True)

    await scout.gm.go_to(place)
    async with expect(scout).to_gain("money"):
        await scout.quests.hand_in(giver, FARGODEEP_MINE)


async def test_a_ghost_gets_no_credit_for_exploring(player):
    ghost = await player(level=7, at="start")
    await ghost.gm.add_quest(FARGODEEP_MINE)
    await ghost.gm.die()
    await ghost.death.release()
    inside = await ghost.gm.go_to_trigger(ITS_TRIGGER)
    async with ghost.expect(wowprobe.TriggerSent):
        await ghost.walk_to(*inside.point)
    await expect(ghost, throughout=1).to_have_quest(FARGODEEP_MINE, complete=False)


async def test_a_quest_cannot_be_done_twice(player):
    scout = await player(level=7)
    giver = await spawn_giver(scout)
    await scout.gm.complete_quest(FARGODEEP_MINE)
    await scout.quests.hand_in(giver, FARGODEEP_MINE)
    with pytest.raises(wowprobe.ActionError):
        await scout.quests.accept(giver, FARGODEEP_MINE)


async def test_a_finished_objective_is_saved(player, relog):
    scout = await player(level=7)
    await scout.gm.complete_quest(FARGODEEP_MINE)
    scout = await relog(scout)
    await expect(scout).to_have_quest(FARGODEEP_MINE, complete=True)
