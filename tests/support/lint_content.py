"""A village with three quests, a vendor, a trainer and two flight masters, in four layouts.

SQL for it is written with the words of `NAMES` in braces.
"""

from tests.support.dbc import dbc_bytes
from tests.support.lint_world import WORLDS

BUILDS = {"vmangos": 5875, "cmangos": 8606, "trinitycore": 12340, "azerothcore": 12340}
_MANGOS = {
    "id": "entry",
    "title": "Title",
    "links": "quest_template",
    "races": "RequiredRaces",
    "item": "ReqItemId1",
    "items": "ReqItemCount1",
    "kill": "ReqCreatureOrGOId1",
    "kills": "ReqCreatureOrGOCount1",
    "money": "RewOrReqMoney",
    "starts": "creature_questrelation",
    "ends": "creature_involvedrelation",
    "spawned": "id",
    "chance": "ChanceOrQuestChance",
    "lessons": "npc_trainer",
    "teacher": "entry",
    "spell": "spell",
}
_TRINITY = {
    "id": "ID",
    "title": "LogTitle",
    "links": "quest_template_addon",
    "races": "AllowableRaces",
    "item": "RequiredItemId1",
    "items": "RequiredItemCount1",
    "kill": "RequiredNpcOrGo1",
    "kills": "RequiredNpcOrGoCount1",
    "money": "RewardMoney",
    "starts": "creature_queststarter",
    "ends": "creature_questender",
    "spawned": "id",
    "chance": "Chance",
    "lessons": "trainer_spell",
    "teacher": "TrainerId",
    "spell": "SpellId",
    "flags": "npcflag",
    "loot": "lootid",
    "script": "ScriptName",
}
NAMES = {
    "vmangos": _MANGOS | {"flags": "npc_flags", "loot": "loot_id", "script": "script_name"},
    "cmangos": _MANGOS | {"flags": "NpcFlags", "loot": "LootId", "script": "ScriptName"},
    "trinitycore": _TRINITY,
    "azerothcore": _TRINITY
    | {"spawned": "id1", "lessons": "npc_trainer", "teacher": "ID", "spell": "SpellID"},
}
_PLACE = "map int DEFAULT 0, position_x float, position_y float, position_z float"
_LINKS = "PrevQuestId int, NextQuestId int, ExclusiveGroup int"
_VILLAGE = """
DROP TABLE quest_template;
DROP TABLE item_template;
CREATE TABLE creature_template (entry int PRIMARY KEY, name text, {flags} int, {loot} int,
  {script} text, trainer_type int DEFAULT 2, patch int DEFAULT 0);
INSERT INTO creature_template (entry, name, {flags}, {loot}) VALUES
  (10, 'Marshal', 2, 0), (11, 'Farmer', 2, 0), (20, 'Wolf', 0, 20), (21, 'Boar', 0, 0),
  (30, 'Baker', {vendor}, 0), (40, 'Smith', 16, 0),
  (50, 'Dove', {flier}, 0), (51, 'Lark', {flier}, 0);
CREATE TABLE creature (guid int PRIMARY KEY, {spawned} int, {place});
INSERT INTO creature (guid, {spawned}, position_x) VALUES (1, 10, 0), (2, 11, 10), (3, 20, 400),
  (4, 21, 400), (5, 30, 20), (6, 40, 30), (7, 50, 1000), (8, 51, 2000);
CREATE TABLE gameobject_template (entry int, type int, name text, data1 int);
CREATE TABLE gameobject (guid int, id int, {place});
CREATE TABLE item_template (entry int PRIMARY KEY, name text, BuyPrice int, maxcount int);
INSERT INTO item_template (entry, name, BuyPrice) VALUES
  (700, 'Iron Key', 1), (701, 'Pelt', 1), (702, 'Bread', 25);
CREATE TABLE quest_template ({id} int PRIMARY KEY, {title} text, {races} int, {item} int,
  {items} int, {kill} int, {kills} int, {money} int, EndText text{own_links});
INSERT INTO quest_template ({id}, {title}, {item}, {items}, {kill}, {kills}) VALUES
  (1, 'Pelts', 701, 3, 0, 0), (2, 'Boars', 0, 0, 21, 5), (62, 'Look around', 0, 0, 0, 0);
{addon}
UPDATE {links} SET PrevQuestId = 1 WHERE {id} = 2;
UPDATE {links} SET PrevQuestId = 2 WHERE {id} = 62;
CREATE TABLE {starts} (id int, quest int);
INSERT INTO {starts} VALUES (10, 1), (11, 2), (11, 62);
CREATE TABLE {ends} (id int, quest int);
INSERT INTO {ends} VALUES (10, 1), (11, 2), (11, 62);
CREATE TABLE {object_starts} (id int, quest int);
CREATE TABLE {object_ends} (id int, quest int);
CREATE TABLE creature_loot_template (entry int, item int, {chance} float);
INSERT INTO creature_loot_template VALUES (20, 701, 40), (20, 700, 1);
CREATE TABLE gameobject_loot_template (entry int, item int, {chance} float);
CREATE TABLE npc_vendor (entry int, item int, maxcount int, incrtime int);
INSERT INTO npc_vendor VALUES (30, 702, 0, 0);
CREATE TABLE {lessons} ({teacher} int, {spell} int);
INSERT INTO {lessons} VALUES (40, 900);
"""
_SPELLS = """CREATE TABLE spell_template (entry int, name text, effect1 int, effect2 int,
  effect3 int, effectTriggerSpell1 int, effectMiscValue1 int, effectItemType1 int);
INSERT INTO spell_template (entry, name, effect1, effectTriggerSpell1) VALUES
  (900, 'Learn Mending', 36, 901), (901, 'Mending', 3, 0);
"""
_EXTRAS = {
    "vmangos": _SPELLS,
    "cmangos": _SPELLS,
    "trinitycore": "CREATE TABLE creature_default_trainer (CreatureId int, TrainerId int);"
    " INSERT INTO creature_default_trainer VALUES (40, 40);",
    "azerothcore": "",
}


def spelled(sql, core):
    names, is_vanilla = NAMES[core], BUILDS[core] == 5875
    has_addon = names["links"] != "quest_template"
    addon = (
        f"CREATE TABLE quest_template_addon (ID int PRIMARY KEY, {_LINKS});"
        " INSERT INTO quest_template_addon (ID) VALUES (1), (2), (62);"
    )
    return sql.format(
        **names,
        place=_PLACE,
        vendor=4 if is_vanilla else 128,
        flier=8 if is_vanilla else 8192,
        repairer=16384 if is_vanilla else 4096,
        own_links="" if has_addon else f", {_LINKS}",
        addon=addon if has_addon else "",
        object_starts=names["starts"].replace("creature", "gameobject"),
        object_ends=names["ends"].replace("creature", "gameobject"),
    )


def village(core):
    portals = WORLDS.get(core, WORLDS["trinitycore"])
    return portals + spelled(_VILLAGE, core) + _EXTRAS[core]


def write_content_data(folder, build, paths=((1, 2), (2, 1))):
    """Two taxi nodes and, where the core has no table of them, the spells."""
    fields = {5875: 16, 8606: 24, 12340: 24}[build]
    nodes = [
        {0: id, 2: 1000.0 * id, 5: name, fields - 2: 21, fields - 1: 21}
        for id, name in ((1, "Hill"), (2, "Dale"))
    ]
    (folder / "TaxiNodes.dbc").write_bytes(dbc_bytes(fields, nodes))
    rows = [[id, start, end, 50] for id, (start, end) in enumerate(paths, 1)]
    (folder / "TaxiPath.dbc").write_bytes(dbc_bytes(4, rows))
    if build == 12340:
        spells = [{0: 900, 71: 36, 116: 901, 136: "Learn Mending"}, {0: 901, 136: "Mending"}]
        (folder / "Spell.dbc").write_bytes(dbc_bytes(234, spells))
