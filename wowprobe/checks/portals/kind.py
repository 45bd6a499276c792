"""Portals as a kind of sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wowprobe.causes import CauseCode
from wowprobe.checks.portals import change
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.checks.portals.battles import Battles
from wowprobe.checks.portals.cases import CASES, LET_IN
from wowprobe.checks.portals.causes import EFFECT
from wowprobe.checks.portals.judge import unprepared
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import ENTER, Probe
from wowprobe.checks.portals.names import name_of
from wowprobe.checks.portals.plan import plan
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.checks.portals.runner import run_probe
from wowprobe.checks.portals.tester import Tester
from wowprobe.config.suite import SuiteEntry, load_suite
from wowprobe.cores import Core
from wowprobe.files import StrPath
from wowprobe.position import Position
from wowprobe.sweeping.kind import Again, Choice, Kind
from wowprobe.sweeping.model import Cause, Result, Status
from wowprobe.sweeping.worker import Worker


class Portals(Kind[Probe]):
    name, noun, cases, baselines = "portals", "trigger", CASES, PortalBaselines

    def __init__(self, known: Knowledge) -> None:
        super().__init__(known.build, known.core, {"data": known.data})
        self._known, self._explain, self._server_wide = known, False, False
        self._before: Knowledge | None = None
        self._battles = Battles()

    def read_suite(self, path: StrPath) -> list[SuiteEntry]:
        return load_suite(path)

    def plan(self, choice: Choice) -> list[Probe]:
        self._explain, self._server_wide = choice.explain, choice.server_wide
        probes = plan(self._known, choice)
        if isinstance(choice.before, Portals):
            self._before = choice.before._known
            probes = change.telling_apart(probes, self._before, self._known)
        return self.narrowed(probes, choice.cases)

    def rows(self) -> Mapping[int, object]:
        return change.rows_behind(self._known)

    def title(self, id: int) -> str:
        return name_of(id, self._known)

    def position(self, id: int) -> Position | None:
        volume = self._known.triggers.get(id)
        return volume.center if volume else None

    def use_core(self, core: Core) -> None:
        super().use_core(core)
        self._known = replace(self._known, core=core)

    def without_server(self, check: Probe) -> Result[Probe] | None:
        if (volume := self._known.triggers.get(check.trigger)) is not None:
            result = super().without_server(check)
            if result and self._known.kind(volume.map) == "battleground":
                result.by_chance = not self._server_wide
            return result
        text = (
            f"AreaTrigger.dbc has no trigger {check.trigger}, so no client can send it. Add it to"
            " the players' DBC, or give the row an id that they have."
        )
        return self.untried(
            check, "failed" if check.case == ENTER else "skipped", "no-volume", text
        )

    def is_blocked(self, check: Probe, first: Result[Probe]) -> bool:
        """A gate cannot be judged on a portal that does not work without it."""
        was_sent = (
            isinstance(first, ProbeResult) and first.observation and first.observation.sent_at
        )
        return not (first.is_pass or check.is_by_hand or (check.setup.quests and was_sent))

    def untried(self, check: Probe, status: Status, code: CauseCode, message: str) -> ProbeResult:
        return unprepared(check, status, code, message)

    async def run(
        self, check: Probe, crew: Sequence[Worker], earlier: Mapping[str, Result[Probe]]
    ) -> ProbeResult | Again:
        tester, *mates = (worker.kept(self._tester) for worker in crew)
        async with self._battles.reaching(_surer(check, earlier), tester) as probe:
            result = await run_probe(tester, mates, probe, explain=self._explain)
        if self._before is not None:
            change.blame_old_tables(result, replace(self._before, core=self.core), self._known)
        if not result.met_limit:
            return result
        text = (
            "Every account has entered as many instances as the server allows in an hour."
            f" Give more --bots, or {self.core.portals.limit_advice}."
        )
        causes = (Cause("instance-limit", EFFECT, text),)
        skipped = replace(result, status="skipped", message=text, causes=causes, stages=())
        return Again(replace(skipped, changes=(), by_chance=True))

    def _tester(self, worker: Worker) -> Tester:
        return Tester(worker, self._known)


def _surer(probe: Probe, earlier: Mapping[str, Result[Probe]]) -> Probe:
    """A gate that we cannot work out is open, if it has let a like character through."""
    passed = [earlier[case].check for case in LET_IN if case in earlier and earlier[case].is_pass]
    met = {doubt for other in passed for e in other.expectations for doubt in e.doubts}
    expectations = tuple(
        replace(e, doubts=tuple(doubt for doubt in e.doubts if doubt not in met))
        for e in probe.expectations
    )
    return replace(probe, expectations=expectations)
