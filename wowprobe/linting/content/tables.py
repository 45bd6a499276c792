"""The tables of content, read in one pass, and which rules they are complete enough for."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from wowprobe.config.lint import Subject
from wowprobe.cores import core_by_world_database, get_core
from wowprobe.cores.traits import ContentRules
from wowprobe.dbc import GameData
from wowprobe.linting.content import quest_world
from wowprobe.linting.content.network import Network
from wowprobe.linting.content.quest_world import QuestWorld, rules_of
from wowprobe.linting.content.sides import Sides
from wowprobe.linting.content.spell_file import with_spells
from wowprobe.protocol.builds import Build
from wowprobe.protocol.fields import update_fields
from wowprobe.serverdb import creatures
from wowprobe.serverdb.catalog import Catalog, Dataset, Known, merged
from wowprobe.serverdb.records import columns, records
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.taxis import TAXIS
from wowprobe.serverdb.templates import read_templates
from wowprobe.serverdb.trainers import TRAINERS, Trainers
from wowprobe.serverdb.vendors import VENDORS, Vendor

_NPCS = Catalog(creatures.required("gossip_menu_id gossipmenuid"), {})
_SPELLS = Catalog({"spell_dbc": Known("id", wide=True)}, {"item_template": "entry"})
CATALOGS: Mapping[Subject, Catalog] = {
    "quests": quest_world.CATALOG,
    "vendors": merged([VENDORS.catalog, _NPCS]),
    "trainers": merged([TRAINERS.catalog, _NPCS, _SPELLS]),
    "taxis": TAXIS.catalog,
}


class Habits(NamedTuple):
    """What bears on an NPC that has a flag and nothing to go with it."""

    repairs: bool
    has_menu: bool
    shares_wares: bool
    shares_lessons: bool


@dataclass
class Content:
    """A part that was not asked for is None."""

    rules: ContentRules
    given: Set[str]
    """The tables of which all rows are known."""
    filled: Set[str]
    """Those of them that have rows, or had before the change."""
    quests: QuestWorld | None = None
    vendors: Mapping[int, Vendor] | None = None
    trainers: Trainers | None = None
    taxis: Network | None = None
    """None also without the DBC files."""
    has_flight_masters: bool = False
    habits: Mapping[int, Habits] = field(default_factory=dict)
    items: Collection[int] = ()
    """Those of any patch. Empty if that is not known."""
    other_spells: Collection[int] | None = None
    """Those that exist beside `trainers.spells`. None if not all spells are known."""


class Reader:
    """For the tables before a change, and then those after it."""

    def __init__(self, subjects: Collection[Subject], data: GameData | None) -> None:
        self._subjects, self._data = subjects, data
        self._filled: set[str] = set()
        self.has_read = False
        catalog = merged(CATALOGS[subject] for subject in subjects)
        self.dataset = Dataset("the tables of creatures and quests", catalog, self._read)

    def _read(self, store: Store, build: Build, patch: int, core: str | None) -> Content:
        if core is None and (found := core_by_world_database(store.created, build)):
            core = found.name
        given = {name for name, table in store.tables.items() if table.whole}
        self._filled |= {name for name in given if store[name].has_rows}
        content = Content(rules_of(get_core(core, build)), given, self._filled & given)
        if {"creature", "creature_template"} <= content.filled:
            needs_spells = {"quests", "trainers"} & {*self._subjects}
            with with_spells(store, self._data if needs_spells else None, build):
                self._fill(content, store, build, patch, core)
        self.has_read = True
        return content

    def _fill(
        self, content: Content, store: Store, build: Build, patch: int, core: str | None
    ) -> None:
        subjects, data = self._subjects, self._data
        if "quests" in subjects and "quest_template" in content.filled:
            content.quests = QuestWorld(store, build, patch, core)
        if "vendors" in subjects:
            content.vendors = VENDORS.read(store, build, patch, core).by_entry
        if "trainers" in subjects:
            content.trainers = TRAINERS.read(store, build, patch, core)
            content.items = read_templates(store, "item_template", patch).names.keys()
            # MaNGOS has a few spells of its own in a table of that name and another shape.
            if content.trainers.spells and "effect3" in columns(store, "spell_template"):
                content.other_spells = {row.integer("id") for row in records(store, "spell_dbc")}
        if "vendors" in subjects or "trainers" in subjects:
            content.habits = _habits(store, build, patch)
        if "taxis" in subjects:
            taxis = TAXIS.read(store, build, patch, core)
            content.has_flight_masters = any(npc.spawns for npc in taxis.masters.values())
            files = ["TaxiPath"] if taxis.nodes is not None else ["TaxiPath", "TaxiNodes"]
            if data and all(data.table(name) for name in files):
                content.taxis = Network(data, taxis, Sides(data, taxis.factions))


def _habits(store: Store, build: Build, patch: int) -> dict[int, Habits]:
    repairer = update_fields(build).npc_roles["repairer"]
    return {
        entry: Habits(
            bool(row.first("npcflag", "npcflags") & repairer),
            bool(row.first("gossip_menu_id")),
            bool(row.first("vendor_id", "vendortemplateid")),
            bool(row.first("trainer_id", "trainertemplateid")),
        )
        for entry, row in creatures.templates(store, patch).items()
    }
