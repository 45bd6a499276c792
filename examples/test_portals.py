"""Portals, their gates, and inns."""

import wowprobe
from wowprobe import Position, expect

DEADMINES, TO_DARNASSUS, INN = 78, 542, 708


async def test_the_portal_in_teldrassil_leads_up_to_darnassus(player):
    traveller = await player("night elf", at="start")
    inside = await traveller.gm.go_to_trigger(TO_DARNASSUS)
    await traveller.walk_to(*inside.point)
    await expect(traveller).to_be_near(Position(1, 9946.3, 2613, 1316.5), within=20)


async def test_level_nine_is_too_low_for_the_deadmines(player):
    novice = await player(level=9)
    inside = await novice.gm.go_to_trigger(DEADMINES)
    async with novice.expect_no(wowprobe.Teleported), novice.expect(wowprobe.Refused):
        await novice.walk_to(*inside.point)


async def test_an_inn_gives_rest_until_it_is_left(player):
    guest = await player()
    inside = await guest.gm.go_to_trigger(INN)
    await guest.walk_to(*inside.point)
    await expect(guest).to_have(is_resting=True)

    await guest.gm.go_to(inside.moved(x=80))
    await expect(guest).to_have(is_resting=False)
