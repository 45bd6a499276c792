"""Where a way took the bot, against where its rows lead."""

import math
from collections.abc import Iterator

from wowprobe.checks.npcs import RELOAD, Fault
from wowprobe.checks.teleports.spells import Landing
from wowprobe.checks.teleports.traveller import Trip
from wowprobe.checks.teleports.ways import Way
from wowprobe.position import Position

_CLOSE = 0.5
"""Yards."""
_TURN = 0.02
"""Radians."""
_FLAWS = {
    "no-destination": "It has no row in `spell_target_position`. Add one.",
    "no-such-spell": "The server has no such spell. Delete the row, or add the spell.",
}


def landing_fault(way: Way, at: Position, home: Position | None) -> Fault | None:
    def place(landing: Landing) -> Position | None:
        return None if landing.flaw else landing.position or home

    def distance(landing: Landing) -> float:
        return there.distance_to(at) if (there := place(landing)) else math.inf

    nearest = min(way.landings, key=distance)
    if nearest.flaw == "no-destination":  # some cores then teleport to where the target stands
        text = f"{_done(way)}, and landed at {at}. See {nearest.source}. {_FLAWS[nearest.flaw]}"
        return Fault(nearest.flaw, text, way.host.npc.origin if way.host else None)
    if (there := place(nearest)) is None:
        text = f"The bot landed at {at}, but {nearest.source} gives no place. {RELOAD}"
        return Fault("wrong-landing", text, nearest.origin)
    if distance(nearest) > _CLOSE:
        text = f"The bot landed at {at}, but {nearest.source} leads to {there}. {RELOAD}"
        return Fault("wrong-landing", text, nearest.origin)
    # For a facing of 0, some cores leave the player's own.
    if there.facing and abs(math.remainder(at.facing - there.facing, math.tau)) > _TURN:
        text = f"The bot faces {at.facing:.2f}, but {nearest.source} has {there.facing:.2f}."
        return Fault("wrong-facing", f"{text} {RELOAD}", nearest.origin)
    return None


def excuses(way: Way, trip: Trip) -> Iterator[str]:
    """What may rightly have kept the bot where it was."""
    if all(landing.doubt for landing in way.landings):
        yield str(way.landings[0].doubt)
    if all(landing.is_conditional for landing in way.landings):
        yield "Its script has a condition, which the bot may not meet."
    if way.host and way.host.has_code:
        yield "Its script in the server's code may want more of a player."
    if way.host and way.host.is_unusable and not (way.host.is_trap or trip.by_command):
        yield "Its flags make it unusable, until a script changes them."
    if trip.spawn and trip.spawn.depends_on:
        yield f"Whether it is there for players depends on {trip.spawn.depends_on}."


def silence_fault(way: Way, trip: Trip, maps: set[int]) -> Fault:
    """`maps` are those of the game, if they are known."""
    landing = next((each for each in way.landings if not each.is_conditional), way.landings[0])
    there, origin = landing.position, landing.origin or (way.host.npc.origin if way.host else None)
    text = f"{_done(way)}, and was not moved."
    if landing.flaw:
        return Fault(landing.flaw, f"{text} See {landing.source}. {_FLAWS[landing.flaw]}", origin)
    text += f" By {landing.source}, it should be {f'at {there}' if there else 'at its home'}."
    if there and maps and there.map not in maps:
        return Fault("no-such-map", f"{text} Map.dbc has no map {there.map}.", origin)
    if trip.refusal:
        return Fault("refused", f"{text} The server said: {trip.refusal}", origin)
    why = "The server's log says whether it dropped a row, or could not run a script."
    return Fault("no-teleport", f"{text} {RELOAD} {why}", origin)


def _done(way: Way) -> str:
    if way.choice:
        return f"The bot chose {way.choice.path[-1].option}"
    if way.host:
        return "The bot stood on it" if way.host.is_trap else "The bot used it"
    return "The bot cast it"
