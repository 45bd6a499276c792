"""Buying and selling, and a refusal with its reason."""

import pytest

import wowprobe

pytestmark = pytest.mark.wow_server

WATER = 159


async def test_water_is_sold_only_to_those_who_can_pay(bot):
    vendor = await bot.objects.find("creature", name="Brother Danil")
    await bot.objects.walk_to(vendor)
    with pytest.raises(wowprobe.ActionError, match="not enough money"):
        await bot.npcs.buy(vendor, "Refreshing Spring Water")

    await bot.command(".modify money 100")
    [water] = [ware for ware in await bot.npcs.wares(vendor) if ware.entry == WATER]
    bought = await bot.npcs.buy(vendor, water)
    assert bot.inventory.count(WATER) == bought.count
    assert bot.me.money == 100 - water.price

    assert await bot.npcs.sell(vendor, WATER) > 0
    assert bot.inventory.count(WATER) == 0
