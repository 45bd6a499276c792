import asyncio

import pytest

import wowprobe
from tests.support.realm import join
from wowprobe import ExpectationError, InputError, expect
from wowprobe.client.pending import never_run


async def later(seconds, action):
    await asyncio.sleep(seconds)  # on the leaping clock
    await action


async def test_an_assertion_waits_for_the_state(gm):
    await asyncio.gather(later(2, gm.gm.set_level(7)), expect(gm).to_have(level=7))
    await expect(gm).to_have(level=lambda level: level > 6, money=0)


async def test_a_failure_says_what_was_awaited_what_was_seen_and_what_came(gm):
    with pytest.raises(ExpectationError) as failure:
        await asyncio.gather(later(1, gm.gm.set_level(3)), expect(gm, timeout=3).to_have(level=7))
    awaited, seen, _, *events = str(failure.value).splitlines()
    assert awaited == f"Expected {gm.me.name} to have level 7 within 3 s."
    assert seen.endswith("s: level 3.")
    assert any("LevelChanged(level=3)" in line for line in events)


async def test_a_recording_has_the_assertions_among_the_scripts_actions(realm):
    lines = []
    async with join(realm, record=lines.append) as bot:
        with pytest.raises(ExpectationError):
            await expect(bot, timeout=0).to_be_dead()
        async with bot.expect_no(wowprobe.Died):
            pass
    for text in (") to be dead", "test_assertions.py:", "ExpectationError: ", "expect_no(Died)"):
        assert text in "".join(lines)


async def test_throughout_fails_on_a_state_that_does_not_last(gm):
    await expect(gm, throughout=1).to_be_alive()
    with pytest.raises(ExpectationError, match="to be alive throughout 3 s"):
        await asyncio.gather(later(1, gm.gm.die()), expect(gm, throughout=3).to_be_alive())


async def test_an_exact_change_does_not_pass_on_its_way_to_another_sum(gm):
    async with expect(gm).to_gain("money", by=5):
        await gm.gm.add_money(5)

    async def twice():
        async with expect(gm, timeout=1).to_gain("money", by=5):
            await gm.gm.add_money(5)
            await gm.gm.add_money(5)

    with pytest.raises(ExpectationError, match="money 15, from 5"):
        await twice()
    with pytest.raises(ExpectationError, match="to lose money"):
        async with expect(gm, timeout=1).to_lose("money"):
            await gm.gm.add_money(5)


async def test_what_is_out_of_sight_passes_only_for_gone(realm, gm):
    async with join(realm, "other") as other:
        seen = await gm.objects.find("player", name=other.me.name)
        with pytest.raises(ExpectationError):
            await expect(seen, timeout=0).to_be_gone()
    await expect(seen).to_be_gone()
    with pytest.raises(ExpectationError, match="out of sight"):
        await expect(seen, timeout=0).not_to_be_in_combat()


async def test_an_absence_counts_from_when_the_server_has_handled_the_block(gm):
    async with gm.expect_no(wowprobe.Died):
        await gm.gm.set_level(2)
    with pytest.raises(ExpectationError, match="Expected no LevelChanged"):
        async with gm.expect_no(wowprobe.LevelChanged, seconds=0):
            gm.send("CMSG_MESSAGECHAT", kind="say", language=7, text=".levelup 1")


async def test_a_broken_or_async_test_shows_nothing(gm):
    with pytest.raises(ZeroDivisionError):
        async with gm.expect_no(wowprobe.Heard, where=lambda line: 1 / 0):
            await gm.say("Hello")
    with pytest.raises(InputError, match="cannot be async"):
        await expect(gm).to_satisfy(gm.me.server_time, "know the time")
    with pytest.raises(InputError, match="takes a function"):
        await expect(gm).to_satisfy(gm.me.is_alive, "live")
    with pytest.raises(InputError, match="level"):
        await expect(gm).to_have(levle=1)


@pytest.mark.parametrize("method", ["expect", "expect_no"])
async def test_an_event_is_not_judged_by_an_async_test(gm, method):
    async def never(line):
        return False

    with pytest.raises(InputError, match="cannot be async"):
        async with getattr(gm, method)(wowprobe.Heard, where=never):
            await gm.say("Hello")


async def test_a_quest_is_not_absent_for_being_given_in_another_form(gm):
    with pytest.raises(InputError, match="A quest is a whole number"):
        await expect(gm).not_to_have_quest("783")


async def test_each_assertion_that_is_written_and_never_run_is_known_by_its_line(gm):
    async with gm.expect(wowprobe.Heard), gm.expect_no(wowprobe.Died):
        await gm.say("Hello")
    await expect(gm).to_be_alive()
    assert never_run(gm._session) == []
    gm.expect(wowprobe.Died)
    gm.expect_no(wowprobe.Heard)
    expect(gm).to_gain("money")
    assert [line.rpartition(":")[0] for line in never_run(gm._session)] == [__file__] * 3


async def test_nothing_is_absent_from_a_session_that_has_ended(gm):
    with pytest.raises(wowprobe.WowprobeError) as failure:
        async with gm.expect_no(wowprobe.Died):
            await gm.logout()
    assert not isinstance(failure.value, ExpectationError)
