"""To whom a probe can hand in a quest. The tables are large, and are read on first use."""

from functools import cached_property

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.visits import Factions
from wowprobe.errors import InputError
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.takers import TAKERS, Takers

_NONE = Takers({}, frozenset(), {})


class QuestTakers:
    """Tables that cannot be read cost only the probes that need them."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._why_unread = "Give --tables the server's world database."

    @cached_property
    def factions(self) -> Factions:
        return Factions(self._inputs, self._tables.factions)

    def is_automatic(self, quest: int) -> bool:
        return quest in self._tables.automatic

    def of(self, quest: int, team: str) -> list[Npc]:
        """Those that are spawned, and no enemy of this side."""
        every = self._tables.by_quest.get(quest, ())
        return [n for n in every if n.spawns and self.factions.team(n.faction) in (None, team)]

    def why_none(self, quest: int, team: str) -> str | None:
        """None if this side can hand it in."""
        if self.is_automatic(quest) or self.of(quest, team):
            return None
        if self._tables is _NONE:
            return f"The taker of quest {quest} is not known. {self._why_unread}"
        if not (every := self._tables.by_quest.get(quest)):
            return f"No quest giver in `creature_involvedrelation` takes quest {quest}."
        npc = every[0]
        why = f"is an enemy of the {team.capitalize()}" if npc.spawns else "has no spawn"
        return f"The taker of quest {quest}, {npc.name} ({npc.entry}), {why}."

    @cached_property
    def _tables(self) -> Takers:
        try:
            return self._inputs.tables(TAKERS) or _NONE
        except InputError as error:
            self._why_unread = str(error)
            return _NONE
