"""Talents: the points, the ranks, and unlearning them at a trainer."""

from collections.abc import Iterable, Mapping
from typing import Any

from wowprobe.client.world.arguments import check_count
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError, suggestion
from wowprobe.protocol.reasons import Reason

TalentLike = int | str
"""A row of Talent.dbc, or the name of its spell."""

MOST_RANKS = 5
LOCKED = "it is another class's or has fewer ranks, or the talents above it are not learned"


class Talents(Subject):
    _told: Iterable[tuple[int, ...]] | None = None
    """Each talent and its rank, in a build that lists them."""
    _spec = 0
    _of_pet: tuple[int, Iterable[tuple[int, ...]]] = (0, ())
    """The pet's points and talents, which come in the same message."""

    @property
    def points(self) -> int:
        """Those that are not spent."""
        return self._world.own_fields.get(self._world.at.talent_points, 0)

    @property
    def spec(self) -> int:
        """The active one of a dual specialization: 1 or 2."""
        return self._spec + 1

    @property
    def ranks(self) -> Mapping[int, int]:
        """By talent, those that have a point."""
        if self._told is not None:
            return {talent: rank + 1 for talent, rank in self._told}
        known = set(self._world.spells._ids())
        return {
            talent: rank
            for talent, row in self._table("tell the talents from the spells").items()
            for rank, spell in enumerate(row.spells, 1)
            if spell in known
        }

    def rank(self, talent: TalentLike) -> int:
        return self.ranks.get(self._id(talent), 0)

    async def learn(self, talent: TalentLike, rank: int = 1) -> None:
        """Spend points until the talent has this rank."""
        check_count(rank, MOST_RANKS)
        id, had = self._id(talent), self.points
        await self._world.requests.ask(
            f"learn rank {rank} of talent {talent}",
            "CMSG_LEARN_TALENT",
            {"talent": id, "rank": rank - 1},
            until=lambda: self.points < had,
            silence=self._why_not(id, rank),
        )

    async def reset(self, trainer: Target) -> int:
        """Unlearn all, at a trainer of the bot's class. Returns the copper that it cost."""
        me, request = self._world.me, "MSG_TALENT_WIPE_CONFIRM"
        had, money = self.points, me.money
        reason = Reason("the bot has no talents, or not enough money")
        await self._world.requests.ask(
            "reset the talents",
            request,
            {"guid": guid_of(trainer)},
            until=lambda: self.points > had,
            refusals={request: lambda answer: None if answer.guid else reason},
            silence=why_silent(self._world, trainer, "trainer")
            or "the bot has no talents, or the trainer is another class's",
        )
        return money - me.money

    def _why_not(self, talent: int, rank: int) -> str:
        can_tell = self._told is not None or self._world.game.talents
        has = self.ranks.get(talent, 0) if can_tell else 0
        if has >= rank:
            return f"the bot has rank {has}"
        if self.points < rank - has:
            return f"the bot has {self.points} talent points"
        return LOCKED

    def _table(self, purpose: str) -> Mapping[int, Any]:
        if not (table := self._world.game.talents):
            raise InputError(f"The game data has no Talent.dbc to {purpose}.")
        return table

    def _id(self, talent: TalentLike, *, of_pet: bool = False) -> int:
        if not isinstance(talent, str) or talent.strip().isdecimal():
            return int(talent)
        game, class_ = self._world.game, self._world.me._identity(1)
        rows = self._table(f"look {talent!r} up in").items()
        if not game.spells:
            raise InputError(f"The game data has no Spell.dbc to look {talent!r} up in.")
        ours = [
            (id, (game.spell_name(row.spells[0]) or "").lower())
            for id, row in rows
            if (not row.classes if of_pet else row.classes << 1 >> class_ & 1)
        ]
        found = [id for id, name in ours if name == talent.strip().lower()]
        if len(found) > 1:
            raise InputError(f"{talent!r} is the name of talents {found}. Give one of these ids.")
        if not found:
            names = sorted({name for _, name in ours if name})
            raise InputError(f"The bot has no talent {talent!r}. {suggestion(talent, names)}")
        return found[0]

    @handles("SMSG_TALENTS_INFO")
    def _on_info(self, info: Any) -> None:
        if (own := info.own) is not None:
            self._spec = own.active
            self._told = own.specs[own.active].talents if own.active < own.size else ()
        else:
            self._of_pet = (info.points, info.of_pet)
