"""What a vendor showed, against its rows."""

from collections.abc import Iterator, Sequence

from wowprobe.causes import CauseCode
from wowprobe.checks.npcs import RELOAD, Fault, is_discount
from wowprobe.client.world.npcs.menus import Ware
from wowprobe.serverdb.vendors import Offer, Vendor

_SHORTEST_FULL_LIST = 128
"""A list holds 128 or 150 wares, by core."""


def list_faults(vendor: Vendor, wares: Sequence[Ware]) -> Iterator[Fault]:
    if not (vendor.has_rows or wares):
        text = f"It has the vendor flag ({vendor.npc.origin}), and no row gives it a ware."
        text += " Add its wares to `npc_vendor`, or clear the flag."
        yield Fault("no-wares", text, vendor.npc.origin)
    listed = {ware.entry for ware in wares}
    for offer in vendor.offers:
        if offer.id not in listed and (found := _why_missing(offer, len(wares))):
            text = f"It does not list {offer}, of {offer.origin}. {found[1]}"
            yield Fault(found[0], text, offer.origin)
    offered = {offer.id for offer in vendor.offers}
    for ware in wares:
        if ware.entry not in offered:
            text = f"It lists {named(ware)}, which no row gives it. {RELOAD}"
            yield Fault("extra-ware", text)


def _why_missing(offer: Offer, listed: int) -> tuple[CauseCode, str] | None:
    if offer.flaw:
        return offer.flaw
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


def price_faults(pairs: Sequence[tuple[Ware, Offer]]) -> Iterator[Fault]:
    for ware, offer in pairs:
        assert offer.item is not None
        if ware.price != offer.item.price:
            text = f"{offer} costs {ware.price} copper, but `item_template` has {offer.item.price}."
            yield Fault("wrong-price", f"{text} {RELOAD}")
        elif ware.count != offer.item.lot:
            text = (
                f"{offer} comes {ware.count} at a time, but `item_template` has {offer.item.lot}."
            )
            yield Fault("wrong-lot", f"{text} {RELOAD}")


def is_discounted(pairs: Sequence[tuple[Ware, Offer]]) -> bool:
    """Whether one of the discounts that reputation gives would explain every price."""
    return is_discount([(ware.price, offer.item.price) for ware, offer in pairs if offer.item])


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
