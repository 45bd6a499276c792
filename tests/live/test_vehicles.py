"""Vehicles, with the rows of `support/arena.py`."""

import pytest

from tests.support import arena, live
from tests.support.arena import fighter
from wowprobe import ActionError, IgnoredError, SeatChanged

pytestmark = [
    *live.BRIEF,
    pytest.mark.skipif(live.BUILD.expansion < 2, reason="vehicles came with 12340"),
]
X, Y, Z = arena.FIELD.point


def is_at(thing, x, y, within=0.5):
    return thing.position.point[:2] == pytest.approx((x, y), abs=within)


async def test_a_driver_steers_casts_and_leaves():
    async with fighter(1, level=20) as bot, fighter(2) as witness:
        cart, dummy = await bot.gm.spawn(arena.CART), await bot.gm.spawn(arena.DUMMY)
        with pytest.raises(IgnoredError, match="npc_spellclick_spells"):
            await bot.vehicle.enter(dummy)
        async with bot.expect(SeatChanged) as change:
            await bot.vehicle.enter(cart)
        assert (change.value, bot.vehicle.is_driving) == (SeatChanged(cart.guid, 0), True)
        assert (bot.me.speeds["run"], bool(bot.pet)) == (cart.speeds["run"], False)

        await bot.walk_to(X + 15, Y, Z)
        await bot.barrier()
        await witness.barrier()
        seen_cart, seen_driver = map(witness.objects.get, (cart.guid, bot.me.guid))
        assert is_at(cart, X + 15, Y) and is_at(seen_cart, X + 15, Y)
        assert is_at(seen_driver, X + 15, Y, within=5)

        async with bot.combat.log() as log:
            await bot.vehicle.cast(arena.ZAP, dummy)
        assert log.damage(by=cart, to=dummy) == 20
        await bot.gm.kill(dummy)

        async with bot.expect(SeatChanged) as change:
            await bot.vehicle.leave()
        assert (change.value, bot.me.speeds["run"]) == (SeatChanged(None, None), 7)
        await bot.walk_to(X + 5, Y + 5, Z)
        await bot.barrier()
        await witness.barrier()
        assert is_at(seen_driver, X + 5, Y + 5) and is_at(cart, *seen_cart.position.point[:2], 3)


async def test_a_passenger_is_carried_along_and_takes_over():
    async with fighter(1) as one, fighter(2) as two:
        cart = await one.gm.spawn(arena.CART)
        await one.vehicle.enter(cart)
        await two.vehicle.enter(await two.objects.find("creature", entry=arena.CART))
        assert (two.vehicle.seat, two.vehicle.is_driving) == (1, False)
        with pytest.raises(ActionError, match="passenger"):
            await two.walk_to(X + 5, Y, Z)
        await one.walk_to(X + 15, Y, Z)
        await one.barrier()
        await two.barrier()
        assert is_at(two, X + 15, Y, within=5)
        assert {n: unit.guid for n, unit in one.vehicle.passengers.items()} == {1: two.me.guid}
        assert {n: unit.guid for n, unit in two.vehicle.passengers.items()} == {0: one.me.guid}
        with pytest.raises(IgnoredError, match="taken"):
            await two.vehicle.switch_seat(0)

        await one.vehicle.switch_seat(2)
        await two.vehicle.switch_seat(0)
        assert (one.vehicle.is_driving, two.vehicle.is_driving) == (False, True)
        await two.walk_to(X, Y + 15, Z)
        await two.barrier()
        await one.barrier()
        assert is_at(one, X, Y + 15, within=5)

        await one.vehicle.leave()
        await one.walk_to(X, Y + 5, Z)
        async with two.expect(SeatChanged, where=lambda change: change.vehicle is None):
            await two.gm.go_to(arena.FIELD)
        await two.walk_to(X - 5, Y, Z)
        await two.barrier()
        await one.barrier()
        assert is_at(one.objects.get(two.me.guid), X - 5, Y)
        assert is_at(two.objects.get(one.me.guid), X, Y + 5)


async def test_a_group_member_rides_along_on_a_mount():
    async with fighter(1) as one, fighter(2) as two:
        await one.gm.add_aura(arena.TANDEM)
        with pytest.raises(IgnoredError, match="not in the bot's group"):
            await two.vehicle.enter(one.me.guid)
        await one.group.invite(two.me.name)
        await two.group.accept()
        await two.vehicle.enter(one.me.guid)
        await one.walk_to(X + 15, Y, Z)
        await one.barrier()
        await two.barrier()
        assert is_at(two, X + 15, Y, within=5)
        assert is_at(one.objects.get(two.me.guid), X + 15, Y, within=5)
        await two.vehicle.leave()
        assert not two.vehicle
