"""Spawns as a kind of sweep. Its subjects are the rows of `creature` and of `gameobject`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.spawns.judge import Inquiry, Verdict
from wowprobe.checks.spawns.lookouts import District, lookouts
from wowprobe.checks.spawns.scout import Scout
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.serverdb.spawns import SpawnRow
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import Worker

OBJECTS = 100_000_000
"""Added to an object's guid, which may be a creature's too. A guid has 24 bits."""


@dataclass(frozen=True)
class SpawnCheck(Check):
    district: District | None = None
    lookout: Position | None = None

    @property
    def job(self) -> Hashable:
        return self.district

    @property
    def place(self) -> Position | None:
        return self.lookout


class SpawnKind(Kind[SpawnCheck]):
    name, noun, cases = "spawns", "spawn", ("place",)

    def __init__(self, inputs: Inputs, rows: Iterable[SpawnRow]) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._rows = {row.guid + OBJECTS * (row.table == "gameobject"): row for row in rows}
        maps = inputs.data.maps.values() if isinstance(inputs.data, GameData) else ()
        self._battlegrounds = {map.id for map in maps if map.kind in ("battleground", "arena")}
        self._removed: dict[int, SpawnRow] = {}
        self._closely = False

    def plan(self, choice: Choice) -> list[SpawnCheck]:
        stored, case = {entry.id for entry in choice.baseline}, self.cases[0]
        if not (chosen := set(choice.ids) or self._rows.keys() | stored):
            raise InputError("The tables have no row in `creature` or `gameobject`.")
        gone = chosen - self._rows.keys()
        before = choice.before._rows if isinstance(choice.before, SpawnKind) else {}
        self._removed = {id: before[id] for id in gone if id in before}
        if unknown := sorted(gone - stored - before.keys()):
            raise InputError(
                f"The tables have no spawn {unknown[0]}. Give a creature's guid, or an object's"
                f" plus {OBJECTS}."
            )
        self._closely = bool(choice.ids)
        checks, places = [], {}
        for id in sorted(chosen):
            if why := self._why_not(id):
                checks.append(SpawnCheck(id, case, skip=why))
            elif place := self.position(id):
                places[id] = place
        for district, lookout, ids in lookouts(places):
            checks += (SpawnCheck(id, case, district, lookout) for id in ids)
        return self.narrowed(checks, choice.cases)

    def _why_not(self, id: int) -> str | None:
        if id in self._removed:
            return None
        if (row := self._rows.get(id)) is None:
            return "The tables no longer have that row."
        if row.is_out is None and row.position.map in self._battlegrounds:
            return row.may_be_out or "It is in a battleground, where no GM command leads."
        return row.is_out

    def rows(self) -> Mapping[int, object]:
        return self._rows

    def title(self, id: int) -> str:
        return row.template.name if (row := self._row(id)) else f"spawn {id}"

    def position(self, id: int) -> Position | None:
        return row.position if (row := self._row(id)) else None

    def _row(self, id: int) -> SpawnRow | None:
        return self._rows.get(id) or self._removed.get(id)

    async def run(
        self, check: SpawnCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[SpawnCheck]]
    ) -> Result[SpawnCheck]:
        scout, row = crew[0].kept(Scout), self._row(check.id)
        assert row is not None
        assert check.lookout is not None
        if check.id in self._removed:
            verdict, seen = await _if_removed(scout, row), None
        else:
            inquiry = Inquiry(scout, self.core.spawning, row, closely=self._closely)
            verdict = await inquiry.run(check.lookout)
            seen = {"its place": str(row.position), "its entries": list(row.entries)}
        if verdict.cause is None:
            return Result(check, "passed", verdict.text, seen=seen)
        causes = (Cause(verdict.cause, 1, verdict.text),)
        return Result(check, "failed", verdict.text, causes, origin=row.origin)


async def _if_removed(scout: Scout, row: SpawnRow) -> Verdict:
    if (await scout.ask(row)).is_known:
        text = f"The change deletes row {row}, but the server still has it."
        return Verdict(f"{text} {RELOAD}", "not-removed")
    return Verdict("The server no longer has the row that the change deletes.")
