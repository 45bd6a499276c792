"""Rolling for loot in a group."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import cannot
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol.messages.items import VOTES

if TYPE_CHECKING:
    from wowprobe.client.world import World

_VOTED = "SMSG_LOOT_ROLL"
_MOST_OPEN = 100
_NO_DIE = 128
"""In the place of a number or a vote, as is a number of 0 for need."""


@dataclass(frozen=True)
class RollStarted(Event):
    entry: int
    seconds: float
    votes: tuple[str, ...]
    """Those that the bot may cast."""


@dataclass(frozen=True)
class RollVoted(Event):
    """A member has voted. When all have, this comes again with each `number` that was rolled."""

    entry: int
    player: str
    vote: str
    number: int | None


@dataclass(frozen=True)
class RollEnded(Event):
    """If all passed, there is no winner, and the item is anyone's to take."""

    entry: int
    winner: str | None
    vote: str
    number: int | None


class Rolls(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._open: dict[tuple[int, int], tuple[RollStarted, float]] = {}
        """By guid and slot, with the time at which it ends."""

    @property
    def open(self) -> tuple[RollStarted, ...]:
        """The rolls that wait for the bot's vote, oldest first."""
        return tuple(self._waiting().values())

    async def vote(self, vote: str, entry: int | None = None) -> None:
        """`need`, `greed`, `pass` or `disenchant`, in the oldest open roll, or that for an item."""
        number, world = index_of(vote, VOTES, "vote"), self._world
        await world.barrier.read()  # another bot may have begun the roll just now
        found = [(key, r) for key, r in self._waiting().items() if entry in (None, r.entry)]
        if not found:
            raise cannot("vote", f"no roll{f' for item {entry}' if entry else ''} is open")
        (guid, slot), roll = found[0]
        doing = f"vote {VOTES[number]} for item {roll.entry}"
        if VOTES[number] not in roll.votes:
            raise cannot(doing, f"the roll allows {', '.join(roll.votes)}")
        del self._open[guid, slot]  # most cores would count a second vote too
        await world.requests.ask(
            doing,
            "CMSG_LOOT_ROLL",
            {"guid": guid, "slot": slot, "vote": number},
            {_VOTED: lambda said: (said.player, said.slot) == (world.guid, slot)},
            silence="the roll is over",
        )

    def _waiting(self) -> dict[tuple[int, int], RollStarted]:
        now = self._session.now()
        return {key: roll for key, (roll, end) in self._open.items() if end > now}

    def _name(self, guid: int) -> str:
        return self._world.names.known(guid) or ""

    @handles("SMSG_LOOT_START_ROLL")
    def _on_start(self, start: Any) -> None:
        allowed = 0b111 if start.votes is None else start.votes | 1
        if "count" not in start:  # before 12340, a server may allow what the game lacks
            allowed &= 0b111
        votes = tuple(vote for bit, vote in enumerate(VOTES) if allowed >> bit & 1)
        roll = RollStarted(start.entry, start.left_ms / 1000, votes)
        if len(self._open) >= _MOST_OPEN:
            del self._open[next(iter(self._open))]
        self._open[start.guid, start.slot] = roll, self._session.now() + roll.seconds
        self._session.emit(roll)

    @handles(_VOTED)
    def _on_vote(self, said: Any) -> None:
        if not said.number:
            vote = "need"
        else:
            vote = "pass" if said.vote == _NO_DIE else word_for(VOTES, said.vote, "vote")
        number = said.number if 0 < said.number < _NO_DIE else None
        self._session.emit(RollVoted(said.entry, self._name(said.player), vote, number))

    @handles("SMSG_LOOT_ROLL_WON")
    def _on_won(self, won: Any) -> None:
        self._open.pop((won.guid, won.slot), None)
        vote = word_for(VOTES, won.vote, "vote")
        self._session.emit(RollEnded(won.entry, self._name(won.player), vote, won.number))

    @handles("SMSG_LOOT_ALL_PASSED")
    def _on_all_passed(self, end: Any) -> None:
        self._open.pop((end.guid, end.slot), None)
        self._world.loot._set_free(end.slot, end.entry)
        self._session.emit(RollEnded(end.entry, None, "pass", None))
