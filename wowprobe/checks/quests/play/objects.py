"""Using a game object for its credit, and emptying a chest."""

from wowprobe.checks.quests.play.outing import Miss, Outing, Search
from wowprobe.checks.quests.play.plan import Way
from wowprobe.client.world.objects.kinds import GameObject
from wowprobe.errors import ActionError
from wowprobe.protocol.fields import (
    OBJECT_IN_USE,
    OBJECT_LIT,
    OBJECT_NEEDS_QUEST,
    OBJECT_NO_INTERACT,
)
from wowprobe.serverdb.targets import Target
from wowprobe.sweeping.worker import SetupError, cannot

_NO_LOCK_DATA = "Lock.dbc"
"""A word of the refusal when no spell of the bot's fits, and the data does not say what would."""
_PAUSE = 1
_USED_UP = 3
"""Seconds in which an object goes, if its use ends it."""


class Handling:
    def __init__(self, outing: Outing, way: Way) -> None:
        assert way.target is not None
        self._outing, self._way, self._target = outing, way, way.target
        self._bot, self._search = outing.bot, Search(outing, way.target)
        self._emptied: set[int] = set()
        """Chests that have stayed, and so may not have new loot."""

    async def once(self) -> Miss:
        """Raises ActionError for a try that shows nothing, such as a lock that stays shut."""
        outing, target = self._outing, self._target
        found = await self._search.next(GameObject, self._is_ready)
        self._search.put_off[found.guid] += 1
        await self._bot.objects.learn_names()
        if why := self._why_dead(found):
            await self._bot.stay(_PAUSE)
            happened = f"{target} could not be clicked in {{}} tries."
            return Miss("not-usable", happened, why, outing.doubt(target))
        if found.position:
            await outing.go(found.position)
        outing.worker.note_action()
        return await (self._use(found) if self._way.how == "use" else self._empty(found))

    def _flags(self, found: GameObject) -> int:
        return found.fields.get(self._outing.at.object_flags, 0)

    def _is_ready(self, found: GameObject) -> bool:
        return not self._flags(found) & OBJECT_IN_USE and found.guid not in self._emptied

    def _why_dead(self, found: GameObject) -> str | None:
        """The game sends nothing for such an object, though a server may obey if it did."""
        flags, lit = self._flags(found), found.fields.get(self._outing.at.object_dynamic_flags, 0)
        if found.type != (due := "goober" if self._way.how == "use" else "chest"):
            return f"Its type is {found.type}, where it takes a {due}."
        if flags & OBJECT_NO_INTERACT:
            return "Its flags forbid that."
        if flags & OBJECT_NEEDS_QUEST and not lit & OBJECT_LIT:
            if self._outing.quest.is_instant:
                raise ActionError("It takes a quest in the log, where this one never is.")
            return "Its flags ask for a quest, and the server does not tie it to this one."
        return None

    async def _use(self, found: GameObject) -> Miss:
        target = self._target
        async with self._outing.sheltered(self._way):
            is_guess = await self._open(found)
        await self._bot.barrier()
        if not found.in_sight or found.is_active or not self._is_ready(found):
            await self._restore(found)
        doubt = "It has a cooldown, which may be why." if target.has_cooldown else None
        if target.has_ai or self._outing.world.tables.is_aimed_at(target):
            doubt = "A script or a requirement may be why."
        if is_guess:
            doubt = "The item that the bot took for its key may be none."
        why = "The server likely has another row for the quest, or for the object."
        return Miss("no-credit", f"{{}} uses of {target} gave no credit.", why, doubt)

    async def _open(self, found: GameObject) -> bool:
        """Says whether it took the quest's item for the key, which only Lock.dbc would name."""
        try:
            await self._bot.locks.open(found)
        except ActionError as error:
            if _NO_LOCK_DATA not in str(error):
                raise
            key = next(
                filter(None, map(self._bot.inventory.find, self._outing.quest.provided)), None
            )
            if key is None:
                raise _locked(self._target) from None
            await self._bot.locks.open(found, key=key)
            return True
        return False

    async def _empty(self, found: GameObject) -> Miss:
        async with self._outing.sheltered(self._way):
            try:
                spoils = await self._bot.loot.open(found)
            except ActionError as error:
                if _NO_LOCK_DATA in str(error):
                    raise _locked(self._target) from None
                await self._restore(found)  # on cmangos, a click ends a chest that has no lock
                raise
            self._emptied.add(found.guid)
            await self._outing.take(spoils, everything=True)
        if await self._restore(found):
            self._emptied.discard(found.guid)
        why = "The server likely lacks that loot row, or has another list for the object."
        return Miss("no-drop", f"{{}} openings of {self._target} gave none.", why)

    async def _restore(self, found: GameObject) -> bool:
        """Says whether it was used up. One that stays resets by a timer of its own."""
        is_gone = await self._outing.wait(lambda: not found.in_sight, _USED_UP)
        if is_gone and (place := found.position):
            spawn = min(self._target.spawns, key=lambda spawn: spawn.position.distance_to(place))
            commands = self._outing.commands.respawn_object
            await self._bot.objects.target(None)
            await self._outing.gm.run(*(line.format(guid=spawn.guid) for line in commands))
        return is_gone


def _locked(target: Target) -> SetupError:
    return cannot(f"{target} takes a key or a profession, which is not played.")
