"""Vehicles, on bytes that are written as AzerothCore and TrinityCore write them."""

from dataclasses import replace

import pytest

from tests.support.script import WOLF, f32, packed, u8, u32, u64
from wowprobe import ActionError, InputError, SeatChanged

CART, OTHER = WOLF, WOLF + 1


@pytest.fixture
def build():
    return 12340


def spline(start, end):
    return u8(0) + f32(*start) + u32(9) + u8(0) + u32(0, 500, 1) + f32(*end)


def seated(who, on, seat):
    where = packed(who) + packed(on) + u8(seat)
    return "SMSG_MONSTER_MOVE_TRANSPORT", where, spline((1, 1, 0), (0, 0, 2))


def control(guid, allowed):
    return "SMSG_CLIENT_CONTROL_UPDATE", packed(guid), u8(allowed)


@pytest.mark.parametrize("order", [1, -1], ids=["control first", "seat first"])
async def test_a_drivers_walk_moves_the_vehicle_until_it_leaves(gm, script, order):
    cart, me = await script.wolf(), gm.me.guid
    root = ("SMSG_FORCE_MOVE_ROOT", packed(me), u32(1))
    script.answer("CMSG_SPELLCLICK", *[control(CART, 1), seated(me, CART, 0)][::order], root)
    async with gm.expect(SeatChanged) as change:
        await gm.vehicle.enter(cart)
    assert (change.value, gm.vehicle.is_driving) == (SeatChanged(CART, 0), True)
    assert script.sent("CMSG_SET_ACTIVE_MOVER") == u64(CART)
    assert script.sent("CMSG_FORCE_MOVE_ROOT_ACK").startswith(packed(me))

    await script.send("SMSG_FORCE_RUN_SPEED_CHANGE", packed(CART), u32(2), u8(0), f32(14))
    assert script.sent("CMSG_FORCE_RUN_SPEED_CHANGE_ACK").startswith(packed(CART))
    x, y, z = gm.position.point
    await gm.walk_to(x + 5, y, z)
    assert script.sent("MSG_MOVE_STOP").startswith(packed(CART))
    assert (cart.position, gm.me.speeds["run"]) == (gm.position, 14)

    script.answer(
        "CMSG_REQUEST_VEHICLE_EXIT",
        control(CART, 0),
        control(me, 1),
        ("SMSG_FORCE_MOVE_UNROOT", packed(me), u32(3)),
        ("SMSG_MONSTER_MOVE", packed(me), spline((x + 5, y, z), (x + 5, y + 2, z))),
    )
    await gm.vehicle.leave()
    assert gm.position.point == pytest.approx((x + 5, y + 2, z), abs=0.01)
    assert cart.position.point == pytest.approx((x + 5, y, z), abs=0.01)
    assert (bool(gm.vehicle), gm.me.speeds["run"], gm.me.is_rooted) == (False, 7, False)
    assert script.sent("CMSG_SET_ACTIVE_MOVER") == u64(me)


async def test_a_passenger_goes_where_the_vehicle_goes(gm, script):
    cart, me = await script.wolf(), gm.me.guid
    other = await script.create(OTHER, 3, {}, gm.position)
    await script.send(*seated(OTHER, CART, 2))
    assert SeatChanged(CART, 1) in await script.send(*seated(me, CART, 1))
    x, y, z = cart.position.point
    await script.send("SMSG_MONSTER_MOVE", packed(CART), spline((x, y, z), (x + 9, y, z)))
    await gm.stay(1)
    for rider in (gm, other):
        assert rider.position.point == pytest.approx((x + 9, y, z + 2), abs=0.01)
    assert (gm.vehicle.passengers, gm.vehicle.is_driving) == ({2: other}, False)
    with pytest.raises(ActionError, match="passenger"):
        await gm.walk_to(x, y, z)
    with pytest.raises(InputError, match="from 0 to 7"):
        await gm.vehicle.switch_seat(8)
    script.answer("CMSG_REQUEST_VEHICLE_SWITCH_SEAT", seated(me, CART, 3))
    await gm.vehicle.switch_seat(3)
    assert script.sent("CMSG_REQUEST_VEHICLE_SWITCH_SEAT") == packed(CART) + u8(3)


async def test_units_that_are_seated_on_each_other_keep_their_places(gm, script):
    cart, here = await script.wolf(), gm.position
    other = await script.create(OTHER, 3, {}, replace(here, x=here.x + 4))
    for who, on in ((OTHER, CART), (CART, OTHER), (gm.me.guid, CART), (OTHER, gm.me.guid)):
        await script.send(*seated(who, on, 0))
        assert all(thing.position.distance_to(here) < 10 for thing in (gm, cart, other))
