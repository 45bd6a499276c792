"""Buying and selling, and whom a vendor turns away."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = pytest.mark.wow_server

BROTHER_DANIL, WATER, STORMWIND = 152, 159, 72


async def test_water_is_sold_only_to_those_who_can_pay(player):
    buyer = await player()
    vendor = await buyer.gm.spawn(BROTHER_DANIL)
    with pytest.raises(wowprobe.RefusedError, match="not enough money"):
        await buyer.npcs.buy(vendor, WATER)

    await buyer.gm.set_money(100)
    [water] = [ware for ware in await buyer.npcs.wares(vendor) if ware.entry == WATER]
    async with expect(buyer).to_lose("money", by=water.price):
        await buyer.npcs.buy(vendor, water)
    await expect(buyer).to_have_item(WATER)


async def test_what_was_sold_is_bought_back_at_the_same_price(player):
    seller = await player()
    vendor = await seller.gm.spawn(BROTHER_DANIL)
    water = await seller.gm.add_item(WATER, 5)
    paid = await seller.npcs.sell(vendor, water)
    await expect(seller).to_have_item(WATER, 0)

    async with expect(seller).to_lose("money", by=paid):
        await seller.npcs.buy_back(vendor, WATER)
    await expect(seller).to_have_item(WATER, 5)


async def test_being_honored_takes_a_tenth_off(player):
    buyer = await player("human")
    vendor = await buyer.gm.spawn(BROTHER_DANIL)
    await buyer.gm.set_reputation(STORMWIND, "neutral")
    full = [ware.price for ware in await buyer.npcs.wares(vendor)]

    await buyer.gm.set_reputation(STORMWIND, "honored")
    less = [ware.price for ware in await buyer.npcs.wares(vendor)]
    assert less == [pytest.approx(price * 0.9, abs=1) for price in full]


async def test_a_vendor_does_not_serve_the_unfriendly(player):
    buyer = await player("human")
    vendor = await buyer.gm.spawn(BROTHER_DANIL)
    assert await buyer.npcs.wares(vendor)

    await buyer.gm.set_reputation(STORMWIND, "unfriendly")
    with pytest.raises(wowprobe.ActionError):
        await buyer.npcs.wares(vendor)
