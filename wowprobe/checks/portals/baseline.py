"""What a baseline keeps of a probe: its set-up too, so that it can be tried with no tables."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from wowprobe.checks.portals.model import Expectation, Probe, Setup
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.config.suite import Outcome, Place
from wowprobe.sweeping.baseline import Baselines, fail, is_sound
from wowprobe.sweeping.model import Change, Key, Result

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
    passed: bool | None = None
    """None in format 1."""
    listed: bool = False
    """Whether the tables called for it."""

    @property
    def key(self) -> Key:
        return (self.trigger, self.case)

    @property
    def probe(self) -> Probe:
        landing = self.landed.position if self.landed else None
        facing = self.landed.facing if self.landed else None
        expected = Expectation(
            "baseline", (self.outcome,), landing, message=self.text, facing=facing
        )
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
        figures = (*at.point, at.facing % math.tau) if at else ()
        landed = Place(at.map, *(round(value, 2) for value in figures)) if at else None
        probe = result.check
        return Entry(
            *(probe.trigger, probe.case, seen.outcome, landed, seen.text, probe.setup),
            passed=is_sound(result),
            listed=_is_listed(probe),
        )

    def line(self, entry: Entry) -> dict[str, Any]:
        usual, values = asdict(Setup()), asdict(entry)
        values["setup"] = {key: v for key, v in values["setup"].items() if v != usual[key]}
        values["landed"] = {k: v for k, v in (values["landed"] or {}).items() if v is not None}
        values["listed"] = entry.listed or None
        return {key: value for key, value in values.items() if value not in (None, {})}

    def is_planned(self, result: Result[Any]) -> bool:
        return not result.case.endswith(AS_BEFORE)

    def had_passed(self, result: Result[Any], stored: Entry) -> bool:
        assert isinstance(result, ProbeResult)
        if result.observation is not None and not _is_listed(result.check):
            return False  # it did as before; only the suite that made that a pass is not given
        if stored.passed is not None:
            return stored.passed
        # A walk that is stored in format 1 may have been skipped, but not for want of a set-up.
        return result.observation is None and stored.outcome not in ("silent", "not-entered")

    def compare(self, result: Result[Any], stored: Entry) -> None:
        """What an entry has seen is one of its probe's expectations, and is judged with those."""
        probe = result.check
        is_gone = stored.listed and self.has_tables and not (_is_listed(probe) or probe.is_by_hand)
        if is_gone and stored.passed and result.is_pass:
            text = (
                "The tables no longer call for this case, though the server still passes it. Put"
                " its row back, or save the baseline again."
            )
            result.changes = (Change(result.id, result.case, text),)
            fail(result, "case-gone", result.message, text)

    def addition(self, result: Result[Any]) -> str:
        return f"New since the baseline: {result.as_check()['outcome']}."


def _is_listed(probe: Probe) -> bool:
    return any(expected.source == "tables" for expected in probe.expectations)
