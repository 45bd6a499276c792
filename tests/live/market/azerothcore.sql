-- What the tests of this folder need besides the reference world: all invented.
-- Apply it to the world database, and restart the server.

REPLACE INTO spell_dbc
  (ID, Name_Lang_enUS, CastingTimeIndex, RangeIndex, Targets, EquippedItemClass, Effect_1,
   ImplicitTargetA_1, EffectBasePoints_1, EffectMiscValue_1)
VALUES
  (3365, 'Opening',    1, 2, 16384, -1, 33, 23, 99, 5),
  (3366, 'Opening',    1, 2, 16384, -1, 33, 23, 99, 5),
  (6478, 'Opening',    1, 2, 16384, -1, 33, 23, 99, 13),
  (1804, 'Pick Lock',  1, 2, 0,     -1, 33, 26, 99, 1);

REPLACE INTO item_template
  (entry, name, class, subclass, displayid, Quality, InventoryType, Flags, stackable,
   ContainerSlots, bonding, SellPrice, spellid_1, lockid)
VALUES
  (61001, 'Test Band',    4,  0, 1542, 2, 11, 0, 1,  0, 0, 100, 0,    0),
  (61002, 'Test Cloth',   7,  0, 1542, 1, 0,  0, 20, 0, 0, 100, 0,    0),
  (61003, 'Test Sack',    1,  0, 1542, 1, 18, 0, 1,  4, 0, 100, 0,    0),
  (61004, 'Test Keepsake', 15, 0, 1542, 1, 0,  0, 1,  0, 1, 100, 0,    0),
  (61005, 'Test Lockbox', 15, 0, 1542, 1, 0,  4, 1,  0, 0, 100, 0,    5),
  (7146,  'Test Key',     13, 0, 1542, 1, 0,  0, 1,  0, 0, 0,   3366, 0),
  (5863,  'Test Charter', 15, 0, 1542, 1, 0,  8192, 1,  0, 1, 0,   0,    0);

REPLACE INTO gameobject_template (entry, type, displayId, name, Data0, Data1, Data3)
VALUES
  (61001, 3,  1, 'Test Crate',     57,  61001, 1),
  (61002, 3,  1, 'Test Strongbox', 5,   61001, 1),
  (61003, 3,  1, 'Test Safe',      299, 61001, 1),
  (61004, 10, 1, 'Test Shrine',    43,  0,     0),
  (61005, 19, 1, 'Test Mailbox',   0,   0,     0),
  (61006, 34, 1, 'Test Vault',     0,   0,     0);

REPLACE INTO creature_template
  (entry, name, minlevel, maxlevel, faction, npcflag, lootid, unit_class, AIName)
VALUES
  (61001, 'Test Clerk',     10, 10, 12, 4063234, 0,     1, ''),
  (61002, 'Test Boar',      1,  1,  32, 0,       61002, 1, ''),
  (61003, 'Test Traveller', 10, 10, 12, 2,       0,     1, 'SmartAI'),
  (61004, 'Test Bandit',    1,  1,  14, 0,       0,     1, '');
REPLACE INTO creature_template_model (CreatureID, Idx, CreatureDisplayID, DisplayScale, Probability)
VALUES (61001, 0, 2072, 1, 1), (61002, 0, 2072, 1, 1), (61003, 0, 2072, 1, 1), (61004, 0, 2072, 1, 1);
REPLACE INTO creature_loot_template (Entry, Item, Chance) VALUES (61002, 61001, 100);
REPLACE INTO gameobject_loot_template (Entry, Item, Chance) VALUES (61001, 61002, 100);
REPLACE INTO item_loot_template (Entry, Item, Chance) VALUES (61005, 61002, 100);
REPLACE INTO gameobject_template_addon (entry, flags) VALUES (61002, 2), (61003, 2);
REPLACE INTO battlemaster_entry (entry, bg_template) VALUES (61001, 2);
UPDATE battleground_template SET MinPlayersPerTeam = 1 WHERE ID = 2;

REPLACE INTO quest_template (ID, QuestType, MinLevel, QuestLevel, Flags, LogTitle)
VALUES
  (61001, 2, 1, 1, 2, 'Test: an escort'),
  (61002, 2, 2, 2, 8, 'Test: to share'),
  (61003, 2, 1, 1, 0, 'Test: not to share');
REPLACE INTO quest_template_addon (ID, SpecialFlags) VALUES (61001, 2), (61002, 2), (61003, 2);
REPLACE INTO creature_queststarter (id, quest) VALUES (61003, 61001), (61001, 61002), (61001, 61003);

-- A bandit attacks, and the traveller walks 30 yd. Its death fails the quest.
REPLACE INTO waypoints (entry, pointid, position_x, position_y, position_z)
VALUES (61003, 1, -8965, -132, 83.5), (61003, 2, -8980, -132, 83.5);
REPLACE INTO smart_scripts
  (entryorguid, id, event_type, event_param1, action_type, action_param1, action_param2,
   action_param3, action_param4, target_type, target_x, target_y, target_z, comment)
VALUES
  (61003, 0, 19, 61001, 53, 1,     61003, 0,     61001, 7, 0,     0,    0,    ''),
  (61003, 1, 19, 61001, 12, 61004, 1,     20000, 0,     8, -8953, -132, 83.5, '');
