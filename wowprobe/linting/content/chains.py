"""Rules about the order of quests."""

from collections.abc import Iterator
from typing import NamedTuple

from wowprobe.linting.content.quest_world import Choice, QuestWorld
from wowprobe.linting.findings import Finding, Severity, about
from wowprobe.serverdb.quests import Quest

_MOST_NAMED = 8


class _Block(NamedTuple):
    """Why an earlier quest does not open a later one."""

    quest: Quest
    why: str
    is_sure: bool


def dangling_links(world: QuestWorld) -> Iterator[Finding]:
    shut = "nobody can take it" if world.rules.previous_has_no_substitute else None
    for id, quest in world.offered.items():
        links = world.links.by_id[id]
        for role, other, effect in (
            ("previous quest", links.previous, shut or "the server ignores that"),
            ("next quest", links.next, "it opens nothing"),
            ("next quest in its chain", links.offered_next, "nothing is offered after it"),
            ("breadcrumb's goal", links.breadcrumb_for, "the server ignores that"),
        ):
            if other and abs(other) not in world.quests and not world.is_elsewhere(abs(other)):
                text = (
                    f"{quest} has {abs(other)} as its {role}. There is no such quest, so {effect}."
                    " Correct the id, or clear it."
                )
                ids = [id, abs(other)]
                yield about("quests", ids, "broken-chain", "error", links.origin, text, role)


def blocked(world: QuestWorld) -> Iterator[Finding]:
    """An earlier quest that has a finding of its own is not reported again here."""
    for id, quest in world.offered.items():
        for choices in world.earlier[id]:
            found = [_block(world, quest, choice) for choice in choices]
            if not all(found):
                continue
            blocks = list(dict.fromkeys(f"{b.quest}, which {b.why}" for b in found if b))
            text = (
                f"Nobody can take {quest}: it comes after {', or '.join(blocks[:_MOST_NAMED])}."
                " Mend the chain, or disable the quest."
            )
            severity: Severity = "error" if all(b.is_sure for b in found if b) else "warning"
            ids = [id, *(b.quest.id for b in found if b)]
            yield about("quests", ids, "broken-chain", severity, world.links.by_id[id].origin, text)
            break


def _block(world: QuestWorld, later: Quest, choice: Choice) -> _Block | None:
    links = world.links
    for quest in (world.quests[abs(id)] for id in choice):
        if links.by_id[quest.id].is_automatic or quest is later:
            continue
        for noun, ours, theirs in (
            ("races", later.needs.races, quest.needs.races),
            ("classes", later.needs.classes, quest.needs.classes),
        ):
            if ours and theirs and not ours & theirs:
                # A script that adds a quest does not ask who may have it.
                return _Block(quest, f"is for other {noun}", quest.id in links.starts)
        if quest.group == later.group > 0:
            return _Block(quest, f"shuts it out by their exclusive group {quest.group}", False)
        if world.is_off(quest):
            return _Block(quest, "is disabled", False)
        has_rows = quest.id in links.starts or quest.id in links.given_otherwise
        if not (has_rows or world.has_taker(quest) or world.is_elsewhere(quest.id)):
            return _Block(quest, "has no giver and no taker", False)
    return None


def circles(world: QuestWorld) -> Iterator[Finding]:
    reached, seen = world.reached(lambda quest: True), set[int]()
    for id in sorted(world.quests.keys() - reached):
        # Each of these waits for another of them, so a walk from any ends in a circle.
        path: list[int] = []
        while id not in seen:
            seen.add(id)
            path.append(id)
            id = _awaited(world, id, reached)
        circle = path[path.index(id) :] if id in path else []
        if any(each in world.offered for each in circle):
            first = circle.index(min(circle))
            yield _circle(world, circle[first:] + circle[:first])


def _awaited(world: QuestWorld, id: int, reached: set[int]) -> int:
    for choices in world.earlier[id]:
        open_ = [[abs(each) for each in choice if abs(each) not in reached] for choice in choices]
        if all(open_):
            return open_[0][0]
    raise AssertionError(f"quest {id} waits for nothing")


def _circle(world: QuestWorld, ids: list[int]) -> Finding:
    first, *rest = (str(world.quests[id]) for id in ids)
    if rest[_MOST_NAMED:]:
        rest[_MOST_NAMED:] = [f"{len(rest) - _MOST_NAMED} more, the last of them"]
    chain = ", which comes after ".join([*rest, first]) if rest else "itself"
    text = f"{first} comes after {chain}, so nobody can take {'them' if rest else 'it'}."
    if groups := sorted({world.quests[id].group for id in ids if world.quests[id].group < 0}):
        text += f" What comes after one quest of exclusive group {groups[0]} needs all of them."
    origin = world.links.by_id[ids[0]].origin
    text += " Clear one of the links."
    return about("quests", ids, "circular-chain", "error", origin, text, frozenset(ids))
