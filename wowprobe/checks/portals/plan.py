"""Which probes a run has: those of the tables, a baseline and a suite, merged."""

from dataclasses import replace

from wowprobe.checks.portals.baseline import AS_BEFORE
from wowprobe.checks.portals.battles import why_out_of_reach
from wowprobe.checks.portals.cases import cases, listed_triggers
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import ENTER, Expectation, Probe, Setup
from wowprobe.config.suite import SuiteEntry
from wowprobe.errors import InputError
from wowprobe.sweeping.kind import Choice

_ANY_EFFECT = Expectation(
    "request", ("teleported", "refused", "rested", "quest-credit", "battleground")
)


def plan(known: Knowledge, choice: Choice) -> list[Probe]:
    """By trigger, each with `enter` first. A suite's entry replaces the tables' of its case."""
    ids, suite, baseline = choice.ids, choice.suite, choice.baseline
    stated = {entry.trigger for entry in suite} | {entry.trigger for entry in baseline}
    chosen = set(ids) or listed_triggers(known) | stated
    if choice.every:
        chosen |= {volume.id for volume in known.triggers}
    if not chosen:
        raise InputError(
            "There is nothing to probe. Give trigger ids, --tables, --suite, --baseline or --all."
        )
    probes = {p.key: p for trigger in chosen for p in cases(trigger, known)}
    probes |= {p.key: p for p in map(from_suite, suite)}
    for stored in (entry.probe for entry in baseline):
        if (probe := probes.get(stored.key)) is None:
            probes[stored.key] = stored
        elif probe.setup == stored.setup or probe.case == ENTER:
            both = stored.expectations + probe.expectations
            probes[stored.key] = replace(probe, expectations=both)
        else:  # such as a gate whose level has changed: try the old one as well
            old = replace(stored, case=stored.case + AS_BEFORE)
            probes[old.key] = old
    described = {trigger for trigger, _ in probes}
    for trigger in chosen:
        # Somebody who asks about one trigger by its id expects it to do something.
        wanted = (_ANY_EFFECT,) if trigger in ids and trigger not in described else ()
        probes.setdefault((trigger, ENTER), Probe(trigger, ENTER, Setup(gm=True), wanted))
    kept = [p for p in probes.values() if p.trigger in chosen]
    kept.sort(key=lambda probe: (probe.trigger, probe.case != ENTER))
    return [replace(probe, skip=_why_untried(probe, known, choice)) for probe in kept]


def from_suite(entry: SuiteEntry) -> Probe:
    setup = Setup(
        gm=entry.name == ENTER if entry.gm is None else entry.gm,
        level=entry.level,
        team=entry.team,
        quests=tuple(entry.quests),
        items=tuple(entry.items),
        corpse_map=entry.corpse_map,
        raid=entry.raid,
    )
    if setup.level is None and not setup.gm:
        setup = replace(setup, level=1)  # and not the level that the probe before it left
    landing = entry.landing.position if entry.landing else None
    expected = Expectation("suite", (entry.outcome,), landing, entry.tolerance, entry.message)
    facing = entry.landing.facing if entry.landing else None
    return Probe(entry.trigger, entry.name, setup, (replace(expected, facing=facing),))


def _why_untried(probe: Probe, known: Knowledge, choice: Choice) -> str | None:
    # With a core that is only a guess, the run finds out whether there is a way in.
    is_open = choice.server_wide and known.core.is_guess
    if not is_open and (why := why_out_of_reach(probe, known, server_wide=choice.server_wide)):
        return why
    # Asking now also has the takers read before any bot is online.
    quests = () if known.core.is_guess else probe.setup.rewarded
    hand_ins = (known.why_no_hand_in(quest, probe.setup.team) for quest in quests)
    return probe.skip or next(filter(None, hand_ins), None)
