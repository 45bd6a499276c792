"""Dealing with vendors and trainers."""

from typing import Any

from wowprobe.client.requests import always, cannot
from wowprobe.client.world.arguments import check_count
from wowprobe.client.world.character.bags import ItemLike, is_item
from wowprobe.client.world.character.inventory import ItemReceived
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.character.spellbook import SpellLike
from wowprobe.client.world.npcs.menus import Lesson, Ware
from wowprobe.client.world.npcs.talk import Talk
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.protocol import reasons


class Npcs(Talk):
    async def wares(self, vendor: Target) -> tuple[Ware, ...]:
        answers = {"SMSG_LIST_INVENTORY": lambda listed: listed.guid == guid_of(vendor)}
        menu = await self._open("trade with", "CMSG_LIST_INVENTORY", vendor, answers, "vendor")
        return menu.wares

    async def buy(self, vendor: Target, ware: Ware | int | str, lots: int = 1) -> ItemReceived:
        """Buy a ware, also by its entry or name. A lot may be of several items."""
        check_count(lots, 255)
        if not isinstance(ware, Ware):
            wanted = ware.strip().casefold() if isinstance(ware, str) else ware
            wares = await self.wares(vendor)
            found = [w for w in wares if wanted in (w.entry, (w.name or "").casefold())]
            if not found:
                raise cannot(f"buy {ware!r}", "the vendor does not have it")
            ware = found[0]
        await self._world.requests.ask(
            f"buy {ware.name or ware.entry}",
            "CMSG_BUY_ITEM",
            {"guid": guid_of(vendor), "entry": ware.entry, "slot": ware.slot, "count": lots},
            {"SMSG_BUY_ITEM": always},
            refusals=self._world.inventory.purchase_refusals,
            silence=why_silent(self._world, vendor, "vendor"),
        )
        return ItemReceived(ware.entry, ware.count * lots)

    async def sell(self, vendor: Target, item: ItemLike, count: int | None = None) -> int:
        """Sell the stack, or `count` of it. Returns the copper gained."""
        item = await self._world.inventory.get(item)
        if count is not None:
            check_count(count, min(item.count, 255))
        had, inventory = item.count, self._world.inventory
        return await self._trade(
            f"sell {item}",
            "CMSG_SELL_ITEM",
            vendor,
            {"item": item.guid, "count": count or 0},
            lambda: inventory.find(item) is None or item.count != had,
        )

    async def buy_back(self, vendor: Target, item: ItemLike) -> int:
        """Buy one of `inventory.buyback` back, also by entry or name. Returns the copper spent."""
        inventory, wanted = self._world.inventory, item
        if isinstance(wanted, str):
            await self._world.names.fetch(sold._key for sold in inventory.buyback)
        item = next((sold for sold in inventory.buyback if is_item(sold, wanted)), wanted)
        slots = [slot for slot in self._world.at.buyback_slots if inventory._own(slot) is item]
        if not slots:
            raise cannot(f"buy {item} back", "it has not been sold lately")
        return -await self._trade(
            f"buy {item} back",
            "CMSG_BUYBACK_ITEM",
            vendor,
            {"slot": slots[0]},
            lambda: item not in inventory.buyback,
        )

    async def repair(self, npc: Target, item: ItemLike | None = None) -> int:
        """Repair one item, or all. Returns the copper spent."""
        inventory = self._world.inventory
        one = None if item is None else await inventory.get(item)
        items = [one] if one else list(inventory)

        def whole() -> bool:
            return all(each.durability >= each.max_durability for each in items)

        if whole():
            return 0
        fields = {"item": one.guid if one else 0}
        silence = why_silent(self._world, npc, "repairer") or "not enough money"
        return -await self._trade("repair", "CMSG_REPAIR_ITEM", npc, fields, whole, silence)

    async def lessons(self, trainer: Target) -> tuple[Lesson, ...]:
        answers = {"SMSG_TRAINER_LIST": lambda listed: listed.guid == guid_of(trainer)}
        menu = await self._open("train with", "CMSG_TRAINER_LIST", trainer, answers, "trainer")
        return menu.lessons

    async def train(self, trainer: Target, lesson: Lesson | SpellLike) -> None:
        """Learn one of `lessons`, also by its spell's id or name."""
        spells, build = self._world.spells, self._session.build
        if isinstance(lesson, str):
            offered = await self.lessons(trainer)
            ids = [each.spell for each in offered if each.state == "available"]
            lesson = spells.get(lesson, ids or [each.spell for each in offered])
        spell = spells.get(lesson.spell if isinstance(lesson, Lesson) else lesson)

        def refusal(failure: Any) -> reasons.Reason:
            why = why_silent(self._world, trainer, "trainer") or reasons.TRAIN.text(
                build, failure.reason
            )
            return reasons.Reason(why, failure.reason)

        await self._world.requests.ask(
            f"train {spell}",
            "CMSG_TRAINER_BUY_SPELL",
            {"guid": guid_of(trainer), "spell": spell.id},
            {"SMSG_TRAINER_BUY_SUCCEEDED": always},
            refusals={"SMSG_TRAINER_BUY_FAILED": refusal},
            silence=why_silent(self._world, trainer, "trainer")
            or "it is not available, or too dear",
        )

    async def _trade(
        self, doing: str, request: str, npc: Target, fields: Any, until: Any, silence: str = ""
    ) -> int:
        """Returns by how much the bot's money has changed."""
        before = self._world.me.money
        await self._world.requests.ask(
            doing,
            request,
            {"guid": guid_of(npc), **fields},
            until=until,
            refusals=self._world.inventory.purchase_refusals,
            silence=silence or why_silent(self._world, npc, "vendor"),
        )
        return self._world.me.money - before
