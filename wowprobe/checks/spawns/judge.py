"""What a scout finds of one spawn, against its row."""

import math
from itertools import pairwise
from typing import NamedTuple

from wowprobe.causes import CauseCode
from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.spawns.lookouts import level_distance
from wowprobe.checks.spawns.scout import EXACT, Held, Scout, Seen
from wowprobe.cores.traits import Spawning
from wowprobe.errors import ActionError
from wowprobe.position import Point, Position
from wowprobe.serverdb.spawns import SpawnRow
from wowprobe.sweeping.worker import SetupError, cannot

_STANDING = 1.0
_WANDERING = 5.0
_PATROLLING = 30.0
"""Yards by which a creature may be off. Paths bend around things, and followers keep a distance."""
_TURN = 0.02
"""Radians."""


class Verdict(NamedTuple):
    text: str
    cause: CauseCode | None = None


def absent(why: str, *, by_chance: bool = True) -> SetupError:
    return SetupError("not-there", why, by_design=True, by_chance=by_chance)


class Inquiry:
    """A spawn that is plainly in its place passes at once. Only the server's word fails one."""

    def __init__(self, scout: Scout, rules: Spawning, row: SpawnRow, *, closely: bool) -> None:
        """With `closely`, the server is asked about its row in any case."""
        self._scout, self._rules, self._row, self._closely = scout, rules, row, closely

    async def run(self, lookout: Position) -> Verdict:
        row, scout = self._row, self._scout
        try:
            seen = await scout.from_lookout(row, lookout)
        except ActionError:  # that may be a neighbour's fault, such as a height of a million
            seen = None
            if verdict := await self._if_out_of_reach():
                return verdict
        if not self._closely and (verdict := await self._at_a_glance(seen)):
            return verdict
        seen = await scout.search(row) if self._is_sent() else None
        if not self._closely and seen and (verdict := await self._at_a_glance(seen)):
            return verdict
        held = await scout.ask(row)
        return self._by_the_servers_row(held) or await (
            self._present(seen, held) if seen else self._missing()
        )

    async def _if_out_of_reach(self) -> Verdict | None:
        try:
            await self._scout.search(self._row)
        except ActionError as error:
            if not (await self._scout.ask(self._row)).is_known:
                text = f"The server has no row {self._row}, and no GM can go to its place."
                return Verdict(f"{text} Check its map and coordinates. {error}", "no-such-place")
            raise cannot(f"No GM command leads to it, on map {self._row.position.map}.") from None
        return None

    async def _at_a_glance(self, seen: Seen | None) -> Verdict | None:
        """Raises for one that is rightly absent."""
        row = self._row
        if seen:
            is_sound = seen.is_one_of(row.entries) and is_in_place(row, seen)
            return _passed(row, seen) if is_sound and await self._in_season() is not False else None
        if not row.flaw:
            if await self._in_season() is False:
                raise _out_of_season(row)
            if row.may_be_out and not row.wander and row.route is None:
                raise absent(row.may_be_out)
        return None

    async def _in_season(self, *, anew: bool = False) -> bool | None:
        """None if its events disagree."""
        if not (events := self._row.events):
            return True
        running = await self._scout.events(anew=anew)
        answers = {(abs(event) in running) == (event > 0) for event in events}
        return answers.pop() if len(answers) == 1 else None

    def _is_sent(self) -> bool:
        template, rules = self._row.template, self._rules
        if template.is_server_only and template.type in rules.unsent_types:
            return False
        return template.has_model or rules.sends_without_model

    def _by_the_servers_row(self, held: Held) -> Verdict | None:
        row = self._row
        if not held.is_known:
            text = f"The server has no row {row}, which puts it at {row.position}."
            if row.flaw and row.flaw.code == "no-such-template":
                return Verdict(f"{text} {row.flaw.text}", row.flaw.code)
            why = "If it has these, its start-up log says why it dropped the row."
            return Verdict(f"{text} {RELOAD} {why}", "not-loaded")
        if held.home and held.home.distance_to(row.position) > EXACT:
            text = f"Row {row} puts it at {row.position}, but the server spawns it at {held.home}."
            return Verdict(f"{text} {RELOAD}", "wrong-place")
        return None

    async def _present(self, seen: Seen, held: Held) -> Verdict:
        row = self._row
        if not seen.is_one_of(row.entries):
            entries = " or ".join(map(str, row.entries))
            text = f"Row {row} has entry {entries}, but its spawn is of entry {seen.entry}."
            return Verdict(f"{text} {RELOAD}", "wrong-entry")
        if await self._in_season(anew=True) is False:
            if not await self._scout.search(row):  # the event has just ended
                raise _out_of_season(row)
            if row.template.is_scripted:
                raise cannot("It is there against its game event, which its script may explain.")
            text = f"Row {row} is in the world, although {_season(row)}."
            return Verdict(f"{text} {RELOAD}", "out-of-season")
        if is_in_place(row, seen):
            return _passed(row, seen)
        if row.table == "gameobject":
            return self._askew(seen)
        why = _why_away(row, seen)
        if held.home and why:
            return Verdict(f"The server spawns it at its row's place. It is away now, {why}.")
        raise absent(f"It is away from its place, {why or 'which another script may explain'}.")

    def _askew(self, seen: Seen) -> Verdict:
        row, at = self._row, seen.position
        if row.template.is_scripted:
            raise cannot("It is not as its row has it, which its script may explain.")
        if at.distance_to(row.position) > EXACT:
            text = f"Row {row} puts it at {row.position}, but it is at {at}."
            return Verdict(f"{text} {RELOAD}", "wrong-place")
        text = f"Row {row} has it face {row.position.facing:.2f}, but it faces {at.facing:.2f}."
        return Verdict(f"{text} {RELOAD}", "wrong-facing")

    async def _missing(self) -> Verdict:
        row, scout = self._row, self._scout
        text = f"The server has row {row}, but nothing of it is at {row.position}."
        if row.flaw:
            return Verdict(f"{text} {row.flaw.text}", row.flaw.code)
        if not self._is_sent():
            raise cannot("This core shows no client such an object.")
        if not await self._in_season(anew=True):
            raise _out_of_season(row)
        if row.may_be_out:
            raise absent(row.may_be_out)
        if row.template.is_scripted:
            raise absent("It is not in the world, which its script may explain.")
        if row.route is not None:
            raise absent("It was not found on its patrol.")
        if await scout.may_be_respawning(row):
            raise absent("It is not in the world. It may be waiting for its respawn.")
        if seen := await scout.search(row):  # an event that has just begun, or a grid just loaded
            return await self._present(seen, Held(is_known=True))
        why = "Its template may be invalid, or the server may have it in a pool or an event."
        return Verdict(f"{text} {why} See the server's log. {RELOAD}", "missing")


def is_in_place(row: SpawnRow, seen: Seen) -> bool:
    at, home = seen.position, row.position
    if row.table == "gameobject":
        turn = abs(math.remainder(at.facing - home.facing, math.tau))
        return at.distance_to(home) <= EXACT and turn <= _TURN
    if row.route is not None:
        legs = pairwise((home.point, *row.route, *(row.route[:1] or [home.point])))
        return any(_off(at, *leg) <= _PATROLLING for leg in legs)
    if row.wander:
        return level_distance(at, home) <= row.wander + _WANDERING
    return at.distance_to(home) <= _STANDING


def _off(at: Position, start: Point, end: Point) -> float:
    """Yards from that stretch, on the level."""
    here, leg = (
        complex(at.x - start[0], at.y - start[1]),
        complex(end[0] - start[0], end[1] - start[1]),
    )
    part = min(max((here / leg).real, 0), 1) if leg else 0
    return abs(here - part * leg)


def _passed(row: SpawnRow, seen: Seen) -> Verdict:
    if seen.is_dead:
        return Verdict("It is where its row says, and dead for now.")
    if row.route is not None:
        return Verdict("It is on its patrol.")
    return Verdict(
        "It wanders about its row's place." if row.wander else "It is at its row's place."
    )


def _why_away(row: SpawnRow, seen: Seen) -> str | None:
    if seen.is_dead or seen.is_fighting:
        return "and dead" if seen.is_dead else "in a fight"
    if row.template.is_scripted:
        return "which its script may explain"
    if row.route is not None or row.wander:
        return "beyond its usual rounds"
    return None


def _season(row: SpawnRow) -> str:
    event = row.events[0]
    return f"game event {abs(event)} {'is not running' if event > 0 else 'is running'}"


def _out_of_season(row: SpawnRow) -> SetupError:
    return absent(f"Its event keeps it out of the world now: {_season(row)}.")
