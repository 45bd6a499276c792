"""Using the item that a quest provides, and opening one that holds what it wants."""

from wowprobe.checks.quests.play.outing import Miss, Outing, Search, code_doubt
from wowprobe.checks.quests.play.plan import Way
from wowprobe.checks.visits import is_free
from wowprobe.client.world.objects.kinds import Creature, WorldObject
from wowprobe.errors import ActionError
from wowprobe.serverdb.objectives import Objective
from wowprobe.sweeping.worker import cannot

_LONGEST_CHANNEL, _FLIGHT = 30, 0.5
"""Seconds."""


class Casting:
    def __init__(self, outing: Outing, way: Way, objective: Objective) -> None:
        self._outing, self._way, self._objective = outing, way, objective
        self._search = Search(outing, way.target) if way.target else None

    async def once(self) -> Miss:
        outing, way, tool = self._outing, self._way, self._way.tool
        assert tool is not None
        if not outing.bot.inventory.count(tool.ref.entry):
            raise cannot(f"{tool} is used up, or was never given.")
        found = await self._search.next(WorldObject, _is_whole) if self._search else None
        aim = None if way.source.way == "spell" else found  # or that is only its focus
        outing.worker.note_action()
        async with outing.sheltered(way):
            cast = await outing.bot.inventory.use(tool.ref.entry, aim)
            await outing.bot.barrier()
            is_channelled = bool(outing.bot.spells.casting)
            await outing.wait(lambda: not outing.bot.spells.casting, _LONGEST_CHANNEL)
        await outing.bot.stay(_FLIGHT)
        await outing.bot.barrier()
        if self._search and aim:
            self._search.put_off[aim.guid] += 1
            if aim.guid not in cast.hits:
                raise ActionError(f"The spell of {tool} does not hit it.")
            # The core itself counts each hit of the row's spell, unless a channel breaks off.
            is_named = self._objective.ref == (aim.kind, aim.entry)
            if is_named and not is_channelled and way.target and not way.target.code:
                why = "The server's row for the quest likely names another spell."
                return Miss("no-credit", f"{{}} hits with {tool} gave no credit.", why)
        # Any other spell may need much that no table shows.
        return Miss("no-credit", f"{{}} uses of {tool} did nothing.", "", "Its spell may ask more.")


async def unpack(outing: Outing, way: Way) -> Miss:
    box = way.target
    assert box is not None
    if (item := outing.bot.inventory.find(box.ref.entry)) is None:
        raise cannot(f"{box} is used up, or was never given.")
    outing.worker.note_action()
    await outing.take(await outing.bot.loot.open(item), everything=True)
    await outing.bot.barrier()
    return Miss(
        "no-drop",
        f"{{}} openings of {box} gave none.",
        "The server likely lacks that loot row.",
        code_doubt(box),
    )


def _is_whole(found: WorldObject) -> bool:
    return not isinstance(found, Creature) or is_free(found)
