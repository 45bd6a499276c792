"""Which item is where. A place is a bag and a slot, as on the wire."""

from collections.abc import Iterator, Mapping

from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.sight import guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError
from wowprobe.protocol.fields import wide
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.items import OWN_SLOTS

Place = tuple[int, int]
ItemLike = Item | int | str
"""An item or its Guid; or an entry or a name, which mean the first such item, unworn if any."""

EQUIPMENT = (
    *("head", "neck", "shoulders", "shirt", "chest", "waist", "legs", "feet", "wrists", "hands"),
    *("finger 1", "finger 2", "trinket 1", "trinket 2", "back", "main hand", "off hand", "ranged"),
    *("tabard", "bag 1", "bag 2", "bag 3", "bag 4"),
)
BAGS, BACKPACK = range(19, 23), range(23, 39)


def is_item(item: Item, wanted: ItemLike) -> bool:
    if isinstance(wanted, str):
        return wanted.strip().casefold() == (item.name or "").casefold()
    if isinstance(wanted, Item | Guid):  # a change of map makes each Item anew
        return item.guid == guid_of(wanted)
    return item.entry == wanted


class Bags(Subject):
    """Iterating gives all that the bot carries and wears."""

    def __iter__(self) -> Iterator[Item]:
        return iter(self._places().values())

    @property
    def equipment(self) -> Mapping[str, Item | None]:
        """All 23 slots by name: `head`, `main hand`, `bag 1` and so on."""
        return {name: self._own(slot) for slot, name in enumerate(EQUIPMENT)}

    @property
    def backpack(self) -> list[Item | None]:
        return [self._own(slot) for slot in BACKPACK]

    @property
    def buyback(self) -> list[Item]:
        """What the bot has sold lately, and any vendor would sell back."""
        return list(filter(None, map(self._own, self._world.at.buyback_slots)))

    @property
    def free_slots(self) -> int:
        bags = [self.contents(bag) for bag in map(self._own, BAGS) if bag]
        return sum(slots.count(None) for slots in (self.backpack, *bags))

    def contents(self, bag: Item) -> list[Item | None]:
        first = self._world.at.bag_slots
        return [self._item(bag.fields, first + 2 * slot) for slot in range(min(bag.size, 36))]

    def count(self, entry: int) -> int:
        """How many of this item the bot carries and wears. The bank is left out."""
        return sum(item.count for item in self if item.entry == entry)

    def find(self, wanted: ItemLike) -> Item | None:
        """A name has to be known: see `Objects.learn_names`."""
        return next((item for item in self if is_item(item, wanted)), None)

    def place_of(self, wanted: ItemLike) -> Place:
        item = self.find(wanted)
        for place, there in self._places().items():
            if there is item:
                return place
        name = f"item {wanted}" if type(wanted) is int else wanted
        raise ActionError(f"The bot does not carry {name}.")

    def _places(self) -> dict[Place, Item]:
        places = {(OWN_SLOTS, slot): self._own(slot) for slot in BACKPACK}
        for slot in BAGS:
            if bag := self._own(slot):
                places |= {(slot, index): item for index, item in enumerate(self.contents(bag))}
        for slot in (*self._world.at.keyring_slots, *range(len(EQUIPMENT))):
            places[OWN_SLOTS, slot] = self._own(slot)
        return {place: item for place, item in places.items() if item}

    def _own(self, slot: int) -> Item | None:
        return self._item(self._world.me.fields, self._world.at.inventory + 2 * slot)

    def _item(self, fields: Mapping[int, int], at: int) -> Item | None:
        item = self._world.objects.get(wide(fields, at))
        return item if isinstance(item, Item) else None
