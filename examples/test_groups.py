"""Bots that see each other, talk and team up."""

import pytest

import wowprobe
from wowprobe import expect

YOUNG_WOLF = 299


async def test_speech_carries_to_the_near_and_not_to_the_far(player, place):
    ann, bob = await player(), await player()
    async with bob.expect(wowprobe.Heard, where=lambda line: line.kind == "say") as heard:
        await ann.say("Care to join me?")
    assert (heard.value.sender, heard.value.text) == (ann.me.name, "Care to join me?")

    await bob.gm.go_to(place.moved(x=60))
    async with bob.expect_no(wowprobe.Heard, where=lambda line: line.kind == "say"):
        await ann.say("Hello?")


async def test_the_lead_passes_on_when_the_leader_leaves(party):
    leader, second, third = await party(3)
    await leader.group.leave()
    await expect(second).to_satisfy(
        lambda: second.group.is_leader or third.group.is_leader, "see a new leader"
    )


async def test_a_raid_hears_its_leader_on_another_continent(raid):
    leader, member = await raid("warrior", "priest")
    await member.gm.go_to(wowprobe.Position(1, 8787, 969.8, 30.2))
    async with member.expect(wowprobe.Heard, where=lambda line: line.text == "Gather up"):
        await leader.chat.tell_group("Gather up")


@pytest.mark.wow_server
async def test_a_party_shares_the_experience_of_a_kill(party):
    warrior, mage = await party("warrior", "mage", level=2)
    wolf = await warrior.gm.spawn(YOUNG_WOLF)
    async with expect(mage).to_gain("xp"):
        await warrior.gm.kill(wolf)
    await expect(warrior).to_have(xp=mage.me.xp)
