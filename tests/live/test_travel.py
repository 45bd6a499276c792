"""Moving about on a real server, on ordinary accounts.

With `Anticheat.NotifyCheaters = 1`, vmangos tells a player of each single move that it doubts, and
these tests fail on that too.
"""

import asyncio
import os
from contextlib import asynccontextmanager

import pytest

import wowprobe
from tests.support.live import (
    BUILD,
    CORE,
    GM,
    LIVE,
    PASSWORD,
    PLAYER,
    SERVER,
    data,
    gm,
    login,
    only_on,
)
from wowprobe import Arrived, Position
from wowprobe.navigation import find_navmesh
from wowprobe.protocol.movement_info import move_flags
from wowprobe.serverdb import load_dataset
from wowprobe.serverdb.transports import PERIODS

pytestmark = [pytest.mark.timeout(1800), *LIVE]

TABLES = os.environ.get("WOWPROBE_LIVE_WORLD_DB")
SUMMON = ".namego" if CORE == "vmangos" else ".summon"
ALL_NODES = BUILD.pick(".taxicheat on", ".taxicheat on", ".cheat taxi on")
FLAG = move_flags(BUILD)

NORTHSHIRE = Position(0, -8949.95, -132.49, 83.53)
SHIP = Position(36, -87.4, -819.9, 39.3)
LAKE_SHORE, OTHER_SHORE = Position(0, -9445.5, -264, 61.5), Position(0, -9440, -470, 60)
HILLTOP, NEXT_HILL = Position(0, -9419.77, 991.91, 158.5), Position(0, -9408.9, 797.44, 116.45)
"""The shortest way between them is up a face of 59 degrees."""
BOOTY_BAY_PIER = Position(0, -14281.6, 552.6, 8.9)
GROMGOL_TOWER = Position(0, -12441.0, 215.0, 31.3)
STORMWIND_FLIGHTS = Position(0, -8835.8, 490.1, 109.7)

needs_tables = pytest.mark.skipif(not TABLES, reason="needs WOWPROBE_LIVE_WORLD_DB")


def need_mesh(*places):
    mesh = find_navmesh(data())
    if not (mesh and all(mesh.has_tile(at.map, at.x, at.y) for at in places)):
        pytest.skip("needs the navmesh of these places in WOWPROBE_LIVE_DATA")


def master_of(number):
    return login(f"{GM}{number}")


async def prepare(master, player, at, *commands):
    """Alive, at the top level, and there."""
    await gm(master).go(at)
    async with player.expect(wowprobe.Teleported):
        await master.command(f"{SUMMON} {player.me.name}")
    await player.barrier()
    await master.objects.find("player", name=player.me.name)
    await master.objects.target(player.me.guid)
    levels = [f".levelup {60 - player.me.level}"] * (player.me.level != 60)
    await master.command(".revive", *levels, *commands)
    await player.barrier()


def is_doubt(line):
    """vmangos also counts each area that anybody discovers."""
    return line.text.startswith("[AntiCheat]") and "Explor" not in line.text


@asynccontextmanager
async def watched(number, **options):
    """A bot on an ordinary account, which is not put back, kicked or doubted."""
    async with login(f"{PLAYER}{number}", tables=TABLES, **options) as bot:
        trouble = []
        for kind in (wowprobe.PutBack, wowprobe.Disconnected):
            bot.on(kind, trouble.append)
        bot.on(wowprobe.Heard, lambda line: is_doubt(line) and trouble.append(line))
        yield bot
        await bot.stay(5)
        assert trouble == []


@asynccontextmanager
async def traveller(number, at, *commands, **options):
    """The GM who has set it up is gone."""
    async with watched(number, **options) as bot:
        async with master_of(number) as master:
            await prepare(master, bot, at, *commands)
        yield bot


async def seen_by_server(number, bot):
    """Where a GM who goes to the bot finds it."""
    async with master_of(number) as master:
        await gm(master).go(bot.position)
        return (await master.objects.find("player", name=bot.me.name)).position


@needs_tables
async def test_from_northshire_to_the_ship_in_the_deadmines():
    need_mesh(NORTHSHIRE, SHIP)
    async with traveller(1, NORTHSHIRE) as bot:
        with bot.events(wowprobe.Teleported) as teleports:
            end = await bot.travel_to(*SHIP.point, map=SHIP.map)
        assert isinstance(end, Arrived)
        assert end.position.distance_to(SHIP) < 3
        assert [event.position.map async for event in teleports] == [36]


@only_on("vmangos", reason="no other has an anti-cheat of its own that puts a player back")
async def test_the_anti_cheat_is_watching_these_accounts():
    async with login(f"{PLAYER}2") as bot:
        async with master_of(2) as master:
            await prepare(master, bot, NORTHSHIRE)
        await bot.walk_to(NORTHSHIRE.x - 3, NORTHSHIRE.y, NORTHSHIRE.z)
        up_a_wall = await bot.walk_to(NORTHSHIRE.x - 8, NORTHSHIRE.y, NORTHSHIRE.z + 20)
        assert isinstance(up_a_wall, wowprobe.PutBack)


async def test_a_journey_over_the_hills_climbs_no_wall():
    need_mesh(HILLTOP, NEXT_HILL)
    async with traveller(3, HILLTOP) as bot:
        end = await bot.travel_to(*NEXT_HILL.point)
        assert isinstance(end, Arrived)
        assert end.position.distance_to(NEXT_HILL) < 3


async def test_swimming_across_crystal_lake():
    need_mesh(LAKE_SHORE, OTHER_SHORE)
    async with watched(2) as bot, master_of(2) as master:
        await prepare(master, bot, LAKE_SHORE)
        await gm(master).go(Position(0, -9443, -370, 60))
        with master.messages("MSG_MOVE_START_SWIM", "MSG_MOVE_STOP_SWIM") as passed_on:
            end = await bot.travel_to(OTHER_SHORE.x, OTHER_SHORE.y)
            await master.barrier()
        assert isinstance(end, Arrived)
        moves = [move.fields.info async for move in passed_on]
        assert [bool(info.flags & FLAG.swimming) for info in moves[:2]] == [True, False]
        assert 55.5 < moves[0].z < 57.6  # the lake's surface is at 57.6


async def test_a_jump_is_harmless_and_a_fall_hurts_by_its_height():
    async with watched(2) as bot, master_of(2) as master:
        await prepare(master, bot, NORTHSHIRE)
        start = bot.position
        with master.messages("MSG_MOVE_JUMP", "MSG_MOVE_FALL_LAND") as passed_on:
            await bot.jump()
            await bot.jump(forward=True)
            await master.barrier()
        names = [move.name.removeprefix("MSG_MOVE_") async for move in passed_on]
        assert names == ["JUMP", "FALL_LAND"] * 2
        assert bot.position.distance_to(start) == pytest.approx(5.8, abs=0.7)

        await prepare(master, bot, Position(0, NORTHSHIRE.x, NORTHSHIRE.y, NORTHSHIRE.z + 30))
        if (height := bot.position.z - NORTHSHIRE.z) < 20:
            pytest.skip("the jumps passed, but this core puts a summoned player on the ground")
        async with bot.expect(wowprobe.Damaged, where=lambda hit: hit.outcome == "falling") as hit:
            await bot.fall(NORTHSHIRE.z)
        share = hit.value.amount / bot.me.max_health
        assert share == pytest.approx(0.018 * height - 0.2426, abs=0.005)


async def test_a_death_ends_a_walk_and_the_ghost_runs_back():
    need_mesh(NORTHSHIRE)
    async with watched(2) as bot, master_of(2) as master:
        await prepare(master, bot, NORTHSHIRE)
        journey = asyncio.create_task(bot.travel_to(-9050, -90))
        await bot.stay(3)
        await master.command(".die")
        died = await journey
        assert isinstance(died, wowprobe.Died)
        await bot.death.release()
        assert isinstance(await bot.death.run_to_corpse(), Arrived)
        assert bot.position.distance_to(died.position) < 5
        await bot.death.reclaim()


@only_on("vmangos", reason="the rest have no command for it")
async def test_a_journey_goes_on_after_a_knock_back():
    need_mesh(NORTHSHIRE)
    async with watched(2) as bot, master_of(2) as master:
        await prepare(master, bot, NORTHSHIRE)
        journey = asyncio.create_task(bot.travel_to(-9050, -90))
        await bot.stay(1)
        async with bot.expect(wowprobe.KnockedBack):
            await master.command(".knockback 10 10")
        end = await journey
        assert isinstance(end, Arrived)
        assert (end.position.x, end.position.y) == pytest.approx((-9050, -90), abs=0.5)


@pytest.mark.parametrize(
    ("to", "node"),
    [
        pytest.param("Sentinel Hill", Position(0, -10628.9, 1036.7, 34.1), id="direct"),
        pytest.param("Thelsamar", Position(0, -5421.9, -2930.0, 347.3), id="by Ironforge"),
    ],
)
async def test_a_flight_from_stormwind(to, node):
    async with traveller(2, STORMWIND_FLIGHTS, ".modify money 10000", ALL_NODES) as bot:
        await bot.objects.learn_names()
        if (master := bot.objects.nearest("creature", role="flight master")) is None:
            pytest.skip("this world has no flight master in Stormwind")
        money = bot.me.money
        landed = await bot.taxis.fly(master, to)
        assert landed.distance_to(node) < 15
        assert bot.me.money < money
        assert not bot.taxis.is_on_taxi
        assert isinstance(await bot.walk_to(landed.x + 5, landed.y, landed.z), Arrived)
        assert (await seen_by_server(2, bot)).distance_to(bot.position) < 0.1


@needs_tables
@pytest.mark.parametrize(
    ("number", "race", "pier", "far_side"),
    [
        pytest.param(2, "human", BOOTY_BAY_PIER, Position(1, -1005.6, -3841.6, 0), id="boat"),
        # The tower's guards throw a human off, and an account may have only one side.
        pytest.param(4, "orc", GROMGOL_TOWER, Position(1, 1360.9, -4631.2, 71.9), id="zeppelin"),
    ],
)
async def test_crossing_the_sea(number, race, pier, far_side):
    if not load_dataset(PERIODS, [TABLES], build=BUILD):
        pytest.skip("this world's `transports` table is empty")
    try:
        await wowprobe.list_realms(SERVER, f"{PLAYER}{number}", PASSWORD, build=BUILD.number)
    except wowprobe.LoginRefusedError:
        pytest.skip(f"needs the account {PLAYER}{number}")
    async with traveller(number, pier, race=race) as bot:
        ship = await bot.transports.board(map=1)
        assert bot.transports.current == ship
        landed = await bot.transports.ride()
        assert landed.distance_to(far_side) < 25
        # The server has carried its passenger by its own reckoning.
        assert (await seen_by_server(number, bot)).distance_to(landed) < 1
        ashore = (landed.x + 20, landed.y, landed.z)
        assert isinstance(await bot.walk_to(*ashore), Arrived)
        assert bot.transports.current is None
