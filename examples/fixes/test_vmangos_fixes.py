"""Bugs of vmangos's world of October 2024. Each fails until vmangos.sql is applied."""

import pytest

import wowprobe
from wowprobe import expect

pytestmark = [pytest.mark.wow_server, pytest.mark.wow_only("vmangos")]

MARSHAL_MCBRIDE, SKIRMISH_AT_ECHO_RIDGE = 197, 21
ARANTIR, HORNS_OF_NEZRA = 7009, 2358
SECOND_MATE_SHANDRIL = 8478


@pytest.mark.wow_needs(creatures=MARSHAL_MCBRIDE, quests=SKIRMISH_AT_ECHO_RIDGE)
async def test_mcbride_dismisses_nobody_after_the_skirmish(player):
    recruit = await player("human", level=5)
    marshal = await recruit.gm.spawn(MARSHAL_MCBRIDE)
    await recruit.gm.complete_quest(SKIRMISH_AT_ECHO_RIDGE)
    [reward, *_] = (await recruit.quests.details(SKIRMISH_AT_ECHO_RIDGE)).choices
    async with recruit.expect_no(wowprobe.Heard, where=lambda s: "dismissed" in s.text, seconds=4):
        await recruit.quests.hand_in(marshal, SKIRMISH_AT_ECHO_RIDGE, choice=reward)


@pytest.mark.wow_needs(creatures=ARANTIR, quests=HORNS_OF_NEZRA)
async def test_the_unreleased_horns_of_nezra_are_not_offered(player):
    rogue = await player("human rogue", level=20)
    arantir = await rogue.gm.spawn(ARANTIR)
    assert await rogue.npcs.mark(arantir) != "available"


@pytest.mark.wow_needs(creatures=SECOND_MATE_SHANDRIL)
async def test_second_mate_shandril_is_no_enemy(player):
    diver = await player(level=45)
    shandril = await diver.gm.spawn(SECOND_MATE_SHANDRIL)
    with pytest.raises(wowprobe.ActionError):
        await diver.combat.attack(shandril)
    await expect(shandril, throughout=1).not_to_be_in_combat()
