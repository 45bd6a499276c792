"""When an action returns, the state shows it: on a real server of any core."""

import asyncio

import pytest

import wowprobe
from tests.support.live import BUILD, CORE, GM, LIVE, PASSWORD, SERVER, data, login, newcomer
from wowprobe.client.temporary import Access, temporary_bot

pytestmark = LIVE

WATER, VENDOR = 159, 152
START, AWAY, ABROAD = "-8949.95 -132.49 83.53 0", "-9400 -132 83.5 0", "8786 967 30.2 1"


@pytest.fixture(params=[None, CORE], ids=["core-unknown", "core-given"])
async def bot(request):
    async with newcomer(f"{GM}11", core=request.param) as bot:
        yield bot


async def test_two_hundred_commands_in_a_row_are_never_stale(bot):
    me, stale = bot.me, []
    await bot.objects.target(me.guid)
    water = bot.inventory.count(WATER)
    for n in range(1, 41):
        quest, switch = "add" if n % 2 else "remove", "on" if n % 2 else "off"
        for command, shown, expected in (
            (".modify money 7", lambda: me.money, 7 * n),
            (".levelup 1", lambda: me.level, 1 + n),
            (f".additem {WATER}", lambda: bot.inventory.count(WATER), water + n),
            (f".gm {switch}", lambda: me.is_gm, bool(n % 2)),
            (f".quest {quest} 62", lambda: 62 in bot.quests.log, bool(n % 2)),
        ):
            await bot.command(command)
            if shown() != expected:
                stale.append((n, command))
    assert stale == []


async def test_after_a_teleport_the_objects_around_have_come(bot):
    missing = []
    for turn, away in enumerate([AWAY, ABROAD] * 6):
        await bot.command(f".go xyz {away}")
        await bot.command(f".go xyz {START}")
        if bot.objects.nearest("creature", entry=VENDOR) is None:
            missing.append(turn)
    assert missing == []


async def test_the_server_says_which_core_it_is(bot):
    assert await bot._world.commands.ask_core() == CORE


@pytest.mark.parametrize(
    "command",
    [
        ".nosuchcommand",
        ".gm maybe",
        ".go xyz 1 1 1 99999",
        ".additem 9999999",
        ".quest add 9999999",
    ],
)
async def test_a_command_that_fails_raises(bot, command):
    with pytest.raises(wowprobe.RefusedError):
        await bot.command(command)


async def test_the_reply_to_a_cancelled_command_reaches_no_later_one(bot):
    for _ in range(10):
        first = asyncio.create_task(bot.command(".gps"))
        await asyncio.sleep(0)
        first.cancel()
        assert not [line for line in await bot.command(".server info") if "Orientation" in line]


async def test_a_refusal_has_its_code_and_silence_is_told_from_it(bot):
    vendor = await bot.objects.find("creature", entry=VENDOR)
    await bot.objects.walk_to(vendor)
    with pytest.raises(wowprobe.RefusedError, match="not enough money") as refusal:
        await bot.npcs.buy(vendor, (await bot.npcs.wares(vendor))[0])
    assert refusal.value.code == 2
    with pytest.raises(wowprobe.IgnoredError, match="no invitation"):
        await bot.group.accept()


async def test_a_gm_hears_a_whisper(bot):
    async with (
        login(f"{GM}12") as other,
        bot.expect(wowprobe.Heard, where=lambda line: line.kind == "whisper"),
    ):
        await other.chat.whisper(bot.me.name, "Psst")


async def test_a_character_that_was_dropped_is_not_used_again():
    access = Access(SERVER, PASSWORD, BUILD.number)
    async with temporary_bot(access, f"{GM}13", data=data()) as bot:
        await bot.command(".levelup 5")
        bot._session.close(wowprobe.DisconnectedError("Cut."))
    async with temporary_bot(access, f"{GM}13", data=data()) as bot:
        assert bot.me.level == 1
    async with wowprobe.character_screen(SERVER, f"{GM}13", PASSWORD, build=BUILD.number) as screen:
        assert bot.me.name not in [character.name for character in await screen.list()]
