"""What creatures do by their AI's tables and by quest scripts."""

import pytest

import wowprobe

pytestmark = pytest.mark.wow_server

ROGUE_WIZARD, RIVERPAW_RUNT, KOBOLD_VERMIN, ANDER_GERMAINE = 474, 97, 6, 914
KOBOLD_CAMP_CLEANUP, MORTAL_STRIKE = 7, 12294
LESSON_OF_MORTAL_STRIKE_2 = 21555


@pytest.mark.wow_needs(creatures=ROGUE_WIZARD)
async def test_a_rogue_wizard_fights_with_spells(player, place):
    warrior = await player(level=20)
    wizard = await warrior.gm.spawn(ROGUE_WIZARD, at=place.moved(x=20))
    async with warrior.expect(wowprobe.CastStarted, where=lambda cast: cast.caster == wizard.guid):
        await warrior.gm.damage(wizard, 1)


@pytest.mark.wow_needs(creatures=RIVERPAW_RUNT)
async def test_a_gnoll_panics_when_it_is_nearly_dead(player):
    warrior = await player(level=20)
    gnoll = await warrior.gm.spawn(RIVERPAW_RUNT)
    async with warrior.expect(wowprobe.Heard, where=lambda line: "run away" in line.text):
        await warrior.gm.set_health(percent=10, of=gnoll)


@pytest.mark.wow_needs(creatures=KOBOLD_VERMIN, quests=KOBOLD_CAMP_CLEANUP)
async def test_a_kill_counts_for_the_whole_party(party):
    killer, friend = await party(2)
    await friend.gm.add_quest(KOBOLD_CAMP_CLEANUP)
    kobold = await killer.gm.spawn(KOBOLD_VERMIN)
    async with friend.expect(wowprobe.QuestProgress):
        await killer.gm.kill(kobold)


@pytest.mark.wow_only(5875, reason="later builds number their lessons otherwise")
@pytest.mark.wow_needs(creatures=ANDER_GERMAINE, spells=MORTAL_STRIKE)
async def test_a_talents_second_rank_is_taught_only_after_the_talent(player):
    warrior = await player("human warrior", level=60)
    trainer = await warrior.gm.spawn(ANDER_GERMAINE)

    async def is_taught():
        lessons = await warrior.npcs.lessons(trainer)
        return LESSON_OF_MORTAL_STRIKE_2 in [it.spell for it in lessons if it.state == "available"]

    assert not await is_taught()
    await warrior.gm.learn(MORTAL_STRIKE)
    assert await is_taught()
