"""Routes over one map: walls, portals, water, ledges, and what the server does meanwhile."""

import asyncio
import math
from itertools import pairwise

import pytest

import wowprobe
from tests.support.journeys import WALL, X, Y, Z, middle, moves, plan, tables_of
from tests.support.navmesh import Floor
from tests.support.realm import ALL_BUILDS, join, player_of
from tests.support.script import WOLF, Script, u64
from tests.support.terrain import map_bytes, write_tile
from wowprobe import Arrived, Died, InputError, NoRouteError, Position, Teleported, load_navmesh
from wowprobe.protocol.movement_info import move_flags

HALL = Floor("... " * 6, -8930, -215, 82)
"""The thin door, 90002, stands in its middle."""


def went_round_the_wall(traffic):
    beside = [info.y for _, info in moves(traffic) if X + 5.5 < info.x < X + 14.5]
    return bool(beside) and min(beside) > Y + 14.9


def kinds_of(traffic):
    return [name for name, _ in moves(traffic) if not name.startswith(("HEARTBEAT", "SET_"))]


def knock_back(realm, bot):
    throw = {"cos": 0.0, "sin": -1.0, "xy_speed": 5.0, "z_speed": -8.0}
    player_of(realm, bot).order("SMSG_MOVE_KNOCK_BACK", **throw)


@ALL_BUILDS
async def test_a_route_goes_round_a_wall_at_running_speed(realm, on_mesh, traffic):
    async with on_mesh(plan(WALL)) as bot:
        with bot.events(Arrived) as arrivals:
            end = await bot.travel_to(*middle(2, 0))
        assert [event async for event in arrivals] == [end]
        await bot.barrier()
        assert player_of(realm, bot).position.point == pytest.approx(middle(2, 0), abs=0.01)
    assert went_round_the_wall(traffic)
    assert kinds_of(traffic) == ["START_FORWARD", "STOP"]
    for (_, a), (_, b) in pairwise(moves(traffic)):
        assert b.time - a.time <= 550
        assert math.dist(a[3:6], b[3:6]) <= 7 * (b.time - a.time + 1) / 1000 + 0.01


async def test_the_height_comes_from_the_surface_all_the_way(on_mesh, traffic):
    def hill(x, y):
        return Z + max(6 - abs(x - X - 25) * 0.3, 0)

    async with on_mesh(plan(". " * 6, hill)) as bot:
        assert (await bot.travel_to(X + 40, Y)).position.z == pytest.approx(Z + 1.5, abs=0.01)
    assert all(abs(info.z - hill(info.x, info.y)) < 0.05 for _, info in moves(traffic))


async def test_a_goal_out_of_reach_says_where_the_way_ends_before_any_step(on_mesh, traffic):
    async with on_mesh(plan(". . # .")) as bot:
        with pytest.raises(NoRouteError, match=r"way ends at \(-8934.95.* 15.0 yd from it") as no:
            await bot.travel_to(*middle(3, 0))
    assert no.value.ends_at.point == pytest.approx((X + 15, Y, Z), abs=0.01)
    assert moves(traffic) == []


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"z": math.nan}, "finite"),
        ({"map": "36"}, "by its id"),
        ({"timeout": 0}, "above 0"),
        ({"map": 36, "z": 0}, "Give --tables"),
    ],
)
async def test_a_bad_journey_is_refused(on_mesh, options, why):
    async with on_mesh(plan(".")) as bot:
        with pytest.raises(InputError, match=why):
            await bot.travel_to(X, Y, **options)


async def test_without_a_navmesh_the_error_names_the_folder(gm):
    with pytest.raises(InputError, match="mmaps/"):
        await gm.travel_to(X, Y)


async def test_a_deadline_stops_the_bot_and_frees_it(on_mesh, traffic):
    async with on_mesh(plan(WALL)) as bot:
        journey = asyncio.create_task(bot.travel_to(*middle(2, 0), timeout=2))
        await bot.stay(1)
        with pytest.raises(wowprobe.ActionError, match="already travelling"):
            await bot.travel_to(X, Y, Z)
        with pytest.raises(wowprobe.DeadlineError, match="Waited 2 s"):
            await journey
        assert kinds_of(traffic)[-1] == "STOP"
        assert isinstance(await bot.travel_to(X, Y, Z), Arrived)


@pytest.mark.parametrize("has_tables", [True, False])
async def test_a_portal_in_the_way_is_stepped_round(realm, on_mesh, traffic, has_tables):
    async with on_mesh(HALL, tables=tables_of(realm) if has_tables else None) as bot:
        await bot.command(".go xyz -8920 -200 82")
        assert isinstance(await bot.travel_to(-8880, -200, 82), Arrived)
        assert traffic.sent("CMSG_AREATRIGGER") == []
        assert isinstance(await bot.travel_to(-8900, -200, 82), Teleported)


async def test_a_trigger_that_is_no_portal_is_walked_through_and_sent(realm, on_mesh, traffic):
    async with on_mesh(Floor("..... " * 5, -9868, 103, 5), tables=tables_of(realm)) as bot:
        await bot.command(".go xyz -9860 128 5")
        assert isinstance(await bot.travel_to(-9825, 128, 5), Arrived)
    assert [claim.trigger for claim in traffic.sent("CMSG_AREATRIGGER")] == [90007]


@ALL_BUILDS
async def test_water_is_swum_at_swimming_speed(realm, on_mesh, traffic):
    async with on_mesh(plan(". ~ ~ ~ . .")) as bot:
        assert isinstance(await bot.travel_to(*middle(5, 0)), Arrived)
    assert kinds_of(traffic) == ["START_FORWARD", "START_SWIM", "STOP_SWIM", "STOP"]
    swimming = move_flags(realm.build).swimming
    out = [info for _, info in moves(traffic) if X + 7 < info.x < X + 34]
    assert all(info.flags & swimming and info.z == pytest.approx(Z - 1.5) for info in out)
    speed = (out[-1].x - out[0].x) / (out[-1].time - out[0].time) * 1000
    assert speed == pytest.approx(4.72, abs=0.02)
    assert not moves(traffic)[-1][1].flags
    assert [info.pitch for _, info in moves(traffic) if info.flags & swimming][-1] == 0


@pytest.mark.parametrize(("depth", "swims"), [(1.0, False), (6.0, True)])
async def test_a_mesh_of_a_lakes_bed_is_swum_over_where_the_terrain_has_deep_water(
    on_mesh, traffic, tmp_path, depth, swims
):
    def bed(x, y):
        return Z - depth * (abs(x - X - 25) < 15)

    write_tile(tmp_path, map_bytes(bed, water=Z))
    async with on_mesh(plan(". " * 6, bed)) as bot:
        await bot.travel_to(*middle(5, 0))
    assert ("START_SWIM" in kinds_of(traffic)) == swims
    assert min(info.z for _, info in moves(traffic)) == pytest.approx(Z - min(depth, 1.5), abs=0.2)


@pytest.mark.parametrize(
    ("rise", "leap"), [(0.6, []), (1.4, ["JUMP", "FALL_LAND"]), (-6, ["FALL_LAND"])]
)
async def test_a_ledge_is_jumped_and_a_drop_is_fallen(on_mesh, traffic, rise, leap):
    ledge = plan(". " * 40, lambda x, y: Z + rise * (x > X + 5), size=0.5)
    async with on_mesh(ledge) as bot:
        end = await bot.travel_to(X + 18, Y, Z + rise)
    assert end.position.point == pytest.approx((X + 18, Y, Z + rise), abs=0.01)
    assert kinds_of(traffic) == ["START_FORWARD", *leap, "STOP"]


def hillside(degrees, has_ramp):
    """A face 20 yd deep and 100 wide, and beside it maybe a ramp of 30 degrees."""

    def height(x, y):
        depth = 60 if has_ramp and y > Y + 90 else 20
        return Z + 20 * math.tan(math.radians(degrees)) * min(max((x - X - 5) / depth, 0), 1)

    rows = ["." * 11, *["." * 9 + "#."] * 6, "." * 11]
    return plan(" ".join(rows), height), (X + 70, Y, height(X + 70, Y))


@pytest.mark.parametrize(
    ("degrees", "has_ramp", "goes_round"), [(59, True, True), (48, True, False), (59, False, False)]
)
async def test_a_face_too_steep_for_a_player_is_climbed_only_if_nothing_leads_round(
    on_mesh, traffic, tmp_path, degrees, has_ramp, goes_round
):
    floor, top = hillside(degrees, has_ramp)
    async with on_mesh(floor) as bot:
        assert (await bot.travel_to(*top)).position.point == pytest.approx(top, abs=0.01)
        assert load_navmesh(tmp_path).route(0, (X, Y, Z), top).length < 80
    assert any(info.y > Y + 90 for _, info in moves(traffic)) == goes_round


@ALL_BUILDS
async def test_a_jump_has_the_games_speed_and_time(realm, gm, traffic):
    async with gm.expect(wowprobe.Landed) as landed:
        await gm.jump(forward=True)
    (jump,), (landing,) = traffic.sent("MSG_MOVE_JUMP"), traffic.sent("MSG_MOVE_FALL_LAND")
    flag = move_flags(realm.build)
    assert jump.info.flags == flag.forward | flag.falling
    assert jump.info.jump == pytest.approx((-7.9555, 1, 0, 7), abs=1e-3)
    assert (landing.info.fall_time, landing.info.flags, landed.value.seconds) == (824, 0, 0.824)
    assert gm.position.point == pytest.approx((X + 5.77, Y, Z), abs=0.01)


async def test_a_journey_from_mid_air_begins_with_a_fall(realm, on_mesh, traffic):
    async with on_mesh(plan(". .")) as bot:
        await bot.command(f".go xyz {X} {Y} {Z + 30}")
        assert isinstance(await bot.travel_to(*middle(1, 0)), Arrived)
    assert kinds_of(traffic) == ["FALL_LAND", "START_FORWARD", "STOP"]
    falling = [info for _, info in moves(traffic) if info.jump]
    assert falling[-1].flags & move_flags(realm.build).falling_far
    for info in falling:
        assert info.z == pytest.approx(Z + 30 - 9.6456 * (info.fall_time / 1000) ** 2, abs=0.05)
    assert traffic.sent("MSG_MOVE_FALL_LAND")[0].info.fall_time == 1763


async def test_a_fall_needs_a_floor_below(gm):
    with pytest.raises(InputError, match="No floor is known"):
        await gm.fall()
    with pytest.raises(InputError, match="Cannot fall up"):
        await gm.fall(Z + 1)


async def test_a_knock_back_lands_on_the_floor_and_the_route_is_planned_again(realm, on_mesh):
    async with on_mesh(plan(WALL, lambda x, y: Z + (y - Y) / 5)) as bot:
        journey = asyncio.create_task(bot.travel_to(*middle(2, 0)))
        await bot.stay(1.5)
        async with bot.expect(wowprobe.KnockedBack) as thrown:
            knock_back(realm, bot)
        down = thrown.value.position
        assert down.z == pytest.approx(Z + (down.y - Y) / 5, abs=0.1)
        assert (await journey).position.point == pytest.approx(middle(2, 0), abs=0.01)


@pytest.mark.parametrize("is_for_ever", [False, True])
async def test_a_bot_that_is_put_back_tries_again_but_not_for_ever(realm, on_mesh, is_for_ever):
    async with on_mesh(plan(WALL)) as bot:
        player = player_of(realm, bot)
        start = player.info()
        journey = asyncio.create_task(bot.travel_to(*middle(2, 0)))
        for _ in range(5 if is_for_ever else 1):
            await bot.stay(2)
            player.send("MSG_MOVE_HEARTBEAT", guid=player.guid, info=start)
        if is_for_ever:
            with pytest.raises(wowprobe.ActionError, match="moved the bot back 5 times"):
                await journey
        else:
            assert isinstance(await journey, Arrived)


@pytest.mark.parametrize("how", ["walk_to", "travel_to"])
async def test_a_death_ends_a_walk_which_returns_it(on_mesh, traffic, how):
    async with on_mesh(plan(". " * 6)) as bot:
        walk = asyncio.create_task(getattr(bot, how)(*middle(5, 0)))
        await bot.stay(1)
        await bot.command(".die")
        assert await walk == Died(bot.position)
        assert kinds_of(traffic) == ["START_FORWARD", "STOP"]
        with pytest.raises(wowprobe.ActionError, match="the bot is dead"):
            await getattr(bot, how)(X, Y, Z)
        await bot.command(".revive")
        assert isinstance(await getattr(bot, how)(X, Y, Z), Arrived)


async def test_a_teleport_that_is_no_part_of_the_way_ends_a_journey(on_mesh):
    async with on_mesh(plan(WALL)) as bot:
        journey = asyncio.create_task(bot.travel_to(*middle(2, 0)))
        await bot.stay(1)
        await bot.command(f".go xyz {X} {Y} {Z}")
        assert isinstance(await journey, Teleported)


@pytest.mark.parametrize(("floor", "goes_round"), [(WALL, True), ("... ### ...", False)])
async def test_an_object_is_reached_by_a_route_or_else_straight(
    realm, on_mesh, traffic, monkeypatch, floor, goes_round
):
    async with on_mesh(plan(floor)) as bot:
        script = Script(realm, bot, traffic, monkeypatch)
        wolf = await script.create(WOLF, 3, {script.at.entry: 299}, Position(0, *middle(2, 0)))
        assert isinstance(await bot.objects.walk_to(wolf), Arrived)
        assert 1.5 < wolf.distance <= 3.01
    assert went_round_the_wall(traffic) == goes_round


async def test_a_wolf_behind_a_wall_is_attacked_once_the_bot_has_gone_round(
    realm, on_mesh, traffic, monkeypatch
):
    async with on_mesh(plan(WALL)) as bot:
        script = Script(realm, bot, traffic, monkeypatch)
        fields = {script.at.entry: 299, script.at.health: 42}
        wolf = await script.create(WOLF, 3, fields, Position(0, *middle(2, 0)))
        script.answer("CMSG_ATTACKSWING", ("SMSG_ATTACKSTART", u64(bot.me.guid, WOLF)))
        async with bot.expect(wowprobe.AttackStarted, timeout=30):
            fight = asyncio.create_task(bot.combat.kill(wolf))
        assert went_round_the_wall(traffic)
        assert wolf.distance <= 3.01
        assert not fight.done()
        script.change(WOLF, {script.at.health: 0})
        await fight


async def test_walk_to_stays_a_straight_line(on_mesh, traffic):
    async with on_mesh(plan(WALL)) as bot:
        await bot.walk_to(*middle(2, 0))
    assert [info.y for _, info in moves(traffic)] == pytest.approx([Y] * len(moves(traffic)))


async def test_a_ghost_runs_to_its_corpse_round_the_wall(on_mesh, traffic):
    async with on_mesh(plan(WALL)) as bot:
        with pytest.raises(wowprobe.ActionError, match="not a ghost"):
            await bot.death.run_to_corpse()
        await bot.command(".die")
        await bot.death.release()
        await bot.command(".go xyz {} {} {}".format(*middle(2, 0)))
        assert isinstance(await bot.death.run_to_corpse(), Arrived)
        assert math.dist(bot.position.point, (X, Y, Z)) <= 2.01
    assert went_round_the_wall(traffic)


async def test_without_a_navmesh_a_ghost_runs_straight(realm):
    async with join(realm) as bot:
        await bot.command(".die")
        await bot.death.release()
        await bot.death.run_to_corpse()
        assert math.dist(bot.position.point, (X, Y, Z)) == pytest.approx(2, abs=0.01)
