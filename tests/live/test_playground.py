"""The actions that need more than the reference server has. playground.sql adds it."""

import asyncio

import pytest

import wowprobe
from tests.support.live import BRIEF, GM, PLAYER, login, newcomer, only_on
from wowprobe import ActionError

pytestmark = [*BRIEF, only_on("vmangos", reason="playground.sql is in its schema")]

POUCH, POTION, BOX, ARROW, RING = range(60001, 60006)
MEND, TEACH_MEND, RAISE, MEDITATE, SCARE, MIST, PRY, STING = range(60001, 60009)
GO_THERE = ".go xyz -8950 -400 83.5 0"


@pytest.fixture
async def bot():
    async with newcomer(f"{GM}14", class_="warrior") as bot:
        try:
            await bot.inventory.details(POUCH)
        except ActionError:
            pytest.skip("needs tests/live/playground.sql in the server's world database")
        await bot.command(GO_THERE)
        yield bot


@pytest.fixture
async def steward(bot):
    return await bot.objects.find("creature", name="Test Steward")


async def test_a_bag_holds_items(bot):
    inventory = bot.inventory
    await bot.command(*(f".additem {entry}" for entry in (POUCH, ARROW, RING)))
    free = inventory.free_slots
    assert await inventory.equip(POUCH) == "bag 1"
    assert inventory.free_slots == free + 5
    await inventory.move("Tough Jerky", 2, POUCH)
    contents = inventory.contents(inventory.equipment["bag 1"])
    assert [item and item.count for item in contents] == [None, None, 4, None]
    with pytest.raises(ActionError, match="not empty"):
        await inventory.unequip("bag 1")
    with pytest.raises(ActionError, match="level is too low"):
        await inventory.equip(RING)
    await inventory.set_ammo(ARROW)
    assert inventory.ammo == ARROW
    await inventory.set_ammo(None)


async def test_a_potion_heals_and_a_box_is_opened(bot):
    await bot.command(f".additem {POTION} 2", f".additem {BOX}", ".modify hp 10 60")
    async with bot.expect(wowprobe.Healed):
        await bot.inventory.use(POTION)
    assert bot.inventory.count(POTION) == 1
    with pytest.raises(ActionError, match="not ready"):
        await bot.inventory.use(POTION)
    spoils = await bot.loot.take_all(await bot.inventory.get(BOX))
    assert [drop.entry for drop in spoils.drops] == [117]
    assert (bot.inventory.count(BOX), bot.inventory.count(117)) == (0, 5)


async def test_a_door_opens_and_a_chest_is_looted(bot):
    door = await bot.objects.find("game object", name="Test Door")
    assert (door.type, door.is_active) == ("door", False)
    await bot.objects.use(door)
    assert door.is_active
    await bot.command(f".learn {PRY}")
    await bot.spells.cast(PRY, await bot.objects.find("game object", name="Test Chest"))
    await bot.loot.take_all()
    assert bot.inventory.count(159) == 1


async def test_a_trainer_teaches(bot, steward):
    menu = await bot.npcs.gossip(steward)
    assert (steward.title, menu.text) == ("Odd Jobs", "What do you need?")
    assert {quest.id for quest in menu.quests} == {60001, 60003}
    assert await bot.npcs.choose("Goodbye") is None
    await bot.npcs.gossip(steward)
    [lesson] = (await bot.npcs.choose("Teach")).lessons
    assert (lesson.spell, lesson.price, lesson.state) == (TEACH_MEND, 10, "available")
    with pytest.raises(ActionError, match="not enough money"):
        await bot.npcs.train(steward, lesson)
    await bot.command(".modify money 15")
    await bot.npcs.train(steward, lesson)
    assert (MEND in bot.spells, bot.me.money) == (True, 5)
    assert (await bot.npcs.lessons(steward))[0].state == "known"


async def test_the_server_tells_of_a_cooldown_on_a_new_map(bot):
    await bot.command(f".learn {MEND}", ".modify hp 10 60")
    await bot.spells.cast(MEND)
    await bot.command(".go xyz 8786 967 30.2 1")
    assert 30 < bot.spells.cooldown(MEND) <= 60
    await bot.command(".cooldown clear")
    assert bot.spells.cooldown(MEND) == 0


async def test_an_innkeeper_binds_the_hearthstone(bot, steward):
    await bot.npcs.make_home(steward)
    assert bot.me.home.distance_to(bot.position) < 1


async def test_a_quest_counts_kills_and_items_and_offers_a_choice(bot, steward):
    with pytest.raises(ActionError, match="level is too low|requirements"):
        await bot.quests.accept(steward, 60002)
    await bot.quests.accept(steward, 60001)
    await bot.command(".additem 4865 1", ".levelup 9")
    async with bot.expect(wowprobe.QuestProgress) as progress:
        await bot.combat.kill(await bot.objects.find("creature", name="Test Walker"))
    assert progress.value == wowprobe.QuestProgress(60001, 60002, 1, 1)
    assert [(goal.done, goal.needed) for goal in bot.quests.log[60001].objectives] == [
        (1, 1),
        (1, 2),
    ]
    await bot.objects.walk_to(steward)
    with pytest.raises(ActionError, match="not complete"):
        await bot.quests.hand_in(steward, 60001)
    await bot.objects.target(None)
    await bot.command(".additem 4865 1")
    with pytest.raises(wowprobe.InputError, match="35, 159"):
        await bot.quests.hand_in(steward, 60001)
    async with bot.expect(
        wowprobe.ReputationChanged, where=lambda event: event.standing.index == 19
    ):
        await bot.quests.hand_in(steward, 60001, choice=159)
    assert (bot.inventory.count(159), bot.inventory.count(4865)) == (3, 0)


async def test_a_timed_quest_fails(bot, steward):
    async with bot.expect(wowprobe.QuestFailed):
        await bot.quests.accept(steward, 60003)
    await bot.barrier()
    assert bot.quests.log[60003].failed


async def test_a_walking_creature_is_where_the_server_has_it(bot):
    walker = await bot.objects.find("creature", name="Test Walker")
    await bot.objects.target(walker)
    seen = []
    for _ in range(12):
        before = walker.position.y
        place = next(line for line in await bot.command(".gps") if line.startswith("X: "))
        seen.append(before)
        assert float(place.split()[3]) == pytest.approx(before, abs=1.5)
        await bot.stay(0.5)
    assert max(seen) - min(seen) > 5


async def test_channels_ticks_and_ground_spells(bot):
    await bot.command(*(f".learn {spell}" for spell in (MEDITATE, MIST, STING)), ".modify hp 10 60")
    async with bot.expect(wowprobe.Healed):
        await bot.spells.cast(MEDITATE)
    assert (bot.spells.casting, bot.spells.cast_remaining > 5) == (MEDITATE, True)
    await bot.spells.stop()
    assert bot.spells.casting is None
    place = wowprobe.Position(0, -8955, -405, 83.5)
    await bot.spells.cast(MIST, place)
    assert (await bot.objects.find("dynamic object")).position.distance_to(place) < 1
    await bot.command(".levelup 20")
    async with bot.expect(wowprobe.Damaged, where=lambda hit: hit.outcome == "tick"):
        await bot.spells.cast(STING, await bot.objects.find("creature", name="Test Walker"))


async def test_another_player_resurrects_the_bot(bot):
    async with newcomer(f"{GM}15") as priest:
        await priest.command(GO_THERE, f".learn {RAISE}")
        await bot.command(".die")
        for answer in (bot.death.decline_resurrection, bot.death.accept_resurrection):
            async with bot.expect(wowprobe.ResurrectionOffered) as offer:
                await priest.spells.cast(RAISE, bot.me.guid)
            assert (offer.value.by, bot.me.is_alive) == (priest.me.name, False)
            await answer()
        assert bot.me.is_alive


async def test_a_spirit_healer_revives_and_a_smith_repairs(bot):
    await bot.command(".die")
    await bot.death.release()
    await bot.command(GO_THERE)
    await bot.death.use_spirit_healer(await bot.objects.find("creature", entry=6491))
    await bot.command(GO_THERE)
    steward = await bot.objects.find("creature", name="Test Steward")
    sword = bot.inventory.equipment["main hand"]
    assert sword.durability < sword.max_durability
    await bot.command(".modify money 100")
    assert await bot.npcs.repair(steward) > 0
    assert sword.durability == sword.max_durability


async def test_an_ordinary_account_can_move_after_a_fear(bot):
    async with login(f"{PLAYER}2") as victim:
        home = victim.position
        await bot.command(f".go xyz {home.x} {home.y} {home.z} 0")
        await bot.objects.target(victim.me.guid)
        with victim.events(wowprobe.PutBack, wowprobe.Disconnected) as trouble:
            async with victim.expect(wowprobe.Carried), victim.expect(wowprobe.AuraLost):
                await bot.command(f".aura {SCARE}")
            async with asyncio.timeout(30):
                while not isinstance(await victim.walk_to(*home.point), wowprobe.Arrived):
                    pass
            await victim.stay(5)
        assert [event async for event in trouble] == []
        assert bot.objects.get(victim.me.guid).position.distance_to(home) < 0.1
