"""What a trainer showed, against its rows."""

from collections.abc import Iterator, Sequence

from wowprobe.causes import CauseCode
from wowprobe.checks.npcs import RELOAD, Fault
from wowprobe.client.world.npcs.menus import Lesson
from wowprobe.serverdb.trainers import Course, Trainer, Trainers

Listed = tuple[Lesson, Course]


def why_shut(trainer: Trainer) -> Fault | None:
    """What in the tables keeps it from teaching anybody."""
    origin = trainer.npc.origin
    if not trainer.has_rows:
        text = f"It has the trainer flag ({origin}), and no row gives it a lesson."
        return Fault("no-lessons", f"{text} Add its lessons, or clear the flag.", origin)
    if trainer.pupil.is_nobody:
        text = f"It is a class trainer of no class ({origin}), so it teaches nobody."
        return Fault("no-class", f"{text} Set its trainer class, or its trainer type.", origin)
    return None


def missing(course: Course, tables: Trainers) -> Fault:
    code: CauseCode = "lesson-missing"
    why = RELOAD
    if tables.spells and course.spell is None:
        code, why = "no-such-spell", "`spell_template` has no such spell."
    elif course.skill:
        why += " A server also drops a recipe whose product or reagent is not in `item_template`."
    elif course.spell and not course.spell.teaches:
        why += " Some cores drop a spell that teaches no other, as this one."
    return Fault(code, f"It does not list {course}, of {course.origin}. {why}", course.origin)


def extras(trainer: Trainer, lessons: Sequence[Lesson], tables: Trainers) -> Iterator[Fault]:
    given = {course.id for course in trainer.courses}
    for lesson in lessons:
        if lesson.spell not in given:
            name = spell_named(lesson.spell, tables, lesson.name)
            yield Fault("extra-lesson", f"It lists {name}, which no row gives it. {RELOAD}")


def paired(trainer: Trainer, lessons: Sequence[Lesson]) -> list[Listed]:
    listed = {lesson.spell: lesson for lesson in lessons}
    return [(listed[course.id], course) for course in trainer.courses if course.id in listed]


def price_faults(pairs: Sequence[Listed]) -> Iterator[Fault]:
    for lesson, course in pairs:
        name, row = named(lesson, course), course.origin
        if lesson.price != course.price:
            text = f"{name} costs {lesson.price} copper, but {row} has {course.price}."
            yield Fault("wrong-price", f"{text} {RELOAD}", row)
        elif course.level and lesson.level != course.level:
            text = f"{name} wants level {lesson.level}, but {row} has {course.level}."
            yield Fault("wrong-level", f"{text} {RELOAD}", row)


def named(lesson: Lesson, course: Course) -> str:
    return f"{lesson.name} ({course.id})" if lesson.name and not course.spell else str(course)


def spell_named(id: int, tables: Trainers, otherwise: str | None = None) -> str:
    name = tables.spells[id].name if id in tables.spells else otherwise
    return f"{name} ({id})" if name else f"spell {id}"
