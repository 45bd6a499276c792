"""The kinds of map, which the game and the servers number alike."""

from typing import Literal, get_args

MapKind = Literal["world", "dungeon", "raid", "battleground", "arena"]


def map_kind(number: int) -> MapKind:
    """An unknown number is no kind of instance to the servers, so it counts as the world."""
    kinds: tuple[MapKind, ...] = get_args(MapKind)
    return kinds[number] if 0 <= number < len(kinds) else "world"
