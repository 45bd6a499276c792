"""Who sees whom. A grid keeps the cost in step with the neighbours, not with the realm."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.update_blocks import Block
from wowprobe.sandbox import npc

if TYPE_CHECKING:
    from wowprobe.sandbox.player import Player

RANGE = 100.0
_LOOK_AGAIN = 10.0
"""Yards that a player moves before what it sees is worked out anew, as on vmangos."""

_Cell = tuple[int, int, int, int]
"""The map, the instance, and the row and column."""
_Grid = dict[_Cell, dict["Player", None]]


class Sight:
    def __init__(self) -> None:
        self._all: _Grid = {}
        self._with_room: _Grid = {}
        """Those who see fewer players than they may. A crowd is never searched."""
        self._cells: dict[Player, _Cell] = {}

    def around(self, player: "Player", yards: float) -> list["Player"]:
        """Those within so many yards, the player included."""
        near = self._near(self._all, player, yards + _LOOK_AGAIN)
        return [other for other in near if other.position.distance_to(player.position) <= yards]

    def moved(self, player: "Player") -> None:
        here = player.position
        if player.looked_from is not None and here.distance_to(player.looked_from) < _LOOK_AGAIN:
            return
        self._lift(player)
        player.looked_from = here
        for other in list(player.sees):
            if here.distance_to(other.position) > RANGE + _LOOK_AGAIN:
                self._part(player, other)
        most = player.realm.settings.most_in_sight
        met: list[Player] = []
        for other in self._near(self._with_room, player, RANGE):
            if len(player.sees) + len(met) >= most:
                break
            if other not in player.sees and here.distance_to(other.position) <= RANGE:
                met.append(other)
        self._cells[player] = cell = _cell(player)
        self._all.setdefault(cell, {})[player] = None
        self._meet(player, met)
        npc.show_or_hide(player, RANGE)

    def remove(self, player: "Player") -> None:
        """The player leaves its map. Its own client forgets all without being told."""
        self._lift(player)
        player.looked_from, player.sees_npc = None, False
        for other in list(player.sees):
            self._part(player, other, tell=False)

    def _meet(self, player: "Player", others: list["Player"]) -> None:
        for other in others:
            player.sees[other] = other.sees[player] = None
            player.connection.write(*other.portrait())
            other.connection.write(*player.portrait())
            self._note_room(other)
        self._note_room(player)

    def _part(self, player: "Player", other: "Player", *, tell: bool = True) -> None:
        del player.sees[other], other.sees[player]
        hide(other, player.guid)
        if tell:
            hide(player, other.guid)
        self._note_room(other)

    def _note_room(self, player: "Player") -> None:
        if len(player.sees) < player.realm.settings.most_in_sight:
            self._with_room.setdefault(self._cells[player], {})[player] = None
        else:
            _drop(self._with_room, self._cells[player], player)

    def _lift(self, player: "Player") -> None:
        if (cell := self._cells.pop(player, None)) is not None:
            _drop(self._all, cell, player)
            _drop(self._with_room, cell, player)

    def _near(self, grid: _Grid, player: "Player", yards: float) -> Iterator["Player"]:
        (map, instance, row, column), reach = _cell(player), math.ceil(yards / RANGE)
        for x in range(row - reach, row + reach + 1):
            for y in range(column - reach, column + reach + 1):
                yield from grid.get((map, instance, x, y), ())


def hide(viewer: "Player", guid: int) -> None:
    viewer.send("SMSG_UPDATE_OBJECT", blocks=[Block(blocks.OUT_OF_RANGE, guids=(guid,))])


def broadcast(listeners: Any, message: str, /, **fields: Any) -> None:
    """Send one message to several players, writing it once."""
    body = None
    for player in listeners:
        layout = player.realm.codec.server[message]
        body = layout.encode(**fields) if body is None else body
        player.connection.write(layout.opcode, body)


def _cell(player: "Player") -> _Cell:
    at = player.position
    return (at.map, player.instance, int(at.x // RANGE), int(at.y // RANGE))


def _drop(grid: _Grid, cell: _Cell, player: "Player") -> None:
    players = grid.get(cell, {})
    players.pop(player, None)
    if not players:
        grid.pop(cell, None)
