import pytest

import wowprobe
from tests.support.live import GM, LIVE, PLAYER, data, login, newcomer
from tests.support.shared import shared
from tests.support.terrain import write_tile
from wowprobe import CircleZone, Heard, Logged, RuleBook, Zones, run_rules

pytestmark = LIVE

START = (-8949.95, -132.493, 83.53)
ARENA = (-8950, -155, 83.5)
WOLF = (-8970, -132, 83.5)


def book(center=ARENA, **rule):
    rules = RuleBook(Zones([CircleZone("arena", 0, center, 5)]))
    rules.add_rule(**{"on": "entered_area", "zone": "arena", "mover": "any player", **rule})
    return rules


async def go(bot, point=START):
    await bot.command(".gm off", ".gm visible on", ".go xyz {} {} {} 0".format(*point))


async def test_a_rule_greets_a_second_bot_on_each_entry():
    async with login(f"{GM}1") as host, login(f"{PLAYER}3") as guest:
        await go(host, (-8950, -145, 83.5))
        await guest.walk_to(*START)
        async with run_rules(host, book(actions="say Welcome, {mover}!")):
            with guest.events(Heard) as heard:
                for _ in range(2):
                    await guest.walk_to(*ARENA)
                    await guest.stay(5)
                    await guest.walk_to(*START)
    lines = [line.text async for line in heard if line.sender == host.me.name]
    assert lines == [f"Welcome, {guest.me.name}!"] * 2


async def test_a_quoted_name_is_an_argument_of_a_gm_command_and_never_a_subcommand():
    async with login(f"{GM}1") as host, login(f"{GM}2", character="Del") as guest:
        await go(host)
        await go(guest, ARENA)
        async with (
            host.expect(Heard, where=lambda line: "not found" in line.text) as reply,
            guest.expect(wowprobe.Teleported) as summoned,
            run_rules(host, book(actions=[".namego {mover}", ".tele {mover}"])),
        ):
            await host.stay(2)
        assert summoned.value.position.distance_to(host.position) < 5
        assert reply.value.text == "Teleport location not found!"


async def test_a_creature_that_is_led_from_its_camp_fails_a_rule():
    rules = book(WOLF, on="left_area", mover="Young Wolf", actions="fail {mover} left")
    async with login(f"{GM}1") as bot:
        await go(bot, (-8970, -150, 83.5))
        await bot.objects.target(wolf := await bot.objects.find(name="Young Wolf"))
        with pytest.raises(wowprobe.FailedError, match="Young Wolf left"):
            async with run_rules(bot, rules), bot.expect(wowprobe.RuleFailed):
                await bot.stay(1)
                await bot.command(".cometome")
        assert wolf.in_sight
        await bot.command(".die", ".respawn")


async def test_an_entity_zone_reports_its_creatures_loss_of_health():
    zone = wowprobe.EntityZone(CircleZone("aura", 0, (0, 0, 0), 10), "Brother Danil")
    async with login(f"{GM}1") as bot:
        await go(bot)
        with wowprobe.watch(zone, bot) as watcher:
            assert (await anext(watcher)).entered == (zone,)
            await wowprobe.perform(bot, "select Brother Danil")
            async with bot.expect(wowprobe.EntityHurt) as hurt:
                await bot.command(".damage 3")
        assert (hurt.value.entity.entry, hurt.value.lost) == (152, 3)


async def test_a_rule_fires_on_a_portal_that_takes_the_bot_away():
    rules = RuleBook()
    rules.add_rule(on="entered_area", trigger=542, actions="log {area}")
    async with login(f"{GM}1") as bot, run_rules(bot, rules), bot.expect(Logged) as line:
        await bot.command(".gm off", ".go xyz 8786 967 30.2 1")
        assert isinstance(await bot.walk_to(8799.41, 969.787, 30.2409), wowprobe.Teleported)
    assert line.value.text == "trigger 542"


async def test_the_server_accepts_an_ordinary_accounts_walk_over_real_terrain(tmp_path):
    write_tile(tmp_path, shared("data/maps/5875-z1.3-0004832.map").read_bytes())
    triggers = wowprobe.dbc.GameData(data()).read("DBFilesClient/AreaTrigger.dbc")
    (tmp_path / "AreaTrigger.dbc").write_bytes(triggers)
    async with login(f"{PLAYER}3", data=tmp_path) as bot:
        ends = [await bot.walk_to(*goal) for goal in [(-9010, -110), (-8990, -180), START[:2]]]
        await bot.barrier()
    assert [type(end) for end in ends] == [wowprobe.Arrived] * 3
    assert round(ends[-1].position.z, 2) == 83.53


async def test_a_rule_casts_on_its_mover():
    rules = book(WOLF, mover=299, actions="cast 133 on {mover}")
    async with newcomer(f"{GM}3", class_="mage") as bot:
        await go(bot, (-8970, -150, 83.5))
        await bot.objects.target(wolf := await bot.objects.find(entry=299))
        async with (
            bot.expect(wowprobe.Cast, where=lambda c: c.spell == 133) as cast,
            run_rules(bot, rules),
        ):
            pass
        await bot.command(".die", ".respawn")
    assert [*cast.value.hits, *cast.value.misses] == [wolf.guid]
