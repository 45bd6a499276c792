"""Who sees whom. A grid keeps the cost in step with the neighbours, not with the realm."""

import math
from collections.abc import Iterator
from typing import Any, Generic, Protocol, TypeVar

from wowprobe.position import Position
from wowprobe.sandbox.link import Link
from wowprobe.sandbox.settings import ServerSettings
from wowprobe.sandbox.view import View

RANGE = 100.0
_LOOK_AGAIN = 10.0
"""Yards that a player moves before what it sees is worked out anew, as on vmangos."""

_Cell = tuple[int, int, int, int]
"""The map, the instance, and the row and column."""


class Viewer(Protocol):
    guid: int
    instance: int
    view: View
    looked_from: Position | None
    sees: dict[Any, None]

    @property
    def position(self) -> Position: ...
    @property
    def connection(self) -> Link: ...
    def portrait(self) -> tuple[int, bytes]: ...


P = TypeVar("P", bound=Viewer)
_Grid = dict[_Cell, dict[P, None]]


class Sight(Generic[P]):
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._all: _Grid[P] = {}
        self._with_room: _Grid[P] = {}
        """Those who see fewer players than they may. A crowd is never searched."""
        self._cells: dict[P, _Cell] = {}

    def around(self, player: P, yards: float) -> list[P]:
        """Those within so many yards, the player included."""
        near = self._near(self._all, player, yards + _LOOK_AGAIN)
        return [other for other in near if other.position.distance_to(player.position) <= yards]

    def place(self, player: P) -> None:
        """Put the player where it can be heard, and leave what it sees for later."""
        self._lift(player)
        self._put(player)
        self._note_room(player)

    def moved(self, player: P) -> bool:
        """Whether the player has gone far enough to look around anew."""
        here = player.position
        if player.looked_from is not None and here.distance_to(player.looked_from) < _LOOK_AGAIN:
            return False
        self._lift(player)
        player.looked_from = here
        for other in list(player.sees):
            if here.distance_to(other.position) > RANGE + _LOOK_AGAIN:
                self._part(player, other)
        most = self._settings.most_in_sight
        met: list[P] = []
        for other in self._near(self._with_room, player, RANGE):
            if len(player.sees) + len(met) >= most:
                break
            if other not in player.sees and here.distance_to(other.position) <= RANGE:
                met.append(other)
        self._put(player)
        self._meet(player, met)
        return True

    def remove(self, player: P) -> None:
        """The player leaves its map. Its own client forgets all without being told."""
        self._lift(player)
        player.looked_from = None
        for other in list(player.sees):
            self._part(player, other, tell=False)

    def _meet(self, player: P, others: list[P]) -> None:
        for other in others:
            player.sees[other] = other.sees[player] = None
            player.connection.write(*other.portrait())
            other.connection.write(*player.portrait())
            self._note_room(other)
        self._note_room(player)

    def _part(self, player: P, other: P, *, tell: bool = True) -> None:
        del player.sees[other], other.sees[player]
        other.view.hide(player.guid)
        if tell:
            player.view.hide(other.guid)
        self._note_room(other)

    def _note_room(self, player: P) -> None:
        if len(player.sees) < self._settings.most_in_sight:
            self._with_room.setdefault(self._cells[player], {})[player] = None
        else:
            _drop(self._with_room, self._cells[player], player)

    def _put(self, player: P) -> None:
        self._cells[player] = cell = _cell(player)
        self._all.setdefault(cell, {})[player] = None

    def _lift(self, player: P) -> None:
        if (cell := self._cells.pop(player, None)) is not None:
            _drop(self._all, cell, player)
            _drop(self._with_room, cell, player)

    def _near(self, grid: _Grid[P], player: P, yards: float) -> Iterator[P]:
        (map, instance, row, column), reach = _cell(player), math.ceil(yards / RANGE)
        for x in range(row - reach, row + reach + 1):
            for y in range(column - reach, column + reach + 1):
                yield from grid.get((map, instance, x, y), ())


def _cell(player: Viewer) -> _Cell:
    at = player.position
    return (at.map, player.instance, int(at.x // RANGE), int(at.y // RANGE))


def _drop(grid: _Grid[P], cell: _Cell, player: P) -> None:
    players = grid.get(cell, {})
    players.pop(player, None)
    if not players:
        grid.pop(cell, None)
