"""Who and what gives each quest, and takes it back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.creatures import Npc, Spawn
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, newest, records
from wowprobe.serverdb.sql.store import Store

STARTS, ENDS = ("questrelation", "queststarter"), ("involvedrelation", "questender")
"""How the names of the tables end, on the MaNGOS line and on the TrinityCore line."""
REQUIRED = {
    **creatures.REQUIRED,
    **{
        f"{owner}_{relation}": Known("id quest", "patch_min patch_max")
        for owner in ("creature", "gameobject")
        for relation in (*STARTS, *ENDS)
    },
    "gameobject_template": Known(
        "entry patch", "type", texts="name ainame script_name scriptname", wide=True
    ),
    "gameobject": Known(
        "guid", "id map patch_min patch_max", "position_x position_y position_z", wide=True
    ),
}
_QUEST_GIVER = 2
"""The type of a game object."""


@dataclass(frozen=True, slots=True)
class Giver:
    """One end of a quest: the cores call its taker a quest giver too."""

    kind: Literal["creature", "game object", "item"]
    npc: Npc
    """An object or an item has no faction, and an item no spawns."""
    origin: Origin
    """Of the row that ties it to the quest."""

    def __str__(self) -> str:
        return f"{self.npc.name} ({self.kind} {self.npc.entry})"

    @property
    def key(self) -> tuple[str, int]:
        return (self.kind, self.npc.entry)

    @property
    def can_be_met(self) -> bool:
        return self.kind == "item" or bool(self.npc.spawns)


class Givers:
    def __init__(self, store: Store, build: Build, patch: int) -> None:
        self._store, self._patch = store, patch
        rows = creatures.templates(store, patch)
        self._creatures = creatures.npcs_with_role(store, rows, "quest giver", build, patch)
        self._objects = self._read_objects()

    def by_quest(self, relations: tuple[str, ...]) -> defaultdict[int, list[Giver]]:
        """Only those with the flag, or of the type, of a quest giver. The surest come first."""
        found: defaultdict[int, list[Giver]] = defaultdict(list)
        for relation in relations:
            for row in self._in_force(f"creature_{relation}"):
                if npc := self._creatures.get(row.integer("id")):
                    found[row.integer("quest")].append(Giver("creature", npc, row.origin))
            for row in self._in_force(f"gameobject_{relation}"):
                if npc := self._objects.get(row.integer("id")):
                    found[row.integer("quest")].append(Giver("game object", npc, row.origin))
        for givers in found.values():
            givers.sort(key=lambda g: (all(spawn.depends_on for spawn in g.npc.spawns), g.key))
        return found

    def _in_force(self, table: str) -> Iterator[Record]:
        patch = self._patch
        for row in records(self._store, table):
            if row.integer("patch_min", 0) <= patch <= row.integer("patch_max", patch):
                yield row

    def _read_objects(self) -> dict[int, Npc]:
        rows = newest(records(self._store, "gameobject_template"), "entry", "patch", self._patch)
        spawns: dict[int, list[Spawn]] = {
            entry: [] for entry, row in rows.items() if row.integer("type") == _QUEST_GIVER
        }
        for row in self._in_force("gameobject"):
            if (entry := row.integer("id")) in spawns:
                place = Position(row.integer("map"), *(row.real(f"position_{a}") for a in "xyz"))
                spawns[entry].append(Spawn(row.integer("guid"), place, None, 0))
        return {entry: _thing(rows[entry], tuple(found)) for entry, found in spawns.items()}


def starting_items(items: Mapping[int, Record]) -> dict[int, Giver]:
    """By quest."""
    return {
        quest: Giver("item", _thing(row, ()), row.origin)
        for row in items.values()
        if (quest := row.integer("start_quest", 0))
    }


def _thing(row: Record, spawns: tuple[Spawn, ...]) -> Npc:
    is_scripted = bool(row.text("ai_name") or row.text("script_name"))
    return Npc(row.integer("entry"), row.text("name"), 0, is_scripted, spawns, row.origin)
