"""What is known about a server before it is probed: the client's data, and its tables."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.takers import QuestTakers
from wowprobe.cores import Core, Gate, get_core
from wowprobe.dbc import GameData
from wowprobe.navigation import NavMesh, find_navmesh
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb.conditions import C, Character, Need, meeting
from wowprobe.serverdb.model import Dropped, Script, ServerTables
from wowprobe.serverdb.portals import PORTALS
from wowprobe.triggers.maps import MapKind
from wowprobe.triggers.table import TriggerTable


@dataclass(frozen=True)
class Knowledge:
    build: Build
    core: Core
    data: GameData | TriggerTable
    tables: ServerTables
    """Empty if none were given. So is `data`."""
    takers: QuestTakers = field(compare=False)
    mesh: NavMesh | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls,
        build: Build,
        data: GameData | TriggerTable,
        tables: ServerTables | None = None,
        core: str | None = None,
    ) -> "Knowledge":
        tables = tables or ServerTables()
        return cls(
            build,
            get_core(core or tables.core, build),
            data,
            tables,
            QuestTakers(Inputs(build, data)),
            find_navmesh(data.path) if isinstance(data, GameData) else None,
        )

    @classmethod
    def from_inputs(cls, inputs: Inputs) -> "Knowledge":
        known = cls.of(inputs.build, inputs.data, inputs.tables(PORTALS), inputs.core)
        return replace(known, takers=QuestTakers(inputs))

    @property
    def triggers(self) -> TriggerTable:
        return self.data.triggers if isinstance(self.data, GameData) else self.data

    @property
    def dropped(self) -> list[Dropped]:
        """The rows with an effect of their own that the server's loader turns down."""
        return [each for each in self.tables.dropped if not isinstance(each.row, Script)]

    def meeting(self, need: Need, who: C) -> C | None:
        """As Horde if only they can, such as when a quest's taker is theirs."""
        sides = (who, replace(who, team="horde"))  # type: ignore[type-var]
        return next(filter(None, (meeting(need, each, self._can_give) for each in sides)), None)

    def why_no_hand_in(self, quest: int, team: str) -> str | None:
        return None if self.core.commands.reward_quest else self.takers.why_none(quest, team)

    def _can_give(self, test: Need, who: Character) -> bool:
        if test.kind == "quest rewarded":
            return self.why_no_hand_in(test.value, who.team) is None
        is_rank = "rank" in (test.kind, *(part.kind for part in test.parts))
        return not is_rank or self.core.commands.give_rank_points is not None

    def comes_before(self, gate: Gate, other: Gate) -> bool:
        order = list(self.core.portals.gates)
        return gate in order and other in order and order.index(gate) < order.index(other)

    def is_swallowed(self, trigger: int) -> bool:
        """Whether a script always keeps the server from reaching this trigger's rows."""
        script = self.tables.scripts.get(trigger)
        return script is not None and script.name in self.core.portals.swallowing_scripts

    def client_kind(self, map: int) -> MapKind | None:
        info = self.data.maps.get(map) if isinstance(self.data, GameData) else None
        return info.kind if info else None

    def kind(self, map: int) -> MapKind | None:
        """What kind of map the server takes this for, if that is known."""
        row = self.tables.maps.get(map)
        return (row.kind if row else None) or self.client_kind(map)

    @cached_property
    def landmarks(self) -> list[tuple[str, Position]]:
        if not isinstance(self.data, GameData):
            return []
        tables = map(self.data.table, ("WorldSafeLocs", "TaxiNodes"))
        return [
            (row["name"], Position(row["map"], row["x"], row["y"], row["z"]))
            for table in tables
            for row in table or ()
            if row["name"]
        ]

    def map_title(self, map: int) -> str:
        """Empty if it is not known."""
        info = self.data.maps.get(map) if isinstance(self.data, GameData) else None
        row = self.tables.maps.get(map)
        return (info.name if info else "") or (row.name if row else "")

    def map_name(self, map: int) -> str:
        name = self.map_title(map)
        return f"map {map} ({name})" if name else f"map {map}"

    def place(self, at: Position) -> str:
        return f"({at.x:.2f}, {at.y:.2f}, {at.z:.2f}) on {self.map_name(at.map)}"
