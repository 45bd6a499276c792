import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS
from tests.support.script import WOLF, f32, i32, text, u8, u16, u32, u64
from wowprobe import ActionError, InputError

pytestmark = ALL_BUILDS

POTION, BAG = 0x4000000000000001, 0x4000000000000002


def potion_template(script):
    pick = script.pick
    return (
        "SMSG_ITEM_QUERY_SINGLE_RESPONSE",
        u32(118, 0, 0) + pick(b"", i32(-1), i32(-1)) + text("Potion", "", "", ""),
        u32(9, 2, 0) + pick(b"", b"", u32(0)) + u32(20, 5, 0) + i32(-1, -1) + u32(5, 1),
        bytes(28) + u32(0, 5, 0),
        pick(bytes(80), bytes(80), u32(1, 7, 3) + bytes(8)),
        f32(1, 3) + u32(0) + bytes(pick(48, 48, 12)) + u32(11) + bytes(24) + u32(1900, 0) + f32(0),
        u32(7, 1, 0, 0, 0, 0) + u32(439, 0) + i32(-1, 0, 0, 0) + bytes(3 * 24),
        u32(0) + text("Red.") + u32(0, 0, 0, 62) + bytes(pick(40, 92, 100)),
    )


def slot_fields(first, slot, guid):
    return {first + 2 * slot: guid & 0xFFFFFFFF, first + 2 * slot + 1: guid >> 32}


def put(script, slot, guid):
    script.change(script.bot.me.guid, slot_fields(script.pick(486, 650, 324), slot, guid))


@pytest.fixture
async def potion(gm, script):
    """A stack of five, in the first slot of the backpack."""
    script.answer("CMSG_ITEM_QUERY_SINGLE", potion_template(script))
    put(script, 23, POTION)
    return await script.create(POTION, 1, {3: 118, 14: 5})


async def test_an_item_has_its_details(gm, potion):
    assert await gm.inventory.get("potion") is gm.inventory.backpack[0] is potion
    assert potion.details == wowprobe.ItemInfo(
        *(118, "Potion", "consumable", "uncommon", 5, 1, 20, 5, 5, 0, False, 11, (1, 3), 1.9),
        *(439, 62, "Red.", 1),
    )
    assert (len(gm.inventory.equipment), len(gm.inventory.backpack)) == (23, 16)
    with pytest.raises(ActionError, match="does not carry item 25"):
        await gm.inventory.destroy(25)


async def test_items_move_between_slots_and_bags(gm, script, potion):
    inventory, size = gm.inventory, script.pick(48, 60, 64)
    script.answer("CMSG_SWAP_INV_ITEM", lambda: (put(script, 23, 0), put(script, 25, POTION)))
    await inventory.move(potion, 2)
    assert script.sent("CMSG_SWAP_INV_ITEM") == script.pick(u8(23, 25), u8(23, 25), u8(25, 23))
    put(script, 19, BAG)
    bag = await script.create(BAG, 2, {3: 118, size: 4})
    fill = slot_fields(size + 2, 3, POTION)
    script.answer("CMSG_SWAP_ITEM", lambda: (put(script, 25, 0), script.change(BAG, fill)))
    await inventory.move(potion, 3, bag)
    assert script.sent("CMSG_SWAP_ITEM") == u8(19, 3, 255, 25)
    assert (inventory.contents(bag), inventory.free_slots) == ([None, None, None, potion], 19)
    script.answer("CMSG_SPLIT_ITEM", lambda: script.change(POTION, {14: 3}))
    await inventory.move(potion, 0, count=2)
    assert script.sent("CMSG_SPLIT_ITEM") == u8(19, 3, 255, 23) + script.pick(u8, u8, u32)(2)
    with pytest.raises(InputError, match="slots 0 to 3"):
        await inventory.move(potion, 4, bag)
    with pytest.raises(InputError, match="from 1 to 3"):
        await inventory.destroy(potion, 0)


async def test_an_item_is_worn_or_refused(gm, script, potion):
    script.answer("CMSG_AUTOEQUIP_ITEM", ("SMSG_INVENTORY_CHANGE_FAILURE", u8(20), bytes(17)))
    with pytest.raises(ActionError, match="Cannot equip Potion: it cannot be equipped"):
        await gm.inventory.equip(potion)
    script.answer("CMSG_AUTOEQUIP_ITEM", lambda: (put(script, 23, 0), put(script, 15, POTION)))
    assert await gm.inventory.equip(potion) == "main hand"
    script.answer("CMSG_AUTOSTORE_BAG_ITEM", lambda: (put(script, 15, 0), put(script, 24, POTION)))
    await gm.inventory.unequip("Main Hand")
    assert script.sent("CMSG_AUTOSTORE_BAG_ITEM") == u8(255, 15, 255)
    with pytest.raises(InputError, match="Did you mean 'off hand'"):
        await gm.inventory.equip(potion, "offhand")


async def test_using_an_item_names_its_spell(gm, script, potion):
    with pytest.raises(ActionError, match="the server ignored it"):
        await gm.inventory.use(potion)
    assert script.sent("CMSG_USE_ITEM") == u8(255, 23) + script.pick(
        u8(1) + u16(0),
        u8(1, 0) + u64(POTION) + u32(0),
        u8(0) + u32(439) + u64(POTION) + u32(0) + u8(0) + u32(0),
    )


async def test_a_menu_leads_to_a_vendor(gm, script, potion):
    pick, vendor = script.pick, await script.wolf(npc_flags=script.pick(5, 0x81, 0x81))
    option = u32(4) + u8(1, 0) + pick(text("Goods?"), *[u32(0) + text("Goods?", "")] * 2)
    quest = u32(62, 2, 7) + pick(b"", b"", u32(8) + u8(0)) + text("Mine")
    menu = u64(WOLF) + pick(b"", u32(6), u32(6)) + u32(99, 1) + option + u32(1) + quest
    texts = f32(0) + text("No.", "") + bytes(28) + f32(1) + text("", "Hi.") + bytes(28 + 6 * 34)
    wares = u64(WOLF) + u8(1) + u32(3, 118, 9) + i32(-1) + u32(20, 0, 5) + pick(b"", u32(0), u32(0))
    script.answer("CMSG_GOSSIP_HELLO", ("SMSG_GOSSIP_MESSAGE", menu))
    script.answer("CMSG_NPC_TEXT_QUERY", ("SMSG_NPC_TEXT_UPDATE", u32(99), texts))
    for request in ("CMSG_GOSSIP_SELECT_OPTION", "CMSG_LIST_INVENTORY"):
        script.answer(request, ("SMSG_LIST_INVENTORY", wares))
    shown = await gm.npcs.gossip(vendor)
    assert (shown.text, [(q.id, q.name) for q in shown.quests]) == ("Hi.", [(62, "Mine")])
    with pytest.raises(InputError, match="'Goods\\?'"):
        await gm.npcs.choose("train")
    assert (await gm.npcs.choose("goods")).wares == (wowprobe.Ware(118, "Potion", 20, 5, None, 3),)
    assert script.sent("CMSG_GOSSIP_SELECT_OPTION") == u64(WOLF) + pick(u32(4), *[u32(6, 4)] * 2)

    script.answer("CMSG_BUY_ITEM", ("SMSG_BUY_FAILED", u64(WOLF), u32(118, 7), u8(2)))
    with pytest.raises(ActionError, match="Cannot buy Potion: not enough money"):
        await gm.npcs.buy(vendor, "potion")
    script.answer("CMSG_BUY_ITEM", ("SMSG_BUY_ITEM", u64(WOLF), u32(3), i32(-1), u32(2)))
    assert await gm.npcs.buy(vendor, 118, 2) == wowprobe.ItemReceived(118, 10)
    assert script.sent("CMSG_BUY_ITEM") == u64(WOLF) + u32(118) + pick(
        u8(2, 0), u8(2, 0), u32(3, 2) + u8(0)
    )


@pytest.mark.parametrize("by_entry", [False, True])
async def test_what_is_sold_can_be_bought_back(gm, script, potion, by_entry):
    vendor, shelf = await script.wolf(), script.pick(69, 74, 74)

    def trade(source, target, money):
        put(script, source, 0), put(script, target, POTION)
        script.change(gm.me.guid, {script.pick(1176, 1461, 1170): money})

    script.answer("CMSG_SELL_ITEM", lambda: trade(23, shelf, 25))
    script.answer("CMSG_BUYBACK_ITEM", lambda: trade(shelf, 23, 0))
    assert await gm.npcs.sell(vendor, potion) == 25
    assert script.sent("CMSG_SELL_ITEM") == u64(WOLF, POTION) + script.pick(u8, u8, u32)(0)
    assert (gm.inventory.count(118), gm.inventory.buyback) == (0, [potion])
    assert await gm.npcs.buy_back(vendor, 118 if by_entry else potion) == 25
    assert script.sent("CMSG_BUYBACK_ITEM") == u64(WOLF) + u32(shelf)


async def test_a_trainer_lists_and_teaches(gm, script):
    trainer = await script.wolf()
    with pytest.raises(ActionError, match="it is no trainer"):
        await gm.npcs.lessons(trainer)
    row = u32(1472) + u8(0) + u32(10, 0, 0) + u8(4) + bytes(20)
    script.answer("CMSG_TRAINER_LIST", ("SMSG_TRAINER_LIST", u64(WOLF), u32(0, 1), row, text("Hi")))
    script.answer("CMSG_TRAINER_BUY_SPELL", ("SMSG_TRAINER_BUY_SUCCEEDED", u64(WOLF), u32(1472)))
    [lesson] = await gm.npcs.lessons(trainer)
    assert lesson == wowprobe.Lesson(1472, None, 10, 4, "available")
    await gm.npcs.train(trainer, lesson)
    assert script.sent("CMSG_TRAINER_BUY_SPELL") == u64(WOLF) + u32(1472)


async def test_a_quest_counts_its_objectives(gm, script, potion):
    pick = script.pick
    head = u32(7, 2, 5) + bytes(pick(28, 32, 40)) + i32(-30) + bytes(pick(16, 28, 48))
    rewards = u32(25, 1) + bytes(24) + u32(35, 1, 159, 3) + bytes(32) + bytes(pick(16, 16, 76))
    texts = text("Cull", "Kill.", "Once...", "") + pick(b"", b"", text(""))
    goals = u32(0, 0, 118, 8, 0x80000000 | 60, 4, 0, 0) + bytes(32)
    wanted = pick(b"", b"", u32(118, 8) + bytes(40))
    body = (head, rewards, texts, goals, wanted, text("", "", "", ""))
    script.answer("CMSG_QUEST_QUERY", ("SMSG_QUEST_QUERY_RESPONSE", *body))
    second_slot = pick(
        {201: 7, 202: 2 << 24 | 3 << 6},
        {248: 7, 249: 2, 250: 3 << 8},
        {163: 7, 164: 2, 165: 3 << 16},
    )
    script.change(gm.me.guid, second_slot)
    info = await gm.quests.details(7)
    assert (info.name, info.money, info.rewards, info.choices) == (
        "Cull",
        -30,
        {25: 1},
        {35: 1, 159: 3},
    )
    quest = gm.quests.log[7]
    assert (quest.complete, quest.failed) == (False, True)
    assert [(o.kind, o.entry, o.done, o.needed) for o in quest.objectives] == [
        ("game object", 60, 3, 4),
        ("item", 118, 5, 8),
    ]


async def test_a_reward_is_chosen_by_its_entry(gm, script):
    taker, pick = await script.wolf(), script.pick
    head, party = u64(WOLF) + u32(7) + text("Cull", "Well?"), pick(b"", u32(0), u32(8, 0))
    wants = head + u32(0, 1, 0) + party + u32(0, 1, 118, 8, 9) + pick(u32(2, 3), u32(3), u32(3))
    items = u32(2, 35, 1, 9, 159, 3, 9) + u32(0) + u32(40, 0, 0)
    offer = head + pick(u32, u32, u8)(1) + party + u32(1, 0, 5) + items
    done = u32(7) + pick(u32(3), u32(3), b"") + u32(450, 40, 0)
    script.answer(
        "CMSG_QUESTGIVER_COMPLETE_QUEST", ("SMSG_QUESTGIVER_REQUEST_ITEMS", wants, u32(4, 8))
    )
    script.answer("CMSG_QUESTGIVER_REQUEST_REWARD", ("SMSG_QUESTGIVER_OFFER_REWARD", offer))
    script.answer("CMSG_QUESTGIVER_CHOOSE_REWARD", ("SMSG_QUESTGIVER_QUEST_COMPLETE", done))
    with pytest.raises(InputError, match="35, 159"):
        await gm.quests.hand_in(taker, 7)
    assert await gm.quests.hand_in(taker, 7, choice=159) == wowprobe.QuestRewarded(7, 450, 40)
    assert script.sent("CMSG_QUESTGIVER_CHOOSE_REWARD") == u64(WOLF) + u32(7, 1)


async def test_a_mark_is_read(gm, script):
    status = script.pick(u32(5), u8(6), u8(8))
    script.answer("CMSG_QUESTGIVER_STATUS_QUERY", ("SMSG_QUESTGIVER_STATUS", u64(WOLF), status))
    assert await gm.npcs.mark(WOLF) == "available"


async def test_a_resurrection_is_accepted(gm, script):
    await gm.command(".die")
    with pytest.raises(ActionError, match="none is offered"):
        await gm.death.accept_resurrection()
    offer = await script.send("SMSG_RESURRECT_REQUEST", u64(WOLF), u32(5), text("Wolf"), u8(0, 1))
    assert offer == [wowprobe.ResurrectionOffered("Wolf")]
    script.answer(
        "CMSG_RESURRECT_RESPONSE", lambda: script.change(gm.me.guid, {script.at.health: 9})
    )
    await gm.death.accept_resurrection()
    assert (gm.me.is_alive, script.sent("CMSG_RESURRECT_RESPONSE")) == (True, u64(WOLF) + u8(1))
