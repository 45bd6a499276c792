"""Which quests a change affects, and through what. Lint lists them, and a sweep tries them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from wowprobe.linting.content.quest_world import QuestWorld
from wowprobe.linting.content.words import listed, now_and_was, of_spawns
from wowprobe.serverdb.changes import differ, newly_written
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.quests import Quest
from wowprobe.serverdb.sources import Ref, Source

_DEEPEST = 8
"""Containers within containers."""


class Reason(NamedTuple):
    text: str
    origin: Origin | None = None
    """The line of the change that is behind it, where that is known."""


def affected(
    before: QuestWorld, after: QuestWorld, *, by_line: bool = True
) -> dict[int, list[Reason]]:
    """By quest, with clauses. `by_line` is as for `differ`."""
    return _Comparison(before, after, by_line).reasons()


class _Comparison:
    def __init__(self, before: QuestWorld, after: QuestWorld, by_line: bool) -> None:
        self.before, self.after, self.by_line = before, after, by_line
        self._targets: dict[Ref, Reason | None] = {}
        self._supplies: dict[Ref, list[Reason]] = {}

    def reasons(self) -> dict[int, list[Reason]]:
        old, new = self.before.quests, self.after.quests
        own = {id: list(self._own(old.get(id), new.get(id))) for id in sorted({*old, *new})}
        was_open = self.before.reached(self.before.can_finish)
        is_open = self.after.reached(self.after.can_finish)
        for_all = {id: [*reasons] for id, reasons in own.items()}
        for id in old.keys() & new.keys():
            for_all[id] += self._through_needs(new[id])
            earlier = sorted({*self.before.just_before(id), *self.after.just_before(id)})
            for each in filter(own.get, earlier):
                text = f"it comes after {new.get(each) or old[each]}, which changes"
                for_all[id].append(Reason(text, own[each][0].origin))
            if (id in was_open) != (id in is_open):
                now = "now" if id in is_open else "no longer"
                for_all[id].append(Reason(f"the quests before it can {now} be done"))
        return {id: reasons for id, reasons in for_all.items() if reasons}

    def _differ(self, old: object, new: object) -> bool:
        return differ(old, new, by_line=self.by_line)

    def _reason(self, text: str, old: object, new: object) -> Reason:
        return Reason(text, newly_written(old, new) if self.by_line else None)

    def _own(self, old: Quest | None, new: Quest | None) -> Iterator[Reason]:
        """By its rows, its givers and its takers."""
        if old is None or new is None:
            yield self._reason("it is new" if new else "it is removed", None, new and new.origin)
            return
        rows = [_rows(world, quest) for world, quest in ((self.before, old), (self.after, new))]
        if self._differ(*rows):
            clauses = list(now_and_was(_terms(self.before, old), _terms(self.after, new)))
            yield from (self._reason(text, *rows) for text in clauses or ["its row is edited"])
        for role, was, now, flagged in (
            ("giver", self.before.links.starts, self.after.links.starts, (old.givers, new.givers)),
            ("taker", self.before.links.ends, self.after.links.ends, (old.takers, new.takers)),
        ):
            ties = [dict(each.get(new.id, ())) for each in (was, now)]
            reasons = list(self._of_ends(role, *ties))
            if not reasons and self._differ(*flagged):
                reasons = [self._reason(f"its {role} is edited", *flagged)]
            yield from reasons

    def _of_ends(
        self, role: str, old: Mapping[Ref, Origin], new: Mapping[Ref, Origin]
    ) -> Iterator[Reason]:
        for ref in sorted({*old, *new}):
            if (ref in old) != (ref in new):
                text = f"{self._name(ref)} is {'now' if ref in new else 'no longer'} its {role}"
                yield self._reason(text, None, new.get(ref))
            elif reason := self._of_target(ref):
                yield Reason(f"its {role} {reason.text}", reason.origin)

    def _through_needs(self, quest: Quest) -> Iterator[Reason]:
        for tie in self.after.links.starts.get(quest.id, ()):
            if tie.ref.kind == "item":
                yield from self._of_supply(tie.ref)
        for objective in self.after.objectives.of(quest.id):
            if reason := self._of_target(objective.ref):
                yield Reason(f"its objective {reason.text}", reason.origin)
            yield from self._of_supply(objective.ref)
        rewards = (*quest.rewards.items, *quest.rewards.choices)
        for role, items in (("item", quest.provided), ("reward", rewards)):
            for reason in filter(None, (self._of_target(Ref("item", item)) for item in items)):
                yield Reason(f"its {role} {reason.text}", reason.origin)

    def _of_target(self, ref: Ref) -> Reason | None:
        """What happens to a creature, an object or an item itself."""
        if ref not in self._targets:
            old, new = self.before.objectives.target(ref), self.after.objectives.target(ref)
            arrivals = [world.objectives.arrivals(ref) for world in (self.before, self.after)]
            text = None
            if old is None or new is None:
                text = None if old is new else "is new" if new else "is removed"
            elif self._differ(old, new):
                text = of_spawns(old.spawns, new.spawns) or "is edited"
            elif self._differ(*arrivals):
                text = "has other summons" if arrivals[1] else "is no longer summoned"
            rows = [(old, arrivals[0]), (new, arrivals[1])]
            self._targets[ref] = self._reason(f"{self._name(ref)} {text}", *rows) if text else None
        return self._targets[ref]

    def _of_supply(self, ref: Ref, depth: int = 0) -> Iterator[Reason]:
        """What happens to the ways of getting it, and to those whom it comes from."""
        if ref not in self._supplies:
            self._supplies[ref] = []  # a container may, by some way round, hold itself
            self._supplies[ref] = list(dict.fromkeys(self._compare_sources(ref, depth)))
        yield from self._supplies[ref]

    def _compare_sources(self, ref: Ref, depth: int) -> Iterator[Reason]:
        old, new = (_by_way(world.objectives.sources(ref)) for world in (self.before, self.after))
        name = self._name(ref)
        for key in {**old, **new}:
            way, owner = key
            if owner == ref:
                continue
            source = f"{way} of {self._name(owner)}" if owner else way
            if (key in old) != (key in new):
                text = f"{name} {'now' if key in new else 'no longer'} comes from the {source}"
                yield self._reason(text, None, new.get(key))
            elif owner and (reason := self._of_target(owner)):
                yield Reason(f"{name} comes from a {owner.kind}, and {reason.text}", reason.origin)
            elif way != "quest item" and self._differ(old[key], new[key]):
                was, now = (f"{100 * max(s.chance for s in each[key]):.3g}%" for each in (old, new))
                how = "an edited row" if was == now else f"a chance of {now} (was {was})"
                yield self._reason(f"{name} has {how} in the {source}", old[key], new[key])
            elif owner and owner.kind == "item" and depth < _DEEPEST:
                yield from self._of_supply(owner, depth + 1)

    def _name(self, ref: Ref) -> str:
        if ref.kind == "quest":
            quest = self.after.quests.get(ref.entry) or self.before.quests[ref.entry]
            return f"quest {quest}"
        world = self.after if self.after.objectives.target(ref) else self.before
        return world.objectives.name(ref)


def _by_way(sources: list[Source]) -> dict[tuple[str, Ref | None], list[Source]]:
    found: dict[tuple[str, Ref | None], list[Source]] = {}
    for source in sources:
        found.setdefault((source.way, source.owner), []).append(source)
    return found


def _rows(world: QuestWorld, quest: Quest) -> tuple[object, ...]:
    own = replace(quest, givers=(), takers=())
    return own, world.links.by_id[quest.id], world.objectives.of(quest.id)


def _terms(world: QuestWorld, quest: Quest) -> dict[str, object]:
    """What a player would notice, by its name in a message."""

    def items(counts: Mapping[int, int]) -> str:
        return listed(f"{n} of {world.objectives.name(Ref('item', i))}" for i, n in counts.items())

    needs, rewards, name = quest.needs, quest.rewards, world.objectives.name
    return {
        "title": quest.title,
        "state": "disabled" if quest.is_disabled else "enabled",
        "level": quest.level,
        "least level": needs.level,
        "top level": needs.max_level or None,
        "race mask": needs.races or None,
        "class mask": needs.classes or None,
        "skill": needs.skill and f"{needs.skill[1]} in skill {needs.skill[0]}",
        "earlier quests": listed(str(world.quests[id]) for id in world.just_before(quest.id)),
        "exclusive group": quest.group or None,
        "objectives": listed(f"{o.count} of {name(o.ref)}" for o in world.objectives.of(quest.id)),
        "provided item": items(quest.provided),
        "reward items": items(rewards.items),
        "reward choices": items(rewards.choices),
        "copper": rewards.money,
        "XP": rewards.xp,
        "reputation": listed(f"{g.value} with faction {g.faction}" for g in rewards.reputation),
    }
