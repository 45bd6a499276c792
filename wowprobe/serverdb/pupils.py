"""Whom a trainer teaches."""

from typing import NamedTuple

from wowprobe.protocol.races import Class
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

TEMPLATE_COLUMNS = (
    "trainer_type trainertype trainer_class trainerclass trainer_race trainerrace"
    " trainer_spell trainerspell"
)
REQUIRED = {
    "trainer": Known("id", "type requirement", wide=True),
    "creature_default_trainer": Known("creatureid", "trainerid"),
}
_CLASS, _MOUNTS, _CRAFT, _PETS = range(4)


class Pupil(NamedTuple):
    """0 is any."""

    class_: int = 0
    race: int = 0
    spell: int = 0
    """One that it has to know."""
    is_nobody: bool = False
    """The trainer is of a class, and names none."""


class Pupils:
    """The TrinityCore line has a table `trainer`; the others have columns of the template."""

    def __init__(self, store: Store) -> None:
        self._trainers = {row.integer("id"): row for row in records(store, "trainer")}
        self.trainer_of = {
            row.integer("creatureid"): row.integer("trainerid")
            for row in records(store, "creature_default_trainer")
        }

    def of(self, template: Record) -> Pupil:
        if row := self._trainers.get(self.trainer_of.get(template.integer("entry"), 0)):
            need = row.integer("requirement")
            kinds = {_MOUNTS: Pupil(race=need), _CRAFT: Pupil(spell=need)}
            return kinds.get(row.integer("type"), Pupil(need))
        class_ = template.integer("trainer_class", 0)
        return {
            _CLASS: Pupil(class_, is_nobody=not class_),
            _MOUNTS: Pupil(race=template.integer("trainer_race", 0)),
            _CRAFT: Pupil(spell=template.integer("trainer_spell", 0)),
            _PETS: Pupil(Class.HUNTER),
        }.get(template.integer("trainer_type", -1), Pupil())
