"""What the bot makes of real servers' messages, recorded during the live tests of fights.

The numbers are those that the spells of `support/arena.py` were given.
"""

from pathlib import Path

import pytest

import wowprobe
from wowprobe import Damaged, Healed, Replay

EVERY_BUILD = pytest.mark.parametrize("core", ["vmangos", "cmangos", "azerothcore"])


async def play(core, name, look=lambda bot: None):
    """The events, and each new value that `look` had on the way."""
    replay = Replay(Path(__file__).with_name("fights") / f"{core}-{name}.jsonl")
    events, values = [], []
    async for item in replay:
        if isinstance(item, wowprobe.Event):
            events.append(item)
        elif replay.bot and replay.bot.me.level and [value := look(replay.bot)] != values[-1:]:
            values.append(value)
    assert (replay.failed, replay.skipped) == (0, 0)
    return events, values


def of(events, kind, *fields):
    found = (event for event in events if isinstance(event, kind))
    return [tuple(getattr(event, field) for field in fields) for event in found]


@EVERY_BUILD
async def test_absorbs_crits_misses_and_immunity(core):
    events, _ = await play(core, "misses")
    hits = of(events, Damaged, "school", "outcome", "amount", "absorbed")
    assert [hit[1:] for hit in hits if hit[0] == "fire"][:2] == [
        ("hit", 12, 8),
        ("critical", 30, 0),
    ]
    reasons = of(events, wowprobe.SpellMissed, "reason")
    assert (reasons[0] in [("miss",), ("resist",)], reasons[-1]) == (True, ("immune",))


@EVERY_BUILD
async def test_swings_ticks_and_shields(core):
    events, _ = await play(core, "swings")
    hits = of(events, Damaged, "outcome", "school", "amount")
    thorns = 0 if core == "azerothcore" else 6  # there the bot's ward takes them
    assert {("tick", "fire", 5), ("shield", "nature", thorns)} <= set(hits)
    absorbed = {hit[:2] for hit in of(events, Damaged, "school", "amount", "absorbed") if hit[2]}
    assert absorbed == {("physical", 0)}


@EVERY_BUILD
async def test_heals_power_and_dispels(core):
    events, _ = await play(core, "heals")
    assert of(events, Healed, "amount", "tick")[:2] == [(10, False), (4, True)]
    assert of(events, wowprobe.Energized, "amount", "power_kind")[:2] == [(7, "mana"), (3, "mana")]
    assert len(of(events, wowprobe.Dispelled)) == 1


@EVERY_BUILD
async def test_stats(core):
    _, (first, *_, last) = await play(core, "stats", lambda bot: bot.me.stats)
    assert (last.strength - first.strength, last.armor - first.armor) == (10, 30)
    assert (last.resistances["fire"], last.spell_power["fire"], last.cast_speed) == (25, 15, 0.8)


@EVERY_BUILD
async def test_a_pets_orders_and_spells(core):
    def look(bot):
        return bot.pet.stance, bot.pet.command, len(bot.pet.autocast)

    events, states = await play(core, "pet", look)
    assert {("passive", "stay", 0), ("passive", "follow", 1)} <= set(states)
    assert [bool(pet) for (pet,) in of(events, wowprobe.PetChanged, "pet")] == [True, False]


@EVERY_BUILD
async def test_a_duel_is_declined_and_two_are_fought(core):
    events, states = await play(core, "duel", lambda bot: bot.duel.state)
    assert states == [
        "none",
        "challenged",
        *["none", "challenged", "countdown", "fighting"] * 2,
        "none",
    ]
    assert of(events, wowprobe.DuelEnded, "decided") == [(False,), (True,), (True,)]


async def test_threat():
    events, _ = await play("azerothcore", "threat")
    lists = [list(threat.values()) for (threat,) in of(events, wowprobe.ThreatChanged, "threat")]
    assert lists[lists.index([60, 20]) :][:2] == [[60, 20], [20]]
    assert lists[-1] == []


async def test_talents():
    _, ranks = await play("azerothcore", "talents", lambda bot: bot.talents.ranks)
    assert ranks == [{}, {76: 1}, {76: 3}, {}]


async def test_a_passenger_becomes_the_driver():
    def look(bot):
        return bot.vehicle.seat, bot.vehicle.is_driving

    events, states = await play("azerothcore", "vehicle", look)
    assert of(events, wowprobe.SeatChanged, "seat") == [(1,), (0,), (None,)]
    assert {(1, False), (0, True)} <= set(states) and states[-1] == (None, False)
