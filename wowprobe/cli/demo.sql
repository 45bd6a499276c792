-- The quests of `wowprobe demo`, as a server's tables have them.
CREATE TABLE creature_template (entry INT, name TEXT, faction INT, npc_flags INT);
CREATE TABLE creature (guid INT, id INT, map INT, position_x FLOAT, position_y FLOAT, position_z FLOAT);
CREATE TABLE creature_questrelation (id INT, quest INT);
CREATE TABLE creature_involvedrelation (id INT, quest INT);
CREATE TABLE quest_template (entry INT, Title TEXT, Method INT, QuestLevel INT, RewXP INT, RewOrReqMoney INT);

INSERT INTO creature_template VALUES (90001, 'Marshal Sandy', 35, 2);
INSERT INTO creature VALUES (1, 90001, 0, -8947, -132, 83.5);
INSERT INTO creature_questrelation VALUES (90001, 90001), (90001, 90002);
INSERT INTO creature_involvedrelation VALUES (90001, 90001), (90001, 90002);
INSERT INTO quest_template VALUES
    (90001, 'Scout the mine', 2, 1, 100, 125),
    (90002, 'Mend the fence', 2, 1, 80, 500);
