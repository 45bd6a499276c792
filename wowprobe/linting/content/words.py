"""Phrases that the lists of changes share."""

from collections.abc import Iterable, Iterator, Mapping

from wowprobe.serverdb.creatures import Spawn

_MOST_LISTED = 5


def listed(items: Iterable[str], joint: str = ", ") -> str:
    """The first few of them, each once."""
    some = list(dict.fromkeys(items))
    more = f"{joint}and {len(some) - _MOST_LISTED} more" if some[_MOST_LISTED:] else ""
    return joint.join(some[:_MOST_LISTED]) + more


def now_and_was(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    """A clause for each value that differs. The keys name them."""
    for label, value in new.items():
        if value != old[label]:
            yield f"{label}: {_shown(value)} (was {_shown(old[label])})"


def _shown(value: object) -> str:
    return "none" if value in (None, "") else str(value)


def of_spawns(old: tuple[Spawn, ...], new: tuple[Spawn, ...]) -> str | None:
    """A predicate for a creature or an object. None if its spawns are as they were."""
    if old == new:
        return None
    if not new:
        return "is no longer spawned"
    if len(old) != len(new):
        return f"has {len(new)} {'spawn' if len(new) == 1 else 'spawns'} (was {len(old)})"
    has_moved = {spawn.position for spawn in old} != {spawn.position for spawn in new}
    return "has moved" if has_moved else "has a spawn that is edited"
