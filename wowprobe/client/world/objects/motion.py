"""How the objects in sight move."""

import math
from typing import TYPE_CHECKING, Any

from wowprobe.client.ticker import TICK
from wowprobe.client.world.movement.body import check_place
from wowprobe.client.world.movement.path import Path
from wowprobe.client.world.movement.ship import Seat
from wowprobe.client.world.movement.timetable import Pose
from wowprobe.client.world.objects.kinds import Unit, WorldObject
from wowprobe.client.world.objects.seats import Carrier
from wowprobe.client.world.subject import LET_GO, SEATED, Subject, family, handles
from wowprobe.errors import BudgetError, ProtocolError
from wowprobe.protocol.messages import paths
from wowprobe.protocol.messages.movement import MOVES, OBSERVED_MOVES, Move
from wowprobe.protocol.movement_info import MovementInfo, Transport
from wowprobe.protocol.update_blocks import Placement, speed_names
from wowprobe.protocol.wire import MAX_COUNT

if TYPE_CHECKING:
    from wowprobe.client.world import World

_MODES = {"SMSG_SPLINE_MOVE_SET_RUN_MODE": False, "SMSG_SPLINE_MOVE_SET_WALK_MODE": True}


class Motion(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._objects = world.objects._by_guid
        self._cyclic = paths.cyclic_flag(world.session.build)

    def place(self, obj: WorldObject, placement: Placement) -> None:
        info, spline = placement.info, placement.spline
        if info is None:
            aboard = placement.aboard
            obj._place = (*aboard[:3], aboard[6]) if aboard else placement.pose
            if placement.path_time is not None and obj.guid.is_transport:
                self._world.ships.set_clock(obj.guid, placement.path_time)
            return
        obj._place = info
        if isinstance(obj, Unit):
            obj._speeds = placement.speeds or ()
            obj.is_walking = bool(info.flags & self._world.body.flag.walking)
        # The first and last points only shape the curve. On a transport, all are relative to it.
        if spline is not None and len(spline.points) > 3 and info.transport is None:
            start = self._session.now() - spline.elapsed_ms / 1000
            cyclic = bool(spline.flags & self._cyclic)
            points = spline.points[1 : -2 if cyclic else -1]
            duration = spline.duration_ms / 1000
            obj._place = Path(points, start, duration, cyclic=cyclic, facing=spline.final_angle)

    def meeting_point(self, obj: WorldObject) -> tuple[float, ...] | None:
        """Where on its spline the running bot would come upon it; None if it is on none."""
        path, body, now = obj._place, self._world.body, self._session.now()
        if not isinstance(path, Path) or not body.speeds["run"] > 0:
            return None
        point = path.pose(now)[:3]
        for _ in range(10):
            point = path.pose(now + TICK + math.dist(body.point, point) / body.speeds["run"])[:3]
        return point

    def is_vehicle(self, guid: int) -> bool:
        """Whether what somebody is aboard of is a unit, and no ship."""
        return guid == self._world.guid or isinstance(self._objects.get(guid), Unit)

    def passenger(self, aboard: Transport | None, map: int) -> Pose | None:
        if aboard is None or not self.is_vehicle(aboard.guid):
            return self._world.ships.passenger(aboard, map)
        return Seat(Carrier(self._world, aboard.guid), *aboard[1:5]).pose(self._session.now(), map)

    def halt(self, obj: WorldObject) -> None:
        if isinstance(obj._place, Path):
            obj._place = obj._place.pose(self._session.now())

    @handles(*(MOVES.keys() - {"MSG_MOVE_HEARTBEAT"}), *OBSERVED_MOVES)
    def _on_move(self, move: Move) -> None:
        if (obj := self._objects.get(move.guid)) is not None:
            obj._place = move.info

    @handles("MSG_MOVE_HEARTBEAT")
    def _on_heartbeat(self, move: Move) -> None:
        if (obj := self._objects.get(move.guid)) is not None:
            obj._place = move.info
        elif move.guid == self._world.guid:
            self._world.travel.put_back(move.info)

    @handles("SMSG_MONSTER_MOVE")
    def _on_spline(self, move: Any) -> None:
        if move.guid == self._world.guid:
            self._world.body.let_go()
        own, route = move.guid == self._world.body.mover, move.route
        obj = None if own else self._objects.get(move.guid)
        if obj is None and not own:
            return
        points, facing = paths.route_points(self._session.build, move), move.final_angle
        if facing is None and points[0] == points[-1]:
            before = self._world.body.position if obj is None else obj.position
            facing = before.facing if before else None
        path = Path(
            points,
            self._session.now(),
            route.duration_ms / 1000 if route else 0.0,
            cyclic=bool(route and route.flags & self._cyclic),
            facing=facing,
        )
        if obj is None:
            check_place(facing or 0.0, *(value for point in points for value in point))
            self._world.ride.begin(path, move.id)
        else:
            obj._place = path

    @handles("SMSG_MONSTER_MOVE_TRANSPORT")
    def _on_seated(self, move: Any) -> None:
        if not self.is_vehicle(move.transport):
            return
        offset = (*paths.route_points(self._session.build, move)[-1], move.final_angle or 0.0)
        check_place(*offset)
        x, y, z, facing = offset
        aboard = Transport(move.transport, x, y, z, facing, seat=move.seat)
        if move.guid == self._world.guid:
            self._announce(SEATED, (aboard, move))
        elif (obj := self._objects.get(move.guid)) and (at := obj.position):
            flags = self._world.body.flag.on_transport
            obj._place = MovementInfo(flags, 0, 0, *at.point, at.facing, transport=aboard)

    @handles(LET_GO)
    def _on_let_go(self, guid: int) -> None:
        if (vehicle := self._objects.get(guid)) is not None:
            vehicle._place = (*self._world.body.point, self._world.body.facing)

    @handles(*paths.BUNDLES)
    def _on_bundle(self, bundle: Any) -> None:
        session = self._session
        for number, (opcode, body) in enumerate(paths.bundled(bundle.content)):
            name = session.codec.server.name_of(opcode)
            if "COMPRESSED" in name or name in paths.BUNDLES:
                raise ProtocolError("A bundle of moves holds a compressed message or a bundle.")
            if number == MAX_COUNT:
                raise BudgetError(f"A bundle of moves holds more than the limit of {MAX_COUNT:,}.")
            session.receive(opcode, body)
            if session.error is not None:
                return

    @handles("SMSG_SPLINE_MOVE_ROOT")
    def _on_root(self, message: Any) -> None:
        if (obj := self._objects.get(message.guid)) is not None:
            self.halt(obj)

    def _on_mode(self, message: Any, walking: bool) -> None:
        if isinstance(unit := self._objects.get(message.guid), Unit):
            unit.is_walking = walking

    def _on_speed(self, message: Any, kind: str) -> None:
        if isinstance(unit := self._objects.get(message.guid), Unit):
            speeds = {**unit.speeds, kind: message.speed}
            unit._speeds = tuple(speeds.get(name, 0.0) for name in speed_names(self._session.build))
            unit._place = message.get("info") or unit._place
        elif message.guid == self._world.guid and 0 <= message.speed < math.inf:
            self._world.walker.catch_up()
            self._world.body.speeds[kind] = message.speed

    _handlers = (
        *family(_on_mode, _MODES),
        *family(_on_speed, paths.SPLINE_SPEEDS | paths.PLAYER_SPEEDS),
    )
