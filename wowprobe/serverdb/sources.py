"""The words for what a quest asks for, and for the ways in which that comes about."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from wowprobe.serverdb.model import Origin

RefKind = Literal["creature", "game object", "item", "event", "trigger", "quest", "spell"]
Way = Literal[
    "kill",
    "talk",
    "use",
    "trigger",
    "creature loot",
    "object loot",
    "item loot",
    "pickpocketing",
    "skinning",
    "disenchanting",
    "prospecting",
    "milling",
    "fishing",
    "mail",
    "player loot",
    "spell loot",
    "vendor",
    "quest item",
    "quest reward",
    "starting item",
    "achievement",
    "spell",
    "script",
    "spawn",
]


class Ref(NamedTuple):
    """A template, by its entry. An `event` has the id of the quest that it completes."""

    kind: RefKind
    entry: int


@dataclass(frozen=True, slots=True)
class Source:
    """One way to get an item or credit, or for a creature or an object to enter the world."""

    way: Way
    owner: Ref | None
    """What is killed, opened, bought from or cast. None if we do not follow that further."""
    origin: Origin
    chance: float = 1.0
    """From 0 to 1: the least that one try has, at a drop rate of 1."""
    is_conditional: bool = False
    """A condition, an event, a loot mode or a limited stock decides too."""
    flaw: str | None = None
    """Why this row never yields, in words."""
    needs_quest: bool = False
    """It drops only for a player who has a quest for it."""
    option: str = ""
    """For `talk`, the words to choose."""
