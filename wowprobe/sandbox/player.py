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
from wowprobe.sandbox.sight import broadcast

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
_ITEM, _BACKPACK = 0x40000000, 23
"""The high word of an item's guid, and the first slot that it can have."""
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
        self.instance = 0
        self.sees: dict[Player, None] = {}
        self.sees_npc = False
        self.looked_from: Position | None = None
        self.selection = 0
        self.invited_by: Player | None = None
        self._portrait: tuple[Position, dict[int, int], tuple[int, bytes]] | None = None
        self._sent_items: dict[int, int] = {}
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
    def is_alive(self) -> bool:
        return not self.character.is_dead

    @property
    def skips_gates(self) -> bool:
        return self.is_gm or "triggerpass" in self.cheats

    def bound_instance(self, map: int) -> int | None:
        """The player's own instance of a map, or else that of someone in its group."""
        who = self.character
        party = (who, *(who.group.members if who.group else ()))
        return next((one.instances[map] for one in party if map in one.instances), None)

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

    def placement(self, at: Position, flags: int = 0) -> Placement:
        names = blocks.speed_names(self.realm.build)
        speeds = tuple(_SPEEDS.get(name, self.speed) for name in names)
        return Placement(flags | blocks.LIVING, self.info(at), speeds)

    def portrait(self) -> tuple[int, bytes]:
        """The message that brings this player into another's sight. It is written once for all."""
        kept, message = self._portrait, self.realm.codec.server["SMSG_UPDATE_OBJECT"]
        if kept is None or kept[0] is not self.position or kept[1] is not self._sent_fields:
            fields, place = self._public(self._sent_fields), self.placement(self.position)
            block = Block(blocks.CREATE, self.guid, ObjectType.PLAYER, place, fields)
            written = (message.opcode, message.encode(blocks=[block]))
            kept = self._portrait = (self.position, self._sent_fields, written)
        return kept[2]

    def relocate(self, to: Position) -> None:
        self.character.position, self.moved_at = to, self.realm.loop.time()
        if self.character.flags & PLAYER_RESTING:
            inn = None if self.inn is None else self.realm.world.volume(self.inn)
            if inn is None or inn.map != to.map or not inn.within(*to.point):
                self.set_flag(PLAYER_RESTING, False)
        if self.in_world:
            self.realm.sight.moved(self)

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
        self.realm.sight.remove(self)

    def send_changes(self) -> None:
        if not self.in_world:
            return
        if self.character.items != self._sent_items:
            self._send_items()
        fields, sent = self._fields(), self._sent_fields
        if fields != sent:
            changed = {at: fields.get(at, 0) for at, _ in fields.items() ^ sent.items()}
            self._sent_fields = fields
            for viewers, shown in (([self], changed), (self.sees, self._public(changed))):
                if shown:
                    block = Block(blocks.VALUES, self.guid, fields=shown)
                    broadcast(viewers, "SMSG_UPDATE_OBJECT", blocks=[block])

    def _public(self, fields: dict[int, int]) -> dict[int, int]:
        last = update_fields(self.realm.build).player_flags
        return {at: value for at, value in fields.items() if at <= last}

    def _send_items(self) -> None:
        at, items = update_fields(self.realm.build), self.character.items
        for entry in self._sent_items.keys() - items.keys():
            self.send("SMSG_DESTROY_OBJECT", guid=_ITEM << 32 | entry)
        for entry, stack in items.items() - self._sent_items.items():
            fields = {at.guid: entry, at.guid + 1: _ITEM, at.entry: entry, at.stack: stack}
            block = Block(blocks.CREATE, _ITEM << 32 | entry, ObjectType.ITEM, Placement(0), fields)
            self.send("SMSG_UPDATE_OBJECT", blocks=[block])
        self._sent_items = dict(items)

    def _start_transfer(self, to: Position) -> None:
        if self.in_world:
            self.in_world, self._transfer, self.near_teleport = False, to, None
            self.realm.sight.remove(self)
            self.send("SMSG_TRANSFER_PENDING", map=to.map)
            self._send_place("SMSG_NEW_WORLD", to)

    def _send_place(self, name: str, at: Position) -> None:
        self.send(name, map=at.map, x=at.x, y=at.y, z=at.z, facing=at.facing)

    def _enter_map(self, at: Position) -> None:
        realm = self.realm
        self.relocate(at)
        self.in_world = self.just_entered = True
        self.instance = 0
        if realm.world.is_instance(at.map):
            self.instance = self.bound_instance(at.map) or next(realm.ids)
            self.character.instances[at.map] = self.instance
            self.account.entered[self.instance] = realm.loop.time()
        self._sent_items = {}
        self._send_items()
        placement = self.placement(at, blocks.SELF)
        self._sent_fields = self._fields()
        own = Block(blocks.SPAWN, self.guid, ObjectType.PLAYER, placement, self._sent_fields)
        self.send("SMSG_COMPRESSED_UPDATE_OBJECT", blocks=[own])
        realm.sight.moved(self)
        if realm.build.time_sync:
            self.send("SMSG_TIME_SYNC_REQ", counter=0)
        realm.wake(self.connection)

    def _fields(self) -> dict[int, int]:
        at, who = update_fields(self.realm.build), self.character
        health = 40 + 20 * who.level
        fields = {
            at.guid: self.guid,
            at.type: _TYPE_MASK,
            at.health: int(who.corpse is not None) if who.is_dead else health,
            at.max_health: health,
            at.level: who.level,
            at.unit_bytes: who.race | who.class_ << 8 | who.gender << 16,
            at.player_flags: who.flags,
            at.xp: who.xp,
            at.money: who.money,
            at.player_bytes: who.action_bars << 16,
        }
        for slot, (quest, state) in who.quests.items():
            fields |= at.quest_words(at.quests[slot], quest, state)
        for slot, entry in enumerate(who.items, _BACKPACK):
            fields |= {at.inventory + 2 * slot: entry, at.inventory + 2 * slot + 1: _ITEM}
        return fields
