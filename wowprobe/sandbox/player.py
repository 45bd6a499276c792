"""A character in the sandbox's world, and what the server can do to it."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import count
from operator import attrgetter
from typing import Any

from wowprobe.position import Position
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.fields import PLAYER_GM, PLAYER_RESTING
from wowprobe.protocol.movement_info import MovementInfo
from wowprobe.protocol.races import is_horde
from wowprobe.protocol.update_blocks import Placement
from wowprobe.sandbox import link
from wowprobe.sandbox.accounts import Account, Character
from wowprobe.sandbox.sight import RANGE
from wowprobe.sandbox.state import Realm, Session
from wowprobe.sandbox.view import View

RUN_SPEED = 7.0
_CONNECTION = attrgetter("connection")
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


class Player:
    def __init__(
        self, connection: "Session[Player]", account: Account, character: Character
    ) -> None:
        self.connection, self.account, self.character = connection, account, character
        self.realm: Realm[Player] = connection.realm
        self.guid = character.guid
        self.view = View(connection, character)
        self.in_world = False
        self.is_mover = not self.realm.behaviour.sessions.needs_active_mover
        """If not, all movement is dropped."""
        self.just_entered = False
        self.near_teleport: Position | None = None
        """Where the player will be once the client acknowledges it."""
        self.held_teleport: Position | None = None
        """One that its row allowed and its map did not, and that is tried after each message."""
        self.speed = RUN_SPEED
        self.moved_at = self.realm.loop.time()
        self.inn: int | None = None
        self.cheats: set[str] = set()
        self.timers: dict[str, asyncio.TimerHandle] = {}
        self.instance = 0
        self.sees: dict[Player, None] = {}
        self.looked_from: Position | None = None
        self.selection = self.selected_object = 0
        self.invited_by: Player | None = None
        self.whispered_to: set[int] = set()
        self._updates_until_sight = 0
        self._bound_for: Position | None = None
        self._transfer: Position | None = None
        self._counters = count()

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
    def team(self) -> str:
        return "horde" if is_horde(self.character.race) else "alliance"

    @property
    def entered(self) -> dict[int, float]:
        """The entries that count towards this player's hourly limit."""
        own = self.realm.behaviour.entry.hour_limit_per_character
        return self.character.entered if own else self.account.entered

    def bound_instance(self, map: int) -> int | None:
        """The player's own instance of a map, or else that of someone in its group."""
        who = self.character
        party = (who, *(who.group.members if who.group else ()))
        return next((one.instances[map] for one in party if map in one.instances), None)

    def set_flag(self, flag: int, on: bool) -> None:
        flags = self.character.flags
        self.character.flags = flags | flag if on else flags & ~flag

    def send(self, name: str, /, **fields: Any) -> None:
        self.connection.send(name, **fields)

    def tell(self, text: str) -> None:
        self.send("SMSG_MESSAGECHAT", kind="system", text=text)

    def order(self, name: str, /, **fields: Any) -> None:
        """Send an order about movement, such as SMSG_FORCE_MOVE_ROOT."""
        self.send(name, guid=self.guid, counter=next(self._counters), **fields)

    def start_timer(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        """It replaces one of the same name, and ends when the player leaves the world."""

        def fire() -> None:
            del self.timers[name]
            self.realm.wake(self)
            action()

        self.stop_timer(name)
        self.timers[name] = self.realm.loop.call_later(seconds, fire)

    def stop_timer(self, name: str) -> None:
        if (timer := self.timers.pop(name, None)) is not None:
            timer.cancel()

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
        return self.view.kept_portrait() or self.view.new_portrait(self.placement(self.position))

    def send_changes(self) -> None:
        if self.in_world:
            self.view.send_changes(map(_CONNECTION, self.sees))

    def relocate(self, to: Position) -> None:
        self.character.position, self.moved_at = to, self.realm.loop.time()
        if self.character.flags & PLAYER_RESTING and "rest" not in self.timers:
            if seconds := self.realm.behaviour.timing.rest_seconds:
                self.start_timer("rest", seconds, self._check_rest)
            else:
                self._check_rest()
        if self.in_world:
            self._look_around()

    def teleport(self, to: Position) -> None:
        """Move the player, with no check. vmangos starts a far one at the end of the tick."""
        self.held_teleport = None
        self._bound_for = None if to.map == self.position.map else to
        if self._bound_for is None:
            self.near_teleport = to
            self.order("MSG_MOVE_TELEPORT_ACK", info=self.info(to))
        elif self.realm.behaviour.timing.several_queues:
            self.realm.later(self._start_transfer)
        else:
            self._start_transfer()

    def finish_near_teleport(self, to: Position) -> None:
        timing = self.realm.behaviour.timing
        self.near_teleport, self._updates_until_sight = None, timing.sight_updates
        if timing.sight_seconds:
            self.start_timer("sight", timing.sight_seconds, self._look_around)
        self.stop_timer("rest")
        self.relocate(to)

    def finish_transfer(self) -> None:
        if self._transfer is not None and self.connection.player is self:
            to, self._transfer = self._transfer, None
            self._enter_map(to)

    def look_now(self) -> None:
        self.stop_timer("sight")
        self._look_around()

    def count_down_to_sight(self) -> bool:
        """A field update has gone out. Whether the objects around are still to come."""
        if self._updates_until_sight:
            self._updates_until_sight -= 1
            self._look_around()
        return self._updates_until_sight > 0

    def log_in(self) -> None:
        if self.connection.player is self:
            self.realm.players[self.guid] = self
            if self.realm.behaviour.sessions.verifies_world:
                self._send_place("SMSG_LOGIN_VERIFY_WORLD", self.position)
            self.tell("Welcome to the wowprobe sandbox.")
            self._enter_map(self.position)

    def take_over(self, connection: "Session[Player]") -> None:
        """A new session gets a player that was left in the world, as it is."""
        self.stop_timer("logout")
        self._leave_map()
        self.connection = connection

    def leave(self) -> None:
        for name in list(self.timers):
            self.stop_timer(name)
        self._leave_map()
        self.character.sold.clear()
        self.connection.player = None
        self.realm.players.pop(self.guid, None)

    def _check_rest(self) -> None:
        here, rules = self.position, self.realm.behaviour.triggers
        inn = None if self.inn is None else self.realm.world.volume(self.inn)
        tolerance = rules.inn_tolerance + (rules.rest_tolerance if inn and inn.is_sphere else 0)
        if inn is None or inn.map != here.map or not inn.within(*here.point, tolerance):
            self.set_flag(PLAYER_RESTING, False)

    def _look_around(self) -> None:
        if self._updates_until_sight or "sight" in self.timers:
            self.realm.sight.place(self)
        elif self.realm.sight.moved(self):
            for guid, npc in self.realm.world.npcs.items():
                near = self.position.distance_to(npc.position) <= RANGE
                if near and guid not in self.view.npcs:
                    self.view.show(npc, self.placement(npc.position))
                elif not near and guid in self.view.npcs:
                    self.view.hide(guid)

    def _start_transfer(self) -> None:
        to, self._bound_for = self._bound_for, None
        if self.in_world and to is not None:
            self._leave_map()
            self._transfer = to
            self.send("SMSG_TRANSFER_PENDING", map=to.map)
            self._send_place("SMSG_NEW_WORLD", to)

    def _send_place(self, name: str, at: Position) -> None:
        self.send(name, map=at.map, x=at.x, y=at.y, z=at.z, facing=at.facing)

    def _leave_map(self) -> None:
        self.in_world, self.near_teleport, self._updates_until_sight = False, None, 0
        self.stop_timer("sight")
        self.stop_timer("rest")
        self.realm.sight.remove(self)

    def _enter_map(self, at: Position) -> None:
        realm = self.realm
        self.relocate(at)
        self.in_world = self.just_entered = True
        self.instance = 0
        if realm.world.is_instance(at.map):
            self.instance = self.bound_instance(at.map) or next(realm.ids)
            self.character.instances[at.map] = self.instance
            if realm.world.kind(at.map) in realm.behaviour.entry.counted_kinds:
                self.entered[self.instance] = realm.loop.time()
        self.view = View(self.connection, self.character)
        self.view.spawn(self.placement(at, blocks.SELF))
        self._look_around()
        if realm.build.time_sync:
            self.send("SMSG_TIME_SYNC_REQ", counter=0)
        realm.wake(self)


def broadcast(players: Iterable[Player], name: str, /, **fields: Any) -> None:
    link.broadcast(map(_CONNECTION, players), name, **fields)
