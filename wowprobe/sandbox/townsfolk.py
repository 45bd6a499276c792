"""Trainers and NPCs with gossip, for a world that is given some."""

from collections.abc import Mapping
from dataclasses import dataclass

from wowprobe.position import Position


@dataclass(frozen=True, slots=True)
class Lesson:
    spell: int
    teaches: int
    price: int
    level: int = 1
    cast_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Trainer:
    name: str
    position: Position
    lessons: tuple[Lesson, ...]
    class_: int = 0
    """The only one that it teaches, unless 0."""


@dataclass(frozen=True, slots=True)
class Page:
    """A gossip menu."""

    text_id: int
    text: str
    options: tuple[tuple[str, int], ...] = ()
    """The words of each, and the page that it opens. With 0, it opens none."""
    teleports: tuple[tuple[int, Position], ...] = ()
    """By the number of an option, where it sends the player."""


@dataclass(frozen=True, slots=True)
class Talker:
    name: str
    position: Position
    pages: Mapping[int, Page]
    """By id. It greets with the first."""
