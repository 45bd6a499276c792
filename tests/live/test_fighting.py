"""Stats, the global cooldown, threat and the combat log, with the rows of `support/arena.py`."""

import asyncio
import re
from pathlib import Path

import pytest

import wowprobe
from tests.support import arena, live
from tests.support.arena import fighter
from wowprobe import Damaged, Healed, RefusedError

pytestmark = live.BRIEF

FIREBALL, FROST_ARMOR = 133, 168
TELLS_OVERKILL = live.BUILD.expansion == 2


async def test_stats_follow_auras():
    async with fighter(1) as bot:
        before = bot.me.stats
        assert 15 < before.strength < 30 > before.agility > 15
        assert 0 < before.damage["main hand"][0] < before.damage["main hand"][1] < 20
        auras = (arena.FIRE_HIDE, arena.FURY, arena.FIRE_POWER, arena.NIMBLE, arena.QUICK_HANDS)
        for aura in (*auras, arena.QUICK_MIND):
            await bot.gm.add_aura(aura)
        await bot.spells.cast(FROST_ARMOR)
        now = bot.me.stats
        assert now.armor == before.armor + 30
        assert now.resistances == {**before.resistances, "fire": 25}
        assert now.attack_power == before.attack_power + 40
        assert now.spell_power == {**before.spell_power, "fire": 15}
        assert now.attack_speeds["main hand"] == before.attack_speeds["main hand"] / 2
        assert (before.cast_speed, now.cast_speed) == (1, 0.8)
        assert now.chances["crit"] == pytest.approx(before.chances["crit"] + 10, abs=0.01)
        for aura in (arena.MIGHT, arena.KEEN, arena.RATED):
            await bot.gm.add_aura(aura)
        now = bot.me.stats
        assert now.strength == before.strength + 10
        if live.BUILD.expansion:
            assert now.chances["fire crit"] >= 100  # cmangos shows no more
            assert {name: n for name, n in now.ratings.items() if n} == {"melee crit": 12}


async def test_a_creature_is_slowed_and_stunned():
    async with fighter(1) as bot:
        dummy = await bot.gm.spawn(arena.DUMMY)
        speed = dummy.speeds["run"]
        await bot.gm.add_aura(arena.SLOW, dummy)
        assert (dummy.speeds["run"], dummy.states) == (pytest.approx(speed / 2), set())
        await bot.gm.add_aura(arena.STUN, dummy)
        assert dummy.states == {"stunned"}


async def test_the_global_cooldown_holds_a_cast_back_until_it_is_waited_out():
    async with fighter(1) as bot:
        await bot.gm.set_level(20)
        assert bot.spells.global_cooldown == 0
        first = asyncio.create_task(bot.spells.cast(FROST_ARMOR))
        with pytest.raises(RefusedError, match="not ready yet"):
            await asyncio.gather(first, bot.spells.cast(FROST_ARMOR))
        await first
        for _ in range(3):
            await bot.spells.cast(FROST_ARMOR, wait=True)
        await bot.spells.ready()
        assert bot.spells.global_cooldown == 0


async def test_an_interrupted_cast_gives_the_global_cooldown_back():
    async with fighter(1) as bot:
        dummy = await bot.gm.spawn(arena.DUMMY)
        async with bot.expect(wowprobe.CastStarted):
            cast = asyncio.create_task(bot.spells.cast(FIREBALL, dummy))
        await bot.spells.stop()
        with pytest.raises(RefusedError, match="interrupted"):
            await cast
        assert bot.spells.global_cooldown == 0
        await bot.spells.cast(FROST_ARMOR)


async def test_the_log_has_absorbs_crits_misses_and_immunity():
    async with fighter(1, "mage", arena.ZAP, arena.BOLT, level=20) as bot:
        dummy, me = await bot.gm.spawn(arena.DUMMY), bot.me.guid
        await bot.gm.add_aura(arena.WARD, dummy)
        async with bot.combat.log() as log:
            await bot.spells.cast(arena.ZAP, dummy)
        overkill = 0 if TELLS_OVERKILL else None
        hit = Damaged(me, dummy.guid, 12, arena.ZAP, "hit", "fire", absorbed=8, overkill=overkill)
        assert log.hits(by=me) == [hit]

        await bot.gm.add_aura(arena.KEEN)
        async with bot.combat.log() as log:
            for _ in range(3):  # one in a hundred misses whatever the levels
                await bot.spells.cast(arena.BOLT, dummy)
        hits = {(hit.amount, hit.outcome, hit.critical) for hit in log.hits(spell=arena.BOLT)}
        assert hits == {(30, "critical", True)}

        await bot.gm.add_aura(arena.CLUMSY)
        async with bot.combat.log() as log:
            for _ in range(3):
                await bot.spells.cast(arena.BOLT, dummy)
        assert {miss.reason for miss in log.misses(to=dummy)} in ({"miss"}, {"resist"})
        assert len(log.misses()) + len(log.hits(by=me)) == 3

        await bot.gm.add_aura(arena.FIREPROOF, dummy)
        async with bot.combat.log() as log:
            await bot.spells.cast(arena.ZAP, dummy)
        assert ([miss.reason for miss in log.misses()], log.damage(by=me)) == (["immune"], 0)


async def test_the_log_has_swings_ticks_and_shields():
    async with fighter(1, "mage", arena.BURN) as bot:
        dummy, me = await bot.gm.spawn(arena.DUMMY), bot.me.guid
        await bot.gm.add_aura(arena.GREAT_WARD)
        await bot.gm.add_aura(arena.THORNS, dummy)
        await bot.gm.add_aura(arena.QUICK_HANDS)
        async with (
            bot.expect(Damaged, where=lambda d: d.outcome == "tick") as tick,
            bot.expect(Damaged, where=lambda d: d.absorbed and not d.spell, timeout=40) as bite,
            bot.expect(Damaged, where=lambda d: d.outcome == "shield", timeout=40) as thorn,
        ):
            await bot.spells.cast(arena.BURN, dummy)
            await bot.combat.attack(dummy)
        assert (tick.value.attacker, tick.value.amount, tick.value.school) == (me, 5, "fire")
        assert (bite.value.victim, bite.value.amount, bite.value.school) == (me, 0, "physical")
        thorns = thorn.value
        assert (thorns.attacker, thorns.victim, thorns.school) == (dummy.guid, me, "nature")


async def test_the_log_has_heals_power_and_dispels():
    async with fighter(1, "mage", arena.MEND, arena.REFRESH, arena.CLEANSE, level=20) as bot:
        dummy, me = await bot.gm.spawn(arena.DUMMY), bot.me.guid
        await bot.gm.add_aura(arena.MIGHT, dummy)
        await bot.gm.set_health(percent=10)
        async with bot.combat.log() as log:
            await bot.spells.cast(arena.MEND, me)
            await bot.spells.cast(arena.REFRESH, me)
            await bot.spells.cast(arena.CLEANSE, dummy)
        assert [entry for entry in log if not isinstance(entry, Damaged)] == [
            Healed(me, me, 10, arena.MEND, overheal=0 if TELLS_OVERKILL else None),
            wowprobe.Energized(me, me, 7, arena.REFRESH, "mana"),
            wowprobe.Dispelled(me, dummy.guid, arena.MIGHT),
        ]
        await bot.spells.cast(FROST_ARMOR, wait=True)  # it costs mana
        async with bot.expect(Healed) as heal, bot.expect(wowprobe.Energized) as gain:
            await bot.gm.add_aura(arena.RENEW)
            await bot.gm.add_aura(arena.TRICKLE)
        assert (heal.value.amount, heal.value.tick, gain.value.amount) == (4, True, 3)


async def test_more_threat_takes_the_aggro():
    async with (
        fighter(1, "mage", arena.ZAP, level=20) as first,
        fighter(2, "mage", arena.ZAP, level=20) as second,
    ):
        dummy = await first.gm.spawn(arena.DUMMY)
        assert await first.gm.threat(dummy) == {}

        def turns_to(bot):
            def test(start):
                return (start.attacker, start.victim) == (dummy.guid, bot.me.guid)

            return first.expect(wowprobe.AttackStarted, where=test)

        async with turns_to(first):
            await first.spells.cast(arena.ZAP, dummy)
        await first.barrier()
        assert (first.combat.attackers, second.combat.attackers) == ([dummy], [])
        async with turns_to(second):
            await second.spells.cast(arena.ZAP, dummy.guid)
            await second.spells.cast(arena.ZAP, dummy.guid)
        threat = await first.gm.threat(dummy)
        assert list(threat.items()) == [(second.me.guid, 40), (first.me.guid, 20)]
        assert first.combat.attackers == []

        if live.BUILD.expansion < 2:
            with pytest.raises(wowprobe.UnsupportedError, match="sends no threat"):
                assert dummy.threat
            return
        async with first.expect(wowprobe.ThreatChanged, where=lambda e: 60 in e.threat.values()):
            await second.spells.cast(arena.ZAP, dummy.guid)
        assert dummy.threat == {second.me.guid: 60, first.me.guid: 20}
        await second.gm.die()
        await first.barrier()
        assert dummy.threat == {first.me.guid: 20}
        await first.gm.kill(dummy)
        assert dummy.threat == {}


async def test_talents_are_learned_and_reset():
    async with fighter(1, level=12) as bot:
        talents, trainer = bot.talents, await bot.gm.spawn(arena.TRAINER)
        with pytest.raises(wowprobe.ActionError, match="no talents"):  # cmangos says nothing
            await talents.reset(trainer)
        assert (talents.points, talents.spec) == (3, 1)
        await talents.learn(arena.TALENT)
        await talents.learn(arena.TALENT, 3)
        assert (talents.points, 12840 in bot.spells) == (0, True)
        if bot._world.game.talents:
            assert talents.ranks == {arena.TALENT: 3}
        with pytest.raises(wowprobe.IgnoredError, match="has 0 talent points"):
            await talents.learn(74)
        await bot.gm.add_money(20_000)
        assert (await talents.reset(trainer), talents.points) == (10_000, 3)
        if bot._world.game.talents:
            assert talents.ranks == {}


async def test_the_manuals_examples():
    page = (Path(__file__).parents[2] / "docs/combat.md").read_text("utf-8")
    names = {"wowprobe": wowprobe}
    exec("".join(re.findall(r"(?ms)^```py\n(.*?)^```", page)), names)
    async with (
        fighter(1, "mage", arena.DUEL, level=20) as one,
        fighter(2, "mage", arena.DUEL) as two,
    ):

        async def bots(number):
            return one, two

        await names["test_a_wolf_is_hurt_and_never_healed"](one)
        await names["test_a_duel_ends_before_death"](bots)
