"""Flight masters: their maps, and flights."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

from wowprobe.client.requests import always, cannot
from wowprobe.client.world.arguments import check_timeout
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.movement.state import Gait
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.errors import DeadlineError, IgnoredError, InputError, suggestion
from wowprobe.position import Position
from wowprobe.protocol.reasons import Reasons

TOO_FAR = 4
_REASONS = Reasons(
    (1, "the server has an unspecified error"),
    (2, "there is no such path"),
    (3, "not enough money"),
    (TOO_FAR, "it is too far away"),
    (5, "no flight master is near"),
    (6, "the bot has not been there"),
    (7, "the bot is busy"),
    (8, "the bot is mounted"),
    (9, "the bot is shapeshifted"),
    (10, "the bot is moving"),
    (11, "the bot is there already"),
    (12, "the bot is not standing"),
)
_UNIT_ON_TAXI = 0x100000
_POLL, _LONGEST_START, _LONGEST_HALT, LONGEST_FLIGHT = 0.5, 3.0, 30.0, 3600.0
"""Seconds."""


class FlightMap(NamedTuple):
    node: int
    """Where its flights start."""
    known: frozenset[int]


class Taxis(Subject):
    @property
    def is_on_taxi(self) -> bool:
        """By the server's word."""
        return bool(self._world.own_fields.get(self._world.at.unit_flags, 0) & _UNIT_ON_TAXI)

    @property
    def is_carried(self) -> bool:
        """Whether the bot is following a spline of the server's."""
        return self._world.body.gait is Gait.CARRIED

    async def map(self, master: Target) -> FlightMap:
        """The first click at a new node only discovers it."""
        guid, shown = guid_of(master), "SMSG_SHOWTAXINODES"
        answers = {shown: lambda map: map.guid == guid}
        for also in ({"SMSG_NEW_TAXI_PATH": always}, {}):
            reply = await self._world.requests.ask(
                "open the flight map",
                "CMSG_TAXIQUERYAVAILABLENODES",
                {"guid": guid},
                {**answers, **also},
                silence=why_silent(self._world, master, "flight master"),
                settles=False,
            )
            if reply.name == shown:
                break
        mask = int.from_bytes(reply.fields.known, "little")
        known = frozenset(bit + 1 for bit in range(mask.bit_length()) if mask >> bit & 1)
        return FlightMap(reply.fields.node, known)

    async def fly(
        self, master: Target, to: int | str, *, timeout: float = LONGEST_FLIGHT
    ) -> Position:
        """To a node, given by its id or a part of its name. Returns where the bot is set down."""
        check_timeout(timeout)
        end, name = self._node(to)
        here = await self.map(master)
        doing = f"fly to {name}"
        if end == here.node:
            raise cannot(doing, "the bot is there already")
        if end not in here.known:
            raise cannot(doing, "the bot has not been there")
        if (nodes := self._cheapest(here, end)) is None:
            raise cannot(doing, "no flights lead there by the nodes that the bot knows")
        await self.take(master, *nodes)
        if not await self.takes_off():
            raise IgnoredError(f"Cannot {doing}: the server agreed, but did not move the bot.")
        if not await self.lands(timeout):
            at = self._world.body.position
            raise DeadlineError(f"The flight to {name} has not ended. The bot is at {at}.")
        await self._world.barrier.settle()
        return self._world.body.position

    async def take(self, master: Target, *nodes: int) -> None:
        """Returns once the server has agreed to the flight by these nodes."""
        answer, build = "SMSG_ACTIVATETAXIREPLY", self._session.build
        is_direct = len(nodes) == 2
        way = {"start": nodes[0], "end": nodes[1]} if is_direct else {"nodes": list(nodes)}
        await self._world.requests.ask(
            "take off",
            "CMSG_ACTIVATETAXI" if is_direct else "CMSG_ACTIVATETAXIEXPRESS",
            {"guid": guid_of(master), **way},
            {answer: always},
            refusals={answer: lambda m: _REASONS.of(build, m.reason) if m.reason else None},
            silence=why_silent(self._world, master, "flight master"),
            sight=False,
        )

    async def takes_off(self) -> bool:
        return await self._comes(lambda: self.is_carried, _LONGEST_START)

    async def lands(self, seconds: float = LONGEST_FLIGHT) -> bool:
        """Wait for the end of the flight. A server may halt between two of its paths."""
        session, deadline = self._session, self._session.now() + seconds
        while session.now() < deadline:
            if self.is_carried or not self._world.body.ready:
                await session.sleep(_POLL)
            elif not self.is_on_taxi:
                return True
            elif not await self._comes(
                lambda: self.is_carried or not self.is_on_taxi, _LONGEST_HALT
            ):
                break
        return False

    async def _comes(self, state: Callable[[], bool], seconds: float) -> bool:
        """The last look follows the server's own order, so a slow one is not taken for silent."""
        deadline = self._session.now() + seconds
        while not state() and self._session.now() < deadline:
            await self._session.sleep(_POLL)
            await self._world.barrier.settle(sight=False)
        return state()

    def _node(self, wanted: int | str) -> tuple[int, str]:
        names = self._world.game.taxi_nodes
        if isinstance(wanted, int):
            return wanted, names.get(wanted, f"node {wanted}")
        if not names:
            raise InputError("The game data has no TaxiNodes.dbc, so give the node's id.")
        found = {id: name for id, name in names.items() if wanted.casefold() in name.casefold()}
        if not found:
            places = (name.partition(",")[0].lower() for name in names.values())
            raise InputError(f"No node is named {wanted!r}. {suggestion(wanted, places)}")
        if len(found) > 1:
            some = "; ".join(f"{name} ({id})" for id, name in list(found.items())[:8])
            raise InputError(f"Several nodes match {wanted!r}. Give the id of one: {some}.")
        return found.popitem()

    def _cheapest(self, here: FlightMap, end: int) -> list[int] | None:
        """Without TaxiPath.dbc, the server is asked for a direct flight."""
        if not (fares := self._world.game.taxi_fares):
            return [here.node, end]
        ways, left = [(0, 1, [here.node])], set(here.known)
        while ways:
            cost, count, nodes = heapq.heappop(ways)
            if nodes[-1] == end:
                return nodes
            if nodes[-1] in left or count == 1:
                left.discard(nodes[-1])
                for node in left:
                    if (fare := fares.get((nodes[-1], node))) is not None:
                        heapq.heappush(ways, (cost + fare, count + 1, [*nodes, node]))
        return None
