"""The NPCs that a probe's set-up may need. Their tables are large, and are read on first use."""

from functools import cached_property
from typing import TypeVar

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.visits import Factions
from wowprobe.errors import InputError
from wowprobe.serverdb.battlemasters import BATTLEMASTERS
from wowprobe.serverdb.catalog import Dataset
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.takers import TAKERS, Takers

T = TypeVar("T")


class Npcs:
    """Tables that cannot be read cost only the probes that need them."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._unread: dict[object, str] = {}

    @cached_property
    def factions(self) -> Factions:
        return Factions(self._inputs, self._takers.factions)

    @cached_property
    def battlemasters(self) -> tuple[Npc, ...]:
        return self._read(BATTLEMASTERS) or ()

    def why_no_battlemaster(self) -> str | None:
        if self.battlemasters:
            return None
        return self._unread.get(BATTLEMASTERS, "The tables spawn none. Spawn one, anywhere.")

    def needs_no_taker(self, quest: int) -> bool:
        return quest in self._takers.automatic

    def takers(self, quest: int, team: str) -> list[Npc]:
        """Those that are spawned, and no enemy of this side."""
        every = self._takers.by_quest.get(quest, ())
        return [n for n in every if n.spawns and self.factions.team(n.faction) in (None, team)]

    def why_no_hand_in(self, quest: int, team: str) -> str | None:
        if self.needs_no_taker(quest) or self.takers(quest, team):
            return None
        if TAKERS in self._unread:
            return f"The taker of quest {quest} is not known. {self._unread[TAKERS]}"
        if not (every := self._takers.by_quest.get(quest)):
            return f"No quest giver in `creature_involvedrelation` takes quest {quest}."
        npc = every[0]
        why = f"is an enemy of the {team.capitalize()}" if npc.spawns else "has no spawn"
        return f"The taker of quest {quest}, {npc.name} ({npc.entry}), {why}."

    @cached_property
    def _takers(self) -> Takers:
        return self._read(TAKERS) or Takers({}, frozenset(), {})

    def _read(self, dataset: Dataset[T]) -> T | None:
        try:
            found = self._inputs.tables(dataset)
        except InputError as error:
            self._unread[dataset] = str(error)
            return None
        if found is None:
            self._unread[dataset] = "Give --tables the server's world database."
        return found
