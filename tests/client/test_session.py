import asyncio
import json
import re
from dataclasses import replace

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join, player_of
from wowprobe.client.characters import temporary_name
from wowprobe.client.stream import MAX_BACKLOG
from wowprobe.protocol import srp
from wowprobe.sandbox import character_screen


@ALL_BUILDS
async def test_a_new_account_gets_a_character_and_its_state(realm):
    events = []
    async with join(realm, on_event=events.append) as bot:
        me = bot.me
        assert (me.level, me.health, me.max_health, me.speeds["run"]) == (1, 60, 60, 7.0)
        assert (me.race, me.class_, me.is_alive, me.is_gm) == ("human", "warrior", True, False)
    seen = [e.to_json() for e in events if not (isinstance(e, wowprobe.Heard) or e.chatty)]
    place = {"map": 0, "x": -8949.95, "y": -132.493, "z": 83.531}
    assert seen == [
        {"event": "logged_in", "character": me.name, "level": 1, **place},
        {"event": "logged_out"},
    ]


@ALL_BUILDS
async def test_characters_are_created_listed_and_deleted(realm, build):
    async with wowprobe.character_screen(realm.address, "a", "SANDBOX", build=build) as screen:
        made = await screen.create("Tala", race="Night Elf", class_="druid", gender="female")
        assert (made.race, made.class_, made.gender) == ("night elf", "druid", "female")
        with pytest.raises(wowprobe.ActionError, match="the name is taken"):
            await screen.create("tala")
        assert await screen.list() == [made]
        await screen.delete("TALA")
        assert await screen.list() == []


async def test_a_list_that_lags_behind_a_change_is_waited_for(realm, monkeypatch):
    shown, usual = [], character_screen.HANDLERS["CMSG_CHAR_ENUM"]

    def lagging(connection, account, request):
        usual(connection, replace(account, characters=list(shown)), request)
        realm.loop.call_later(1, shown.__setitem__, slice(None), list(account.characters))

    monkeypatch.setitem(character_screen.HANDLERS, "CMSG_CHAR_ENUM", lagging)
    async with wowprobe.character_screen(realm.address, "a", realm.password) as screen:
        assert (await screen.create("Tala")).name == "Tala"
        await screen.delete("Tala")
        assert await screen.list() == []


@pytest.mark.parametrize("build", [12340])
async def test_no_four_lists_are_asked_for_within_a_second(realm, traffic):
    async with join(realm, record=traffic) as bot:
        await bot.logout()
        await asyncio.gather(*(bot.characters.list() for _ in range(10)))
    times = traffic.times("CMSG_CHAR_ENUM")
    assert min(later - earlier for earlier, later in zip(times, times[3:], strict=False)) > 1


async def test_a_character_is_chosen_by_name_or_by_description(realm):
    async with join(realm, character="Anna"), join(realm, "other"):
        pass
    async with join(realm, race="orc") as orc:
        assert (orc.me.team, orc.position.map) == ("horde", 1)
    async with join(realm, race="orc") as again:
        assert again.me.guid == orc.me.guid
    with pytest.raises(wowprobe.InputError, match="gm has several characters: Anna"):
        await join(realm).__aenter__()
    with pytest.raises(wowprobe.InputError, match="Did you mean 'Anna'"):
        await join(realm, character="Annna").__aenter__()
    with pytest.raises(wowprobe.InputError, match="no draenei race"):
        await join(realm, race="draenei").__aenter__()


async def test_leaving_does_not_wait_out_an_ordinary_logout(realm, clock):
    async with join(realm, "player") as bot:
        start = clock.time()
    assert clock.time() - start < 1
    assert not bot.online
    assert len(asyncio.all_tasks()) == 1


async def test_a_full_logout_leads_back_to_the_character_screen(realm, clock):
    async with join(realm, "player") as bot:
        start = clock.time()
        await bot.logout()
        assert clock.time() - start > 20
        assert [character.name for character in await bot.characters.list()] == [bot.me.name]
        with pytest.raises(wowprobe.ActionError, match="logged out"):
            await bot.walk_to(0, 0, 0)


async def test_ten_idle_minutes_have_no_two_pings_under_27_s_apart(realm, traffic):
    async with join(realm, "player", record=traffic) as bot:
        await bot.stay(600)
        assert bot.online
        assert bot.latency is not None
    times = traffic.times("CMSG_PING")
    assert len(times) >= 19
    assert min(b - a for a, b in zip(times, times[1:], strict=False)) >= 27  # noqa: RUF007


async def test_a_link_that_answers_no_ping_is_dead(realm, gm):
    player_of(realm, gm).connection.data_received = lambda data: None
    with pytest.raises(wowprobe.DisconnectedError, match="not answered a ping"):
        await gm.stay(100)


@pytest.mark.parametrize("build", [8606, 12340])
async def test_time_sync_is_answered_with_its_counter(realm, gm, traffic):
    player_of(realm, gm).send("SMSG_TIME_SYNC_REQ", counter=7)
    await gm.barrier()
    assert [answer.counter for answer in traffic.sent("CMSG_TIME_SYNC_RESP")] == [0, 7]


async def test_a_second_login_ends_the_first_and_its_waits(realm, gm):
    feed = gm.events()
    walk = asyncio.create_task(gm.walk_to(0, 0, 0))
    async with join(realm):
        with pytest.raises(wowprobe.DisconnectedError, match="second login"):
            await walk
    assert isinstance(await anext(feed), wowprobe.Disconnected)
    with pytest.raises(wowprobe.DisconnectedError):
        await anext(feed)


async def test_unknown_and_malformed_messages_are_skipped(realm, gm, caplog):
    connection = player_of(realm, gm).connection
    with gm.messages() as raw:
        connection.write(0x7777, b"new")
        connection.write(0x0A9, b"\xff\xff\xff\xff\0\0")
        first = await anext(raw)
    assert (first.name, first.body, first.fields) == ("UNKNOWN_0x7777", b"new", None)
    assert await gm.command(".gm") == ["GM mode is OFF"]
    assert "Cannot read SMSG_UPDATE_OBJECT" in caplog.text


async def test_a_message_without_a_layout_is_awaited_by_name_or_number(realm, gm):
    with gm.messages("SMSG_GMTICKET_GETTICKET", 0x7777, timeout=1) as raw:
        for opcode in (0x212, 0x206, 0x7777):
            player_of(realm, gm).connection.write(opcode, b"\x0a")
        came = [await anext(raw), await anext(raw)]
    assert [(message.name, message.body, message.fields) for message in came] == [
        ("SMSG_GMTICKET_GETTICKET", b"\x0a", None),
        ("UNKNOWN_0x7777", b"\x0a", None),
    ]


async def test_a_message_without_a_layout_is_sent_by_name(gm, traffic):
    gm.send_raw("CMSG_GMTICKET_GETTICKET", b"\x01")
    assert traffic[-1][1:] == ("c2s", "CMSG_GMTICKET_GETTICKET", b"\x01")


async def test_raw_messages_go_both_ways(gm):
    with gm.messages("SMSG_PONG", timeout=1) as pongs:
        gm.send("CMSG_PING", sequence=77)
        gm.send_raw(0x1DC, b"\x4e" + bytes(7))
        assert [(await anext(pongs)).fields.sequence for _ in range(2)] == [77, 78]
    with pytest.raises(wowprobe.UnsupportedError, match="CMSG_TIME_SYNC_RESP for build 5875"):
        gm.send("CMSG_TIME_SYNC_RESP")
    with pytest.raises(wowprobe.InputError, match="needs the field 'sequence'"):
        gm.send("CMSG_PING")


async def test_a_missed_expectation_says_what_came_instead(gm):
    with pytest.raises(wowprobe.DeadlineError, match=r"2 s for Teleported.*LevelChanged\(level=2"):
        async with gm.expect(wowprobe.Teleported, timeout=2):
            await gm.command(".levelup")


async def test_an_expectation_holds_the_first_event_that_fits(gm):
    async with gm.expect(wowprobe.LevelChanged, where=lambda event: event.level > 2) as seen:
        for _ in range(3):
            await gm.command("levelup")
    assert seen.value.level == 3


async def test_an_iterator_ends_with_the_logout(realm):
    async with join(realm) as bot:
        feed = bot.events()
        await bot.command(".levelup")
    assert [event.event async for event in feed] == ["level_changed", "logged_out"]


async def test_an_unread_iterator_keeps_only_the_latest(realm, gm):
    feed = gm.events(wowprobe.Heard)
    for number in range(MAX_BACKLOG + 5):
        player_of(realm, gm).tell(str(number))
    await gm.barrier()
    assert (feed.dropped, (await anext(feed)).text) == (5, "5")


@pytest.mark.logs_exception
async def test_a_failing_callback_does_not_end_the_session(gm, caplog):
    gm.on(wowprobe.LevelChanged, lambda event: 1 / 0)
    await gm.command(".levelup")
    assert gm.me.level == 2
    assert "ZeroDivisionError" in caplog.text


async def test_without_data_there_is_one_warning_and_no_portal(realm, caplog, traffic):
    async with join(realm, "a", data=None), join(realm, data=None, record=traffic) as bot:
        await bot.command(".go xyz 8786 969 30 1")
        assert isinstance(await bot.walk_to(8799, 969, 30), wowprobe.Arrived)
    assert caplog.text.count("portals will not fire") == 1
    assert not traffic.sent("CMSG_AREATRIGGER")


@ALL_BUILDS
async def test_a_recording_has_the_usual_layout_and_no_secret(realm, tmp_path, monkeypatch):
    proofs, prove = [], srp.prove
    monkeypatch.setattr(srp, "prove", lambda *given: proofs.append(prove(*given)) or proofs[-1])
    path = tmp_path / "new folder" / "run.jsonl"
    async with join(realm, record=path) as bot:
        with pytest.raises(wowprobe.ActionError) as refused:
            await bot.command(".acc password hunter2 hunter3")
    text = path.read_text()
    about, *lines = map(json.loads, text.splitlines())
    assert (about["format"], about["build"]) == (1, realm.build.number)
    keys = ["t_ms", "conn", "dir", "opcode", "name", "wire_header_hex", "body_hex"]
    assert all(list(line) in (keys, [*keys, "actions"]) for line in lines)
    assert lines[-1]["name"] == "SMSG_LOGOUT_COMPLETE"
    assert lines[-1]["wire_header_hex"] == "00024d00"
    proof = proofs[-1]
    for secret in (proof.session_key, proof.client_proof, proof.server_proof, b"hunter"):
        assert secret.hex() not in text
    assert realm.password not in text
    assert "hunter" not in str(refused.value)


async def test_a_logout_ends_iterators_and_a_walk(gm):
    async def names():
        return [event.event async for event in gm.events(wowprobe.Heard, timeout=5)]

    listening, walk = asyncio.create_task(names()), asyncio.create_task(gm.walk_to(0, 0, 0))
    await gm.stay(1)
    await gm.logout()
    assert await listening == []
    with pytest.raises(wowprobe.ActionError, match="logged out"):
        await walk


async def test_leaving_a_loop_ends_its_iterator(realm, gm):
    before = dict(gm._session.listeners)
    player_of(realm, gm).tell("Hello")
    async for _ in gm.events():
        break
    assert gm._session.listeners == before


async def test_each_subscription_is_stopped_by_itself(gm):
    levels = []
    note = lambda event: levels.append(event.level)  # noqa: E731
    stop, _ = gm.on(wowprobe.LevelChanged, note), gm.on(wowprobe.LevelChanged, note)
    stop()
    stop()
    await gm.command(".levelup")
    assert levels == [2]


async def test_events_and_raw_messages_can_be_expected_together(gm):
    async with gm.expect(wowprobe.Teleported, wowprobe.RawMessage) as came:
        gm.send("CMSG_PING", sequence=1)
    assert came.value.name == "SMSG_PONG"


async def test_a_wrong_kind_of_argument_is_an_input_error(gm):
    for call in (lambda: gm.expect("teleported"), lambda: gm.on(wowprobe.Heard, gm.say), gm.expect):
        with pytest.raises(wowprobe.InputError):
            call()
    with pytest.raises(wowprobe.InputError):
        await gm.walk_to("1", "2", "3")
    with pytest.raises(wowprobe.InputError):
        await wowprobe.list_realms(("127.0.0.1", 3724), "a", "b")


def test_a_probe_character_has_a_valid_name_that_spells_no_word():
    names = [temporary_name(f"probe{number}") for number in range(500)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"Probe(?:([^aeiouy])(?!\1)){7}", name) for name in names)


async def test_a_character_that_a_probe_left_behind_is_passed_over(realm):
    async with join(realm, character=temporary_name("gm")) as leftover:
        pass
    for _ in range(2):
        async with join(realm) as bot:
            assert bot.me.name != leftover.me.name
