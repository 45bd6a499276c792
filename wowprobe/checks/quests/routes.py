"""Which character takes a quest, where, and after which other quests."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from wowprobe.checks.visits import Factions
from wowprobe.protocol.builds import Build
from wowprobe.protocol.races import Class, Race, stock_pairs
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quests import Quest, Quests
from wowprobe.sweeping.characters import Pair, Wish

Pairs = frozenset[Pair]
_LONGEST_CHAIN = 8


@dataclass(frozen=True)
class Errand:
    """An earlier quest, which is handed in or only taken."""

    quest: Quest
    is_handed_in: bool

    @property
    def item(self) -> Giver | None:
        """No command adds a quest that an item starts."""
        return next((giver for giver in self.quest.givers if giver.kind == "item"), None)

    @property
    def takers(self) -> list[Giver]:
        return [taker for taker in _met(self.quest.takers) if not may_change_the_world(taker)]

    @property
    def must_qualify(self) -> bool:
        """Whether commands cannot get round its own needs."""
        return bool(self.item or (self.quest.is_instant and self.is_handed_in))


@dataclass(frozen=True)
class Route:
    quest: Quest
    giver: Giver
    taker: Giver
    errands: tuple[Errand, ...]
    pairs: Pairs
    """The characters that can go all of it."""
    sequel: tuple[Quest, Giver] | None = None


class Routes:
    def __init__(self, tables: Quests, factions: Factions, build: Build) -> None:
        self._quests, self._factions = tables.by_id, factions
        self.top_level: int = build.pick(60, 70, 80)
        # A death knight can be made only beside a character of level 55.
        self._all = frozenset(p for p in stock_pairs(build) if p[1] is not Class.DEATH_KNIGHT)
        self._groups: defaultdict[int, list[Quest]] = defaultdict(list)
        self._sequels: defaultdict[int, list[Quest]] = defaultdict(list)
        for quest in self._quests.values():
            self._groups[quest.group].append(quest)
            if len(quest.needs.earlier) == 1:
                for id in quest.needs.earlier[0]:
                    self._sequels[id].append(quest)

    def find(self, quest: Quest) -> Route | str:
        """Or why there is none."""
        if why := self._why_closed(quest):
            return why
        if not any(taker.can_be_met for taker in quest.takers):
            return _why_unmet(quest.takers, "takes it back")
        why = "No character that it allows is of a side that both its giver and its taker talk to."
        ends = product(_met(quest.givers), _met(quest.takers))
        for giver, taker in sorted(ends, key=lambda e: quest.is_instant and e[0].key != e[1].key):
            if pairs := self._allowed(quest) & self._welcome(giver) & self._welcome(taker):
                if found := self._errands(quest, pairs, (quest.id,)):
                    return self._with_sequel(Route(quest, giver, taker, *found))
                earlier = (self._quests[abs(id)] for ids in quest.needs.earlier for id in ids)
                why = f"No bot can do what comes before it: {', '.join(map(str, earlier))}."
        return why

    def misfit(self, route: Route, case: str) -> Route | None:
        """For a character of which only the race is wrong, or only the class."""
        needs = route.quest.needs
        lenient = Wish(classes=needs.classes) if case == "race" else Wish(races=needs.races)
        pairs = (self._fitting(lenient) - self._allowed(route.quest)) & self._welcome(route.giver)
        found = self._errands(route.quest, pairs, (route.quest.id,)) if pairs else None
        return replace(route, errands=found[0], pairs=found[1], sequel=None) if found else None

    def _why_closed(self, quest: Quest) -> str | None:
        if quest.is_disabled:
            return "The tables disable it."
        if not any(giver.can_be_met for giver in quest.givers):
            return _why_unmet(quest.givers, "gives it")
        if quest.needs.level > self.top_level:
            return f"It needs level {quest.needs.level}, which is above this build's top level."
        if not self._allowed(quest):
            return "No bot can have a race and a class that it allows."
        return None

    def _errands(
        self, quest: Quest, pairs: Pairs, later: tuple[int, ...]
    ) -> tuple[tuple[Errand, ...], Pairs] | None:
        """In the order in which to do them, with the characters that can."""
        errands: list[Errand] = []
        for ids in quest.needs.earlier:
            # One that is meant for this character is best, though commands can give any.
            ranked = sorted(ids, key=lambda id: not pairs & self._allowed(self._quests[abs(id)]))
            if not (
                found := next(filter(None, (self._way(i, pairs, later) for i in ranked)), None)
            ):
                return None
            errands, pairs = errands + found[0], found[1]
        return tuple({errand.quest.id: errand for errand in errands}.values()), pairs

    def _way(
        self, id: int, pairs: Pairs, later: tuple[int, ...]
    ) -> tuple[list[Errand], Pairs] | None:
        first, errands = self._quests[abs(id)], list[Errand]()
        for quest in self._groups[first.group] if first.group < 0 else [first]:
            errand = Errand(quest, id > 0)
            if quest.id in later or len(later) > _LONGEST_CHAIN or quest.is_disabled:
                return None
            if errand.is_handed_in and not errand.takers:
                return None
            if errand.must_qualify:
                pairs &= self._allowed(quest)
                if not (pairs and (found := self._errands(quest, pairs, (*later, quest.id)))):
                    return None
                errands, pairs = [*errands, *found[0]], found[1]
            errands.append(errand)
        return errands, pairs

    def _with_sequel(self, route: Route) -> Route:
        """One that this quest alone opens, if there is any."""
        done = [route.quest, *(errand.quest for errand in route.errands)]
        for quest in self._sequels[route.quest.id] if route.quest.group >= 0 else ():
            is_shut_out = quest.group > 0 and any(quest.group == each.group for each in done)
            opens_anyway = any(abs(id) == e.id for id in quest.needs.earlier[0] for e in done[1:])
            if is_shut_out or opens_anyway or quest in done or self._why_closed(quest):
                continue
            for giver in _met(quest.givers):
                if pairs := route.pairs & self._allowed(quest) & self._welcome(giver):
                    return replace(route, pairs=pairs, sequel=(quest, giver))
        return route

    def _allowed(self, quest: Quest) -> Pairs:
        return self._fitting(Wish(None, quest.needs.races, quest.needs.classes))

    def _welcome(self, giver: Giver) -> Pairs:
        return self._fitting(Wish(self._factions.team(giver.npc.faction)))

    def _fitting(self, wish: Wish) -> Pairs:
        return _fitting(self._all, wish)


@cache
def _fitting(pairs: Pairs, wish: Wish) -> Pairs:
    return frozenset(pair for pair in pairs if wish.fits(*pair))


@cache
def wish_for(pairs: Pairs) -> Wish:
    """Humans only if need be, as they gain more reputation than the tables say."""
    pairs = frozenset(pair for pair in pairs if pair[0] is not Race.HUMAN) or pairs
    races, classes = (sum({1 << each - 1 for each in kind}) for kind in zip(*pairs, strict=True))
    return Wish(None, races, classes)


def may_change_the_world(taker: Giver) -> bool:
    """A hand-in to an object with a script can open a gate for everyone, and for good."""
    return taker.kind == "game object" and taker.npc.is_scripted


def _met(givers: tuple[Giver, ...]) -> Iterator[Giver]:
    return (giver for giver in givers if giver.can_be_met)


def _why_unmet(givers: tuple[Giver, ...], does: str) -> str:
    if givers:
        return f"{givers[0]} {does}, and has no spawn."
    return f"Nothing with the flag or the type of a quest giver {does}."
