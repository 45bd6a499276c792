"""Dying, and the ghost's run back. The server makes a ghost wait for 30 s."""

import wowprobe


async def test_a_ghost_returns_to_life_at_its_corpse(bot):
    died_at = bot.position
    await bot.objects.target(bot.me.guid)  # commands act on the selection
    async with bot.expect(wowprobe.Died):
        await bot.command(".die")
    graveyard = await bot.death.release()
    assert bot.me.is_ghost
    assert graveyard.distance_to(died_at) > 40

    corpse = await bot.death.corpse()
    assert corpse.distance_to(died_at) < 1
    await bot.command(".modify speed 4")
    await bot.walk_to(*corpse.point)
    await bot.death.reclaim()
    assert bot.me.is_alive
