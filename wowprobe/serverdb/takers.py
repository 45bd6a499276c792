"""How a quest is handed in, by a server's tables: to which creatures, or to nobody."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.records import newest, records
from wowprobe.serverdb.sql.store import Store

_REQUIRED = {
    **creatures.REQUIRED,
    "creature_involvedrelation": Known("id quest", "patch_min patch_max"),
    "quest_template": Known("entry patch", "questflags", wide=True),
}
_AUTO_REWARDED = 0x400


@dataclass(frozen=True)
class Takers:
    by_quest: Mapping[int, tuple[Npc, ...]]
    """Those that are always there come first, and those with no spawn last."""
    automatic: Set[int]
    """The quests that count as handed in once they are complete."""
    factions: Mapping[int, FactionTemplate]


def _read(store: Store, build: Build, patch: int, core: str | None) -> Takers:
    templates = creatures.templates(store, patch)
    npcs = creatures.npcs_with_role(store, templates, "quest giver", build, patch)
    found: defaultdict[int, list[Npc]] = defaultdict(list)
    for row in records(store, "creature_involvedrelation"):
        in_force = row.integer("patch_min", 0) <= patch <= row.integer("patch_max", patch)
        if in_force and row.integer("id") in npcs:
            found[row.integer("quest")].append(npcs[row.integer("id")])
    quests = newest(records(store, "quest_template"), "entry", "patch", patch)
    return Takers(
        {quest: tuple(sorted(takers, key=_doubt)) for quest, takers in found.items()},
        {id for id, row in quests.items() if row.integer("questflags", 0) & _AUTO_REWARDED},
        creatures.faction_templates(store, build),
    )


def _doubt(npc: Npc) -> tuple[bool, bool, int]:
    return (not npc.spawns, all(spawn.depends_on for spawn in npc.spawns), npc.entry)


TAKERS = Dataset("the tables of quests and creatures", Catalog(_REQUIRED, creatures.DETAILS), _read)
