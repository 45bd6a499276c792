"""The creatures at which a player can queue for a battleground."""

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.sql.store import Store


def _read(store: Store, build: Build, patch: int, core: str | None) -> tuple[Npc, ...]:
    templates = creatures.templates(store, patch)
    npcs = creatures.npcs_with_role(store, templates, "battlemaster", build, patch)
    return creatures.surest_first(npc for npc in npcs.values() if npc.spawns)


BATTLEMASTERS = Dataset(
    "the tables of creatures", Catalog(creatures.REQUIRED, creatures.DETAILS), _read
)
