"""The server moving the bot along a spline, as in a charge, a fear or a flight."""

from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Carried, RootChanged
from wowprobe.client.ticker import ticker
from wowprobe.client.world.movement.path import Path
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject, handles
from wowprobe.position import Position

if TYPE_CHECKING:
    from wowprobe.client.world import World


class Ride(Subject):
    granted = 0
    """The other unit that the server lets the bot move."""

    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._ride: tuple[Path, int] | None = None
        """The path and its id."""

    def begin(self, path: Path, id: int) -> None:
        self._world.body.set_seat(None)
        self._world.body.apply(Change.CARRY)
        self._ride = (path, id)
        self.follow(self._session.now())
        if self._ride is not None and not self._session.offline:
            ticker().add(self.follow, on_error=self._world.walker.fail)

    def follow(self, now: float) -> None:
        body = self._world.body
        if self._ride is None or self._session.error is not None:
            self._end()
            return
        path, id = self._ride
        if body.gait is not Gait.CARRIED:  # a teleport, a knockback or death has cut it short
            self._end()
        else:
            x, y, z, body.facing = path.pose(now)
            body.point = (x, y, z)
            if not path.is_over(now):
                return
            body.place(body.map, Position(body.map, x, y, z, body.facing))
            self._end()
            event = Carried(body.position)
            self._world.walker.interrupt(event)
            self._session.emit(event)
        # Until this comes, vmangos drops all movement.
        body.acknowledge("CMSG_MOVE_SPLINE_DONE", info=body.info(), id=id)
        if body.ready:
            self._world.checker.after_jump()

    def _end(self) -> None:
        ticker().remove(self.follow)
        self._ride = None

    @handles("SMSG_CLIENT_CONTROL_UPDATE")
    def _on_control(self, message: Any) -> None:
        body = self._world.body
        if message.guid != self._world.guid:
            self.granted = message.guid if message.allowed else 0
        elif message.allowed:
            self.granted = 0
            body.let_go()
        if message.guid != body.mover or bool(message.allowed) == body.has_control:
            return
        body.set_control(bool(message.allowed))
        if body.has_control:
            body.acknowledge("CMSG_SET_ACTIVE_MOVER")

    @handles("SMSG_SPLINE_MOVE_ROOT")
    def _on_root(self, message: Any) -> None:
        self._set_root(message.guid, True)

    @handles("SMSG_SPLINE_MOVE_UNROOT")
    def _on_unroot(self, message: Any) -> None:
        self._set_root(message.guid, False)

    def _set_root(self, guid: int, on: bool) -> None:
        """While the server moves the bot, it gives such orders with no counter to acknowledge."""
        body = self._world.body
        if guid == body.mover and on != body.rooted:
            body.apply(Change.STOP)
            body.set_flags(body.flag.root, on)
            self._session.emit(RootChanged(on))
