"""Why a rule did not fire, by stage: check ran, geometry matched, rule matched, action ran."""

import math
from dataclasses import dataclass
from typing import Any

from wowprobe.automation.sight import Seen
from wowprobe.client.events import Event
from wowprobe.position import Position
from wowprobe.triggers.movers import Mover
from wowprobe.triggers.rules import Rule, area_name
from wowprobe.triggers.volume import AreaTrigger
from wowprobe.triggers.zones import EntityZone, Zone

_MOST_NAMES = 8


@dataclass(frozen=True)
class RuleExplained(Event):
    """Which stages a rule has passed, and in `message` why it came no further."""

    rule: str
    check_ran: bool
    geometry_matched: bool
    rule_matched: bool
    action_ran: bool
    message: str


class Trace:
    """What has come of one rule so far."""

    def __init__(self, rule: Rule[Any]) -> None:
        self._rule = rule
        self.matched = self.ran = 0
        self.trouble = ""
        self._looked = False
        self._others: dict[str, None] = {}
        """Some of those in sight that the rule is not about."""
        self._stranger: Mover | None = None
        """One of them that was inside."""
        self._visitor: Mover | None = None
        self._since: dict[int, float] = {}
        self._longest = 0.0
        self._miss: tuple[float, str] | None = None

    def observe(self, now: float, area: Zone | AreaTrigger | None, seen: Seen) -> None:
        if self.matched or area is None:
            return
        self._looked, since = True, {}
        for mover, at in seen:
            if isinstance(area, Zone):
                inside = area.contains(at)
            else:
                inside = at.map == area.map and area.contains(*at.point)
            if mover not in self._rule.movers:
                self._stranger = mover if inside else self._stranger
                if len(self._others) < _MOST_NAMES:
                    self._others[str(mover)] = None
            elif inside:
                self._visitor, since[mover.guid] = mover, self._since.get(mover.guid, now)
                self._longest = max(self._longest, now - since[mover.guid])
            elif self._visitor is None:
                miss = _miss(area, mover, at)
                self._miss = min(miss, self._miss or miss)
        self._since = since

    def report(self, checks: int, deleted: bool) -> RuleExplained:
        ran = checks > 0 and (self._looked or not deleted or self.matched > 0)
        inside = bool(self.matched or self._visitor or (self._stranger and not self._miss))
        message = self._message() if ran else "Nothing was checked."
        if deleted:
            message += f" The zone {self._rule.area!r} is deleted."
        return RuleExplained(self._rule.name, ran, inside, self.matched > 0, self.ran > 0, message)

    def _message(self) -> str:
        rule, area = self._rule, area_name(self._rule.area)
        if self.matched:
            times = "once" if self.matched == 1 else f"{self.matched} times"
            done = "each time" if self.ran == self.matched else f"{self.ran} of them"
            ended = f", and ran to its end {done}." if self.ran else "."
            running = "Its actions are still running." if self.ran < self.matched else ""
            rest = self.trouble or running
            return f"It fired {times}{ended} {rest}".strip()
        if not self._looked:
            return "It has not fired."
        if self._visitor and rule.on == "stayed":
            stay = f"{self._longest:.1f} s of the {rule.seconds:g} that it needs"
            return f"{self._visitor} was in {area}, but the longest stay was {stay}."
        if self._visitor:
            return f"{self._visitor} was in {area}, and never left it."
        stranger = f"{self._stranger} was in {area}, but the rule's mover is {rule.movers}."
        if self._miss:
            return f"{self._miss[1]} {stranger if self._stranger else ''}".strip()
        if self._stranger:
            return stranger
        return f"No mover in sight was {str(rule.movers)!r}. In sight: {', '.join(self._others)}."


def _miss(area: Zone | AreaTrigger, mover: Mover, at: Position) -> tuple[float, str]:
    """How far outside the mover is, in yards and in words."""
    name = area.name if isinstance(area, Zone) else area_name(area.id)
    parts = [area] if isinstance(area, AreaTrigger) else [*area.family()]
    gaps = [
        part.gap(*at.point) if isinstance(part, Zone) else (part.distance(*at.point), 0.0)
        for part in parts
        if part.map == at.map
    ]
    if not gaps:
        if isinstance(area, EntityZone):
            return math.inf, f"{name} is nowhere, as {area.entity!r} was not in sight."
        maps = " and ".join(sorted({str(part.map) for part in parts if part.map is not None}))
        place = f"on map {maps}" if maps else "nowhere"
        return math.inf, f"{mover} was on map {at.map}, and {name} is {place}."
    flat, rise = min(gaps, key=lambda gap: math.hypot(*gap))
    ways = [f"{flat:.1f} yd outside it"] * (flat > 0 or not rise)
    ways += [f"{abs(rise):.1f} yd {'above' if rise > 0 else 'below'} it"] * (rise != 0)
    return math.hypot(flat, rise), f"{mover} came nearest to {name} at {at}: {' and '.join(ways)}."
