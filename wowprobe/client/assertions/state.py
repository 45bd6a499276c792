"""`expect`: that a bot, or something in its sight, comes to be in some state, or stays in it."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from operator import attrgetter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from wowprobe.client.assertions.watch import Watch, check_seconds, logged
from wowprobe.client.bot import Bot
from wowprobe.client.gm.console import check_number
from wowprobe.client.gm.places import position_of
from wowprobe.client.pending import at_once, begun, written
from wowprobe.client.world.character.me import Me
from wowprobe.client.world.character.spellbook import SpellLike
from wowprobe.client.world.objects.kinds import Unit, WorldObject
from wowprobe.client.world.objects.sight import guid_of
from wowprobe.errors import ExpectationError, InputError, suggestion
from wowprobe.position import Position

if TYPE_CHECKING:
    from wowprobe.client.world import World

Look = Callable[[Any], tuple[object, str]]
"""Of the subject as it is now: whether it passes, and what was seen."""

_ROUNDING = 0.001
"""Speeds and chances come as floats of 32 bits."""


def __tracebackhide__(failure: Any) -> bool:
    """pytest shows the test's own line, and not ours."""
    return bool(failure and failure.errisinstance(ExpectationError))


def expect(
    subject: Bot | Me | WorldObject,
    *,
    timeout: float | None = None,
    throughout: float | None = None,
) -> "Expect":
    """`await expect(wolf).to_have_aura(116)` waits for that, for `timeout` seconds at most.

    With `throughout`, it has to be so at once, and to stay so for that many seconds.
    """
    subject = subject.me if isinstance(subject, Bot) else subject
    if not isinstance(subject, Me | WorldObject):
        raise InputError(f"expect() takes a bot, or an object that one sees, not {subject!r}.")
    if timeout is not None and throughout is not None:
        raise InputError("Give timeout or throughout, not both.")
    session = subject._world.session
    timeout = session.timeout if timeout is None else check_seconds(timeout, "timeout")
    throughout = None if throughout is None else check_seconds(throughout, "throughout")
    return Expect(subject, timeout, throughout, written(session))


class Expect:
    """Each assertion first waits until the state shows all that the server has done so far."""

    def __init__(
        self, subject: Me | WorldObject, timeout: float, throughout: float | None, line: str
    ) -> None:
        self._subject, self._line = subject, line
        self._world: World = subject._world
        self._timeout, self._throughout = timeout, throughout

    async def to_have(self, **values: Any) -> None:
        """Any attributes, each with a value or a test of it: `level=10, xp=lambda xp: xp > 0`."""
        if not values:
            raise InputError("Give to_have() an attribute, such as level=10.")
        getters = {name: self._getter(name) for name in values}

        def look(subject: Any) -> tuple[bool, str]:
            now = {name: get(subject) for name, get in getters.items()}
            fits = all(
                at_once(value(now[name])) if callable(value) else now[name] == value
                for name, value in values.items()
            )
            return fits, ", ".join(f"{name} {value!r}" for name, value in now.items())

        wanted = (
            f"a {name} that passes its test" if callable(value) else f"{name} {value!r}"
            for name, value in values.items()
        )
        await self._check(f"to have {', '.join(wanted)}", look)

    async def to_satisfy(self, test: Callable[[], object], what: str) -> None:
        """Anything else. `what` ends the sentence "Expected it to ..."."""
        if not callable(test):
            raise InputError(f"to_satisfy() takes a function, to call again. It got {test!r}.")
        await self._check(f"to {what}", lambda subject: (at_once(test()), _summary(subject)))

    async def to_have_aura(self, spell: SpellLike, *, stacks: int | None = None) -> None:
        name, count = self._aura(spell)

        def look(unit: Unit) -> tuple[bool, str]:
            return count(unit) > 0 and stacks in (None, count(unit)), _auras(unit)

        await self._check(f"to have {name}" + (f" x{stacks}" if stacks else ""), look)

    async def not_to_have_aura(self, spell: SpellLike) -> None:
        name, count = self._aura(spell)
        await self._check(f"not to have {name}", lambda unit: (not count(unit), _auras(unit)))

    async def to_be_alive(self) -> None:
        await self._check_unit("to be alive", lambda unit: unit.is_alive)

    async def to_be_dead(self) -> None:
        await self._check_unit("to be dead", lambda unit: not unit.is_alive)

    async def to_be_in_combat(self) -> None:
        await self._check_unit("to be in combat", lambda unit: unit.in_combat)

    async def not_to_be_in_combat(self) -> None:
        await self._check_unit("not to be in combat", lambda unit: not unit.in_combat)

    async def to_target(self, other: Bot | Me | WorldObject | None) -> None:
        target: Any = other.me if isinstance(other, Bot) else other
        guid = None if target is None else guid_of(target)
        self._getter("target_guid")

        def look(unit: Unit) -> tuple[bool, str]:
            return unit.target_guid == guid, f"targeting {self._name_of(unit.target_guid)}"

        await self._check(f"to target {self._name_of(guid)}", look)

    async def to_be_near(self, place: Position | WorldObject | Bot, within: float = 5.0) -> None:
        position_of(place)

        def look(subject: Me | WorldObject) -> tuple[bool, str]:
            here = self._world.body.position if isinstance(subject, Me) else position_of(subject)
            distance = here.distance_to(position_of(place))
            return distance <= within, f"at {here}, {distance:.1f} yd away"

        await self._check(f"to be within {within:g} yd of {place}", look)

    async def to_be_gone(self) -> None:
        """Out of the bot's sight, which is all that a client knows of a despawn."""
        if isinstance(self._subject, Me):
            raise InputError("A bot never leaves its own sight.")
        await self._check("to be gone", lambda obj: (False, _summary(obj)), if_gone=True)

    async def to_have_item(self, item: int, count: int | None = None) -> None:
        """Exactly `count` of this entry, which may be 0; without it, any."""
        inventory = self._own("items").inventory
        if not isinstance(item, int):
            raise InputError(f"Give the item's entry, not {item!r}.")

        def look(me: Me) -> tuple[bool, str]:
            has = inventory.count(item)
            return has > 0 if count is None else has == count, f"{has} of them"

        await self._check(f"to have {'some' if count is None else count} of item {item}", look)

    async def to_have_quest(
        self, quest: int, *, complete: bool | None = None, failed: bool | None = None
    ) -> None:
        quests = self._own("quests").quests
        check_number(quest, "A quest")

        def look(me: Me) -> tuple[bool, str]:
            if (line := quests.log.get(quest)) is None:
                return False, f"a log with {sorted(quests.log)}"
            return complete in (None, line.complete) and failed in (None, line.failed), repr(line)

        states = {"complete": complete, "failed": failed}
        wanted = [name if on else f"not {name}" for name, on in states.items() if on is not None]
        await self._check(", ".join([f"to have quest {quest}", *wanted]), look)

    async def not_to_have_quest(self, quest: int) -> None:
        quests = self._own("quests").quests
        check_number(quest, "A quest")  # a title, say, would never be in the log
        await self._check(
            f"not to have quest {quest}",
            lambda me: (quest not in quests.log, repr(quests.log.get(quest))),
        )

    def to_gain(self, name: str, by: float | None = None) -> AbstractAsyncContextManager[None]:
        """`async with` this around an action: an attribute rises, or ends exactly `by` higher."""
        return self._change("gain", 1, name, by)

    def to_lose(self, name: str, by: float | None = None) -> AbstractAsyncContextManager[None]:
        return self._change("lose", -1, name, by)

    @asynccontextmanager
    async def _change(
        self, verb: str, sign: int, name: str, by: float | None
    ) -> AsyncIterator[None]:
        get, values = self._getter(name), list[Any]()
        if self._throughout is not None:
            raise InputError(f"throughout does not go with to_{verb}().")
        if by is not None and not (isinstance(by, int | float) and by >= 0):
            raise InputError(f"by is an amount of 0 or more, not {by!r}.")

        def has_moved() -> bool:
            """Against the value before, and not the first: health comes back between blows."""
            if (subject := self._now()) is None:
                return False
            values[1:] = [values[-1], get(subject)]
            return bool((values[2] - values[1]) * sign > 0)

        def is_exact() -> bool:
            if (subject := self._now()) is not None:
                values[1:] = [get(subject)]
            return subject is not None and math.isclose(
                (values[-1] - values[0]) * sign, by or 0, abs_tol=_ROUNDING
            )

        what = f"to {verb} {name}" if by is None else f"to {verb} {by:g} {name}"
        with await self._begin() as watch:
            values.append(get(self._now() or self._subject))
            if not isinstance(values[0], int | float):
                raise InputError(f"{name} is not a number, but {values[0]!r}.")
            if by is None:
                watch.start(has_moved)
            yield
            if by is not None:
                await self._world.barrier.settle()  # or it could pass on its way to a wrong sum
                watch.start(is_exact)
            with self._logged(what):
                if not await watch.passes_within(self._timeout):
                    seen = f"{name} {values[-1]!r}, from {values[0]!r}"
                    raise watch.failure(self._sentence(what), seen)

    async def _check_unit(self, what: str, test: Callable[[Unit], bool]) -> None:
        self._getter("is_alive")
        await self._check(what, lambda unit: (test(unit), _summary(unit)))

    async def _check(self, what: str, look: Look, *, if_gone: bool = False) -> None:
        seen = ""

        def holds() -> object:
            nonlocal seen
            if (subject := self._now()) is None:  # what it was last tells nothing of now
                seen = f"out of sight (before that, {look(self._subject)[1]})"
                return if_gone
            passes, seen = look(subject)
            return passes

        with self._logged(what), await self._begin() as watch:
            if self._throughout is None:
                watch.start(holds)
                has_passed = await watch.passes_within(self._timeout)
            else:
                watch.start(lambda: not holds())
                has_passed = not await watch.passes_within(self._throughout)
            if not has_passed:
                raise watch.failure(self._sentence(what), seen)

    async def _begin(self) -> Watch:
        world = self._world
        begun(world.session, self._line)
        world.body.check_in_world()
        await world.barrier.settle()
        if isinstance(self._subject, WorldObject) and (key := self._subject._key):
            world.names.ask(key)  # for the message
        return Watch(world)

    def _logged(self, what: str) -> AbstractContextManager[object]:
        call = f"expect({self._subject.name or self._subject}) {what}"
        return logged(self._world.session, call, PurePath(self._line).name)

    def _now(self) -> Me | WorldObject | None:
        """An object that comes back into sight is a new one."""
        subject = self._subject
        return subject if isinstance(subject, Me) else self._world.objects.get(subject.guid)

    def _sentence(self, what: str) -> str:
        when = f"within {self._timeout:g}"
        if self._throughout is not None:
            when = f"throughout {self._throughout:g}"
        return f"Expected {self._subject.name or self._subject} {what} {when} s"

    def _name_of(self, guid: int | None) -> str:
        if guid is None:
            return "nobody"
        if guid == self._world.guid:
            return self._world.name
        return self._world.names.known(guid) or str(self._world.objects.get(guid) or repr(guid))

    def _getter(self, name: str) -> Callable[[Any], Any]:
        try:
            attrgetter(name)(self._subject)
        except AttributeError:
            known = [each for each in dir(self._subject) if not each.startswith("_")]
            raise InputError(
                f"{self._subject.name or self._subject} has no {name!r}. {suggestion(name, known)}"
            ) from None
        return attrgetter(name)

    def _own(self, what: str) -> "World":
        if not isinstance(self._subject, Me):
            raise InputError(f"A bot sees only its own {what}. Give expect() the bot.")
        return self._world

    def _aura(self, spell: SpellLike) -> tuple[str, Callable[[Unit], int]]:
        """Its name, and how to count its stacks. A name stands for every rank."""
        self._getter("auras")
        spells = self._world.spells
        found, ids = spells.get(spell, among=self._world.game.spells), spells._ranks(spell)
        is_name = isinstance(spell, str) and not spell.strip().isdecimal()
        name = f"the aura {found.name}" if is_name else f"the aura of {found}"
        return name, lambda unit: sum(aura.stacks for aura in unit.auras if aura.spell in ids)


def _auras(unit: Unit) -> str:
    each = [
        f"{aura.name or 'spell'} {aura.spell}" + (f" x{aura.stacks}" if aura.stacks > 1 else "")
        for aura in unit.auras
    ]
    return ", ".join(each) or "no auras"


def _summary(subject: Me | WorldObject) -> str:
    if not isinstance(subject, Me | Unit):
        return repr(subject)
    life = "a ghost" if subject.is_ghost else f"{subject.health} of {subject.max_health} health"
    return f"{life}, {'in' if subject.in_combat else 'out of'} combat"
