import asyncio
import math
from itertools import pairwise

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join, player_of
from wowprobe import Arrived, Position, Teleported
from wowprobe.protocol.movement_info import move_flags

RUTTHERAN = (8799.41, 969.787, 30.2409)
DEADMINES = (-11208.5, 1685.34, 25.7612)


def north(bot, yards):
    return (bot.position.x + yards, bot.position.y, bot.position.z)


def claims(traffic):
    return [claim.trigger for claim in traffic.sent("CMSG_AREATRIGGER")]


@ALL_BUILDS
async def test_a_walk_sends_the_games_messages_at_the_servers_speed(realm, gm, traffic):
    goal = (gm.position.x, gm.position.y + 21, gm.position.z)
    assert await gm.walk_to(*goal) == Arrived(Position(0, *goal, math.pi / 2))
    moves = [name.removeprefix("MSG_MOVE_") for name in traffic.names("MSG_MOVE")]
    assert moves[:2] + moves[-1:] == ["SET_FACING", "START_FORWARD", "STOP"]
    beats = [move.info for move in traffic.sent("MSG_MOVE_HEARTBEAT")]
    assert len(beats) == len(moves) - 3 >= 5
    for a, b in pairwise(beats):
        assert (b.time - a.time, b.y - a.y) == pytest.approx((500, 3.5), rel=0.01)
    await gm.barrier()
    assert player_of(realm, gm).position.point == pytest.approx(goal)


@ALL_BUILDS
async def test_the_portal_pair_and_the_deadmines(gm, traffic):
    await gm.command(".levelup 9", ".go xyz 8780 969 30 1")
    there = await gm.walk_to(*RUTTHERAN)
    assert there.position.point == pytest.approx((9946.25, 2612.97, 1316.49))
    assert isinstance(await gm.walk_to(9947.48, 2630.04, 1318.6), Teleported)
    await gm.command(".go xyz -11208.5 1670 25 0")
    async with gm.expect(Teleported, timeout=5):
        await gm.walk_to(*DEADMINES)
    assert (gm.position.map, claims(traffic)) == (36, [542, 527, 78])
    assert isinstance(await gm.walk_to(*north(gm, 3)), Arrived)


async def test_a_position_inside_the_volume_comes_just_before_the_claim(realm, gm, traffic, caplog):
    await gm.command(".go xyz 8780 969 30 1")
    caplog.set_level("INFO")
    await gm.walk_to(*RUTTHERAN)
    names = traffic.names()
    assert names[names.index("CMSG_AREATRIGGER") - 1] == "MSG_MOVE_HEARTBEAT"
    assert realm.triggers.get(542).contains(*traffic.sent("MSG_MOVE_HEARTBEAT")[-1].info[3:6])
    assert [record.fields["trigger"] for record in caplog.records] == [542]


@pytest.mark.parametrize("speed", [2.5, 7, 7.7, 14, 70, 350])
@pytest.mark.parametrize("run_up", [1.0, 13.3, 40.1])
async def test_a_thin_door_works_at_any_speed(realm, gm, traffic, speed, run_up):
    player_of(realm, gm).order("SMSG_FORCE_RUN_SPEED_CHANGE", speed=speed)
    await gm.command(f".go xyz {-8900 - run_up} -200 82")
    assert isinstance(await gm.walk_to(-8850, -200, 82), Teleported)
    assert claims(traffic) == [90002]


async def test_a_slow_server_still_believes_the_claim(realm, gm):
    realm.settings.tick = 0.35
    for run_up in range(10):
        await gm.command(f".go xyz {8780 - run_up * 0.7} 969 30 1")
        assert isinstance(await gm.walk_to(*RUTTHERAN), Teleported)


async def test_a_walk_that_ends_just_inside_waits_for_the_portal(gm):
    await gm.command(".go xyz 8788 969.787 30.2409 1")
    assert isinstance(await gm.walk_to(8789.5, 969.787, 30.2409), Teleported)


async def test_standing_in_a_portal_sends_once(gm, traffic):
    await gm.command(".go xyz -11208.5 1675 25 0")
    async with gm.expect(wowprobe.Refused) as refused:
        await gm.walk_to(*DEADMINES)
    await gm.stay(5)
    assert (claims(traffic), refused.value.text) == (
        [78],
        "You must be at least level 10 to enter.",
    )
    await gm.walk_to(-11208.5, 1675, 25)
    await gm.walk_to(*DEADMINES)
    assert claims(traffic) == [78, 78]


async def test_a_teleport_is_a_jump_and_not_a_step(gm, traffic):
    await gm.command(".go xyz -8910 -200 82")
    await gm.command(".go xyz -8890 -200 82")
    await gm.barrier()
    assert claims(traffic) == []


@pytest.mark.parametrize("start", [".go xyz 0 0 0 0", ".go xyz 0 0 0 1"])
async def test_landing_inside_a_volume_claims_it_once_the_server_knows(gm, traffic, start):
    await gm.command(start)
    async with gm.expect(Teleported, where=lambda event: event.position.z > 1000):
        await gm.command(".go trigger 542")
    assert claims(traffic) == [542]


async def test_a_latch_that_is_passed_on_survives_a_reconnect(realm, traffic):
    latch = wowprobe.ExitLatch(realm.triggers)
    for _ in range(2):
        async with join(realm, latch=latch, record=traffic) as bot:
            await bot.command(".go trigger 78")
            await bot.stay(2)
    assert claims(traffic) == [78]


async def test_an_inn_gives_rest_until_it_is_left(gm):
    await gm.command(".go xyz -872 -576 18")
    async with gm.expect(wowprobe.RestChanged):
        await gm.walk_to(-865, -576, 18)
    assert gm.me.is_resting
    async with gm.expect(wowprobe.RestChanged):
        await gm.walk_to(-872, -576, 18)
    assert not gm.me.is_resting


@ALL_BUILDS
async def test_each_order_is_acknowledged_with_its_counter(realm, gm, traffic, clock):
    player, flag = player_of(realm, gm), move_flags(realm.build)
    walk = asyncio.create_task(gm.walk_to(*north(gm, 100)))
    await gm.stay(1)
    start = clock.time()
    player.order("SMSG_FORCE_RUN_SPEED_CHANGE", speed=14)
    player.order("SMSG_FORCE_MOVE_ROOT")
    player.order("SMSG_FORCE_MOVE_UNROOT")
    player.order("SMSG_MOVE_WATER_WALK")
    player.order("SMSG_MOVE_KNOCK_BACK", cos=0, sin=1, xy_speed=10, z_speed=-10)
    thrown = await walk
    player.teleport(Position(0, 1, 2, 3))
    await gm.barrier()
    names = ["FORCE_RUN_SPEED_CHANGE", "FORCE_MOVE_ROOT", "FORCE_MOVE_UNROOT", "MOVE_WATER_WALK"]
    names = [f"CMSG_{name}_ACK" for name in (*names, "MOVE_KNOCK_BACK")] + ["MSG_MOVE_TELEPORT_ACK"]
    speed, root, unroot, water, knock, _ = acks = [traffic.sent(name)[0] for name in names]
    assert [(ack.guid, ack.counter) for ack in acks] == [(gm.me.guid, n) for n in range(6)]
    assert all(traffic.times(name)[0] - start < 0.1 for name in names[:5])
    assert (speed.speed, root.info.flags, unroot.info.flags, water.applied) == (14, flag.root, 0, 1)
    assert knock.info.jump == (-10, 0, 1, 10)
    assert isinstance(thrown, wowprobe.KnockedBack)
    assert thrown.position.y - knock.info.y == pytest.approx(10.37, abs=0.01)
    assert traffic.sent("MSG_MOVE_FALL_LAND")[0].info.fall_time == 1036
    assert player.position.point == (1, 2, 3)


async def test_a_change_of_speed_counts_from_that_moment(realm, gm, clock):
    start, began = gm.position.x, clock.time()
    walk = asyncio.create_task(gm.walk_to(*north(gm, 35)))
    await gm.stay(1.03)
    assert gm.position.x - start == pytest.approx(7.21, abs=0.01)
    player_of(realm, gm).order("SMSG_FORCE_RUN_SPEED_CHANGE", speed=14)
    await gm.stay(1)
    assert gm.position.x - start == pytest.approx(21.21, abs=0.01)
    await walk
    assert clock.time() - began == pytest.approx(3.015 + 0.05, abs=0.051)


async def test_a_root_pauses_a_walk(realm, gm):
    player, goal = player_of(realm, gm), north(gm, 20)
    walk = asyncio.create_task(gm.walk_to(*goal))
    async with gm.expect(wowprobe.RootChanged):
        player.order("SMSG_FORCE_MOVE_ROOT")
    held = gm.position
    await gm.stay(5)
    assert gm.position == held
    player.order("SMSG_FORCE_MOVE_UNROOT")
    assert (await walk).position.point == goal


async def test_a_root_that_never_ends_fails_the_walk(realm, gm):
    player_of(realm, gm).order("SMSG_FORCE_MOVE_ROOT")
    with pytest.raises(wowprobe.ActionError, match="rooted for 15 s"):
        await gm.walk_to(*north(gm, 20))


async def test_being_put_back_ends_the_walk_there(realm):
    async with join(realm, "player") as bot:
        player_of(realm, bot).character.position = Position(0, 10, 20, 30)
        end = await bot.walk_to(*north(bot, 20))
        assert end == wowprobe.PutBack(Position(0, 10, 20, 30))
        assert isinstance(await bot.walk_to(15, 20, 30), Arrived)


async def test_a_walk_that_times_out_stops_the_bot(gm, traffic):
    with pytest.raises(wowprobe.DeadlineError, match="the bot is at"):
        await gm.walk_to(*north(gm, 100), timeout=1)
    await gm.stay(2)
    assert traffic.names("MSG_MOVE")[-1] == "MSG_MOVE_STOP"
    assert isinstance(await gm.walk_to(*gm.position.point), Arrived)


async def test_two_walks_at_once_are_refused(gm):
    first = asyncio.create_task(gm.walk_to(*north(gm, 10)))
    await gm.stay(0.5)
    with pytest.raises(wowprobe.ActionError, match="already walking"):
        await gm.walk_to(*north(gm, -10))
    assert isinstance(await first, Arrived)


@pytest.mark.parametrize("x", [math.nan, math.inf, 1e9])
async def test_a_goal_outside_the_world_is_bad_input(gm, x):
    with pytest.raises(wowprobe.InputError):
        await gm.walk_to(x, 0, 0)


async def test_a_barrier_outlives_a_transfer_that_drops_its_request(realm, gm):
    player = player_of(realm, gm)
    player.in_world = False
    barrier = asyncio.create_task(gm.barrier())
    await gm.stay(0.5)
    player.connection.map_queue.clear()
    player.in_world = True
    player.teleport(Position(1, 1, 2, 3))
    await barrier
    assert gm.position.map == 1
    assert await gm.command(".gm") == ["GM mode is OFF"]


async def test_a_new_walk_can_follow_a_cancelled_one_at_once(gm):
    first = asyncio.create_task(gm.walk_to(*north(gm, 100)))
    await gm.stay(1)
    first.cancel()
    goal = north(gm, -10)
    assert (await gm.walk_to(*goal)).position.point == goal
