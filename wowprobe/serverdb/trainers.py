"""What a server's tables say that each trainer teaches."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures, pupils
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.loader import LAST_PATCH
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.pupils import Pupil, Pupils
from wowprobe.serverdb.records import Record, grouped, newest, records, with_included
from wowprobe.serverdb.sql.store import Store

_REAGENTS = tuple(f"reagent{n}" for n in range(1, 9))
_COURSES = Known(
    "entry id trainerid spell spellid build_max",
    "spellcost moneycost reqskill reqskillline reqskillvalue reqskillrank reqlevel condition_id"
    " build_min",
)
_REQUIRED = {
    **creatures.required(f"{pupils.TEMPLATE_COLUMNS} trainer_id trainertemplateid"),
    **pupils.REQUIRED,
    **dict.fromkeys(("npc_trainer", "npc_trainer_template", "trainer_spell"), _COURSES),
    "spell_template": Known(
        "entry id build",
        "effect1 effect2 effect3 effecttriggerspell1 effecttriggerspell2 effecttriggerspell3"
        " effectimplicittargeta1 effectitemtype1 effectitemtype2 effectitemtype3"
        f" {' '.join(_REAGENTS)}",
        texts="name spellname",
        wide=True,
    ),
}
_DETAILS = {**creatures.VISIT_DETAILS, "skill_line_ability": "race_mask"}
_CREATE_ITEM, _LEARN_SPELL, _SKILL_STEP = 24, 36, 44
"""Effects."""
_PET = 5
"""A target."""


@dataclass(frozen=True, slots=True)
class Spell:
    name: str
    teaches: tuple[int, ...]
    """The spells that a cast of it teaches."""
    is_for_pets: bool
    is_rank: bool
    """It raises the limit of a skill."""
    items: tuple[int, ...] = ()
    """A recipe's products and reagents."""


@dataclass(frozen=True, slots=True)
class Course:
    """A row of a trainer's own list, or of one that trainers share."""

    id: int
    spell: Spell | None
    """None if `spell_template` has no such spell, or the core no such table."""
    price: int
    level: int
    """With 0, the server takes the spell's."""
    skill: int
    skill_value: int
    is_conditional: bool
    origin: Origin

    @property
    def taught(self) -> tuple[int, ...]:
        """Empty if the tables do not tell."""
        return (self.spell.teaches or (self.id,)) if self.spell else ()

    def __str__(self) -> str:
        return f"{self.spell.name} ({self.id})" if self.spell else f"spell {self.id}"


@dataclass(frozen=True, slots=True)
class Trainer:
    npc: Npc
    pupil: Pupil
    courses: tuple[Course, ...]
    has_rows: bool
    """True also if all its rows belong to other builds."""


class Ability(NamedTuple):
    """A spell's place in a skill. A mask of 0 is anyone."""

    skill: int
    races: int
    classes: int


@dataclass(frozen=True)
class Trainers:
    by_entry: Mapping[int, Trainer]
    factions: Mapping[int, FactionTemplate]
    spells: Mapping[int, Spell]
    """Empty for a core that reads Spell.dbc."""
    abilities: Mapping[int, Sequence[Ability]]
    """By spell. vmangos has them in a table; the other cores read the DBC."""


def _read(store: Store, build: Build, patch: int, core: str | None) -> Trainers:
    rows, lists = creatures.templates(store, patch), _Lists(store, build, patch)
    npcs = creatures.npcs_with_role(store, rows, "trainer", build, patch)
    abilities = defaultdict(list)
    for row in records(store, "skill_line_ability"):
        if row.integer("build", build.number) == build.number:
            ability = Ability(*map(row.integer, ("skill_id", "race_mask", "class_mask")))
            abilities[row.integer("spell_id")].append(ability)
    trainers = {entry: lists.trainer(npc, rows[entry]) for entry, npc in npcs.items()}
    return Trainers(trainers, creatures.faction_templates(store, build), lists.spells, abilities)


TRAINERS = Dataset("the trainer tables, such as npc_trainer,", Catalog(_REQUIRED, _DETAILS), _read)


class _Lists:
    def __init__(self, store: Store, build: Build, patch: int) -> None:
        self._build, self._patch, self._pupils = build.number, patch, Pupils(store)
        self._own = grouped(store, "npc_trainer", "entry", "id")
        self._shared = grouped(store, "npc_trainer_template", "entry")
        self._by_trainer = grouped(store, "trainer_spell", "trainerid")
        self._has_trainers = "trainer_spell" in store.tables
        rows = records(store, "spell_template")
        key = "entry" if rows and rows[0].integer("entry", -1) >= 0 else "id"
        in_force = newest(rows, key, "build", build.number)
        self.spells = {id: _spell(row) for id, row in in_force.items()}

    def trainer(self, npc: Npc, template: Record) -> Trainer:
        if self._has_trainers:
            rows = self._by_trainer[self._pupils.trainer_of.get(npc.entry, -1)]
        else:
            shared = template.first("trainer_id", "trainertemplateid")
            # Where both have a spell, the server keeps the shared row.
            rows = [*with_included(self._own, npc.entry, "spell", "spellid"), *self._shared[shared]]
        courses = {
            course.id: course
            for course, row in zip(map(self._course, rows), rows, strict=True)
            if row.integer("build_min", 0) <= self._build <= row.integer("build_max", self._build)
        }
        in_order = tuple(courses[id] for id in sorted(courses))
        return Trainer(npc, self._pupils.of(template), in_order, bool(rows))

    def _course(self, row: Record) -> Course:
        id, skill = row.first("spell", "spellid"), row.first("reqskill", "reqskillline")
        # vmangos drops a recipe whose items come with a later patch.
        may_be_later = skill and self._patch < LAST_PATCH
        return Course(
            id,
            self.spells.get(id),
            row.first("spellcost", "moneycost"),
            row.integer("reqlevel", 0),
            skill,
            row.first("reqskillvalue", "reqskillrank"),
            bool(row.integer("condition_id", 0) or may_be_later),
            row.origin,
        )


def _spell(row: Record) -> Spell:
    effects = {n: row.integer(f"effect{n}", 0) for n in (1, 2, 3)}
    teaching = [n for n, effect in effects.items() if effect == _LEARN_SPELL]
    products = [f"effectitemtype{n}" for n, effect in effects.items() if effect == _CREATE_ITEM]
    items = [row.first(column) for column in (*products, *_REAGENTS)] if products else []
    return Spell(
        row.text("name") or row.text("spellname"),
        tuple(row.integer(f"effecttriggerspell{n}", 0) for n in teaching),
        bool(teaching) and row.integer("effectimplicittargeta1", 0) == _PET,
        _SKILL_STEP in effects.values(),
        tuple(item for item in items if item > 0),
    )
