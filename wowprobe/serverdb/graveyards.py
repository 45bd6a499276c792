"""What a server's tables say of graveyards, the places that they serve, and spirit healers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.model import Origin, Team
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

_LINKS, _PLACES = ("game_graveyard_zone", "graveyard_zone"), ("world_safe_locs", "game_graveyard")
REQUIRED = {
    **creatures.REQUIRED,
    "game_graveyard_zone": Known(
        "id ghost_zone ghost_loc link_kind patch_max", "faction patch_min"
    ),
    "graveyard_zone": Known("id ghostzone", "faction", texts="comment"),
    **dict.fromkeys(_PLACES, Known("id", "map", "x y z o", "name comment")),
}
_TEAMS: Mapping[int, tuple[Team, ...]] = {
    0: ("alliance", "horde"),
    67: ("horde",),
    469: ("alliance",),
}


@dataclass(frozen=True, slots=True)
class Graveyard:
    id: int
    name: str
    position: Position
    origin: Origin

    def __str__(self) -> str:
        return f"{self.name} (graveyard {self.id})" if self.name else f"graveyard {self.id}"


@dataclass(frozen=True, slots=True)
class Link:
    """A row that sends the dead of a place to a graveyard."""

    graveyard: int
    place: int
    """An area or a zone, or with `is_of_map` a map."""
    is_of_map: bool
    teams: tuple[Team, ...]
    table: str
    origin: Origin


@dataclass(frozen=True)
class Graveyards:
    links: tuple[Link, ...]
    by_id: Mapping[int, Graveyard] | None
    """None where the core reads WorldSafeLocs.dbc."""
    healers: tuple[Npc, ...]
    spawned: tuple[Position, ...]
    """Where creatures are."""
    landings: tuple[Position, ...]
    """Where portals lead."""


def links(store: Store, patch: int) -> tuple[Link, ...]:
    rows = ((row, table) for table in _LINKS for row in records(store, table))
    found = (_link(row, table) for row, table in rows if row.is_in_patch(patch))
    return tuple(sorted(found, key=lambda link: (link.place, link.graveyard)))


def in_tables(store: Store) -> Mapping[int, Graveyard] | None:
    places = (_graveyard(row) for table in _PLACES for row in records(store, table))
    return {place.id: place for place in places} or None


def in_game(rows: Iterable[Mapping[str, Any]], where: str) -> Mapping[int, Graveyard]:
    """From the rows of WorldSafeLocs.dbc."""
    places = ((row, Position(row["map"], row["x"], row["y"], row["z"])) for row in rows)
    return {row["id"]: Graveyard(row["id"], row["name"], at, Origin(where)) for row, at in places}


def _read(store: Store, build: Build, patch: int, core: str | None) -> Graveyards:
    templates = creatures.templates(store, patch)
    healers = creatures.npcs_with_role(store, templates, "spirit healer", build, patch)
    return Graveyards(
        links(store, patch),
        in_tables(store),
        tuple(healers.values()),
        tuple(map(_spawn_point, records(store, "creature"))),
        tuple(row.position("target") for row in records(store, "areatrigger_teleport")),
    )


def _link(row: Record, table: str) -> Link:
    place = row.integer("ghost_zone", 0) or row.integer("ghost_loc", 0)
    teams = _TEAMS.get(row.integer("faction", 0), ())
    return Link(
        row.integer("id"), place, bool(row.integer("link_kind", 0)), teams, table, row.origin
    )


def _graveyard(row: Record) -> Graveyard:
    place = Position(row.integer("map"), *(row.real(axis) for axis in "xyz"))
    return Graveyard(row.integer("id"), row.text("name") or row.text("comment"), place, row.origin)


def _spawn_point(row: Record) -> Position:
    return Position(row.integer("map"), row.integer("position_x"), row.integer("position_y"), 0)


GRAVEYARDS = Dataset(
    "the graveyard tables, such as game_graveyard_zone,",
    Catalog(REQUIRED, {**creatures.DETAILS, "areatrigger_teleport": "target_map"}),
    _read,
)
