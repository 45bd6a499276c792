"""Finds the volumes around a place, without a step of Python for each one in a heap of them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from wowprobe.position import Point, Position
from wowprobe.triggers.volume import AreaTrigger

_ROUNDING = 0.01


class Neighbours:
    """Some volumes of one map, by the upright boxes around them."""

    def __init__(self, volumes: Sequence[AreaTrigger], landings: Mapping[int, Position]) -> None:
        self._volumes = volumes
        self._place_of = {id(volume): place for place, volume in enumerate(volumes)}
        self._places = np.argsort([volume.x for volume in volumes]).astype(int)
        by_x = [volumes[place] for place in self._places]
        self._centres = _columns([volume.center.point for volume in by_x], 3)
        self._halves = _columns([_half_sizes(volume) for volume in by_x], 3) + _ROUNDING
        self._widest = float(self._halves[0].max(initial=0))
        targets = (landings.get(volume.id) for volume in by_x)
        self._landings = _columns([_row(t) if t else (np.nan,) * 4 for t in targets], 4)

    def touching(self, centre: Point, halves: Point = (0, 0, 0)) -> Iterator[AreaTrigger]:
        """Those whose boxes touch this one, in their order."""
        return self._in_order(*self._touching(centre, halves))

    def before(self, volume: AreaTrigger, unlike: tuple[Position, float]) -> Iterator[AreaTrigger]:
        """Those that touch one of them and come first, unless they land this near to a place."""
        strip, found = self._touching(volume.center.point, _half_sizes(volume))
        apart = self._landings[:, strip] - np.array(_row(unlike[0]))[:, None]
        found &= ~((apart[0] == 0) & ((apart**2).sum(axis=0) <= unlike[1] ** 2))
        return self._in_order(strip, found & (self._places[strip] < self._place_of[id(volume)]))

    def _touching(self, centre: Point, halves: Point) -> tuple[slice, NDArray[np.bool_]]:
        reach = halves[0] + self._widest
        strip = slice(*np.searchsorted(self._centres[0], (centre[0] - reach, centre[0] + reach)))
        gaps = abs(self._centres[:, strip] - np.array(centre)[:, None]) - self._halves[:, strip]
        return strip, np.logical_and.reduce(gaps <= np.array(halves)[:, None])

    def _in_order(self, strip: slice, found: NDArray[np.bool_]) -> Iterator[AreaTrigger]:
        return (self._volumes[place] for place in np.sort(self._places[strip][found]))


def _half_sizes(volume: AreaTrigger) -> Point:
    return volume.reach, volume.reach, volume.radius or abs(volume.height) / 2


def _row(place: Position) -> tuple[float, ...]:
    return (place.map, *place.point)


def _columns(rows: Sequence[tuple[float, ...]], count: int) -> NDArray[np.float64]:
    return np.array(rows, float).reshape(-1, count).T.copy()
