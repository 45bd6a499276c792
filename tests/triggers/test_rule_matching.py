import itertools

import pytest

from wowprobe import InputError, Mover, Position
from wowprobe.triggers.movers import Movers
from wowprobe.triggers.rules import Matcher, Rule

AT = Position(0, 0, 0, 0)
BOT, ANN, PLAYER_BOT = Mover("bot", "Me", 1), Mover("player", "Ann", 2), Mover("player", "Bot", 3)
HOGGER = Mover("creature", "Hogger", 4, 448)


def rule(on, area="a", who="anyone", seconds=None):
    return Rule(f"{on} {area}", on, area, Movers(who), ["act"], seconds)


def fired(edges):
    return [(rule.name, edge.mover.name) for edge in edges for rule in edge.rules]


@pytest.mark.parametrize(
    ("who", "picked"),
    [
        ("bot", [BOT]),
        ("Any_Player", [ANN, PLAYER_BOT]),
        ("any creature", [HOGGER]),
        (" hogger ", [HOGGER]),
        (448, [HOGGER]),
        ("player:Bot", [PLAYER_BOT]),
        ("creature: Ann", []),
        (["bot", "ann"], [BOT, ANN]),
        (ANN, [ANN]),
    ],
)
def test_words_pick_movers(who, picked):
    assert [mover for mover in (BOT, ANN, PLAYER_BOT, HOGGER) if mover in Movers(who)] == picked


@pytest.mark.parametrize("who", ["", [], "player:", 1.5])
def test_a_mover_that_names_nobody_is_refused(who):
    with pytest.raises(InputError):
        Movers(who)


def test_a_stay_fires_once_a_visit_and_counts_from_each_entry():
    matcher = Matcher([rule("stayed", seconds=3)])
    inside = {0: True, 2: True, 2.5: False, 3: True, 5.9: True, 6: True, 60: True, 61: False}
    inside |= {62: True, 65: True}
    times = [t for t, i in inside.items() if fired(matcher.step(t, ANN, AT, ["a"] * i))]
    assert times == [6, 65]


def test_five_areas_five_movers_and_five_rules_stay_independent():
    movers = [Mover("player", f"P{i}", i) for i in range(5)]
    matcher = Matcher(rule("entered_area", area) for area in "abcde")
    for count, mover in itertools.product(range(5), movers):
        areas = [("abcde" * 2)[mover.guid + i] for i in range(count + 1)]
        assert fired(matcher.step(0, mover, AT, areas)) == [
            (f"entered_area {areas[-1]}", mover.name)
        ]
        assert matcher.step(0, mover, AT, areas) == []


def test_a_missing_mover_has_left_and_is_then_forgotten():
    matcher = Matcher([rule("left_area")])
    for mover in (ANN, HOGGER):
        matcher.step(0, mover, AT, ["a"])
    assert fired(matcher.keep_only({ANN.guid})) == [("left_area a", "Hogger")]
    assert fired(matcher.keep_only(set())) == [("left_area a", "Ann")]
    assert matcher.areas() == set()
