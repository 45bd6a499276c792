"""A large sweep at a glance: its totals by kind and zone, and where its faults lie."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.pictures import Picture, Shape, fitted

_MOST_LABELS = 4
_MOST_MAPS = 8
_MOST_ALIKE = 50
_QUIET = ("passed", "skipped")
_CELL = 150
"""Yards. What is sound is drawn as one dot for each such square, which gives the land its shape."""


@dataclass
class Group:
    kind: str
    zone: str
    results: list[Result[Any]] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        return Counter(result.status for result in self.results)


def rows(results: Iterable[Result[Any]]) -> list[list[Result[Any]]]:
    """For a table: one result each, but a crowd of passes or skips that read alike shares one."""
    results = list(results)
    keys = [
        (r.status, r.case, r.message) if r.status in _QUIET and not r.allowed else index
        for index, r in enumerate(results)
    ]
    counts = Counter(keys)
    found: defaultdict[object, list[Result[Any]]] = defaultdict(list)
    for index, (key, result) in enumerate(zip(keys, results, strict=True)):
        found[key if counts[key] > _MOST_ALIKE else index].append(result)
    return list(found.values())


def groups(report: Report) -> list[Group]:
    """The worst first."""
    found: dict[tuple[str, str], Group] = {}
    for result in report.results:
        key = (result.kind, result.zone or "elsewhere")
        found.setdefault(key, Group(*key)).results.append(result)
    return sorted(
        found.values(), key=lambda g: (-g.counts["failed"] - g.counts["error"], g.kind, g.zone)
    )


def maps(report: Report) -> list[Picture]:
    """One for each map that has a fault and more than that to show."""
    faults: defaultdict[int, list[Shape]] = defaultdict(list)
    for first, *_ in report.faults:
        if at := first.position:
            faults[at.map].append(Shape("dot", "wrong", [(at.x, at.y)], str(first.id)))
    cells: defaultdict[int, set[tuple[float, float]]] = defaultdict(set)
    for at in (result.position for result in report.results if result.position):
        cells[at.map].add((round(at.x / _CELL) * _CELL, round(at.y / _CELL) * _CELL))
    pictures = []
    for map, dots in sorted(faults.items(), key=lambda pair: -len(pair[1])):
        if len(cells[map]) > 2:
            if len(dots) > _MOST_LABELS:
                dots = [Shape(dot.kind, dot.role, dot.points) for dot in dots]
            shapes = [*(Shape("dot", "land", [cell]) for cell in sorted(cells[map])), *dots]
            pictures.append(
                fitted(f"Faults on map {map}, among all that was tried", shapes, shapes)
            )
    return pictures[:_MOST_MAPS]
