"""The sandbox's vendors: their lists, buying, selling and buying back."""

from typing import Any

from wowprobe.protocol import reasons
from wowprobe.protocol.fields import update_fields
from wowprobe.sandbox.accounts import MOST_MONEY
from wowprobe.sandbox.appearance import ITEM
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import npcs
from wowprobe.sandbox.world import Ware

_NO_VENDOR = "the vendor is out of range, or is no vendor"
_UNLIMITED = -1


def _wares(player: Player, guid: int) -> tuple[Ware, ...] | None:
    """None unless this is a vendor within reach."""
    world = player.realm.world
    if not npcs.is_at_hand(player, guid, "vendor"):
        return None
    return world.vendors[world.npcs[guid].entry].wares


def _refuse_sale(player: Player, why: str, vendor: int = 0, item: int = 0) -> None:
    code = reasons.SELL.code(player.realm.build, why)
    player.send("SMSG_SELL_ITEM", guid=vendor, item=item, first=code, rest=b"")


def _refuse_purchase(player: Player, why: str, vendor: int, entry: int) -> None:
    code = reasons.BUY.code(player.realm.build, why)
    player.send("SMSG_BUY_FAILED", guid=vendor, entry=entry, first=code, rest=b"")


def _pay(player: Player, vendor: int, entry: int, count: int, price: int) -> bool:
    """Take the money, if the player has it and has room. If not, say why."""
    who = player.character
    if who.money < price:
        _refuse_purchase(player, "not enough money", vendor, entry)
        return False
    if not who.has_room(entry, count):
        full = reasons.INVENTORY.code(player.realm.build, "the inventory is full")
        player.send("SMSG_INVENTORY_CHANGE_FAILURE", reason=full, rest=bytes(17))
        return False
    who.money -= price
    return True


def _list(player: Player, name: str, request: Any) -> None:
    if (wares := _wares(player, request.guid)) is None:
        _refuse_sale(player, _NO_VENDOR)
        return
    rows = [
        {"slot": slot, "entry": w.item, "stock": _UNLIMITED, "price": w.price, "count": w.count}
        for slot, w in enumerate(wares, 1)
    ]
    player.send("SMSG_LIST_INVENTORY", guid=request.guid, wares=rows, reason=0)


def _buy(player: Player, name: str, request: Any) -> None:
    vendor, entry, lots = request.guid, request.entry, max(request.count, 1)
    if (wares := _wares(player, vendor)) is None:
        _refuse_purchase(player, "out of range", 0, entry)
        return
    # From 12340, a request also names the ware's place in the list.
    for slot, ware in enumerate(wares, 1):
        if ware.item == entry and getattr(request, "slot", slot) == slot:
            break
    else:
        _refuse_purchase(player, "the vendor does not have it", vendor, entry)
        return
    count = ware.count * lots
    if _pay(player, vendor, entry, count, ware.price * lots):
        player.character.add_items(entry, count)
        player.send("SMSG_BUY_ITEM", guid=vendor, slot=slot, stock=_UNLIMITED, count=lots)
        player.send("SMSG_ITEM_PUSH_RESULT", guid=player.guid, from_npc=1, entry=entry, count=count)


def _sell(player: Player, name: str, request: Any) -> None:
    who, vendor = player.character, request.guid
    stack = next((s for s in who.stacks() if ITEM << 32 | s.guid == request.item), None)
    ware = player.realm.world.ware(stack.entry) if stack else None
    if _wares(player, vendor) is None:
        _refuse_sale(player, _NO_VENDOR, item=request.item)
    elif stack is None:
        _refuse_sale(player, "the item was not found", vendor, request.item)
    elif ware is None or not ware.sell_price or request.count > stack.amount:
        _refuse_sale(player, "the vendor does not want it", vendor, request.item)
    else:
        count = request.count or stack.amount
        slots = update_fields(player.realm.build).buyback_slots
        oldest = next(iter(who.sold), slots[0])
        slot = next((slot for slot in slots if slot not in who.sold), oldest)
        who.sold.pop(slot, None)
        who.sold[slot] = (who.take_out(stack.entry, count), ware.sell_price * count)
        who.money = min(who.money + ware.sell_price * count, MOST_MONEY)


def _buy_back(player: Player, name: str, request: Any) -> None:
    who = player.character
    if _wares(player, request.guid) is None:
        _refuse_sale(player, _NO_VENDOR)
    elif request.slot not in who.sold:
        _refuse_purchase(player, "the vendor does not have it", request.guid, 0)
    else:
        stack, price = who.sold[request.slot]
        if _pay(player, request.guid, stack.entry, stack.amount, price):
            del who.sold[request.slot]
            who.put_back(stack)


HANDLERS = {
    "CMSG_LIST_INVENTORY": _list,
    "CMSG_BUY_ITEM": _buy,
    "CMSG_SELL_ITEM": _sell,
    "CMSG_BUYBACK_ITEM": _buy_back,
}
