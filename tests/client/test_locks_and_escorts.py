import asyncio

import pytest

import wowprobe
from tests.support.dbc import dbc_bytes
from tests.support.realm import join
from tests.support.script import WOLF, Script, packed, text, u8, u16, u32, u64
from wowprobe import ActionError, DeadlineError, IgnoredError, RefusedError

CHEST = 0xF11000EE49000001
OPENING, PICK_LOCK, KEY, QUEST = 3365, 1804, 7146, 61001


def lock(id, *ways):
    """Each way is a kind, what it takes, and an action."""
    cells = {1 + at + n: way[part] for n, way in enumerate(ways) for part, at in PARTS.items()}
    return {0: id, **cells}


PARTS = {0: 0, 1: 8, 2: 24}
LOCKS = [lock(57, (2, 5, 0)), lock(299, (1, KEY, 1), (2, 1, 1), (2, 5, 0))]


@pytest.fixture
async def smith(realm, traffic, monkeypatch, tmp_path):
    """The script of a bot that has Lock.dbc."""
    (tmp_path / "Lock.dbc").write_bytes(dbc_bytes(33, LOCKS))
    (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
    async with join(realm, data=tmp_path, record=traffic) as bot:
        yield Script(realm, bot, traffic, monkeypatch)


async def chest(script, lock, *spells, flags=0):
    """One with this lock, for a bot that knows these spells. The last of them works."""
    template = u32(61001, 3, 1) + text("Crate", "", "", "", "") + u32(lock, *[0] * 23)
    script.answer("CMSG_GAMEOBJECT_QUERY", ("SMSG_GAMEOBJECT_QUERY_RESPONSE", template))
    for spell in spells:
        await script.send("SMSG_LEARNED_SPELL", u32(spell))
        me = packed(script.bot.me.guid)
        went = ("SMSG_SPELL_GO", me, me, u32(spell), u16(256), u8(1), u64(CHEST), u8(0), u16(0))
        script.answer("CMSG_CAST_SPELL", went)
    fields = {script.at.entry: 61001, script.at.object_flags: flags}
    return await script.create(CHEST, 5, fields, script.bot.position)


async def test_a_chest_is_opened_by_the_spell_that_its_lock_names(smith):
    crate = await chest(smith, 57, PICK_LOCK, OPENING)
    assert (await smith.bot.locks.open(crate)).spell == OPENING
    assert smith.sent("CMSG_CAST_SPELL") == u32(OPENING) + u16(0x800) + packed(CHEST)


async def test_a_locked_chest_is_not_opened_by_a_spell_that_the_game_would_not_offer(smith):
    safe = await chest(smith, 299, OPENING, flags=2)
    with pytest.raises(ActionError, match=rf"needs item {KEY} or Pick Lock \(spell 1804\)"):
        await smith.bot.locks.open(safe)
    assert (await smith.bot.locks.open(await chest(smith, 299, PICK_LOCK, flags=2))).spell == 1804


async def test_without_the_table_of_locks_the_known_spells_are_tried(gm, script):
    with pytest.raises(ActionError, match="no such row of Lock.dbc"):
        await gm.locks.open(await chest(script, 57))
    assert (await gm.locks.open(await chest(script, 57, OPENING))).spell == OPENING


async def test_a_lockbox_that_picking_only_unlocks_is_opened_too(gm, script):
    await chest(script, 57, PICK_LOCK)
    box = await script.hold(0x4000000000000063, 117)
    script.answer("CMSG_OPEN_ITEM", ("SMSG_LOOT_RESPONSE", u64(box.guid), u8(1), u32(25), u8(0)))
    await gm.locks.open(box)
    assert gm.loot.window.money == 25


@pytest.fixture
async def ward(script):
    await script.set_own({script.at.quests[0]: QUEST})
    return await script.wolf()


def end_quest(script, state):
    script.change(script.bot.me.guid, {script.at.quests[0] + 1: state << 24})


async def test_an_escort_keeps_up_until_the_quest_is_complete(gm, script, ward):
    escort = asyncio.create_task(gm.quests.escort(ward, QUEST))
    ahead = gm.position.moved(x=30)
    async with gm.expect(wowprobe.Arrived):
        await script.create(WOLF, 3, {script.at.health: 42}, ahead)
    assert (gm.position.distance_to(ahead) < 8, escort.done()) == (True, False)
    end_quest(script, 1)
    assert (await escort).complete


async def test_an_escort_that_is_attacked_on_the_way_turns_to_fight(gm, script, ward):
    at, start = script.at, gm.position
    await script.create(WOLF, 3, {at.health: 42}, start.moved(x=90))
    escort = asyncio.create_task(gm.quests.escort(ward, QUEST))
    await gm.stay(1)
    fighting = {at.health: 9, at.unit_flags: 0x80000, at.target: gm.me.guid}
    await script.create(WOLF + 1, 3, fighting, gm.position)
    await gm.stay(2)
    assert script.sent("CMSG_ATTACKSWING") == u64(WOLF + 1)
    assert gm.position.distance_to(start) < 20
    escort.cancel()


async def test_an_escort_says_why_it_ended_badly(gm, script, ward):
    with pytest.raises(DeadlineError, match="Waited 2 s to escort .* It is at "):
        await gm.quests.escort(ward, QUEST, timeout=2)
    script.change(WOLF, {script.at.health: 0})
    with pytest.raises(IgnoredError, match="it died, and the quest did not end"):
        await gm.quests.escort(ward, QUEST)
    end_quest(script, 2)
    with pytest.raises(RefusedError, match="it died"):
        await gm.quests.escort(ward, QUEST)
