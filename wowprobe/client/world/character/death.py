"""Dying, the ghost, and the ways back to life."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from wowprobe.client.events import Died, Event
from wowprobe.client.requests import always, cannot
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.client.world.objects.kinds import Corpse
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import NoRouteError
from wowprobe.position import Position

if TYPE_CHECKING:
    from wowprobe.client.world import World

State = Literal["alive", "dead", "ghost"]

_RECLAIM_RANGE = 39.0
_AT_THE_CORPSE = 2.0


@dataclass(frozen=True)
class Released(Event):
    """The bot has become a ghost. The teleport to the graveyard follows."""


@dataclass(frozen=True)
class Revived(Event):
    position: Position


@dataclass(frozen=True)
class ResurrectionOffered(Event):
    by: str


class Death(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._last: State | None = None
        self._reclaim_at = -math.inf
        self._offered_by: int | None = None

    @property
    def state(self) -> State:
        me = self._world.me
        return "ghost" if me.is_ghost else "alive" if me.is_alive else "dead"

    @property
    def reclaim_in(self) -> float:
        """Seconds until the server lets the ghost return to its corpse."""
        return max(self._reclaim_at - self._session.now(), 0.0) if self.state != "alive" else 0.0

    async def release(self) -> Position:
        """Become a ghost. Returns where the server has put it."""
        if self.state != "dead":
            now = "alive" if self.state == "alive" else "a ghost already"
            raise cannot("release", f"the bot is {now}")
        await self._world.requests.ask(
            "release", "CMSG_REPOP_REQUEST", {}, until=lambda: self.state != "dead"
        )
        return self._world.body.position

    async def corpse(self) -> Position | None:
        """Where to run: the corpse or, if that is in another map's dungeon, the dungeon's door."""
        at = await self._ask_for_corpse()
        return Position(at.map, at.x, at.y, at.z) if at else None

    async def run_to_corpse(self, *, timeout: float | None = None) -> WalkEnd:
        """Over the navmesh if it has a route, and otherwise straight.

        For a corpse in a dungeon, the run ends at the door; given the tables, it goes in.
        """
        world, doing = self._world, "run to the corpse"
        if self.state != "ghost":
            raise cannot(doing, "the bot is not a ghost")
        if (at := await self._ask_for_corpse()) is None:
            raise cannot(doing, "there is no corpse")
        if at.map != world.body.map:
            raise cannot(doing, f"it is on map {at.map}, and the bot is on map {world.body.map}")
        if at.corpse_map != at.map and world.tables and world.ground.mesh:
            with suppress(NoRouteError):
                return await world.journeys.enter(at.corpse_map, timeout)
        return await world.pathfinder.approach((at.x, at.y, at.z), _AT_THE_CORPSE, timeout)

    async def _ask_for_corpse(self) -> Any:
        query = "MSG_CORPSE_QUERY"
        reply = await self._world.requests.ask(
            "find the corpse", query, {}, {query: always}, settles=False
        )
        return reply.fields.at

    async def reclaim(self, *, wait: bool = True) -> None:
        """Return to life at the corpse. With `wait`, first sit out the server's delay."""
        doing = "reclaim the corpse"
        if self.state != "ghost":
            raise cannot(doing, "the bot is not a ghost")
        place = await self.corpse()
        distance = place.distance_to(self._world.body.position) if place else math.inf
        if wait and distance <= _RECLAIM_RANGE:
            await self._session.sleep(self.reclaim_in)
        if place is None:
            silence = "there is no corpse"
        elif distance > _RECLAIM_RANGE:
            silence = f"out of range, as it is at {place}"
        else:
            silence = f"the server allows it in {self.reclaim_in:.0f} s" if self.reclaim_in else ""
        own = (
            obj.guid
            for obj in self._world.objects
            if isinstance(obj, Corpse) and obj.owner == self._world.guid
        )
        await self._revive(doing, "CMSG_RECLAIM_CORPSE", {"guid": next(own, 0)}, silence)

    async def accept_resurrection(self) -> None:
        fields = self._answer(True)
        await self._revive("accept a resurrection", "CMSG_RESURRECT_RESPONSE", fields, "")

    async def decline_resurrection(self) -> None:
        await self._world.requests.tell("CMSG_RESURRECT_RESPONSE", **self._answer(False))

    async def use_spirit_healer(self, healer: Target) -> None:
        doing = "use the spirit healer"
        if self.state != "ghost":
            raise cannot(doing, "the bot is not a ghost")
        silence = why_silent(self._world, healer, "spirit healer")
        await self._revive(doing, "CMSG_SPIRIT_HEALER_ACTIVATE", {"guid": guid_of(healer)}, silence)

    def notice(self) -> None:
        """The bot's health or flags have changed."""
        last, self._last = self._last, self.state
        if last == self._last:
            return
        if self._last == "dead" or last == "alive":
            self._world.walker.die()
        if self._last != "dead":
            self._world.walker.rise()
        if last is None:
            return
        position = self._world.body.position
        if last == "alive":
            self._session.emit(Died(position))
        if self._last == "ghost":
            self._session.emit(Released())
        elif self._last == "alive":
            self._offered_by, self._reclaim_at = None, -math.inf
            self._session.emit(Revived(position))

    def _answer(self, accepted: bool) -> dict[str, int]:
        if self._offered_by is None:
            raise cannot("answer a resurrection", "none is offered")
        guid, self._offered_by = self._offered_by, None
        return {"guid": guid, "accepted": int(accepted)}

    async def _revive(self, doing: str, request: str, fields: Any, silence: str) -> None:
        me = self._world.me
        await self._world.requests.ask(
            doing, request, fields, until=lambda: me.is_alive, silence=silence
        )

    @handles("SMSG_CORPSE_RECLAIM_DELAY")
    def _on_delay(self, message: Any) -> None:
        self._reclaim_at = self._session.now() + message.delay_ms / 1000

    @handles("SMSG_RESURRECT_REQUEST")
    def _on_offer(self, offer: Any) -> None:
        def announce(name: str) -> None:
            self._session.emit(ResurrectionOffered(name))

        self._offered_by = offer.guid
        if offer.name:
            announce(offer.name)
        else:
            self._world.names.look_up(offer.guid, announce)
