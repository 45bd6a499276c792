"""The zone that the bot is in, with its weather and world states, and the game's clock."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.events import Event
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import ProtocolError
from wowprobe.position import Position
from wowprobe.protocol.messages.character_state import weather_kinds

if TYPE_CHECKING:
    from wowprobe.client.world import World


@dataclass(frozen=True, slots=True)
class Area:
    """A zone, or a part of one. The name is None unless the game data has AreaTable.dbc."""

    id: int
    name: str | None

    def __str__(self) -> str:
        return self.name or f"area {self.id}"


@dataclass(frozen=True)
class ZoneChanged(Event):
    zone: Area


@dataclass(frozen=True)
class Discovered(Event):
    area: Area
    xp: int


class Surroundings(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.zone: int | None = None
        self.named_area: int | None = None
        """The last part of this zone that the server has named."""
        self.home: Position | None = None
        self.weather = "fine"
        self._clock: tuple[datetime, float, float] | None = None
        self._states: Iterable[tuple[int, ...]] = ()
        self._changed_states: dict[int, int] = Capped()

    def describe(self, area: int | None) -> Area | None:
        return Area(area, self._world.game.area_name(area)) if area else None

    def game_time(self) -> datetime | None:
        if self._clock is None:
            return None
        start, then, rate = self._clock
        return start + timedelta(minutes=(self._session.now() - then) * rate)

    def world_states(self) -> dict[int, int]:
        return {state: value for state, value in self._states if state} | self._changed_states

    @handles("SMSG_INIT_WORLD_STATES")
    def _on_zone(self, message: Any) -> None:
        before, self.zone = self.zone, message.zone
        self._states, self._changed_states = message.states, Capped()
        self.named_area = message.get("area") or (self.named_area if self._names_zone() else None)
        if before not in (None, self.zone) and (zone := self.describe(self.zone)):
            self._session.emit(ZoneChanged(zone))

    def _names_zone(self) -> bool:
        """A discovery may be announced before the zone that it lies in."""
        data = self._world.data
        row = data.areas.get(self.named_area) if data and self.named_area else None
        return row is not None and self.zone in (row.id, row.parent)

    @handles("SMSG_UPDATE_WORLD_STATE")
    def _on_state(self, message: Any) -> None:
        self._changed_states[message.state] = message.value

    @handles("SMSG_EXPLORATION_EXPERIENCE")
    def _on_discovery(self, message: Any) -> None:
        self.named_area = message.area
        if self._session.listeners and (area := self.describe(message.area)):
            self._session.emit(Discovered(area, message.xp))

    @handles("SMSG_BINDPOINTUPDATE")
    def _on_home(self, home: Any) -> None:
        self.home = Position(home.map, home.x, home.y, home.z)

    @handles("SMSG_WEATHER")
    def _on_weather(self, weather: Any) -> None:
        kind = weather_kinds(self._session.build).get(weather.kind, f"weather {weather.kind}")
        self.weather = kind if weather.intensity > 0 else "fine"

    @handles("SMSG_LOGIN_SETTIMESPEED")
    def _on_clock(self, clock: Any) -> None:
        bits = clock.packed
        year, month, day = 2000 + (bits >> 24 & 0x1F), 1 + (bits >> 20 & 0xF), bits >> 14 & 0x3F
        if month > 12 or not 0 <= clock.minutes_a_second < 1000:
            raise ProtocolError("The server's game time is no date.")
        start = datetime(year, month, 1) + timedelta(day, hours=bits >> 6 & 31, minutes=bits & 63)
        self._clock = (start, self._session.now(), clock.minutes_a_second)
