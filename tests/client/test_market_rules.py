"""What the excerpts of real servers do not show: silence, bad arguments, and the idle bot."""

import struct

import pytest

from tests.support.realm import ALL_BUILDS
from tests.support.script import WOLF, text, u8, u32, u64
from wowprobe import ActionError, IgnoredError, InputError
from wowprobe.client.world import World
from wowprobe.client.world.on_demand import OnDemand

ITEM = 0x4000000000000063
ON_DEMAND = {name: part for name, part in vars(World).items() if isinstance(part, OnDemand)}


@ALL_BUILDS
async def test_an_idle_bot_has_none_of_the_rare_subjects(gm):
    await gm.stay(60)
    assert "mail" in ON_DEMAND
    assert ON_DEMAND.keys() & vars(gm._world).keys() == set()


async def test_a_subject_that_a_message_wakes_handles_each_message_once(gm, script):
    for _ in range(2):
        assert len(await script.send("SMSG_RECEIVED_MAIL", u32(0))) == 1


@pytest.mark.parametrize("name", ON_DEMAND)
def test_a_subject_handles_all_that_wakes_it(name):
    part = ON_DEMAND[name]
    assert set(part.unasked) <= {message for message, _ in part.kind._handlers}


@ALL_BUILDS
async def test_the_bank_follows_the_bot_s_slots(gm, script):
    item = await script.hold(ITEM, 117, 7)

    def move(source, to):
        fields = script.in_slot(source, 0) | script.in_slot(to, ITEM)
        return lambda: script.change(gm.me.guid, fields)

    with pytest.raises(IgnoredError, match="open the bank: it is not in sight"):
        await gm.bank.deposit(WOLF, item)
    script.answer("CMSG_BANKER_ACTIVATE", ("SMSG_SHOW_BANK", u64(WOLF)))
    script.answer("CMSG_AUTOBANK_ITEM", move(38, 39))
    script.answer("CMSG_AUTOSTORE_BANK_ITEM", move(39, 38))
    await gm.bank.deposit(WOLF, item)
    assert (list(gm.bank), gm.bank.count(117), gm.inventory.find(item)) == ([item], 7, None)
    await gm.bank.withdraw(WOLF, 117)
    assert (list(gm.bank), script.sent("CMSG_AUTOSTORE_BANK_ITEM")) == ([], u8(255, 39))


async def test_a_trade_that_is_unaccepted_as_it_completes_has_completed(gm, script):
    await script.send("SMSG_TRADE_STATUS", u32(2))
    script.answer("CMSG_ACCEPT_TRADE", *(("SMSG_TRADE_STATUS", u32(status)) for status in (7, 8)))
    assert await gm.trade.accept()


async def test_a_roll_that_has_run_out_takes_no_vote(gm, script):
    await script.send("SMSG_LOOT_START_ROLL", u64(WOLF), u32(0, 117, 0, 0, 5000))
    with pytest.raises(ActionError, match="the roll allows pass, need, greed"):
        await gm.rolls.vote("disenchant")
    await gm.stay(6)
    with pytest.raises(ActionError, match="no roll is open"):
        await gm.rolls.vote("need")


async def test_a_change_that_a_guild_s_roster_does_not_show_is_a_failure(gm, script):
    await script.set_own({script.at.guild: 1})
    about = ("SMSG_GUILD_QUERY_RESPONSE", u32(1), text("Guild", *[""] * 10))
    script.answer("CMSG_GUILD_QUERY", about)
    script.answer("CMSG_GUILD_ROSTER", ("SMSG_GUILD_ROSTER", u32(0), text("Old", ""), u32(0)))
    with pytest.raises(IgnoredError, match="the roster does not show it"):
        await gm.guild.set_motd("New")


async def test_a_search_reads_page_after_page(gm, script):
    def page():
        (start,) = struct.unpack_from("<I", script.sent("CMSG_AUCTION_LIST_ITEMS"), 8)
        ids = range(start, min(start + 50, 120))
        rows = b"".join(u32(id) + bytes(60) for id in ids)
        script.write("SMSG_AUCTION_LIST_RESULT", u32(len(ids)), rows, u32(120))

    script.answer("CMSG_AUCTION_LIST_ITEMS", page)
    assert [found.id for found in await gm.auctions.search(WOLF)] == list(range(120))
    assert len(await gm.auctions.search(WOLF, limit=60)) == 60


async def test_bad_arguments_are_refused_before_anything_is_sent(gm, traffic):
    for call, text_ in (
        (lambda: gm.mail.send(WOLF, "Ann", "x" * 65), "at most 64 bytes"),
        (lambda: gm.mail.send(WOLF, "Ann", "Hi", money=-1), "whole number of copper"),
        (lambda: gm.mail.send(WOLF, "Ann", "Hi", cod=5), "has items, and no money"),
        (lambda: gm.auctions.sell(WOLF, 117, bid=10, buyout=5), "from 10 to"),
        (lambda: gm.auctions.sell(WOLF, 117, bid=10, hours=48), "one of 2, 8, 24 hours"),
        (lambda: gm.trade.set_money(1.5), "whole number of copper"),
        (lambda: gm.rolls.vote("gred"), "Did you mean 'greed'"),
        (lambda: gm.battlegrounds.join("warsong"), "warsong gulch"),
        (lambda: gm.guild_bank.look(WOLF, 6), "tabs 0 to 5"),
        (lambda: gm.gm.create_guild('A" .ban'), "letters and spaces"),
    ):
        sent = traffic.names()
        with pytest.raises(InputError, match=text_):
            await call()
        assert traffic.names() == sent
