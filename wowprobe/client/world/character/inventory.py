"""What the bot does with its items."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Refusals, cannot
from wowprobe.client.world.arguments import check_count, index_of
from wowprobe.client.world.character.bags import BACKPACK, BAGS, EQUIPMENT, Bags, ItemLike, Place
from wowprobe.client.world.character.spells import Aim, Cast
from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.templates import ItemInfo
from wowprobe.client.world.subject import handles
from wowprobe.errors import InputError
from wowprobe.protocol import reasons
from wowprobe.protocol.messages.items import OWN_SLOTS


@dataclass(frozen=True)
class ItemReceived(Event):
    entry: int
    count: int


class Inventory(Bags):
    @property
    def refusals(self) -> Refusals:
        def reason(failure: Any) -> reasons.Reason | None:
            build = self._session.build
            return reasons.INVENTORY.of(build, failure.reason) if failure.reason else None

        return {"SMSG_INVENTORY_CHANGE_FAILURE": reason}

    @property
    def purchase_refusals(self) -> Refusals:
        def reason(table: reasons.Reasons) -> Any:
            return lambda m: table.of(self._session.build, m.rest[-1] if m.rest else m.first)

        return {
            "SMSG_BUY_FAILED": reason(reasons.BUY),
            "SMSG_SELL_ITEM": reason(reasons.SELL),
            **self.refusals,
        }

    async def get(self, wanted: ItemLike) -> Item:
        """As `find`, but this learns the names first, and raises if there is no such item."""
        await self._world.names.fetch(item._key for item in self)
        return self._places()[self.place_of(wanted)]

    async def details(self, item: Item | int) -> ItemInfo:
        """Of an item, or of any entry in the server's tables."""
        entry = item.entry if isinstance(item, Item) else item
        await self._world.names.fetch([("item", entry)])
        info: ItemInfo | None = self._world.names.get(("item", entry))
        if info is None:
            raise cannot(f"look up item {entry}", "the server has no such item")
        return info

    async def equip(self, item: ItemLike, slot: str | None = None) -> str:
        """Wear it in this slot, or in the one that the server picks. Returns the slot."""
        item = await self.get(item)
        if slot is not None:
            await self._move("equip", item, (OWN_SLOTS, index_of(slot, EQUIPMENT, "slot")))
        elif not self._is_worn(item):
            await self._change("equip", item, "CMSG_AUTOEQUIP_ITEM")
        return next(name for name, worn in self.equipment.items() if worn is item)

    async def unequip(self, item: ItemLike) -> None:
        """Put a worn item, or the one in the slot of this name, in a bag that has room."""
        if isinstance(item, str) and (slot := item.strip().lower()) in EQUIPMENT:
            if (worn := self.equipment[slot]) is None:
                raise cannot(f"unequip the {slot}", "the slot is empty")
            item = worn
        else:
            first = await self.get(item)
            like = (i for i in self.equipment.values() if i and i.entry == first.entry)
            item = first if isinstance(item, Item) else next(like, first)
        if not self._is_worn(item):
            raise cannot(f"unequip {item}", "it is not worn")
        bags = {slot: bag for slot in BAGS if (bag := self._own(slot)) and bag is not item}
        roomy = [slot for slot, bag in bags.items() if None in self.contents(bag)]
        to_bag = roomy[0] if roomy and None not in self.backpack else OWN_SLOTS
        await self._change("unequip", item, "CMSG_AUTOSTORE_BAG_ITEM", to_bag=to_bag)

    async def move(
        self, item: ItemLike, slot: int, bag: ItemLike | None = None, *, count: int | None = None
    ) -> None:
        """Move it, or `count` of its stack, to a slot (from 0) of a worn bag or of the backpack.

        What is there already changes places with it, or joins its stack.
        """
        item, size, to = await self.get(item), len(BACKPACK), (OWN_SLOTS, BACKPACK.start + slot)
        if bag is not None:
            bag = await self.get(bag)
            if not (self._is_worn(bag) and bag.size):
                raise cannot(f"move {item}", f"{bag} is not a worn bag")
            size, to = bag.size, (self.place_of(bag)[1], slot)
        if slot not in range(size):
            raise InputError(f"{bag or 'The backpack'} has the slots 0 to {size - 1}, not {slot}.")
        if count is None or count == item.count:
            await self._move("move", item, to)
        else:
            check_count(count, min(item.count, 255))
            await self._change(
                "split", item, "CMSG_SPLIT_ITEM", to_bag=to[0], to_slot=to[1], count=count
            )

    async def use(self, item: ItemLike, target: Aim = None) -> Cast:
        """Cast the item's spell: eat it, drink it, read it."""
        item = await self.get(item)
        info = await self.details(item)
        if info.use_spell is None:
            raise cannot(f"use {item}", "it has no use")
        bag, slot = self.place_of(item)
        fields = {"bag": bag, "slot": slot, "item": item.guid}
        fields |= {"spell": info.use_spell, "spell_index": info._use_index}
        return await self._world.spells._cast(f"use {item}", "CMSG_USE_ITEM", fields, target)

    async def destroy(self, item: ItemLike, count: int | None = None) -> None:
        """Destroy the stack, or `count` of it."""
        item = await self.get(item)
        if count is not None:
            check_count(count, min(item.count, 255))
        await self._change("destroy", item, "CMSG_DESTROYITEM", count=count or 0)

    @property
    def ammo(self) -> int | None:
        """The entry of the arrows or bullets in use."""
        return self._world.me.fields.get(self._world.at.ammo) or None

    async def set_ammo(self, item: ItemLike | None) -> None:
        entry = None if item is None else (await self.get(item)).entry
        if entry != self.ammo:
            await self._world.requests.ask(
                "change the ammunition",
                "CMSG_SET_AMMO",
                {"entry": entry or 0},
                until=lambda: self.ammo == entry,
                refusals=self.refusals,
            )

    def _is_worn(self, item: Item) -> bool:
        return item in self.equipment.values()

    async def _move(self, verb: str, item: Item, to: Place) -> None:
        place = self.place_of(item)
        if place == to:
            return
        if place[0] == to[0] == OWN_SLOTS:
            await self._change(verb, item, "CMSG_SWAP_INV_ITEM", to_slot=to[1])
        else:
            await self._change(verb, item, "CMSG_SWAP_ITEM", to_bag=to[0], to_slot=to[1])

    async def _change(self, verb: str, item: Item, request: str, **fields: int) -> None:
        """Send a request about an item, and wait until its slot or its stack shows the change."""
        place, count = self.place_of(item), item.count
        await self._world.requests.ask(
            f"{verb} {item}",
            request,
            {"bag": place[0], "slot": place[1], **fields},
            until=lambda: self._places().get(place) is not item or item.count != count,
            refusals=self.refusals,
        )

    @handles("SMSG_ITEM_PUSH_RESULT")
    def _on_received(self, push: Any) -> None:
        if push.guid == self._world.guid:  # the group hears of it too
            self._session.emit(ItemReceived(push.entry, push.count))
