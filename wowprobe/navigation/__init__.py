"""A server's navmesh (its `mmaps/`): the floor under a point, and routes over it."""

from wowprobe.navigation.mesh import NavMesh, find_navmesh, load_navmesh
from wowprobe.navigation.route import Route, Step
from wowprobe.navigation.tile import SURFACES, WALKABLE, Surface

__all__ = [
    "SURFACES",
    "WALKABLE",
    "NavMesh",
    "Route",
    "Step",
    "Surface",
    "find_navmesh",
    "load_navmesh",
]
