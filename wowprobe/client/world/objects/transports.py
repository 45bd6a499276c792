"""Riding boats and zeppelins."""

import math
from typing import TYPE_CHECKING

from wowprobe.client.events import Arrived, Teleported
from wowprobe.client.requests import cannot
from wowprobe.client.world.arguments import check_timeout
from wowprobe.client.world.movement.legs import Leg
from wowprobe.client.world.movement.ship import Seat, Ship
from wowprobe.client.world.movement.timetable import Stop, Timetable
from wowprobe.client.world.objects.kinds import GameObject
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError, DeadlineError, InputError
from wowprobe.log import log
from wowprobe.navigation.geometry import between
from wowprobe.position import Position

if TYPE_CHECKING:
    from wowprobe.client.world import World

_PIER = 50.0
"""Yards from a stop within which the bot counts as waiting at it."""
_DECK = 3.0
"""Yards from the middle of a transport at which the bot stands."""
_MOORING = 2.0
"""Seconds. The bot boards no sooner after a stop begins, and no later before it ends."""
_POLL = 0.25
_LONGEST_WAIT = 1800.0


class Transports(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._looked_at: set[int] = set()

    @property
    def current(self) -> GameObject | None:
        """The one that the bot is on."""
        seat = self._world.body.seat
        obj = self._world.objects.get(seat.ship.guid) if seat else None
        return obj if isinstance(obj, GameObject) else None

    async def on_map(self) -> list[GameObject]:
        """Those that are on the bot's map now. From here on, their `position` follows them."""
        world = self._world
        world.body.check_in_world()
        found = [o for o in world.objects if isinstance(o, GameObject) and o.guid.is_transport]
        if new := [obj for obj in found if obj.guid not in self._looked_at]:
            await world.names.fetch(obj._key for obj in new)
        for obj in new:
            await self._work_out(obj)
            self._looked_at.add(obj.guid)
        return found

    async def board(
        self, entry: int | None = None, *, map: int | None = None, timeout: float = _LONGEST_WAIT
    ) -> GameObject:
        """From a pier, wait for the next to stop there, and step aboard.

        With `entry`, only that game object will do; with `map`, only one that stops on that map.
        """
        return await self._board(entry, map, self._deadline(timeout))

    async def ride(
        self, entry: int | None = None, *, map: int | None = None, timeout: float = _LONGEST_WAIT
    ) -> Position:
        """Board if need be, and stay aboard until its next stop, or its next on `map`.

        Returns where the bot is, still on deck. Any walk takes it ashore.
        """
        body, session, deadline = self._world.body, self._session, self._deadline(timeout)
        await self.on_map()
        if body.seat is None:
            await self._board(entry, map, deadline)
        assert body.seat is not None
        ship = body.seat.ship
        if ship.timetable is None:
            raise cannot("ride on", "the timetable of this transport is not known")
        if not _calls_at(ship, map):
            raise cannot(f"ride to map {map}", "this transport does not stop there")
        boarded_at = ship.stop(session.now())
        while True:
            await self._pause(deadline, "the transport to get there")
            if not body.ready:
                continue
            if body.seat is None or body.seat.ship is not ship:
                raise ActionError(f"The server took the bot off the transport, at {body.position}.")
            stop = self._moored(ship)
            if stop is None and ship.is_under_way(session.now()):
                boarded_at = None
            elif stop and stop != boarded_at and map in (None, stop.position.map):
                if body.map != stop.position.map:
                    raise ActionError(
                        f"By its timetable the transport is at {stop.position}, but the server "
                        f"has left the bot on map {body.map}."
                    )
                await self._world.barrier.settle()
                return body.position

    async def _board(self, entry: int | None, map: int | None, deadline: float) -> GameObject:
        world, body = self._world, self._world.body
        body.check_in_world()
        await body.wait_ready()
        if body.seat is not None:
            raise cannot("board", "the bot is on a transport already")
        self._check_at_pier()
        while True:
            world.walker.check_can_leave("board")
            for obj in await self.on_map():
                ship = world.ships.get(obj.guid)
                is_wanted = entry in (None, obj.entry) and _calls_at(ship, map)
                if is_wanted and (stop := self._moored(ship)) and await self._step_on(ship, stop):
                    return obj
            none = "" if self._looked_at else " (the server has shown none at all)"
            await self._pause(deadline, f"a transport to stop here{none}")

    def _check_at_pier(self) -> None:
        here, paths = self._world.body.position, self._world.game.transport_paths
        if not paths:
            raise InputError(
                "A transport's way is in TaxiPathNode.dbc. Give --data (data= in Python) a "
                "server's data folder or the game's folder."
            )
        stops = (node.position for nodes in paths.values() for node in nodes if node.delay)
        nearest = min(stops, key=here.distance_to)
        if nearest.map != here.map:
            raise cannot("board", f"no transport stops on map {here.map}")
        if here.distance_to(nearest) > _PIER:
            far = f"{here.distance_to(nearest):.0f} yd"
            raise cannot("board", f"the nearest stop of a transport is {far} away, at {nearest}")

    def _moored(self, ship: Ship) -> Stop | None:
        now = self._session.now()
        stop = ship.stop(now)
        return stop if stop and stop == ship.stop(now - _MOORING) else None

    async def _step_on(self, ship: Ship, stop: Stop) -> bool:
        """The deck is taken to be level with the pier: no file of a server has its shape."""
        body, session = self._world.body, self._session
        here = body.position
        if (yards := here.distance_to(stop.position)) > _PIER or not body.speeds["run"] > 0:
            return False
        if ship.time(session.now()) + yards / body.speeds["run"] + _MOORING > stop.leaves:
            return False
        middle = (stop.position.x, stop.position.y, here.z)
        part = max(1 - _DECK / max(math.dist(here.point, middle), _DECK), 0.0)
        end = await self._world.walker.follow([Leg(between(here.point, middle, part))])
        if isinstance(end, Teleported):
            raise cannot("board", f"the server teleported the bot to {end.position}")
        if not isinstance(end, Arrived):  # it tries again, while the transport is there
            return False
        if ship.stop(session.now()) != stop or not (deck := ship.pose(session.now(), body.map)):
            raise cannot("board", "the transport left before the bot was on deck")
        body.set_seat(Seat.at(ship, deck, (*body.point, body.facing)))
        body.report("MSG_MOVE_HEARTBEAT")
        await self._world.barrier.read()
        return True

    async def _work_out(self, obj: GameObject) -> None:
        world, info = self._world, obj._info
        if info is None or (nodes := world.game.transport_paths.get(info.data[0])) is None:
            return
        try:
            timetable = Timetable(nodes, *info.data[1:3])
        except InputError as error:
            log.warning("A transport has no timetable", entry=obj.entry, reason=str(error))
            return
        ship = world.ships.get(obj.guid)
        ship.period = await self._period(obj) / 1000 or timetable.duration
        ship.timetable = timetable

    async def _period(self, obj: GameObject) -> int:
        """A server's clock counts from its start, so a period that is a little off ends far off."""
        if (field := self._world.at.transport_period) is not None:
            return obj.fields.get(field, 0)
        if self._world.tables is None:
            raise InputError(
                f"In build {self._session.build}, only the server's `transports` table has the "
                "period of a boat or a zeppelin. Give --tables (tables= in Python)."
            )
        return max((await self._world.tables.periods()).get(obj.entry, 0), 0)

    def _deadline(self, timeout: float) -> float:
        check_timeout(timeout)
        return self._session.now() + timeout

    async def _pause(self, deadline: float, awaited: str) -> None:
        body = self._world.body
        body.check_in_world()
        if self._session.now() >= deadline:
            raise DeadlineError(f"Waited in vain for {awaited}. The bot is at {body.position}.")
        await self._session.sleep(_POLL)


def _calls_at(ship: Ship, map: int | None) -> bool:
    stops = ship.timetable.stops if ship.timetable else ()
    return any(map in (None, stop.position.map) for stop in stops)
