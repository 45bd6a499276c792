"""Buying from a vendor, and talking to a creature."""

from wowprobe.checks.quests.play.outing import Miss, Outing, Search, code_doubt
from wowprobe.checks.quests.play.plan import Way
from wowprobe.checks.visits import is_free
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.serverdb.objectives import Objective
from wowprobe.serverdb.sources import Ref
from wowprobe.sweeping.worker import cannot

_MOST_LOTS = 20


class Dealing:
    def __init__(self, outing: Outing, way: Way, objective: Objective) -> None:
        assert way.target is not None
        self._outing, self._way, self._target = outing, way, way.target
        self._objective, self._search = objective, Search(outing, way.target)

    async def once(self) -> Miss:
        outing, target = self._outing, self._target
        factions, me = outing.world.factions, outing.bot.me
        if factions.team(target.faction) not in (None, me.team):
            raise cannot(f"{target} is of the other side.")
        await factions.make_neutral(outing.worker, target.faction)
        npc = await self._search.next(Creature, is_free)
        outing.worker.note_action()
        return await (self._buy(npc) if self._way.how == "buy" else self._talk(npc))

    async def _buy(self, npc: Creature) -> Miss:
        outing, target, item = self._outing, self._target, self._objective.ref.entry
        wares = await outing.bot.npcs.wares(npc)
        if ware := next((each for each in wares if each.entry == item), None):
            lots = min(-(-outing.lacking(self._objective) // max(ware.count, 1)), _MOST_LOTS)
            if ware.price:
                await outing.gm.add_money(ware.price * lots)
            await outing.bot.npcs.buy(npc, ware, lots)
            return Miss("not-sold", f"{{}} purchases from {target} brought none.", "")
        await outing.gm.set_mode(True)  # a GM also sees what is kept from a class or a rank
        is_withheld = any(each.entry == item for each in await outing.bot.npcs.wares(npc))
        await outing.gm.set_mode(False)
        if is_withheld:
            raise cannot(f"{target} does not sell it to such a character as the bot.")
        why = "The server likely lacks that row of its wares, or has dropped it."
        return Miss(
            "not-sold", f"{target} did not list it in {{}} tries.", why, code_doubt(self._target)
        )

    async def _talk(self, npc: Creature) -> Miss:
        outing, target, words = self._outing, self._target, self._way.source.option
        menu = await outing.bot.npcs.gossip(npc)
        option = next((each for each in menu.options if each.text == words), None)
        if option is None:
            raise cannot(f'{target} does not show the bot the option "{words}".')
        await outing.bot.npcs.choose(option)
        await outing.bot.barrier()
        doubt, event = code_doubt(self._target), Ref("event", outing.quest.id)
        if any(each.ref == event for each in outing.world.tables.of(outing.quest.id)):
            doubt = "A talk does not count for a quest that has an event."
        why = "The server likely has another row for the quest, or for the option."
        return Miss("no-credit", f"{{}} talks with {target} gave no credit.", why, doubt)
