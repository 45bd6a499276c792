"""Sharing a quest, and escorts."""

import pytest

from tests.support.live import BRIEF
from tests.support.market import BANDIT, ESCORT, NOT_SHARED, SHARED, SQUARE, TRAVELLER
from wowprobe import ActionError, Killed, QuestOffered, RefusedError

pytestmark = BRIEF


async def test_a_quest_is_shared_declined_and_accepted(ann, bob, party, clerk):
    await ann.gm.set_level(5)
    await ann.quests.accept(clerk, NOT_SHARED)
    with pytest.raises(ActionError, match="not sharable"):
        await ann.quests.share(NOT_SHARED)
    await ann.quests.accept(clerk, SHARED)
    with pytest.raises(RefusedError, match="does not meet its requirements"):
        await ann.quests.share(SHARED)
    await bob.gm.set_level(5)
    async with bob.expect(QuestOffered) as offer:
        assert await ann.quests.share(SHARED) == (bob.me.name,)
    assert (offer.value.quest, offer.value.giver) == (SHARED, ann.me.guid)
    with pytest.raises(RefusedError, match="is busy"):
        await ann.quests.share(SHARED)
    await bob.quests.decline(ann.me.guid, SHARED)
    await ann.quests.share(SHARED)
    assert (await bob.quests.accept(ann.me.guid, SHARED)).name == "Test: to share"
    with pytest.raises(RefusedError, match="has it already"):
        await ann.quests.share(SHARED)


async def test_an_npc_is_followed_and_defended(ann):
    await ann.gm.set_level(30)
    traveller = await ann.gm.spawn(TRAVELLER)
    with ann.events(Killed) as kills:
        assert (await ann.quests.escort(traveller, ESCORT, timeout=80)).complete
    assert ann.position.distance_to(SQUARE) > 15
    assert len([kill async for kill in kills]) == 1
    assert not ann.objects.nearby(entry=BANDIT, alive=True)


async def test_a_member_joins_an_escort_which_fails_when_the_npc_dies(ann, bob, party):
    await ann.gm.set_level(30)
    traveller = await ann.gm.spawn(TRAVELLER)
    async with bob.expect(QuestOffered) as offer:
        await ann.quests.accept(traveller, ESCORT)
    assert (await bob.quests.accept(offer.value.giver, ESCORT)).id == ESCORT
    await ann.gm.kill(await ann.objects.find(entry=BANDIT, alive=True))
    await ann.gm.kill(traveller)
    with pytest.raises(ActionError, match="it died"):
        await ann.quests.escort(traveller, ESCORT, timeout=60)
