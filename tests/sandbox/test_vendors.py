from dataclasses import replace

import pytest

from tests.support.cores import ALL_CORES
from tests.support.realm import join
from wowprobe import ActionError, Position
from wowprobe.sandbox.world import VENDOR, Vendor, Ware


async def at_vendor(bot, name="Grocer Gravel"):
    await bot.command(".go xyz -8790 -137 83.5 0")
    vendor = await bot.objects.find("creature", name=name)
    await bot.objects.walk_to(vendor)
    return vendor


@ALL_CORES
async def test_wares_are_listed_bought_sold_and_bought_back(gm):
    vendor = await at_vendor(gm)
    loaf = (await gm.npcs.wares(vendor))[0]
    assert (loaf.name, loaf.price, loaf.count) == ("Sandy Loaf", 40, 5)
    await gm.command(".modify money 100")
    await gm.npcs.buy(vendor, loaf, 2)
    [bought] = gm.inventory
    assert (bought.count, gm.me.money) == (10, 20)
    assert await gm.npcs.sell(vendor, bought, 3) == 6
    assert await gm.npcs.sell(vendor, bought) == 14
    assert ([item.count for item in gm.inventory.buyback], list(gm.inventory)) == ([3, 7], [])
    assert await gm.npcs.buy_back(vendor, bought) == 14
    assert await gm.npcs.buy_back(vendor, loaf.entry) == 6
    assert ([item.count for item in gm.inventory], gm.me.money) == ([10], 20)


async def test_a_vendor_says_why_it_refuses(gm):
    vendor = await at_vendor(gm)
    loaf = (await gm.npcs.wares(vendor))[0]
    await gm.command(".additem 25")
    with pytest.raises(ActionError, match="not enough money"):
        await gm.npcs.buy(vendor, loaf)
    with pytest.raises(ActionError, match="does not have it"):
        await gm.npcs.buy(vendor, replace(loaf, entry=25))
    with pytest.raises(ActionError, match="does not want it"):
        await gm.npcs.sell(vendor, 25)
    await gm.command(".modify money 40", *(f".additem {entry}" for entry in range(1, 16)))
    with pytest.raises(ActionError, match="inventory is full"):
        await gm.npcs.buy(vendor, loaf)
    await gm.walk_to(-8800, -132, 83.5)
    with pytest.raises(ActionError, match="out of range"):
        await gm.npcs.buy(vendor, loaf)


async def test_more_vendors_can_be_served(realm):
    smith = Vendor("Smith", Position(0, -8800, -132, 83.5), (Ware(7, "Nail", 3),))
    realm.world = replace(realm.world, vendors={**realm.world.vendors, VENDOR + 1: smith})
    async with join(realm) as bot:
        wares = await bot.npcs.wares(await at_vendor(bot, "Smith"))
    assert [(ware.entry, ware.name) for ware in wares] == [(7, "Nail")]
