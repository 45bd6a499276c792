"""The four stages of a portal, each with its evidence."""

from collections.abc import Iterator, Sequence

from wowprobe.checks.portals.causes import server_volume
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Observation, Probe
from wowprobe.sweeping.model import Stage
from wowprobe.triggers.volume import AreaTrigger

_NAMES = (
    "The check ran",
    "The geometry matched",
    "The trigger was sent, and the server could accept it",
    "The effect came",
)


def stages(evidence: Sequence[Sequence[str]], broke: int | None) -> tuple[Stage, ...]:
    """`broke` is the number of the first stage that broke."""
    lines = [*evidence, *[()] * (len(_NAMES) - len(evidence))]
    return tuple(
        Stage(
            name,
            "ok" if broke is None or n < broke else "broke" if n == broke else "not reached",
            tuple(lines[n - 1]),
        )
        for n, name in enumerate(_NAMES, 1)
    )


def evidence(
    probe: Probe, seen: Observation, volume: AreaTrigger, known: Knowledge
) -> list[list[str]]:
    check = [
        f"AreaTrigger.dbc has {len(known.triggers)} rows; this one is a {volume.shape} at"
        f" {known.place(volume.center)}.",
        f"The server placed the bot {volume.distance(*seen.parked.point):.1f} yd outside it, at"
        f" {known.place(seen.parked)}, {probe.setup}.",
    ]
    if seen.on_floor:
        check.append("That is on the navmesh's floor, and so was the walk.")
    if seen.floor_remark:
        check.append(seen.floor_remark)
    if seen.sent_at is None:
        geometry = [f"The nearest approach was {seen.nearest:.1f} yd."]
        if seen.other is not None:
            geometry.append(f"The latch was held by trigger {seen.other}.")
        return [check, geometry]
    geometry = [f"The bot walked in at {seen.sent_at}; no other trigger held the latch."]
    return [check, geometry, list(_packet(seen, volume, known))]


def _packet(seen: Observation, volume: AreaTrigger, known: Knowledge) -> Iterator[str]:
    again = ", and again after stepping out and in" if seen.tries > 1 else ""
    yield f"CMSG_AREATRIGGER {volume.id} was sent after a position inside the volume{again}."
    if seen.outcome != "silent":
        yield "The server answered, so it had the bot inside."
    if seen.stored is not None:
        gap = volume.distance(*seen.stored.point)
        side = f"{gap:.1f} yd outside" if gap or seen.stored.map != volume.map else "inside"
        yield f"The server's stored position is {seen.stored}, {side} the client's volume."
    view = seen.view
    if (theirs := server_volume(volume, seen, known)) is not None:
        gap = theirs.center.distance_to(volume.center)
        apart = f"{gap:,.1f} yd from the client's" if theirs.map == volume.map else "on another map"
        yield f"The server's own volume is at {theirs.center}, {apart}."
    if view is None:
        rows = ", ".join(known.tables.rows(volume.id)) or "none"
        yield f"The server could not be asked for its rows. Those in the given tables: {rows}."
    elif view.center is None:
        yield "The server has no volume with this id."
    else:
        teleport = (
            view.target and f"a teleport to {known.place(view.target)} from level {view.level}"
        )
        loaded = filter(None, (teleport, view.inn and "an inn", view.quest and "an explore quest"))
        yield f"The running server's rows for it: {', '.join(map(str, loaded)) or 'none'}."
