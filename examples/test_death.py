"""Dying, and the ways back."""

import pytest

import wowprobe
from wowprobe import expect

SPIRIT_HEALER = 6491


async def test_a_ghost_finds_its_corpse_and_has_to_wait_there(player):
    ghost = await player(at="start")
    died_at = ghost.position
    await ghost.gm.die()
    graveyard = await ghost.death.release()
    assert graveyard.distance_to(died_at) > 40

    await ghost.gm.go_to(await ghost.death.corpse())
    await expect(ghost).to_be_near(died_at, within=1)
    with pytest.raises(wowprobe.ActionError):
        await ghost.death.reclaim(wait=False)
    await expect(ghost, throughout=1).to_have(is_ghost=True)


@pytest.mark.wow_server
async def test_a_spirit_healer_brings_a_ghost_back(player):
    ghost = await player(at="start")
    await ghost.gm.die()
    await ghost.death.release()
    healer = await ghost.gm.spawn(SPIRIT_HEALER)
    await ghost.death.use_spirit_healer(healer)
    await expect(ghost).to_be_alive()


async def test_a_relog_is_no_way_back_to_life(player, relog):
    ghost = await player(at="start")
    await ghost.gm.die()
    await ghost.death.release()
    ghost = await relog(ghost)
    await expect(ghost, throughout=1).to_have(is_ghost=True)
