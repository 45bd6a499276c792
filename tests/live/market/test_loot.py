"""Rolls, master loot, chests and locks."""

import pytest

import wowprobe
from tests.support import market
from tests.support.live import BRIEF, BUILD
from tests.support.market import BAND, BOAR, CLOTH
from wowprobe import ActionError, RollEnded, RollStarted

pytestmark = BRIEF


async def slay_boar(bot):
    boar = await bot.gm.spawn(BOAR)
    await bot.gm.kill(boar)
    return boar


async def test_need_beats_greed(ann, bob, party):
    await ann.group.set_loot_method("group")
    async with bob.expect(RollStarted) as started:
        spoils = await ann.loot.open(await slay_boar(ann))
    assert (started.value.entry, [drop.is_free for drop in spoils.drops]) == (BAND, [False])
    with ann.events(wowprobe.RollVoted) as votes:
        async with ann.expect(RollEnded) as ended:
            await ann.rolls.vote("greed")
            with pytest.raises(ActionError, match="no roll is open"):
                await ann.rolls.vote("need")
            await bob.rolls.vote("need", BAND)
    assert (ended.value.winner, ended.value.vote) == (bob.me.name, "need")
    cast = [(vote.player, vote.vote, vote.number) async for vote in votes]
    assert cast[:2] == [(ann.me.name, "greed", None), (bob.me.name, "need", None)]
    assert (bob.me.name, "need", ended.value.number) in cast[2:]
    await bob.barrier()
    assert (ann.inventory.count(BAND), bob.inventory.count(BAND), bob.rolls.open) == (0, 1, ())


async def test_what_all_pass_on_is_free_to_take(ann, bob, party):
    await ann.group.set_loot_method("need before greed")
    await ann.loot.open(await slay_boar(ann))
    async with ann.expect(RollEnded) as ended:
        await ann.rolls.vote("pass")
        await bob.rolls.vote("pass")
    assert ended.value == RollEnded(BAND, None, "pass", None)
    await ann.loot.take_all()
    assert ann.inventory.count(BAND) == 1


async def test_a_master_looter_gives_a_drop_away(ann, bob, party):
    await ann.group.set_loot_method("master", master=bob.me.name)
    assert ann.group.master_looter.name == bob.me.name
    await ann.group.set_loot_method("master")
    assert ann.group.master_looter.name == ann.me.name
    (drop,) = (await ann.loot.open(await slay_boar(ann))).drops
    assert set(ann.loot.candidates) == {ann.me.guid, bob.me.guid}
    await ann.loot.give(drop, bob.me.guid)
    await bob.barrier()
    assert bob.inventory.count(BAND) == 1
    assert not (ann.loot.window and ann.loot.window.drops)  # cmangos closes an empty one


async def test_a_chest_is_opened_by_a_spell(ann):
    crate = await ann.gm.spawn_object(market.CRATE)
    await ann.gm.learn(market.OPENING)
    assert [drop.entry for drop in (await ann.loot.take_all(crate)).drops] == [CLOTH]
    assert ann.inventory.count(CLOTH) == 1


async def test_a_locked_chest_needs_its_key(ann):
    safe = await ann.gm.spawn_object(market.SAFE)
    await ann.gm.learn(market.OPENING)
    with pytest.raises(ActionError, match="it needs"):
        await ann.locks.open(safe)
    key = await ann.gm.add_item(market.KEY)
    assert (await ann.locks.open(safe, key=key)).spell == market.OPENING_BY_KEY
    assert [drop.entry for drop in ann.loot.window.drops] == [CLOTH]


async def test_a_lock_is_picked(ann):
    strongbox = await ann.gm.spawn_object(market.STRONGBOX)
    with pytest.raises(ActionError, match="Pick Lock"):
        await ann.loot.take_all(strongbox)
    await ann.gm.learn(market.PICK_LOCK)
    if BUILD.number == 12340:  # elsewhere the spell's own points are enough
        await ann.gm.set_skill(market.LOCKPICKING, 100)
    await ann.loot.take_all(strongbox)
    await ann.locks.open(await ann.gm.add_item(market.LOCKBOX))
    await ann.loot.take_all()
    assert ann.inventory.count(CLOTH) == 2


async def test_an_object_is_used_by_a_spell(ann):
    shrine = await ann.gm.spawn_object(market.SHRINE)
    await ann.gm.learn(market.TINKERING)
    assert (await ann.locks.open(shrine)).spell == market.TINKERING
