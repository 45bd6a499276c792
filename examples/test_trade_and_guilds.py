"""What passes between players."""

import pytest

from wowprobe import expect

pytestmark = pytest.mark.wow_server

WATER = 159


async def test_a_trade_swaps_goods_for_money(player):
    seller, buyer = await player(), await player()
    await seller.gm.add_item(WATER, 3)
    await buyer.gm.set_money(50)
    await seller.trade.request(buyer.me.guid)
    await buyer.trade.begin()
    await seller.trade.put(WATER)
    await buyer.trade.set_money(40)
    async with expect(seller).to_gain("money", by=40), expect(buyer).to_lose("money", by=40):
        await buyer.trade.accept()
        await seller.trade.accept()
    await expect(buyer).to_have_item(WATER, 3)
    await expect(seller).to_have_item(WATER, 0)


async def test_a_guild_keeps_its_leader_over_a_relog(player, relog):
    leader, recruit = await player(), await player()
    await leader.gm.create_guild(f"Friends of {leader.me.name}"[:24])
    await leader.guild.invite(recruit.me.name)
    await recruit.guild.accept()

    leader = await relog(leader)
    assert (leader.guild.id, leader.guild.rank) == (recruit.guild.id, 0)
