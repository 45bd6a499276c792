"""Finds broken portals in a server's tables, with no server running."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wowprobe.config.lint import Allowance
from wowprobe.dbc import GameData
from wowprobe.probe.lint import routes, rows, volumes
from wowprobe.probe.lint.findings import Finding
from wowprobe.probe.lint.world import World
from wowprobe.serverdb import ServerTables

__all__ = ["Finding", "Report", "World", "lint"]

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
class Report:
    findings: list[Finding] = field(default_factory=list)
    """Errors first. Those that are allowed are not among them."""
    allowed: list[tuple[Finding, Allowance]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked, and allowances that matched nothing."""


def lint(data: GameData, tables: ServerTables, allow: Sequence[Allowance] = ()) -> Report:
    world, report = World(data, tables), Report()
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
