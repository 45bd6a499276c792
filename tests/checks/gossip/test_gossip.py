"""An NPC with menus in the sandbox, against tables that agree with him or do not."""

from dataclasses import replace

import pytest

from tests.support import npcs
from tests.support.npcs import NPC, PASS, PLACE, SKIP, creature, verdicts
from tests.support.staging import intercept
from wowprobe.sandbox.townsfolk import Page, Talker

PAGES = {
    1: Page(101, "Well met.", (("The mine?", 2), ("Light the fuse.", 0))),
    2: Page(102, "It is deep.", (("How deep?", 3),)),
    3: Page(103, "Very."),
}
STOCK = Page(0xFFFFFF, "Greetings $N")
MANGOS = (
    creature("npc_flags", 1, "gossip_menu_id INT", "1")
    + """
CREATE TABLE gossip_menu (entry INT, text_id INT, script_id INT, condition_id INT);
CREATE TABLE gossip_menu_option (menu_id INT, id INT, option_text TEXT, option_id INT,
    npc_option_npcflag INT, action_menu_id INT, action_script_id INT, condition_id INT);
CREATE TABLE npc_text (ID INT, BroadcastTextID0 INT);
CREATE TABLE broadcast_text (entry INT, male_text TEXT, female_text TEXT);
INSERT INTO gossip_menu VALUES (1, 101, 0, 0), (2, 102, 0, 0), (3, 103, 0, 0);
INSERT INTO gossip_menu_option VALUES (1, 0, 'The mine?', 1, 1, 2, 0, 0),
    (1, 1, 'Light the fuse.', 1, 1, 3, 9, 0), (2, 0, 'How deep?', 1, 1, 3, 0, 0);
INSERT INTO npc_text VALUES (101, 1), (102, 2), (103, 3);
INSERT INTO broadcast_text VALUES (1, 'Well met.', ''), (2, '', 'It is deep.'), (3, 'Very.', '');
"""
)
TRINITY = (
    creature("npcflag", 1, "gossip_menu_id INT", "1")
    + """
CREATE TABLE gossip_menu (MenuID INT, TextID INT);
CREATE TABLE gossip_menu_option (MenuID INT, OptionID INT, OptionText TEXT, OptionType INT,
    OptionNpcFlag INT, ActionMenuID INT);
CREATE TABLE npc_text (ID INT, text0_0 TEXT);
CREATE TABLE smart_scripts (entryorguid INT, source_type INT, event_type INT,
    event_param1 INT, event_param2 INT);
CREATE TABLE conditions (SourceTypeOrReferenceId INT, SourceGroup INT, SourceEntry INT);
INSERT INTO gossip_menu VALUES (1, 101), (2, 102), (3, 103);
INSERT INTO gossip_menu_option VALUES (1, 0, 'The mine?', 1, 1, 2),
    (1, 1, 'Light the fuse.', 1, 1, 3), (1, 2, 'Psst.', 1, 1, 3), (2, 0, 'How deep?', 1, 1, 3);
INSERT INTO npc_text VALUES (101, 'Well met.'), (102, 'It is deep.'), (103, 'Very.');
INSERT INTO smart_scripts VALUES (90010, 0, 62, 1, 1);
INSERT INTO conditions VALUES (15, 1, 2);
"""
)
OPTION = "INSERT INTO gossip_menu_option VALUES ({}, 5, '{}', 1, {}, 0, {}, {});"


def say(realm, pages):
    realm.world = replace(realm.world, talkers={NPC: Talker("Old Flint", PLACE, pages)})


@pytest.fixture
def sweep(realm, tmp_path):
    say(realm, PAGES)
    return lambda sql=MANGOS: npcs.sweep("gossip", realm, tmp_path, sql)


@pytest.fixture
def clicks(realm, monkeypatch):
    found = set()

    def note(player, request, usual):
        found.add(PAGES[player.view.page].options[request.option][0])
        usual()

    intercept(monkeypatch, "CMSG_GOSSIP_SELECT_OPTION", note)
    return found


@pytest.mark.parametrize("sql", [MANGOS, TRINITY], ids=["mangos", "trinity"])
async def test_every_option_is_followed_but_one_with_a_script(sweep, clicks, sql):
    assert (verdicts(await sweep(sql)), clicks) == ([PASS] * 3, {"The mine?", "How deep?"})


@pytest.mark.parametrize(
    ("sql", "clicked"),
    [
        (MANGOS + "UPDATE gossip_menu SET script_id = 4 WHERE entry = 3;", {"The mine?"}),
        (MANGOS + OPTION.format(2, "How deep?", 1, 9, 6), {"The mine?"}),
        (MANGOS + "UPDATE creature_template SET script_name = 'npc_flint';", set()),
        (MANGOS + "UPDATE gossip_menu SET script_id = 4 WHERE entry = 1;", set()),
        (TRINITY + "INSERT INTO smart_scripts VALUES (-1, 0, 64, 0, 0);", set()),
    ],
    ids=["next menu", "namesake", "code", "first menu", "greeting"],
)
async def test_nothing_is_clicked_that_may_start_a_script(sweep, clicks, sql, clicked):
    report = await sweep(sql)
    assert (clicks, [r.message for r in report.results if r.is_trouble]) == (clicked, [])


@pytest.mark.parametrize(
    ("change", "case", "cause", "words"),
    [
        ("UPDATE broadcast_text SET male_text = 'Hi.' WHERE entry = 1;", 0, "wrong-wording", "Hi."),
        ("DELETE FROM npc_text WHERE ID = 101;", 0, "no-such-text", "text 101"),
        ("DELETE FROM broadcast_text WHERE entry = 1;", 0, "no-such-text", "`broadcast_text`"),
        (OPTION.format(1, "Ale?", 1, 0, 0), 1, "option-missing", '"Ale?", of '),
        ("DELETE FROM gossip_menu_option WHERE id = 1;", 1, "extra-option", "Light the fuse."),
        ("UPDATE gossip_menu_option SET action_menu_id = 3;", 2, "leads-elsewhere", "menu 3"),
        ("UPDATE gossip_menu_option SET action_script_id = 0;", 2, "leads-nowhere", "fuse"),
        (OPTION.format(3, "Ale?", 1, 0, 0), 2, "option-missing", '"The mine?" > "How deep?"'),
    ],
)
async def test_a_fault_fails_its_own_case_and_no_other(sweep, change, case, cause, words):
    report, expected = await sweep(MANGOS + change), [PASS] * 3
    expected[case] = ("failed", cause)
    assert verdicts(report) == expected
    assert words in report.results[case].message


@pytest.mark.parametrize(("ai", "verdict"), [("", ("failed", "wrong-text")), ("EventAI", SKIP)])
async def test_another_text_fails_unless_a_script_may_explain_it(sweep, clicks, ai, verdict):
    change = f"UPDATE creature_template SET gossip_menu_id = 2, ai_name = '{ai}';"
    assert (verdicts(await sweep(MANGOS + change)), clicks) == ([verdict, SKIP, SKIP], set())


@pytest.mark.parametrize(
    ("who", "command", "verdict"),
    [(90010, 0, ("failed", "wrong-text")), (90010, 84, SKIP), (-1, 39, SKIP)],
    ids=["speaks", "sets a menu", "starts a script, by guid"],
)
async def test_an_ai_that_only_speaks_and_fights_explains_no_other_text(
    sweep, who, command, verdict
):
    change = f"""UPDATE creature_template SET gossip_menu_id = 2, ai_name = 'EventAI';
        CREATE TABLE creature_ai_events (creature_id INT, action1_script INT, action2_script INT);
        CREATE TABLE creature_ai_scripts (id INT, command INT);
        INSERT INTO creature_ai_events VALUES ({who}, 1, 2), (7, 3, 0);
        INSERT INTO creature_ai_scripts VALUES (1, 15), (2, {command}), (3, 84);"""
    assert verdicts(await sweep(MANGOS + change))[0] == verdict


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("", ("failed", "no-such-menu")),
        ("INSERT INTO gossip_menu VALUES (8, 101, 0, 5);", SKIP),
        ("UPDATE creature_template SET gossip_menu_id = 0;", PASS),
    ],
    ids=["no rows", "condition", "no menu"],
)
async def test_the_stock_text_passes_only_without_a_menu(realm, sweep, change, verdict):
    say(realm, {1: STOCK})
    report = await sweep(f"{MANGOS} UPDATE creature_template SET gossip_menu_id = 8; {change}")
    assert verdicts(report) == [verdict, PASS]


async def test_an_option_may_be_hidden_by_a_flag_or_a_condition_or_marked_for_a_gm(realm, sweep):
    options = (*PAGES[1].options, ("Psst. (GM mode is ON)", 0))
    say(realm, {**PAGES, 1: replace(PAGES[1], options=options)})
    rows = [(1, "Psst.", 1, 0, 6), (2, "Ale?", 128, 0, 0), (3, "Rum?", 1, 0, 6)]
    assert verdicts(await sweep(MANGOS + "".join(OPTION.format(*r) for r in rows))) == [PASS] * 3


async def test_an_npc_without_the_flag_fails_although_it_answers(sweep):
    marshal = "SET id = 90001, position_x = -8947, position_y = -132"
    change = f"UPDATE creature_template SET entry = 90001; UPDATE creature {marshal};"
    assert verdicts(await sweep(MANGOS + change)) == [("failed", "no-flag"), SKIP, SKIP]


@pytest.mark.parametrize(("to_ghosts", "verdict"), [(True, PASS), (False, SKIP)])
async def test_an_npc_that_ignores_the_living_is_tried_as_a_ghost(
    realm, sweep, monkeypatch, to_ghosts, verdict
):
    def greet(player, request, usual):
        if to_ghosts and player.character.corpse:
            player.send(
                "SMSG_GOSSIP_MESSAGE", guid=request.guid, text_id=103, options=[], quests=[]
            )

    intercept(monkeypatch, "CMSG_GOSSIP_HELLO", greet)
    report = await sweep(MANGOS + "UPDATE creature_template SET gossip_menu_id = 3;")
    assert verdicts(report) == [verdict] * 2


async def test_a_row_that_is_never_shown_does_not_keep_its_namesake_from_a_click(sweep, clicks):
    repair = "INSERT INTO gossip_menu_option VALUES (1, 5, 'The mine?', 15, 1, 0, 0, 0);"
    assert (verdicts(await sweep(MANGOS + repair)), "The mine?" in clicks) == ([PASS] * 3, True)
