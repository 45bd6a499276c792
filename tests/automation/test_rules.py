import asyncio

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join
from wowprobe import ActionFailed, EnteredArea, FailedError, Heard, LeftArea, Logged, run_rules
from wowprobe.automation import runner
from wowprobe.client.ticker import ticker

INSIDE, OUTSIDE = (-8970, -132, 83.5), (-8955, -132, 83.5)


@pytest.fixture
def events(gm):
    seen = []
    gm.on(wowprobe.Event, seen.append)
    return seen


def logged(events):
    return [event.text for event in events if isinstance(event, Logged)]


def with_rules(book, *rules):
    for on, actions, *more in rules:
        book.add_rule(on=on, actions=actions, **{"zone": "arena", **(more[0] if more else {})})
    return book


async def test_a_rule_fires_once_an_entry_and_the_server_is_not_told(gm, book, events, traffic):
    rules = with_rules(
        book(),
        ("entered_area", ["log in"]),
        ("stayed", [{"log": "stayed"}], {"seconds": 3}),
        ("left_area", "log out"),
    )
    async with run_rules(gm, rules):
        for seconds in (5, 0):
            await gm.walk_to(*INSIDE)
            await gm.stay(seconds)
            await gm.walk_to(*OUTSIDE)
    assert logged(events) == ["in", "stayed", "out", "in", "out"]
    assert "CMSG_AREATRIGGER" not in traffic.names()


@ALL_BUILDS
async def test_two_players_are_each_greeted_by_name(realm, gm, book):
    rules = with_rules(book(), ("entered_area", "say Hail, {mover}!", {"mover": "any player"}))
    async with run_rules(gm, rules), join(realm, "a") as a, join(realm, "b") as b:
        with a.events(Heard, timeout=5) as heard:
            await asyncio.gather(*(bot.walk_to(*INSIDE) for bot in (a, b, gm)))
            await gm.stay(5)
        lines = [line.text async for line in heard]
    assert sorted(lines) == sorted(f"Hail, {bot.me.name}!" for bot in (a, b))


async def test_a_player_who_logs_out_has_left(realm, gm, book, events):
    rules = with_rules(book(), ("left_area", "log {mover} at {x}", {"mover": "ann"}))
    async with run_rules(gm, rules):
        async with join(realm, "a", character="Ann") as ann:
            await ann.walk_to(*INSIDE)
            await gm.stay(1)
        await gm.stay(1)
    assert logged(events) == ["Ann at -8970.0"]


async def test_bots_that_share_a_book_keep_their_own_edges(realm, gm, book):
    rules = with_rules(book(), ("entered_area", "log {bot}"))
    async with join(realm, "a") as other, run_rules(gm, rules), run_rules(other, rules):
        for bot in (gm, other):
            async with bot.expect(Logged) as line:
                await bot.walk_to(*INSIDE)
            assert line.value.text == bot.me.name


async def test_a_zone_without_a_rule_gives_only_events(gm, book, events):
    async with run_rules(gm, book()):
        await gm.walk_to(*INSIDE)
    [entered] = [event.to_json() for event in events if isinstance(event, EnteredArea)]
    assert (entered["area"], entered["mover"]["kind"], entered["map"]) == ("arena", "bot", 0)


async def test_a_moved_zone_is_tested_where_it_now_is(gm, book, events):
    rules = with_rules(book(), ("entered_area", "log in"))
    async with run_rules(gm, rules):
        rules.zones["arena"].move_to(*gm.position.point)
        await gm.stay(0.2)
        assert logged(events) == ["in"]


async def test_a_rule_whose_zone_is_deleted_warns_once(gm, book, events, caplog):
    rules = with_rules(book(), ("left_area", "log out"))
    async with run_rules(gm, rules) as running:
        await gm.walk_to(*INSIDE)
        del rules.zones["arena"]
        await gm.stay(1)
        rules.zones.add(wowprobe.CircleZone("other", 0, (0, 0, 0), 1))
        await gm.walk_to(*OUTSIDE)
    assert caplog.text.count("was deleted") == 1
    assert not [event for event in events if isinstance(event, Logged | LeftArea)]
    assert "is deleted" in running.explain()[0].message


@pytest.mark.parametrize(
    ("trigger", "start", "goal"),
    [(542, "8780 970 30 1", (8799, 970, 30)), (90002, "-8905 -200 82 0", (-8895, -200, 82))],
)
async def test_a_rule_on_a_portal_fires_however_short_the_visit(gm, events, trigger, start, goal):
    rules = wowprobe.RuleBook()
    for on in ("entered_area", "left_area"):
        rules.add_rule(on=on, trigger=trigger, actions=f"log {on} {{area}}")
    await gm.command(f".go xyz {start}")
    async with run_rules(gm, rules):
        assert isinstance(await gm.walk_to(*goal), wowprobe.Teleported)
    assert logged(events) == [f"entered_area trigger {trigger}", f"left_area trigger {trigger}"]


async def test_a_failing_or_slow_action_holds_up_no_other_rule(gm, book, events):
    rules = with_rules(
        book(),
        ("entered_area", ["wait 600", "log never"]),
        ("entered_area", [".nonsense", "log never"]),
        ("entered_area", ["fail Out of camp", "log never"], {"name": "camp"}),
        ("left_area", "log out"),
    )
    with pytest.raises(FailedError, match="Rule 'camp' failed: Out of camp"):
        async with run_rules(gm, rules):
            await gm.walk_to(*INSIDE)
            await gm.walk_to(*OUTSIDE)
    assert logged(events) == ["out"]
    assert [e.action for e in events if isinstance(e, ActionFailed)] == ["command", "wait"]


async def test_a_rules_walk_waits_for_the_walk_that_fired_it(gm, book):
    async with run_rules(gm, with_rules(book(), ("entered_area", {"walk": OUTSIDE}))):
        assert (await gm.walk_to(*INSIDE)).position.point == INSIDE
    assert gm.position.point == OUTSIDE


async def test_runs_are_bounded_and_end_with_the_block(gm, book, events, monkeypatch):
    monkeypatch.setattr(runner, "MAX_RUNS", 2)
    tasks, listeners = asyncio.all_tasks(), len(ticker()._phase_of)
    with pytest.raises(KeyError):
        async with run_rules(gm, with_rules(book(), ("entered_area", "wait 9999"))):
            for goal in [INSIDE, OUTSIDE] * 4:
                await gm.walk_to(*goal)
            assert len(asyncio.all_tasks() - tasks) == 2
            raise KeyError
    assert sum("under way" in e.reason for e in events if isinstance(e, ActionFailed)) == 2
    assert (asyncio.all_tasks() - tasks, len(ticker()._phase_of)) == (set(), listeners)


async def test_chat_that_a_rule_repeats_stays_speech(realm, gm, book, traffic):
    rules = with_rules(book(), ("entered_area", "say {chat}", {"mover": "any player"}))
    async with run_rules(gm, rules), join(realm, "a") as other:
        async with gm.expect(Heard, where=lambda line: line.kind == "say"):
            await other.say("hello")
        gm._session.emit(Heard("say", ".gm on {bot}", other.me.name, other.me.guid))
        await other.walk_to(*INSIDE)
        await gm.stay(1)
    assert [line.text for line in traffic.sent("CMSG_MESSAGECHAT")] == ["..gm on {bot}"]
    assert not gm.me.is_gm


async def test_a_zone_of_a_file_follows_a_player(realm, gm, book, events):
    rules = book('[[zones]]\nname = "aura"\nshape = "sphere"\nfollow = "Ann"\nradius = 3')
    with_rules(rules, ("entered_area", "log near", {"zone": "aura"}))
    await gm.walk_to(*INSIDE)
    async with run_rules(gm, rules), join(realm, "a", character="Ann") as ann:
        await gm.stay(1)
        assert logged(events) == []
        await ann.walk_to(*INSIDE)
        await gm.stay(1)
    assert logged(events) == ["near"]


BOX = '[[zones]]\nname = "box"\nshape = "box"\nlength = 4\nwidth = 4\n'
HERE = f"{BOX}map = 0\ncenter = [-8970, -132, 0]\n"


@pytest.mark.parametrize(
    ("zone", "keys", "stages", "text"),
    [
        (f"{HERE}max_z = 60", {}, 1, "23.5 yd above it"),
        (f"{BOX}map = 0\ncenter = [-8980, -132, 0]", {}, 1, ": 8.0 yd outside it"),
        (f"{BOX}map = 1\ncenter = [-8970, -132, 0]", {}, 1, "on map 0, and box is on map 1"),
        (f"{BOX}follow = 'Hogger'", {}, 1, "'Hogger' was not in sight"),
        (f"{HERE}max_z = 60", {"mover": "Ann"}, 1, "No mover in sight was 'Ann'"),
        (HERE, {"mover": "any player"}, 2, "but the rule's mover is any player"),
        (HERE, {"on": "left_area"}, 2, "never left"),
        (HERE, {"on": "stayed", "seconds": 9}, 2, "s of the 9"),
        (HERE, {"actions": ".nonsense"}, 3, "no such command"),
        (HERE, {}, 4, "It fired once"),
    ],
)
async def test_explain_names_the_stage_at_which_a_rule_stopped(
    gm, book, events, zone, keys, stages, text
):
    rules = book(zone)
    rules.add_rule(**{"on": "entered_area", "zone": "box", "actions": "log in", **keys})
    async with run_rules(gm, rules, explain=True):
        await gm.walk_to(*INSIDE)
    report = events[-1]
    passed = [report.check_ran, report.geometry_matched, report.rule_matched, report.action_ran]
    assert passed == [True] * stages + [False] * (4 - stages)
    assert text in report.message


async def test_a_rule_on_a_creature_knows_it_by_name_or_entry(gm, book, events):
    rules = book()
    for mover in ("marshal sandy", 90001, "any creature"):
        with_rules(rules, ("entered_area", "log {mover}", {"mover": mover}))
    rules.zones["arena"].move_to(-8947, -132)
    async with run_rules(gm, rules):
        await gm.stay(3)
    assert logged(events) == ["Marshal Sandy"] * 3
