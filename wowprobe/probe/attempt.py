"""Walking into a volume, and seeing what comes of it. Nothing here judges."""

from wowprobe.client import events
from wowprobe.client.events import Event
from wowprobe.client.world.quests import QuestReady
from wowprobe.client.world.travel import Travel
from wowprobe.config.suite import Outcome
from wowprobe.errors import ProtocolError
from wowprobe.probe.approach import Approach
from wowprobe.probe.model import Hop, Probe, Sighting
from wowprobe.probe.pilot import Pilot, SetupError
from wowprobe.triggers.volume import AreaTrigger

HOP_LIMIT = 4
_SAMPLES = 50
_ANSWERS = {"SMSG_NOTIFICATION", "SMSG_QUESTUPDATE_COMPLETE", *dict(Travel._handlers)}
"""The messages by which a server answers a claim."""


async def observe(pilot: Pilot, probe: Probe, volume: AreaTrigger, approach: Approach) -> Sighting:
    """Walk in. Silence is confirmed by stepping out and in again."""
    await pilot.prepare(probe, approach.park)
    may_rest = probe.expects("rested") or not probe.expectations
    if may_rest and not await pilot.stop_resting(probe, approach.park) and _is_inn(probe):
        raise SetupError(
            "already-resting",
            "The rest flag is set before the step in, as in a capital, so this inn cannot show.",
            by_design=True,
        )
    seen = await _walk_in(pilot, probe, volume, approach, careful=may_rest)
    if seen.outcome == "silent":
        await pilot.world.walker.walk([approach.park.point])
        await pilot.world.barrier.wait(trips=3)
        if pilot.bot.position.distance_to(approach.park) > 1:  # a script moved the bot late
            await pilot.prepare(probe, approach.park)
        seen = await _walk_in(pilot, probe, volume, approach, careful=True)
        seen.tries = 2
    return seen


def _is_inn(probe: Probe) -> bool:
    return any(expected.outcomes == ("rested",) for expected in probe.expectations)


async def _walk_in(
    pilot: Pilot, probe: Probe, volume: AreaTrigger, approach: Approach, *, careful: bool
) -> Sighting:
    """If `careful`, the server has the bot inside before the claim, and a rest flag counts."""
    bot, checker = pilot.bot, pilot.world.checker
    seen = Sighting(bot.position, [bot.position.point])
    held, happened = checker.latch.held, list[Event]()
    unread = pilot.world.session.unread.copy()

    def note(event: Event) -> None:
        happened.append(event)
        if sum(isinstance(e, events.Teleported) for e in happened) >= HOP_LIMIT:
            checker.enabled = False

    stop = bot.on(Event, note)
    checker.enabled, checker.always_halt = True, careful
    try:
        await pilot.world.walker.walk([approach.goal])
        answered = checker.claims
        while checker.halted or checker.claims != answered:  # the landing is inside a volume
            answered = checker.claims
            await bot.barrier()
    finally:
        checker.enabled = False
        stop()
    pilot.world.session.check_open()
    if garbled := _ANSWERS & (pilot.world.session.unread - unread).keys():
        raise ProtocolError(f"The server's answer, {min(garbled)}, could not be read.")
    in_chat = pilot.core.refuses_in_chat and not probe.setup.gm
    _read(seen, probe, happened, count_rest=careful, count_chat=in_chat)
    moved = [e for e in happened if isinstance(e, events.Teleported)]
    seen.path.append((moved[0].origin if moved else bot.position).point)
    if seen.claimed_at is None:
        fired = [e.trigger for e in happened if isinstance(e, events.TriggerSent)]
        seen.other = held.id if held and held is not volume else next(iter(fired), None)
        seen.nearest = _nearest(volume, seen)
    return seen


def _read(
    seen: Sighting, probe: Probe, happened: list[Event], *, count_rest: bool, count_chat: bool
) -> None:
    effects: list[Outcome] = []
    last, words = None, ("notice", "system") if count_chat else ("notice",)
    for event in happened:
        ours = last == probe.trigger and not seen.hops
        match event:
            case events.TriggerSent():
                last = event.trigger
                if last == probe.trigger and not seen.hops:
                    seen.claimed_at = event.position
            case events.Teleported() if last is not None:
                seen.hops.append(Hop(last, event.position))
                effects.append("teleported")
            case events.Refused() if ours:
                seen.refusal = event.reason
                seen.text = f"{seen.text} {event.text}" if seen.text else event.text
                effects.append("refused")
            case events.Heard() if ours and not seen.text and event.kind in words:
                seen.refusal, seen.text = "message", event.text
                effects.append("refused")
            case events.BattlegroundOffered() if ours:
                effects.append("battleground")
            case events.RestChanged(resting=True) if ours and count_rest:
                effects.append("rested")
            case QuestReady() if ours and (
                not probe.setup.quests or event.quest in probe.setup.quests
            ):
                effects.append("quest-credit")
    if seen.claimed_at is not None:
        # Quest credit can come with any other effect. A message can come with a teleport.
        ranks: list[Outcome] = ["teleported", "refused", "battleground", "rested", "quest-credit"]
        if probe.setup.quests and probe.expects("quest-credit"):
            ranks.insert(0, "quest-credit")
        seen.outcome = next((outcome for outcome in ranks if outcome in effects), "silent")


def _nearest(volume: AreaTrigger, seen: Sighting) -> float:
    start, end = seen.path
    return min(
        volume.distance(*(a + (b - a) * i / _SAMPLES for a, b in zip(start, end, strict=True)))
        for i in range(_SAMPLES + 1)
    )
