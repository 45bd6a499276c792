import asyncio

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS
from tests.support.script import WOLF, f32, packed, u8, u16, u32, u64
from wowprobe import ActionError, InputError

pytestmark = ALL_BUILDS

FIREBALL = 133


def start(script, ms):
    me, spell = packed(script.bot.me.guid), u32(FIREBALL)
    head = script.pick(spell + u16(2), spell + u8(0) + u16(2), u8(0) + spell + u32(2))
    return ("SMSG_SPELL_START", me, me, head, u32(ms), script.pick(u16, u32, u32)(0))


def go(script):
    me, spell = packed(script.bot.me.guid), u32(FIREBALL)
    head = script.pick(spell + u16(256), spell + u16(256) + u32(9), u8(0) + spell + u32(256, 9))
    misses = u8(2) + u64(7) + u8(11, 0) + u64(8) + u8(2)
    return ("SMSG_SPELL_GO", me, me, head, u8(1), u64(WOLF), misses, script.pick(u16, u32, u32)(0))


def broken(script):
    me, spell = script.bot.me.guid, u32(FIREBALL)
    body = script.pick(u64(me) + spell, packed(me) + spell, packed(me) + u8(0) + spell + u8(40))
    return ("SMSG_SPELL_FAILED_OTHER", body)


def out_of_range(script):
    spell = u32(FIREBALL)
    body = script.pick(spell + u8(2, 89), spell + u8(0x5C, 0), u8(0) + spell + u8(97))
    return ("SMSG_CAST_RESULT", body)


async def test_the_book_follows_what_is_learned_and_lost(gm, script):
    short = script.pick(u16, u16, u32)
    rows = u16(2) + short(133) + u16(0) + short(168) + u16(0)
    cooldown = u16(2) + short(168) + u16(0, 0) + u32(9000, 0)  # counts one that it leaves out
    await script.send("SMSG_INITIAL_SPELLS", u8(0), rows, cooldown)
    assert gm.spells.cooldown(168) == pytest.approx(9, abs=0.5)
    await script.send("SMSG_CLEAR_COOLDOWN", u32(168), u64(gm.me.guid))
    flags = script.pick(b"", u8(0), u8(0))
    await script.send("SMSG_SPELL_COOLDOWN", u64(gm.me.guid), flags, u32(133, 4000))
    assert (gm.spells.cooldown(168), gm.spells.cooldown(133)) == (0, pytest.approx(4, abs=0.5))
    await script.send("SMSG_LEARNED_SPELL", u32(116), script.pick(b"", b"", u16(0)))
    await script.send("SMSG_SUPERCEDED_SPELL", short(133, 143))
    await script.send("SMSG_REMOVED_SPELL", short(168))
    assert [spell.id for spell in gm.spells] == [116, 143]
    await script.send("SMSG_ACTION_BUTTONS", script.pick(b"", b"", u8(1)), u32(0, 116, 0x80000075))
    await gm.spells.put_on_bar(0, 143)
    assert {button: spell.id for button, spell in gm.spells.action_bar.items()} == {0: 143, 1: 116}
    with pytest.raises(InputError, match="no Spell.dbc"):
        await gm.spells.cast("Fireball")


async def test_a_cast_returns_when_it_goes_off(gm, script, clock):
    wolf = await script.wolf()
    script.answer(
        "CMSG_CAST_SPELL",
        start(script, 20_000),
        lambda: clock.call_later(20, script.write, *go(script)),
    )
    cast = await gm.spells.cast(FIREBALL, wolf)
    assert cast == wowprobe.Cast(gm.me.guid, FIREBALL, (WOLF,), {7: "reflect", 8: "resist"})
    spell = u32(FIREBALL)
    head = script.pick(spell + u16(2), spell + u8(0) + u32(2), u8(0) + spell + u8(0) + u32(2))
    assert script.sent("CMSG_CAST_SPELL") == head + packed(WOLF)


async def test_a_cast_fails_with_the_servers_reason(gm, script):
    with pytest.raises(ActionError, match="Cannot cast spell 133: the spell is not known"):
        await gm.spells.cast(FIREBALL, wowprobe.Position(0, 1, 2, 3))
    place = script.pick(u16(64), u32(64), u32(64) + u8(0)) + f32(1, 2, 3)
    assert script.sent("CMSG_CAST_SPELL").endswith(place)
    for replies in ([], [start(script, 1500), broken(script)]):
        script.answer("CMSG_CAST_SPELL", *replies, out_of_range(script))
        with pytest.raises(ActionError, match="out of range"):
            await gm.spells.cast(FIREBALL)


async def test_a_cast_is_broken_off(gm, script):
    script.answer("CMSG_CAST_SPELL", start(script, 3000))
    script.answer("CMSG_CANCEL_CAST", broken(script))
    async with gm.expect(wowprobe.CastStarted):
        cast = asyncio.create_task(gm.spells.cast(FIREBALL))
    await gm.spells.stop()
    with pytest.raises(ActionError, match="interrupted"):
        await cast
    assert gm.spells.casting is None
    assert script.sent("CMSG_CANCEL_CAST") == script.pick(b"", b"", u8(0)) + u32(FIREBALL)


async def test_a_channel_lasts_until_it_is_stopped(gm, script):
    me = script.pick(b"", packed(gm.me.guid), packed(gm.me.guid))
    await script.send("MSG_CHANNEL_START", me, u32(10, 8000))
    assert (gm.spells.casting, gm.spells.cast_remaining) == (10, pytest.approx(8, abs=0.5))
    script.answer("CMSG_CANCEL_CHANNELLING", ("MSG_CHANNEL_UPDATE", me, u32(0)))
    await gm.spells.stop()
    assert gm.spells.casting is None


async def test_an_aura_comes_and_is_cancelled(gm, script, build):
    me, at = gm.me.guid, script.at
    async with gm.expect(wowprobe.AuraGained):
        if build == 12340:
            other = u8(0) + u32(21) + u8(0x01, 60, 0) + packed(WOLF)
            script.write("SMSG_AURA_UPDATE_ALL", packed(me), other)
            own = u8(5) + u32(168) + u8(0x29, 1, 3) + u32(60_000, 30_000)
            script.write("SMSG_AURA_UPDATE", packed(me), own)
            script.answer("CMSG_CANCEL_AURA", ("SMSG_AURA_UPDATE", packed(me), u8(5), u32(0)))
        else:
            first, stacks = script.pick((47, 113), (48, 132), None)
            script.write("SMSG_UPDATE_AURA_DURATION", u8(5), u32(30_000))
            script.change(me, {first: 21, first + 5: 168, stacks + 1: 2 << 8})
            script.answer("CMSG_CANCEL_AURA", lambda: script.change(me, {at.auras[5]: 0}))
    await gm.barrier()
    seen = [(aura.spell, aura.stacks, aura.remaining) for aura in gm.me.auras]
    assert seen == [(21, 1, None), (168, 3, pytest.approx(30, abs=0.5))]
    await gm.spells.cancel_aura(168)
    assert [aura.spell for aura in gm.me.auras] == [21]


async def test_the_combat_log_is_read(gm, script):
    me, pick, Damaged = gm.me.guid, script.pick, wowprobe.Damaged
    early = u8(1) + u32(pick(0, 1, 1)) + f32(9) + u32(9, 2, 0) + u32(2, 0, 0, 0)
    late = u32(0) + u8(1) + u32(1) + f32(9) + u32(9) + u32(2) + u8(2) + u32(0, 0)
    swing = (packed(WOLF), packed(me), u32(9), pick(early, early, late))
    for flags, outcome in [(0x22, "dodge"), (pick(0xA2, 0xA2, 0x222), "critical")]:
        events = await script.send("SMSG_ATTACKERSTATEUPDATE", u32(flags), *swing)
        assert events == [
            Damaged(
                WOLF,
                me,
                9,
                None,
                outcome,
                "physical",
                2,
                critical=outcome == "critical",
                overkill=pick(None, None, 0),
            )
        ]
    about, overkill = packed(WOLF) + packed(me) + u32(133), pick(b"", b"", u32(4))
    fire, excess = pick(2, 4, 4), pick(None, None, 4)
    tail = u8(fire) + u32(3, 6) + u8(0, 0) + u32(1, 2) + u8(0)
    assert await script.send("SMSG_SPELLNONMELEEDAMAGELOG", about, u32(20), overkill, tail) == [
        Damaged(me, WOLF, 20, 133, "critical", "fire", 3, 6, 1, True, overkill=excess)
    ]
    assert await script.send(
        "SMSG_PERIODICAURALOG",
        about,
        u32(1, 3, 5),
        overkill,
        u32(fire, 1, 2),
        pick(b"", b"", u8(0)),
    ) == [Damaged(me, WOLF, 5, 133, "tick", "fire", 1, 2, overkill=excess)]
    tail = pick(u8(0), u8(0, 0), u32(7, 0) + u8(0, 0))
    assert await script.send("SMSG_SPELLHEALLOG", about, u32(30), tail) == [
        wowprobe.Healed(me, WOLF, 30, 133, overheal=pick(None, None, 7))
    ]
    assert await script.send("SMSG_ENVIRONMENTALDAMAGELOG", u64(me), u8(2), u32(12, 0, 0)) == [
        Damaged(None, me, 12, None, "falling")
    ]


async def test_a_wolf_is_killed_and_looted(gm, script, clock):
    wolf, me = await script.wolf(), gm.me.guid
    stop = ("SMSG_ATTACKSTOP", packed(me), packed(WOLF), u32(0))

    def dies():
        script.change(WOLF, {script.at.health: 0, script.at.dynamic_flags: 1})
        script.write(*stop)

    script.answer("CMSG_ATTACKSWING", ("SMSG_ATTACKSTART", u64(me, WOLF)))
    with pytest.raises(wowprobe.DeadlineError, match="42 of 42"):
        await gm.combat.kill(wolf, timeout=2)
    clock.call_later(1, dies)
    await gm.combat.kill(wolf)
    assert (gm.combat.victim, wolf.is_lootable) == (None, True)
    script.answer("CMSG_ATTACKSWING", stop)
    with pytest.raises(ActionError, match="the target is dead"):
        await gm.combat.attack(wolf)

    script.answer("CMSG_LOOT", ("SMSG_LOOT_RESPONSE", u64(WOLF), u8(0, 4)))
    with pytest.raises(ActionError, match="out of range"):
        await gm.loot.open(wolf)
    drops = u8(2, 0) + u32(25, 1, 9, 0, 0) + u8(1, 1) + u32(4865, 2, 9, 0, 0) + u8(0)
    script.answer("CMSG_LOOT", ("SMSG_LOOT_RESPONSE", u64(WOLF), u8(1), u32(3), drops))
    script.answer("CMSG_LOOT_MONEY", ("SMSG_LOOT_CLEAR_MONEY",))
    script.answer("CMSG_AUTOSTORE_LOOT_ITEM", ("SMSG_INVENTORY_CHANGE_FAILURE", u8(50), bytes(17)))
    with pytest.raises(ActionError, match="the inventory is full"):
        await gm.loot.take_all(wolf)
    assert (gm.loot.window, script.sent("CMSG_LOOT_RELEASE")) == (None, u64(WOLF))
    script.answer("CMSG_AUTOSTORE_LOOT_ITEM", ("SMSG_LOOT_REMOVED", u8(1)))
    spoils = await gm.loot.take_all(wolf)
    assert (spoils.money, [(drop.entry, drop.count) for drop in spoils.drops]) == (3, [(4865, 2)])


@pytest.mark.parametrize(("money", "releases"), [(0, [WOLF]), (3, [])])
async def test_a_window_that_the_server_shuts_is_released_if_it_was_emptied(
    gm, script, money, releases
):
    released = []
    script.answer("CMSG_LOOT_RELEASE", lambda: released.append(WOLF))
    drops = u8(1, 0) + u32(25, 1, 9, 0, 0) + u8(0)
    await script.send("SMSG_LOOT_RESPONSE", u64(WOLF), u8(1), u32(money), drops)
    await script.send("SMSG_LOOT_REMOVED", u8(0))
    for _ in range(2):  # the answer to the release is the same message
        await script.send("SMSG_LOOT_RELEASE_RESPONSE", u64(WOLF), u8(1))
    assert (gm.loot.window, released) == (None, releases)
