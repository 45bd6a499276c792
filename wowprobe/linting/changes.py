"""What behaves differently after a change, in a player's words."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from wowprobe.config.lint import Subject
from wowprobe.linting.losses import lost_tables
from wowprobe.linting.world import World
from wowprobe.position import Position
from wowprobe.serverdb.conditions import NOTHING, Need
from wowprobe.serverdb.model import (
    BattlegroundEntrance,
    ExploreQuest,
    Inn,
    Origin,
    Row,
    Script,
    ServerMap,
    Teleport,
)

R = TypeVar("R", bound=Row)

_SAME_FACING = 0.005
"""Radians."""


@dataclass(frozen=True, slots=True)
class Change:
    triggers: tuple[int, ...]
    """For a change to a map, its entrances."""
    message: str
    origin: Origin
    """The row that makes the difference. If that was deleted, where it stood."""
    kind: Subject = "portals"
    ids: tuple[int, ...] = ()
    """As `triggers`, for any kind: the id that `wowprobe sweep KIND` takes."""
    name: str | None = None
    """Of a quest or an NPC."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "ids", self.ids or self.triggers)

    def to_json(self) -> dict[str, Any]:
        of_content = {"kind": self.kind, "ids": list(self.ids), "name": self.name}
        return {
            **({} if self.kind == "portals" else of_content),
            "triggers": list(self.triggers),
            "message": self.message,
            "file": self.origin.file,
            "line": self.origin.line,
        }


def list_changes(before: World, after: World) -> list[Change]:
    return list(_Comparison(before, after).changes())


class _Comparison:
    """Each method for a kind of row gives clauses, whose subject is the trigger or the map."""

    def __init__(self, before: World, after: World) -> None:
        self.before, self.after = before, after
        self.knows_gates = not lost_tables(before, after)

    def changes(self) -> Iterator[Change]:
        old, new = self.before.tables, self.after.tables
        yield from self._rows(old.teleports, new.teleports, self._teleport)
        yield from self._rows(old.inns, new.inns, self._inn)
        yield from self._rows(old.quests, new.quests, self._quest)
        yield from self._rows(old.battlegrounds, new.battlegrounds, self._battleground)
        yield from self._rows(old.scripts, new.scripts, self._script)
        if self.knows_gates:
            yield from self._guards()
        yield from self._volumes()
        yield from self._maps()

    def _rows(
        self,
        old_rows: Mapping[int, R],
        new_rows: Mapping[int, R],
        compare: Callable[[R | None, R | None], Iterator[str]],
    ) -> Iterator[Change]:
        dropped = self.after.tables.dropped
        for id in sorted({*old_rows, *new_rows}):
            old, new = old_rows.get(id), new_rows.get(id)
            row = new or old_rows[id]
            clauses, origin = list(compare(old, new)), row.origin
            same = (d for d in dropped if d.row.trigger == id and type(d.row) is type(row))
            if not new and (refused := next(same, None)):
                clauses.append(f"the server drops its row, as {refused.reason}")
                origin = refused.row.origin
            if clauses:
                world = self.after if new else self.before
                is_named = any(not isinstance(r, ExploreQuest | Script) for r in world.rows[id])
                subject = world.name(id) if is_named else f"Trigger {id}"
                if isinstance(row, Teleport):
                    origin = self.before.first_unknown([origin, *self._behind(id)])
                yield Change((id,), f"{subject} {'; '.join(clauses)}.", origin)

    def _behind(self, id: int) -> Iterator[Origin]:
        """Other rows that can change what a teleport does."""
        tables = self.after.tables
        yield from tables.gate_origins.get(id, ())
        if id in tables.later_rows:
            yield tables.later_rows[id].origin

    def _teleport(self, old: Teleport | None, new: Teleport | None) -> Iterator[str]:
        before, after = self.before, self.after
        if old and new:
            yield from self._landing(old, new)
            if self.knows_gates:
                yield from self._gates(old, new)
            yield from _renamed(old.name, new.name)
        elif new:
            need = after.need(new)
            gate = "" if need == NOTHING else f", and needs {after.words(need)}"
            yield f"is a new teleport to {after.place(new.target)}{gate}"
        elif old:
            yield f"no longer teleports (it led to {before.map_name(old.target.map)})"

    def _landing(self, old: Teleport, new: Teleport) -> Iterator[str]:
        yield from self._move("lands", old.target, new.target)
        start = self.after.map_of(new.trigger)
        doors = self.after.doors_to(start) if start and self.after.is_instance(start) else []
        if doors and old.target.point != new.target.point:
            was, now = (min(d.center.distance_to(row.target) for d in doors) for row in (old, new))
            if max(was, now) < math.inf and round(was) != round(now):
                yield f"that is {now:,.0f} yd from the entrance (was {was:,.0f})"

    def _move(self, verb: str, old: Position, new: Position) -> Iterator[str]:
        if old.map != new.map:
            was = self.before.map_name(old.map)
            yield f"now {verb} at {self.after.place(new)}, instead of in {was}"
        elif gap := old.distance_to(new):
            yield f"now {verb} {_yards(gap)} from where it did, at {self.after.place(new)}"
        turn = abs(math.remainder(new.facing - old.facing, math.tau))
        if turn > _SAME_FACING and old.map == new.map:
            facings = f"{new.facing:.2f} (was {old.facing:.2f})"
            yield f"turns the player by {math.degrees(turn):.0f} degrees, to face {facings}"

    def _gates(self, old: Teleport, new: Teleport) -> Iterator[str]:
        before, after = self.before, self.after
        if before.level(old) != after.level(new):
            yield f"now needs {after.level_words(new)} (was {before.level(old) or 'none'})"
        yield from self._need("needs", before.beside_level(old), after.beside_level(new))
        was, now = (
            " and ".join(str(gate) for gate in row.requirements if gate.heroic) or "nothing more"
            for row in (old, new)
        )
        if was != now:
            yield f"in heroic mode now needs {now} (was {was})"
        if old.message != new.message and after.has_gates(new):
            yield f"now refuses with {_quoted(new.message)} (was {_quoted(old.message)})"

    def _need(self, verb: str, old: Need, new: Need) -> Iterator[str]:
        was, now = self.before.words(old), self.after.words(new)
        if _in_any_order(old) == _in_any_order(new):
            return
        if new == NOTHING:
            yield f"no longer {verb} {was}"
        elif was == now:
            yield f"still {verb} {now}, but with other values in `conditions`"
        else:
            yield f"now {verb} {now} (was {was})"

    def _inn(self, old: Inn | None, new: Inn | None) -> Iterator[str]:
        if old and new:
            if old.team != new.team:
                yield f"now gives rest to {_side(new.team)} (was {_side(old.team)})"
            yield from _renamed(old.name, new.name)
        else:
            yield f"is now an inn for {_side(new.team)}" if new else "is no longer an inn"

    def _quest(self, old: ExploreQuest | None, new: ExploreQuest | None) -> Iterator[str]:
        was = old and f"quest {self.before.label('quest', old.quest)}"
        if new is None:
            yield f"no longer gives credit for {was}"
        elif old is None or old.quest != new.quest:
            now = f"quest {self.after.label('quest', new.quest)}"
            yield f"now gives credit for {now}" + (f" (was {was})" if was else "")

    def _battleground(
        self, old: BattlegroundEntrance | None, new: BattlegroundEntrance | None
    ) -> Iterator[str]:
        was, now = (
            row and f"{_side(row.team)} for battleground {row.battleground}" for row in (old, new)
        )
        if now is None:
            yield f"no longer queues {was}"
        elif was != now:
            yield f"now queues {now}" + (f" (was {was})" if was else "")
        if old and new:
            if old.exit and new.exit:
                yield from self._move("returns players", old.exit, new.exit)
            yield from _renamed(old.name, new.name)

    def _script(self, old: Script | None, new: Script | None) -> Iterator[str]:
        if old and new:
            if old.name != new.name:
                yield f"now runs the script {new.name} (was {old.name})"
            yield from self._need("has a script that needs", old.condition, new.condition)
            if old.cooldown != new.cooldown:
                yield f"now has a cooldown of {new.cooldown} s (was {old.cooldown})"
            if old.delay != new.delay:
                yield f"now teleports after {new.delay} s (was {old.delay})"
        elif new:
            yield f"now runs the script {new.name}"
        elif old:
            yield f"no longer runs the script {old.name}"

    def _guards(self) -> Iterator[Change]:
        """Those of a teleport are told with its other gates."""
        old, new = self.before.tables.guards, self.after.tables.guards
        for id in sorted((old.keys() | new.keys()) - self.after.tables.teleports.keys()):
            for clause in self._need("needs", old.get(id, NOTHING), new.get(id, NOTHING)):
                rows = [
                    o for w in (self.after, self.before) for o in w.tables.gate_origins.get(id, ())
                ]
                origin = self.before.first_unknown(rows) if rows else Origin()
                yield Change((id,), f"{self.after.name(id)} {clause}.", origin)

    def _volumes(self) -> Iterator[Change]:
        before, after = self.before, self.after
        for id in sorted(before.tables.volumes.keys() | after.tables.volumes.keys()):
            old, new = before.tables.volumes.get(id), after.tables.volumes.get(id)
            if old == new:
                continue
            was, now = (v and after.volume_words(v) for v in (old, new))
            if now:
                message = f"The server's volume for {after.name(id)} is now a {now}"
                message += f" (was a {was})." if was else "."
            else:
                message = f"The server no longer has a volume for {before.name(id)}."
            origin = (after if new else before).tables.volume_origins.get(id, Origin())
            yield Change((id,), message, origin)

    def _maps(self) -> Iterator[Change]:
        before, after = self.before.tables, self.after.tables
        for id in sorted({*before.maps, *after.maps, *before.closed, *after.closed}):
            old, new = before.maps.get(id), after.maps.get(id)
            clauses = list(self._map(old, new))
            origins = [row.origin for row in (new, old) if row]
            if self.knows_gates and (id in before.closed) != (id in after.closed):
                clauses.append("is now closed" if id in after.closed else "is open again")
                origins.insert(0, after.closed.get(id) or before.closed[id])
            if clauses:
                ids = {
                    r.trigger for w in (self.before, self.after) for r in w.entrances.get(id, ())
                }
                message = f"{self.after.map_name(id)} {'; '.join(clauses)}."
                yield Change(tuple(sorted(ids)), message, origins[0])

    def _map(self, old: ServerMap | None, new: ServerMap | None) -> Iterator[str]:
        if not (old and new):
            if old or new:
                yield "is now known to the server" if new else "is no longer known to the server"
            return
        if old.kind != new.kind:
            yield f"is now a {new.kind} map (was {old.kind})"
        if old.player_limit != new.player_limit:
            yield f"now holds {new.player_limit} players (was {old.player_limit})"
        if old.parent != new.parent:
            yield f"now has the parent map {new.parent} (was {old.parent})"
        if old.ghost_entrance != new.ghost_entrance:
            ghosts = (old.ghost_entrance, new.ghost_entrance)
            was, now = (self.after.spot(ghost) if ghost else "nowhere" for ghost in ghosts)
            yield f"now leads ghosts {'to ' if new.ghost_entrance else ''}{now} (was {was})"
        yield from _renamed(old.name, new.name)


def _in_any_order(need: Need) -> tuple[Need, frozenset[Any]]:
    return replace(need, parts=()), frozenset(map(_in_any_order, need.parts))


def _renamed(old: str, new: str) -> Iterator[str]:
    if old != new:
        yield f'is renamed from "{old}" to "{new}"'


def _quoted(message: str) -> str:
    return f'"{message}"' if message else "the stock text"


def _side(team: str | None) -> str:
    return f"the {team.title()}" if team else "both sides"


def _yards(gap: float) -> str:
    return f"{gap:,.0f} yd" if gap >= 10 else f"{gap:.2g} yd"
