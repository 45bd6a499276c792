"""A fight, and its loot."""

import pytest

import wowprobe

pytestmark = pytest.mark.wow_server

FIREBALL = 133


async def test_a_wolf_gives_experience_and_loot(bots):
    [mage] = await bots(1, race="human", class_="mage")
    wolf = await mage.objects.find("creature", name="Young Wolf", alive=True)
    await mage.objects.walk_to(wolf, within=25)

    async with mage.expect(wowprobe.Killed):
        await mage.spells.cast(FIREBALL, wolf)
        await mage.combat.kill(wolf)
    assert mage.me.xp > 0

    spoils = await mage.loot.take_all(wolf)
    assert mage.me.money == spoils.money
    assert [mage.inventory.count(drop.entry) for drop in spoils.drops] == [1]
