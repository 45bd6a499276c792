"""Journeys through portals, and flights."""

from dataclasses import replace

import pytest

import wowprobe
from tests.support.journeys import WALL, X, Y, Z, build_airfield, middle, moves, plan, tables_of
from tests.support.navmesh import Floor
from tests.support.realm import ALL_BUILDS
from tests.support.script import Script, u32, u64
from wowprobe import Arrived, InputError, NoRouteError, Position
from wowprobe.automation.actions import perform
from wowprobe.client.route_tables import open_tables
from wowprobe.sandbox import dispatch

YARD = Floor("..... " * 4, -11240, 1650, 25)
MINE = {36: [Floor("..... " * 4, -40, -410, 62.5)]}
OUTSIDE, INSIDE = (-11230, 1660, 25), (-30, -370, 62.5)


def claims(traffic):
    return [claim.trigger for claim in traffic.sent("CMSG_AREATRIGGER")]


async def go_outside(bot, levels=9):
    await bot.command(".gm off", f".levelup {levels}", ".go xyz {} {} {}".format(*OUTSIDE))


@ALL_BUILDS
async def test_one_call_goes_through_a_portal_and_another_comes_back(realm, on_mesh, traffic):
    async with on_mesh(YARD, others=MINE, tables=tables_of(realm)) as bot:
        await go_outside(bot)
        for map, goal in ((36, INSIDE), (0, OUTSIDE)):
            end = await bot.travel_to(*goal, map=map)
            assert isinstance(end, Arrived)
            assert end.position.distance_to(Position(map, *goal)) < 0.01
    assert claims(traffic) == [78, 90001]


async def test_a_portal_joins_two_islands_of_one_map(realm, on_mesh, traffic):
    here, there = Floor("... " * 4, -8930, -215, 82), Floor(". . .", -8705, -205, 90)
    async with on_mesh(here, there, tables=tables_of(realm)) as bot:
        await bot.command(".go xyz -8920 -200 82")
        assert isinstance(await bot.travel_to(-8680, -200, 90), Arrived)
    assert claims(traffic) == [90002]


@pytest.mark.parametrize(
    ("levels", "goal", "why"),
    [
        (1, (36, *INSIDE), "way to map 36 is shut: trigger 78 needs level 10"),
        (9, (36, -100, -370, 62.5), r"no floor .* The way ends at \(-40.00"),
        (9, (1, 0, 0, 0), "No portals lead from map 0 to map 1"),
    ],
)
async def test_a_journey_that_cannot_end_does_not_begin(realm, on_mesh, traffic, levels, goal, why):
    async with on_mesh(YARD, others=MINE, tables=tables_of(realm)) as bot:
        await go_outside(bot, levels)
        with pytest.raises(NoRouteError, match=why):
            await bot.travel_to(*goal[1:], map=goal[0])
    assert "START_FORWARD" not in dict(moves(traffic))


async def test_a_shut_portal_that_would_not_help_is_not_blamed(realm, on_mesh):
    async with on_mesh(YARD, plan("."), others=MINE, tables=tables_of(realm)) as bot:
        await bot.command(".gm off")
        with pytest.raises(NoRouteError, match=r"no floor .* near the goal"):
            await bot.travel_to(X + 30, Y, Z)


async def test_a_dead_portal_is_named(realm, on_mesh, monkeypatch):
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_AREATRIGGER", lambda *_: None)
    async with on_mesh(YARD, others=MINE, tables=tables_of(realm)) as bot:
        await go_outside(bot)
        with pytest.raises(NoRouteError, match="trigger 78 did nothing"):
            await bot.travel_to(*INSIDE, map=36)


async def test_a_refusal_is_quoted_and_the_portal_is_entered_anew_next_time(realm, on_mesh):
    tables = realm.world.tables
    ungated = replace(tables, teleports={78: replace(tables.teleports[78], required_level=0)})
    async with on_mesh(YARD, others=MINE, tables=tables_of(realm, ungated)) as bot:
        await go_outside(bot, 1)
        with pytest.raises(NoRouteError, match="78 was refused: You must be at least level 10"):
            await bot.travel_to(*INSIDE, map=36)
        await bot.command(".levelup 8")
        assert (await bot.travel_to(*INSIDE, map=36)).position.map == 36


async def test_a_ghost_goes_in_at_the_dungeons_door(realm, on_mesh):
    async with on_mesh(YARD, others=MINE, tables=tables_of(realm)) as bot:
        await go_outside(bot)
        await bot.travel_to(*INSIDE, map=36)
        await bot.command(".die")
        await bot.death.release()
        await bot.command(".go xyz {} {} {}".format(*OUTSIDE))
        assert (await bot.death.run_to_corpse()).position.map == 36


async def test_bots_share_the_tables_which_are_read_on_first_use(tmp_path):
    path, build = tmp_path / "world.sql", wowprobe.Sandbox().build
    tables = open_tables(path, build, None)
    assert open_tables([path], build, None) is tables
    path.write_text(
        "CREATE TABLE transports (entry INT, build INT, name TEXT, period INT);"
        "INSERT INTO transports VALUES (7, 0, 'Old', 100), (7, 5875, 'Now', 200), (7, 9999, '', 3);"
    )
    assert await tables.periods() == {7: 200}


async def test_travel_is_an_action_of_rules_the_shell_and_the_daemon(on_mesh):
    async with on_mesh(plan(WALL)) as bot:
        there = await perform(bot, "travel {} {} on 0".format(*middle(2, 0)))
        back = await perform(bot, {"travel": [X, Y, Z], "map": 0})
    assert there["event"] == back["event"] == "arrived"
    assert (there["x"], back["x"]) == pytest.approx((X + 20, X), abs=0.01)


@pytest.fixture
def airfield(realm, on_mesh, tmp_path):
    build_airfield(realm, tmp_path)
    return on_mesh(plan(WALL))


async def at_the_master(bot):
    await bot.command(".modify money 1000", ".taxicheat on")
    await bot.objects.walk_to(master := await bot.objects.find("creature", role="flight master"))
    return master


async def test_the_fly_action_walks_to_the_master_pays_and_lands(airfield):
    async with airfield as bot:
        await bot.command(".modify money 1000", ".taxicheat on")
        end = await perform(bot, "fly high")
        assert (end["x"], end["y"]) == pytest.approx((X, Y + 320), abs=0.01)
        assert (bot.me.money, bot.taxis.is_on_taxi) == (900, False)


async def test_a_flight_that_cannot_be_says_why(airfield):
    async with airfield as bot:
        master = await at_the_master(bot)
        for to, error, why in (
            ("hill", InputError, r"Several nodes match.*High Hill \(2\); Far Hill \(3\)"),
            ("iland", InputError, "Did you mean 'island'"),
            ("Home", wowprobe.ActionError, "there already"),
            ("Island", wowprobe.ActionError, "no flights lead there"),
            (9, wowprobe.ActionError, "has not been there"),
        ):
            with pytest.raises(error, match=why):
                await bot.taxis.fly(master, to)


@pytest.mark.parametrize("build", [5875, 12340])
async def test_a_flight_takes_the_cheapest_nodes(realm, airfield, traffic, monkeypatch):
    async with airfield as bot:
        script = Script(realm, bot, traffic, monkeypatch)
        script.player.cheats.add("taxi")
        await bot.objects.walk_to(master := await bot.objects.find("creature", entry=90010))
        await bot.barrier()
        script.answer("CMSG_ACTIVATETAXIEXPRESS", ("SMSG_ACTIVATETAXIREPLY", u32(3)))
        with pytest.raises(wowprobe.RefusedError, match="money"):
            await bot.taxis.fly(master, "Far Hill")
    fare = script.pick(u32(0), u32(0), b"")
    assert script.sent("CMSG_ACTIVATETAXIEXPRESS") == u64(master.guid) + fare + u32(3, 1, 2, 3)
