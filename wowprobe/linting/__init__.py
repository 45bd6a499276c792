"""Finds broken portals and content in a server's tables, with no server running."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from wowprobe.config.lint import MESH_RULES, Allowance, subject_of
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.linting import gates, instances, landings, losses, routes, rows, volumes
from wowprobe.linting.changes import Change, list_changes
from wowprobe.linting.findings import Finding, Review, without
from wowprobe.linting.world import World
from wowprobe.serverdb.model import ServerTables

if TYPE_CHECKING:
    from wowprobe.linting.floors import Floors

__all__ = ["Change", "Finding", "LintReport", "World", "lint"]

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
    volumes.dbc_order,
    rows.unknown_patch,
    gates.broken_gate,
    gates.missing_explore_quest,
    gates.never_met,
    gates.always_met,
    gates.wrong_team,
    gates.wrong_battleground_team,
    gates.level_above_cap,
    gates.level_message,
    instances.no_instance_row,
    instances.uneven_entrances,
    instances.stricter_entrance,
    instances.gated_exit,
    instances.far_ghost_entrance,
    landings.off_the_world,
    landings.in_the_void,
    landings.under_terrain,
    landings.far_exit,
)
_LOSSES = (
    losses.lost_table,
    losses.lost_entrance,
    losses.lost_exit,
    losses.lost_ghost_entrance,
    losses.lost_gate,
    losses.lost_inn,
    losses.lost_quest,
    losses.lost_battleground,
)
_NOUNS = {"quests": "quest", "vendors": "vendor", "trainers": "trainer", "taxis": "flight master"}


@dataclass
class LintReport:
    tables: ServerTables = field(repr=False)
    core: str
    findings: list[Finding] = field(default_factory=list)
    """Errors first. Those that are allowed are not among them."""
    allowed: list[tuple[Finding, Allowance]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked, and allowances that matched nothing."""
    changes: list[Change] | None = None
    """What behaves differently after the change. None if there was no change to judge."""
    mended: list[Finding] = field(default_factory=list)
    """The findings from before the change that are gone after it."""
    content: dict[str, int] = field(default_factory=dict)
    """By kind, how many quests, vendors, trainers and flight masters were checked."""
    warnings: list[str] = field(default_factory=list)
    """Of the SQL that was read, such as a file that the server would not apply."""

    def exit_code(self, *, strict: bool = False) -> int:
        """1 if there is an error; if `strict`, also for a warning."""
        return int(any(strict or finding.severity == "error" for finding in self.findings))

    @property
    def passed(self) -> bool:
        return self.exit_code() == 0

    def summary(self) -> str:
        tables = self.tables
        errors = sum(finding.severity == "error" for finding in self.findings)
        counts = f"{_count(errors, 'error')}, {_count(len(self.findings) - errors, 'warning')}"
        if self.allowed:
            counts += f", {len(self.allowed)} allowed"
        if self.changes is not None:
            counts = f"The change brings {counts}, and {_count(len(self.changes), 'difference')}"
            counts += " for players"
        patch = "" if tables.patch is None else f" at patch {tables.patch}"
        sizes = (len(tables.teleports), len(tables.inns), len(tables.quests))
        read = dict(zip(("teleport", "inn", "explore quest"), sizes, strict=True))
        read |= {_NOUNS[kind]: number for kind, number in self.content.items()}
        listed = ", ".join(_count(number, noun) for noun, number in read.items())
        return f"{counts}. Read {self.core}{patch}: {listed}."

    def to_json(self) -> dict[str, Any]:
        document = {
            "core": self.core,
            "teleports": len(self.tables.teleports),
            "findings": [finding.to_json() for finding in self.findings],
            "allowed": [found.to_json() | {"reason": why.reason} for found, why in self.allowed],
            "notes": self.notes,
        }
        if self.warnings:
            document["warnings"] = self.warnings
        if self.content:
            document["content"] = self.content
        if self.changes is not None:
            document["changes"] = [change.to_json() for change in self.changes]
            document["mended"] = [finding.to_json() for finding in self.mended]
        return document


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def lint(
    data: GameData | None,
    tables: ServerTables,
    allow: Sequence[Allowance] = (),
    *,
    before: ServerTables | None = None,
    content: Review | None = None,
    floors: "Floors | None" = None,
) -> LintReport:
    """With the tables from `before` a change, only the findings that the change brings.

    Without `data`, the portals are left out.
    """
    portals = _of_portals(data, tables, before, floors) if data else Review()
    content = content or Review()
    report = LintReport(tables, get_core(tables.core, tables.build).name, content=content.counts)
    if portals.changes is not None or content.changes is not None:
        report.changes = [*(portals.changes or ()), *(content.changes or ())]
    report.mended, report.notes = portals.mended + content.mended, portals.notes + content.notes
    for finding in sorted(portals.findings + content.findings, key=lambda each: each.severity):
        if allowance := next(filter(finding.matches, allow), None):
            report.allowed.append((finding, allowance))
        else:
            report.findings.append(finding)
    checked = {*content.counts, *(["portals"] if data else [])}
    unchecked = () if floors and before is None else MESH_RULES
    report.notes += [
        f"The config allows {allowance}, but there is no such finding."
        for allowance in allow
        if subject_of(allowance.rule) in checked
        and allowance.rule not in unchecked
        and not allowance.rule.startswith("lost-")
        and not any(each.matches(allowance) for each in portals.standing + content.standing)
    ]
    return report


def _of_portals(
    data: GameData, tables: ServerTables, before: ServerTables | None, floors: "Floors | None"
) -> Review:
    world, earlier = World(data, tables), None if before is None else World(data, before)
    were_on_mesh, on_mesh = floors.findings(earlier, world) if floors else ([], [])
    standing = _findings(world) + on_mesh
    review = Review(standing, standing)
    if earlier is not None:
        old = _findings(earlier) + were_on_mesh
        review.findings = _brought(earlier, world, without(standing, old))
        review.changes = list_changes(earlier, world)
        if earlier.tables.details <= tables.details:
            review.mended = without(old, standing)
    review.notes += world.notes
    if before is not None:
        review.notes += _unread(before, tables)
    if not data.maps:
        review.notes.append(
            f"There is no Map.dbc with {data.path}, so maps are known only from the server's "
            "tables: unknown-map, map-type-drift and no-exit may miss faults."
        )
    if not world.teleports:
        review.notes.append("The tables have no teleport in force.")
    return review


def _findings(world: World) -> list[Finding]:
    return [finding for check in _CHECKS for finding in check(world)]


def _brought(before: World, after: World, new: list[Finding]) -> list[Finding]:
    """With the losses, and each at the line that the change wrote, if there is one."""
    lost = [finding for check in _LOSSES for finding in check(before, after)]
    return [
        replace(finding, origin=before.first_unknown([finding.origin, *finding.related]))
        for finding in (*new, *lost)
    ]


def _unread(before: ServerTables, after: ServerTables) -> list[str]:
    return [
        f"After the change, `{subject}_template` is empty or could not be followed, so no "
        f"{subject} is checked."
        for subject in ("item", "quest")
        if before.names(subject) and not after.names(subject)
    ]
