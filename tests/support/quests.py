"""A chain of three quests for the sandbox's marshal, and tables that agree with him."""

from wowprobe.sandbox.world import Offer

OFFERS = {
    1: Offer("Sweep the yard"),
    2: Offer("Dig a well", 90, 125, {7: 2}, level=4, races=4, classes=1, after=1),
    3: Offer("Draw water", after=2),
}
WORLD = """
CREATE TABLE creature_template (entry INT, name TEXT, faction INT, npc_flags INT, script_name TEXT);
CREATE TABLE creature (guid INT, id INT, map INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
CREATE TABLE item_template (entry INT, name TEXT);
CREATE TABLE creature_questrelation (id INT, quest INT);
CREATE TABLE creature_involvedrelation (id INT, quest INT);
CREATE TABLE quest_template (entry INT, Title TEXT, MinLevel INT, RequiredRaces INT,
    RequiredClasses INT, PrevQuestId INT, RewXP INT, RewOrReqMoney INT, RewItemId1 INT,
    RewItemCount1 INT, Method INT DEFAULT 2, QuestLevel INT DEFAULT 5, SrcItemId INT DEFAULT 0,
    RequiredCondition INT DEFAULT 0);
INSERT INTO creature_template VALUES (90001, 'Marshal Sandy', 35, 2, ''),
    (90002, 'Grocer Gravel', 35, 2, '');
INSERT INTO creature VALUES (1, 90001, 0, -8947, -132, 83.5), (2, 90002, 0, -8780, -137, 83.5);
INSERT INTO item_template VALUES (7, 'Rake');
INSERT INTO creature_questrelation VALUES (90001, 1), (90001, 2), (90001, 3);
INSERT INTO creature_involvedrelation VALUES (90001, 1), (90001, 2), (90001, 3);
INSERT INTO quest_template (entry, Title, MinLevel, RequiredRaces, RequiredClasses, PrevQuestId,
    RewXP, RewOrReqMoney, RewItemId1, RewItemCount1) VALUES
    (1, 'Sweep the yard', 1, 0, 0, 0, 0, 0, 0, 0), (2, 'Dig a well', 4, 4, 1, 1, 90, 125, 7, 2),
    (3, 'Draw water', 1, 0, 0, 2, 0, 0, 0, 0);
"""
SET = "UPDATE quest_template SET {} WHERE entry = 2;"
