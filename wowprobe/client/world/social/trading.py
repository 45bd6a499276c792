"""Trading with another player."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Fields, Reply, cannot, refused
from wowprobe.client.world.arguments import check_money
from wowprobe.client.world.character.bags import ItemLike, is_item
from wowprobe.client.world.character.stacks import Stack
from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import RefusedError
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import trade as wire

if TYPE_CHECKING:
    from wowprobe.client.world import World

_STATUS = "SMSG_TRADE_STATUS"
_STEPS = (wire.REQUESTED, wire.OPENED, wire.ACCEPTED, wire.UNACCEPTED, wire.COMPLETED)
_SECOND_THOUGHTS = 1.0
"""Seconds. vmangos takes back an acceptance that comes in the same second as a change."""


@dataclass(frozen=True, slots=True)
class Offer:
    """One side of the window."""

    items: tuple[Stack, ...] = ()
    money: int = 0
    accepted: bool = False


@dataclass(frozen=True)
class TradeRequested(Event):
    by: Guid


@dataclass(frozen=True)
class TradeChanged(Event):
    """The window has opened, or the other player has changed or accepted the offer."""

    theirs: Offer


@dataclass(frozen=True)
class TradeEnded(Event):
    completed: bool
    reason: str | None


class Trading(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.partner: Guid | None = None
        """From the request until the trade ends."""
        self.is_open = False
        self.mine = Offer()
        self.theirs = Offer()
        self._shown: dict[int, Item] = {}

    async def request(self, player: Target) -> None:
        """Returns once the request is out. The window opens when the other calls `begin`."""
        guid = Guid(guid_of(player))
        doing = f"trade with {self._world.objects.get(guid) or repr(guid)}"
        await self._world.barrier.read()
        if self.partner is not None:
            raise cannot(doing, "the bot is trading already")
        self.partner = guid
        await self._ask(doing, "CMSG_INITIATE_TRADE", {"guid": guid}, silence=None)

    async def begin(self) -> None:
        """Answer a TradeRequested by opening the window."""
        doing, silence = "begin a trade", "nobody has asked for one"
        await self._ask(doing, "CMSG_BEGIN_TRADE", {}, wire.OPENED, silence=silence)

    async def put(self, item: ItemLike) -> None:
        """Offer a whole stack. By entry or name, it is the first that is not offered yet."""
        inventory = self._world.inventory
        first = await inventory.get(item)
        doing = f"offer {first}"
        await self._check_open(doing)
        spare = [it for it in inventory if is_item(it, item) and it not in self._shown.values()]
        free = [slot for slot in range(wire.SLOTS) if slot not in self._shown]
        if not (spare and free):
            raise cannot(doing, "the window is full" if spare else "it is offered already")
        bag, slot = inventory.place_of(spare[0])
        fields = {"trade_slot": free[0], "bag": bag, "slot": slot}
        await self._ask(doing, "CMSG_SET_TRADE_ITEM", fields, wire.UNACCEPTED)
        self._show({**self._shown, free[0]: spare[0]})

    async def take_back(self, item: ItemLike) -> None:
        doing = f"take {await self._world.inventory.get(item)} back"
        await self._check_open(doing)
        slots = [slot for slot, shown in self._shown.items() if is_item(shown, item)]
        if not slots:
            raise cannot(doing, "it is not offered")
        await self._ask(doing, "CMSG_CLEAR_TRADE_ITEM", {"trade_slot": slots[0]}, wire.UNACCEPTED)
        self._show({slot: shown for slot, shown in self._shown.items() if slot != slots[0]})

    async def set_money(self, copper: int) -> None:
        check_money(copper)
        doing = f"offer {copper} copper"
        await self._check_open(doing)
        if copper != self.mine.money:
            request, silence = "CMSG_SET_TRADE_GOLD", "not enough money"
            await self._ask(doing, request, {"money": copper}, wire.UNACCEPTED, silence=silence)
            if self.is_open:
                self.mine = replace(self.mine, money=copper)

    async def accept(self) -> bool:
        """Says whether that completed the trade, as it does if the other has accepted."""
        doing, notices, statuses = "accept the trade", [], []
        await self._check_open(doing)
        seen = self.theirs.items, self.theirs.money
        noting = {
            "SMSG_NOTIFICATION": lambda notice: notices.append(notice.text),
            _STATUS: lambda said: statuses.append(said.status),
        }
        with self._world.requests.watching(doing, noting, {}):
            for pause in (0.0, _SECOND_THOUGHTS):
                await self._session.sleep(pause)
                await self._check_open(doing)
                if seen != (self.theirs.items, self.theirs.money):
                    raise refused(doing, reasons.Reason("the other has changed the offer"))
                self.mine = replace(self.mine, accepted=True)
                ends = wire.COMPLETED, wire.UNACCEPTED
                reply = await self._ask(doing, "CMSG_ACCEPT_TRADE", {}, *ends, silence=None)
                if wire.COMPLETED in statuses:  # TrinityCore may say UNACCEPTED just before
                    return True
                if not reply.name:
                    return False
                if notices:
                    break
        why = notices[-1].rstrip(".") if notices else "the server took the acceptance back"
        raise refused(doing, reasons.Reason(why))

    async def cancel(self) -> None:
        """Close the window, or turn a request down."""
        await self._world.requests.tell("CMSG_CANCEL_TRADE")
        self._end(reasons.TRADE.text(self._session.build, wire.CANCELLED))

    async def _check_open(self, doing: str) -> None:
        await self._world.barrier.read()  # what the other has done may be on its way
        if not self.is_open:
            raise cannot(doing, "no trade is open")

    async def _ask(
        self, doing: str, request: str, fields: Fields, *statuses: int, silence: str | None = ""
    ) -> Reply:
        was_open = self.is_open
        try:
            return await self._world.requests.ask(
                doing,
                request,
                fields,
                {_STATUS: lambda said: said.status in statuses},
                refusals={_STATUS: self._refusal},
                silence=silence,
            )
        except RefusedError:
            if was_open:  # the game closes its window at a refusal, but a server keeps the trade
                await self.cancel()
            raise

    def _refusal(self, said: Any) -> reasons.Reason | None:
        if said.inventory_reason:
            return reasons.INVENTORY.of(self._session.build, said.inventory_reason)
        return None if said.status in _STEPS else reasons.TRADE.of(self._session.build, said.status)

    def _show(self, items: dict[int, Item]) -> None:
        if self.is_open:
            self._shown = dict(sorted(items.items()))
            stacks = tuple(Stack(item.entry, item.count) for item in self._shown.values())
            self.mine = replace(self.mine, items=stacks)

    def _change(self, theirs: Offer) -> None:
        if theirs != self.theirs:
            self.theirs = theirs
            self._session.emit(TradeChanged(theirs))

    def _end(self, reason: str | None) -> None:
        if self.partner is not None:
            self.partner, self.is_open, self._shown = None, False, {}
            self.mine = self.theirs = Offer()
            self._session.emit(TradeEnded(reason is None, reason))

    @handles(_STATUS)
    def _on_status(self, said: Any) -> None:
        if said.status == wire.REQUESTED:
            self.partner = Guid(said.guid)
            self._session.emit(TradeRequested(self.partner))
        elif said.status == wire.OPENED:
            self.partner, self.is_open = self.partner or Guid(0), True
            self._session.emit(TradeChanged(self.theirs))
        elif said.status == wire.ACCEPTED:
            self._change(replace(self.theirs, accepted=True))
        elif said.status == wire.UNACCEPTED:
            self.mine = replace(self.mine, accepted=False)
            self._change(replace(self.theirs, accepted=False))
        else:
            if said.status == wire.CLOSED:  # as in `_ask`, though the other's action caused it
                self._session.send("CMSG_CANCEL_TRADE")
            reason = self._refusal(said)
            self._end(reason.text if reason else None)

    @handles("SMSG_TRADE_STATUS_EXTENDED")
    def _on_offer(self, offer: Any) -> None:
        if offer.is_theirs and self.is_open:
            rows = [row for row in offer.slots[: wire.SLOTS] if row.entry]
            items = tuple(Stack(row.entry, row.count) for row in rows)
            self._change(replace(self.theirs, items=items, money=offer.money))
