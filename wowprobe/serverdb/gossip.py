"""What a server's tables say that each NPC says, and offers to talk about."""

from collections.abc import Mapping
from dataclasses import dataclass

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures, menus, pupils
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.menus import GossipMenu, Menus, Text
from wowprobe.serverdb.pupils import Pupil, Pupils
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

_REQUIRED = {
    **creatures.required(f"{pupils.TEMPLATE_COLUMNS} gossip_menu_id gossipmenuid"),
    **pupils.REQUIRED,
    **menus.REQUIRED,
    "npc_gossip": Known("npc_guid", "textid"),
    "smart_scripts": Known(
        "entryorguid source_type id link",
        "event_type event_param1 event_param2 action_type target_type target_param1",
        wide=True,
    ),
}
_DETAILS = {**creatures.VISIT_DETAILS, "conditions": "sourcetypeorreferenceid"}
_ON_SELECT, _ON_HELLO = 62, 64
"""SmartAI's events."""


@dataclass(frozen=True, slots=True)
class Talker:
    npc: Npc
    menus: tuple[GossipMenu, ...]
    """Its own, then all that the options lead to."""
    flags: int
    """Its NPC flags, which decide the options that it shows."""
    pupil: Pupil
    has_code: bool
    """A script in the server's code has the first word, and may build any menu."""
    has_greeting_script: bool
    """A click on it starts a script of the tables."""

    def menu(self, id: int) -> GossipMenu:
        return next(menu for menu in self.menus if menu.id == id)


@dataclass(frozen=True)
class Gossip:
    by_entry: Mapping[int, Talker]
    factions: Mapping[int, FactionTemplate]


def _read(store: Store, build: Build, patch: int, core: str | None) -> Gossip:
    rows, reader = creatures.templates(store, patch), _Reader(store)
    npcs = creatures.npcs_with_role(store, rows, "gossip", build, patch)
    talkers = {entry: reader.talker(npc, rows[entry]) for entry, npc in npcs.items()}
    return Gossip(talkers, creatures.faction_templates(store, build))


GOSSIP = Dataset("the gossip tables, such as gossip_menu,", Catalog(_REQUIRED, _DETAILS), _read)


class _Reader:
    def __init__(self, store: Store) -> None:
        smart = [row for row in records(store, "smart_scripts") if not row.integer("source_type")]
        self._greeters = {
            row.integer("entryorguid") for row in smart if row.integer("event_type") == _ON_HELLO
        }
        scripted = {
            (row.integer("event_param1"), row.integer("event_param2"))
            for row in smart
            if row.integer("event_type") == _ON_SELECT
        }
        self._menus, self._pupils = Menus(store, scripted), Pupils(store)
        self._by_spawn = {row.integer("npc_guid"): row for row in records(store, "npc_gossip")}

    def talker(self, npc: Npc, template: Record) -> Talker:
        own = self._menus.first(template.first("gossip_menu_id", "gossipmenuid"), self._texts(npc))
        found = {own.id: own}
        for menu in (reached := [own]):
            for id in (option.menu for option in menu.options):
                if id and id not in found:
                    found[id] = self._menus.get(id)
                    reached.append(found[id])
        keys = (npc.entry, *(-spawn.guid for spawn in npc.spawns))
        flags = template.first("npcflag", "npcflags")
        return Talker(
            npc,
            tuple(reached),
            (npc.spawns[0].flags if npc.spawns else 0) or flags,
            self._pupils.of(template),
            bool(template.text("script_name")),
            own.has_script or not self._greeters.isdisjoint(keys),
        )

    def _texts(self, npc: Npc) -> tuple[Text, ...]:
        """Those of single spawns, which count for an NPC without a menu."""
        rows = (self._by_spawn[s.guid] for s in npc.spawns if s.guid in self._by_spawn)
        return tuple(self._menus.text(row.integer("textid"), True, row.origin) for row in rows)
