"""Finds broken portals in a server's tables, with no server running."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wowprobe.config.lint import Allowance
from wowprobe.dbc import GameData
from wowprobe.linting import routes, rows, volumes
from wowprobe.linting.findings import Finding
from wowprobe.linting.world import World
from wowprobe.serverdb import ServerTables

__all__ = ["Finding", "LintReport", "World", "lint"]

_CHECKS = (
    rows.no_volume,
    rows.unknown_map,
    routes.landings,
    volumes.volume_drift,
    rows.map_type_drift,
    volumes.zero_size,
    rows.dead_teleport,
    volumes.shadowed,
    routes.no_exit,
)


@dataclass
class LintReport:
    tables: ServerTables = field(repr=False)
    core: str
    findings: list[Finding] = field(default_factory=list)
    """Errors first. Those that are allowed are not among them."""
    allowed: list[tuple[Finding, Allowance]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked, and allowances that matched nothing."""

    def exit_code(self, *, strict: bool = False) -> int:
        """1 if there is an error; if `strict`, also for a warning."""
        return int(any(strict or finding.severity == "error" for finding in self.findings))

    @property
    def passed(self) -> bool:
        return self.exit_code() == 0

    def to_json(self) -> dict[str, Any]:
        return {
            "core": self.core,
            "teleports": len(self.tables.teleports),
            "findings": [finding.to_json() for finding in self.findings],
            "allowed": [found.to_json() | {"reason": why.reason} for found, why in self.allowed],
            "notes": self.notes,
        }


def lint(data: GameData, tables: ServerTables, allow: Sequence[Allowance] = ()) -> LintReport:
    world = World(data, tables)
    report = LintReport(tables, world.core.name)
    findings = [finding for check in _CHECKS for finding in check(world)]
    for finding in sorted(findings, key=lambda finding: finding.severity):
        if allowance := next(filter(finding.matches, allow), None):
            report.allowed.append((finding, allowance))
        else:
            report.findings.append(finding)
    if not data.maps:
        report.notes.append(
            f"There is no Map.dbc with {data.path}, so maps are known only from the server's "
            "tables: unknown-map, map-type-drift and no-exit may miss faults."
        )
    if not world.teleports:
        report.notes.append("The tables have no teleport in force.")
    report.notes += [
        f"The config allows {allowance}, but there is no such finding."
        for allowance in allow
        if not any(finding.matches(allowance) for finding in findings)
    ]
    return report
