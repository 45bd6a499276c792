"""Each core's queues, sessions and commands, against what was measured on it."""

import asyncio

import pytest

import wowprobe
from tests.support.realm import join, player_of
from wowprobe import ActionError, Position
from wowprobe.sandbox.world import QUEST
from wowprobe.serverdb.model import ServerTables


def on(*cores):
    return pytest.mark.parametrize("core", cores)


async def seconds_until(bot, name):
    start = asyncio.get_running_loop().time()
    with bot.messages(name, timeout=10) as feed:
        await anext(feed)
    return asyncio.get_running_loop().time() - start


def test_the_core_is_the_given_one_or_that_of_the_tables_or_vmangos():
    tables = ServerTables(core="cmangos")
    assert wowprobe.Sandbox(tables=tables, core="MaNGOS").world.tables.core == "mangos"
    assert wowprobe.Sandbox(tables=tables).core == "cmangos"
    served = wowprobe.Sandbox(build=8606).world.tables
    assert (served.core, served.build.number) == ("vmangos", 8606)


@pytest.mark.parametrize(("name", "why"), [("arcemu", "Unknown core"), ("trinitycore", "12340")])
def test_a_core_that_is_unknown_or_of_another_build_is_bad_input(name, why):
    with pytest.raises(wowprobe.InputError, match=why):
        wowprobe.Sandbox(core=name)


@pytest.mark.parametrize(
    ("core", "field_tick", "answer", "fields"),
    [
        ("cmangos", None, 0.05, 0.4),
        ("azerothcore", None, 0.002, 0.01),
        ("trinitycore", 3, 0.002, 3),
        ("vmangos", 3, 0.1, 3),
    ],
)
async def test_changed_fields_come_later_than_an_answer(realm, blind, field_tick, answer, fields):
    await blind.stay(2)
    realm.settings.field_tick = field_tick
    blind.send("CMSG_SET_ACTIONBAR_TOGGLES", bars=1)
    blind.send("CMSG_PLAYED_TIME")
    assert await seconds_until(blind, "SMSG_PLAYED_TIME") == pytest.approx(answer, rel=0.1)
    assert await seconds_until(blind, "SMSG_UPDATE_OBJECT") == pytest.approx(fields, rel=0.1)


@on("vmangos", "cmangos")
async def test_an_idle_realm_has_no_tick(realm, blind, monkeypatch):
    await blind.stay(2)
    ticks = []
    monkeypatch.setattr(player_of(realm, blind), "send_changes", lambda: ticks.append(1))
    await blind.stay(5)
    assert ticks == []


async def test_vmangos_may_read_its_queues_in_any_order(blind):
    await blind.barrier()
    answers = ["SMSG_RAID_INSTANCE_INFO", "SMSG_PLAYED_TIME", "SMSG_ATTACKSTOP"]
    with blind.messages(*answers, timeout=1) as feed:
        blind.send("CMSG_ATTACKSWING", guid=1)
        blind.send("CMSG_PLAYED_TIME")
        blind.send("CMSG_REQUEST_RAID_INFO")
        assert [(await anext(feed)).name for _ in answers] == answers


@on("cmangos", "trinitycore")
async def test_a_request_that_meets_a_far_teleport_is_dropped(realm, blind):
    await blind.barrier()
    with blind.messages("SMSG_RAID_INSTANCE_INFO") as feed:
        blind.send("CMSG_REQUEST_RAID_INFO")
        async with blind.expect(wowprobe.Teleported):
            player_of(realm, blind).teleport(Position(1, 0, 0, 0))
        await blind.barrier()
    assert [message async for message in feed] == []


@pytest.mark.parametrize(
    ("core", "asks", "seconds"),
    [
        ("trinitycore", False, 1),
        ("azerothcore", False, 0.3),
        ("trinitycore", True, 0),
        ("cmangos", True, 1.2),
    ],
)
async def test_objects_come_late_after_a_near_teleport(realm, blind, asks, seconds):
    start = blind.position
    await blind.command(".go xyz 0 0 0")
    await blind.stay(2)
    async with blind.expect(wowprobe.Teleported):
        player_of(realm, blind).teleport(start)
    if asks:
        blind.send("CMSG_FAR_SIGHT")
    assert await seconds_until(blind, "SMSG_UPDATE_OBJECT") == pytest.approx(seconds, abs=0.06)


@pytest.mark.parametrize(
    ("core", "message", "most"),
    [
        ("azerothcore", "CMSG_CHAR_ENUM", 3),
        ("trinitycore", "CMSG_CHAR_ENUM", 3),
        ("trinitycore", "CMSG_PLAYED_TIME", 100),
    ],
)
async def test_one_message_too_many_in_a_second_is_a_kick(blind, message, most):
    await blind.stay(2)
    for _ in range(most):
        blind.send(message)
    await blind.stay(0.5)
    blind.send(message)
    with pytest.raises(wowprobe.DisconnectedError):
        await blind.stay(0.1)


@on("azerothcore")
async def test_a_dropped_character_stays_a_minute_and_is_taken_over_as_it_is(realm):
    async def drop(bot):
        player = player_of(realm, bot)
        player.connection._transport.abort()
        with pytest.raises(wowprobe.DisconnectedError):
            await bot.stay(1)
        return player

    async with join(realm) as bot:
        player = await drop(bot)
    await asyncio.sleep(50)
    async with join(realm) as bot:
        await bot.stay(20)
        assert await drop(bot) is player
    async with wowprobe.character_screen(
        realm.address, "gm", realm.password, build=12340, timeout=5
    ) as screen:
        with pytest.raises(wowprobe.WowprobeError):
            await screen.delete(player.character.name)
    assert (len(realm.characters), len(realm.players)) == (1, 1)
    await asyncio.sleep(60)
    assert realm.players == {}


@on("mangos")
async def test_mangos_zero_does_not_verify_the_world(gm, traffic):
    assert "SMSG_LOGIN_VERIFY_WORLD" not in [name for _, _, name, _ in traffic]
    assert gm.position.map == 0


@pytest.mark.parametrize(
    ("core", "banner", "unknown", "syntax"),
    [
        ("vmangos", "Core revision: ", "There is no such command", "Incorrect syntax."),
        ("cmangos", "CMaNGOS/", "There is no such command", "Syntax: .go xyz"),
        ("mangos", "2201075", "There is no such command", "Syntax: .go xyz"),
        ("trinitycore", "TrinityCore rev. ", "Command 'fly' does not exist", "Syntax: .go xyz"),
        ("azerothcore", "AzerothCore rev. ", "Command 'fly' does not exist", "Syntax: .go xyz"),
    ],
)
async def test_commands_have_the_cores_wording_and_their_effect(gm, banner, unknown, syntax):
    assert (await gm.command(".server info"))[0].startswith(banner)
    with pytest.raises(ActionError, match=unknown):
        await gm.command(".fly")
    with pytest.raises(ActionError, match=syntax):
        await gm.command(".go xyz north")
    assert await gm.command(".levelup 4", ".additem 25 2", ".aura 99") == []
    await gm.command(".modify money 7", f".quest add {QUEST}", f".quest complete {QUEST}")
    assert (gm.me.level, gm.me.money, gm.quests.log[QUEST].complete) == (5, 7, True)
    assert [aura.spell for aura in gm.me.auras] == [99]


@on("cmangos", "trinitycore", "azerothcore")
async def test_dying_needs_a_selection(blind):
    with pytest.raises(ActionError, match="You should select"):
        await blind.command(".die")
    blind.send("CMSG_SET_SELECTION", guid=blind.me.guid)
    await blind.command(".die")
    assert not blind.me.is_alive


@pytest.mark.parametrize(
    ("core", "answer"),
    [
        ("vmangos", "not available to you"),
        ("cmangos", "There is no such command"),
        ("azerothcore", "Command 'gps' does not exist"),
        ("trinitycore", "took the line for speech"),
    ],
)
async def test_an_ordinary_account_is_refused_in_the_cores_way(realm, answer):
    async with join(realm, "player", core=realm.core) as bot:
        with pytest.raises(ActionError, match=answer):
            await bot.command(".gps")


@on("trinitycore")
async def test_a_gm_takes_no_whispers_until_it_says_so(realm, blind):
    async with join(realm, "player", core=realm.core) as other:
        await blind.command(".whispers off")
        with pytest.raises(ActionError, match="online"):
            await other.chat.whisper(blind.me.name, "Hello")
        await blind.command(".whispers on")
        async with blind.expect(wowprobe.Heard, where=lambda line: line.text == "Hello"):
            await other.chat.whisper(blind.me.name, "Hello")


@on("azerothcore")
async def test_a_raid_needs_all_at_level_ten(realm, gm):
    async with join(realm, "other") as other:
        await gm.command(".levelup 9")
        await gm.group.invite(other.me.name)
        await other.group.accept()
        with pytest.raises(ActionError, match="level is too low"):
            await gm.group.make_raid()
        await other.command(".levelup 9")
        await gm.group.make_raid()


@on("trinitycore")
async def test_an_invitation_does_not_cross_instances(realm, gm):
    async with join(realm, "other") as other:
        for bot in (gm, other):
            await bot.command(".gm on", ".go xyz 0 0 0 36")
        with pytest.raises(ActionError, match="not in this instance"):
            await gm.group.invite(other.me.name)
