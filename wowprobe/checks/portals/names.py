"""What to call a trigger: its row's name, or else its place."""

from collections.abc import Iterator

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.position import Position

_NEAR = 400.0
"""Yards."""


def name_of(trigger: int, known: Knowledge) -> str:
    tables = known.tables
    rows = [*reversed(tables.rows(trigger).items())]
    named = [row for effect, row in rows if effect != "script"]
    named += [each.row for each in known.dropped if each.row.trigger == trigger]
    if name := next(filter(None, (getattr(row, "name", "").strip() for row in named)), None):
        return name
    if (volume := known.triggers.get(trigger)) is None:
        return "unknown trigger"
    place = _place(volume.center, known)
    if explore := tables.quests.get(trigger):
        return f"Quest {explore.quest}, {place}"
    return place[0].upper() + place[1:]


def _place(at: Position, known: Knowledge) -> str:
    title = known.map_title(at.map) or f"map {at.map}"
    gap, name = min(_landmarks(at, known), default=(_NEAR, ""))
    if gap < _NEAR and known.kind(at.map) in ("world", None):
        return f"near {name} ({title})"
    return f"{title}, at {at.x:.0f}, {at.y:.0f}"


def _landmarks(at: Position, known: Knowledge) -> Iterator[tuple[float, str]]:
    """Graveyards and flight points by the client's data, and inns by the tables."""
    yield from ((at.distance_to(place), name) for name, place in known.landmarks)
    for inn in known.tables.inns.values():
        if inn.name.strip() and (volume := known.triggers.get(inn.trigger)):
            yield at.distance_to(volume.center), inn.name.strip()
