"""Spells and items that act on one another."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = pytest.mark.wow_server

SHIELD, WEAKENED_SOUL, POLYMORPH = 17, 6788, 118
HEALING_POTION, ITS_SPELL, YOUNG_WOLF = 118, 439, 299
SUMMON_IMP, IMP, DUEL, DUEL_FLAG = 688, 416, 7266, 21680


@pytest.mark.wow_needs(spells=[SHIELD, WEAKENED_SOUL])
async def test_a_shield_weakens_the_soul(player):
    priest = await player("priest", level=10)
    await priest.spells.cast(await priest.gm.learn(SHIELD), priest.me.guid)
    await expect(priest).to_have_aura(WEAKENED_SOUL)


@pytest.mark.wow_needs(spells=POLYMORPH, creatures=YOUNG_WOLF)
async def test_damage_breaks_a_polymorph(player):
    mage = await player("mage", level=10)
    wolf = await mage.gm.spawn(YOUNG_WOLF)
    await mage.gm.add_aura(POLYMORPH, to=wolf)
    await expect(wolf, throughout=1).to_have_aura(POLYMORPH)

    await mage.gm.damage(wolf, 1)
    await expect(wolf, timeout=3).not_to_have_aura(POLYMORPH)


@pytest.mark.wow_needs(items=HEALING_POTION, spells=ITS_SPELL)
async def test_a_potion_heals_and_the_next_has_to_wait(player):
    warrior = await player(level=20)
    await warrior.gm.add_item(HEALING_POTION, 2)
    await warrior.gm.set_health(percent=10)
    async with warrior.expect(wowprobe.Healed):
        await warrior.inventory.use(HEALING_POTION)

    with pytest.raises(wowprobe.RefusedError, match="not ready"):
        await warrior.inventory.use(HEALING_POTION)
    await expect(warrior).to_have_item(HEALING_POTION, 1)


@pytest.mark.wow_needs(spells=SUMMON_IMP, creatures=IMP)
async def test_an_imp_comes_back_with_its_master(player, relog):
    warlock = await player("warlock", level=10)
    await warlock.spells.cast(await warlock.gm.learn(SUMMON_IMP))
    await expect(warlock).to_satisfy(lambda: warlock.pet.unit, "have a pet")

    warlock = await relog(warlock)
    await expect(warlock).to_satisfy(lambda: warlock.pet.unit, "have its pet again")
    assert warlock.pet.unit.entry == IMP


@pytest.mark.wow_needs(spells=DUEL, objects=DUEL_FLAG)
async def test_a_duel_ends_before_death(player, place):
    winner, loser = await player(level=20), await player(at=place.moved(x=2))
    async with loser.expect(wowprobe.DuelRequested):
        await winner.duel.challenge(loser.me.guid)
    await loser.duel.accept()
    await loser.gm.set_health(5)
    async with winner.expect(wowprobe.DuelWon, timeout=60):
        await winner.combat.attack(loser.me.guid)
    await expect(loser, throughout=1).to_be_alive()
