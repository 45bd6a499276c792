import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join
from wowprobe import ActionError
from wowprobe.sandbox.world import QUEST, make_world
from wowprobe.serverdb.model import ExploreQuest, ServerMap, Teleport

MINE, DEADMINES, RAID_DOOR = (-9843, 128, 5), (-11208.5, 1685.34, 25.76), (-7500, -1000, 180)


async def walk_into(bot, point):
    x, y, z = point
    await bot.command(f".go xyz {x - 14} {y} {z} 0")
    return await bot.walk_to(*point)


@ALL_BUILDS
async def test_bots_see_each_other_come_move_change_and_go(realm, gm):
    async with gm.expect(wowprobe.Vanished), join(realm, "other") as other:
        seen, (x, y, z) = gm.objects.get(other.me.guid), other.position.point
        await other.walk_to(x - 30, y, z)
        await other.command(".levelup 4")
        assert (seen.position.distance_to(other.position) < 0.01, seen.level) == (True, 5)
        await other.walk_to(x - 130, y, z)
        assert (seen.in_sight, other.objects.nearby()) == (False, [])
        await other.command(f".go xyz {x} {y} {z} 0")
        assert gm.objects.get(other.me.guid).level == 5
    await gm.barrier()
    assert gm.objects.nearby("player") == []


async def test_a_crowd_sees_only_so_many_and_all_hear(realm):
    realm.settings.most_in_sight = 2
    async with AsyncExitStack() as stack:
        bots = [await stack.enter_async_context(join(realm, f"bot{n}")) for n in range(5)]
        async with bots[4].expect(wowprobe.Heard, where=lambda line: line.text == "Hello"):
            await bots[0].say("Hello")
        assert [len(bot.objects.nearby("player")) for bot in bots] == [2, 2, 2, 1, 1]


async def test_a_yell_carries_further_than_speech_and_sight(realm, gm):
    async with join(realm, "other") as other:
        await other.command(".go xyz -9230 -132 83 0")
        with other.events(wowprobe.Heard) as heard:
            await gm.say("Near")
            await gm.chat.yell("Far")
            await other.barrier()
        assert [line.text async for line in heard] == ["Far"]
        async with gm.expect(wowprobe.Emoted) as seen:
            await gm.chat.emote("/Wave", gm.objects.nearest("creature"))
        assert seen.value == wowprobe.Emoted(gm.me.name, "wave", "Marshal Sandy")


@ALL_BUILDS
async def test_exploring_counts_once_and_only_for_the_living_with_the_quest(gm):
    with gm.events(wowprobe.QuestReady) as credits:
        await walk_into(gm, MINE)
        await gm.command(f".quest add {QUEST}", ".die")
        await gm.death.release()
        await walk_into(gm, MINE)
        assert not gm.quests.log[QUEST].complete
        await gm.command(".revive")
        await walk_into(gm, MINE)
        await walk_into(gm, MINE)
    assert [event.quest async for event in credits] == [QUEST]
    assert gm.quests.log[QUEST].complete
    await gm.quests.abandon(QUEST)
    assert gm.quests.log == {}


async def test_the_quests_of_the_users_own_tables_count(realm, gm):
    realm.world = make_world(None, replace(realm.world.tables, quests={708: ExploreQuest(708, 5)}))
    with pytest.raises(ActionError, match=f"Quest {QUEST} not found."):
        await gm.command(f".quest add {QUEST}")
    await gm.command(".quest add 5", ".go trigger 708")
    await gm.barrier()
    assert (gm.quests.log[5].complete, gm.me.is_resting) == (True, True)
    assert (await gm.command(".quest remove 5"), gm.quests.log) == (["Quest removed."], {})


async def test_the_npc_deals_only_with_those_at_hand(gm):
    marshal = await gm.objects.find("creature")
    with pytest.raises(ActionError, match="not in the log"):
        await gm.quests.hand_in(marshal, QUEST)
    await gm.walk_to(-8967, -132, 83.5)
    with pytest.raises(ActionError, match="out of range \\(20.0 yd\\)"):
        await gm.quests.accept(marshal, QUEST)
    await gm.objects.walk_to(marshal)
    await gm.quests.accept(marshal, QUEST)
    with pytest.raises(ActionError, match="not complete"):
        await gm.quests.hand_in(marshal, QUEST)


@ALL_BUILDS
async def test_items_are_added_and_removed(gm):
    async with gm.expect(wowprobe.ItemReceived):
        await gm.command(".additem 117 3", ".additem 25")
    await gm.command(".additem 117 -1", ".additem 25 -1", ".additem 25 -1")
    [before] = gm.inventory
    await gm.command(".go xyz 0 0 0 1")
    assert gm.inventory.find(before) is gm.inventory.backpack[0]
    assert [(item.entry, item.count) for item in gm.inventory] == [(117, 2)]


async def test_a_corpse_is_reclaimed_only_nearby_and_in_time(gm):
    with pytest.raises(ActionError, match="the bot is alive"):
        await gm.death.release()
    await gm.command(".die")
    assert (gm.death.state, await gm.death.corpse()) == ("dead", None)
    await gm.death.release()
    with pytest.raises(ActionError, match="out of range"):
        await gm.death.reclaim()
    await gm.walk_to(*(await gm.death.corpse()).point)
    with pytest.raises(ActionError, match="allows it in \\d+ s"):
        await gm.death.reclaim(wait=False)
    await gm.death.reclaim()
    assert gm.death.state == "alive"


@ALL_BUILDS
async def test_a_ghost_enters_only_the_dungeon_with_its_corpse(gm):
    await gm.command(".levelup 9", ".die")
    await gm.death.release()
    async with gm.expect(wowprobe.Refused) as refusal:
        await walk_into(gm, DEADMINES)
    assert refusal.value.text == "You cannot enter Deadmines while in ghost form."
    await gm.command(".revive")
    await walk_into(gm, DEADMINES)
    await gm.command(".die")
    assert (await gm.death.release()).map == 0
    assert (await gm.death.corpse()).point == pytest.approx(DEADMINES, abs=0.01)
    await walk_into(gm, DEADMINES)
    assert (gm.position.map, gm.me.is_alive) == (36, True)


async def test_a_ghost_is_taken_through_to_an_inner_instance(realm, gm):
    tables, inside = realm.world.tables, wowprobe.Position(409, 0, 0, 0)
    inner = replace(
        tables,
        maps={**tables.maps, 409: ServerMap(409, "Inner", "dungeon", parent=36)},
        teleports={78: tables.teleports[78], 90001: Teleport(90001, "Inner door", inside)},
    )
    realm.world = make_world(None, inner)
    await gm.command(".levelup 9", ".go xyz 0 0 0 409")
    await gm.command(".die")
    await gm.death.release()
    await walk_into(gm, DEADMINES)
    assert (gm.position, gm.me.is_alive) == (inside, True)


@ALL_BUILDS
async def test_only_a_raid_passes_the_raid_gate_and_shares_an_instance(realm, gm):
    async with join(realm, "other") as other:
        await asyncio.gather(*(bot.command(".levelup 59") for bot in (gm, other)))
        await gm.group.invite(other.me.name.lower())
        await other.group.accept()
        async with gm.expect(wowprobe.Refused):
            await walk_into(gm, RAID_DOOR)
        with pytest.raises(ActionError, match="not the leader"):
            await other.group.make_raid()
        await gm.group.make_raid()
        for bot in (gm, other):
            assert (await walk_into(bot, RAID_DOOR)).position.map == 409
        assert gm.objects.nearest("player").guid == other.me.guid
        await other.group.leave()
        assert gm.group.members == other.group.members == ()
