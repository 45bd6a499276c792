"""The auction house."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Fields, always, cannot
from wowprobe.client.world.arguments import check_count, check_money, check_text
from wowprobe.client.world.character.bags import ItemLike
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import auctions as wire

_RESULT = "SMSG_AUCTION_COMMAND_RESULT"
_MOST_LISTED = 10_000
_LONGEST_NAME = 63


@dataclass(frozen=True, slots=True)
class Auction:
    """As it was when it was listed. Prices are in copper."""

    id: int
    entry: int
    count: int
    seller: Guid
    bidder: Guid | None
    bid: int
    """The highest so far; 0 for none."""
    next_bid: int
    """The least that the server would take."""
    buyout: int | None
    seconds_left: float

    @classmethod
    def read(cls, row: Any) -> "Auction":
        return cls(
            id=row.id,
            entry=row.entry,
            count=row.count,
            seller=Guid(row.seller),
            bidder=Guid(row.bidder) or None,
            bid=row.bid,
            next_bid=row.bid + row.step if row.bid else row.first_bid,
            buyout=row.buyout or None,
            seconds_left=row.left_ms / 1000,
        )


@dataclass(frozen=True)
class AuctionChanged(Event):
    """News of one that the bot has put up or bid on. Items and money come by mail."""

    auction: int
    entry: int
    what: str
    """To a bidder `won`, `outbid` or `cancelled`; to a seller `bid`, `sold` or `expired`."""


class Auctions(Subject):
    async def search(
        self, auctioneer: Target, name: str = "", *, limit: int = 500
    ) -> tuple[Auction, ...]:
        """The first `limit` auctions of items that have this in their name."""
        check_text(name, _LONGEST_NAME, "A name to search for")
        check_count(limit, _MOST_LISTED)
        request, answer = "CMSG_AUCTION_LIST_ITEMS", "SMSG_AUCTION_LIST_RESULT"
        return await self._list(auctioneer, request, answer, limit, name=name)

    async def selling(self, auctioneer: Target) -> tuple[Auction, ...]:
        """Those that the bot has put up."""
        request, answer = "CMSG_AUCTION_LIST_OWNER_ITEMS", "SMSG_AUCTION_OWNER_LIST_RESULT"
        return await self._list(auctioneer, request, answer)

    async def bidding(self, auctioneer: Target) -> tuple[Auction, ...]:
        """Those in which the bot's bid is the highest."""
        request, answer = "CMSG_AUCTION_LIST_BIDDER_ITEMS", "SMSG_AUCTION_BIDDER_LIST_RESULT"
        return await self._list(auctioneer, request, answer)

    async def sell(
        self,
        auctioneer: Target,
        item: ItemLike,
        *,
        bid: int,
        buyout: int | None = None,
        hours: int = 24,
    ) -> int:
        """Put up a whole stack, paying the deposit. Returns the auction's id."""
        check_money(bid, least=1)
        if buyout is not None:
            check_money(buyout, least=bid)
        if hours not in (allowed := wire.durations(self._session.build)):
            listed = ", ".join(map(str, allowed))
            raise InputError(f"An auction lasts one of {listed} hours, not {hours!r}.")
        item = await self._world.inventory.get(item)
        fields = {"item": item.guid, "count": item.count, "bid": bid, "buyout": buyout or 0}
        fields["minutes"] = hours * 60
        request = "CMSG_AUCTION_SELL_ITEM"
        return await self._ask(f"auction {item}", request, auctioneer, fields, wire.SELL)

    async def bid(self, auctioneer: Target, auction: Auction, copper: int | None = None) -> None:
        """Bid this much, or the least that will do."""
        copper = auction.next_bid if copper is None else copper
        check_money(copper, least=1)
        await self._ask(
            f"bid {copper} copper in auction {auction.id}",
            "CMSG_AUCTION_PLACE_BID",
            auctioneer,
            {"auction": auction.id, "bid": copper},
            wire.BID,
            "not enough money" if copper > self._world.me.money else "the bid is too low",
        )

    async def buy_out(self, auctioneer: Target, auction: Auction) -> None:
        if auction.buyout is None:
            raise cannot(f"buy out auction {auction.id}", "it has no buyout price")
        await self.bid(auctioneer, auction, auction.buyout)

    async def cancel(self, auctioneer: Target, auction: Auction | int) -> None:
        """Take back one of the bot's, also by its id."""
        id = auction.id if isinstance(auction, Auction) else auction
        await self._ask(
            f"cancel auction {id}",
            "CMSG_AUCTION_REMOVE_ITEM",
            auctioneer,
            {"auction": id},
            wire.CANCEL,
            "not enough money for the house's cut of the bid",
        )

    async def _list(
        self, npc: Target, request: str, answer: str, limit: int = _MOST_LISTED, **fields: str
    ) -> tuple[Auction, ...]:
        """Page by page. Some cores answer some of these with the whole list, whatever the page."""
        found: dict[int, Auction] = {}
        while len(found) < limit:
            had = len(found)
            reply = await self._world.requests.ask(
                "list auctions",
                request,
                {"guid": guid_of(npc), "start": had, **fields},
                {answer: always},
                silence=why_silent(self._world, npc, "auctioneer"),
                settles=False,
                scarce=True,
            )
            found |= {row.id: Auction.read(row) for row in reply.fields.auctions}
            if len(found) == had or len(found) >= reply.fields.total:
                break
        return tuple(found.values())[:limit]

    async def _ask(
        self, doing: str, request: str, npc: Target, fields: Fields, action: int, silence: str = ""
    ) -> int:
        away = why_silent(self._world, npc, "auctioneer")

        def refusal(result: Any) -> reasons.Reason | None:
            build, code = self._session.build, result.reason
            if code and away:
                return reasons.Reason(away, code)
            if result.inventory_reason:
                return reasons.INVENTORY.of(build, result.inventory_reason)
            return reasons.AUCTION.of(build, code) if code else None

        reply = await self._world.requests.ask(
            doing,
            request,
            {"guid": guid_of(npc), **fields},
            {_RESULT: lambda result: result.action == action},
            refusals={_RESULT: refusal},
            silence=away or silence,
        )
        return int(reply.fields.auction)

    @handles("SMSG_AUCTION_BIDDER_NOTIFICATION")
    def _on_bidder_news(self, news: Any) -> None:
        self._tell(news, "outbid" if news.bid else "won")

    @handles("SMSG_AUCTION_OWNER_NOTIFICATION")
    def _on_seller_news(self, news: Any) -> None:
        if news.bidder:
            self._tell(news, "bid")
        else:
            self._tell(news, "sold" if news.bid else "expired")

    @handles("SMSG_AUCTION_REMOVED_NOTIFICATION")
    def _on_removed(self, news: Any) -> None:
        self._tell(news, "cancelled")

    def _tell(self, news: Any, what: str) -> None:
        self._session.emit(AuctionChanged(news.auction, news.entry, what))
