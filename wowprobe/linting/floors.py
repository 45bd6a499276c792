"""Rules that need the server's navmesh. It knows no doors, lifts or jumps, so all are warnings."""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from wowprobe.dbc import GameData
from wowprobe.linting.findings import Finding
from wowprobe.linting.landings import landings, title
from wowprobe.linting.survey import Survey
from wowprobe.linting.world import World
from wowprobe.navigation.footing import nearest_floor
from wowprobe.navigation.islands import Part
from wowprobe.navigation.pacing import finish
from wowprobe.navigation.tile import Key
from wowprobe.position import Position
from wowprobe.serverdb.graveyards import Graveyard, in_game
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.places import Places, Resident

_TINY = 300.0
"""Square yards. The smallest island under a stock landing has 538."""
_TALKING_RANGE = 7.0
"""Yards: 5, and the sizes of the two."""
_FLOWN = (530, 571)
"""Outland and Northrend, where players fly."""
_CONTINENTS = (0, 1, *_FLOWN)
_NO_DOORS = "The navmesh knows no doors, lifts, jumps or dives: allow this if one leads there."


class _Claim(NamedTuple):
    """A place that the tables put somebody at."""

    subject: Hashable
    place: Position


class _Ways(NamedTuple):
    """All that decides what can be reached on one map."""

    starts: list[Position]
    doors: list[tuple[int, int]]
    """Each portal's trigger, and the map that it leads to."""
    givers: list[_Claim]


class _Layout:
    """Who stands where by one state of the tables."""

    def __init__(self, world: World, places: Places) -> None:
        self.world = world
        self.landings = {_Claim(row.trigger, place): row for row, place in landings(world)}
        graveyards = _graveyards(world.data, places)
        self.graveyards = {
            _Claim(("graveyard", id), yard.position): yard
            for id, yard in sorted(graveyards.items())
            if id in places.linked and _is_played(world, yard.position.map)
        }
        self.residents = {
            _Claim(("creature", each.guid), each.position): each
            for each in _by_tile(places.residents)
            if each.needs_floor
        }
        starts = _starts(world, graveyards)
        self.ways = {map: _Ways(starts[map], [], []) for map in sorted({*starts} - {*_FLOWN})}
        for row in world.portals.values():
            if ways := self.ways.get(world.volume(row).map):
                ways.doors.append((row.trigger, row.target.map))
        for claim, each in self.residents.items():
            if each.gives_quests and (ways := self.ways.get(claim.place.map)):
                ways.givers.append(claim)

    def has(self, claim: _Claim) -> bool:
        return claim in self.residents or claim in self.landings or claim in self.graveyards


@dataclass(frozen=True)
class Floors:
    """What these rules need besides the world."""

    survey: Survey
    before: Places = field(default_factory=Places)
    after: Places = field(default_factory=Places)
    note: str | None = None
    """Why the places could not be read."""

    def findings(self, before: World | None, after: World) -> tuple[list[Finding], list[Finding]]:
        """Before and after a change. What it leaves alone is passed over, to spare the tiles."""
        old = _Layout(before, self.before) if before else None
        new = _Layout(after, self.after)
        found = (self._check(old, new) if old else [], self._check(new, old))
        after.notes += [self.note] if self.note else []
        after.notes += [f"Some places were not checked. {error}" for error in self.survey.errors]
        return found

    def _check(self, layout: _Layout, other: _Layout | None) -> list[Finding]:
        checks = (_off_mesh, _tiny_island, _unreachable)
        return [finding for check in checks for finding in check(self.survey, layout, other)]


def _off_mesh(survey: Survey, layout: _Layout, other: _Layout | None) -> Iterator[Finding]:
    def check(
        claim: _Claim, start: str, origin: Origin, id: int, triggers: tuple[int, ...] = ()
    ) -> Iterator[Finding]:
        place = claim.place
        with survey.noting_damage():
            if not (other and other.has(claim)) and (how := survey.off_mesh(place)):
                advice = "Move it"
                if floor := finish(nearest_floor(survey.mesh, place)):
                    spot = ", ".join(f"{value:.1f}" for value in floor.point)
                    gap = place.distance_to(floor)
                    advice += f" to a floor, such as ({spot}), {gap:,.0f} yd away"
                message = (
                    f"{start} {world.place(place)}, {how}. {advice}, or allow this"
                    " if it is meant to be in the air or on an object."
                )
                yield Finding(
                    "off-mesh",
                    "warning",
                    triggers,
                    place.map,
                    origin,
                    message,
                    (),
                    claim,
                    ids=(id,),
                )

    world = layout.world
    for claim, row in layout.landings.items():
        start = f"{title(world, row)} lands at"
        yield from check(claim, start, row.origin, row.trigger, (row.trigger,))
    for claim, yard in layout.graveyards.items():
        yield from check(claim, f"Ghosts come to {yard} at", yard.origin, yard.id)
    for claim, each in layout.residents.items():
        yield from check(claim, f"The creature {each} stands at", each.origin, each.entry)


def _tiny_island(survey: Survey, layout: _Layout, other: _Layout | None) -> Iterator[Finding]:
    world = layout.world
    same_doors = other is not None and other.world.portals.keys() == world.portals.keys()
    for claim, row in layout.landings.items():
        if same_doors and other and other.has(claim):
            continue
        place = claim.place
        with survey.noting_damage():
            if not (island := survey.island(place.map, survey.under(place), _TINY)):
                continue
            doors = (world.volume(portal) for portal in world.portals.values())
            near = (door for door in doors if door.center.distance_to(place) < _TINY + door.reach)
            if any(island.keys() & (survey.at_volume(door) or ()) for door in near):
                continue
            yield Finding(
                "tiny-island",
                "warning",
                (row.trigger,),
                place.map,
                row.origin,
                f"{title(world, row)} lands at {world.place(place)}, on"
                f" {sum(island.values()):,.0f} square yards of floor that join no other and have"
                " no portal. Move the landing, or allow this if players are meant to jump off.",
                subject=claim,
            )


def _unreachable(survey: Survey, layout: _Layout, other: _Layout | None) -> Iterator[Finding]:
    world = layout.world
    for map, ways in layout.ways.items():
        if (other and other.ways.get(map) == ways) or not (ways.doors or ways.givers):
            continue
        with survey.noting_damage():
            if reached := {part for place in ways.starts for part in survey.under(place)}:
                where = "a landing" if world.is_instance(map) else "a flight point, a landing"
                whence = f"from {where} or a graveyard"
                closed = yield from _doors(world, survey, map, reached, whence)
                givers = [layout.residents[claim] for claim in ways.givers]
                yield from _givers(world, survey, givers, reached, closed, whence)


def _doors(
    world: World, survey: Survey, map: int, reached: set[Part], whence: str
) -> Generator[Finding, None, set[Part]]:
    """Returns the islands that it has told of."""
    closed: set[Part] = set()
    for row in (row for row in world.portals.values() if world.volume(row).map == map):
        if (parts := survey.at_volume(world.volume(row))) is None:
            continue
        if (island := survey.cut_off(map, parts, reached)) is None:
            continue
        closed |= island
        is_exit = world.is_instance(map) and not world.is_instance(row.target.map)
        noun = "portal" if row.target.map == map else "exit" if is_exit else "entrance"
        door = f"the {noun} {world.name_and_place(row.trigger)}"
        message = f"No path leads to {door} {whence}. {_NO_DOORS}"
        if not parts:
            message = f"No floor is within 3 yd of {door}. {_NO_DOORS}"
        instance = map if world.is_instance(map) else row.target.map
        about = instance if world.is_instance(instance) else map
        yield Finding("unreachable", "warning", (row.trigger,), about, row.origin, message)
    return closed


def _givers(
    world: World,
    survey: Survey,
    givers: list[Resident],
    reached: set[Part],
    closed: Set[Part],
    whence: str,
) -> Iterator[Finding]:
    """One that has no floor at all is `off-mesh`. One beside a portal shares its finding."""
    for giver in givers:
        place = giver.position
        parts = survey.beside(place, _TALKING_RANGE)
        if parts and not parts & closed and survey.cut_off(place.map, parts, reached):
            yield Finding(
                "unreachable",
                "warning",
                (),
                place.map,
                giver.origin,
                f"No path leads to the quest giver {giver} at {world.place(place)} {whence}."
                f" {_NO_DOORS}",
                subject=(giver.guid, place.point),
                ids=(giver.entry,),
            )


def _starts(world: World, graveyards: Mapping[int, Graveyard]) -> Mapping[int, list[Position]]:
    """By map, where players get to without walking.

    An instance's exit does not count, as only those come out of it who could get in.
    """
    found = [yard.position for yard in graveyards.values()]
    nodes = world.data.table("TaxiNodes") or ()
    found += [Position(row["map"], row["x"], row["y"], row["z"]) for row in nodes]
    known = {place.map for place in found}
    for row in world.portals.values():
        start, end = world.volume(row).map, row.target.map
        if world.is_instance(end) or not world.is_instance(start):
            found.append(row.target)
    by_map = defaultdict(list)
    for place in found:
        # Without a continent's graveyards, its landings alone would leave much unreached.
        if place.map in known or world.is_instance(place.map):
            by_map[place.map].append(place)
    return by_map


def _is_played(world: World, map: int) -> bool:
    """Stock tables have rows for the game's test maps too."""
    return map in _CONTINENTS or map in world.entrances or world.map_kind(map) != "world"


def _graveyards(data: GameData, places: Places) -> Mapping[int, Graveyard]:
    table = data.table("WorldSafeLocs")
    return places.graveyards or (in_game(table, table.where) if table else {})


def _by_tile(residents: tuple[Resident, ...]) -> list[Resident]:
    """So that each tile is read once."""
    return sorted(residents, key=lambda each: Key.at(each.position.map, *each.position.point[:2]))
