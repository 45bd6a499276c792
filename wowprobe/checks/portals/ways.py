"""The ways through a door whose gates have an "or": one character for each."""

from dataclasses import replace
from itertools import islice, product

from wowprobe.checks.portals.doors import Door
from wowprobe.checks.portals.model import Setup
from wowprobe.serverdb.conditions import Need, all_of, any_of, holds, negated

_MOST_TERMS = 64
_Term = tuple[Need, ...]
"""Single tests, which all have to hold."""


def other_ways(door: Door, player: Setup, first: Setup) -> list[Setup]:
    """Besides that of `first`. Each meets no way but its own, or its pass would show nothing."""
    terms = _shortest(_terms(all_of(door.needs.values())))
    found = []
    for term in terms if len(terms) > 1 else ():
        own, others = all_of(term), any_of(all_of(t) for t in terms if t != term)
        if holds(own, first) is not False and not holds(others, first):
            continue
        for start in (player, replace(player, team="horde")):
            who = door.known.meeting(own, start)
            if who is None or (who.level or 1) < door.level or holds(others, who):
                continue
            # Such as a game event alone, of which we can build nothing.
            if holds(own, who) or who != start:
                found.append(who)
                break
    return list(dict.fromkeys(found))


def _terms(need: Need) -> list[_Term]:
    """The need holds if any one of them does."""
    if need.kind == "or":
        return [term for part in need.parts for term in _terms(part)][:_MOST_TERMS]
    if need.kind == "and":
        choices = islice(product(*map(_terms, need.parts)), _MOST_TERMS)
        return [tuple(test for term in choice for test in term) for choice in choices]
    if need.kind == "not" and (inner := need.parts[0]).kind in ("and", "or", "not"):
        if inner.kind == "not":
            return _terms(inner.parts[0])
        joined = any_of if inner.kind == "and" else all_of
        return _terms(joined(map(negated, inner.parts)))
    return [(need,)]


def _shortest(terms: list[_Term]) -> list[_Term]:
    """Without those that ask all that another does."""
    by_tests = {frozenset(term): term for term in terms}
    return [term for tests, term in by_tests.items() if not any(o < tests for o in by_tests)]
