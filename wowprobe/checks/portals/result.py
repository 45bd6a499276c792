"""A probe's result, and the JSON that `wowprobe probe` gives of a run."""

from dataclasses import dataclass, field
from typing import Any

from wowprobe.checks.portals.model import Observation, Probe
from wowprobe.checks.portals.sketch import sketches
from wowprobe.client.events import jsonable
from wowprobe.config.suite import Outcome
from wowprobe.navigation import NavMesh
from wowprobe.position import Position
from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.pictures import Picture
from wowprobe.triggers.volume import AreaTrigger


@dataclass
class ProbeResult(Result[Probe]):
    observation: Observation | None = None
    volumes: tuple[AreaTrigger, ...] = ()
    """The probed volume first, then its neighbours."""
    mesh: NavMesh | None = field(default=None, repr=False, compare=False)

    @property
    def probe(self) -> Probe:
        return self.check

    @property
    def trigger(self) -> int:
        return self.check.id

    @property
    def outcome(self) -> Outcome | None:
        return self.observation.outcome if self.observation else None

    @property
    def landed(self) -> Position | None:
        return self.observation.landed if self.observation else None

    @property
    def met_limit(self) -> bool:
        """Whether the limit of instances an hour stopped it, which says nothing of the portal."""
        return self.observation is not None and self.observation.refusal == "instance-limit"

    @property
    def is_discovery(self) -> bool:
        return not self.check.expectations

    def pictures(self) -> list[Picture]:
        seen = self.observation
        return sketches(self.check, seen, self.volumes, self.mesh) if seen and self.volumes else []

    def as_check(self) -> dict[str, Any]:
        chain = [hop.trigger for hop in self.observation.hops] if self.observation else []
        more = {"outcome": self.outcome, "landed": jsonable(self.landed), "chain": chain}
        return super().as_check() | more

    def to_json(self) -> dict[str, Any]:
        """An item of `probes`."""
        return _by_trigger(self.as_check())


def probe_json(report: Report) -> dict[str, Any]:
    document = report.to_json()
    document["changes"] = list(map(_by_trigger, document["changes"]))
    document["probes"] = list(map(_by_trigger, document.pop("checks")))
    return document


def _by_trigger(item: dict[str, Any]) -> dict[str, Any]:
    return {"trigger": item["id"]} | {k: v for k, v in item.items() if k not in ("kind", "id")}
