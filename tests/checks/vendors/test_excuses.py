"""What may excuse a vendor, and how far."""

import pytest

from tests.checks.vendors.test_vendors import PASS, SCHEMAS, WORLD, sweep, verdicts
from tests.support.staging import intercept
from wowprobe import Ware
from wowprobe.checks.vendors import judge
from wowprobe.sandbox import dispatch
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.vendors import Item, Offer, Vendor


@pytest.fixture
def tables(tmp_path):
    path = tmp_path / "world.sql"
    path.write_text(WORLD.format(*SCHEMAS["vmangos"], flag=4))
    return path


def pair(id, *, full=100, asked=100, stock=None):
    """A ware as it is listed, and its row."""
    item = Item(f"Item {id}", full, 1, False, 0)
    ware = Ware(entry=id, name=item.name, price=asked, count=1, stock=stock, slot=id)
    return ware, Offer(id, item, 0, 0, False, False, Origin())


@pytest.mark.parametrize(("listed", "cause"), [(127, "ware-missing"), (128, "list-full")])
def test_only_a_full_list_explains_a_missing_ware(listed, cause):
    wares, offers = zip(*map(pair, range(listed + 1)), strict=True)
    faults = judge.list_faults(Vendor(npc=None, offers=offers, has_rows=True), wares[:-1])
    assert [fault.code for fault in faults] == [cause]


@pytest.mark.parametrize(("second", "explained"), [(90, True), (80, False), (100, False)])
def test_a_discount_has_to_explain_every_price(second, explained):
    assert judge.is_discounted([pair(1, asked=90), pair(2, asked=second)]) == explained


def test_a_ware_in_limited_stock_is_left_for_the_players():
    assert judge.to_buy([pair(1, asked=5, stock=3), pair(2)]).entry == 2


async def test_a_purchase_that_fails_once_is_tried_again(realm, tables, monkeypatch):
    lost = [True]
    intercept(monkeypatch, "CMSG_BUY_ITEM", lambda p, _, usual: lost.pop() if lost else usual())
    assert (verdicts(await sweep(realm, tables)), lost) == ([PASS] * 3, [])


async def test_a_vendor_that_shuns_one_side_is_tried_with_the_other(realm, tables, monkeypatch):
    intercept(monkeypatch, "CMSG_LIST_INVENTORY", lambda p, _, usual: p.team == "horde" and usual())
    assert verdicts(await sweep(realm, tables)) == [PASS] * 3


async def test_a_purchase_is_thrown_away_before_the_next(realm, tables, monkeypatch):
    """Also if the server has dropped the first request for that."""
    asked, lost = [], [True]

    def buy(player, fields, usual):
        asked.append("buy")
        usual()
        player.character.money -= len(asked) == 1  # a wrong charge, so that it buys again

    def destroy(player, name, fields):
        if not (lost and lost.pop()):
            asked.append("destroy")
            player.character.add_items(90001, -5)

    intercept(monkeypatch, "CMSG_BUY_ITEM", buy)
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_DESTROYITEM", destroy)
    await sweep(realm, tables)
    assert asked[:3] == ["buy", "destroy", "buy"]
