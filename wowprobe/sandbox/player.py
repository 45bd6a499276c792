"""A character in the sandbox's world, and what the server can do to it."""

import asyncio
from itertools import count
from typing import TYPE_CHECKING, Any

from wowprobe.position import Position
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.fields import PLAYER_GM, PLAYER_RESTING, update_fields
from wowprobe.protocol.movement_info import MovementInfo
from wowprobe.protocol.update_blocks import Block, ObjectType, Placement
from wowprobe.sandbox.accounts import Account, Character

if TYPE_CHECKING:
    from wowprobe.sandbox.connection import Connection

RUN_SPEED = 7.0
_SPEEDS = {
    "walk": 2.5,
    "run_back": 4.5,
    "swim": 4.722222,
    "swim_back": 2.5,
    "flight": 7.0,
    "flight_back": 4.5,
    "turn": 3.141594,
    "pitch": 3.14,
}
_TYPE_MASK = 1 << ObjectType.OBJECT | 1 << ObjectType.UNIT | 1 << ObjectType.PLAYER


class Player:
    def __init__(self, connection: "Connection", account: Account, character: Character) -> None:
        self.connection, self.account, self.character = connection, account, character
        self.realm, self.send, self.guid = connection.realm, connection.send, character.guid
        self.in_world = False
        self.is_mover = False
        """Until CMSG_SET_ACTIVE_MOVER, all movement is dropped."""
        self.just_entered = False
        self.near_teleport: Position | None = None
        """Where the player will be once the client acknowledges it."""
        self.speed = RUN_SPEED
        self.moved_at = self.realm.loop.time()
        self.inn: int | None = None
        self.cheats: set[str] = set()
        self.logout_timer: asyncio.TimerHandle | None = None
        self._transfer: Position | None = None
        self._counters = count()
        self._sent_fields: dict[int, int] = {}

    @property
    def position(self) -> Position:
        return self.character.position

    @property
    def is_gm(self) -> bool:
        return bool(self.character.flags & PLAYER_GM)

    @property
    def skips_gates(self) -> bool:
        return self.is_gm or "triggerpass" in self.cheats

    def set_flag(self, flag: int, on: bool) -> None:
        self.character.flags = self.character.flags & ~flag | flag * on

    def tell(self, text: str) -> None:
        self.send("SMSG_MESSAGECHAT", kind="system", text=text)

    def order(self, name: str, /, **fields: Any) -> None:
        """Send an order about movement, such as SMSG_FORCE_MOVE_ROOT."""
        self.send(name, guid=self.guid, counter=next(self._counters), **fields)

    def info(self, at: Position | None = None) -> MovementInfo:
        at = at or self.position
        time = int(self.realm.loop.time() * 1000) & 0xFFFFFFFF
        return MovementInfo(0, 0, time, at.x, at.y, at.z, at.facing)

    def relocate(self, to: Position) -> None:
        self.character.position, self.moved_at = to, self.realm.loop.time()
        if self.character.flags & PLAYER_RESTING:
            inn = None if self.inn is None else self.realm.world.volume(self.inn)
            if inn is None or inn.map != to.map or not inn.within(*to.point):
                self.set_flag(PLAYER_RESTING, False)

    def teleport(self, to: Position) -> None:
        """Move the player, with no check. A far teleport starts at the end of the tick."""
        if to.map == self.position.map:
            self.near_teleport = to
            self.order("MSG_MOVE_TELEPORT_ACK", info=self.info(to))
        else:
            self.realm.later(lambda: self._start_transfer(to))

    def log_in(self) -> None:
        if self.connection.player is self:
            self.realm.players[self.guid] = self
            self._send_place("SMSG_LOGIN_VERIFY_WORLD", self.position)
            self.tell("Welcome to the wowprobe sandbox.")
            self._enter_map(self.position)

    def finish_transfer(self) -> None:
        if self._transfer is not None and self.connection.player is self:
            to, self._transfer = self._transfer, None
            self._enter_map(to)

    def leave(self) -> None:
        if self.logout_timer is not None:
            self.logout_timer.cancel()
        self.in_world, self.connection.player = False, None
        self.realm.players.pop(self.guid, None)

    def send_changes(self) -> None:
        fields = self._fields()
        if self.in_world and fields != self._sent_fields:
            changed = {at: value for at, value in fields.items() if self._sent_fields[at] != value}
            self._sent_fields = fields
            self.send(
                "SMSG_UPDATE_OBJECT", blocks=[Block(blocks.VALUES, self.guid, fields=changed)]
            )

    def _start_transfer(self, to: Position) -> None:
        if self.in_world:
            self.in_world, self._transfer, self.near_teleport = False, to, None
            self.send("SMSG_TRANSFER_PENDING", map=to.map)
            self._send_place("SMSG_NEW_WORLD", to)

    def _send_place(self, name: str, at: Position) -> None:
        self.send(name, map=at.map, x=at.x, y=at.y, z=at.z, facing=at.facing)

    def _enter_map(self, at: Position) -> None:
        realm = self.realm
        self.relocate(at)
        self.in_world = self.just_entered = True
        if realm.world.maps[at.map].kind in ("dungeon", "raid"):
            instance = self.character.instances.setdefault(at.map, next(realm.ids))
            self.account.entered[instance] = realm.loop.time()
        speeds = tuple(_SPEEDS.get(name, self.speed) for name in blocks.speed_names(realm.build))
        placement = Placement(blocks.SELF | blocks.LIVING, self.info(), speeds)
        self._sent_fields = self._fields()
        own = Block(blocks.SPAWN, self.guid, ObjectType.PLAYER, placement, self._sent_fields)
        self.send("SMSG_COMPRESSED_UPDATE_OBJECT", blocks=[own])
        if realm.build.time_sync:
            self.send("SMSG_TIME_SYNC_REQ", counter=0)
        realm.wake(self.connection)

    def _fields(self) -> dict[int, int]:
        at, who = update_fields(self.realm.build), self.character
        health = 40 + 20 * who.level
        return {
            at.guid: self.guid,
            at.type: _TYPE_MASK,
            at.health: health,
            at.max_health: health,
            at.level: who.level,
            at.unit_bytes: who.race | who.class_ << 8 | who.gender << 16,
            at.player_flags: who.flags,
        }
