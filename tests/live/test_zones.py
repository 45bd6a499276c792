import asyncio
import re

import pytest

import wowprobe
from tests.support import reference
from tests.support.live import BRIEF, CORE, GM, PLAYER, data, gm, login, newcomer
from tests.support.reference import WOLF
from tests.support.shared import shared
from tests.support.terrain import write_tile
from wowprobe import CircleZone, Heard, Logged, Position, RuleBook, Zones, run_rules

pytestmark = BRIEF

START = (-8949.95, -132.493, 83.53)
ARENA = (-8950, -155, 83.5)


def book(center=ARENA, **rule):
    rules = RuleBook(Zones([CircleZone("arena", 0, center, 5)]))
    rules.add_rule(**{"on": "entered_area", "zone": "arena", "mover": "any player", **rule})
    return rules


async def go(bot, point=START):
    await gm(bot).go(Position(0, *point), gm=False)


@pytest.fixture
async def host():
    async with newcomer(f"{GM}1", class_="mage") as bot:
        yield bot


@pytest.fixture
def camp():
    return reference.spawn(WOLF)


@pytest.fixture
async def wolf(host):
    async with reference.wolf_in_camp(host) as wolf:
        yield wolf


async def test_a_rule_greets_a_second_bot_on_each_entry(host):
    async with login(f"{PLAYER}3") as guest:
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


async def test_a_player_s_name_is_an_argument_of_a_gm_command_and_never_a_subcommand(host):
    summon = ".namego" if CORE == "vmangos" else ".summon"
    no_place = re.compile("Teleport location (not found|.*Add.* does not exist)")
    async with newcomer(f"{GM}2", character="Add") as guest:
        await go(host)
        await go(guest, ARENA)
        async with (
            host.expect(Heard, where=lambda line: no_place.match(line.text)),
            guest.expect(wowprobe.Teleported) as summoned,
            run_rules(host, book(actions=[summon + " {mover}", ".tele {mover}"])),
        ):
            await host.stay(2)
        assert summoned.value.position.distance_to(host.position) < 5


async def test_a_creature_that_is_led_from_its_camp_fails_a_rule(host, wolf, camp):
    rules = book(camp.point, on="left_area", mover="Young Wolf", actions="fail {mover} left")
    with pytest.raises(wowprobe.FailedError, match="Young Wolf left"):
        async with run_rules(host, rules), host.expect(wowprobe.RuleFailed):
            await host.stay(1)
            await host.command(".movement cometome" if CORE == "cmangos" else ".cometome")
    assert wolf.position.distance_to(camp) > 4


async def test_an_entity_zone_reports_its_creatures_loss_of_health(host, wolf):
    """The wolf fights back. A creature at peace may heal before its health is sent."""
    zone = wowprobe.EntityZone(CircleZone("aura", 0, (0, 0, 0), 10), "Young Wolf")
    await host.objects.target(None)
    await host.objects.walk_to(wolf)
    with wowprobe.watch(zone, host) as watcher:
        assert (await asyncio.wait_for(anext(watcher), 15)).entered == (zone,)
        await wowprobe.perform(host, "select Young Wolf")
        async with host.expect(wowprobe.EntityHurt) as hurt:
            await host.command(".damage 3")
    assert (hurt.value.entity.guid, hurt.value.lost) == (wolf.guid, wolf.max_health - wolf.health)
    if CORE not in ("vmangos", "cmangos"):  # they send a percentage
        assert hurt.value.lost == 3


async def test_a_rule_fires_on_a_portal_that_takes_the_bot_away(host):
    rules = RuleBook()
    rules.add_rule(on="entered_area", trigger=542, actions="log {area}")
    async with run_rules(host, rules), host.expect(Logged) as line:
        await gm(host).go(Position(1, 8786, 967, 30.2), gm=False)
        assert isinstance(await host.walk_to(8799.41, 969.787, 30.2409), wowprobe.Teleported)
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


async def test_a_rule_casts_on_its_mover(host, wolf, camp):
    rules = book(camp.point, mover=WOLF, actions="cast 133 on {mover}")
    async with (
        run_rules(host, rules),
        host.expect(wowprobe.Cast, where=lambda c: c.spell == 133) as cast,
    ):
        pass
    assert [*cast.value.hits, *cast.value.misses] == [wolf.guid]
