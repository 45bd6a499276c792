"""Vendors as a kind of sweep."""

from collections.abc import Mapping, Sequence

from wowprobe.checks import npcs
from wowprobe.checks.npcs import Fault, NpcCheck, NpcKind, Outcome, counted, judged
from wowprobe.checks.vendors import judge
from wowprobe.checks.visits import visit
from wowprobe.client.world.npcs.menus import Ware
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError
from wowprobe.serverdb.vendors import Vendor
from wowprobe.sweeping.kind import Again
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.worker import Worker, cannot


class _Purchases:
    """Keeps a character's bags empty. The next journey covers the wait for that."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._bot, self._entry = worker, worker.bot, 0

    def throw_away(self, entry: int) -> None:
        self._entry, inventory = entry, self._bot.inventory
        for bag, slot in [inventory.place_of(item) for item in inventory if item.entry == entry]:
            self._bot.send("CMSG_DESTROYITEM", bag=bag, slot=slot, count=0)

    async def check_gone(self) -> None:
        """A server drops a request that meets a change of map."""
        inventory = self._bot.inventory
        if inventory.count(self._entry):
            await self._worker.controls.settle()
        try:
            while inventory.count(self._entry):
                await inventory.destroy(self._entry)
        except ActionError:
            self._worker.used_up = True


class VendorKind(NpcKind[Vendor, tuple[Ware, ...]]):
    name, noun, role, cases = "vendors", "vendor", "vendor", ("list", "prices", "buy")

    async def click(self, worker: Worker, creature: Creature) -> tuple[Ware, ...]:
        return await worker.bot.npcs.wares(creature)

    async def run(
        self, check: NpcCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[NpcCheck]]
    ) -> Outcome:
        worker, vendor = crew[0], self.subjects[check.id]
        if check.case == "list":
            return await self._list(check, worker, vendor)
        try_it = self._prices if check.case == "prices" else self._buy
        return await try_it(check, worker, vendor, npcs.window_of(earlier["list"]))

    async def _list(self, check: NpcCheck, worker: Worker, vendor: Vendor) -> Outcome:
        if isinstance(wares := await self.open(check, worker, vendor.npc), Again):
            return wares
        fixed = {offer.id for offer in vendor.offers if offer.is_conditional}
        seen = {f"item {ware.entry}": "listed" for ware in wares if ware.entry not in fixed}
        text = f"It lists what its rows give it: {counted(len(wares), 'ware')}."
        return judged(check, judge.list_faults(vendor, wares), text, seen, wares)

    async def _prices(
        self, check: NpcCheck, worker: Worker, vendor: Vendor, wares: Sequence[Ware]
    ) -> Outcome:
        if not (pairs := judge.priced(vendor, wares)):
            raise cannot("It lists nothing that costs money alone.")
        if any(judge.price_faults(pairs)):
            creature, wares = await self.open_at_neutral(worker, vendor.npc)
            pairs = judge.priced(vendor, wares)
            if any(judge.price_faults(pairs)) and judge.is_discounted(pairs):
                raise cannot(self.factions.why_discounted(creature.faction))
        seen = {f"the price of item {w.entry}": w.price for w, o in pairs if not o.is_conditional}
        text = f"The prices of {counted(len(pairs), 'ware')} are the tables'."
        return judged(check, judge.price_faults(pairs), text, seen)

    async def _buy(
        self, check: NpcCheck, worker: Worker, vendor: Vendor, wares: Sequence[Ware]
    ) -> Outcome:
        if not (ware := judge.to_buy(judge.priced(vendor, wares))):
            raise cannot("Each ware is limited in stock, or wants more than money.")
        fault = await self._purchase(worker, vendor, ware)
        if fault:  # it may have walked on, or the bot's standing has changed since the list
            _, wares = await self.open_at_neutral(worker, vendor.npc)
            ware = next((each for each in wares if each.entry == ware.entry), ware)
            fault = await self._purchase(worker, vendor, ware)
        text = f"Bought {ware.count} of {judge.named(ware)} for {ware.price} copper."
        return judged(check, [fault]) if fault else judged(check, [], text, {"a purchase": "made"})

    async def _purchase(self, worker: Worker, vendor: Vendor, ware: Ware) -> Fault | None:
        bot = worker.bot
        if bot.me.money < ware.price:
            await worker.gm.add_money(max(ware.price, 1_000_000))
        bought = worker.kept(_Purchases)
        await bought.check_gone()
        creature = await visit(worker, vendor.npc)
        money, had = bot.me.money, bot.inventory.count(ware.entry)
        worker.note_action()
        try:
            await bot.npcs.buy(creature, ware)
        except ActionError as error:
            return Fault("not-sold", str(error))
        paid, got = money - bot.me.money, bot.inventory.count(ware.entry) - had
        bought.throw_away(ware.entry)
        if (paid, got) == (ware.price, ware.count):
            return None
        return Fault(
            "wrong-charge" if got == ware.count else "not-delivered",
            f"It lists {ware.count} of {judge.named(ware)} for {ware.price} copper, but gave {got}"
            f" for {paid}.",
        )
