"""The bot's actions on the reference server's own NPCs, items, spells and quest."""

import asyncio
from datetime import UTC, datetime

import pytest

import wowprobe
from tests.support.live import GM, LIVE, PLAYER, login, newcomer
from wowprobe import ActionError

pytestmark = LIVE

SWORD, JERKY, WATER, HEARTHSTONE = 25, 117, 159, 6948
FIREBALL, FROST_ARMOR = 133, 168


@pytest.fixture
async def bot():
    async with newcomer(f"{GM}11", class_="warrior") as bot:
        yield bot


@pytest.fixture
async def mage():
    async with newcomer(f"{GM}12", class_="mage") as bot:
        yield bot


async def test_a_new_character_knows_itself(bot):
    me = bot.me
    assert (me.level, me.xp, me.next_level_xp, me.money) == (1, 0, 400, 0)
    assert (me.power_kind, me.power, me.max_power) == ("rage", 0, 100)
    assert me.zone.name == "Elwynn Forest"
    assert me.home.distance_to(bot.position) < 1
    assert {"swords", "cloth"} <= me.proficiencies
    assert me.skills[43].value == 1
    assert abs((await me.server_time() - datetime.now(UTC)).total_seconds()) < 3600
    assert abs((me.game_time - datetime.now()).total_seconds()) < 86400
    await me.sit()
    assert me.stance == "sitting"
    await me.stand()
    assert me.stance == "standing"


async def test_a_new_zone_is_entered_and_explored(bot):
    new = bot.expect(wowprobe.Discovered, where=lambda event: event.area.id != 9)
    async with bot.expect(wowprobe.ZoneChanged), new as found:
        await bot.command(".go xyz -11208.5 1673 25.7 0")
    await bot.barrier()
    assert bot.me.zone.name == "Westfall"
    assert found.value.area == bot.me.area
    assert bot.me.area in bot.me.explored


async def test_objects_are_named_and_forgotten(bot):
    vendor = await bot.objects.find("creature", name="brother danil")
    assert (vendor.entry, vendor.guid.counter, vendor.roles) == (152, 2, {"gossip", "vendor"})
    await bot.objects.target(vendor)
    assert bot.me.target_guid == vendor.guid
    await bot.objects.target(None)
    async with bot.expect(wowprobe.Vanished, where=lambda event: event.object is vendor):
        await bot.command(".go xyz -9400 -132 83.5 0")
    assert not vendor.in_sight
    await bot.command(".go xyz 8786 967 30.2 1")
    assert {thing.kind for thing in bot.objects} == {"item"}
    assert bot.inventory.count(JERKY) == 4


async def test_items_are_worn_moved_split_and_destroyed(bot):
    inventory = bot.inventory
    sword = inventory.equipment["main hand"]
    details = await inventory.details(sword)
    assert (details.name, details.damage, details.speed) == ("Worn Shortsword", (1, 3), 1.9)
    await inventory.unequip("main hand")
    assert sword in inventory.backpack
    with pytest.raises(ActionError, match="does not go in that slot|cannot be equipped"):
        await inventory.equip(sword, "head")
    assert await inventory.equip("worn shortsword") == "main hand"
    with pytest.raises(ActionError, match="cannot be equipped"):
        await inventory.equip(JERKY)
    await inventory.move(JERKY, 10)
    await inventory.move(JERKY, 11, count=1)
    assert [item.count for item in inventory.backpack[10:12]] == [3, 1]
    await inventory.move(inventory.backpack[11], 10)
    await inventory.destroy(JERKY, 1)
    assert inventory.count(JERKY) == 3
    await inventory.destroy(JERKY)
    assert inventory.find(JERKY) is None
    with pytest.raises(ActionError, match="no such item"):
        await inventory.details(999_999)


async def test_the_hearthstone_takes_the_bot_home(bot):
    await bot.command(".go xyz -9400 -132 83.5 0")
    async with bot.expect(wowprobe.Teleported) as home:
        await bot.inventory.use(HEARTHSTONE)
    assert home.value.position.distance_to(bot.me.home) < 1


async def test_a_vendor_buys_and_sells(bot):
    vendor = await bot.objects.find("creature", entry=152)
    await bot.objects.walk_to(vendor)
    assert [o.text for o in (await bot.npcs.gossip(vendor)).options] == ["Show me your goods."]
    assert [ware.entry for ware in (await bot.npcs.choose("goods")).wares] == [WATER, JERKY]
    with pytest.raises(ActionError, match="not enough money"):
        await bot.npcs.buy(vendor, WATER)
    with pytest.raises(ActionError, match="does not want it"):
        await bot.npcs.sell(vendor, HEARTHSTONE)
    assert await bot.npcs.sell(vendor, SWORD) == 7
    assert await bot.npcs.buy_back(vendor, bot.inventory.buyback[0]) == 7
    assert await bot.npcs.sell(vendor, JERKY, 3) == 3
    assert (bot.inventory.count(SWORD), bot.inventory.count(JERKY)) == (1, 1)
    await bot.walk_to(-8930, -129, 83.5)
    for action in (bot.npcs.gossip, bot.npcs.wares):
        with pytest.raises(ActionError, match="out of range"):
            await action(vendor)


async def test_casts_go_off_or_say_why_not(mage):
    spells = mage.spells
    await mage.command(".cheat god on")
    async with mage.expect(wowprobe.AuraGained):
        await spells.cast(FROST_ARMOR)
    [armor] = [aura for aura in mage.me.auras if aura.spell == FROST_ARMOR]
    assert (armor.stacks, round(armor.remaining, -1)) == (1, 1800)
    await spells.cancel_aura(FROST_ARMOR)
    await mage.stay(1.5)
    with pytest.raises(ActionError, match="not known"):
        await spells.cast(2983)
    wolf = await mage.objects.find("creature", entry=299)
    await mage.command(".go xyz -8920 -132 83.5 0", ".modify mana 500")
    with pytest.raises(ActionError, match="out of range"):
        await spells.cast(FIREBALL, wolf)
    await mage.objects.walk_to(wolf, within=30)
    async with mage.expect(wowprobe.CastStarted):
        cast = asyncio.create_task(spells.cast(FIREBALL, wolf))
    assert spells.casting == FIREBALL
    await spells.stop()
    with pytest.raises(ActionError, match="interrupted"):
        await cast
    await mage.stay(1.5)
    cast = await spells.cast(FIREBALL, wolf)
    assert [*cast.hits, *cast.misses] == [wolf.guid]
    assert spells.casting is None


async def test_the_action_bar_and_the_spell_book_outlast_a_logout():
    async with login(f"{GM}13", class_="mage") as bot:
        await bot.command(".unlearn 2983")
        assert 2983 not in bot.spells
        async with bot.expect(wowprobe.SpellLearned):
            await bot.command(".learn 2983")
        button = 20 + (20 in bot.spells.action_bar)
        await bot.spells.put_on_bar(41 - button, None)
        await bot.spells.put_on_bar(button, FIREBALL)
        bar = bot.spells.action_bar
    async with login(f"{GM}13", class_="mage") as bot:
        assert 2983 in bot.spells
        assert bot.spells.action_bar == bar
        assert bar[button].id == FIREBALL


async def test_swings_start_fail_and_stop(bot):
    with pytest.raises(ActionError, match="friendly"):
        await bot.combat.attack(await bot.objects.find("creature", entry=152))
    wolf = await bot.objects.find("creature", entry=299)
    async with bot.expect(wowprobe.SwingFailed) as failed:
        await bot.combat.attack(wolf)
    assert (failed.value.reason, bot.combat.victim) == ("out of range", wolf.guid)
    await bot.combat.stop()
    assert bot.combat.victim is None
    with pytest.raises(ActionError, match="Cannot loot Young Wolf"):
        await bot.loot.open(wolf)


async def test_a_quest_is_read_taken_shared_and_abandoned(bot, mage):
    giver = await bot.objects.find("creature", entry=823)
    assert await bot.npcs.mark(giver) == "available"
    assert (await bot.quests.read(giver, 62)).summary == "Explore the mine."
    assert (await bot.quests.accept(giver, 62)).name == "Test: explore the mine"
    assert await bot.npcs.mark(giver) == "incomplete"
    with pytest.raises(ActionError, match="not complete"):
        await bot.quests.hand_in(giver, 62)
    await bot.group.invite(mage.me.name)
    await mage.group.accept()
    async with mage.expect(wowprobe.QuestOffered) as offer:
        await bot.quests.share(62)
    await mage.quests.accept(offer.value.giver, 62)
    await bot.quests.abandon(62)
    assert (list(bot.quests.log), list(mage.quests.log)) == ([], [62])
    with pytest.raises(wowprobe.UnsupportedError, match="5875"):
        await bot.quests.completed()


async def test_a_group_is_led_and_becomes_a_raid(bot, mage):
    group, name = bot.group, mage.me.name
    with pytest.raises(ActionError, match="no such player"):
        await group.invite("Nobodyatall")
    with pytest.raises(ActionError, match="no invitation"):
        await mage.group.accept()
    await group.invite(name)
    assert mage.group.invited_by == bot.me.name
    async with bot.expect(wowprobe.InvitationDeclined):
        await mage.group.decline()
    await group.invite(name)
    await mage.group.accept()
    assert [member.name for member in group.members] == [bot.me.name, name]
    async with mage.expect(wowprobe.Heard, where=lambda line: line.kind == "party"):
        await bot.chat.tell_group("Ready?")
    async with mage.expect(wowprobe.Rolled) as seen:
        roll = await group.roll(5, 10)
    assert (seen.value.player, seen.value.roll) == (bot.me.name, roll)
    await group.set_loot_method("free for all")
    with pytest.raises(ActionError, match="not the leader"):
        await mage.group.make_raid()
    await group.make_raid()
    await group.move(name, 3)
    await bot.chat.tell_group("Go")
    assert (mage.group.is_raid, mage.group.members[0].subgroup) == (True, 3)
    await group.promote(name)
    assert mage.group.is_leader
    await mage.group.kick(bot.me.name)
    assert group.members == mage.group.members == ()
    await group.invite(name)
    await mage.group.accept()
    await mage.group.leave()
    assert group.members == ()


async def test_channels_emotes_and_friends(bot, mage):
    await bot.channels.join("Probes")
    await mage.channels.join("probes")
    assert await bot.channels.members("Probes") == sorted([bot.me.name, mage.me.name])
    async with mage.expect(wowprobe.Heard, where=lambda line: line.channel == "Probes"):
        await bot.channels.say("Probes", "Anyone?")
    await bot.channels.leave("Probes")
    assert list(bot.channels) == []
    with pytest.raises(ActionError, match="not in the channel"):
        await bot.channels.leave("Probes")
    async with mage.expect(wowprobe.Emoted) as seen:
        await bot.chat.emote("wave", mage.me.guid)
    assert seen.value == wowprobe.Emoted(bot.me.name, "wave", mage.me.name)
    await bot.friends.add(mage.me.name)
    await mage.friends.ignore(bot.me.name)
    assert await bot.friends.listed() == {mage.me.name: True}
    assert await mage.friends.ignored() == [bot.me.name]
    with pytest.raises(ActionError, match="on the list already"):
        await bot.friends.add(mage.me.name)
    with pytest.raises(ActionError, match="no such player"):
        await bot.friends.add("Nobodyatall")
    await mage.friends.unignore(bot.me.name)
    await bot.friends.remove(mage.me.name)
    assert (await bot.friends.listed(), await mage.friends.ignored()) == ({}, [])


async def test_a_ghost_is_kept_from_an_early_return_and_from_a_dungeon(bot):
    await bot.command(".levelup 9", ".go xyz -11208.5 1673 25.7 0", ".die")
    await bot.death.release()
    await bot.command(".go xyz -11208.5 1673 25.7 0")
    with pytest.raises(ActionError, match="allows it in"):
        await bot.death.reclaim(wait=False)
    async with bot.expect(wowprobe.Refused, where=lambda refusal: "ghost" in refusal.text):
        await bot.walk_to(-11208.5, 1685.34, 25.7612)


async def test_a_dungeon_is_reset(bot):
    await bot.command(".gm on", ".go xyz -14.5 -385.4 62.4 36")
    await bot.command(".go xyz -11208.5 1673 25.7 0")
    assert await bot.instances.reset() == [36]
    assert await bot.instances.lockouts() == []
    with pytest.raises(wowprobe.UnsupportedError, match="5875"):
        await bot.instances.set_difficulty("heroic")


async def test_the_bot_can_move_after_a_charge(bot, mage):
    wolf = await bot.objects.find("creature", entry=299)
    await bot.objects.target(wolf)
    async with bot.expect(wowprobe.Carried):
        await bot.command(".charge")
    assert wolf.distance < 5
    await bot.walk_to(-8960, -120, 83.5)
    await bot.barrier()
    await mage.barrier()
    assert mage.objects.get(bot.me.guid).position.distance_to(bot.position) < 0.1


async def test_an_ordinary_account_may_do_all_this_too():
    async with login(f"{PLAYER}3") as bot:
        vendor = await bot.objects.find("creature", name="Brother Danil")
        await bot.walk_to(-8935, -129, 83.5)
        await bot.objects.walk_to(vendor)
        assert len(await bot.npcs.wares(vendor)) == 2
        await bot.chat.emote("bow", vendor)
        await bot.inventory.unequip("main hand")
        assert await bot.inventory.equip(SWORD) == "main hand"
