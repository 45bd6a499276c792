"""Each way to be teleported that the tables have, under the id of its spell, object or NPC."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from wowprobe.checks.teleports.spells import Consequence, Harm, Landing, Spells
from wowprobe.position import Position
from wowprobe.serverdb.teleports import Choice, Host, Teleports

OBJECTS, CREATURES = 100_000_000, 200_000_000
"""Added to an entry, which may be the id of a spell too."""


@dataclass(frozen=True, slots=True)
class Way:
    case: str
    name: str
    landings: tuple[Landing, ...]
    """Any one of them will do."""
    harm: Harm | None
    host: Host | None = None
    kind: Literal["creature", "game object"] | None = None
    """Of the host."""
    choice: Choice | None = None
    spell: int = 0
    """What the bot casts: the teleport itself, or what summons the object."""
    focus: Position | None = None
    """Where that spell has to be cast."""

    @property
    def position(self) -> Position | None:
        """Where it starts. One that starts anywhere is where it leads."""
        start = self.host and self.host.npc.position
        return start or next(filter(None, (landing.position for landing in self.landings)), None)

    @property
    def is_in_use(self) -> bool:
        """The game has many spells and objects that nothing brings to a player."""
        if self.host:
            return bool(self.host.npc.spawns or self.spell)
        return any(landing.flaw != "no-destination" for landing in self.landings)


def all_ways(tables: Teleports, spells: Spells) -> dict[int, tuple[Way, ...]]:
    found, summoners = {}, spells.summoners()
    for id in sorted({*spells.by_id, *tables.destinations}):
        name = spells.by_id[id].name if id in spells.by_id else f"spell {id}"
        found[id] = tuple(replace(way, spell=id) for way in _way("cast", name, spells.of_cast(id)))
    for entry, host in tables.objects.items():
        spell = 0 if host.npc.spawns or host.is_trap else summoners.get(entry, 0)
        ways = (*_uses(host, spells), *_options(host, spells))
        found[OBJECTS + entry] = tuple(replace(w, kind="game object", spell=spell) for w in ways)
    for entry, host in tables.talkers.items():
        found[CREATURES + entry] = tuple(
            replace(w, kind="creature") for w in _options(host, spells)
        )
    return {
        id: tuple(replace(way, focus=spells.focus(way.spell)) for way in ways)
        for id, ways in found.items()
        if ways
    }


def _way(case: str, name: str, consequences: Iterable[Consequence]) -> Iterator[Way]:
    """None, if it teleports nobody."""
    found = list(dict.fromkeys(consequences))
    if landings := [each for each in found if isinstance(each, Landing)]:
        # A spell that lacks its row may have a script to make up for that.
        sound = [landing for landing in landings if not landing.flaw]
        harm = next((each for each in found if isinstance(each, Harm)), None)
        yield Way(case, name, tuple(sound or landings), harm)


def _uses(host: Host, spells: Spells) -> Iterator[Way]:
    def with_spawns(ways: Iterable[Way], guids: Iterable[int]) -> Iterator[Way]:
        chosen = set(guids)
        npc = replace(host.npc, spawns=tuple(s for s in host.npc.spawns if s.guid in chosen))
        return (replace(way, host=replace(host, npc=npc, own_steps=())) for way in ways)

    plain = {s.guid for s in host.npc.spawns} - {spawn.guid for spawn, _ in host.own_steps}
    if plain or not host.own_steps:
        yield from with_spawns(_way("use", host.npc.name, spells.of_steps(host.steps)), plain)
    for spawn, steps in host.own_steps:
        ways = _way(f"use-{spawn.guid}", host.npc.name, spells.of_steps((*host.steps, *steps)))
        yield from with_spawns(ways, [spawn.guid])


def _options(host: Host, spells: Spells) -> Iterator[Way]:
    for choice in host.choices:
        case = f"option-{choice.menu}-{choice.path[-1].option.id}"
        for way in _way(case, host.npc.name, spells.of_steps(choice.steps)):
            yield replace(way, host=replace(host, choices=()), choice=choice)
