"""The server's orders about movement. Each is obeyed and acknowledged with its counter."""

import math
from functools import cache
from typing import Any

from wowprobe.client.events import RootChanged, SpeedChanged
from wowprobe.client.world.movement.state import Change
from wowprobe.client.world.subject import Subject, family
from wowprobe.errors import ProtocolError
from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.messages.movement import SpeedOrder, flag_orders, speed_orders

_flag_orders = cache(flag_orders)


class Orders(Subject):
    def _on_speed(self, message: Any, order: SpeedOrder) -> None:
        body = self._world.body
        if message.guid not in (self._world.guid, body.mover):
            return
        if not 0 <= message.speed < math.inf:
            raise ProtocolError(f"The server set a speed of {message.speed}.")
        if message.guid != body.mover and body.driver is not None:
            body.driver.speeds[order.speed] = message.speed
            body.acknowledge_as_driver(order.ack, counter=message.counter, speed=message.speed)
            return
        self._world.walker.catch_up()
        body.speeds[order.speed] = message.speed
        body.acknowledge(order.ack, counter=message.counter, info=body.info(), speed=message.speed)
        self._session.emit(SpeedChanged(order.speed, message.speed))

    def _on_flag(self, message: Any, name: str) -> None:
        body, order = self._world.body, _flag_orders(self._session.build)[name]
        if message.guid == self._world.guid and (driver := body.driver) is not None:
            driver.flags = driver.flags | order.flag if order.on else driver.flags & ~order.flag
            body.acknowledge_as_driver(order.ack, counter=message.counter, applied=int(order.on))
        if message.guid != body.mover:
            return
        is_root = order.flag == body.flag.root
        if is_root and order.on:
            self._world.air.come_down()
            body.apply(Change.STOP)
        body.set_flags(order.flag, order.on)
        body.acknowledge(
            order.ack, counter=message.counter, info=body.info(), applied=int(order.on)
        )
        if is_root:
            self._session.emit(RootChanged(order.on))

    _handlers = (  # the latest build has every order
        *family(_on_speed, speed_orders(WRATH)),
        *family(_on_flag, {name: name for name in flag_orders(WRATH)}),
    )
