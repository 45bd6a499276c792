"""Riding a vehicle, and driving one. Only 12340 has them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Carried, Event, KnockedBack, Teleported
from wowprobe.client.requests import cannot
from wowprobe.client.stream import Expectation
from wowprobe.client.world.character.controlled import Controlled
from wowprobe.client.world.movement.body import check_place
from wowprobe.client.world.movement.ship import Seat
from wowprobe.client.world.movement.state import Change, Gait
from wowprobe.client.world.objects.kinds import Player, Unit
from wowprobe.client.world.objects.seats import Carrier, seat_of
from wowprobe.client.world.objects.sight import Target
from wowprobe.client.world.subject import LEFT_MAP, SEATED, handles
from wowprobe.errors import InputError, ProtocolError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.pets import VEHICLE_BAR
from wowprobe.protocol.movement_info import Transport

_SEATS = range(8)
_BOARDS, _LEAVES = "SMSG_MONSTER_MOVE_TRANSPORT", "SMSG_MONSTER_MOVE"


@dataclass(frozen=True)
class SeatChanged(Event):
    """The bot has a new seat, or with None no longer any."""

    vehicle: Guid | None
    seat: int | None


class Vehicle(Controlled):
    """True while the bot has a seat."""

    _LACK = "the bot has no seat with spells"
    _told = SeatChanged(None, None)

    def __bool__(self) -> bool:
        return self._seat is not None

    def __repr__(self) -> str:
        return f"<Vehicle: {f'seat {self.seat} of {self.unit}' if self else 'none'}>"

    @property
    def unit(self) -> Unit | None:
        found = self._world.objects.get(self._seat.ship.guid) if self._seat else None
        return found if isinstance(found, Unit) else None

    @property
    def seat(self) -> int | None:
        return self._seat.number if self._seat else None

    @property
    def is_driving(self) -> bool:
        """Whether the bot's walks move the vehicle."""
        return self._world.body.driver is not None

    @property
    def passengers(self) -> Mapping[int, Unit]:
        """The others, by seat."""
        guid = self._seat.ship.guid if self._seat else None
        units = (obj for obj in self._world.objects if isinstance(obj, Unit))
        return {on.seat: unit for unit in units if (on := seat_of(unit)) and on.guid == guid}

    async def enter(self, vehicle: Target) -> None:
        """Click a creature, or board a group member's mount. The server picks the seat."""
        unit = self._world.objects.seen(vehicle, "enter")
        if not isinstance(unit, Unit):
            raise cannot(f"enter {unit}", "it is not a unit")
        request = "CMSG_PLAYER_VEHICLE_ENTER" if isinstance(unit, Player) else "CMSG_SPELLCLICK"
        silence = "it has no free seat, or no spell in npc_spellclick_spells that seats the bot"
        if isinstance(unit, Player):
            silence = "the player is not in the bot's group, out of range, or has no free seat"
        await self._world.requests.ask(
            f"enter {unit}",
            request,
            {"guid": unit.guid},
            {_BOARDS: lambda _: self.unit is unit},
            silence=silence,
        )

    async def switch_seat(self, seat: int) -> None:
        if not isinstance(seat, int) or seat not in _SEATS:
            raise InputError(f"A seat is a number from 0 to {_SEATS[-1]}, not {seat!r}.")
        doing = f"switch to seat {seat}"
        now = self._need_seat(doing)
        if now.number != seat:
            await self._world.requests.ask(
                doing,
                "CMSG_REQUEST_VEHICLE_SWITCH_SEAT",
                {"guid": now.ship.guid, "seat": seat},
                {_BOARDS: lambda _: self.seat == seat},
                silence="it is taken or does not exist, or the present one cannot be left",
            )

    async def leave(self) -> None:
        """Returns once the bot stands on the ground."""
        doing, session = "leave the vehicle", self._session
        self._need_seat(doing)
        await self._world.requests.ask(
            doing,
            "CMSG_REQUEST_VEHICLE_EXIT",
            {},
            dict.fromkeys((_LEAVES, "MSG_MOVE_TELEPORT_ACK"), lambda _: not self),
            silence="its seat cannot be left at will",
        )
        if self._world.body.gait is Gait.CARRIED:
            async with Expectation[Event](session, (Carried, Teleported, KnockedBack), None, None):
                pass
            await self._world.barrier.settle()

    @property
    def _seat(self) -> Seat | None:
        body = self._world.body
        seat = body.driver.seat if body.driver else body.seat
        return seat if seat is not None and seat.is_on_vehicle else None

    def _need_seat(self, doing: str) -> Seat:
        if (seat := self._seat) is None:
            raise cannot(doing, "the bot is on no vehicle")
        return seat

    @handles(SEATED)
    def _on_seated(self, boarding: tuple[Transport, Any]) -> None:
        (aboard, spline), world, body = boarding, self._world, self._world.body
        if aboard.guid == world.guid or aboard.seat not in _SEATS:
            raise ProtocolError("The server gave the bot a seat that cannot be.")
        seat = Seat(Carrier(world, aboard.guid), *aboard[1:5], aboard.seat)
        if body.mover != aboard.guid:
            body.let_go()
        if body.driver is not None:
            body.driver.seat = seat
        else:
            body.apply(Change.PLACED)
            body.set_seat(seat)
            world.walker.interrupt(Carried(body.position))
            seconds = spline.route.duration_ms / 1000 if spline.route else 0.0
            self._session.later(seconds, self._sit_down, seat.ship, spline.id)
        self._on_control(None)
        self._tell()

    def _sit_down(self, carrier: Carrier, spline: int) -> None:
        body = self._world.body
        if body.seat is not None and body.seat.ship is carrier:
            body.acknowledge("CMSG_MOVE_SPLINE_DONE", info=body.info(), id=spline)

    @handles("SMSG_CLIENT_CONTROL_UPDATE")
    def _on_control(self, message: Any) -> None:
        """Cores give the control before the seat, or after it."""
        unit, body = self.unit, self._world.body
        is_ours = unit is not None and unit.guid == self._world.ride.granted and not body.driver
        if unit is not None and is_ours and (at := unit.position) is not None:
            check_place(*at.point, at.facing)
            body.steer(at, {**body.speeds, **unit.speeds})

    @handles(_LEAVES, "MSG_MOVE_TELEPORT_ACK", "SMSG_MOVE_KNOCK_BACK", LEFT_MAP)
    def _tell(self, message: Any = None) -> None:
        now = SeatChanged(Guid(self._seat.ship.guid) if self._seat else None, self.seat)
        if now != self._told:
            self._told = now
            self._session.emit(now)

    @handles("SMSG_PET_SPELLS")
    def _on_bar(self, message: Any) -> None:
        is_ours = message.bar is not None and message.bar.flags & VEHICLE_BAR
        self._guid, self._bar = (message.guid, message.bar) if is_ours else (0, None)
