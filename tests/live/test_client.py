import asyncio
import math
import random

import pytest

import wowprobe
from tests.support import reference
from tests.support.live import BRIEF, CORE, GM, PLAYER, gm, login, newcomer, only_on
from wowprobe import Position

pytestmark = BRIEF

RUTTHERAN = (8799.41, 969.787, 30.2409)
TO_DARNASSUS, TO_RUTTHERAN = 542, 527
SUMMON = ".namego" if CORE == "vmangos" else ".summon"
KNOCK_BACK = ".knockback 8 8" if CORE == "vmangos" else ".cast 35019"
"""The spell is one of `spell_dbc`, and throws the friends around its caster."""


@pytest.mark.timeout(900)
async def test_a_thousand_logins_have_no_failure():
    async def hundred(number):
        entered = 0
        for _ in range(100):
            async with login(f"{GM}{number}") as bot:
                entered += bot.me.level > 0
        return entered

    assert sum(await asyncio.gather(*map(hundred, range(1, 11)))) == 1000


@pytest.mark.parametrize("rate", [1, 2, 4])
async def test_a_hundred_walks_into_542_all_teleport(rate):
    darnassus = reference.landing(TO_DARNASSUS)

    async def ten(number):
        draw, ends = random.Random(number).uniform, []
        async with newcomer(f"{GM}{number}") as bot:
            await gm(bot).go(Position(1, 8786, 967, 30.2), gm=False)
            await bot.objects.target(bot.me.guid)
            await bot.command(f".modify speed {rate}")
            assert bot.me.speeds["run"] == 7 * rate
            for _ in range(10):
                angle, yards = draw(0, math.tau), draw(11, 22)
                x, y = (
                    RUTTHERAN[0] + yards * math.cos(angle),
                    RUTTHERAN[1] + yards * math.sin(angle),
                )
                await bot.command(f".go xyz {x:.2f} {y:.2f} 30.2 1")
                ends.append(await bot.walk_to(*RUTTHERAN))
        return sum(end.position.distance_to(darnassus) < 1 for end in ends)

    assert sum(await asyncio.gather(*map(ten, range(1, 11)))) == 100


async def test_the_portal_pair_and_the_deadmines():
    there, back = reference.landing(TO_DARNASSUS), reference.landing(TO_RUTTHERAN)
    async with newcomer(f"{GM}1") as bot:
        await gm(bot).go(Position(1, 8786, 967, 30.2), gm=False, level=10)
        assert (await bot.walk_to(*RUTTHERAN)).position.distance_to(there) < 1
        assert (await bot.walk_to(9947.48, 2630.04, 1318.6)).position.distance_to(back) < 1
        await bot.command(".go xyz -11208.5 1673 25.7 0")
        assert (await bot.walk_to(-11208.5, 1685.34, 25.7612)).position.map == 36


@pytest.mark.timeout(300)
async def test_an_ordinary_account_walks_and_idles_for_three_minutes_unkicked():
    clock = asyncio.get_running_loop().time
    async with login(f"{PLAYER}1") as bot:
        (x, y, z), until = bot.position.point, clock() + 180
        while clock() < until:
            for dx, dy in [(-30, 0), (-30, 20), (-2, 3), (0, 0)]:
                assert isinstance(await bot.walk_to(x + dx, y + dy, z), wowprobe.Arrived)
            await bot.stay(20)
        await bot.say("Still here")


@pytest.fixture
async def master():
    async with newcomer(f"{GM}1") as bot:
        yield bot


@pytest.fixture
async def player(master):
    """On an ordinary account, and selected by `master`. It is neither put back nor kicked."""
    async with login(f"{PLAYER}2") as bot:
        await gm(master).go(bot.position, gm=False)
        await master.objects.target(bot.me.guid)
        with bot.events(wowprobe.PutBack, wowprobe.Disconnected) as trouble:
            yield bot
            await bot.stay(5)
        assert [event async for event in trouble] == []


async def test_the_anticheat_accepts_new_speeds_and_summons(master, player):
    x, y, z = player.position.point
    for rate in (2, 0.5, 3, 1):
        walk = asyncio.create_task(player.walk_to(x - 25, y, z))
        await master.command(f".modify speed {rate}")
        assert isinstance(await walk, wowprobe.Arrived)
        async with player.expect(wowprobe.Teleported):
            await master.command(f"{SUMMON} {player.me.name}")
        assert player.me.speeds["run"] == 7 * rate
        assert player.position.distance_to(master.position) < 5


@only_on("vmangos", "azerothcore", "trinitycore", reason="the rest have no command or spell for it")
async def test_the_anticheat_accepts_a_knock_back_at_any_speed(master, player):
    start = player.position
    for rate in (2, 0.5, 3, 1):
        await master.command(f".modify speed {rate}")
        async with player.expect(wowprobe.KnockedBack):
            await master.command(KNOCK_BACK)
        assert isinstance(await player.walk_to(*start.point), wowprobe.Arrived)
