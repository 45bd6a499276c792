"""The spells that the bot knows, their cooldowns, and the action bar."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.events import Event
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError, suggestion

if TYPE_CHECKING:
    from wowprobe.client.world import World

_BUTTONS = 120


@dataclass(frozen=True, slots=True)
class Spell:
    """The name and rank are None unless the game data has Spell.dbc."""

    id: int
    name: str | None = None
    rank: str | None = None

    def __str__(self) -> str:
        return self.name or f"spell {self.id}"


SpellLike = Spell | int | str
"""A spell, its id, or its name. A name means the highest rank that the bot knows."""


@dataclass(frozen=True)
class SpellLearned(Event):
    spell: int


class Spellbook(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._at_login: Iterable[tuple[int, ...]] = ()
        self._since: dict[int, bool] = Capped()
        """Spells learned (True) and lost since then."""
        self._ready_at: dict[int, float] = Capped()
        self._bar: Iterable[tuple[int, ...]] = ()

    def __iter__(self) -> Iterator[Spell]:
        return map(self._describe, self._ids())

    def __contains__(self, spell: SpellLike) -> bool:
        if isinstance(spell, str) and not spell.strip().isdecimal() and self._world.game.spells:
            return bool(self._named(spell, self._ids()))
        return self.get(spell).id in self._ids()

    def get(self, spell: SpellLike, among: Iterable[int] | None = None) -> Spell:
        """The spell that this means. A name is looked for `among` these, or the known ones."""
        if isinstance(spell, Spell):
            return spell
        if not isinstance(spell, str) or spell.strip().isdecimal():
            return self._describe(int(spell))
        if not self._world.game.spells:
            raise InputError(
                f"The game data has no Spell.dbc to look {spell!r} up in. Give its id."
            )
        ids = list(self._ids() if among is None else among)
        if found := self._named(spell, ids):
            return max(found, key=_rank)
        names = {name.lower() for id in ids if (name := self._describe(id).name)}
        raise InputError(f"The bot has no spell {spell!r}. {suggestion(spell, sorted(names))}")

    def cooldown(self, spell: SpellLike) -> float:
        """Seconds until it is ready. After the bot's own cast, only Spell.dbc can tell."""
        return max(self._ready_at.get(self.get(spell).id, 0.0) - self._session.now(), 0.0)

    @property
    def action_bar(self) -> Mapping[int, Spell]:
        """The spells on the bar, by button from 0. Items and macros are left out."""
        actions = enumerate(action for (action,) in self._bar)
        return {button: self._describe(action) for button, action in actions if 0 < action < 2**24}

    async def put_on_bar(self, button: int, spell: SpellLike | None) -> None:
        if button not in range(_BUTTONS):
            raise InputError(f"The buttons are 0 to {_BUTTONS - 1}, not {button!r}.")
        action = 0 if spell is None else self.get(spell).id
        await self._world.requests.tell("CMSG_SET_ACTION_BUTTON", button=button, action=action)
        bar = list(self._bar) or [(0,)] * _BUTTONS
        self._bar = [*bar[:button], (action,), *bar[button + 1 :]]

    def _ids(self) -> list[int]:
        known = {row[0]: True for row in self._at_login} | self._since
        return sorted(id for id, has in known.items() if has)

    def _ranks(self, spell: SpellLike) -> set[int]:
        """The ids that this stands for. A name is any spell of that name, be it known or not."""
        if not isinstance(spell, str) or spell.strip().isdecimal():
            return {self.get(spell).id}
        every = self._world.game.spells
        return {rank.id for rank in self._named(str(self.get(spell, every)), every)}

    def _describe(self, id: int) -> Spell:
        row = self._world.game.spells.get(id)
        return Spell(id, row.name, row.rank or None) if row else Spell(id)

    def _named(self, name: str, ids: Iterable[int]) -> list[Spell]:
        wanted = name.strip().casefold()
        return [s for s in map(self._describe, ids) if (s.name or "").casefold() == wanted]

    def _cool(self, spell: int, seconds: float) -> None:
        self._ready_at[spell] = self._session.now() + seconds

    def _cool_as_usual(self, spell: int) -> None:
        if (row := self._world.game.spells.get(spell)) and row.cooldown > 0:
            self._cool(spell, row.cooldown)

    @handles("SMSG_INITIAL_SPELLS")
    def _on_book(self, book: Any) -> None:
        self._at_login, self._since, self._ready_at = book.spells, Capped(), Capped()
        for spell, _, _, own, shared in book.cooldowns:
            self._cool(spell, max(own, shared & 0x7FFFFFFF) / 1000)

    @handles("SMSG_LEARNED_SPELL", "SMSG_SUPERCEDED_SPELL")
    def _on_learned(self, message: Any) -> None:
        if "old" in message:
            self._since[message.old] = False
        self._since[message.spell] = True
        self._session.emit(SpellLearned(message.spell))

    @handles("SMSG_REMOVED_SPELL")
    def _on_removed(self, message: Any) -> None:
        self._since[message.spell] = False

    @handles("SMSG_ACTION_BUTTONS")
    def _on_bar(self, message: Any) -> None:
        self._bar = message.buttons

    @handles("SMSG_SPELL_COOLDOWN")
    def _on_cooldowns(self, message: Any) -> None:
        if message.guid == self._world.guid:
            for spell, milliseconds in message.cooldowns:
                self._cool(spell, milliseconds / 1000)

    @handles("SMSG_COOLDOWN_EVENT")
    def _on_cooldown_start(self, message: Any) -> None:
        if message.guid == self._world.guid:
            self._cool_as_usual(message.spell)

    @handles("SMSG_CLEAR_COOLDOWN")
    def _on_cooldown_end(self, message: Any) -> None:
        if message.guid == self._world.guid:
            self._ready_at.pop(message.spell, None)


def _rank(spell: Spell) -> tuple[int, int]:
    return int("".join(filter(str.isdecimal, spell.rank or "")) or 0), spell.id
