"""Entering the world, teleports, and the server's reasons for keeping the bot out."""

from typing import TYPE_CHECKING, Any

from wowprobe.client.events import BattlegroundOffered, LoggedIn, PutBack, Refused, Teleported
from wowprobe.client.world.movement.state import Change, Presence
from wowprobe.client.world.subject import LEFT_MAP, Subject, handles
from wowprobe.errors import LoginRefusedError
from wowprobe.log import log
from wowprobe.position import Position
from wowprobe.protocol.messages.characters import result_text
from wowprobe.protocol.messages.travel import (
    CORPSE_ELSEWHERE,
    NEEDS_GROUP,
    TOO_MANY_INSTANCES,
    abort_text,
)
from wowprobe.protocol.movement_info import MovementInfo
from wowprobe.protocol.update_blocks import Placement, speed_names

if TYPE_CHECKING:
    from wowprobe.client.world import World

_ABORT_REASONS = {TOO_MANY_INSTANCES: "instance-limit", NEEDS_GROUP: "raid-only"}


class Travel(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._origin: Position | None = None
        """Where the transfer that is under way began."""

    def on_own_creation(self, placement: Placement) -> None:
        """The server sends the bot its own object at the end of each entry to a map."""
        body, info = self._world.body, placement.info
        if info is None or placement.speeds is None:
            return
        body.speeds = dict(zip(speed_names(self._session.build), placement.speeds, strict=True))
        if body.presence is not Presence.ENTERING:
            return
        flag = body.flag
        kept = flag.root | flag.water_walking | flag.safe_fall | flag.hover | flag.can_fly
        body.place(body.map, info)
        body.set_flags(kept, False)
        body.set_flags(info.flags & kept, True)
        body.apply(Change.CREATED)
        entry, origin, self._origin = body.transfers, self._origin, None
        if origin is None:
            level = self._world.own_fields.get(self._world.at.level, 0)
            self._session.emit(LoggedIn(self._world.name, level, body.position))
        else:
            self._teleported(origin)
        placed_at = body.jumped_at
        self._world.barrier.after_transfer(lambda: self._take_control(entry, placed_at))

    def put_back(self, info: MovementInfo) -> None:
        """The anti-cheat rejects a move by reporting the bot's own last position to it."""
        body = self._world.body
        if not body.ready:
            return
        body.place(body.map, info)
        body.set_flags(info.flags & body.flag.swimming, True)
        log.warning("The server put the bot back", position=str(body.position))
        event = PutBack(body.position)
        self._world.walker.interrupt(event)
        self._session.emit(event)
        body.report("MSG_MOVE_STOP")
        self._world.checker.after_jump()

    def _take_control(self, entry: int, placed_at: float) -> None:
        # Sent any earlier, this can be lost with the movement queue, and all movement with it.
        body = self._world.body
        if entry == body.transfers and body.presence is Presence.ARRIVING:
            if body.jumped_at == placed_at:  # the server itself chose this position
                self._world.barrier.handled_until = self._session.stamp()
            self._session.send("CMSG_SET_ACTIVE_MOVER", guid=self._world.guid)
            body.apply(Change.SERVER_LISTENS)
            self._world.checker.after_jump()

    def _teleported(self, origin: Position) -> None:
        event = Teleported(self._world.body.position, origin)
        self._world.walker.interrupt(event)
        self._session.emit(event)

    @handles("SMSG_LOGIN_VERIFY_WORLD")
    def _on_login(self, message: Any) -> None:
        self._world.body.place(message.map, message)

    @handles("SMSG_CHARACTER_LOGIN_FAILED")
    def _on_login_failed(self, message: Any) -> None:
        meant = self._session.core.replies.login_codes.get(message.result, message.result)
        reason = result_text(self._session.build, meant)
        self._session.close(
            LoginRefusedError(f"Cannot enter the world: {reason}.", permanent=False)
        )

    @handles("SMSG_TRIGGER_CINEMATIC")
    def _on_cinematic(self, message: Any) -> None:
        self._world.body.when_ready(lambda: self._session.send("CMSG_COMPLETE_CINEMATIC"))

    @handles("MSG_MOVE_TELEPORT_ACK")
    def _on_near_teleport(self, message: Any) -> None:
        body = self._world.body
        if message.guid != self._world.guid:
            return
        origin = body.position
        body.place(body.map, message.info, teleported=True)
        time = self._session.client_time()
        body.acknowledge("MSG_MOVE_TELEPORT_ACK", counter=message.counter, time=time)
        self._teleported(origin)
        self._world.checker.after_jump()

    @handles("SMSG_TRANSFER_PENDING")
    def _on_transfer(self, message: Any) -> None:
        self._world.body.apply(Change.TRANSFER_ANNOUNCED)

    @handles("SMSG_NEW_WORLD")
    def _on_new_world(self, message: Any) -> None:
        body = self._world.body
        origin = self._origin or body.position
        body.place(message.map, message)
        body.apply(Change.NEW_MAP)
        self._origin = origin
        self._announce(LEFT_MAP, None)
        self._session.send("MSG_MOVE_WORLDPORT_ACK")

    @handles("SMSG_TRANSFER_ABORTED")
    def _on_aborted(self, message: Any) -> None:
        text = abort_text(self._session.build, message.reason)
        reason = _ABORT_REASONS.get(text, "aborted")
        self._session.emit(Refused(reason, text))  # type: ignore[arg-type]
        self._world.body.apply(Change.TRANSFER_ABORTED)

    @handles("SMSG_AREA_TRIGGER_MESSAGE")
    def _on_trigger_message(self, message: Any) -> None:
        self._session.emit(Refused("message", message.text))

    @handles("SMSG_RAID_GROUP_ONLY")
    def _on_raid_only(self, message: Any) -> None:
        # With a time, or with no reason, this starts or stops the countdown to being sent home.
        if message.reason and not message.eviction_ms:
            self._session.emit(Refused("raid-only", NEEDS_GROUP))

    @handles("SMSG_CORPSE_NOT_IN_INSTANCE")
    def _on_corpse_elsewhere(self, message: Any) -> None:
        self._session.emit(Refused("message", CORPSE_ELSEWHERE))

    @handles("SMSG_BATTLEFIELD_LIST")
    def _on_battleground(self, message: Any) -> None:
        self._session.emit(BattlegroundOffered(message.battleground))
