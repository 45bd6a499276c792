"""Where the tables put creatures and ghosts, to be held against the navmesh."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.protocol.fields import update_fields
from wowprobe.serverdb import creatures, graveyards
from wowprobe.serverdb.catalog import Catalog, Dataset
from wowprobe.serverdb.graveyards import Graveyard
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

_TEMPLATE = "inhabit_type inhabittype flags_extra extraflags unit_flags unitflags static_flags1"
_REQUIRED = {**graveyards.REQUIRED, **creatures.required(_TEMPLATE)}
_DETAILS = {
    **creatures.DETAILS,
    "creature_template_movement": "flight",
    "creature_movement_override": "flight",
}
_ON_THE_GROUND, _IN_THE_AIR = 0x1, 0x4
"""Of the inhabit type."""
_UNSEEN = 0x80
"""Of the extra flags: an invisible helper for spells and scripts."""
_NOT_SELECTABLE = 0x2000000
_UNINTERACTIBLE = 0x200
"""The same, among vmangos's static flags."""


@dataclass(frozen=True, slots=True)
class Resident:
    """A spawn of a creature."""

    guid: int
    entry: int
    name: str
    position: Position
    origin: Origin
    needs_floor: bool
    """False if it flies or only swims, or is only a helper, which may be put anywhere."""
    gives_quests: bool

    def __str__(self) -> str:
        name = f' "{self.name}"' if self.name else ""
        return f"{self.entry}{name} (guid {self.guid})"


@dataclass(frozen=True)
class Places:
    residents: tuple[Resident, ...] = ()
    graveyards: Mapping[int, Graveyard] | None = None
    """None where the core reads WorldSafeLocs.dbc."""
    linked: Set[int] = frozenset()
    """The graveyards that some ghost is sent to."""


def _read(store: Store, build: Build, patch: int, core: str | None) -> Places:
    templates = creatures.templates(store, patch)
    giver = update_fields(build).npc_roles["quest giver"]
    flying_entries = _flying(store, "creature_template_movement", "creatureid")
    flying_guids = _flying(store, "creature_movement_override", "spawnid")
    residents = []
    for entry, spawns in creatures.spawns_by_entry(store, patch).items():
        if (row := templates.get(entry)) is None and templates:
            continue  # the server drops them
        needs_floor = entry not in flying_entries and not (row and _floats(row))
        name, flags = (row.text("name"), row.first("npcflag", "npcflags")) if row else ("", 0)
        residents += [
            Resident(
                *(spawn.guid, entry, name, spawn.position, spawn.origin),
                needs_floor=needs_floor and spawn.guid not in flying_guids,
                gives_quests=bool((spawn.flags or flags) & giver),
            )
            for spawn in spawns
        ]
    linked = {link.graveyard for link in graveyards.links(store, patch)}
    return Places(tuple(residents), graveyards.in_tables(store), linked)


def _flying(store: Store, table: str, key: str) -> set[int]:
    """With those that only swim."""
    return {
        row.integer(key)
        for row in records(store, table)
        if row.integer("flight", 0) or (row.integer("swim", 0) and not row.integer("ground", 1))
    }


def _floats(template: Record) -> bool:
    lives = template.integer("inhabit_type", 0) or _ON_THE_GROUND
    return bool(
        lives & (_ON_THE_GROUND | _IN_THE_AIR) != _ON_THE_GROUND
        or template.first("flags_extra", "extraflags") & _UNSEEN
        or template.integer("unit_flags", 0) & _NOT_SELECTABLE
        or template.integer("static_flags1", 0) & _UNINTERACTIBLE
    )


PLACES = Dataset("the tables of creatures and graveyards", Catalog(_REQUIRED, _DETAILS), _read)
