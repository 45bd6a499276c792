"""Rules about one quest: its giver, its taker and its objectives.

The server's code can summon or give anything. So what the tables merely do not provide is a
warning, until a change takes it from a quest that had it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wowprobe.config.lint import Rule
from wowprobe.linting.content.quest_world import Absence, QuestWorld
from wowprobe.linting.findings import Finding, Severity, about
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quest_links import Tie
from wowprobe.serverdb.quests import Quest

_MOST_NAMED = 3
_REMEDIES = {
    "no-such-entry": "Correct the id, or add its row.",
    "cannot-carry": "Lower the count, or raise the item's limit.",
    "never-drops": "Correct that row.",
    "no-source": "Give it a source.",
    "not-spawned": "Add a spawn or a summon.",
}


def no_giver(world: QuestWorld) -> Iterator[Finding]:
    """A quest with neither a giver nor a taker is out of use, as hundreds of stock rows are."""
    for id, quest in sorted(world.quests.items()):
        if id in world.offered or world.is_off(quest) or world.links.by_id[id].is_automatic:
            continue
        if ties := world.links.starts.get(id):
            if not any(world.absence(tie, quest.givers) == "other patch" for tie in ties):
                yield _unmet(world, "no-giver", quest, ties, quest.givers)
        elif world.has_taker(quest) and not world.is_elsewhere(id):
            taker = world.objectives.name(world.links.ends[id][0].ref)
            text = f"Nothing gives {quest}, though {taker} takes it. Add a giver, or disable it."
            found = about("quests", [id], "no-giver", "warning", quest.origin, text)
            yield _unless(world.objectives.doubt(quest), found)


def no_taker(world: QuestWorld) -> Iterator[Finding]:
    for id, quest in world.offered.items():
        if world.has_taker(quest):
            continue
        if ties := world.links.ends.get(id):
            yield _unmet(world, "no-taker", quest, ties, quest.takers)
            continue
        text = f"Nothing takes {quest}, so a player who gets it cannot hand it in. Add a taker."
        # Only the code can reward a quest with no taker, and a spell or a table cannot.
        starts = (world.objectives.target(tie.ref) for tie in world.links.starts.get(id, ()))
        coded = next((each for each in starts if each and each.code), None)
        doubt = coded and f"The C++ script `{coded.code}` of {coded} may reward it."
        severity: Severity = "warning" if doubt or id in world.links.given_otherwise else "error"
        yield about("quests", [id], "no-taker", severity, quest.origin, f"{text} {doubt or ''}")


def _unmet(
    world: QuestWorld, rule: Rule, quest: Quest, ties: Sequence[Tie], flagged: Sequence[Giver]
) -> Finding:
    absences = [world.absence(tie, flagged) for tie in ties]
    clauses = [_clause(world, tie, why) for tie, why in zip(ties, absences, strict=True)]
    more = f"; and {len(ties) - _MOST_NAMED} more" if ties[_MOST_NAMED:] else ""
    verb = "get" if rule == "no-giver" else "hand in"
    text = f"Nobody can {verb} {quest}: {'; '.join(clauses[:_MOST_NAMED])}{more}."
    if set(absences) == {"missing"}:
        return about("quests", [quest.id], rule, "error", ties[0].origin, f"{text} Correct the id.")
    text += " Mend that, or disable the quest."
    targets = filter(None, (world.objectives.target(tie.ref) for tie in ties))
    found = about("quests", [quest.id], rule, "warning", ties[0].origin, text)
    return _unless(world.objectives.doubt(quest, *targets), found)


def _clause(world: QuestWorld, tie: Tie, why: Absence | None) -> str:
    name, kind = world.objectives.name(tie.ref), tie.ref.kind
    if why == "missing":
        return f"{name} does not exist"
    if why == "other patch":
        return f"{name} is not in the world in this patch"
    if why == "unflagged":
        return f"{name} lacks the {'flag' if kind == 'creature' else 'type'} of a quest giver"
    if kind == "item":
        return f"nothing that is in the world drops, sells or gives {name}"
    return f"{name} has no spawn, and no script or spell of the tables summons it"


def objectives(world: QuestWorld) -> Iterator[Finding]:
    for id, quest in world.offered.items():
        for objective, lack in world.lacks(quest):
            is_void = lack.code in ("no-such-entry", "cannot-carry")
            is_of_patch = objective.ref in world.links.of_other_patches
            is_sure = (is_void or lack.code == "never-drops") and not (lack.doubt or is_of_patch)
            remedy = "It belongs to another patch." if is_of_patch else _REMEDIES[lack.code]
            rule: Rule = "impossible-objective" if is_void else "no-source"
            severity: Severity = "error" if is_sure else "warning"
            text = f"{lack.text} {remedy}"
            found = about("quests", [id], rule, severity, lack.origin, text, objective.ref)
            yield _unless(lack.doubt, found)


def _unless(doubt: str | None, finding: Finding) -> Finding:
    if doubt:
        return replace(finding, message=f"{finding.message} {doubt}")
    return replace(finding, is_error_if_lost=True)
