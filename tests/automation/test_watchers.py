import asyncio

import pytest

import wowprobe
from tests.support.realm import join
from wowprobe import BoxZone, CircleZone, ComboZone, EntityZone, Heard, watch

INSIDE, OUTSIDE = (-8970, -132, 83.5), (-8955, -132, 83.5)


def arena():
    return CircleZone("arena", 0, INSIDE, 5)


def names(crossing):
    return [[z.name for z in part] for part in (crossing.current, crossing.entered, crossing.left)]


async def test_a_teleport_between_two_members_leaves_one_and_enters_the_other_once(gm):
    low = BoxZone("low", 0, (344.37, -586.21, 0), 1, 1, min_z=27.8, max_z=31)
    high = BoxZone("high", 0, (339.23, -584.14, 0), 1, 1, min_z=73.16, max_z=75.16)
    await gm.command(".go xyz 344.37 -586.21 28.8 0")
    with watch(ComboZone("lift", [low, high]), gm) as watcher:
        await gm.command(".go xyz 339.23 -584.14 74.16 0")
        await gm.stay(2)
    assert [names(crossing) async for crossing in watcher] == [
        [["low"], ["low"], []],
        [["high"], ["high"], ["low"]],
    ]


async def test_first_only_reports_the_member_with_priority(gm):
    combo = ComboZone("both", [arena(), CircleZone("town", 0, INSIDE, 500)])
    with watch(combo, gm, first_only=True) as first, watch(combo, gm) as every:
        await gm.walk_to(*INSIDE)
    assert [names(c) async for c in first][-1] == [["arena"], ["arena"], ["town"]]
    assert [names(c) async for c in every][-1] == [["arena", "town"], ["arena"], []]


async def test_a_paused_watcher_is_silent_and_then_reports_the_difference(gm):
    calls = []
    watcher = watch(arena(), gm, on_enter=lambda c: calls.append("in"), on_leave=calls.append)
    watcher.pause()
    for goal in (INSIDE, OUTSIDE, INSIDE):
        await gm.walk_to(*goal)
    assert calls == []
    watcher.resume()
    await gm.stay(0.2)
    assert [mover.name for mover in watcher.inside] == [gm.me.name]
    watcher.cancel()
    await gm.walk_to(*OUTSIDE)
    assert calls == ["in"]


async def test_a_watcher_ends_with_its_zone_or_its_session(realm):
    async with join(realm) as bot:
        first, second = watch(zone := arena(), bot), watch(arena(), bot)
        zone.destroy()
        assert (first.ended, second.ended) == (True, False)
    assert [crossing async for crossing in second] == []


@pytest.mark.parametrize(("interval", "checks"), [(0, 50), (1, 5)])
async def test_any_source_of_points_is_asked_at_its_interval(clock, interval, checks):
    asked = []

    def source():
        asked.append(clock.time())
        return INSIDE if len(asked) < 3 else None

    with watch(arena(), source, interval=interval) as watcher:
        await asyncio.sleep(5)
    assert abs(len(asked) - checks) <= 1
    assert [crossing.position async for crossing in watcher] == [INSIDE, None]


@pytest.mark.logs_exception
async def test_a_callback_that_raises_does_not_end_the_watcher(gm):
    with watch(arena(), gm, on_enter=lambda crossing: 1 / 0) as watcher:
        await gm.walk_to(*INSIDE)
        await gm.walk_to(*OUTSIDE)
    assert len([crossing async for crossing in watcher]) == 2


async def test_other_players_are_watched(realm, gm):
    with watch(arena(), gm, mover="any player") as watcher:
        async with join(realm, "a", character="Ann") as ann:
            await asyncio.gather(ann.walk_to(*INSIDE), gm.walk_to(*INSIDE))
        await gm.stay(1)
    seen = [(c.mover.name, bool(c.entered), c.position is None) async for c in watcher]
    assert seen == [("Ann", True, False), ("Ann", False, True)]


async def test_an_entity_zone_turns_with_its_player_and_reports_a_hit_once(realm, gm):
    async with join(realm, "a") as other:
        thing = await gm.objects.find("player")
        ahead = EntityZone(BoxZone("ahead", 0, (0, 20, 0), 30, 4), thing)
        with watch(ahead, gm) as watcher, watch(ahead, gm), gm.events(wowprobe.EntityHurt) as hits:
            for x, facing_the_gm in ((-8970, False), (-8968, True)):
                await other.walk_to(x, *gm.position.point[1:])
                await gm.stay(1)
                assert bool(watcher.inside) == facing_the_gm
            thing.fields[gm._world.at.health] -= 7
            await gm.stay(1)
    assert [(hit.zone, hit.lost) async for hit in hits] == [("ahead", 7)]
    assert ahead.bounds is None


async def test_events_can_be_limited_to_while_the_bot_is_inside(gm):
    lines = []
    gm.on(Heard, wowprobe.while_inside(arena(), gm, lines.append))
    async with gm.expect(Heard, where=wowprobe.while_inside(arena(), gm)) as heard:
        await gm.say("outside")
        await gm.walk_to(*INSIDE)
        await gm.say("inside")
    assert [line.text for line in lines] == [heard.value.text] == ["inside"]
