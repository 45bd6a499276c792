"""Walking into a volume, and seeing what comes of it. Nothing here judges."""

import math
import re
from functools import partial
from itertools import count, pairwise

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Hop, Observation, Probe
from wowprobe.checks.portals.tester import Tester
from wowprobe.client import events
from wowprobe.client.controls import TRAVEL_MESSAGES
from wowprobe.client.events import Event
from wowprobe.client.requests import LATE_ANSWER
from wowprobe.client.world.character.spells import Cast
from wowprobe.client.world.npcs.quests import QuestReady
from wowprobe.client.world.objects.sight import Appeared, Vanished
from wowprobe.config.suite import Outcome
from wowprobe.errors import ProtocolError
from wowprobe.sweeping.worker import SetupError
from wowprobe.triggers.approach import Approach
from wowprobe.triggers.volume import AreaTrigger

HOP_LIMIT = 4
LONGEST_WAIT = 120
"""Seconds, for a script's cooldown or its delay."""
_SAMPLES = 50
_ANSWERS = {"SMSG_NOTIFICATION", "SMSG_QUESTUPDATE_COMPLETE", *TRAVEL_MESSAGES}
"""The messages by which a server answers a trigger."""


async def observe(
    tester: Tester, probe: Probe, volume: AreaTrigger, approach: Approach
) -> Observation:
    """Walk in. A second try confirms silence, and a refusal that is only a line of chat."""
    script = tester.known.tables.scripts.get(probe.trigger)
    may_rest = await _get_ready(tester, probe, approach)
    delay = min(script.delay, LONGEST_WAIT) if script else 0
    patience = LATE_ANSWER if script or probe.expectations else 0
    first = await _walk_in(tester, probe, volume, approach, may_rest, delay, patience)
    if first.outcome != "silent":
        return first
    await tester.controls.walk([*reversed(approach.via), approach.park.point])
    cools_down = script is not None and 0 < script.cooldown <= LONGEST_WAIT
    if script and cools_down and probe.expectations:
        await tester.bot.stay(script.cooldown + 1)  # the server counts in whole seconds
    await tester.controls.settle()
    if tester.bot.position.distance_to(approach.park) > 1:  # a script moved the bot late
        may_rest = await _get_ready(tester, probe, approach)
    seen = await _walk_in(tester, probe, volume, approach, may_rest, delay, 0)
    seen.tries, seen.only_at_second_try = 2, seen.outcome != "silent" and not cools_down
    # A broadcast also comes when no trigger is sent, and seldom twice just after one.
    answers = [line for line in seen.lines if line in first.lines and line not in tester.background]
    if seen.outcome == "silent" and answers:
        seen.outcome, seen.refusal, seen.text = "refused", "message", answers[0]
    return seen


async def _get_ready(tester: Tester, probe: Probe, approach: Approach) -> bool:
    """Says whether a rest flag would be the trigger's doing."""
    await tester.prepare(probe, approach.park)
    if not probe.expects("rested") and probe.expectations:
        return probe.trigger in tester.known.tables.inns or not tester.known.core.portals.rest_timer
    if await tester.stop_resting(probe, approach.park):
        return True
    if any(e.outcomes == ("rested",) or e.formerly == "rested" for e in probe.expectations):
        raise SetupError(
            "already-resting",
            "The character rests before it steps in, as in a capital, so the inn cannot be judged.",
            by_design=True,
        )
    return False


async def _walk_in(
    tester: Tester,
    probe: Probe,
    volume: AreaTrigger,
    approach: Approach,
    count_rest: bool,
    delay: float,
    patience: float,
) -> Observation:
    """It waits `delay` seconds for a script's teleport, and `patience` if nothing has come."""
    bot, controls = tester.bot, tester.controls
    seen = Observation(bot.position, [bot.position.point], on_floor=approach.on_floor)
    held, happened = controls.latch.held, list[Event]()
    unread = controls.unread

    hops = count(1)

    def note(event: Event) -> None:
        if isinstance(event, Appeared | Vanished):  # these would keep every object alive
            return
        happened.append(event)
        if isinstance(event, events.TriggerSent) and event.trigger == probe.trigger:
            tester.answers = heard
        if isinstance(event, events.Teleported) and next(hops) >= HOP_LIMIT:
            controls.send_triggers("off")

    async def follow_hops() -> None:
        answered = controls.triggers_sent
        while (
            controls.is_halted or controls.triggers_sent != answered
        ):  # the landing is inside a volume
            answered = controls.triggers_sent
            await tester.controls.settle()

    heard: list[events.Heard] = []
    stop = bot.on(Event, note)
    controls.send_triggers("halt first")
    try:
        sent = controls.triggers_sent
        walked = await controls.walk([*approach.via, approach.goal])
        # A walk that has sent a trigger and arrives has waited for the server already.
        if not isinstance(walked, events.Arrived) or controls.triggers_sent == sent:
            await controls.read()  # a script's teleport may be followed by the row's
        await follow_hops()
        tester.answers = None
        _read(seen, probe, happened, tester.known, count_rest=count_rest)
        if seen.sent_at and (wait := delay or (patience if seen.outcome == "silent" else 0)):
            await bot.stay(wait + 1 if delay else wait)
            await tester.controls.settle()
            await follow_hops()
            _read(seen, probe, happened, tester.known, count_rest=count_rest)
    finally:
        controls.send_triggers("off")
        tester.answers = None
        stop()
    controls.check_open()
    if garbled := _ANSWERS & (controls.unread - unread).keys():
        raise ProtocolError(f"The server's answer, {min(garbled)}, could not be read.")
    seen.lines = _possible_refusals(heard, probe, tester.known)
    moved = [e for e in happened if isinstance(e, events.Teleported)]
    end, way = (moved[0].origin if moved else bot.position).point, (*approach.via, approach.goal)
    seen.path += [*way[: way.index(min(way, key=partial(math.dist, end)))], end]
    if seen.sent_at is None:
        fired = [e.trigger for e in happened if isinstance(e, events.TriggerSent)]
        seen.other = held.id if held and held is not volume else next(iter(fired), None)
        seen.nearest = _nearest(volume, seen)
    return seen


def _possible_refusals(heard: list[events.Heard], probe: Probe, known: Knowledge) -> list[str]:
    rules = known.core.portals
    kinds = ("notice", "system") if rules.refuses_in_chat and not probe.setup.gm else ("notice",)
    lines = [line.text for line in heard if line.kind in kinds]
    return [line for line in lines if not (rules.debug_line and re.match(rules.debug_line, line))]


def _read(
    seen: Observation, probe: Probe, happened: list[Event], known: Knowledge, *, count_rest: bool
) -> None:
    effects: list[Outcome] = []
    refusals: list[events.Refused] = []
    seen.hops, seen.moved_on = [], []
    last, unanswered, spell = None, False, False
    for event in happened:
        ours = last == probe.trigger and not seen.hops
        match event:
            case events.TriggerSent():
                last, unanswered, spell = event.trigger, True, False
                if last == probe.trigger and not seen.hops:
                    seen.sent_at = event.position
            case Cast():
                spell = True
            case events.Teleported() if last is not None:
                if not seen.hops or (unanswered and _is_portal(last, known, after_spell=spell)):
                    seen.hops.append(Hop(last, event.position))
                    effects.append("teleported")
                elif len(seen.hops) == 1:
                    seen.moved_on.append(event.position)
                unanswered = False
            case events.Refused() if ours:
                refusals.append(event)
                effects.append("refused")
            case events.BattlegroundOffered() if ours:
                effects.append("battleground")
            case events.RestChanged(resting=True) if ours and count_rest:
                effects.append("rested")
            case QuestReady() if ours and (
                not probe.setup.quests or event.quest in probe.setup.quests
            ):
                effects.append("quest-credit")
    if refusals:  # cmangos repeats some after every message of ours
        seen.refusal = refusals[-1].reason
        seen.text = " ".join(dict.fromkeys(refusal.text for refusal in refusals))
    if seen.sent_at is not None:
        # Quest credit can come with any other effect. A message can come with a teleport.
        ranks: list[Outcome] = ["teleported", "refused", "battleground", "rested", "quest-credit"]
        if probe.setup.quests and probe.expects("quest-credit"):
            ranks.insert(0, "quest-credit")
        seen.outcome = next((outcome for outcome in ranks if outcome in effects), "silent")


def _is_portal(trigger: int, known: Knowledge, *, after_spell: bool) -> bool:
    """Whether a teleport that follows this trigger, which the bot landed in, is its doing."""
    tables = known.tables
    may_be = trigger in tables.scripts or not tables.teleports
    return trigger in tables.teleports or (may_be and not after_spell)


def _nearest(volume: AreaTrigger, seen: Observation) -> float:
    return min(
        volume.distance(*(a + (b - a) * i / _SAMPLES for a, b in zip(start, end, strict=True)))
        for start, end in pairwise(seen.path)
        for i in range(_SAMPLES + 1)
    )
