"""The bot's actions on the reference server's own NPCs, items, spells and quest."""

import asyncio
from datetime import UTC, datetime

import pytest

import wowprobe
from tests.support import reference
from tests.support.live import (
    BRIEF,
    BUILD,
    CORE,
    GM,
    PLAYER,
    gm,
    login,
    new_name,
    newcomer,
    only_on,
)
from tests.support.reference import QUEST_GIVER, VENDOR
from wowprobe import ActionError, Position

pytestmark = BRIEF

WATER, BREAD, HEARTHSTONE = 159, 4540, 6948
FOOD = 117 if CORE == "vmangos" else BREAD
FIREBALL, FROST_ARMOR, INTELLECT, SPRINT = 133, 168, 1459, 2983
INNKEEPER, MARSHAL = 295, 197
ELWYNN, DUN_MOROGH = 12, 1
START = Position(0, -8949.95, -132.493, 83.53)
DWARVEN_START = Position(0, -6240.3, 331, 382.8)
"""Every server has the terrain of a start."""
BOAT = 0x1FC
"""The top bits of its guid. All those of a map are in sight."""
DEADMINES_DOOR = Position(0, -11208.5, 1673, 25.7)


@pytest.fixture
async def bot():
    async with newcomer(f"{GM}11", class_="warrior") as bot:
        yield bot


@pytest.fixture
async def mage():
    async with newcomer(f"{GM}12", class_="mage") as bot:
        yield bot


@pytest.fixture
async def wolf(bot):
    async with reference.wolf_in_camp(bot) as wolf:
        yield wolf


@pytest.fixture
async def mages_wolf(mage):
    async with reference.wolf_in_camp(mage) as wolf:
        yield wolf


async def approach(bot, entry):
    creature = await bot.objects.find("creature", entry=entry, alive=True)
    await bot.objects.walk_to(creature)
    return creature


async def hold_food(bot, count):
    """Leave the bot with this many in one stack, whatever it began with."""
    while bot.inventory.count(FOOD):
        await bot.inventory.destroy(FOOD)
    await gm(bot).add_item(FOOD, count)


async def test_a_new_character_knows_itself(bot):
    me = bot.me
    assert (me.level, me.xp, me.next_level_xp, me.money) == (1, 0, 400, 0)
    assert (me.power_kind, me.power, me.max_power) == ("rage", 0, 100)
    assert (me.zone.id, "Elwynn" in me.zone.name) == (ELWYNN, True)  # in any language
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
    async with bot.expect(wowprobe.ZoneChanged) as changed:
        await gm(bot).go(DWARVEN_START, gm=False)
    assert changed.value.zone == bot.me.zone
    assert (bot.me.zone.id, bot.me.zone.name) == (DUN_MOROGH, "Dun Morogh")
    async with asyncio.timeout(15):  # no message tells of it in an area without a level
        while bot.me.area not in bot.me.explored:
            await bot.barrier()


@only_on("vmangos", "cmangos", reason="the rest have no terrain in an area with a level")
async def test_a_discovery_names_its_area(bot):
    new = bot.expect(wowprobe.Discovered, where=lambda event: event.area.id not in (9, ELWYNN))
    async with new as found:
        await gm(bot).go(DEADMINES_DOOR, gm=False)
    await bot.barrier()
    assert found.value.area == bot.me.area
    assert bot.me.area in bot.me.explored


async def test_objects_are_named_and_forgotten(bot):
    vendor = await bot.objects.find("creature", name="brother danil")
    roles = {"vmangos": {"gossip"}, "cmangos": {"repairer"}}.get(CORE, set()) | {"vendor"}
    assert (vendor.entry, vendor.roles) == (VENDOR, roles)
    assert vendor.position.distance_to(reference.spawn(VENDOR)) < 1
    await hold_food(bot, 4)
    await bot.objects.target(vendor)
    assert bot.me.target_guid == vendor.guid
    await bot.objects.target(None)
    async with bot.expect(wowprobe.Vanished, where=lambda event: event.object is vendor):
        await bot.command(".go xyz -9400 -132 83.5 0")
    assert not vendor.in_sight
    await bot.command(".go xyz 8600 967 30.2 1")
    assert {obj.kind for obj in bot.objects if obj.guid >> 52 != BOAT} == {"item"}
    assert bot.inventory.count(FOOD) == 4


async def test_items_are_worn_moved_split_and_destroyed(bot):
    inventory = bot.inventory
    sword = inventory.equipment["main hand"]
    details, row = await inventory.details(sword), reference.item(sword.entry)
    assert (details.name, *details.damage, details.speed * 1000, details.sell_price) == row
    await hold_food(bot, 4)
    await inventory.unequip("main hand")
    assert sword in inventory.backpack
    with pytest.raises(ActionError, match="does not go in that slot|cannot be equipped"):
        await inventory.equip(sword, "head")
    assert await inventory.equip(row.name.lower()) == "main hand"
    with pytest.raises(ActionError, match="cannot be equipped"):
        await inventory.equip(FOOD)
    await inventory.move(FOOD, 10)
    await inventory.move(FOOD, 11, count=1)
    assert [item.count for item in inventory.backpack[10:12]] == [3, 1]
    await inventory.move(inventory.backpack[11], 10)
    await inventory.destroy(FOOD, 1)
    assert inventory.count(FOOD) == 3
    await inventory.destroy(FOOD)
    assert inventory.find(FOOD) is None
    with pytest.raises(ActionError, match="no such item"):
        await inventory.details(999_999)


async def test_the_hearthstone_takes_the_bot_home(bot):
    await bot.command(".go xyz -9400 -132 83.5 0")
    async with bot.expect(wowprobe.Teleported) as home:
        await bot.inventory.use(HEARTHSTONE)
    assert home.value.position.distance_to(bot.me.home) < 1


async def test_a_vendor_buys_and_sells(bot):
    vendor, sword = await approach(bot, VENDOR), bot.inventory.equipment["main hand"].entry
    price = reference.item(sword).sell_price
    await hold_food(bot, 4)
    wares = await bot.npcs.wares(vendor)
    assert {ware.entry: ware.name for ware in wares} == {
        entry: reference.item(entry).name for entry in reference.wares(VENDOR)
    }
    with pytest.raises(ActionError, match="not enough money"):
        await bot.npcs.buy(vendor, WATER)
    with pytest.raises(ActionError, match="does not want it"):
        await bot.npcs.sell(vendor, HEARTHSTONE)
    assert await bot.npcs.sell(vendor, sword) == price > 0
    assert await bot.npcs.buy_back(vendor, bot.inventory.buyback[0]) == price
    assert await bot.npcs.sell(vendor, FOOD, 3) == 3 * reference.item(FOOD).sell_price
    assert (bot.inventory.count(sword), bot.inventory.count(FOOD)) == (1, 1)
    x, y, z = vendor.position.point
    await bot.walk_to(x + 20, y, z)
    for action in (bot.npcs.gossip, bot.npcs.wares):
        with pytest.raises(ActionError, match="out of range"):
            await action(vendor)


async def test_a_click_leads_to_a_vendor_s_wares(bot):
    vendor = await approach(bot, VENDOR)
    if "gossip" not in vendor.roles:
        shown = await bot.npcs.gossip(vendor)
        assert {ware.entry for ware in shown.wares} == reference.wares(VENDOR)
        vendor = await approach(bot, INNKEEPER)
    assert (await bot.npcs.gossip(vendor)).wares == ()
    shown = await bot.npcs.choose("your goods")
    assert {ware.entry for ware in shown.wares} == reference.wares(vendor.entry)


async def test_an_item_is_bought_back_by_its_entry(bot):
    vendor, sword = await approach(bot, VENDOR), bot.inventory.equipment["main hand"].entry
    await hold_food(bot, 4)
    await bot.npcs.sell(vendor, FOOD)
    price = await bot.npcs.sell(vendor, sword)
    assert await bot.npcs.buy_back(vendor, sword) == price
    assert (bot.inventory.count(sword), [i.entry for i in bot.inventory.buyback]) == (1, [FOOD])
    with pytest.raises(ActionError, match="not been sold lately"):
        await bot.npcs.buy_back(vendor, sword)


async def test_casts_go_off_or_say_why_not(mage, mages_wolf):
    spells, wolf = mage.spells, mages_wolf
    async with mage.expect(wowprobe.AuraGained):
        await spells.cast(FROST_ARMOR)
    [armor] = [aura for aura in mage.me.auras if aura.spell == FROST_ARMOR]
    assert (armor.stacks, round(armor.remaining, -1)) == (1, 1800)
    await spells.cancel_aura(FROST_ARMOR)
    await mage.stay(1.5)
    with pytest.raises(ActionError, match="not known"):
        await spells.cast(SPRINT)
    x, y, z = wolf.position.point
    await mage.objects.target(mage.me.guid)
    await mage.command(f".go xyz {x + 50} {y} {z} 0", ".modify mana 500")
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
    # AzerothCore deletes the spells of another class at login.
    class_, spell = ("mage", INTELLECT) if CORE == "cmangos" else ("warrior", 6673)
    if CORE == "vmangos":
        spell = SPRINT
    who = {"character": new_name(), "class_": class_}
    async with login(f"{GM}13", **who) as bot:
        assert spell not in bot.spells
        await bot.objects.target(bot.me.guid)
        async with bot.expect(wowprobe.SpellLearned):
            await bot.command(f".learn {spell}")
        for button, action in [(20, spell), (21, spell), (20, None)]:
            await bot.spells.put_on_bar(button, action)
        bar = bot.spells.action_bar
    async with newcomer(f"{GM}13", **who) as bot:
        assert spell in bot.spells
        assert bot.spells.action_bar == bar
        assert (bar.get(20), bar[21].id) == (None, spell)
        await bot.objects.target(bot.me.guid)
        await bot.command(f".unlearn {spell}")
        assert spell not in bot.spells


async def test_a_character_is_deleted_as_the_list_gives_it(bot):
    await bot.logout()
    made = await bot.characters.create(race="human")
    assert made in await bot.characters.list()
    for character in (made, await bot.characters.find(bot.me.name)):
        await bot.characters.delete(character)
        assert character.name not in [each.name for each in await bot.characters.list()]


async def test_swings_start_land_and_stop(bot, wolf):
    vendor = await bot.objects.find("creature", entry=VENDOR)
    with pytest.raises(ActionError, match="friendly"):
        await bot.combat.attack(vendor)
    await bot.objects.walk_to(wolf)
    with pytest.raises(ActionError, match="Cannot loot Young Wolf"):
        await bot.loot.open(wolf)
    async with bot.expect(wowprobe.Damaged, where=lambda hit: hit.attacker == bot.me.guid):
        await bot.combat.attack(wolf)
    assert bot.combat.victim == wolf.guid
    await bot.combat.stop()
    assert bot.combat.victim is None


@only_on(
    "vmangos",
    "azerothcore",
    "trinitycore",
    reason="cmangos never says so, as its code for this error is that for none",
)
async def test_a_swing_from_afar_fails(bot, wolf):
    async with bot.expect(wowprobe.SwingFailed) as failed:
        await bot.combat.attack(wolf)
    assert (failed.value.reason, bot.combat.victim) == ("out of range", wolf.guid)


async def test_a_quest_is_read_taken_shared_and_abandoned(bot, mage):
    giver, (title, summary) = await approach(bot, QUEST_GIVER), reference.quest(62)
    assert await bot.npcs.mark(giver) == "available"
    assert (await bot.quests.read(giver, 62)).summary == summary
    assert (await bot.quests.accept(giver, 62)).name == title
    assert await bot.npcs.mark(giver) == "incomplete"
    with pytest.raises(ActionError, match="not complete"):
        await bot.quests.hand_in(giver, 62)
    await gm(mage).go(bot.position, gm=False)
    await bot.group.invite(mage.me.name)
    await mage.group.accept()
    async with reference.sharable(bot, 62):
        async with mage.expect(wowprobe.QuestOffered) as offer:
            await bot.quests.share(62)
        await mage.quests.accept(offer.value.giver, 62)
    await bot.quests.abandon(62)
    assert (list(bot.quests.log), list(mage.quests.log)) == ([], [62])


async def test_completed_quests_are_listed_where_the_build_can_ask(bot):
    if BUILD.number < 12340:
        with pytest.raises(wowprobe.UnsupportedError, match=str(BUILD.number)):
            await bot.quests.completed()
    else:
        assert await bot.quests.completed() == set()
        await gm(bot).reward_quest(62)
        assert await bot.quests.completed() == {62}


@only_on("trinitycore", reason="its quest 7 is the one that accepts itself")
@pytest.mark.parametrize("shown_by", ["gossip", "read"])
async def test_a_quest_that_accepts_itself_counts_as_accepted(bot, shown_by):
    giver = await approach(bot, MARSHAL)
    async with bot.expect(wowprobe.QuestAdded):
        await (bot.npcs.gossip(giver) if shown_by == "gossip" else bot.quests.read(giver, 7))
    assert (await bot.quests.accept(giver, 7)).name == reference.quest(7)[0]
    with pytest.raises(ActionError, match="in the log already"):
        await bot.quests.accept(giver, 7)


async def test_a_group_is_led_and_becomes_a_raid(bot, mage):
    group, name = bot.group, mage.me.name
    for member in (bot, mage):
        await gm(member).go(START, gm=False, level=10)  # AzerothCore wants that of a raid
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


@pytest.fixture
async def players():
    """On ordinary accounts: AzerothCore lists no GM in a channel, and none as online."""
    async with login(f"{PLAYER}1") as one, login(f"{PLAYER}3") as other:
        for player in (one, other):
            await player.walk_to(*START.point)
            for name in await player.friends.listed():
                await player.friends.remove(name)
            for name in await player.friends.ignored():
                await player.friends.unignore(name)
        yield one, other


async def test_a_whisper_reaches_a_gm_account(bot, mage):
    async with bot.expect(wowprobe.Heard, where=lambda line: line.kind == "whisper") as heard:
        await mage.chat.whisper(bot.me.name, "Psst")
    assert (heard.value.sender, heard.value.text) == (mage.me.name, "Psst")


async def test_channels_emotes_and_friends(players):
    bot, other = players
    await bot.channels.join("Probes")
    await other.channels.join("probes")
    assert await bot.channels.members("Probes") == sorted([bot.me.name, other.me.name])
    async with other.expect(wowprobe.Heard, where=lambda line: line.channel == "Probes"):
        await bot.channels.say("Probes", "Anyone?")
    await bot.channels.leave("Probes")
    assert list(bot.channels) == []
    with pytest.raises(ActionError, match="not in the channel"):
        await bot.channels.leave("Probes")
    async with other.expect(wowprobe.Emoted) as seen:
        await bot.chat.emote("wave", other.me.guid)
    assert seen.value == wowprobe.Emoted(bot.me.name, "wave", other.me.name)
    await bot.friends.add(other.me.name)
    await other.friends.ignore(bot.me.name)
    assert await bot.friends.listed() == {other.me.name: True}
    assert await other.friends.ignored() == [bot.me.name]
    with pytest.raises(ActionError, match="on the list already"):
        await bot.friends.add(other.me.name)
    with pytest.raises(ActionError, match="no such player"):
        await bot.friends.add("Nobodyatall")
    await other.friends.unignore(bot.me.name)
    await bot.friends.remove(other.me.name)
    assert (await bot.friends.listed(), await other.friends.ignored()) == ({}, [])


async def test_a_ghost_is_kept_from_an_early_return_and_from_a_dungeon(bot):
    await gm(bot).go(DEADMINES_DOOR, gm=False, level=10)
    await gm(bot).die()
    await bot.death.release()
    await gm(bot).go(DEADMINES_DOOR, gm=False)
    with pytest.raises(ActionError, match="allows it in"):
        await bot.death.reclaim(wait=False)
    async with bot.expect(wowprobe.Refused) as refusal:
        await bot.walk_to(-11208.5, 1685.34, 25.7612)
    assert ("corpse" if BUILD.number == 12340 else "ghost") in refusal.value.text
    assert bot.position.map == 0


async def test_a_dungeon_is_reset(bot):
    await bot.command(".gm on", ".go xyz -14.5 -385.4 62.4 36")
    await bot.command(".go xyz -11208.5 1673 25.7 0")
    assert await bot.instances.reset() == [36]
    assert await bot.instances.lockouts() == []


async def test_the_difficulty_is_set_where_the_build_has_one(bot):
    if BUILD.number == 5875:
        with pytest.raises(wowprobe.UnsupportedError, match="5875"):
            await bot.instances.set_difficulty("heroic")
    else:
        await gm(bot).go(START, level=70)
        await bot.instances.set_difficulty("heroic")
        await bot.logout()
        async with newcomer(f"{GM}11", character=bot.me.name) as again:
            assert again.instances.difficulty == "heroic"


@only_on("vmangos", reason="the rest have no command or spell that charges")
async def test_the_bot_can_move_after_a_charge(bot, mage, wolf):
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
        assert {ware.entry for ware in await bot.npcs.wares(vendor)} == reference.wares(VENDOR)
        await bot.chat.emote("bow", vendor)
        weapon = bot.inventory.equipment["main hand"].entry
        await bot.inventory.unequip("main hand")
        assert await bot.inventory.equip(weapon) == "main hand"
