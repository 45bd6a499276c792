"""All that the game data and the tables say about one trigger."""

from collections.abc import Iterator, Sequence

from wowprobe.config.lint import Allowance
from wowprobe.errors import InputError
from wowprobe.linting import lint
from wowprobe.linting.shapes import overlap
from wowprobe.linting.world import World, noun
from wowprobe.serverdb.conditions import NOTHING
from wowprobe.serverdb.gates import numbered_condition
from wowprobe.serverdb.model import BattlegroundEntrance, ExploreQuest, Inn, Row, Script, Teleport
from wowprobe.triggers.volume import AreaTrigger

_NEARBY = 30.0
"""Yards from a volume within which a landing is taken for the other end of its doorway."""


class Portrait:
    def __init__(self, world: World, id: int, allow: Sequence[Allowance] = ()) -> None:
        self._world, self._id = world, id
        self.volume = volume = world.data.triggers.get(id)
        if not (volume or id in world.rows or id in world.tables.volumes):
            raise InputError(
                f"There is no trigger {id} in {world.data.path} or in any table given."
            )
        self.dropped = [dropped for dropped in world.tables.dropped if dropped.row.trigger == id]
        self.overlaps = [
            other
            for other in world.data.triggers
            if volume and other is not volume and overlap(other, volume)
        ]
        self.arrivals = [
            teleport
            for teleport in world.portals.values()
            if volume
            and teleport.target.map == volume.map
            and volume.distance(*teleport.target.point) <= _NEARBY
        ]
        """The teleports that land near it."""
        report = lint(world.data, world.tables, allow)
        self.findings = [finding for finding in report.findings if id in finding.triggers]
        self.allowed = [pair for pair in report.allowed if id in pair[0].triggers]

    def lines(self, *, with_tables: bool) -> Iterator[tuple[str, str]]:
        """Each fact in words, with a label."""
        world, id, volume = self._world, self._id, self.volume
        yield "trigger", world.name(id)
        yield (
            "volume",
            world.volume_words(volume) if volume else "none in the client's AreaTrigger.dbc",
        )
        if server := world.tables.volumes.get(id):
            yield (
                "on the server",
                f"{world.volume_words(server)}  [{world.tables.volume_origins[id]}]",
            )
        for effect, row in world.tables.rows(id).items():
            yield effect, f"{self._effect(row)}  [{row.origin}]"
            if isinstance(row, Teleport):
                yield from self._gates(row)
            elif isinstance(row, Script) and row.condition != NOTHING:
                yield "script needs", world.words(row.condition)
        if id in world.tables.guards:
            yield "needs", world.words(world.tables.guards[id])
        for dropped in self.dropped:
            row = dropped.row
            yield "dropped", f"its {noun(row)} row, as {dropped.reason}  [{row.origin}]"
        if id not in world.rows:
            yield "effect", "none in the tables" if with_tables else "give --tables to see it"
        if volume:
            yield from self._neighbours(volume)
        for finding in self.findings:
            yield finding.severity, f"{finding.rule}: {finding.message}"
        for finding, allowance in self.allowed:
            yield "allowed", f"{finding.rule}: {allowance.reason}"

    def _effect(self, row: Row) -> str:
        match row:
            case Teleport(target=target):
                kind = self._world.map_kind(target.map)
                return f"to {self._world.place(target)}, a {kind} map, facing {target.facing:.2f}"
            case Inn():
                return f"rest for {f'the {row.team}' if row.team else 'both sides'}"
            case ExploreQuest():
                return f"credit for quest {self._world.label('quest', row.quest)}"
            case BattlegroundEntrance():
                return f"the queue of battleground {row.battleground}, for the {row.team}"
        return row.name

    def _gates(self, teleport: Teleport) -> Iterator[tuple[str, str]]:
        world = self._world
        if not world.has_gates(teleport):
            return
        if teleport.required_level:
            yield "needs", f"level {teleport.required_level}"
        for requirement in teleport.requirements:
            yield "needs", requirement.words(world.label)
        if row := world.tables.conditions.get(teleport.condition):
            need = numbered_condition(row.id, world.tables.conditions, world.core.schema)
            yield "needs", f"{world.words(need)}  [condition {row.id}, {row.origin}]"
        elif teleport.condition:
            yield "needs", f"condition {teleport.condition}"
        if teleport.message:
            yield "refusal", teleport.message

    def _neighbours(self, volume: AreaTrigger) -> Iterator[tuple[str, str]]:
        order = self._world.data.triggers.on_map(volume.map)
        for other in self.overlaps:
            winner = min(other, volume, key=order.index)
            yield "overlaps", f"{self._world.name(other.id)}; in both, the client sends {winner.id}"
        for teleport in self.arrivals:
            gap = volume.distance(*teleport.target.point)
            where = f"{gap:.1f} yd outside" if gap else "inside"
            yield "arrival", f"{self._world.name(teleport.trigger)} lands {where}"
