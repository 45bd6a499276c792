"""Casts, and the auras that they leave."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = pytest.mark.wow_server

YOUNG_WOLF = 299
FIREBALL, FROST_ARMOR = 133, 168


async def test_fireball_costs_mana_and_hurts(player):
    mage = await player("mage", level=10)
    wolf = await mage.gm.spawn(YOUNG_WOLF)
    async with expect(mage).to_lose("power"), expect(wolf).to_lose("health"):
        while not (await mage.spells.cast(FIREBALL, wolf, wait=True)).hits:  # it may miss
            pass


async def test_fireball_does_not_reach_fifty_yards(player, place):
    mage = await player("mage")
    wolf = await mage.gm.spawn(YOUNG_WOLF, at=place.moved(x=50))
    with pytest.raises(wowprobe.RefusedError, match="out of range"):
        await mage.spells.cast(FIREBALL, wolf)


async def test_a_buff_can_be_cancelled(player):
    mage = await player("mage")
    await mage.spells.cast(FROST_ARMOR)
    await expect(mage).to_have_aura(FROST_ARMOR)

    await mage.spells.cancel_aura(FROST_ARMOR)
    await expect(mage).not_to_have_aura(FROST_ARMOR)


async def test_a_buff_outlasts_a_relog(player, relog):
    mage = await player("mage")
    await mage.spells.cast(FROST_ARMOR)
    mage = await relog(mage)
    await expect(mage, throughout=1).to_have_aura(FROST_ARMOR)


async def test_others_see_a_buff_end_at_death(player):
    mage, witness = await player("mage"), await player()
    seen = await witness.objects.find("player", name=mage.me.name)
    await mage.gm.add_aura(FROST_ARMOR)
    await expect(seen).to_have_aura(FROST_ARMOR)

    await mage.gm.die()
    await expect(seen).not_to_have_aura(FROST_ARMOR)


async def test_frost_armor_adds_armor_while_it_lasts(player):
    mage = await player("mage")
    bare = mage.me.stats.armor
    async with expect(mage).to_gain("stats.armor"):
        await mage.spells.cast(FROST_ARMOR)

    await mage.spells.cancel_aura(FROST_ARMOR)
    await expect(mage).to_have(stats=lambda stats: stats.armor == bare)
