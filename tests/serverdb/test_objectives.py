"""One quest for a pelt and a kill, with each way in which those can come about or fail to."""

import pytest

from tests.support.sql import write_sql
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_dataset
from wowprobe.serverdb.objectives import OBJECTIVES, Objective
from wowprobe.serverdb.quests import QUESTS
from wowprobe.serverdb.sources import Ref

PELT, WOLF, EVENT = Ref("item", 7), Ref("creature", 20), Ref("event", 1)
PLACE = (
    "map INT DEFAULT 0, position_x FLOAT, position_y FLOAT DEFAULT 0, position_z FLOAT DEFAULT 0"
)
MANGOS_LOOT = (
    "(entry INT, item INT, ChanceOrQuestChance FLOAT, groupid INT, mincountOrRef INT, maxcount INT)"
)
WORLD = f"""
CREATE TABLE creature_template (entry INT, name TEXT, npc_flags INT, loot_id INT,
    skinning_loot_id INT, KillCredit1 INT, script_name TEXT);
INSERT INTO creature_template VALUES (10, 'Marshal', 2, 0, 0, 0, ''), (20, 'Wolf', 0, 5, 6, 0, ''),
    (21, 'Old Fang', 0, 0, 0, 0, '');
CREATE TABLE creature (guid INT, id INT, {PLACE});
INSERT INTO creature (guid, id, position_x) VALUES (1, 10, 0), (2, 20, 900), (3, 21, 900);
CREATE TABLE gameobject_template (entry INT, type INT, name TEXT, data1 INT);
INSERT INTO gameobject_template VALUES (30, 3, 'Crate', 9);
CREATE TABLE gameobject (guid INT, id INT, {PLACE});
CREATE TABLE item_template (entry INT, name TEXT, max_count INT);
INSERT INTO item_template VALUES (7, 'Pelt', 0), (8, 'Sack', 0);
CREATE TABLE quest_template (entry INT, Title TEXT, Details TEXT, SpecialFlags INT, SrcItemId INT,
    RewItemId1 INT, RewItemCount1 INT, ReqItemId1 INT, ReqItemCount1 INT, ReqCreatureOrGOId1 INT,
    ReqCreatureOrGOCount1 INT);
INSERT INTO quest_template VALUES (1, 'Pelts', 'Ask Old Fang.', 2, 0, 0, 0, 7, 3, 20, 2);
CREATE TABLE creature_questrelation (id INT, quest INT);
INSERT INTO creature_questrelation VALUES (10, 1);
CREATE TABLE creature_loot_template {MANGOS_LOOT};
CREATE TABLE gameobject_loot_template {MANGOS_LOOT};
CREATE TABLE npc_vendor (entry INT, item INT);
CREATE TABLE spell_template (entry INT, effect1 INT, effectItemType1 INT, effectMiscValue1 INT);
"""
DROPS = "INSERT INTO creature_loot_template VALUES "
SCRIPT = "CREATE TABLE {} (id INT, command INT, datalong INT); INSERT INTO {} VALUES (1, {}, {});"
NO_WOLF = "DELETE FROM creature WHERE id = 20;"


def loot(table, *rows):
    name = f"{table}_loot_template"
    return f"CREATE TABLE {name} {MANGOS_LOOT}; INSERT INTO {name} VALUES {', '.join(rows)};"


def script(table, command, value):
    return SCRIPT.format(table, table, command, value)


@pytest.fixture
def load(tmp_path):
    return lambda sql, dataset=OBJECTIVES: load_dataset(
        dataset, write_sql(tmp_path, WORLD + sql), build=VANILLA
    )


@pytest.fixture
def lack(load):
    def find(ref, sql):
        tables = load(sql)
        (objective,) = (each for each in tables.of(1) if each.ref == ref)
        return tables.lack(load(sql, QUESTS).by_id[1], objective)

    return find


def test_a_quest_asks_for_credit_items_and_its_event(load):
    assert load("").of(1) == (Objective(WOLF, 2), Objective(PELT, 3), Objective(EVENT))


def test_every_way_to_an_item_is_found_with_its_owner(load):
    tables = load(
        f"""{DROPS} (5, 7, -40, 0, 1, 1);
        INSERT INTO gameobject_loot_template VALUES (9, 7, 100, 0, 1, 1);
        {loot("skinning", "(6, 7, 100, 0, 1, 1)")} {loot("item", "(8, 7, 100, 0, 1, 1)")}
        {loot("fishing", "(12, 7, 100, 0, 1, 1)")} {script("gossip_scripts", 17, 7)}
        INSERT INTO npc_vendor VALUES (10, 7); INSERT INTO spell_template VALUES (99, 24, 7, 0);
        UPDATE quest_template SET SrcItemId = 7;"""
    )
    assert {each.way: each.owner for each in tables.sources(PELT)} == {
        "creature loot": WOLF,
        "skinning": WOLF,
        "object loot": Ref("game object", 30),
        "item loot": Ref("item", 8),
        "fishing": None,
        "script": None,
        "vendor": Ref("creature", 10),
        "spell": Ref("spell", 99),
        "quest item": Ref("quest", 1),
    }


@pytest.mark.parametrize(
    ("sql", "chance"),
    [
        (f"{DROPS} (5, 7, -40, 0, 1, 1);", 0.4),
        (f"{DROPS} (5, 7, 0, 1, 1, 1), (5, 8, 0, 1, 1, 1), (5, 9, 60, 1, 1, 1);", 0.2),
        (f"{DROPS} (5, 7, 50, 1, 1, 1), (5, 8, 80, 1, 1, 1);", 0.2),
        (
            f"{DROPS} (5, 0, 50, 0, -70, 1);"
            + loot("reference", "(70, 0, 50, 0, -71, 1), (71, 7, 40, 0, 1, 1)"),
            0.1,
        ),
        (
            f"{DROPS} (5, 0, 100, 0, -70, 1);"
            + loot("reference", "(70, 0, 50, 0, -70, 1), (70, 7, 40, 0, 1, 1)"),
            0.4,
        ),
    ],
)
def test_a_drop_has_the_least_chance_that_its_group_and_references_leave(load, sql, chance):
    assert [each.chance for each in load(sql).sources(PELT)] == [pytest.approx(chance)]


def test_the_trinitycore_line_has_its_own_loot_columns_conditions_and_scripts(load):
    tables = load(
        """DROP TABLE creature_loot_template;
        CREATE TABLE creature_loot_template (Entry INT, Item INT, Reference INT, Chance FLOAT,
            LootMode INT, GroupId INT, MinCount INT, MaxCount INT);
        INSERT INTO creature_loot_template VALUES (5, 7, 0, 30, 1, 0, 1, 1);
        CREATE TABLE conditions (SourceTypeOrReferenceId INT, SourceGroup INT, SourceEntry INT);
        INSERT INTO conditions VALUES (1, 5, 7);
        CREATE TABLE smart_scripts (entryorguid INT, action_type INT, action_param1 INT);
        INSERT INTO smart_scripts VALUES (10, 15, 1), (10, 12, 20);"""
    )
    assert [(s.chance, s.is_conditional) for s in tables.sources(PELT)] == [(0.3, True)]
    assert [s.way for s in (*tables.sources(EVENT), *tables.arrivals(WOLF))] == ["script"] * 2


@pytest.mark.parametrize(
    ("ref", "sql"),
    [
        (WOLF, NO_WOLF + "UPDATE creature_template SET KillCredit1 = 20 WHERE entry = 21;"),
        (WOLF, NO_WOLF + script("event_scripts", 10, 20)),
        (WOLF, NO_WOLF + script("dbscripts_on_gossip", 8, 20)),
        (WOLF, NO_WOLF + "INSERT INTO spell_template VALUES (99, 41, 0, 20);"),
        (PELT, f"{DROPS} (5, 8, 9, 0, 1, 1);" + loot("item", "(8, 7, 100, 0, 1, 1)")),
        (EVENT, script("quest_start_scripts", 7, 1)),
    ],
)
def test_nothing_is_lacking_while_one_way_is_left(lack, ref, sql):
    assert lack(ref, sql) is None


@pytest.mark.parametrize(
    ("ref", "sql", "code", "is_certain"),
    [
        (PELT, "UPDATE quest_template SET RewItemId1 = 7, RewItemCount1 = 1;", "no-source", True),
        (PELT, f"{DROPS} (5, 7, 0, 0, 1, 1);", "never-drops", True),
        (PELT, "UPDATE item_template SET max_count = 1;", "cannot-carry", True),
        (PELT, "DELETE FROM item_template;", "no-such-entry", True),
        (PELT, loot("item", "(8, 7, 100, 0, 1, 1), (7, 8, 100, 0, 1, 1)"), "not-spawned", False),
        (WOLF, NO_WOLF, "not-spawned", False),
        (EVENT, "", "no-source", True),
    ],
)
def test_a_lack_has_its_cause(lack, ref, sql, code, is_certain):
    found = lack(ref, sql)
    assert (found.code, found.is_certain, found.doubt) == (code, is_certain, None)


@pytest.mark.parametrize(
    ("ref", "sql", "words"),
    [
        (PELT, "UPDATE creature_template SET script_name = 'a' WHERE entry = 10;", "of Marshal"),
        (PELT, "UPDATE creature_template SET script_name = 'a' WHERE entry = 21;", "of Old Fang"),
        (PELT, "DROP TABLE spell_template;", "Spell.dbc"),
        (PELT, "DROP TABLE npc_vendor;", "`npc_vendor`"),
        (
            EVENT,
            "INSERT INTO creature_template VALUES (22, 'Hen', 0, 0, 0, 0, 'a');"
            "INSERT INTO creature (guid, id, position_x) VALUES (4, 22, 60);",
            "of Hen",
        ),
        (
            EVENT,
            "CREATE TABLE scripted_areatrigger (entry INT, ScriptName TEXT);"
            "INSERT INTO scripted_areatrigger VALUES (5, 'at_mine');",
            "area trigger",
        ),
    ],
)
def test_what_the_tables_do_not_show_is_a_doubt(lack, ref, sql, words):
    found = lack(ref, sql)
    assert not found.is_certain
    assert words in found.doubt
