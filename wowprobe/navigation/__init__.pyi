from .mesh import NavMesh as NavMesh
from .mesh import find_navmesh as find_navmesh
from .mesh import load_navmesh as load_navmesh
from .route import Route as Route
from .route import Step as Step
from .tile import SURFACES as SURFACES
from .tile import WALKABLE as WALKABLE
from .tile import Surface as Surface
