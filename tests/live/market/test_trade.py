"""Trade, mail, the bank and auctions. Mail needs `MailDeliveryDelay = 0`."""

import pytest

import wowprobe
from tests.support.live import BRIEF
from tests.support.market import BAND, CLOTH, KEEPSAKE, SACK, SQUARE
from wowprobe import ActionError, AuctionChanged, Offer, RefusedError, Stack, TradeEnded

pytestmark = BRIEF


async def bound_item(bot):
    """What a GM command gives is bound only once it has been moved."""
    await bot.inventory.move(await bot.gm.add_item(KEEPSAKE), 15)
    return KEEPSAKE


async def open_trade(ann, bob):
    async with bob.expect(wowprobe.TradeRequested) as asked:
        await ann.trade.request(bob.me.guid)
    assert asked.value.by == ann.me.guid
    await bob.trade.begin()


async def test_items_are_traded_for_money(ann, bob):
    await ann.gm.add_item(CLOTH, 5)
    await ann.gm.add_item(BAND)
    await bob.gm.set_money(100)
    await open_trade(ann, bob)
    await ann.trade.put(BAND)
    await ann.trade.put("Test Cloth")
    await ann.trade.take_back(BAND)
    await bob.trade.set_money(70)
    assert bob.trade.theirs == Offer((Stack(CLOTH, 5),))
    assert not await bob.trade.accept()
    async with bob.expect(TradeEnded) as ended:
        assert await ann.trade.accept()
    await bob.barrier()
    assert ended.value.completed
    assert (ann.me.money, bob.me.money) == (70, 30)
    assert (bob.inventory.count(CLOTH), ann.inventory.count(BAND)) == (5, 1)


async def test_a_trade_is_cancelled_and_refused(ann, bob):
    await open_trade(ann, bob)
    async with ann.expect(TradeEnded) as ended:
        await bob.trade.cancel()
    assert ended.value == TradeEnded(False, "it was cancelled")
    await bound_item(ann)
    await open_trade(ann, bob)
    with pytest.raises(RefusedError):
        await ann.trade.put(KEEPSAKE)
    await bob.gm.go_to(SQUARE.moved(y=40))
    with pytest.raises(RefusedError, match="out of range"):
        await ann.trade.request(bob.me.guid)
    assert (ann.trade.partner, ann.inventory.count(KEEPSAKE)) == (None, 1)


async def test_a_letter_carries_money_and_an_item(ann, bob, mailbox):
    await ann.gm.set_money(1000)
    await ann.gm.add_item(CLOTH, 3)
    async with bob.expect(wowprobe.MailReceived):
        await ann.mail.send(mailbox, bob.me.name, "Für dich", "Text", items=[CLOTH], money=500)
    (letter,) = await bob.mail.inbox(mailbox)
    assert (letter.sender, letter.subject, letter.text) == (ann.me.name, "Für dich", "Text")
    assert (letter.money, letter.items, letter.is_read) == (500, (Stack(CLOTH, 3),), False)
    await bob.mail.mark_read(letter)
    await bob.mail.take(letter)
    assert (bob.me.money, bob.inventory.count(CLOTH), ann.me.money) == (500, 3, 470)
    (letter,) = await bob.mail.inbox(mailbox)
    assert (letter.money, letter.items, letter.is_read) == (0, (), True)
    await bob.mail.delete(letter)
    assert await bob.mail.inbox(mailbox) == ()


async def test_cash_on_delivery_is_refused_returned_and_paid(ann, bob, mailbox):
    await ann.gm.set_money(60)
    await ann.gm.add_item(BAND)
    with pytest.raises(RefusedError, match="no such player"):
        await ann.mail.send(mailbox, "Nobodyatall", "Hello")
    await ann.mail.send(mailbox, bob.me.name, "Pay", items=[BAND], cod=200)
    (letter,) = await bob.mail.inbox(mailbox)
    with pytest.raises(RefusedError, match="not enough money"):
        await bob.mail.take(letter)
    await bob.mail.send_back(letter)
    (letter,) = await ann.mail.inbox(mailbox)
    assert (letter.is_returned, letter.cod) == (True, 0)
    await ann.mail.take(letter)
    await ann.mail.send(mailbox, bob.me.name, "Pay", items=[BAND], cod=200)
    await bob.gm.set_money(200)
    await bob.mail.take(*await bob.mail.inbox(mailbox))
    assert (bob.me.money, bob.inventory.count(BAND)) == (0, 1)
    assert (await ann.mail.inbox(mailbox))[0].money == 200
    await ann.gm.go_to(SQUARE.moved(y=40))
    with pytest.raises(ActionError, match="out of range"):
        await ann.mail.inbox(mailbox)


async def test_the_bank_keeps_items_and_bags(ann, clerk):
    bank = ann.bank
    await ann.gm.add_item(CLOTH, 7)
    await bank.deposit(clerk, CLOTH)
    assert (bank.count(CLOTH), ann.inventory.count(CLOTH)) == (7, 0)
    await bank.withdraw(clerk, "Test Cloth")
    assert (bank.count(CLOTH), ann.inventory.count(CLOTH)) == (0, 7)
    with pytest.raises(RefusedError, match="not enough money"):
        await bank.buy_bag_slot(clerk)
    await ann.gm.set_money(5000)
    assert await bank.buy_bag_slot(clerk) == 5000 - ann.me.money > 0
    await bank.add_bag(clerk, await ann.gm.add_item(SACK))
    assert [bag.entry for bag in bank.bags] == [SACK]
    await ann.gm.go_to(SQUARE.moved(y=40))
    with pytest.raises(ActionError, match="out of range"):
        await bank.deposit(clerk, CLOTH)


async def test_an_auction_is_bid_on_and_bought_out(ann, bob, clerk, mailbox):
    await ann.gm.set_money(10_000)
    await bob.gm.set_money(1000)
    await ann.gm.add_item(CLOTH, 4)
    id = await ann.auctions.sell(clerk, CLOTH, bid=100, buyout=900)
    assert [auction.id for auction in await ann.auctions.selling(clerk)] == [id]
    (auction,) = [found for found in await bob.auctions.search(clerk, "cloth") if found.id == id]
    assert (auction.entry, auction.count, auction.seller) == (CLOTH, 4, ann.me.guid)
    assert (auction.bid, auction.next_bid, auction.buyout) == (0, 100, 900)
    assert auction.seconds_left == pytest.approx(24 * 3600, abs=120)
    assert await bob.auctions.search(clerk, "no such thing") == ()
    with pytest.raises(ActionError, match="too low"):
        await bob.auctions.bid(clerk, auction, 50)
    await bob.auctions.bid(clerk, auction)
    (auction,) = await bob.auctions.bidding(clerk)
    assert (auction.bid, auction.next_bid, auction.bidder) == (100, 105, bob.me.guid)
    async with (
        ann.expect(AuctionChanged, where=lambda news: news.what == "sold"),
        bob.expect(AuctionChanged) as won,
    ):
        await bob.auctions.buy_out(clerk, auction)
    assert (won.value, bob.me.money) == (AuctionChanged(id, CLOTH, "won"), 100)
    (letter,) = await bob.mail.inbox(mailbox)
    assert (letter.kind, letter.items) == ("auction house", (Stack(CLOTH, 4),))


async def test_a_cancelled_auction_comes_back_by_mail(ann, clerk, mailbox):
    await ann.gm.add_item(BAND)
    await ann.gm.set_money(10_000)
    with pytest.raises(RefusedError):
        await ann.auctions.sell(clerk, await bound_item(ann), bid=1)
    await ann.auctions.cancel(clerk, await ann.auctions.sell(clerk, BAND, bid=1))
    assert await ann.auctions.selling(clerk) == ()
    await ann.mail.take(*await ann.mail.inbox(mailbox))
    assert ann.inventory.count(BAND) == 1


async def test_a_bidder_who_is_outbid_gets_the_money_back(ann, bob, cat, clerk, mailbox):
    for bot in (ann, bob, cat):
        await bot.gm.set_money(1000)
    id = await ann.auctions.sell(clerk, await ann.gm.add_item(BAND), bid=100)
    (auction,) = await ann.auctions.selling(clerk)
    await bob.auctions.bid(clerk, auction)
    async with bob.expect(AuctionChanged) as news:
        await cat.auctions.bid(clerk, auction, 200)
    assert news.value == AuctionChanged(id, BAND, "outbid")
    assert [letter.money for letter in await bob.mail.inbox(mailbox)] == [100]
    await ann.auctions.cancel(clerk, id)
