"""Pets, totems, summons and duels, with the rows of `support/arena.py`."""

from dataclasses import replace

import pytest

import wowprobe
from tests.support import arena, live
from tests.support.arena import fighter
from wowprobe import ActionError, IgnoredError, PetChanged, RefusedError

pytestmark = live.BRIEF


def hunter():
    spells = (arena.TAME, arena.CALL_PET, arena.DISMISS_PET)
    return fighter(1, "hunter", *spells, level=30, race="dwarf")


async def tame(bot):
    beast = await bot.gm.spawn(arena.BEAST)
    await bot.objects.target(beast)  # cmangos tames the selection
    await bot.spells.cast(arena.TAME, beast)


async def test_a_pet_obeys():
    async with fighter(1, "warlock", arena.SUMMON_IMP, arena.TEACH_ZAP, level=10) as bot:
        pet, dummy = bot.pet, await bot.gm.spawn(arena.DUMMY)
        with pytest.raises(ActionError, match="no pet"):
            await pet.follow()
        async with bot.expect(PetChanged) as came:
            await bot.spells.cast(arena.SUMMON_IMP)
        assert (came.value.pet, pet.unit.entry, bot.me.minions) == (pet.guid, arena.IMP, [pet.unit])
        assert (pet.unit.created_by_spell, pet.command) == (arena.SUMMON_IMP, "follow")
        assert await pet.name()

        for stance in ("defensive", "passive"):
            await pet.set_stance(stance)
            assert pet.stance == stance
        await pet.stay()
        assert pet.command == "stay"
        await pet.follow()

        await bot.gm.add_aura(arena.GREAT_WARD, pet.unit)
        async with bot.combat.log():  # it ends once the spell has landed
            await bot.spells.cast(arena.TEACH_ZAP)
        assert arena.ZAP in [spell.id for spell in pet.spells]
        for on in (True, False):
            await pet.set_autocast(arena.ZAP, on)
            assert [spell.id for spell in pet.autocast] == [arena.ZAP] * on
        async with bot.combat.log() as log:
            cast = await pet.cast(arena.ZAP, dummy)
        assert (cast.caster, log.damage(by=pet.guid, spell=arena.ZAP)) == (pet.guid, 20)
        assert pet.guid in await bot.gm.threat(dummy)
        with pytest.raises(ActionError, match="not known"):
            await pet.cast(arena.BOLT, dummy)

        await pet.follow()
        with pytest.raises(ActionError, match="cannot be attacked|friendly"):
            await pet.attack(bot.me.guid)
        swings = bot.expect(wowprobe.Damaged, where=lambda d: d.attacker == pet.guid)
        async with swings:
            await pet.attack(dummy)
        await pet.dismiss()
        assert (bool(pet), pet.unit) == (False, None)


async def test_a_hunter_tames_renames_dismisses_calls_and_abandons():
    async with hunter() as bot:
        pet = bot.pet
        await tame(bot)
        with pytest.raises(RefusedError, match="not allowed"):
            await pet.rename("R2")
        await pet.rename("Biter")
        with pytest.raises(IgnoredError, match="only once"):
            await pet.rename("Barker")
        await pet.dismiss()
        assert not pet
        async with bot.expect(PetChanged):
            await bot.spells.cast(arena.CALL_PET)
        await bot.barrier()
        assert await pet.name() == "Biter"
        strength = pet.stats.strength  # on vmangos, auras change none until a pet has been reloaded
        await bot.gm.add_aura(arena.MIGHT, pet.unit)
        assert pet.stats.strength == strength + 10
        await pet.abandon()
        assert not pet


async def test_a_pet_is_stabled_and_taken_back():
    async with hunter() as bot:
        master = await bot.gm.spawn(arena.STABLE_MASTER)
        await tame(bot)
        with pytest.raises(RefusedError, match="not enough money"):
            await bot.stable.buy_slot(master)
        await bot.gm.add_money(10_000)
        assert await bot.stable.buy_slot(master) == 500
        assert await bot.stable.pets(master) == []
        await bot.stable.put(master)
        [kept] = await bot.stable.pets(master)
        assert (kept.entry, bool(bot.pet)) == (arena.BEAST, False)
        await bot.stable.take(master, kept)
        assert bot.pet.unit.entry == arena.BEAST


@pytest.mark.skipif(live.BUILD.expansion < 2, reason="pets have talents from 12340")
async def test_a_pet_learns_a_talent():
    async with hunter() as bot:
        await tame(bot)
        points = bot.pet.talent_points
        await bot.pet.learn_talent(arena.PET_TALENT)
        assert (bot.pet.talents, bot.pet.talent_points) == ({arena.PET_TALENT: 1}, points - 1)


async def test_a_charmed_creature_is_a_pet_until_it_is_dismissed():
    async with fighter(1, "mage", arena.CHARM) as bot:
        dummy = await bot.gm.spawn(arena.DUMMY)
        await bot.spells.cast(arena.CHARM, dummy)
        assert (bot.pet.unit, dummy.owner_guid) == (dummy, bot.me.guid)
        await bot.pet.stay()
        await bot.pet.dismiss()
        assert bot.me.minions == []


async def test_a_totem_replaces_the_last_of_its_element():
    async with fighter(1, "mage", arena.FIRE_TOTEM) as bot:
        await bot.spells.cast(arena.FIRE_TOTEM)
        [first] = bot.me.minions
        await bot.spells.cast(arena.FIRE_TOTEM)
        [second] = [unit for unit in bot.me.minions if unit.is_alive]
        assert (second.entry, second.guid == first.guid) == (arena.TOTEM, False)
        if not live.BUILD.expansion:  # only Spell.dbc has the element, and it lacks this spell
            return
        [totem] = bot.totems
        assert (totem.element, totem.unit, totem.spell) == ("fire", second, arena.FIRE_TOTEM)
        assert (0 < totem.remaining <= 60, bot.totems.get("air")) == (True, None)
        await bot.totems.destroy("fire")
        assert not bot.totems


async def test_a_summons_is_declined_and_accepted():
    async with fighter(1, "mage", arena.SUMMON_PLAYER) as host, fighter(2) as guest:
        await host.group.invite(guest.me.name)
        await guest.group.accept()
        away = await guest.gm.go_to(replace(arena.FIELD, x=arena.FIELD.x + 20))

        async def beckon():
            await host.objects.target(guest.me.guid)
            async with guest.expect(wowprobe.SummonOffered) as offer:
                await host.spells.cast(arena.SUMMON_PLAYER, guest.me.guid)
            assert (offer.value.by, offer.value.seconds) == (host.me.guid, 120)

        await beckon()
        await guest.summons.decline()
        assert (bool(guest.summons), guest.position) == (False, away)
        await beckon()
        assert (await guest.summons.accept()).distance_to(host.position) < 5


async def test_a_duel_is_declined_won_and_forfeited():
    async with (
        fighter(1, "mage", arena.DUEL, arena.ZAP) as one,
        fighter(2, "mage", arena.DUEL) as two,
    ):

        async def challenge():
            async with two.expect(wowprobe.DuelRequested) as request:
                await one.duel.challenge(await one.objects.find("player", name=two.me.name))
            assert request.value.by == one.me.guid

        await challenge()
        assert (one.duel.state, two.duel.state) == ("challenging", "challenged")
        assert one.duel.opponent.guid == two.me.guid
        async with one.expect(wowprobe.DuelEnded) as end:
            await two.duel.decline()
        assert (end.value.decided, bool(one.duel), bool(two.duel)) == (False, False, False)

        await two.gm.set_health(5)
        await challenge()
        await two.duel.accept()
        assert two.duel.state == "fighting"
        async with two.expect(wowprobe.DuelWon) as won:
            while one.duel:
                async with one.combat.log() as log:  # a second one in the air would kill
                    await one.spells.cast(arena.ZAP, two.me.guid)
                assert log.damage(to=two.me)
        assert won.value == wowprobe.DuelWon(one.me.name, two.me.name, fled=False)
        assert two.me.is_alive

        await challenge()
        await two.duel.accept()
        async with one.expect(wowprobe.DuelBoundsChanged, where=lambda e: not e.inside):
            await one.gm.go_to(replace(arena.FIELD, x=arena.FIELD.x + 85))
        async with one.expect(wowprobe.DuelBoundsChanged, where=lambda e: e.inside):
            await one.gm.go_to(arena.FIELD)
        async with one.expect(wowprobe.DuelWon) as won:
            await one.duel.forfeit()
        assert won.value.winner == two.me.name
