"""`bot.gm` on a real server. It needs only what each reference world has."""

import asyncio
import os

import pytest

import wowprobe
from tests.support import live
from tests.support.live import GM, newcomer
from wowprobe import Position
from wowprobe.client.temporary import NO_DATA, Access, temporary_bot
from wowprobe.serverdb.mysql import connect, parse_url

pytestmark = live.BRIEF

WOLF, DANIL, SPIRIT_HEALER = 299, 152, 6491
FIREBALL, FROST_ARMOR, WATER, MINE_QUEST, STORMWIND, SWORDS = 133, 168, 159, 62, 72, 43
DOOR = {"vmangos": 60001, "cmangos": 90001}.get(live.CORE, 16397)
NOWHERE = Position(0, 1000, 9000, 100, facing=2)
TELDRASSIL = Position(1, 8787, 969.8, 30.2)


@pytest.fixture
async def bot():
    async with newcomer(f"{GM}1") as bot:
        await bot.gm.set_unkillable(False)
        await bot.gm.go_to(NOWHERE)
        yield bot


def count_rows(table):
    if not (url := os.environ.get("WOWPROBE_LIVE_WORLD_DB")):
        pytest.skip("needs WOWPROBE_LIVE_WORLD_DB")
    with connect(parse_url(url)) as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM {table} WHERE position_y BETWEEN 8950 AND 9050")
        return cursor.fetchone()[0]


async def test_a_character_is_set_up(bot):
    gm, me = bot.gm, bot.me
    assert await gm.core() == live.CORE
    await gm.set_level(20)
    await gm.set_money(500)
    await gm.set_money(120)
    assert (me.level, me.money) == (20, 120)
    assert (await gm.set_skill(SWORDS, 77)).value == 77
    stack = await gm.add_item(WATER, 3)
    assert (stack.entry, stack.count) == (WATER, 3)
    async with bot.expect(wowprobe.ReputationChanged):
        await gm.set_reputation(STORMWIND, "honored")
    await gm.set_reputation(STORMWIND, 0)
    assert (await gm.learn(FIREBALL)).id == FIREBALL
    await gm.unlearn(FIREBALL)
    assert FIREBALL not in bot.spells
    await gm.clear_cooldowns()
    assert not (await gm.add_quest(MINE_QUEST)).complete
    assert (await gm.complete_quest(MINE_QUEST)).complete
    await gm.forget_quest(MINE_QUEST)
    assert (await gm.add_aura(FROST_ARMOR)).spell == FROST_ARMOR
    await gm.remove_aura(FROST_ARMOR)
    assert FROST_ARMOR not in [aura.spell for aura in me.auras]


async def test_health_is_set_and_the_maximum_stays(bot):
    gm, me = bot.gm, bot.me
    await gm.set_level(20)
    most = me.max_health
    for percent in (10, 60):
        await gm.set_health(percent=percent)
        assert (me.health / most, me.max_health) == (pytest.approx(percent / 100, abs=0.15), most)
    await gm.refill()
    assert me.health == most
    assert me.power > 90
    await gm.die()
    await gm.revive()
    assert me.is_alive


@pytest.mark.parametrize(
    "call",
    ["spawn", "spawn_object", "add_item", "add_aura", "learn", "add_quest", "go_to_creature"],
)
async def test_what_the_server_lacks_is_an_error(bot, call):
    with pytest.raises(wowprobe.ActionError):
        await getattr(bot.gm, call)(64999)
    with pytest.raises(wowprobe.RefusedError):
        await bot.gm.set_reputation(64999, 5)
    assert not bot.me.is_gm


async def test_going_places_keeps_the_mode(bot):
    assert bot.position.facing == pytest.approx(2, abs=0.01)
    assert (await bot.gm.go_to(TELDRASSIL)).distance_to(TELDRASSIL) < 0.1
    danil = await bot.gm.go_to_creature(DANIL)
    assert (danil.name, bot.me.is_gm) == ("Brother Danil", False)
    assert danil.distance < 3
    inside = await bot.gm.go_to_trigger(542)
    assert isinstance(await bot.walk_to(*inside.point), wowprobe.Teleported)


async def test_a_portal_that_the_bot_lands_in_is_not_entered_in_gm_mode(bot):
    inside = await bot.gm.go_to_trigger(78)
    await bot.gm.go_to(TELDRASSIL)
    async with bot.expect(wowprobe.Refused):
        await bot.gm.go_to(inside)
    assert bot.position.map == 0


async def test_a_spawned_creature_is_changed_killed_and_looted(bot):
    gm = bot.gm
    await gm.set_unkillable(True)
    wolf = await gm.spawn(WOLF, at=NOWHERE.moved(x=4))
    assert (wolf.name, bot.position.distance_to(NOWHERE) < 0.1) == ("Young Wolf", True)
    await gm.add_aura(FROST_ARMOR, to=wolf)
    await gm.set_health(percent=50, of=wolf)
    assert wolf.health / wolf.max_health == pytest.approx(0.5, abs=0.05)
    await gm.kill(wolf)
    assert bot.me.xp > 0
    assert (await bot.loot.take_all(wolf)).drops
    await gm.despawn(wolf)
    assert not wolf.in_sight


async def test_damage_comes_with_no_blow_of_the_bots_own(bot):
    await bot.gm.set_level(30)
    wolf = await bot.gm.spawn(WOLF)
    await bot.gm.set_health(2, of=wolf)
    await wowprobe.expect(wolf, throughout=3).to_be_alive()
    assert (bot.combat.victim, bot.me.in_combat) == (None, True)
    for _ in range(5):  # an attack's end hides the selection, and the command may overtake
        await bot.combat.attack(await bot.gm.spawn(WOLF, at=NOWHERE.moved(x=30)))
        await bot.combat.stop()
        await bot.gm.add_aura(FROST_ARMOR)
        await bot.gm.remove_aura(FROST_ARMOR)
    await bot.combat.kill(wolf, timeout=30)


async def test_a_hostile_faction_starts_a_fight_and_stop_combat_ends_it(bot):
    await bot.gm.set_unkillable(True)
    wolf = await bot.gm.spawn(WOLF)
    await bot.gm.damage(wolf, 1)
    assert bot.me.in_combat
    await bot.gm.set_faction(wolf, 35)
    await bot.gm.stop_combat()
    assert not bot.me.in_combat


async def test_spawns_are_removed_from_afar_when_the_script_fails(bot):
    async def script():
        async with newcomer(f"{GM}2") as other:
            await other.gm.go_to(bot)
            try:
                await other.gm.spawn_object(DOOR)
            except wowprobe.RefusedError:
                pytest.skip(f"needs game object {DOOR}; on vmangos, tests/live/playground.sql")
            await other.gm.spawn(DANIL)
            await other.gm.kill(await other.gm.spawn(WOLF))
            if live.CORE != "trinitycore":  # whose reference world hides no creature
                with pytest.raises(wowprobe.IgnoredError, match="only a GM"):
                    await other.gm.spawn(1)
            await bot.barrier()
            assert {DOOR, DANIL, WOLF} <= {obj.entry for obj in bot.objects.nearby()}
            await other.gm.go_to(TELDRASSIL)
            raise KeyError

    with pytest.raises(KeyError):
        await script()
    await bot.barrier()
    assert bot.objects.nearby(radius=100) == []
    assert (count_rows("creature"), count_rows("gameobject")) == (0, 0)


async def test_what_a_kicked_bot_has_spawned_is_removed(bot):
    access = Access(live.SERVER, live.PASSWORD, live.BUILD)
    async with temporary_bot(access, f"{GM}2", data=NO_DATA) as other:
        await other.gm.go_to(bot)
        await other.gm.spawn(DANIL)
        seen = await bot.objects.find("creature", entry=DANIL)
        async with other.expect(wowprobe.Disconnected):
            await bot.command(f".kick {other.me.name}")
    await wowprobe.expect(seen).to_be_gone()


async def test_two_bots_that_spawn_on_one_spot_each_get_their_own(bot):
    async with newcomer(f"{GM}2") as other:
        await other.gm.go_to(bot)
        first, second = await asyncio.gather(bot.gm.spawn(DANIL), other.gm.spawn(DANIL))
        assert first.guid != second.guid
        await bot.objects.find("player", name=other.me.name)
        await bot.gm.kill(other)
        await bot.gm.revive(other)
        await bot.gm.clean_up()
    await bot.barrier()
    assert bot.objects.nearby("creature") == []


@pytest.mark.skipif(live.CORE == "cmangos", reason="its spawns have no row, and corpses stay long")
async def test_a_spawn_whose_corpse_has_gone_leaves_no_row(bot):
    wolf = await bot.gm.spawn(WOLF)
    await bot.gm.kill(wolf)
    async with bot.expect(wowprobe.Vanished, where=lambda gone: gone.object is wolf, timeout=100):
        await bot.loot.take_all(wolf)
    await bot.gm.clean_up()
    await bot.stay(1)  # rows are written by another thread
    assert count_rows("creature") == 0
