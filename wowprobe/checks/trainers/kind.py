"""Trainers as a kind of sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wowprobe.checks import npcs
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.npcs import NpcCheck, NpcKind, Outcome, counted, judged
from wowprobe.checks.trainers import judge
from wowprobe.checks.trainers.fit import Fit
from wowprobe.checks.trainers.lessons import Schooling, learn_crafts
from wowprobe.client.world.npcs.menus import Lesson
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError
from wowprobe.protocol.races import Class, Race
from wowprobe.serverdb.trainers import Course, Trainer, Trainers
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Again, Choice
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.worker import Worker, cannot

Lessons = tuple[Lesson, ...]
_FEW = 3
"""Lessons taken from each trainer, unless it was asked for by id."""


class TrainerKind(NpcKind[Trainer, Lessons]):
    name, noun, role, cases = "trainers", "trainer", "trainer", ("list", "prices", "learn")

    def __init__(self, inputs: Inputs, tables: Trainers) -> None:
        super().__init__(inputs, tables.by_entry, tables.factions)
        self._tables, self._fit = tables, Fit(inputs, tables.abilities)
        self._is_thorough = False

    def plan(self, choice: Choice) -> list[NpcCheck]:
        self._is_thorough = bool(choice.ids)
        return super().plan(choice)

    def wish(self, subject: Trainer) -> Wish:
        wish = npcs.as_pupil(super().wish(subject), subject.pupil)
        best = wish.classes or self._fit.best_classes(subject.courses, wish.pairs(self.build))
        return replace(wish, classes=best)

    def why_untried(self, subject: Trainer) -> str | None:
        if subject.has_rows and not subject.courses:
            return "All its lessons belong to other builds."
        return super().why_untried(subject)

    async def click(self, worker: Worker, creature: Creature) -> Lessons:
        return await worker.bot.npcs.lessons(creature)

    async def run(
        self, check: NpcCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[NpcCheck]]
    ) -> Outcome:
        worker, trainer = crew[0], self.subjects[check.id]
        if check.case == "list":
            return await self._list(check, worker, trainer)
        if check.case == "prices":
            return await self._prices(check, worker, trainer, npcs.window_of(earlier["list"]))
        return await self._learn(check, worker, trainer)

    async def _qualify(self, worker: Worker, trainer: Trainer) -> None:
        """Some lessons are not even listed below a level."""
        bot, top, spell = worker.bot, self.build.max_level, trainer.pupil.spell
        if bot.me.level != top:
            await worker.gm.go(bot.position, level=top)
        if spell and spell not in bot.spells:
            await learn_crafts(worker)
            if spell not in bot.spells:
                name = judge.spell_named(spell, self._tables)
                raise cannot(f"It teaches only those who know {name}, which is of no craft.")

    async def _list(self, check: NpcCheck, worker: Worker, trainer: Trainer) -> Outcome:
        await self._qualify(worker, trainer)
        lessons = await self.open(check, worker, trainer.npc)
        if (isinstance(lessons, Again) or not lessons) and (fault := judge.why_shut(trainer)):
            return judged(check, [fault])
        if isinstance(lessons, Again):
            return lessons
        me, listed = worker.bot.me, {lesson.spell for lesson in lessons}
        pair, shows = (Race.named(me.race), Class.named(me.class_)), self._fit.shows
        absent = [c for c in trainer.courses if c.id not in listed and not c.is_conditional]
        faults = [judge.missing(c, self._tables) for c in absent if shows(c, pair)]
        faults += judge.extras(trainer, lessons, self._tables)
        who, unsure = f"{me.race} {me.class_}", [c for c in absent if shows(c, pair) is None]
        if unsure and not faults:
            text = (
                f"It does not list {unsure[0]}, which may be for another race or class. Give --data"
                " a folder with SkillLineAbility.dbc and SkillRaceClassInfo.dbc, to tell."
            )
            return npcs.unjudged(check, text, lessons)
        if not (lessons or faults):
            raise cannot(f"Its lessons have conditions, or are not for the bot ({who}).")
        seen = {f"spell {c.id}": "listed" for _, c in self._common(check, trainer, lessons)}
        text = f"It lists what its rows give the bot ({who}): {counted(len(lessons), 'lesson')}."
        return judged(check, faults, text, seen, lessons)

    def _common(self, check: NpcCheck, trainer: Trainer, lessons: Lessons) -> list[judge.Listed]:
        """Those that any character of the check sees. Another run may bring another."""
        pairs = check.wish.pairs(self.build)

        def is_common(course: Course) -> bool:
            return not course.is_conditional and all(self._fit.shows(course, p) for p in pairs)

        return [pair for pair in judge.paired(trainer, lessons) if is_common(pair[1])]

    async def _prices(
        self, check: NpcCheck, worker: Worker, trainer: Trainer, lessons: Lessons
    ) -> Outcome:
        if not (pairs := judge.paired(trainer, lessons)):
            raise cannot("It lists no lesson that has a row.")
        if any(judge.price_faults(pairs)):
            await self._qualify(worker, trainer)
            creature, lessons = await self.open_at_neutral(worker, trainer.npc)
            pairs = judge.paired(trainer, lessons)
            prices = [(lesson.price, course.price) for lesson, course in pairs]
            is_off = any(asked != full for asked, full in prices) and npcs.is_discount(prices)
            if is_off:
                raise cannot(self.factions.why_discounted(creature.faction))
        common = self._common(check, trainer, lessons)
        seen = {f"the price of spell {course.id}": lesson.price for lesson, course in common}
        text = f"The prices and levels of {counted(len(pairs), 'lesson')} are the tables'."
        return judged(check, judge.price_faults(pairs), text, seen)

    async def _learn(self, check: NpcCheck, worker: Worker, trainer: Trainer) -> Outcome:
        await self._qualify(worker, trainer)
        school = Schooling(worker, trainer, self._tables)
        try:
            lessons = await school.open_lessons()
        except ActionError:  # this is a new character, which it shuns
            await self.open_at_neutral(worker, trainer.npc)
            lessons = await school.open_lessons()
        if lessons[_FEW:] and not self._is_thorough:
            start = check.id * _FEW % len(lessons)  # so that trainers with one list share it out
            lessons = (lessons * 2)[start : start + _FEW]
        bought, faults = await school.take(lessons)
        if faults:
            return judged(check, faults)
        if not bought:
            raise cannot("Each lesson is known already, or wants another spell or a pet first.")
        text = f"Took {counted(len(bought), 'lesson')} at the listed price, and learned each."
        return judged(check, [], text, {"a lesson": "learned"})
