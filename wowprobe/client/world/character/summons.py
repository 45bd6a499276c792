"""Being summoned by another player, as by a warlock's ritual or a meeting stone."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.requests import always, cannot
from wowprobe.client.world.subject import Subject, handles
from wowprobe.position import Position
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.challenges import can_decline_summons
from wowprobe.protocol.messages.travel import abort_text
from wowprobe.protocol.reasons import Reason


@dataclass(frozen=True)
class SummonOffered(Event):
    by: Guid
    zone: int
    seconds: float
    """How long the offer stands."""


class Summons(Subject):
    """True while an offer stands."""

    _by = 0
    _until = 0.0

    def __bool__(self) -> bool:
        return self.offered_by is not None

    @property
    def offered_by(self) -> Guid | None:
        return Guid(self._by) if self._by and self._session.now() < self._until else None

    async def accept(self) -> Position:
        """Returns where the server has put the bot."""
        me, build, by = self._world.me, self._session.build, self._offer("accept")
        silence = "the bot is in combat" if me.in_combat else ""
        await self._world.requests.ask(
            "accept the summons",
            "CMSG_SUMMON_RESPONSE",
            {"guid": by, "accepted": 1},
            {"SMSG_NEW_WORLD": always, "MSG_MOVE_TELEPORT_ACK": lambda to: to.guid == me.guid},
            refusals={
                "SMSG_TRANSFER_ABORTED": lambda no: Reason(abort_text(build, no.reason), no.reason)
            },
            silence=silence if me.is_alive else "the bot is dead",
        )
        self._by = 0
        return self._world.body.position

    async def decline(self) -> None:
        by, self._by = self._offer("decline"), 0
        if can_decline_summons(self._session.build):
            await self._world.requests.tell("CMSG_SUMMON_RESPONSE", guid=by, accepted=0)

    def _offer(self, verb: str) -> Guid:
        if (by := self.offered_by) is None:
            raise cannot(f"{verb} a summons", "none is offered")
        return by

    @handles("SMSG_SUMMON_REQUEST")
    def _on_request(self, request: Any) -> None:
        seconds = request.remaining_ms / 1000
        self._by, self._until = request.guid, self._session.now() + seconds
        self._session.emit(SummonOffered(Guid(request.guid), request.zone, seconds))
