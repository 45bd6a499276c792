"""Which node each flight master serves, for which side, and where it flies to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from wowprobe.dbc import GameData
from wowprobe.dbc.table import Table
from wowprobe.errors import InputError
from wowprobe.linting.content.sides import Sides
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.model import Origin, Team
from wowprobe.serverdb.taxis import Node, TaxiPath, Taxis

NEAR = 100.0
"""Yards. A flight master or a landing that is further from a node is somewhere else."""
_TEAMS: tuple[Team, ...] = ("alliance", "horde")


@dataclass(frozen=True, slots=True)
class Route:
    path: TaxiPath
    start: Node
    end: Node
    team: Team
    has_mount: bool
    """Whether the start's mount for that side is a creature that exists."""


@dataclass(frozen=True, slots=True)
class Master:
    npc: Npc
    """With the spawns at this node only."""
    is_coded: bool
    team: Team | None
    node: Node | None
    """None if no node of its side is near."""
    routes: tuple[Route, ...]


class Network:
    def __init__(self, data: GameData | None, tables: Taxis, sides: Sides) -> None:
        own = dict(_nodes(_table(data, "TaxiNodes"))) if tables.nodes is None else tables.nodes
        self.nodes: Mapping[int, Node] = {**own, **tables.more_nodes}
        table = _table(data, "TaxiPath")
        paths = {row["id"]: TaxiPath(**row, origin=Origin(table.where)) for row in table}
        ordered = sorted({**paths, **tables.more_paths}.items())
        self._paths = {(path.start, path.end): path for _, path in ordered}  # the last one counts
        self._leaving: defaultdict[int, list[TaxiPath]] = defaultdict(list)
        for path in self._paths.values():
            self._leaving[path.start].append(path)
        self._strips: defaultdict[tuple[int, float], list[Node]] = defaultdict(list)
        """By map and by a strip of x, the nodes that may be near."""
        for _, node in sorted(self.nodes.items()):
            for step in (-1, 0, 1):
                self._strips[node.position.map, node.position.x // NEAR + step].append(node)
        self._creatures, self._coded = tables.creatures, tables.coded
        self._npcs, self._sides = tables.masters, sides
        self.masters = {
            entry: self._master(npc, sides.team(npc.faction))
            for entry, npc in tables.masters.items()
        }

    def name(self, node: int) -> str:
        return str(self.nodes.get(node) or f"node {node}")

    def posts(self) -> Iterator[tuple[Npc, Node]]:
        """Each flight master with the nodes that it serves: by any spawn, for any side."""
        for npc in self._npcs.values():
            side = self._sides.team(npc.faction)
            for team in (side,) if side else _TEAMS:
                nodes = (self._node_at(spawn.position, (team,)) for spawn in npc.spawns)
                yield from ((npc, node) for node in nodes if node)

    def usable_paths(self) -> set[tuple[int, int]]:
        """The start and the end of each path whose two nodes have a mount for one side."""
        return {
            (start, end)
            for start, end in self._paths
            if start != end and start in self.nodes and end in self.nodes
            if any(self.nodes[start].mount(t) and self.nodes[end].mount(t) for t in _TEAMS)
        }

    def _master(self, npc: Npc, side: Team | None) -> Master:
        teams, is_coded = (side,) if side else _TEAMS, npc.entry in self._coded
        if npc.position is None or not (node := self._node_at(npc.position, teams)):
            return Master(npc, is_coded, side, None, ())
        here = (spawn for spawn in npc.spawns if self._node_at(spawn.position, teams) is node)
        served = [team for team in teams if node.mount(team)]
        routes = sorted(self._routes(node, served), key=lambda route: (route.team, route.end.id))
        return Master(replace(npc, spawns=tuple(here)), is_coded, served[0], node, tuple(routes))

    def _node_at(self, place: Position, teams: tuple[Team, ...]) -> Node | None:
        """Servers take the nearest node with a mount for the player's side."""
        near = (
            node
            for node in self._strips[place.map, place.x // NEAR]
            if any(map(node.mount, teams)) and place.distance_to(node.position) <= NEAR
        )
        return min(near, key=lambda node: place.distance_to(node.position), default=None)

    def _routes(self, start: Node, teams: list[Team]) -> Iterator[Route]:
        """A player can learn only the nodes that have a mount for its side."""
        for path in self._leaving[start.id]:
            end = self.nodes.get(path.end)
            if end is None or end is start:
                continue
            if team := next(filter(end.mount, teams), None):
                yield Route(path, start, end, team, start.mount(team) in self._creatures)


def _table(data: GameData | None, name: str) -> Table:
    table = data.table(name) if data else None
    if table is None:
        raise InputError(
            f"A sweep of taxis needs {name}.dbc. Give --data the game's folder or the server's"
            " data folder."
        )
    return table


def _nodes(table: Table) -> Iterator[tuple[int, Node]]:
    for row in table:
        place, origin = Position(row["map"], row["x"], row["y"], row["z"]), Origin(table.where)
        mounts = row["horde_mount"], row["alliance_mount"]
        yield row["id"], Node(row["id"], row["name"], place, *mounts, origin)
