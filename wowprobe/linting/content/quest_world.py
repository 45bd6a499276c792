"""All that the tables say of quests, and which of them a player can begin and finish."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Literal

from wowprobe.cores import Core, get_core
from wowprobe.cores.traits import ContentRules
from wowprobe.dbc import GameData
from wowprobe.linting.content.spell_file import with_spells
from wowprobe.protocol.builds import Build
from wowprobe.serverdb.catalog import Dataset, merged
from wowprobe.serverdb.objectives import OBJECTIVES, Lack, Objective
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quest_links import QUEST_LINKS, Tie
from wowprobe.serverdb.quests import QUESTS, Quest
from wowprobe.serverdb.sources import Ref
from wowprobe.serverdb.sql.store import Store

Absence = Literal["missing", "unspawned", "unflagged", "other patch"]
Choice = tuple[int, ...]
"""Quests of which all are needed: handed in or, if negative, in the log."""

CATALOG = merged(each.catalog for each in (QUESTS, OBJECTIVES, QUEST_LINKS))


def rules_of(core: Core) -> ContentRules:
    """If the core is not known, those by which least is a fault."""
    return ContentRules() if core.is_guess else core.content


class QuestWorld:
    def __init__(self, store: Store, build: Build, patch: int, core: str | None) -> None:
        self.quests = QUESTS.read(store, build, patch, core).by_id
        self.objectives = OBJECTIVES.read(store, build, patch, core)
        self.links = QUEST_LINKS.read(store, build, patch, core)
        self.rules, self._top_level = rules_of(get_core(core, build)), build.max_level
        self._lacks: dict[int, list[tuple[Objective, Lack]]] = {}

    def is_off(self, quest: Quest) -> bool:
        """Whether it is kept from players on purpose."""
        is_disabled = quest.is_disabled and quest.id not in self.links.seasonal
        return is_disabled or quest.needs.level > self._top_level

    def absence(self, tie: Tie, flagged: Sequence[Giver]) -> Absence | None:
        """Why no player meets it. `flagged` are those of its quest that are quest givers."""
        ref, objectives = tie.ref, self.objectives
        target = objectives.target(ref)
        if target is None:
            is_there = False
        elif ref.kind == "item":
            is_there = any(map(objectives.can_yield, objectives.sources(ref)))
        else:
            is_there = bool(target.spawns or objectives.arrivals(ref))
        if target is None or not is_there:
            if ref in self.links.of_other_patches:
                return "other patch"
            return "unspawned" if target else "missing"
        has_flag = any(g.key == ref and (g.can_be_met or not target.spawns) for g in flagged)
        may_get_it = target.code or target.has_ai or objectives.is_aimed_at(target)
        return None if has_flag or may_get_it else "unflagged"

    def has_giver(self, quest: Quest) -> bool:
        ties = self.links.starts.get(quest.id, ())
        return quest.id in self.links.given_otherwise or self._any_met(ties, quest.givers)

    def has_taker(self, quest: Quest) -> bool:
        ties = self.links.ends.get(quest.id, ())
        return self.links.by_id[quest.id].is_automatic or self._any_met(ties, quest.takers)

    def _any_met(self, ties: Sequence[Tie], flagged: Sequence[Giver]) -> bool:
        return any(self.absence(tie, flagged) is None for tie in ties)

    @cached_property
    def offered(self) -> dict[int, Quest]:
        """Those that somebody gives, if their earlier quests are done."""
        quests = sorted(self.quests.items())
        return {id: each for id, each in quests if not self.is_off(each) and self.has_giver(each)}

    def lacks(self, quest: Quest) -> list[tuple[Objective, Lack]]:
        if quest.id not in self._lacks:
            found = ((o, self.objectives.lack(quest, o)) for o in self.objectives.of(quest.id))
            self._lacks[quest.id] = [(objective, lack) for objective, lack in found if lack]
        return self._lacks[quest.id]

    def can_finish(self, quest: Quest) -> bool:
        """As far as the tables show, and whatever comes before it."""
        if self.links.by_id[quest.id].is_automatic:
            return True
        return quest.id in self.offered and self.has_taker(quest) and not self.lacks(quest)

    def is_elsewhere(self, quest: int) -> bool:
        """Whether it, or a row that gives it, belongs to another patch."""
        return Ref("quest", quest) in self.links.of_other_patches

    @cached_property
    def earlier(self) -> dict[int, list[list[Choice]]]:
        """For each quest, lists of choices. It needs one choice of each list."""
        links = self.links.by_id
        leading: defaultdict[int, list[int]] = defaultdict(list)
        for id, row in links.items():
            leading[abs(row.next)].append(id if row.next > 0 else -id)
        return {id: self._earlier(links[id].previous, leading[id]) for id in links}

    def _earlier(self, previous: int, leading: list[int]) -> list[list[Choice]]:
        row = self.links.by_id.get(abs(previous))
        if row and row.breadcrumb_for:
            return []  # the cores do not agree on whether a breadcrumb counts
        binds = self.rules.previous_needs_its_group or not previous
        ids = dict.fromkeys([previous, *leading] if row else leading)
        once = {self._group_of(id) if binds else id: id for id in ids}
        choices = [self._with_group(id) if binds else (id,) for id in once.values()]
        if row and self.rules.previous_has_no_substitute:
            return [[(previous,)], choices]
        return [choices] if choices else []

    def _group_of(self, id: int) -> object:
        """The same for all quests that stand for the same choice."""
        group = self.quests[abs(id)].group
        return (group, id > 0) if group < 0 else id

    def _with_group(self, id: int) -> Choice:
        group, sign = self.quests[abs(id)].group, 1 if id > 0 else -1
        return tuple(sign * each for each in self._groups[group]) if group < 0 else (id,)

    @cached_property
    def _groups(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for id, quest in self.quests.items():
            found[quest.group].append(id)
        return found

    def just_before(self, id: int) -> list[int]:
        """Every quest that one of its choices names."""
        choices = (choice for each in self.earlier.get(id, ()) for choice in each)
        return sorted({abs(each) for choice in choices for each in choice})

    def reached(self, can_finish: Callable[[Quest], bool]) -> set[int]:
        """The quests whose earlier ones can be done, in some order."""
        later = defaultdict(list)
        for id in self.quests:
            for each in self.just_before(id):
                later[each].append(id)
        found: set[int] = set()

        def is_done(id: int) -> bool:
            return abs(id) in found and (id < 0 or can_finish(self.quests[id]))

        def is_open(choices: Iterable[Choice]) -> bool:
            return any(all(map(is_done, choice)) for choice in choices)

        waiting = list(self.quests)
        while waiting:
            if (id := waiting.pop()) not in found and all(map(is_open, self.earlier[id])):
                found.add(id)
                waiting += later[id]
        return found


def quest_dataset(data: GameData | None) -> Dataset[QuestWorld]:
    def read(store: Store, build: Build, patch: int, core: str | None) -> QuestWorld:
        with with_spells(store, data, build):
            return QuestWorld(store, build, patch, core)

    return Dataset(QUESTS.what, CATALOG, read)
