"""Pets, talents, totems, summons and duels, on bytes that are written as the cores write them."""

import asyncio

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS
from tests.support.script import WOLF, packed, text, u8, u16, u32, u64
from wowprobe import ActionError, IgnoredError, RefusedError

BITE, FLAG, RIVAL = 17253, 0xF110_0054_B000_0001, 77
ON_DEMAND = {"talents", "pet", "stable", "totems", "summons", "duel", "threat"}


def bar(script, stance=1, command=1, bite=0x81):
    family = script.pick(b"", b"", u16(1))
    buttons = u32(0x07000002, 0x07000001, 0x07000000, bite << 24 | BITE, 0, 0, 0)
    buttons += u32(0x06000002, 0x06000001, 0x06000000)
    state = u32(0) + u8(stance, command) + u16(0)
    spells = u8(1) + u32(bite << 24 | BITE)
    return ("SMSG_PET_SPELLS", u64(WOLF), family, state, buttons, spells, u8(0))


@ALL_BUILDS
async def test_an_idle_bot_has_none_of_these_subjects(gm):
    await gm.barrier()
    assert not ON_DEMAND & vars(gm._world).keys()


async def test_the_combat_log_is_not_decoded_while_nothing_listens(gm, script):
    script.write("SMSG_ATTACKERSTATEUPDATE", b"cut")
    await gm.barrier()
    assert gm._session.failed == 0
    with gm.events():
        script.write("SMSG_ATTACKERSTATEUPDATE", b"cut")
        await gm.barrier()
    assert gm._session.failed == 1


async def test_a_log_waits_for_a_spell_that_vmangos_lands_late(gm, script, clock):
    hit = (packed(WOLF), packed(gm.me.guid), u32(133, 20), u8(2), u32(0, 0), u16(0), u32(0, 0))
    async with gm.combat.log():
        await gm.barrier()
        started = clock.time()
        await gm.barrier()
        a_barrier = clock.time() - started
    async with gm.combat.log() as log:
        clock.call_later(a_barrier + 0.35, script.write, "SMSG_SPELLNONMELEEDAMAGELOG", *hit)
    assert (log.damage(by=gm.me, to=WOLF, spell=133), log.damage(by=WOLF)) == (20, 0)


@pytest.mark.parametrize("read", [len, list, wowprobe.CombatLog.misses])
async def test_a_log_that_was_never_entered_shows_no_absence(gm, read):
    with pytest.raises(wowprobe.InputError, match="async with"):
        read(gm.combat.log())


@ALL_BUILDS
async def test_a_pet_comes_obeys_and_goes(gm, script):
    wolf = await script.wolf()
    assert await script.send(*bar(script)) == [wowprobe.PetChanged(WOLF)]
    pet = gm.pet
    assert (pet.unit, pet.stance, pet.command) == (wolf, "defensive", "follow")
    assert ([spell.id for spell in pet.spells], pet.autocast) == ([BITE], [])

    script.answer("CMSG_REQUEST_PET_INFO", bar(script, command=0, bite=0xC1))
    await pet.stay()
    assert script.sent("CMSG_PET_ACTION") == u64(WOLF) + u32(0x07000000) + u64(0)
    await pet.set_autocast(BITE)
    assert script.sent("CMSG_PET_SPELL_AUTOCAST") == u64(WOLF) + u32(BITE) + u8(1)
    with pytest.raises(IgnoredError, match="make the pet passive"):
        await pet.set_stance("passive")

    script.answer("CMSG_PET_ACTION", ("SMSG_PET_ACTION_FEEDBACK", u8(3)))
    with pytest.raises(RefusedError, match="cannot be attacked"):
        await pet.attack(RIVAL)
    script.answer("CMSG_PET_ACTION", ("SMSG_PET_SPELLS", u64(0)))
    await pet.dismiss()
    with pytest.raises(ActionError, match="no pet"):
        await pet.follow()


@ALL_BUILDS
async def test_the_stable_lists_only_what_is_kept_there(gm, script):
    master, loyalty = await script.wolf(), script.pick(u32(6), u32(6), b"")
    out, kept = (u32(n, 299, 10) + text("Rex") + loyalty + u8(n) for n in (1, 2))
    script.answer(
        "MSG_LIST_STABLED_PETS", ("MSG_LIST_STABLED_PETS", u64(WOLF), u8(2, 1), out, kept)
    )
    assert await gm.stable.pets(master) == [wowprobe.StabledPet(2, 299, 10, "Rex")]
    script.answer("CMSG_BUY_STABLE_SLOT", ("SMSG_STABLE_RESULT", u8(1)))
    with pytest.raises(RefusedError, match="not enough money"):
        await gm.stable.buy_slot(master)


@pytest.mark.parametrize("build", [12340])
async def test_talents_are_those_of_the_active_specialization(gm, script):
    first, second = (u8(1) + u32(id) + u8(2) + u8(1) + u16(0) for id in (74, 76))
    await script.send("SMSG_TALENTS_INFO", u8(0), u32(5), u8(2, 1), first, second)
    assert (gm.talents.spec, gm.talents.ranks) == (2, {76: 3})
    with pytest.raises(IgnoredError, match="the bot has rank 3"):
        await gm.talents.learn(76, 2)
    assert script.sent("CMSG_LEARN_TALENT") == u32(76, 1)


@pytest.mark.parametrize("build", [8606, 12340])
async def test_a_totem_stands_until_it_is_destroyed(gm, script):
    unit = await script.wolf()
    await script.send("SMSG_TOTEM_CREATED", u8(1), u64(WOLF), u32(60_000, 8071))
    assert list(gm.totems) == [wowprobe.Totem("earth", unit, 8071, pytest.approx(60, abs=1))]
    script.answer("CMSG_TOTEM_DESTROYED", ("SMSG_DESTROY_OBJECT", u64(WOLF), u8(0)))
    await gm.totems.destroy("earth")
    assert (script.sent("CMSG_TOTEM_DESTROYED"), len(gm.totems)) == (u8(1), 0)


async def test_a_summons_runs_out(gm, script):
    events = await script.send("SMSG_SUMMON_REQUEST", u64(RIVAL), u32(12, 2000))
    assert (events, gm.summons.offered_by) == ([wowprobe.SummonOffered(RIVAL, 12, 2)], RIVAL)
    await asyncio.sleep(2)
    with pytest.raises(ActionError, match="none is offered"):
        await gm.summons.accept()


@ALL_BUILDS
async def test_a_duel_is_accepted_and_lost(gm, script, clock):
    assert await script.send("SMSG_DUEL_REQUESTED", u64(FLAG, RIVAL)) == [
        wowprobe.DuelRequested(RIVAL)
    ]
    script.answer(
        "CMSG_DUEL_ACCEPTED",
        ("SMSG_DUEL_COUNTDOWN", u32(3000)),
        lambda: clock.call_later(3, script.change, gm.me.guid, {script.at.duel_team: 2}),
    )
    await gm.duel.accept()
    assert (gm.duel.state, script.sent("CMSG_DUEL_ACCEPTED")) == ("fighting", u64(FLAG))
    assert await script.send("SMSG_DUEL_COMPLETE", u8(1)) == [wowprobe.DuelEnded(True)]
    assert not gm.duel


async def test_a_challenge_that_is_still_on_its_way_can_be_declined(gm, script):
    script.answer("CMSG_DUEL_CANCELLED", ("SMSG_DUEL_COMPLETE", u8(0)))
    script.write("SMSG_DUEL_REQUESTED", u64(FLAG, RIVAL))
    await gm.duel.decline()
    assert script.sent("CMSG_DUEL_CANCELLED") == u64(FLAG)


@pytest.mark.parametrize("build", [12340])
async def test_threat_is_listed_highest_first(gm, script):
    wolf, me = await script.wolf(), gm.me.guid
    rows = u32(2) + packed(me) + u32(2050) + packed(RIVAL) + u32(4000)
    await script.send("SMSG_THREAT_UPDATE", packed(WOLF), rows)
    assert list(wolf.threat.items()) == [(RIVAL, 40), (me, 20.5)]
    events = await script.send("SMSG_THREAT_REMOVE", packed(WOLF), packed(RIVAL))
    assert events == [wowprobe.ThreatChanged(WOLF, {me: 20.5})]


async def test_a_cast_can_wait_out_the_global_cooldown(gm, script, clock):
    me = packed(gm.me.guid)
    script.answer(
        "CMSG_CAST_SPELL", ("SMSG_SPELL_GO", me, me, u32(168), u16(256), u8(0, 0), u16(0))
    )
    await gm.spells.cast(168)
    assert 0.5 < gm.spells.global_cooldown <= 1.5
    await gm.spells.cast(168, wait=True)
    first, second = script._traffic.times("CMSG_CAST_SPELL")
    assert 1.5 < second - first < 2.5


async def test_an_opponent_on_the_same_spot_is_faced_at_an_angle_of_zero(gm, script):
    x, y, z = gm.position.point
    await gm.walk_to(x, y + 2, z)
    rival = await script.create(WOLF, 3, {}, gm.position)
    assert gm.position.facing > 1
    gm.objects.face(rival)
    assert gm.position.facing == 0
