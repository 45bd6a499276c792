"""Rolls, trade, mail, auctions, guilds and queues, on what each real core has said."""

import pytest

import wowprobe
from tests.support.market import BAND, CLOTH, ESCORT
from tests.support.scenes import EACH_CORE, staged
from wowprobe import ActionError, AuctionChanged, Offer, RefusedError, RollEnded, Stack

pytestmark = EACH_CORE


@pytest.fixture
def stage(realm, core, monkeypatch):
    return lambda name: staged(realm, core, name, monkeypatch)


async def test_need_beats_greed(stage):
    async with stage("roll") as (bot, scene):
        await scene.play()
        other = bot.group.members[1].name
        assert [(roll.entry, roll.seconds) for roll in bot.rolls.open] == [(BAND, 60)]
        await bot.rolls.vote("greed")
        (ended,) = scene.events(RollEnded)
        assert (ended.entry, ended.winner, ended.vote, bot.rolls.open) == (BAND, other, "need", ())
        votes = [(v.player, v.vote, v.number) for v in scene.events(wowprobe.RollVoted)]
        assert votes[:2] == [(bot.me.name, "greed", None), (other, "need", None)]
        assert (other, "need", ended.number) in votes[2:]


async def test_what_all_pass_on_becomes_free(stage):
    async with stage("pass") as (bot, scene):
        await scene.play()
        assert [drop.is_free for drop in bot.loot.window.drops] == [False]
        await bot.rolls.vote("pass", BAND)
        assert [vote.vote for vote in scene.events(wowprobe.RollVoted)] == ["pass", "pass"]
        assert scene.events(RollEnded) == [RollEnded(BAND, None, "pass", None)]
        assert [drop.is_free for drop in bot.loot.window.drops] == [True]


async def test_a_master_looter_gives_a_drop_away(stage):
    async with stage("master") as (bot, scene):
        await scene.play()
        (other,) = set(bot.loot.candidates) - {bot.me.guid}
        await bot.loot.give(*bot.loot.window.drops, other)
        assert bot.loot.window.drops == ()


async def test_sharing_tells_who_got_the_offer_or_why_not(stage):
    async with stage("share") as (bot, scene):
        await scene.play()
        quest = scene.first("CMSG_PUSHQUESTTOPARTY").quest
        await scene.set_own({scene.at.quests[0]: quest, scene.at.quests[1]: quest + 1})
        other = bot.group.members[1].name
        with pytest.raises(ActionError, match="not sharable"):
            await bot.quests.share(quest + 1)
        with pytest.raises(RefusedError, match=f"{other} does not meet its requirements"):
            await bot.quests.share(quest)
        assert await bot.quests.share(quest) == (other,)
        with pytest.raises(RefusedError, match=f"{other} is busy"):
            await bot.quests.share(quest)


async def test_a_member_s_escort_is_joined(stage):
    async with stage("join") as (bot, scene):
        await scene.play()
        (offer,) = scene.events(wowprobe.QuestOffered)
        taken = {scene.at.quests[0]: ESCORT}
        scene.answer("CMSG_QUEST_CONFIRM_ACCEPT", lambda: scene.change(bot.me.guid, taken))
        assert (await bot.quests.accept(offer.giver, offer.quest)).id == ESCORT


async def test_a_trade_shows_the_other_s_offer_and_completes(stage):
    async with stage("trade") as (bot, scene):
        await scene.play()
        assert scene.events(wowprobe.TradeRequested) == [wowprobe.TradeRequested(bot.trade.partner)]
        await bot.trade.begin()
        await bot.trade.set_money(70)
        assert (bot.trade.mine, bot.trade.theirs) == (Offer(money=70), Offer((Stack(CLOTH, 5),)))
        assert await bot.trade.accept()
        assert scene.events(wowprobe.TradeEnded) == [wowprobe.TradeEnded(True, None)]
        assert (bot.trade.is_open, bot.trade.theirs) == (False, Offer())


async def test_a_letter_is_read_and_emptied(stage):
    async with stage("letter") as (bot, scene):
        await scene.play()
        assert len(scene.events(wowprobe.MailReceived)) == 1
        mailbox = await scene.create(scene.first("CMSG_GET_MAIL_LIST").mailbox, 5, {}, bot.position)
        (letter,) = await bot.mail.inbox(mailbox)
        assert (letter.kind, letter.subject, letter.text) == ("player", "Für dich", "Text")
        assert (letter.money, letter.cod, letter.items) == (500, 0, (Stack(CLOTH, 3),))
        assert (letter.sender[:4], letter.is_read) == ("Live", False)
        await bot.mail.mark_read(letter)
        await bot.mail.take(letter)
        await bot.mail.delete(letter)


async def test_a_letter_is_refused_and_sent(stage):
    async with stage("send") as (bot, scene):
        mailbox = scene.first("CMSG_SEND_MAIL").mailbox
        with pytest.raises(RefusedError, match="no such player"):
            await bot.mail.send(mailbox, "Nobodyatall", "Hello")
        del scene.lines[:2]
        sent = scene.first("CMSG_SEND_MAIL")
        item = await scene.hold(sent.get("item") or sent.attachments[0].item, BAND)
        await bot.mail.send(mailbox, sent.to, "Pay", items=[item], cod=200)


async def test_a_bank_s_slot_costs_money(stage):
    async with stage("bank") as (bot, scene):
        with pytest.raises(RefusedError, match="not enough money"):
            await bot.bank.buy_bag_slot(scene.first("CMSG_BANKER_ACTIVATE").guid)


async def test_an_auction_is_found_bid_on_and_won(stage):
    async with stage("bidder") as (bot, scene):
        npc, id = (bid := scene.first("CMSG_AUCTION_PLACE_BID")).guid, bid.auction
        await scene.set_own({scene.at.money: 1000})
        alive = {scene.at.health: 1, scene.at.npc_flags: scene.at.npc_roles["auctioneer"]}
        await scene.create(npc, 3, alive, bot.position)
        (auction,) = [found for found in await bot.auctions.search(npc, "cloth") if found.id == id]
        assert (auction.entry, auction.count, auction.bidder) == (CLOTH, 4, None)
        assert (auction.bid, auction.next_bid, auction.buyout) == (0, 100, 900)
        with pytest.raises(ActionError, match="too low"):
            await bot.auctions.bid(npc, auction, 50)
        await bot.auctions.bid(npc, auction)
        (auction,) = await bot.auctions.bidding(npc)
        assert (auction.bid, auction.next_bid, auction.bidder) == (100, 105, bot.me.guid)
        await bot.auctions.buy_out(npc, auction)
        assert scene.events(AuctionChanged) == [AuctionChanged(id, CLOTH, "won")]


async def test_an_auction_is_put_up_and_sold(stage):
    async with stage("seller") as (bot, scene):
        sale = scene.first("CMSG_AUCTION_SELL_ITEM")
        item = await scene.hold(sale.item, CLOTH, 4)
        id = await bot.auctions.sell(sale.guid, item, bid=100, buyout=900)
        assert [auction.id for auction in await bot.auctions.selling(sale.guid)] == [id]
        assert scene.events(AuctionChanged)[-1] == AuctionChanged(id, CLOTH, "sold")


async def test_a_guild_s_roster_and_news_are_read(stage):
    async with stage("guild") as (bot, scene):
        await scene.set_own({scene.at.guild: scene.first("CMSG_GUILD_QUERY").guild})
        await scene.play()
        roster = await bot.guild.roster()
        leader, member = sorted(roster.members.values(), key=lambda member: member.rank)
        assert (roster.motd, member.rank, member.note, member.online) == ("Mine", 3, "New", True)
        assert roster.ranks[3] == wowprobe.GuildRank("Member", {"listen", "speak", "set motd"})
        news = {news.what: news for news in scene.events(wowprobe.GuildChanged)}
        assert (news["promoted"].player, news["promoted"].text) == (member.name, "Member")
        assert (news["kicked"].player, news["kicked"].by) == (member.name, leader.name)


async def test_a_charter_is_signed(stage):
    async with stage("charter") as (bot, scene):
        with pytest.raises(ActionError, match="none has been offered"):
            await bot.guild.sign_charter()
        await scene.play()
        assert len(scene.events(wowprobe.CharterOffered)) == 1
        await bot.guild.sign_charter()


async def test_a_guild_s_bank_is_looked_into(stage, build):
    if build == 5875:
        async with stage("bank") as (bot, _):
            with pytest.raises(wowprobe.UnsupportedError, match="build 5875"):
                await bot.guild_bank.look(1)
        return
    async with stage("vault") as (bot, scene):
        seen = await bot.guild_bank.look(scene.first("CMSG_GUILD_BANKER_ACTIVATE").vault)
        assert seen == wowprobe.Vault(300, 1, (Stack(CLOTH, 6),))


async def test_a_battle_is_queued_for(stage):
    async with stage("battle") as (bot, scene):
        name = await bot.battlegrounds.join(scene.first("CMSG_BATTLEMASTER_HELLO").guid)
        assert bot.battlegrounds.queues == {name: "invited"} == {"warsong gulch": "invited"}
        await scene.play_all()
        states = [change.state for change in scene.events(wowprobe.BattlegroundChanged)]
        assert (states, bot.battlegrounds.queues) == (["queued", "invited", "inside", "left"], {})
