"""What a baseline keeps of a probe: its set-up too, so that it can be tried with no tables."""

from dataclasses import asdict, dataclass
from typing import Any

from wowprobe.checks.portals.model import Expectation, Probe, Setup
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.config.suite import Outcome, Place
from wowprobe.sweeping.baseline import Baselines
from wowprobe.sweeping.model import Key, Result

AS_BEFORE = "-as-before"
"""Ends the case of a stored probe that the tables now set up otherwise."""


@dataclass(frozen=True)
class Entry:
    trigger: int
    case: str
    outcome: Outcome
    landed: Place | None = None
    text: str | None = None
    setup: Setup = Setup()  # noqa: RUF009 (frozen)

    @property
    def key(self) -> Key:
        return (self.trigger, self.case)

    @property
    def probe(self) -> Probe:
        landing = self.landed.position if self.landed else None
        expected = Expectation("baseline", (self.outcome,), landing, message=self.text)
        return Probe(self.trigger, self.case, self.setup, (expected,))


class PortalBaselines(Baselines[Entry]):
    items, entry_type = "probes", Entry

    def head(self) -> dict[str, Any]:
        return {key: value for key, value in super().head().items() if key != "kind"}

    def entry(self, result: Result[Any]) -> Entry | None:
        assert isinstance(result, ProbeResult)
        if (seen := result.observation) is None or result.met_limit:
            return None
        at = seen.landed
        landed = Place(at.map, *(round(value, 2) for value in at.point)) if at else None
        return Entry(result.id, result.case, seen.outcome, landed, seen.text, result.check.setup)

    def line(self, entry: Entry) -> dict[str, Any]:
        usual, values = asdict(Setup()), asdict(entry)
        values["setup"] = {key: v for key, v in values["setup"].items() if v != usual[key]}
        return {key: value for key, value in values.items() if value not in (None, {})}

    def is_planned(self, result: Result[Any]) -> bool:
        return not result.case.endswith(AS_BEFORE)

    def review(self, result: Result[Any], stored: Entry) -> None:
        """An entry is one of its probe's expectations, and is judged with the others."""

    def addition(self, result: Result[Any]) -> str:
        assert isinstance(result, ProbeResult)
        return f"New since the baseline: {result.outcome}."
