import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join
from wowprobe import Heard


@ALL_BUILDS
@pytest.mark.parametrize("race", ["human", "orc"])
async def test_bots_hear_each_other_by_name(realm, race):
    async with join(realm, "a", race=race) as a, join(realm, "b", race=race) as b:
        with b.events(Heard, timeout=5) as heard:
            await a.say("Grüß dich")
            await a.chat.yell("Over here")
            await a.chat.whisper(b.me.name, "psst")
            lines = [await anext(heard) for _ in range(3)]
    assert [(line.kind, line.text) for line in lines] == [
        ("say", "Grüß dich"),
        ("yell", "Over here"),
        ("whisper", "psst"),
    ]
    assert {line.sender for line in lines} == {a.me.name}


@ALL_BUILDS
async def test_a_command_returns_its_reply_once_it_has_taken_effect(gm):
    assert await gm.command(".gm on", "levelup 4") == ["GM mode is ON"]
    assert (gm.me.is_gm, gm.me.level) == (True, 5)


async def test_a_refused_command_is_an_error(realm):
    async with join(realm, "player") as bot:
        with pytest.raises(
            wowprobe.ActionError, match="refused .gm: This command is not available"
        ):
            await bot.command(".gm on")


@pytest.mark.parametrize(
    ("text", "spoken"),
    [(".gm on", "..gm on"), ("!gm on", "!!gm on"), ("...", "..."), ("a\n.gm on", "a\\n.gm on")],
)
async def test_speech_never_becomes_a_command(gm, text, spoken):
    async with gm.expect(Heard) as heard:
        await gm.say(text)
    await gm.barrier()
    assert (heard.value.text, gm.me.is_gm) == (spoken, False)


async def test_a_whisper_to_nobody_gives_the_reason(gm):
    with pytest.raises(wowprobe.ActionError, match="No player named Nobody"):
        await gm.chat.whisper("Nobody", "hello")


async def test_a_line_that_a_server_would_drop_is_refused(gm):
    await gm.say("x" * 255)
    with pytest.raises(wowprobe.InputError, match="at most 255 bytes"):
        await gm.say("é" * 128)
