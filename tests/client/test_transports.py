"""A ferry of invented rows, which the sandbox is made to show."""

import asyncio
import math

import pytest

import wowprobe
from tests.support.journeys import (
    FERRY,
    NODES,
    X,
    Y,
    Z,
    moves,
    plan,
    show_ferry,
    tables_of,
    write_ferry_path,
)
from tests.support.realm import player_of
from tests.support.script import Script
from wowprobe import Position
from wowprobe.client.world.movement.ship import Seat, Ship
from wowprobe.client.world.movement.timetable import PathNode, Timetable
from wowprobe.protocol.movement_info import move_flags


def test_a_transport_gains_speed_holds_it_and_brakes_between_its_stops():
    timetable = Timetable(NODES, 10, 1)
    first, second = timetable.stops
    assert (first.leaves - first.arrives, second.arrives - first.leaves) == pytest.approx((20, 50))
    gone = [timetable.pose(first.leaves + time, 0)[0] - X for time in (-5, 5, 10, 25, 45, 55)]
    assert gone == pytest.approx([0, 12.5, 50, 200, 387.5, 400], abs=1e-6)
    assert timetable.pose(0, 1) is None


def test_a_path_over_two_maps_has_a_stop_on_each():
    abroad = [PathNode(Position(1, *node.position.point), *node[1:]) for node in NODES[:7]]
    timetable = Timetable(NODES[:7] + abroad, 10, 1)
    assert [stop.position.map for stop in timetable.stops] == [0, 1]
    assert timetable.pose(timetable.stops[1].arrives, 1)[:2] == pytest.approx((X, Y + 13))


@pytest.mark.parametrize(("nodes", "speed"), [(NODES, 0), (NODES[:2], 10), (NODES[8:], 10)])
def test_a_path_that_cannot_be_sailed_is_refused(nodes, speed):
    with pytest.raises(wowprobe.InputError):
        Timetable(nodes, speed, 1)


def test_a_seat_is_in_the_transports_own_axes():
    seat = Seat.at(Ship(FERRY), (100, 200, 5, math.pi / 2), (100, 203, 11, math.pi))
    assert seat[1:5] == pytest.approx((3, 0, 6, math.pi / 2))


@pytest.fixture
async def harbour(realm, on_mesh, traffic, monkeypatch, tmp_path):
    write_ferry_path(realm, tmp_path)
    far_pier = plan(". . .")._replace(x=X + 395)
    async with on_mesh(plan("."), far_pier, tables=tables_of(realm)) as bot:
        show_ferry(Script(realm, bot, traffic, monkeypatch))
        await bot.barrier()
        yield bot


@pytest.mark.parametrize("build", [5875, 12340])
async def test_a_passenger_moves_with_the_ferry_and_walks_ashore(realm, harbour, traffic):
    bot, flag = harbour, move_flags(realm.build).on_transport
    ferry = await bot.transports.board()
    aboard = moves(traffic)[-1][1]
    assert (aboard.flags, aboard.transport.guid, bot.transports.current) == (flag, FERRY, ferry)
    assert aboard.transport[1:4] == pytest.approx((0, 3, Z - 80), abs=0.01)

    ride = asyncio.create_task(bot.transports.ride())
    await bot.stay(40)
    assert 50 < ferry.position.x - X < 350
    assert bot.position.point == pytest.approx((ferry.position.x, Y + 10, Z), abs=0.01)
    with pytest.raises(wowprobe.ActionError, match="under way"):
        await bot.walk_to(X, Y, Z)
    assert (await ride).point == pytest.approx((X + 400, Y + 10, Z), abs=0.01)

    assert isinstance(await bot.travel_to(X + 420, Y, Z), wowprobe.Arrived)
    assert (bot.transports.current, moves(traffic)[-1][1].transport) == (None, None)


async def test_boarding_says_why_it_cannot(harbour):
    with pytest.raises(wowprobe.DeadlineError, match="a transport to stop here"):
        await harbour.transports.board(map=1, timeout=2)
    await harbour.command(f".go xyz {X + 100} {Y + 13} 80")
    with pytest.raises(wowprobe.ActionError, match="nearest stop of a transport is 100 yd away"):
        await harbour.transports.board()


async def test_a_bot_that_is_knocked_off_the_gangway_tries_again(realm, harbour):
    boarding = asyncio.create_task(harbour.transports.board())
    while harbour.position.y < Y + 2:
        await harbour.stay(0.5)
    player_of(realm, harbour).order("SMSG_MOVE_KNOCK_BACK", cos=0, sin=-1, xy_speed=5, z_speed=-8)
    assert await boarding == harbour.transports.current


async def test_a_death_ends_the_wait_at_a_pier(harbour):
    waiting = asyncio.create_task(harbour.transports.board(map=1))
    await harbour.command(".die")
    with pytest.raises(wowprobe.ActionError, match="Cannot board: the bot is dead"):
        await waiting


async def test_without_the_paths_the_error_names_the_file(gm):
    with pytest.raises(wowprobe.InputError, match=r"TaxiPathNode\.dbc"):
        await gm.transports.board()
