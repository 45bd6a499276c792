"""The bot's standing with factions."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.events import Event
from wowprobe.client.world.subject import Subject, handles

if TYPE_CHECKING:
    from wowprobe.client.world import World

RANKS = ("hated", "hostile", "unfriendly", "neutral", "friendly", "honored", "revered", "exalted")
THRESHOLDS = (-6000, -3000, 0, 3000, 9000, 21000, 42000)
_VISIBLE, _AT_WAR = 0x1, 0x2


@dataclass(frozen=True, slots=True)
class Standing:
    """The server sends only `index` and `earned`. The rest is None without Faction.dbc."""

    index: int
    earned: int
    at_war: bool
    faction: int | None = None
    name: str | None = None
    value: int | None = None
    """What was earned, and what the bot's race and class start with."""
    rank: str | None = None


@dataclass(frozen=True)
class ReputationChanged(Event):
    standing: Standing
    change: int


class Reputation(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._at_login: Iterable[tuple[int, ...]] = ()
        self._since: dict[int, tuple[int, ...]] = Capped()

    def standings(self) -> list[Standing]:
        rows = sorted(self._rows().items())
        return [self._standing(index, *row) for index, row in rows if row[0] & _VISIBLE or row[1]]

    def _rows(self) -> dict[int, tuple[int, ...]]:
        return dict(enumerate(self._at_login)) | self._since

    def _standing(self, index: int, flags: int, earned: int) -> Standing:
        row, me, at_war = (
            self._world.game.factions.get(index),
            self._world.me,
            bool(flags & _AT_WAR),
        )
        if row is None:
            return Standing(index, earned, at_war)
        race, class_ = (1 << me._identity(byte) >> 1 for byte in (0, 1))
        starts = (
            start
            for races, classes, start in row.starts
            if (races & race or (classes and not races)) and (classes & class_ or not classes)
        )
        value = next(starts, 0) + earned
        rank = RANKS[bisect_right(THRESHOLDS, value)]
        return Standing(index, earned, at_war, row.id, row.name, value, rank)

    @handles("SMSG_INITIALIZE_FACTIONS")
    def _on_all(self, message: Any) -> None:
        self._at_login, self._since = message.factions, Capped()

    @handles("SMSG_SET_FACTION_VISIBLE")
    def _on_met(self, message: Any) -> None:
        flags, earned = self._rows().get(message.index, (0, 0))
        self._since[message.index] = (flags | _VISIBLE, earned)

    @handles("SMSG_SET_FACTION_STANDING")
    def _on_changed(self, message: Any) -> None:
        rows = self._rows()
        for index, earned in message.standings:
            flags, before = rows.get(index, (0, 0))
            self._since[index] = (flags, earned)
            if earned != before:
                standing = self._standing(index, flags, earned)
                self._session.emit(ReputationChanged(standing, earned - before))
