"""The character's bank."""

from collections.abc import Iterator
from typing import Any

from wowprobe.client.requests import cannot
from wowprobe.client.world.character.bags import ItemLike, Place, is_item
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.protocol import reasons
from wowprobe.protocol.messages.bank import bank_bag_slots, bank_slots
from wowprobe.protocol.messages.items import OWN_SLOTS


class Bank(Subject):
    """Iterating gives all that is in the bank. The bot knows that anywhere."""

    def __iter__(self) -> Iterator[Item]:
        return iter(self._places().values())

    @property
    def bags(self) -> list[Item | None]:
        """The slots for bags that have been bought."""
        world = self._world
        bought = world.me.fields.get(world.at.bank_bags, 0) >> 16 & 0xFF
        return [world.inventory._own(slot) for slot in bank_bag_slots(self._session.build)[:bought]]

    def count(self, entry: int) -> int:
        return sum(item.count for item in self if item.entry == entry)

    async def deposit(self, banker: Target, item: ItemLike) -> None:
        """Put a whole stack wherever there is room."""
        inventory = self._world.inventory
        item = await inventory.get(item)
        await self._open(banker)
        await inventory._change("deposit", item, "CMSG_AUTOBANK_ITEM")

    async def withdraw(self, banker: Target, item: ItemLike) -> None:
        world = self._world
        await world.names.fetch(kept._key for kept in self)
        found = [(place, kept) for place, kept in self._places().items() if is_item(kept, item)]
        if not found:
            name = f"item {item}" if type(item) is int else item
            raise cannot(f"withdraw {name}", "it is not in the bank")
        (place, kept), *_ = found
        await self._open(banker)
        await world.requests.ask(
            f"withdraw {kept}",
            "CMSG_AUTOSTORE_BANK_ITEM",
            {"bag": place[0], "slot": place[1]},
            until=lambda: self._places().get(place) is not kept,
            refusals=world.inventory.refusals,
        )

    async def buy_bag_slot(self, banker: Target) -> int:
        """Returns the copper spent."""
        me, had, slots = self._world.me, self._world.me.money, len(self.bags)

        def refusal(result: Any) -> reasons.Reason | None:
            return reasons.BANK_SLOT.known(self._session.build, result.reason)

        await self._open(banker)
        await self._world.requests.ask(
            "buy a slot for a bag",
            "CMSG_BUY_BANK_SLOT",
            {"guid": guid_of(banker)},
            until=lambda: len(self.bags) > slots,
            refusals={"SMSG_BUY_BANK_SLOT_RESULT": refusal},
            silence="all have been bought",
        )
        return had - me.money

    async def add_bag(self, banker: Target, bag: ItemLike) -> None:
        """Put a bag in a slot that has been bought, for more room."""
        inventory = self._world.inventory
        bag = await inventory.get(bag)
        if None not in self.bags:
            raise cannot(f"add {bag} to the bank", "it has no free slot for a bag")
        await self._open(banker)
        slot = bank_bag_slots(self._session.build)[self.bags.index(None)]
        await inventory._move("add to the bank", bag, (OWN_SLOTS, slot))

    async def _open(self, banker: Target) -> None:
        """Servers let a player use the bank only near the banker who was last spoken to."""
        guid = guid_of(banker)
        await self._world.requests.ask(
            "open the bank",
            "CMSG_BANKER_ACTIVATE",
            {"guid": guid},
            {"SMSG_SHOW_BANK": lambda shown: shown.guid == guid},
            silence=why_silent(self._world, guid, "banker"),
            settles=False,
        )

    def _places(self) -> dict[Place, Item]:
        inventory, build = self._world.inventory, self._session.build
        places = {(OWN_SLOTS, slot): inventory._own(slot) for slot in bank_slots(build)}
        for slot in bank_bag_slots(build):
            if bag := inventory._own(slot):
                places |= {(slot, index): it for index, it in enumerate(inventory.contents(bag))}
                places[OWN_SLOTS, slot] = bag
        return {place: item for place, item in places.items() if item}
