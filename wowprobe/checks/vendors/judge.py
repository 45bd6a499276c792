"""What a vendor showed, against its rows."""

from collections.abc import Iterator, Sequence

from wowprobe.client.world.npcs.menus import Ware
from wowprobe.serverdb.vendors import Offer, Vendor
from wowprobe.sweeping.model import Cause

RELOAD = "Has the server loaded these tables?"
_SHORTEST_FULL_LIST = 128
"""A list holds 128 or 150 wares, by core."""
_DISCOUNTS = (0.95, 0.9, 0.85, 0.8)


def list_faults(vendor: Vendor, wares: Sequence[Ware]) -> Iterator[Cause]:
    if not (vendor.has_rows or wares):
        text = f"It has the vendor flag ({vendor.npc.origin}), and no row gives it a ware."
        yield Cause("no-wares", 1, f"{text} Add its wares to `npc_vendor`, or clear the flag.")
    listed = {ware.entry for ware in wares}
    for offer in vendor.offers:
        if offer.id not in listed and (found := _why_missing(offer, len(wares))):
            yield Cause(found[0], 1, f"It does not list {offer}, of {offer.origin}. {found[1]}")
    offered = {offer.id for offer in vendor.offers}
    for ware in wares:
        if ware.entry not in offered:
            text = f"It lists {named(ware)}, which no row gives it. {RELOAD}"
            yield Cause("extra-ware", 1, text)


def _why_missing(offer: Offer, listed: int) -> tuple[str, str] | None:
    if offer.item is None:
        return "no-such-item", "`item_template` has no such item."
    if bool(offer.stock) != bool(offer.restock):
        return "bad-stock", (
            f"Its `maxcount` is {offer.stock} and its `incrtime` {offer.restock}, so the server"
            " drops the row. Set both, or neither."
        )
    if offer.is_conditional:
        return None
    if listed >= _SHORTEST_FULL_LIST:
        return "list-full", f"The list is full, at {listed} wares."
    return "ware-missing", RELOAD


def priced(vendor: Vendor, wares: Sequence[Ware]) -> list[tuple[Ware, Offer]]:
    """The wares that cost money alone, each with its row."""
    special = {offer.id for offer in vendor.offers if offer.costs_more}
    offers = {o.id: o for o in vendor.offers if o.item and o.id not in special}
    return [(ware, offers[ware.entry]) for ware in wares if ware.entry in offers]


def price_faults(pairs: Sequence[tuple[Ware, Offer]]) -> Iterator[Cause]:
    for ware, offer in pairs:
        assert offer.item is not None
        if ware.price != offer.item.price:
            text = f"{offer} costs {ware.price} copper, but `item_template` has {offer.item.price}."
            yield Cause("wrong-price", 1, f"{text} {RELOAD}")
        elif ware.count != offer.item.lot:
            text = (
                f"{offer} comes {ware.count} at a time, but `item_template` has {offer.item.lot}."
            )
            yield Cause("wrong-lot", 1, f"{text} {RELOAD}")


def is_discounted(pairs: Sequence[tuple[Ware, Offer]]) -> bool:
    """Whether one of the discounts that reputation gives would explain every price."""
    prices = [(ware.price, offer.item.price) for ware, offer in pairs if offer.item]
    return any(all(abs(full * d - asked) <= 1 for asked, full in prices) for d in _DISCOUNTS)


def to_buy(pairs: Sequence[tuple[Ware, Offer]]) -> Ware | None:
    """A cheap one that any character may buy, and of which nobody goes short."""
    fit = [
        (offer.item.bag_family != 0, ware.price == 0, ware.price, ware.slot, ware)
        for ware, offer in pairs
        if offer.item and ware.stock is None
        if not (offer.item.needs_standing or offer.is_conditional)
    ]
    return min(fit)[-1] if fit else None


def named(ware: Ware) -> str:
    return f"{ware.name} ({ware.entry})" if ware.name else f"item {ware.entry}"
