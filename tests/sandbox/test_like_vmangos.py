"""The sandbox against what was measured on vmangos."""

import pytest

import wowprobe
from tests.support.realm import join, player_of
from tests.support.shared import shared
from wowprobe import Refused


async def answers(bot, place, trigger):
    await bot.command(f".go xyz {place}")
    with bot.events(timeout=1) as feed:
        bot.send("CMSG_AREATRIGGER", trigger=trigger)
        await bot.barrier()
    return [event async for event in feed]


@pytest.mark.parametrize(("off_centre", "obeyed"), [(14.9, 1), (15.1, 0)])
async def test_the_tolerance_is_five_yards_in_three_dimensions(blind, off_centre, obeyed):
    assert len(await answers(blind, f"8799.41 969.787 {30.2409 + off_centre} 1", 542)) == obeyed


@pytest.mark.parametrize("trigger", [0, 99999, 78, 527])
async def test_an_unknown_or_far_trigger_meets_silence(blind, trigger):
    assert await answers(blind, "8799 969 30 1", trigger) == []


@pytest.mark.parametrize("bypass", [".gm on", ".cheat triggerpass on", ".levelup 9"])
async def test_the_level_gate_and_the_ways_past_it(blind, bypass):
    door = "-11208.5 1685 25 0"
    assert [type(event) for event in await answers(blind, door, 78)] == [Refused]
    await blind.command(bypass)
    await answers(blind, door, 78)
    assert blind.position.map == 36


async def test_a_raid_refuses_a_lone_player(blind):
    await blind.command(".levelup 59")
    assert [event.reason for event in await answers(blind, "-7500 -1000 180", 90003)] == [
        "raid-only"
    ]


async def test_the_sixth_new_instance_of_an_hour_is_refused(blind):
    async def enter():
        await blind.command(".go xyz 0 0 0 0")
        await blind.command(".instance unbind all", ".go xyz 0 0 0 36")
        return blind.position.map == 36

    async with blind.expect(Refused, where=lambda event: event.reason == "instance-limit"):
        assert [await enter() for _ in range(6)] == [True] * 5 + [False]
    await blind.stay(3600)
    assert await enter()


async def test_movement_is_dropped_without_an_active_mover(realm, gm):
    await gm.barrier()
    player = player_of(realm, gm)
    start, player.is_mover = player.position, False
    await gm.walk_to(start.x + 5, start.y, start.z)
    await gm.barrier()
    assert player.position == start


async def test_the_fourth_quick_ping_closes_an_ordinary_account(realm):
    async with join(realm, "player") as bot:
        for sequence in range(4):
            assert bot.online
            bot.send("CMSG_PING", sequence=sequence)
            await bot.stay(1 if sequence < 3 else 0)
        with pytest.raises(wowprobe.DisconnectedError):
            await bot.stay(1)


async def test_a_wrong_password_or_build_is_refused(realm):
    with pytest.raises(wowprobe.LoginRefusedError, match="password is wrong"):
        await wowprobe.list_realms(realm.address, "a", "other")
    with pytest.raises(wowprobe.LoginRefusedError, match="game build"):
        await wowprobe.list_realms(realm.address, "a", realm.password, build=8606)


async def test_the_users_own_tables_are_served(clock):
    options = {"data": shared("data/dbc/5875"), "tables": [shared("vmangos/world-min.sql.gz")]}
    async with wowprobe.Sandbox(**options) as realm, join(realm) as bot:
        await bot.command(".gm on")
        async with bot.expect(wowprobe.Teleported, where=lambda event: event.position.map == 189):
            await bot.command(".go trigger 45")
        assert bot.position.distance_to(realm.world.tables.teleports[45].target) < 0.01
