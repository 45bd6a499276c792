"""Which rules a mover's step matches. The caller owns the clock, and runs the actions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.triggers.movers import Mover, Movers

A = TypeVar("A")

When = Literal["entered_area", "left_area", "stayed"]
Area = str | int
"""A zone's name, or the id of a row of AreaTrigger.dbc."""


def area_name(area: Area) -> str:
    return area if isinstance(area, str) else f"trigger {area}"


@dataclass(frozen=True, eq=False)
class Rule(Generic[A]):
    name: str
    on: When
    area: Area
    movers: Movers
    actions: Sequence[A]
    seconds: float | None = None

    def __post_init__(self) -> None:
        if self.on != "stayed" and self.seconds is not None:
            raise InputError('`seconds` goes only with on = "stayed".')
        if self.on == "stayed" and not 0 < (self.seconds or 0) < float("inf"):
            raise InputError('on = "stayed" needs `seconds`, a number above 0.')
        if not self.actions:
            raise InputError("It has no actions.")


class Edge(NamedTuple):
    """Something that a mover did, and the rules that it fires."""

    on: When
    area: Area
    mover: Mover
    position: Position
    """For a mover that is missing, where it was last seen."""
    rules: Sequence[Rule[Any]]


@dataclass(slots=True)
class _Inside:
    mover: Mover
    position: Position
    visits: dict[Area, tuple[float, list[Rule[Any]]]]
    """Since when, and the `stayed` rules that are still to fire, the soonest last."""


class Matcher:
    """One observer's edges, kept for each area and mover. It remembers only who is inside."""

    def __init__(self, rules: Iterable[Rule[A]]) -> None:
        self._rules: dict[tuple[When, Area], list[Rule[A]]] = {}
        for rule in rules:
            self._rules.setdefault((rule.on, rule.area), []).append(rule)
        self._inside: dict[int, _Inside] = {}

    def step(
        self, now: float, mover: Mover, position: Position, areas: Sequence[Area]
    ) -> list[Edge]:
        """The mover is now in just these areas. What it left comes first."""
        state = self._inside.pop(mover.guid, None)
        if state is None and not areas:
            return []
        visits = state.visits if state else {}
        here = _Inside(mover, position, visits)
        edges = self._leave(here, [area for area in visits if area not in areas])
        for area in areas:
            if area not in visits:
                waiting = self._matching("stayed", area, mover)
                visits[area] = (now, sorted(waiting, key=lambda rule: rule.seconds or 0)[::-1])
                rules = self._matching("entered_area", area, mover)
                edges.append(Edge("entered_area", area, mover, position, rules))
            since, waiting = visits[area]
            while waiting and now - since >= (waiting[-1].seconds or 0):
                edges.append(Edge("stayed", area, mover, position, [waiting.pop()]))
        if visits:
            self._inside[mover.guid] = here
        return edges

    def keep_only(self, guids: set[int]) -> list[Edge]:
        """All other movers are missing, which counts as outside."""
        gone = [self._inside.pop(guid) for guid in list(self._inside) if guid not in guids]
        return [edge for state in gone for edge in self._leave(state, list(state.visits))]

    def forget(self, areas: set[Area]) -> None:
        """These areas are deleted. Nobody has left them, so nothing fires."""
        for state in self._inside.values():
            for area in areas & state.visits.keys():
                del state.visits[area]

    def areas(self) -> set[Area]:
        """Those that somebody is in."""
        return {area for state in self._inside.values() for area in state.visits}

    def _leave(self, state: _Inside, areas: list[Area]) -> list[Edge]:
        mover, edges = state.mover, []
        for area in areas:
            del state.visits[area]
            rules = self._matching("left_area", area, mover)
            edges.append(Edge("left_area", area, mover, state.position, rules))
        return edges

    def _matching(self, on: When, area: Area, mover: Mover) -> list[Rule[Any]]:
        return [rule for rule in self._rules.get((on, area), ()) if mover in rule.movers]
