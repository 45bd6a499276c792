"""No wait ends early, and no trigger goes early, on a server whose queues lag or stall."""

import pytest

import wowprobe
from tests.support.script import WOLF, packed, text, u8, u32, u64
from tests.support.staging import intercept
from wowprobe import Position, Teleported
from wowprobe.client.controls import Controls
from wowprobe.sandbox import dispatch

PORTAL, TRIGGER = 542, "CMSG_AREATRIGGER"
OUTSIDE, INSIDE = Position(1, 8786, 969.787, 30.2409), Position(1, 8795, 969.787, 30.2409)


@pytest.fixture
def controls(gm):
    return Controls(gm)


@pytest.fixture
def arrivals(realm, monkeypatch):
    """For each trigger that the server reads: whether it has the bot inside. It answers none."""
    inside = []

    def note(player, sent, usual):
        inside.append(realm.triggers.get(sent.trigger).contains(*player.position.point))

    intercept(monkeypatch, TRIGGER, note)
    return inside


@pytest.fixture
async def at_portal(gm, controls):
    await controls.gm.go(OUTSIDE)
    controls.send_triggers("halt first")


@pytest.fixture
async def slow_movement(realm, controls, script, monkeypatch):
    """The movement queue is read two seconds after the others."""
    assert await controls.gm.ask_core() == "vmangos"
    usual = dispatch.enqueue

    def enqueue(player, message, body):
        if message.name in dispatch._MOVEMENT:
            realm.loop.call_later(2, usual, player, message, body)
        else:
            usual(player, message, body)

    monkeypatch.setattr(dispatch, "enqueue", enqueue)


async def step_north(bot):
    x, y, z = bot.position.point
    await Controls(bot).walk([(x + 3, y, z)])
    return pytest.approx(x + 3)


async def test_a_wait_covers_what_the_server_leaves_to_the_end_of_its_tick(
    realm, gm, controls, script
):
    late = realm.settings.tick / 2
    script.answer(TRIGGER, lambda: realm.loop.call_later(late, script.player.teleport, OUTSIDE))
    gm.send(TRIGGER, trigger=PORTAL)
    await controls.read()
    assert gm.position.map == OUTSIDE.map


async def test_a_wait_covers_the_teleports_that_its_acknowledgements_set_off(
    gm, controls, script, monkeypatch
):
    places = [Position(0, x, 0, 0) for x in (4, 3, 2, 1)]

    def move_on(player, ack, usual):
        usual()
        if places:
            player.teleport(places.pop())

    intercept(monkeypatch, "MSG_MOVE_TELEPORT_ACK", move_on)
    script.player.teleport(places.pop())
    await controls.read()
    assert (gm.position.x, script.player.position.x) == (4, 4)


async def test_only_the_bot_s_own_name_ends_a_wait_that_met_a_transfer(
    realm, controls, script, monkeypatch
):
    answered = []

    def other_first(player, query, usual):
        script.write("SMSG_NAME_QUERY_RESPONSE", u64(777), text("Other", ""), u32(1, 0, 1))
        realm.loop.call_later(2, lambda: answered.append(usual()))

    intercept(monkeypatch, "CMSG_NAME_QUERY", other_first)
    script.answer("CMSG_PLAYED_TIME", lambda: script.player.teleport(OUTSIDE))
    await controls.round_trip()
    assert answered


@pytest.mark.parametrize("fighting", [False, True])
async def test_a_wait_covers_a_movement_queue_that_lags(
    gm, controls, script, slow_movement, monkeypatch, fighting
):
    def end_a_fight(player, request, usual):
        script.write("SMSG_ATTACKSTOP", packed(player.guid), packed(WOLF), u32(0))
        usual()

    if fighting:
        intercept(monkeypatch, "CMSG_PLAYED_TIME", end_a_fight)
    goal = await step_north(gm)
    await controls.read()
    assert script.player.position.x == goal


async def test_a_request_does_not_overtake_the_walk_before_it(gm, script, slow_movement):
    asked_from = []
    script.answer("CMSG_ATTACKSTOP", lambda: asked_from.append(script.player.position.x))
    goal = await step_north(gm)
    await gm._world.requests.tell("CMSG_ATTACKSTOP")
    assert asked_from == [goal]


async def test_the_reply_to_a_request_that_timed_out_reaches_no_later_one(
    realm, gm, script, monkeypatch
):
    entries, stalled = iter([111, 222]), []

    def listing():
        row = u32(1, next(entries), 0, 0xFFFFFFFF, 25, 0, 1)
        script.write("SMSG_LIST_INVENTORY", u64(WOLF), u8(1), row)

    def recover():
        stall.undo()
        for each in stalled:
            dispatch.enqueue(*each)

    script.answer("CMSG_LIST_INVENTORY", listing)
    with monkeypatch.context() as stall:
        stall.setattr(dispatch, "enqueue", lambda *each: stalled.append(each))
        with pytest.raises(wowprobe.DeadlineError):
            await gm.npcs.wares(WOLF)
        realm.loop.call_later(1, recover)
        assert [ware.entry for ware in await gm.npcs.wares(WOLF)] == [222]


async def test_an_answer_that_waits_for_the_database_is_not_silence(realm, gm, script):
    realm.settings.tick = 0.002
    empty = ("SMSG_LIST_INVENTORY", u64(WOLF), u8(0, 0))
    script.answer("CMSG_LIST_INVENTORY", lambda: realm.loop.call_later(0.9, script.write, *empty))
    assert await gm.npcs.wares(WOLF) == ()


async def test_a_state_that_comes_about_with_no_changed_field_is_an_answer(gm, script, monkeypatch):
    ask, heard = gm._world.requests.ask, []
    gm.on(wowprobe.Heard, heard.append)
    with pytest.raises(wowprobe.IgnoredError):
        await ask("stop", "CMSG_ATTACKSTOP", {}, until=lambda: heard)

    def after_the_last_fields(player, request, usual):
        usual()
        player.send_changes()
        script.write("SMSG_NOTIFICATION", text("Done"))

    intercept(monkeypatch, "CMSG_SET_ACTIONBAR_TOGGLES", after_the_last_fields)
    await ask("stop", "CMSG_ATTACKSTOP", {}, until=lambda: heard)


async def test_halting_first_has_the_server_see_the_bot_inside_before_the_trigger(
    controls, at_portal, arrivals
):
    await controls.walk([INSIDE.point])
    assert arrivals == [True]


async def test_a_trigger_just_after_a_teleport_waits_until_the_server_knows_of_both(
    realm, gm, controls, script, arrivals
):
    realm.settings.tick = 0.8
    async with gm.expect(Teleported):
        script.player.teleport(Position(0, -8900.5, -200, 82))
    await controls.walk([(-8900, -200, 82)])
    assert arrivals == [True]


async def test_a_halted_bot_that_is_moved_within_the_volume_sends_its_trigger_once(
    gm, controls, at_portal, arrivals, monkeypatch
):
    intercept(monkeypatch, "MSG_MOVE_STOP", lambda player, *_: player.teleport(INSIDE))
    assert isinstance(await controls.walk([INSIDE.point]), Teleported)
    await gm.stay(2)
    assert arrivals == [True]


async def test_turning_triggers_off_holds_back_the_one_that_a_halted_bot_has_yet_to_send(
    controls, at_portal, arrivals, monkeypatch
):
    intercept(monkeypatch, "MSG_MOVE_STOP", lambda *given: controls.send_triggers("off"))
    await controls.walk([INSIDE.point])
    await controls.read()
    assert arrivals == []
