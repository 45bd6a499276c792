"""Vendors as a kind of sweep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.vendors import judge
from wowprobe.checks.visits import Factions, visit, why_unvisitable
from wowprobe.client.world.npcs.menus import Ware
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.cores import get_core
from wowprobe.errors import ActionError, InputError
from wowprobe.position import Position
from wowprobe.serverdb.model import Team
from wowprobe.serverdb.vendors import Vendor, Vendors
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Again, Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import SetupError, Worker

_MOST_CAUSES = 5


@dataclass(frozen=True)
class VendorCheck(Check):
    side: Team | None = None

    @property
    def wish(self) -> Wish:
        return Wish(self.side)


@dataclass
class VendorResult(Result[VendorCheck]):
    wares: tuple[Ware, ...] = ()


class VendorKind(Kind[VendorCheck]):
    name, noun, cases = "vendors", "vendor", ("list", "prices", "buy")

    def __init__(self, inputs: Inputs, tables: Vendors) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._vendors, self._factions = tables.by_entry, Factions(inputs, tables.factions)

    def plan(self, choice: Choice) -> list[VendorCheck]:
        vendors, stored = self._vendors, {entry.id for entry in choice.baseline}
        unknown = sorted(set(choice.ids) - vendors.keys() - stored)
        if unknown and choice.before is None:
            raise InputError(f"The tables have no creature {unknown[0]} with the vendor flag.")
        usual = {id for id, vendor in vendors.items() if choice.every or vendor.npc.spawns}
        if not (chosen := set(choice.ids) or usual | stored):
            raise InputError("The tables have no vendor with a spawn.")
        checks = (self._check(id, case) for id in sorted(chosen) for case in self.cases)
        return self.narrowed(checks, choice.cases)

    def _check(self, id: int, case: str) -> VendorCheck:
        if id not in self._vendors:
            return VendorCheck(id, case, skip="It is no longer a vendor.")
        npc = self._vendors[id].npc
        return VendorCheck(id, case, self._factions.team(npc.faction), skip=why_unvisitable(npc))

    def rows(self) -> Mapping[int, object]:
        return self._vendors

    def title(self, id: int) -> str:
        return self._vendors[id].npc.name if id in self._vendors else f"creature {id}"

    def position(self, id: int) -> Position | None:
        return self._vendors[id].npc.position if id in self._vendors else None

    def is_blocked(self, check: VendorCheck, first: Result[VendorCheck]) -> bool:
        """A list with a fault still has prices."""
        return not (first.is_pass or (isinstance(first, VendorResult) and first.wares))

    async def run(
        self, check: VendorCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[VendorCheck]]
    ) -> Result[VendorCheck] | Again:
        worker, vendor = crew[0], self._vendors[check.id]
        if check.case == "list":
            return await self._list(check, worker, vendor)
        first = earlier["list"]
        assert isinstance(first, VendorResult)
        try_it = self._prices if check.case == "prices" else self._buy
        return await try_it(check, worker, vendor, first.wares)

    async def _open(self, worker: Worker, vendor: Vendor) -> tuple[Creature, tuple[Ware, ...]]:
        """With the bot neutral to its faction."""
        creature = await visit(worker, vendor.npc)
        await self._factions.make_neutral(worker, creature.faction)
        creature = await visit(worker, vendor.npc)
        return creature, await worker.bot.npcs.wares(creature)

    async def _list(
        self, check: VendorCheck, worker: Worker, vendor: Vendor
    ) -> Result[VendorCheck] | Again:
        creature = await visit(worker, vendor.npc)
        worker.note_action()
        try:
            wares = await worker.bot.npcs.wares(creature)
        except ActionError:
            try:
                _, wares = await self._open(worker, vendor)
            except ActionError as error:
                result = self._shut(check, vendor, await visit(worker, vendor.npc), error)
                return Again(result, "horde" if worker.team == "alliance" else "alliance")
        fixed = {offer.id for offer in vendor.offers if offer.is_conditional}
        seen = {f"item {ware.entry}": "listed" for ware in wares if ware.entry not in fixed}
        text = f"It lists what its rows give it: {_wares(len(wares))}."
        return _judged(check, judge.list_faults(vendor, wares), text, seen, wares)

    def _shut(
        self, check: VendorCheck, vendor: Vendor, creature: Creature, error: ActionError
    ) -> Result[VendorCheck]:
        """It shows no list. That is a fault only if nothing else can explain it."""
        factions, faction = self._factions, creature.faction
        if "vendor" not in creature.roles:
            code, why = "no-flag", f"It lacks the vendor flag of {vendor.npc.origin}."
            doubt = "Its script may have cleared that." if vendor.npc.is_scripted else None
        else:
            code, why, doubt = "refused", "It trades with neither side.", None
            if not factions.knows(faction):
                doubt = "Give --data a folder with FactionTemplate.dbc, to try it at neutral."
            elif factions.is_enemy_of_all(faction):
                doubt = f"Its faction template, {faction}, is an enemy of all players."
            elif vendor.npc.is_scripted:
                doubt = "Its script may keep it from that."
        if doubt:
            return self.untried(check, "skipped", "cannot-try", f"{why} {doubt}")
        return self.untried(check, "failed", code, f"{why} {error}")

    async def _prices(
        self, check: VendorCheck, worker: Worker, vendor: Vendor, wares: Sequence[Ware]
    ) -> Result[VendorCheck]:
        if not (pairs := judge.priced(vendor, wares)):
            raise _cannot("It lists nothing that costs money alone.")
        if any(judge.price_faults(pairs)):
            creature, wares = await self._open(worker, vendor)
            pairs = judge.priced(vendor, wares)
            is_off = any(judge.price_faults(pairs)) and judge.is_discounted(pairs)
            if is_off and not self._factions.knows(creature.faction):
                raise _cannot(
                    "It gives the bot a discount. Give --data a folder with FactionTemplate.dbc,"
                    " to try it at neutral."
                )
        seen = {f"the price of item {w.entry}": w.price for w, o in pairs if not o.is_conditional}
        text = f"The prices of {_wares(len(pairs))} are the tables'."
        return _judged(check, judge.price_faults(pairs), text, seen)

    async def _buy(
        self, check: VendorCheck, worker: Worker, vendor: Vendor, wares: Sequence[Ware]
    ) -> Result[VendorCheck]:
        if not (ware := judge.to_buy(judge.priced(vendor, wares))):
            raise _cannot("Each ware is limited in stock, or wants more than money.")
        fault = await self._purchase(worker, vendor, ware)
        if fault:  # it may have walked on, or the bot's standing has changed since the list
            _, wares = await self._open(worker, vendor)
            ware = next((each for each in wares if each.entry == ware.entry), ware)
            fault = await self._purchase(worker, vendor, ware)
        text = f"Bought {ware.count} of {judge.named(ware)} for {ware.price} copper."
        return _judged(check, [fault] if fault else [], text, {"a purchase": "made"})

    async def _purchase(self, worker: Worker, vendor: Vendor, ware: Ware) -> Cause | None:
        bot = worker.bot
        if bot.me.money < ware.price:
            await worker.gm.add_money(max(ware.price, 1_000_000))
        creature = await visit(worker, vendor.npc)
        money, had = bot.me.money, bot.inventory.count(ware.entry)
        worker.note_action()
        try:
            await bot.npcs.buy(creature, ware)
        except ActionError as error:
            return Cause("not-sold", 1, str(error))
        paid, got = money - bot.me.money, bot.inventory.count(ware.entry) - had
        try:
            while bot.inventory.count(ware.entry):
                await bot.inventory.destroy(ware.entry)
        except ActionError:
            worker.used_up = True
        if (paid, got) == (ware.price, ware.count):
            return None
        return Cause(
            "wrong-charge" if got == ware.count else "not-delivered",
            1,
            f"It lists {ware.count} of {judge.named(ware)} for {ware.price} copper, but gave {got}"
            f" for {paid}.",
        )


def _judged(
    check: VendorCheck,
    faults: Iterable[Cause],
    passed: str,
    seen: dict[str, Any],
    wares: tuple[Ware, ...] = (),
) -> VendorResult:
    if not (causes := list(faults)):
        return VendorResult(check, "passed", passed, seen=seen, wares=wares)
    more = f" And {len(causes) - _MOST_CAUSES} more." if causes[_MOST_CAUSES:] else ""
    text = " ".join(cause.text for cause in causes[:_MOST_CAUSES]) + more
    kept = None if check.case == "buy" else seen
    return VendorResult(check, "failed", text, (causes[0],), seen=kept, wares=wares)


def _cannot(why: str) -> SetupError:
    return SetupError("cannot-try", why, by_design=True)


def _wares(count: int) -> str:
    return "1 ware" if count == 1 else f"{count} wares"
