import asyncio
import math
import random

import pytest

import wowprobe
from tests.support.live import GM, LIVE, PLAYER, login

pytestmark = LIVE

RUTTHERAN = (8799.41, 969.787, 30.2409)
DARNASSUS = wowprobe.Position(1, 9946.25, 2612.97, 1316.49)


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
    async def ten(number):
        draw, ends = random.Random(number).uniform, []
        async with login(f"{GM}{number}") as bot:
            await bot.command(".gm off", f".modify speed {rate}")
            for _ in range(10):
                angle, yards = draw(0, math.tau), draw(11, 22)
                x, y = (
                    RUTTHERAN[0] + yards * math.cos(angle),
                    RUTTHERAN[1] + yards * math.sin(angle),
                )
                await bot.command(f".go xyz {x:.2f} {y:.2f} 30.2 1")
                ends.append(await bot.walk_to(*RUTTHERAN))
        return sum(end.position.distance_to(DARNASSUS) < 1 for end in ends)

    assert sum(await asyncio.gather(*map(ten, range(1, 11)))) == 100


async def test_the_portal_pair_and_the_deadmines():
    async with login(f"{GM}1") as bot:
        await bot.command(".gm off", f".levelup {10 - bot.me.level}", ".go xyz 8786 967 30.2 1")
        assert (await bot.walk_to(*RUTTHERAN)).position.distance_to(DARNASSUS) < 1
        assert (await bot.walk_to(9947.48, 2630.04, 1318.6)).position.z < 100
        await bot.command(".go xyz -11208.5 1673 25.7 0")
        assert (await bot.walk_to(-11208.5, 1685.34, 25.7612)).position.map == 36


async def test_an_ordinary_account_walks_and_idles_for_three_minutes_unkicked():
    clock = asyncio.get_running_loop().time
    async with login(f"{PLAYER}1") as bot:
        (x, y, z), until = bot.position.point, clock() + 180
        while clock() < until:
            for dx, dy in [(-30, 0), (-30, 20), (-2, 3), (0, 0)]:
                assert isinstance(await bot.walk_to(x + dx, y + dy, z), wowprobe.Arrived)
            await bot.stay(20)
        await bot.say("Still here")


async def test_the_anticheat_accepts_how_an_ordinary_account_obeys_orders():
    async with login(f"{GM}1") as gm, login(f"{PLAYER}2") as bot:
        x, y, z = bot.position.point
        await gm.command(f".go xyz {x} {y} {z} {bot.position.map}")
        gm.send_raw(0x13D, bot.me.guid.to_bytes(8, "little"))  # CMSG_SET_SELECTION
        with bot.events(wowprobe.PutBack, wowprobe.Disconnected) as trouble:
            for rate in (2, 0.5, 3, 1):
                walk = asyncio.create_task(bot.walk_to(x - 25, y, z))
                await gm.command(f".modify speed {rate}")
                await walk
                async with bot.expect(wowprobe.KnockedBack):
                    await gm.command(".knockback 8 8")
                async with bot.expect(wowprobe.Teleported):
                    await gm.command(f".namego {bot.me.name}")
                assert bot.me.speeds["run"] == 7 * rate
            await bot.stay(5)
        assert [event async for event in trouble] == []
