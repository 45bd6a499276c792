"""The movers that one bot can see, and when to look at them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from wowprobe.client.controls import Controls
from wowprobe.client.events import Arrived, Event, Teleported, TriggerSent
from wowprobe.client.stream import Stop
from wowprobe.client.ticker import ticker
from wowprobe.client.world.objects.kinds import Player, Unit
from wowprobe.position import Position
from wowprobe.triggers.movers import Kind, Mover
from wowprobe.triggers.zones import EntityZone

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

Seen = list[tuple[Mover, Position]]

_NAME_PATIENCE = 2.0
"""Seconds. A mover counts once its name is known, so that no rule on that name misses it."""

_bearers: WeakKeyDictionary["Bot", WeakKeyDictionary[EntityZone, tuple[int, int]]]
_bearers = WeakKeyDictionary()
"""The guid and health of each zone's entity. A bot's watchers share it, to report a hit once."""


@dataclass(frozen=True)
class EntityHurt(Event):
    """The entity that a zone follows has lost health."""

    zone: str
    entity: Mover
    lost: int
    health: int
    position: Position


class Sight:
    def __init__(self, bot: "Bot", kinds: Iterable[Kind], carried: Iterable[EntityZone]) -> None:
        self._bot, self._asked = bot, set(kinds)
        self._me = Mover("bot", bot.me.name, int(bot.me.guid))
        self._known: dict[int, Mover] = {}
        self._nameless_since: dict[int, float] = {}
        self._bearers = _bearers.setdefault(bot, WeakKeyDictionary())
        self.carry(carried)

    def carry(self, zones: Iterable[EntityZone]) -> None:
        """Keep just these zones on their entities."""
        self._carried = {zone: zone.movers for zone in zones}
        self._kinds = self._asked.union(*(who.kinds for who in self._carried.values())) - {"bot"}
        if self._kinds:
            self._bot.objects.keep_names()

    def look(self, now: float, here: Position) -> Seen:
        """The bot, which is `here`, and the others. It also moves the zones that they carry.

        Several bots may share such a zone. Each places it just before it tests it.
        """
        seen = [(self._me, here), *(self._others(now) if self._kinds else ())]
        for zone, who in list(self._carried.items()):
            self._follow(zone, [pair for pair in seen if pair[0] in who], here)
        return seen

    def drop_zones(self) -> None:
        for zone in self._carried:
            self._bearers.pop(zone, None)
            zone.place(None)

    def _others(self, now: float) -> Seen:
        seen, known, nameless = [], {}, {}
        for obj in self._bot.objects:
            if obj.kind not in self._kinds or (position := obj.position) is None:
                continue
            guid, name = int(obj.guid), obj.name or ""
            if not name:
                nameless[guid] = since = self._nameless_since.get(guid, now)
                if now - since < _NAME_PATIENCE and guid not in self._known:
                    continue
            mover = self._known.get(guid)
            if mover is None or (name and name != mover.name):
                kind: Kind = "player" if isinstance(obj, Player) else "creature"
                mover = Mover(kind, name, guid, obj.entry or None)
            known[guid] = mover
            seen.append((mover, position))
        self._known, self._nameless_since = known, nameless
        return seen

    def _follow(self, zone: EntityZone, candidates: Seen, here: Position) -> None:
        """It stays with one entity for as long as that is in sight, and then takes the nearest."""
        guid, before = self._bearers.pop(zone, (None, 0))
        if not candidates:
            zone.place(None)
            return
        mover, at = min(candidates, key=lambda c: (c[0].guid != guid, c[1].distance_to(here)))
        obj = self._bot.objects.get(mover.guid)
        health = obj.health if isinstance(obj, Unit) else self._bot.me.health
        self._bearers[zone] = (mover.guid, health)
        zone.place(at)
        if mover.guid == guid and health < before:
            Controls(self._bot).emit(EntityHurt(zone.name, mover, before - health, health, at))


def keep_checking(bot: "Bot", check: Callable[[float, Position], None]) -> Stop:
    """Call `check` with the time and the bot's position on each tick, until that is stopped.

    It is also called where the bot may be for less than a tick: at the end of a walk, in a portal,
    and where a teleport lands.
    """
    controls = Controls(bot)

    def tick(now: float) -> None:
        if bot.online and controls.is_on_map:
            check(now, bot.position)

    def at_event(event: Arrived | TriggerSent | Teleported) -> None:
        check(controls.now(), event.position)

    def stop() -> None:
        clock.remove(tick)
        while stops:
            stops.pop()()

    clock = ticker()
    stops = [bot.on(kind, at_event) for kind in (Arrived, TriggerSent, Teleported)]  # type: ignore[arg-type]
    clock.add(tick)
    return stop
