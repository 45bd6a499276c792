"""What an NPC's windows show."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.world.objects.templates import word_for
from wowprobe.protocol.guid import Guid

_LESSON_STATES = ("available", "unavailable", "known")


@dataclass(frozen=True, slots=True)
class Option:
    id: int
    text: str
    asks_for_text: bool


@dataclass(frozen=True, slots=True)
class ListedQuest:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Ware:
    entry: int
    name: str | None
    price: int
    """Copper, for one lot of `count` items."""
    count: int
    stock: int | None
    """None if it never runs out."""
    slot: int

    @classmethod
    def read(cls, row: Any, name: str | None) -> "Ware":
        stock = None if row.stock < 0 else row.stock
        return cls(row.entry, name, row.price, row.count, stock, row.slot)


@dataclass(frozen=True, slots=True)
class Lesson:
    spell: int
    """In 5875 this is a spell that teaches the one meant."""
    name: str | None
    price: int
    level: int
    state: str
    """`available`, `unavailable` or `known`."""
    is_profession: bool = False
    """It starts one of the two professions that a character may have."""

    @classmethod
    def read(cls, row: Any, name: str | None) -> "Lesson":
        state = word_for(_LESSON_STATES, row.state, "state")
        return cls(row.spell, name, row.price, row.level, state, any(row.profession[4:]))


@dataclass(frozen=True, slots=True)
class Menu:
    """The window that an NPC opened. Only the parts that it shows are filled."""

    npc: Guid
    text: str = ""
    options: tuple[Option, ...] = ()
    quests: tuple[ListedQuest, ...] = ()
    wares: tuple[Ware, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    _id: int = 0
    kind: str = "gossip"
    """`gossip`, `quest`, `vendor` or `trainer`."""
    text_id: int | None = None
    """For gossip, the row of `npc_text`."""
