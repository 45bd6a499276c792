"""The server's orders about movement. Each is obeyed and acknowledged with its counter."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import KnockedBack, RootChanged, SpeedChanged
from wowprobe.client.ticker import ticker
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.subject import Subject, family, handles
from wowprobe.errors import ProtocolError
from wowprobe.position import Point
from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.messages.movement import SpeedOrder, flag_orders, speed_orders
from wowprobe.protocol.movement_info import Jump

if TYPE_CHECKING:
    from wowprobe.client.world import World

_GRAVITY = 19.291105
_LONGEST_FLIGHT = 10.0

_flag_orders = cache(flag_orders)


class Orders(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._thrown_from: Point = (0.0, 0.0, 0.0)
        self._thrown_at = 0.0
        world.session.on_close.append(lambda: ticker().remove(self.fly))

    def _on_speed(self, message: Any, order: SpeedOrder) -> None:
        body = self._world.body
        if message.guid != self._world.guid:
            return
        if not 0 <= message.speed < math.inf:
            raise ProtocolError(f"The server set a speed of {message.speed}.")
        self._world.walker.catch_up()
        body.speeds[order.speed] = message.speed
        body.acknowledge(order.ack, counter=message.counter, info=body.info(), speed=message.speed)
        self._session.emit(SpeedChanged(order.speed, message.speed))

    def _on_flag(self, message: Any, name: str) -> None:
        body, order = self._world.body, _flag_orders(self._session.build)[name]
        if message.guid != self._world.guid:
            return
        is_root = order.flag == body.flag.root
        if is_root and order.on:
            if body.gait is Gait.FALLING:
                self._land()
            body.apply(Change.STOP)
        body.set_flags(order.flag, order.on)
        body.acknowledge(
            order.ack, counter=message.counter, info=body.info(), applied=int(order.on)
        )
        if is_root:
            self._session.emit(RootChanged(order.on))

    @handles("SMSG_MOVE_KNOCK_BACK")
    def _on_knockback(self, message: Any) -> None:
        body = self._world.body
        if message.guid != self._world.guid:
            return
        jump = Jump(message.z_speed, message.cos, message.sin, message.xy_speed)
        if not all(abs(value) < 10_000 for value in jump):
            raise ProtocolError("The server's knockback is out of all range.")
        ground = body.point[2] if body.jump is None else self._thrown_from[2]
        self._thrown_from, self._thrown_at = (*body.point[:2], ground), self._session.now()
        body.apply(Change.KNOCKBACK, jump)
        body.acknowledge("CMSG_MOVE_KNOCK_BACK_ACK", counter=message.counter, info=body.info())
        if not self._session.offline:  # a replay has its own clock
            ticker().add(self.fly, on_error=self._world.walker.fail)

    def fly(self, now: float) -> None:
        """Follow the arc down to the height where it began: the bot knows of no other ground."""
        body, jump = self._world.body, self._world.body.jump
        if jump is None or not body.ready:  # a teleport has cut it short
            ticker().remove(self.fly)
            return
        duration = min(max(-2 * jump.z_speed / _GRAVITY, 0.0), _LONGEST_FLIGHT)
        time = min(max(now - self._thrown_at, 0.0), duration)
        x, y, z = self._thrown_from
        reach, height = jump.xy_speed * time, -jump.z_speed * time - _GRAVITY * time**2 / 2
        body.fall_time = int(time * 1000)
        end = (x + jump.cos * reach, y + jump.sin * reach, z + max(height, 0.0))
        if self._world.checker.advance(end, jump.xy_speed):
            if time < duration:
                body.report("MSG_MOVE_HEARTBEAT")
            else:
                self._land()

    def _land(self) -> None:
        body = self._world.body
        ticker().remove(self.fly)
        body.point = (*body.point[:2], self._thrown_from[2])
        fall_time = body.fall_time
        body.apply(Change.STOP)
        body.report("MSG_MOVE_FALL_LAND", fall_time)
        event = KnockedBack(body.position)
        self._world.walker.interrupt(event)
        self._session.emit(event)

    _handlers = (  # the latest build has every order
        *family(_on_speed, speed_orders(WRATH)),
        *family(_on_flag, {name: name for name in flag_orders(WRATH)}),
    )
