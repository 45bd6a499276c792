import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.realm import join
from wowprobe import ActionError, FailedError, InputError, Mover, Position, perform
from wowprobe.automation import verbs
from wowprobe.automation.actions import ACTIONS, parse_action, parse_line
from wowprobe.automation.placeholders import Scene, check_placeholders, fill
from wowprobe.cores import get_core
from wowprobe.protocol.builds import get_build


@pytest.mark.parametrize(
    ("line", "data", "action"),
    [
        ("SAY  it's .fine", {"Say": "it's .fine"}, verbs.Say("it's .fine")),
        ("whisper Ann a b", {"whisper": "a b", "TO": "Ann"}, verbs.Whisper("a b", "Ann")),
        (" .gm on", {"command": ".gm on"}, verbs.Command(".gm on")),
        ("walk (-1, 2.5, 3)", {"walk": [-1, 2.5, 3]}, verbs.Walk((-1, 2.5, 3))),
        ("walk\t1 2", {"walk": "1,2"}, verbs.Walk((1, 2))),
        ("travel 1, 2, 3 on map 36", {"travel": [1, 2, 3], "map": 36}, verbs.Travel((1, 2, 3), 36)),
        ("fly 4", {"fly": 4}, verbs.Fly(4)),
        ("ride 1", {"ride": 1}, verbs.Ride(1)),
        ("walk Infernal Imp", {"walk": "Infernal Imp"}, verbs.Walk("Infernal Imp")),
        ("cast 133 on Old Wolf", {"cast": 133, "target": "Old Wolf"}, verbs.Cast(133, "Old Wolf")),
        ("cast Frost Armor", {"cast": "Frost Armor"}, verbs.Cast("Frost Armor")),
        ("wait 2s", {"wait": 2}, verbs.Wait(2)),
        ("look", {"look": True}, verbs.Look()),
        ("where", {"where": True}, verbs.Where()),
    ],
)
def test_a_line_and_a_table_give_the_same_action(line, data, action):
    assert parse_line(line) == parse_action(line) == parse_action(data) == action


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"sya": "x"}, "Did you mean 'say'"),
        ({"say": "x", "wait": 1}, "cannot both"),
        ({"say": "x", "to": "y"}, "no key 'to'"),
        ({"say": 5}, "put its value in quotes"),
        ({"say": "x" * 256}, "255 bytes"),
        ({"whisper": "x"}, "`to`"),
        ({"command": ".a\n.b"}, "line break"),
        ({"walk": [1]}, "X, Y and Z"),
        ("walk 1 nan 3", "finite"),
        ("walk 1 2 x", "X, Y and Z"),
        ("travel Goldshire", "X, Y and Z"),
        ("travel 1 inf", "finite"),
        ("travel 1 2 3 on Kalimdor", "by its id"),
        ("fly -4", "not a taxi node"),
        ({"ride": -1}, "by its id"),
        ("wait soon", "Write: wait SECONDS"),
        ("wait -1", "from 0"),
        ("cast -5", "not a spell"),
        ("say", "Write: say TEXT"),
        (".", "not a command"),
        ([], "a table"),
    ],
)
def test_a_bad_action_is_refused_with_its_cause(data, text):
    with pytest.raises(InputError, match=text):
        parse_action(data)


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1-. \n{", max_size=6)
VALUES = PLAIN | st.lists(PLAIN, max_size=3)


@given(st.dictionaries(st.sampled_from([*ACTIONS, "to", "target"]), VALUES, min_size=1, max_size=2))
def test_any_json_is_an_action_or_an_input_error(data):
    try:
        assert parse_action(data).word in data
    except InputError as error:
        assert str(error)


async def test_results_are_json(realm, gm):
    async with join(realm, "a", character="Ann") as ann:
        await ann.walk_to(-8970, -132, 83.5)
        lines = (".gm on", "walk ann", "select Ann", "look 4", "where", "yell hi", "wait 1")
        command, walk, select, look, where, *_ = [await perform(gm, line) for line in lines]
        with pytest.raises(ActionError, match="Nothing named 'Bob'"):
            await perform(gm, {"walk": "Bob"})
    assert json.loads(json.dumps([command, walk, select, look], allow_nan=False))
    assert (command, select) == ({"replies": ["GM mode is ON"]}, {"guid": ann.me.guid})
    assert (walk["event"], walk["x"]) == ("arrived", where["x"])
    assert [(thing["name"], thing["distance"]) for thing in look["objects"]] == [("Ann", 3)]
    with pytest.raises(FailedError, match="no"):
        await perform(gm, "fail no")


def filled(line, name="Ann", chat="", kind="player", core="vmangos"):
    check_placeholders(action := parse_line(line))
    scene = Scene("r", "arena", "Me", Mover(kind, name, 7), Position(1, 2.345, 3, 4), chat)
    build = get_build(5875 if core == "vmangos" else 12340)
    return fill(action, scene, get_core(core, build).commands)


def test_placeholders_are_filled_once_and_braces_can_be_doubled():
    assert filled("log {{{MOVER}}} {chat} {area}", chat="{bot}").text == "{Ann} {bot} arena"
    assert filled(".go xyz {x} {y} {z} {map}").text == ".go xyz 2.35 3 4 1"
    assert filled("cast 1 on {mover}").target == 7
    assert filled("whisper {mover} hi").to == "Ann"


def test_long_chat_is_cut_to_what_can_be_said():
    assert filled("say You said: {chat}", chat="é" * 127).text == "You said: " + "é" * 122


def test_a_name_in_a_command_cannot_pick_a_subcommand():
    assert filled(".tele {mover}", "Del").text == '.tele "Del"'
    assert filled('.send mail {mover} "Hi {mover}" "x"').text == '.send mail "Ann" "Hi Ann" "x"'


@pytest.mark.parametrize("core", ["azerothcore", "trinitycore"])
def test_a_player_is_named_by_a_link_where_quotes_would_be_part_of_the_name(core):
    assert filled(".tele name {mover} {area}", core=core).text == (
        '.tele name |cffffffff|Hplayer:Ann|h[Ann]|h|r "arena"'
    )
    assert filled('.send mail {bot} "Hi {mover}"', core=core).text == (
        '.send mail |cffffffff|Hplayer:Me|h[Me]|h|r "Hi Ann"'
    )
    assert filled(".tele {mover}", "Del", kind="creature", core=core).text == '.tele "Del"'


@pytest.mark.parametrize("name", ['a" .gm on', "a\n.gm on", "|Hplayer:x|h", ".gm", "$target"])
def test_a_strange_name_never_reaches_a_command(name):
    with pytest.raises(ActionError, match="not safe"):
        filled(".summon {mover}", name)


@pytest.mark.parametrize(
    "line",
    [
        ".{mover}",
        "command {mover} x",
        ". {mover}",
        ".g{mover}",
        ".tele d{mover}",
        ".say {chat}",
        "say {name}",
    ],
)
def test_a_placeholder_that_could_steer_a_command_is_refused_on_load(line):
    with pytest.raises(InputError):
        check_placeholders(parse_line(line))
