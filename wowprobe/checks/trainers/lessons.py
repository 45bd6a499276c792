"""Taking lessons, and seeing what they teach."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress

from wowprobe.checks.npcs import Fault
from wowprobe.checks.trainers.judge import Listed, named, paired, spell_named
from wowprobe.checks.visits import visit
from wowprobe.client.events import Event
from wowprobe.client.world.character.spells import Cast, CastInterrupted, CastStarted
from wowprobe.client.world.npcs.menus import Lesson
from wowprobe.errors import ActionError
from wowprobe.serverdb.trainers import Course, Trainer, Trainers
from wowprobe.sweeping.worker import Worker, cannot

_Casting = CastStarted | Cast | CastInterrupted
_MOST_RECIPES = 5
_MOST_PROFESSIONS = 2


async def learn_crafts(worker: Worker) -> None:
    """Every profession, with its specialities and recipes."""
    if (command := worker.controls.core.commands.learn_crafts) is None:
        raise cannot("It wants a profession first, and we know no command of this core for that.")
    worker.used_up = True
    with worker.setting_up("cannot-try", by_design=True):
        await worker.gm.run(command)


class Schooling:
    """A character at one trainer."""

    def __init__(self, worker: Worker, trainer: Trainer, tables: Trainers) -> None:
        self._worker, self._bot, self._trainer, self._tables = worker, worker.bot, trainer, tables
        self._skills_before = len(self._bot.me.skills)

    async def listed(self) -> list[Listed]:
        creature = await visit(self._worker, self._trainer.npc)
        return paired(self._trainer, await self._bot.npcs.lessons(creature))

    async def open_lessons(self) -> list[Listed]:
        """Those that it may take now. With none, it is made ready for a few recipes."""
        listed = await self.listed()
        recipes = [course for _, course in listed if _is_recipe(course)][:_MOST_RECIPES]
        if recipes and not _available(listed):
            await self._get_ready_for(recipes)
            listed = [pair for pair in await self.listed() if pair[1] in recipes]
        return _available(listed)

    async def _get_ready_for(self, recipes: Sequence[Course]) -> None:
        worker, commands = self._worker, self._worker.controls.core.commands
        await learn_crafts(worker)
        value = max(1, *(course.skill_value for course in recipes))
        skills = sorted({course.skill for course in recipes})
        spells = [spell for course in recipes for spell in course.taught or (course.id,)]
        with worker.setting_up("cannot-try", by_design=True):
            await self._on_self(
                *(commands.set_skill.format(skill=skill, value=value) for skill in skills),
                *(commands.unlearn.format(spell=spell) for spell in spells),
            )

    async def take(self, lessons: Sequence[Listed]) -> tuple[list[Course], list[Fault]]:
        """Returns those that were paid for, and what went wrong."""
        worker, was_used_up = self._worker, self._worker.used_up
        worker.used_up = True
        enough = 2 * sum(lesson.price for lesson, _ in lessons)  # so that too high a charge shows
        if self._bot.me.money < enough:
            await worker.gm.add_money(max(enough, 1_000_000))
        bought, faults = [], []
        for lesson, course in lessons:
            try:
                paid = await self._buy_patiently(lesson)
            except ActionError as error:
                text = f"It offers {named(lesson, course)}, but does not sell it. {error}"
                faults.append(Fault("not-sold", text, course.origin))
                continue
            if paid is None:
                continue
            bought.append(course)
            if paid != lesson.price:
                text = (
                    f"It lists {named(lesson, course)} for {lesson.price} copper, but took {paid}."
                )
                faults.append(Fault("wrong-charge", text, course.origin))
        after = [pair for pair in await self.listed() if pair[1] in bought]
        untaught = [fault for pair in after if (fault := self._why_untaught(*pair))]
        worker.used_up = was_used_up or bool(untaught or faults) or not await self._forget(bought)
        return [course for _, course in after], [*untaught, *faults]

    async def _forget(self, courses: Sequence[Course]) -> bool:
        """Whether the character is as it was, which saves a login."""
        spells = [spell for course in courses for spell in course.taught]
        if not (spells and all(course.taught for course in courses)):
            return not courses
        unlearn = self._worker.controls.core.commands.unlearn
        with suppress(ActionError):
            await self._on_self(*(unlearn.format(spell=spell) for spell in spells))
        has_more_skills = len(self._bot.me.skills) > self._skills_before
        return not (has_more_skills or any(spell in self._bot.spells for spell in spells))

    async def _on_self(self, *commands: str) -> None:
        self._bot.send("CMSG_SET_SELECTION", guid=self._bot.me.guid)
        await self._worker.gm.run(*commands)

    async def _buy_patiently(self, lesson: Lesson) -> int | None:
        """The copper paid. None if the lessons before it have ruled this one out."""
        with suppress(ActionError):  # the trainer may have walked on
            return await self._buy(lesson)
        is_open = any(now.spell == lesson.spell for now, _ in _available(await self.listed()))
        # A third profession is listed as available, and refused.
        is_sated = len(self._bot.me.skills) - self._skills_before >= _MOST_PROFESSIONS
        try:
            return await self._buy(lesson) if is_open else None
        except ActionError:
            if is_sated and lesson.is_profession:
                return None
            raise

    async def _buy(self, lesson: Lesson) -> int:
        bot = self._bot
        creature, money = await visit(self._worker, self._trainer.npc), bot.me.money
        casts: list[_Casting] = []

        def note(cast: Event) -> bool:
            assert isinstance(cast, _Casting)
            if is_own := cast.spell == lesson.spell and cast.caster in (bot.me.guid, creature.guid):
                casts.append(cast)
            return is_own

        self._worker.note_action()
        with ExitStack() as stops:
            for kind in (CastStarted, Cast, CastInterrupted):
                stops.callback(bot.on(kind, note))
            await bot.npcs.train(creature, lesson)
            # Some lessons are paid for at once, and teach only at the end of a cast.
            if casts and isinstance(cast := casts[-1], CastStarted) and cast.seconds:
                timeout = cast.seconds + self._worker.controls.timeout
                async with bot.expect(Cast, CastInterrupted, where=note, timeout=timeout):
                    pass
                await bot.barrier()
        if casts and isinstance(casts[-1], CastInterrupted):
            raise ActionError("Its cast was interrupted.")
        return money - bot.me.money

    def _why_untaught(self, lesson: Lesson, course: Course) -> Fault | None:
        lacking = [spell for spell in course.taught if spell not in self._bot.spells]
        if lesson.state == "known" and not lacking:
            return None
        what = ", ".join(spell_named(spell, self._tables) for spell in lacking) or "its spell"
        if lesson.state == "known":
            why = "The server counts it as known, so its spell differs from `spell_template`."
        else:
            why = "It is still on offer. Check the effect and the target of the lesson's spell."
        text = f"{named(lesson, course)}, of {course.origin}, took {lesson.price} copper"
        return Fault("not-taught", f"{text} and did not teach {what}. {why}", course.origin)


def _available(listed: Sequence[Listed]) -> list[Listed]:
    """The bot has no pet."""
    return [
        (lesson, course)
        for lesson, course in listed
        if lesson.state == "available" and not (course.spell and course.spell.is_for_pets)
    ]


def _is_recipe(course: Course) -> bool:
    return bool(course.skill) and not (course.spell and course.spell.is_rank)
