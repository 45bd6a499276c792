"""Duels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from wowprobe.client.events import Event
from wowprobe.client.requests import always, cannot
from wowprobe.client.stream import Expectation
from wowprobe.client.world.objects.kinds import Player
from wowprobe.client.world.objects.sight import Target
from wowprobe.client.world.subject import OWN_CHANGES, Subject, family, handles
from wowprobe.protocol.fields import wide
from wowprobe.protocol.guid import Guid

State = Literal["none", "challenging", "challenged", "countdown", "fighting"]

_DUEL = 7266
"""The spell."""
_COUNTDOWN = 3.0


@dataclass(frozen=True)
class DuelRequested(Event):
    """Another player has challenged the bot."""

    by: Guid


@dataclass(frozen=True)
class DuelStarted(Event):
    """The countdown is over."""


@dataclass(frozen=True)
class DuelBoundsChanged(Event):
    """The bot has strayed from the flag, or come back. After 10 s outside it has fled."""

    inside: bool


@dataclass(frozen=True)
class DuelEnded(Event):
    """The bot's own duel is over. If it was `decided`, DuelWon follows."""

    decided: bool


@dataclass(frozen=True)
class DuelWon(Event):
    """Any duel in sight."""

    winner: str
    loser: str
    fled: bool


class Duel(Subject):
    """True from the challenge to the end."""

    _state: State = "none"
    _flag = 0

    def __bool__(self) -> bool:
        return self._state != "none"

    @property
    def state(self) -> State:
        return self._state

    @property
    def opponent(self) -> Player | None:
        """None while it is out of sight."""
        at = self._world.at.duel_flag
        players = (obj for obj in self._world.objects if self and isinstance(obj, Player))
        return next((player for player in players if wide(player.fields, at) == self._flag), None)

    async def challenge(self, player: Target) -> None:
        """Returns once the flag stands."""
        other = self._world.objects.seen(player, "challenge")
        await self._world.spells._cast_for(
            f"challenge {other}",
            _DUEL,
            other,
            lambda: self._state == "challenging",
            "one of the two is in a duel, or ignores the other",
        )

    async def accept(self, *, wait: bool = True) -> None:
        """With `wait`, sit out the countdown."""
        await self._check_challenged("accept a duel")
        answers = {"SMSG_DUEL_COUNTDOWN": always}
        await self._world.requests.ask(
            "accept the duel", "CMSG_DUEL_ACCEPTED", {"flag": self._flag}, answers
        )
        if not wait:
            return
        if self._state == "countdown":
            patience = _COUNTDOWN + self._session.timeout
            async with Expectation[Event](self._session, (DuelStarted, DuelEnded), None, patience):
                pass
        self._check("start the duel", "fighting", "it was called off")

    async def decline(self) -> None:
        await self._check_challenged("decline a duel")
        await self._cancel("decline the duel")

    async def forfeit(self) -> None:
        """Give up. Before the countdown is over, this calls the duel off."""
        if not self:
            raise cannot("forfeit", "the bot is in no duel")
        await self._cancel("forfeit")

    async def _check_challenged(self, doing: str) -> None:
        if not self:
            await self._world.barrier.read()  # another bot may have challenged it just now
        self._check(doing, "challenged", "nobody has challenged the bot")

    def _check(self, doing: str, state: State, otherwise: str) -> None:
        if self._state != state:
            raise cannot(doing, otherwise)

    async def _cancel(self, doing: str) -> None:
        answers = {"SMSG_DUEL_COMPLETE": always}
        await self._world.requests.ask(doing, "CMSG_DUEL_CANCELLED", {"flag": self._flag}, answers)

    @handles("SMSG_DUEL_REQUESTED")
    def _on_request(self, request: Any) -> None:
        self._flag = request.flag
        if request.challenger == self._world.guid:
            self._state = "challenging"
        else:
            self._state = "challenged"
            self._session.emit(DuelRequested(Guid(request.challenger)))

    @handles("SMSG_DUEL_COUNTDOWN")
    def _on_countdown(self, message: Any) -> None:
        self._state = "countdown"

    @handles(OWN_CHANGES)
    def _on_changes(self, before: Mapping[int, int]) -> None:
        team = self._world.at.duel_team
        if self._state == "countdown" and team in before and self._world.own_fields.get(team):
            self._state = "fighting"
            self._session.emit(DuelStarted())

    @handles("SMSG_DUEL_COMPLETE")
    def _on_end(self, message: Any) -> None:
        self._state = "none"
        self._session.emit(DuelEnded(bool(message.decided)))

    @handles("SMSG_DUEL_WINNER")
    def _on_winner(self, message: Any) -> None:
        self._session.emit(DuelWon(message.winner, message.loser, bool(message.fled)))

    def _on_bounds(self, message: Any, inside: bool) -> None:
        self._session.emit(DuelBoundsChanged(inside))

    _handlers = (*family(_on_bounds, {"SMSG_DUEL_INBOUNDS": True, "SMSG_DUEL_OUTOFBOUNDS": False}),)
