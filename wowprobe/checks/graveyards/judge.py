"""Where a ghost came to and whom it found, against the rows."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

from wowprobe.causes import CauseCode
from wowprobe.checks.graveyards.ghost import Trip, find_healer
from wowprobe.checks.graveyards.rules import SIGHT, Rules
from wowprobe.checks.graveyards.spots import Spots
from wowprobe.checks.npcs import RELOAD
from wowprobe.cores.traits import Ghosts
from wowprobe.dbc import GameData
from wowprobe.errors import IgnoredError
from wowprobe.serverdb.graveyards import Graveyard
from wowprobe.serverdb.model import Origin, Team
from wowprobe.sweeping.worker import SetupError, Worker, cannot


class Verdict(NamedTuple):
    text: str
    seen: dict[str, Any]
    cause: CauseCode | None = None
    origin: Origin | None = None
    graveyard: Graveyard | None = None
    """The right one, if the ghost came there."""


class Judge:
    def __init__(
        self, data: GameData, rules: Rules, spots: Spots, peopled: Callable[[], Collection[int]]
    ) -> None:
        """`peopled` gives the areas that players surely come to."""
        self._data, self._rules, self._spots, self._peopled = data, rules, spots, peopled

    def arrival(self, ghosts: Ghosts, team: Team, trip: Trip) -> Verdict:
        died, arrived = trip.died, trip.arrived
        there = self._rules.at(arrived) if arrived else []
        right = self._rules.right(ghosts, died, team)
        if died.zone in ghosts.zones_in_code:
            raise cannot(f"{self._area(died.zone)} chooses its graveyards in code.")
        by_rows_alone = replace(ghosts, graveyards_in_code=frozenset())
        fit = right + self._rules.right(by_rows_alone, died, team)
        if found := next((way.to for way in fit if way.to in there), None):
            return Verdict(f"Came to {found}.", {"the graveyard": found.id}, graveyard=found)
        if special := [each for each in there if each.id in ghosts.graveyards_in_code]:
            raise cannot(f"The ghost came to {special[0]}, which the core hands out in code.")
        went = f"came to {there[0] if there else arrived}" if arrived else "stayed at its corpse"
        happened = f"A ghost of the {team.title()} that died at {died.position} {went}."
        seen = {"the graveyard": there[0].id if there else None}
        if arrived and not there and self._rules.are_from_game:
            why = "The WorldSafeLocs.dbc of --data has no graveyard there. Give the server's."
            raise cannot(f"{happened} {why}")
        if right and trip.is_lost:
            why = f"The server knows no area there, so the rows for {self._area(died.zone)} do not"
            why += f" apply. Give it the maps and vmaps of map {died.position.map}."
            return Verdict(f"{happened} {why}", seen, "no-area", right[0].link.origin)
        if not right:
            return self._unlinked(ghosts, team, trip, happened, seen)
        link, wanted = right[0].link, right[0].to
        place = f"map {link.place}" if link.is_of_map else self._area(link.place)
        text = f"{happened} `{link.table}` sends it to {wanted}, by the row for {place}. {RELOAD}"
        return Verdict(text, seen, "wrong-graveyard" if arrived else "not-moved", link.origin)

    def _unlinked(
        self, ghosts: Ghosts, team: Team, trip: Trip, happened: str, seen: dict[str, Any]
    ) -> Verdict:
        died = trip.died
        lists = self._rules.ways(ghosts, died.position.map, died.zone, died.area)
        for way in (way for ways in lists for way in ways if team in way.link.teams):
            if way.to is None:
                text = f"Its row of `{way.link.table}` names graveyard {way.link.graveyard}"
                text = f"{happened} {text}, which does not exist. Add it, or mend the row."
                return Verdict(text, seen, "no-such-graveyard", way.link.origin)
        text = f"{happened} No row gives {self._area(died.zone)} a graveyard for that side."
        if self._spots.is_hall(died.position.map) and any(lists):
            raise cannot(f"{text} The other side has one, so the place may be theirs alone.")
        if died.area not in self._peopled() and died.zone not in self._peopled():
            raise cannot(f"{text} No creature is spawned here, so players may never come.")
        return Verdict(f"{text} Add one.", seen, "no-graveyard")

    async def healer(self, worker: Worker, graveyard: Graveyard) -> Verdict:
        """With the bot there, and dead."""
        if not worker.bot.me.is_ghost:
            raise cannot("The server revives those who die here, so they need no spirit healer.")
        rows = self._rules.healers(graveyard.position)
        if found := await find_healer(worker, rows):
            worker.note_action()
            try:
                await worker.bot.death.use_spirit_healer(found)
            except IgnoredError as error:
                text = f"{error} It is creature {found.entry}, at {graveyard}."
                origin = rows[0].npc.origin if rows else None
                why = "Check that its faction is friendly to that side."
                return Verdict(f"{text} {why}", {"a healer": "no use"}, "not-revived", origin)
            return Verdict(f"A spirit healer revives at {graveyard}.", {"a healer": "revives"})
        text, seen = f"A ghost sees no spirit healer at {graveyard}.", {"a healer": "none"}
        if not rows:
            why = f"No row of `creature` puts one within {SIGHT:.0f} yd of {graveyard.position}."
            return Verdict(f"{text} {why} Add one.", seen, "no-healer", graveyard.origin)
        npc, spawn = next((row for row in rows if not row.spawn.depends_on), rows[0])
        text += f" Spawn {spawn.guid} of {npc.name} ({npc.entry}) should be there."
        if spawn.depends_on:
            text += f" That depends on {spawn.depends_on}."
            raise SetupError("not-there", text, by_design=True, by_chance=True)
        why = "See the server's start-up log, and check that its flags show it to ghosts."
        return Verdict(f"{text} {why}", seen, "healer-missing", npc.origin)

    def _area(self, id: int) -> str:
        return (
            f"{self._data.areas[id].name} (area {id})" if id in self._data.areas else f"area {id}"
        )
