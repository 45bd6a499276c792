"""Runs the rules of content that the tables are complete enough for."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from wowprobe.config.lint import Subject
from wowprobe.linting.changes import Change
from wowprobe.linting.content import chains, npc_rules, quest_rules
from wowprobe.linting.content.changes import list_changes
from wowprobe.linting.content.quest_world import QuestWorld
from wowprobe.linting.content.tables import Content
from wowprobe.linting.findings import Finding, Review, without
from wowprobe.serverdb.quest_givers import ENDS, STARTS
from wowprobe.serverdb.quest_links import OWNERS

_SOURCES = ("gameobject_loot_template", "npc_vendor")


def review(
    subjects: Collection[Subject], after: Content, before: Content | None, *, by_line: bool
) -> Review:
    """With the content from `before` a change, `findings` are only those that it brings."""
    now = _Pass(subjects, after)
    result = Review(now.findings, now.findings, notes=now.notes, counts=now.counts)
    if before is None:
        return result
    old = _Pass(subjects, before).findings
    result.changes = list(list_changes(before, after, by_line=by_line))
    lines = {(each.kind, each.ids[0]): each for each in result.changes if each.origin.line}
    result.findings = [_brought(each, before, lines) for each in without(now.findings, old)]
    # A quest that loses its giver hides its other faults, and a table that is gone hides all.
    worse = {(each.kind, each.ids[0]) for each in result.findings}
    if before.given <= after.given:
        result.mended = [f for f in without(old, now.findings) if (f.kind, f.ids[0]) not in worse]
    return result


def _brought(
    finding: Finding, before: Content, lines: dict[tuple[Subject, int], Change]
) -> Finding:
    """At a line of the change, if one is known to bear on it."""
    changes = [lines[key] for id in finding.ids if (key := (finding.kind, id)) in lines]
    is_at_change = any(finding.origin.file == each.origin.file for each in changes)
    if changes and not is_at_change and finding.kind != "taxis":  # those are of nodes
        finding = replace(finding, origin=changes[0].origin)
    if finding.is_error_if_lost and before.quests and finding.ids[0] in before.quests.offered:
        return replace(finding, severity="error")
    return finding


@dataclass
class _Pass:
    subjects: Collection[Subject]
    content: Content
    notes: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.findings = list(self._findings())

    def _findings(self) -> Iterator[Finding]:
        content = self.content
        if content.quests:
            yield from self._of_quests(content.quests)
        if content.vendors and self._has("Vendors", ["npc_vendor npc_vendor_template"]):
            self.counts["vendors"] = len(content.vendors)
            yield from npc_rules.no_wares(content, content.vendors)
            yield from npc_rules.dropped_wares(content, content.vendors)
        trainers, lessons = content.trainers, ["npc_trainer npc_trainer_template trainer_spell"]
        if trainers and trainers.by_entry and self._has("Trainers", lessons):
            self.counts["trainers"] = len(trainers.by_entry)
            yield from npc_rules.no_lessons(content, trainers)
            yield from npc_rules.empty_lessons(content, trainers)
            if content.other_spells is None:
                self.notes.append(
                    "Lessons were not checked: that needs `spell_template`, or with build 12340"
                    " Spell.dbc in --data."
                )
        if content.taxis and content.taxis.masters:
            self.counts["taxis"] = len(content.taxis.masters)
            yield from npc_rules.unreached_nodes(content, content.taxis)
        elif content.taxis is None and content.has_flight_masters:
            self.notes.append("Taxis were not checked: --data lacks TaxiPath.dbc or TaxiNodes.dbc.")

    def _of_quests(self, world: QuestWorld) -> Iterator[Finding]:
        relations = {
            (owner, ends): " ".join(f"{owner}_{end}" for end in ends)
            for owner in OWNERS
            for ends in (STARTS, ENDS)
        }
        filled = [relations["creature", STARTS], relations["creature", ENDS]]
        given = [*relations.values(), "gameobject", "gameobject_template", "item_template"]
        if not self._has("Quests", filled, given):
            return
        self.counts["quests"] = len(world.quests)
        yield from quest_rules.no_giver(world)
        yield from quest_rules.no_taker(world)
        yield from chains.dangling_links(world)
        yield from chains.blocked(world)
        yield from chains.circles(world)
        if self._has("Objectives", ["item_template", "creature_loot_template"], _SOURCES):
            yield from quest_rules.objectives(world)

    def _has(self, what: str, filled: Collection[str], given: Collection[str] = ()) -> bool:
        """Each of the two lists has groups of names, of which a core has one or more."""
        for groups, present in ((filled, self.content.filled), (given, self.content.given)):
            for names in map(str.split, groups):
                if present.isdisjoint(names):
                    table = " or ".join(f"`{name}`" for name in names)
                    self.notes.append(f"{what} were not checked: no rows of {table} were given.")
                    return False
        return True
