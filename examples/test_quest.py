"""A quest from start to finish: take it, explore the mine, hand it in."""

import wowprobe

MINE = (-9843.5, 127.5, 5.4)


async def test_exploring_the_mine_earns_the_reward(bot):
    giver = await bot.objects.find("creature", role="quest giver")
    await bot.objects.walk_to(giver)
    assert await bot.npcs.mark(giver) == "available"
    offered = (await bot.npcs.gossip(giver)).quests[0]
    quest = await bot.quests.accept(giver, offered.id)
    assert not quest.complete

    start = bot.position
    await bot.command(".go xyz -9828 127.5 5.4 0")
    async with bot.expect(wowprobe.QuestReady):
        await bot.walk_to(*MINE)
    await bot.command(f".go xyz {start.x} {start.y} {start.z} 0")
    assert bot.quests.log[quest.id].complete

    reward = await bot.quests.hand_in(giver, quest.id)
    assert bot.me.money == reward.money > 0
    assert quest.id not in bot.quests.log
