"""Aggro, kills and loot."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = pytest.mark.wow_server

YOUNG_WOLF = 299


async def test_a_wolf_gives_experience_and_loot(player):
    mage = await player("human mage", level=4)
    wolf = await mage.gm.spawn(YOUNG_WOLF)
    await mage.gm.set_health(5, of=wolf)
    async with expect(mage).to_gain("xp"):
        await mage.combat.kill(wolf)

    spoils = await mage.loot.take_all(wolf)
    await expect(mage).to_have(money=spoils.money)
    for drop in spoils.drops:
        await expect(mage).to_have_item(drop.entry, drop.count)


async def test_a_gray_creature_gives_no_experience(player):
    veteran = await player(level=30)
    wolf = await veteran.gm.spawn(YOUNG_WOLF)
    async with veteran.expect_no(wowprobe.XpGained), veteran.expect(wowprobe.Killed):
        await veteran.gm.kill(wolf)


async def test_a_neutral_creature_attacks_only_when_it_is_hurt(player):
    warrior = await player(level=5)
    wolf = await warrior.gm.spawn(YOUNG_WOLF)
    await expect(wolf, throughout=1).not_to_be_in_combat()

    await warrior.gm.damage(wolf, 1)
    await expect(wolf).to_target(warrior)


async def test_a_creature_leaves_the_fight_and_heals_when_its_victim_dies(player):
    victim, witness = await player(level=5), await player()
    wolf = await witness.gm.spawn(YOUNG_WOLF)
    await victim.gm.set_health(percent=80, of=wolf)
    await expect(wolf).to_be_in_combat()

    await victim.gm.die()
    await expect(wolf).not_to_be_in_combat()
    await expect(wolf).to_have(health=wolf.max_health)


async def test_a_corpse_sparkles_for_its_killer_and_not_for_a_stranger(player):
    killer, stranger = await player(), await player()
    wolf = await killer.gm.spawn(YOUNG_WOLF)
    seen = await stranger.objects.find("creature", entry=YOUNG_WOLF)
    await killer.gm.kill(wolf)
    await expect(wolf).to_have(is_lootable=True)
    await expect(seen, throughout=1).to_have(is_alive=False, is_lootable=False)


async def test_a_creature_turns_to_whoever_hurts_it_most(party):
    tank, rival = await party(2, level=10)
    wolf = await tank.gm.spawn(YOUNG_WOLF)
    await tank.gm.damage(wolf, 2)
    await expect(wolf).to_target(tank)

    await rival.gm.damage(wolf, 10)
    await expect(wolf).to_target(rival)
    assert list(await tank.gm.threat(wolf)) == [rival.me.guid, tank.me.guid]
