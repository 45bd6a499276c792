"""Spells, objects and gossip that teleport in the sandbox, against tables that a test writes."""

from dataclasses import replace

import pytest

from tests.support import npcs
from tests.support.npcs import NPC, PASS, PLACE, SKIP, creature
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import make_kind
from wowprobe.checks.teleports.judge import silence_fault
from wowprobe.checks.teleports.traveller import Trip
from wowprobe.checks.teleports.ways import CREATURES, OBJECTS
from wowprobe.position import Position
from wowprobe.protocol.builds import WRATH
from wowprobe.sandbox.townsfolk import Page, Talker
from wowprobe.sandbox.world import Npc
from wowprobe.triggers.table import TriggerTable

THERE, ELSEWHERE = Position(1, 100, 200, 30, 1.5), Position(1, 110, 200, 30, 1.5)
PORTAL = Npc(7, "", Position(0, -8000, 0, 50), "object", leads_to=THERE)
SPELL, OBJECT, TALKER = 5, OBJECTS + 7, CREATURES + NPC
TABLES = (
    creature("npc_flags", 1, "gossip_menu_id INT", "1")
    + """
CREATE TABLE faction_template (id INT, faction_id INT, hostile_mask INT);
INSERT INTO faction_template VALUES (35, 0, 0);
CREATE TABLE spell_template (entry INT, name TEXT, effect1 INT, effectImplicitTargetA1 INT,
    effectImplicitTargetB1 INT, effectTriggerSpell1 INT, requiresSpellFocus INT, AreaId INT);
INSERT INTO spell_template VALUES (5, 'Blink Away', 5, 25, 17, 0, 0, 0);
CREATE TABLE spell_target_position (id INT, target_map INT, target_position_x FLOAT,
    target_position_y FLOAT, target_position_z FLOAT, target_orientation FLOAT);
INSERT INTO spell_target_position VALUES (5, 1, 100, 200, 30, 1.5);
CREATE TABLE gameobject_template (entry INT, name TEXT, type INT, data0 INT);
INSERT INTO gameobject_template VALUES (7, 'Portal', 22, 5);
CREATE TABLE gameobject (guid INT, id INT, map INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO gameobject VALUES (1, 7, 0, -8000, 0, 50);
CREATE TABLE gossip_menu_option (menu_id INT, id INT, option_text TEXT, option_id INT,
    action_menu_id INT, action_script_id INT, condition_id INT);
INSERT INTO gossip_menu_option VALUES (1, 0, 'Travel?', 1, 2, 0, 0), (2, 0, 'Go.', 1, 0, 9, 0);
CREATE TABLE gossip_scripts (id INT, delay INT, command INT, datalong INT, target_type INT,
    data_flags INT, x FLOAT, y FLOAT, z FLOAT, o FLOAT, condition_id INT);
INSERT INTO gossip_scripts VALUES (9, 0, 6, 1, 0, 1, 100, 200, 30, 1.5, 0);
"""
)
NOT_MOVED = ("failed", "no-teleport")
LOCKED = replace(PORTAL, row=1, ignores_clicks=True)
LOCK = "ALTER TABLE gameobject_template ADD flags INT; UPDATE gameobject_template SET flags = 16;"
SUMMON = "INSERT INTO gossip_scripts (id, command, datalong) VALUES (9, 10, 1);"


@pytest.fixture
def sweep(realm, tmp_path):
    realm.account("gm1").security = 6

    async def run(sql="", to=THERE, option="Go.", portal=PORTAL, others=(), **options):
        last = Page(2, "Ready?", ((option, 0),), ((0, to),) if to else ())
        realm.world = replace(
            realm.world,
            talkers={NPC: Talker("Old Flint", PLACE, {1: Page(1, "", (("Travel?", 2),)), 2: last})},
            bystanders=(replace(portal, leads_to=to), *others),
            teleport_spells={5: to},
        )
        return await npcs.sweep("teleports", realm, tmp_path, TABLES + sql, **options)

    return run


async def test_a_spell_an_object_and_an_option_land_where_their_rows_say(sweep):
    report = await sweep()
    assert [(r.id, r.case, r.status) for r in report.results] == [
        (SPELL, "cast", "passed"),
        (OBJECT, "use", "passed"),
        (TALKER, "option-2-0", "passed"),
    ]


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        (ELSEWHERE, "wrong-landing"),
        (replace(THERE, facing=3), "wrong-facing"),
        (None, "no-teleport"),
    ],
)
async def test_another_landing_or_none_fails_and_names_the_row(sweep, to, cause):
    report = await sweep(to=to)
    assert npcs.verdicts(report) == [("failed", cause)] * 3
    assert "Blink Away (spell 5) in `spell_target_position`" in report.results[1].message
    assert "script 9 of `gossip_scripts`" in report.results[2].message


@pytest.mark.parametrize(
    ("change", "id", "verdict"),
    [
        ("DELETE FROM spell_target_position;", OBJECT, ("failed", "no-destination")),
        ("DELETE FROM spell_template;", SPELL, ("failed", "no-such-spell")),
        ("UPDATE spell_template SET effectImplicitTargetA1 = 6;", SPELL, SKIP),
        ("UPDATE gossip_scripts SET condition_id = 3;", TALKER, SKIP),
        ("UPDATE spell_template SET requiresSpellFocus = 4;", SPELL, SKIP),
        ("UPDATE spell_template SET AreaId = 12;", SPELL, SKIP),
        ("UPDATE spell_template SET effectImplicitTargetA1 = 20;", SPELL, NOT_MOVED),
        ("UPDATE spell_template SET effectImplicitTargetA1 = 20;", OBJECT, SKIP),
    ],
    ids=["no row", "no spell", "for an enemy", "condition", "focus", "area", "party", "its party"],
)
async def test_the_tables_explain_or_excuse_a_bot_that_stays(sweep, change, id, verdict):
    assert npcs.verdicts(await sweep(change, to=None, ids=[id])) == [verdict]


async def test_a_spell_with_no_row_that_teleports_on_the_spot_still_lacks_its_row(sweep):
    report = await sweep("DELETE FROM spell_target_position;", to=PORTAL.position, ids=[OBJECT])
    assert npcs.verdicts(report) == [("failed", "no-destination")]


@pytest.mark.parametrize(("condition", "verdict"), [(0, ("failed", "option-missing")), (3, SKIP)])
async def test_an_absent_option_fails_unless_it_has_a_condition(sweep, condition, verdict):
    change = f"UPDATE gossip_menu_option SET condition_id = {condition};"
    assert npcs.verdicts(await sweep(change, option="Stay.", cases=["option"])) == [verdict]


@pytest.mark.parametrize(("server_wide", "verdict"), [(False, SKIP), (True, PASS)])
async def test_a_script_that_changes_the_world_needs_leave(sweep, server_wide, verdict):
    report = await sweep(SUMMON, ids=["Old Flint"], server_wide=server_wide)
    assert npcs.verdicts(report) == [verdict]


@pytest.mark.parametrize(("to", "verdict"), [(THERE, PASS), (None, NOT_MOVED)])
async def test_a_locked_portal_is_used_by_command_even_beside_another_object(sweep, to, verdict):
    beside = Npc(8, "", replace(PORTAL.position, x=-7999.9), "object", row=2, leads_to=ELSEWHERE)
    report = await sweep(LOCK, to, portal=LOCKED, others=[beside], ids=[OBJECT])
    assert npcs.verdicts(report) == [verdict]
    assert ("A GM command used it" in report.results[0].message) == (verdict == PASS)


async def test_a_locked_portal_is_skipped_if_the_command_selects_another_row(sweep):
    report = await sweep(LOCK, portal=replace(LOCKED, row=2), ids=[OBJECT])
    assert npcs.verdicts(report) == [SKIP]
    assert "Its flags make it unusable" in report.results[0].message


async def test_a_long_cast_that_the_server_does_not_announce_is_waited_for(sweep, realm):
    realm.world = replace(realm.world, cast_seconds=20)
    assert npcs.verdicts(await sweep(ids=[SPELL])) == [PASS]


async def test_a_spell_is_skipped_for_an_account_that_may_not_cast(sweep, realm):
    realm.account("gm1").security = 4
    assert npcs.verdicts(await sweep(ids=[SPELL])) == [("skipped", "no-rights")]


async def test_a_changed_landing_touches_the_spell_and_the_object_that_casts_it(sweep, tmp_path):
    (file := tmp_path / "change.sql").write_text("UPDATE spell_target_position SET target_map = 0;")
    report = await sweep(change=file)
    assert [(r.id, r.cause) for r in report.results] == [
        (SPELL, "wrong-landing"),
        (OBJECT, "wrong-landing"),
    ]


def all_ways(folder, sql):
    (file := folder / "world.sql").write_text(sql)
    return make_kind("teleports", Inputs(WRATH, TriggerTable(()), [str(file)])).rows()


def landings(folder, sql):
    ways = all_ways(folder, sql)
    return {
        (id, way.case): [(landing.position.x, landing.delay) for landing in way.landings]
        for id in ways
        for way in ways[id]
    }


def test_a_script_that_moves_the_npc_is_no_way_to_travel(tmp_path):
    found = landings(tmp_path, TABLES + "UPDATE gossip_scripts SET data_flags = 0;")
    assert list(found) == [(SPELL, "cast"), (OBJECT, "use")]


def test_a_spell_for_creatures_is_no_way_to_travel(tmp_path):
    found = landings(tmp_path, TABLES + "UPDATE spell_template SET effectImplicitTargetA1 = 38;")
    assert list(found) == [(TALKER, "option-2-0")]


def test_a_spell_is_cast_beside_its_focus(tmp_path):
    sql = """UPDATE spell_template SET requiresSpellFocus = 4;
    INSERT INTO gameobject_template VALUES (8, 'Altar', 8, 4);
    INSERT INTO gameobject VALUES (2, 8, 1, 7, 8, 9);"""
    (way,) = all_ways(tmp_path, TABLES + sql)[SPELL]
    assert (way.focus, way.landings[0].doubt) == (Position(1, 7, 8, 9), None)


@pytest.mark.parametrize(
    ("maps", "refusal", "cause"), [({0}, None, "no-such-map"), ({0, 1}, "Full.", "refused")]
)
def test_an_unknown_map_or_the_servers_word_explains_a_bot_that_stays(
    tmp_path, maps, refusal, cause
):
    (way,) = all_ways(tmp_path, TABLES)[SPELL]
    assert silence_fault(way, Trip(refusal=refusal), maps).code == cause


def test_cmangos_scripts_count_milliseconds_and_are_followed_through_a_trigger(tmp_path):
    sql = """
    INSERT INTO spell_template VALUES (6, 'Send', 64, 25, 0, 5, 0, 0);
    DROP TABLE gossip_scripts;
    CREATE TABLE dbscripts_on_gossip (id INT, delay INT, command INT, datalong INT,
        buddy_entry INT);
    INSERT INTO dbscripts_on_gossip VALUES (9, 1500, 15, 6, 0);"""
    assert landings(tmp_path, TABLES + sql)[TALKER, "option-2-0"] == [(100, 1.5)]


def test_smart_scripts_are_followed_through_links_and_timed_lists(tmp_path):
    sql = (
        creature("npcflag", 1, "gossip_menu_id INT", "1")
        + f"""
    CREATE TABLE gossip_menu_option (MenuID INT, OptionID INT, OptionText TEXT, OptionType INT);
    INSERT INTO gossip_menu_option VALUES (1, 0, 'Stay.', 1), (1, 1, 'Go.', 1);
    CREATE TABLE spell_dbc (ID INT, Effect_2 INT, ImplicitTargetA_2 INT, ImplicitTargetB_2 INT);
    INSERT INTO spell_dbc VALUES (5, 5, 1, 17);
    CREATE TABLE spell_target_position (ID INT, EffectIndex INT, MapID INT,
        PositionX FLOAT, PositionY FLOAT, PositionZ FLOAT);
    INSERT INTO spell_target_position VALUES (5, 0, 0, 1, 0, 0), (5, 1, 0, 2, 0, 0);
    CREATE TABLE smart_scripts (entryorguid INT, source_type INT, id INT, link INT, event_type INT,
        event_param1 INT, event_param2 INT, action_type INT, action_param1 INT, target_type INT);
    INSERT INTO smart_scripts VALUES ({NPC}, 0, 0, 1, 62, 1, 1, 72, 0, 7),
        ({NPC}, 0, 1, 0, 61, 0, 0, 80, 40, 1), (40, 9, 0, 0, 0, 2000, 2000, 134, 5, 7);"""
    )
    assert landings(tmp_path, sql) == {(SPELL, "cast"): [(2, 0)], (TALKER, "option-1-1"): [(2, 2)]}
