"""What a server's tables say of flight masters, and of their nodes and paths."""

from collections.abc import Mapping
from dataclasses import dataclass

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.model import Origin, Team
from wowprobe.serverdb.records import Record, newest, records
from wowprobe.serverdb.sql.store import Store

_REQUIRED = {
    **creatures.REQUIRED,
    "taxi_nodes": Known(
        "id build", "map_id mount_creature_id1 mount_creature_id2", "x y z", "name"
    ),
}
_DETAILS = {
    **creatures.VISIT_DETAILS,
    "taxinodes_dbc": "continentid",
    "taxipath_dbc": "fromtaxinode",
}


@dataclass(frozen=True, slots=True)
class Node:
    id: int
    name: str
    position: Position
    horde_mount: int
    alliance_mount: int
    """A creature's entry, or 0 if that side does not fly from here."""
    origin: Origin

    def mount(self, team: Team) -> int:
        return self.horde_mount if team == "horde" else self.alliance_mount

    def __str__(self) -> str:
        return f"{self.name} (node {self.id})"


@dataclass(frozen=True, slots=True)
class TaxiPath:
    id: int
    start: int
    end: int
    fare: int
    """Copper."""
    origin: Origin


@dataclass(frozen=True)
class Taxis:
    masters: Mapping[int, Npc]
    factions: Mapping[int, FactionTemplate]
    creatures: frozenset[int]
    """The entries that exist."""
    coded: frozenset[int]
    """Those with a C++ script, which may start flights of its own."""
    nodes: Mapping[int, Node] | None
    """vmangos has them in a table. None where the core reads TaxiNodes.dbc."""
    more_nodes: Mapping[int, Node]
    more_paths: Mapping[int, TaxiPath]
    """AzerothCore lays these over its DBC files."""


def _read(store: Store, build: Build, patch: int, core: str | None) -> Taxis:
    templates = creatures.templates(store, patch)
    own = newest(records(store, "taxi_nodes"), "id", "build", build.number)
    nodes = {id: _node(row, "name", "map_id") for id, row in own.items()}
    more = [_node(row, "name_lang_enus", "continentid") for row in records(store, "taxinodes_dbc")]
    return Taxis(
        creatures.npcs_with_role(store, templates, "flight master", build, patch),
        creatures.faction_templates(store, build),
        frozenset(templates),
        frozenset(entry for entry, row in templates.items() if row.text("script_name")),
        nodes if "taxi_nodes" in store.tables else None,
        {node.id: node for node in more},
        {path.id: path for path in map(_path, records(store, "taxipath_dbc"))},
    )


def _node(row: Record, name: str, map: str) -> Node:
    place = Position(row.integer(map), *(row.real(axis) for axis in "xyz"))
    horde, alliance = row.integer("mount_creature_id1"), row.integer("mount_creature_id2")
    return Node(row.integer("id"), row.text(name), place, horde, alliance, row.origin)


def _path(row: Record) -> TaxiPath:
    start, end = row.integer("fromtaxinode"), row.integer("totaxinode")
    return TaxiPath(row.integer("id"), start, end, row.integer("cost"), row.origin)


TAXIS = Dataset(
    "the tables of flight masters, such as creature,", Catalog(_REQUIRED, _DETAILS), _read
)
