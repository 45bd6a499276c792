"""What a server's tables say that each vendor sells."""

from collections.abc import Mapping
from dataclasses import dataclass

from wowprobe.causes import CauseCode
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, grouped, newest, records, with_included
from wowprobe.serverdb.sql.store import Store

_OFFERS = Known("entry item extendedcost", "slot maxcount incrtime condition_id")
_REQUIRED = {
    **creatures.REQUIRED,
    "npc_vendor": _OFFERS,
    "npc_vendor_template": _OFFERS,
    "item_template": Known(
        "entry patch",
        "buy_price buyprice buy_count buycount required_honor_rank requiredhonorrank"
        " required_reputation_rank requiredreputationrank bag_family bagfamily",
        texts="name",
        wide=True,
    ),
}
_DETAILS = {
    **creatures.VISIT_DETAILS,
    "forbidden_items": "after_or_before",
    "game_event_npc_vendor": "guid",
    "conditions": "sourcetypeorreferenceid",
}
_VENDOR_CONDITION = 23


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    price: int
    """Copper, for one lot."""
    lot: int
    needs_standing: bool
    """A reputation or a PvP rank."""
    bag_family: int


@dataclass(frozen=True, slots=True)
class Offer:
    """A row of `npc_vendor`, or of a list that vendors share."""

    id: int
    item: Item | None
    """None if `item_template` has no such item."""
    stock: int
    restock: int
    """Seconds."""
    costs_more: bool
    """It has an extended cost: tokens or honor, with money or in its place."""
    is_conditional: bool
    """A condition or a game event decides whether it is listed."""
    origin: Origin

    @property
    def flaw(self) -> tuple[CauseCode, str] | None:
        """Why every core drops the row: a code, and words."""
        if self.item is None:
            return "no-such-item", "`item_template` has no such item."
        if bool(self.stock) != bool(self.restock):
            return "bad-stock", (
                f"Its `maxcount` is {self.stock} and its `incrtime` {self.restock}, so the server"
                " drops the row. Set both, or neither."
            )
        return None

    def __str__(self) -> str:
        return f"{self.item.name} ({self.id})" if self.item else f"item {self.id}"


@dataclass(frozen=True, slots=True)
class Vendor:
    npc: Npc
    offers: tuple[Offer, ...]
    has_rows: bool
    """True also if all its wares belong to other patches."""


@dataclass(frozen=True)
class Vendors:
    by_entry: Mapping[int, Vendor]
    factions: Mapping[int, FactionTemplate]


def _read(store: Store, build: Build, patch: int, core: str | None) -> Vendors:
    rows, lists = creatures.templates(store, patch), _Lists(store, patch)
    npcs = creatures.npcs_with_role(store, rows, "vendor", build, patch)
    vendors = {entry: lists.vendor(npc, rows[entry]) for entry, npc in npcs.items()}
    return Vendors(vendors, creatures.faction_templates(store, build))


VENDORS = Dataset("the vendor tables, such as npc_vendor,", Catalog(_REQUIRED, _DETAILS), _read)


class _Lists:
    def __init__(self, store: Store, patch: int) -> None:
        self._own = grouped(store, "npc_vendor", "entry")
        self._shared = grouped(store, "npc_vendor_template", "entry")
        self._seasonal = grouped(store, "game_event_npc_vendor", "guid")
        items = records(store, "item_template")
        self._items = newest(items, "entry", "patch", patch)
        self._of_other_patches = {row.integer("entry") for row in items} - self._items.keys()
        for row in records(store, "forbidden_items"):
            since, limit = not row.integer("after_or_before"), row.integer("patch")
            if patch >= limit if since else patch <= limit:
                self._of_other_patches.add(row.integer("entry"))
        self._conditional = {
            (row.integer("sourcegroup"), row.integer("sourceentry"))
            for row in records(store, "conditions")
            if row.integer("sourcetypeorreferenceid") == _VENDOR_CONDITION
        }

    def vendor(self, npc: Npc, template: Record) -> Vendor:
        shared = template.integer("vendor_id", 0) or template.integer("vendortemplateid", 0)
        always = [*with_included(self._own, npc.entry, "item"), *self._shared[shared]]
        seasonal = [row for spawn in npc.spawns for row in self._seasonal[spawn.guid]]
        offers = [self._offer(npc, row, False) for row in always]
        offers += [self._offer(npc, row, True) for row in seasonal]
        in_force = tuple(offer for offer in offers if offer.id not in self._of_other_patches)
        return Vendor(npc, in_force, bool(offers))

    def _offer(self, npc: Npc, row: Record, is_seasonal: bool) -> Offer:
        id = row.integer("item")
        has_condition = row.integer("condition_id", 0) or (npc.entry, id) in self._conditional
        return Offer(
            id,
            _item(self._items[id]) if id in self._items else None,
            row.integer("maxcount", 0),
            row.integer("incrtime", 0),
            bool(row.integer("extendedcost", 0)),
            bool(is_seasonal or has_condition),
            row.origin,
        )


def _item(row: Record) -> Item:
    ranks = row.integer("required_honor_rank", 0), row.integer("required_reputation_rank", 0)
    lot, family = max(row.integer("buy_count", 1), 1), row.integer("bag_family", 0)
    return Item(row.text("name"), row.integer("buy_price"), lot, any(ranks), family)
