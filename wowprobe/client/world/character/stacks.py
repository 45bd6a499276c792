"""Items that the bot is told of but does not hold: in a letter, a trade or a guild's bank."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Stack:
    entry: int
    count: int
    _place: int = field(default=0, repr=False, compare=False)
    """What the server knows it by: a slot, or an id."""
