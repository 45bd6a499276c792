"""A wait ends on the server's own order, however quick its round trips and slow its fields."""

import asyncio

import pytest

import wowprobe
from tests.support.cores import ALL_CORES, on_cores
from tests.support.realm import join, player_of
from tests.support.script import WOLF, u8, u32, u64
from wowprobe.client.temporary import Access, temporary_bot
from wowprobe.client.world.movement.checker import Checker
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.rules import quests
from wowprobe.sandbox.world import ALLIANCE_START, QUEST


def listing(guid, entry):
    """A vendor's list of one ware, in 5875."""
    return ("SMSG_LIST_INVENTORY", u64(guid), u8(1), u32(1, entry, 0, 0xFFFFFFFF, 25, 0, 1))


@ALL_CORES
@pytest.mark.parametrize("given", [True, False], ids=["given", "unknown"])
async def test_the_state_shows_a_command_though_fields_lag_far_behind(realm, core, given):
    realm.settings.tick, realm.settings.field_tick = 0.002, 0.7
    async with join(realm, core=core if given else None) as bot:
        await bot.objects.target(bot.me.guid)
        for n in range(1, 7):
            await bot.command(".modify money 7")
            assert bot.me.money == 7 * n
            await bot.command(".levelup 1", ".additem 117")
            assert (bot.me.level, bot.inventory.count(117)) == (1 + n, n)
            await bot.command(f".quest {'add' if n % 2 else 'remove'} {QUEST}")
            assert (QUEST in bot.quests.log) == bool(n % 2)


@ALL_CORES
@pytest.mark.parametrize("given", [True, False], ids=["given", "unknown"])
async def test_after_a_teleport_the_objects_around_have_come(realm, core, given):
    realm.settings.tick = 0.01
    async with join(realm, core=core if given else None) as bot:
        for away in ("-9400 -132 83 0", "8786 967 30 1") * 3:
            await bot.command(f".go xyz {away}")
            assert bot.objects.nearest("creature") is None
            await bot.command(".go xyz {} {} {} 0".format(*ALLIANCE_START.point))
            assert bot.objects.nearest("creature") is not None


async def test_the_action_bars_that_a_character_shows_stay_as_they_were(realm, gm):
    gm.send("CMSG_SET_ACTIONBAR_TOGGLES", bars=0b0101)
    await gm.stay(1)
    for _ in range(20):
        await gm.barrier()
        assert player_of(realm, gm).character.action_bars & 0xF == 0b0101


async def test_many_barriers_at_once_all_end(gm):
    assert await asyncio.gather(*(gm.barrier() for _ in range(40))) == [None] * 40


async def test_a_barrier_s_own_timeout_covers_all_its_steps(realm, gm):
    realm.settings.tick = 1
    with pytest.raises(wowprobe.DeadlineError, match="Waited 1.5 s"):
        await gm.barrier(timeout=1.5)


@on_cores("azerothcore")
async def test_an_answer_that_comes_late_is_not_silence(realm, gm, script):
    realm.settings.tick = 0.002
    late = ("SMSG_LIST_INVENTORY", u64(WOLF), u8(1), u32(1, 117, 0, 0xFFFFFFFF, 25, 0, 1, 0))
    script.answer("CMSG_LIST_INVENTORY", lambda: realm.loop.call_later(0.05, script.write, *late))
    assert [ware.entry for ware in await gm.npcs.wares(WOLF)] == [117]


async def test_silence_and_a_refusal_are_errors_of_their_own(gm, script):
    script.answer("CMSG_LIST_INVENTORY")
    with pytest.raises(wowprobe.IgnoredError, match="not in sight"):
        await gm.npcs.wares(WOLF)
    script.answer("CMSG_BUY_ITEM", ("SMSG_BUY_FAILED", u64(WOLF), u32(117), u8(2)))
    with pytest.raises(wowprobe.RefusedError) as refusal:
        await gm.npcs.buy(WOLF, wowprobe.Ware(117, None, 25, 1, None, 1))
    assert (refusal.value.code, refusal.value.reason) == (2, "not enough money")
    assert all(issubclass(e, wowprobe.ActionError) for e in (refusal.type, wowprobe.IgnoredError))


@pytest.mark.parametrize("late", [0, 0.5])
async def test_the_reply_to_a_cancelled_request_reaches_no_later_one(
    realm, gm, script, monkeypatch, late
):
    entries, asked = iter([111, 222]), asyncio.Event()

    def answer(player, name, request):
        asked.set()
        realm.loop.call_later(late, script.write, *listing(WOLF, next(entries)))

    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_LIST_INVENTORY", answer)
    first = asyncio.create_task(gm.npcs.wares(WOLF))
    await asked.wait()
    first.cancel()
    assert [ware.entry for ware in await gm.npcs.wares(WOLF)] == [222]


@ALL_CORES
async def test_the_reply_to_a_cancelled_command_reaches_no_later_one(gm, traffic):
    sent = len(traffic.sent("CMSG_MESSAGECHAT"))
    first = asyncio.create_task(gm.command(".gps"))
    while len(traffic.sent("CMSG_MESSAGECHAT")) == sent:
        await asyncio.sleep(0.001)
    first.cancel()
    assert not [line for line in await gm.command(".levelup 1") if "Map" in line]


async def test_a_slow_server_s_quest_is_not_taken_for_one_that_it_lacks(realm, gm):
    realm.settings.tick = 3
    assert (await gm.quests.details(QUEST)).id == QUEST
    with pytest.raises(wowprobe.ActionError, match="no such quest"):
        await gm.quests.details(5)


async def test_a_question_that_a_stalled_server_leaves_open_is_no_answer(gm, script):
    for request in ("CMSG_ITEM_QUERY_SINGLE", "CMSG_PLAYED_TIME"):
        script.answer(request)
    with pytest.raises(wowprobe.DeadlineError):
        await gm.inventory.details(117)


async def test_a_slow_server_is_left_no_character(realm):
    async with temporary_bot(Access(realm.address, realm.password), "gm", data=realm.triggers):
        realm.settings.tick = 4
    assert realm.characters == {}


@on_cores("azerothcore")
async def test_a_dropped_character_that_stays_in_the_world_is_not_used_again(realm, build):
    access = Access(realm.address, realm.password, build)
    async with temporary_bot(access, "gm", data=realm.triggers) as bot:
        await bot.command(".levelup 5")
        bot._session.close(wowprobe.DisconnectedError("Cut."))
    async with wowprobe.character_screen(
        realm.address, "gm", realm.password, build=build
    ) as screen:
        with pytest.raises(wowprobe.IgnoredError, match="still in the world"):
            await screen.delete((await screen.list())[0])
    async with temporary_bot(access, "gm", data=realm.triggers) as bot:
        assert bot.me.level == 1
    assert realm.characters == {}


@pytest.mark.logs_exception
async def test_an_exception_in_a_tick_ends_the_walk(gm, monkeypatch):
    x, y, z = gm.position.point
    with monkeypatch.context() as broken:
        broken.setattr(Checker, "advance", lambda *arguments: 1 / 0)
        with pytest.raises(wowprobe.WowprobeError, match="ZeroDivisionError"):
            await gm.walk_to(x + 10, y, z)
    assert isinstance(await gm.walk_to(x, y, z), wowprobe.Arrived)


@ALL_CORES
@pytest.mark.parametrize(
    "command", [".nosuch", ".gm maybe", ".go xyz 1 1 1 9999", ".additem 0", ".quest add 5"]
)
async def test_a_command_that_fails_raises_in_each_core_s_words(realm, core, command):
    async with join(realm, core=core) as bot:
        with pytest.raises(wowprobe.RefusedError):
            await bot.command(command)


@ALL_CORES
async def test_each_core_is_known_by_its_answer(gm, core):
    assert await gm._world.commands.ask_core() == core


@on_cores("trinitycore")
async def test_a_whisper_reaches_a_gm_and_nobody_hears_how(realm, gm):
    heard = []
    gm.on(wowprobe.Heard, heard.append)
    async with join(realm, "player", on_event=heard.append) as player:
        await player.chat.whisper(gm.me.name, "Help")
        await gm.barrier()
    lines = [(e.kind, e.text) for e in heard if isinstance(e, wowprobe.Heard)]
    assert ("whisper", "Help") in lines
    assert not [text for _, text in lines if "whispers" in text.lower()]


@on_cores("mangos")
async def test_a_login_that_names_no_map_is_on_the_map_of_the_character_list(realm):
    async with join(realm, race="orc") as bot:
        assert bot.position.map == 1


@on_cores("mangos")
async def test_a_warden_that_no_setting_stops_is_left_unanswered_and_blamed_for_a_kick(realm):
    realm.settings.warden = True
    with pytest.raises(wowprobe.WardenError, match="Warden.EnforcementMode = 0"):
        async with join(realm, core="mangos") as bot:
            await bot.barrier()
            player_of(realm, bot).connection.close()
            await bot.stay(1)


@pytest.mark.parametrize(("core", "build"), [("cmangos", 8606)])
async def test_the_advice_on_warden_is_the_core_s_own(realm):
    realm.settings.warden = True
    with pytest.raises(wowprobe.WardenError, match=r"set Enable = 0 in anticheat.conf"):
        async with join(realm, core="cmangos"):
            pass


async def test_a_quest_that_accepts_itself_when_it_is_shown_counts_as_accepted(gm, monkeypatch):
    usual = dispatch.HANDLERS["CMSG_QUESTGIVER_HELLO"]

    def show_and_add(player, name, request):
        usual(player, name, request)
        quests.add(player, QUEST)

    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_QUESTGIVER_HELLO", show_and_add)
    giver = await gm.objects.find("creature", role="quest giver")
    await gm.npcs.gossip(giver)
    assert QUEST in gm.quests.log
    assert (await gm.quests.accept(giver, QUEST)).id == QUEST
    with pytest.raises(wowprobe.ActionError, match="in the log already"):
        await gm.quests.accept(giver, QUEST)
