-- What tests/live/test_playground.py needs besides the reference server's rows: all invented.
-- Apply it to a vmangos world database, and restart the server.

REPLACE INTO spell_template
  (entry, build, name, castingTimeIndex, rangeIndex, durationIndex, recoveryTime, targets,
   attributesEx, attributesEx2, equippedItemClass, effect1, effectImplicitTargetA1,
   effectBasePoints1, effectApplyAuraName1, effectAmplitude1, effectTriggerSpell1,
   effectMiscValue1, effectRadiusIndex1)
VALUES
  (3286,  5875, 'Bind',       1, 6,  0, 0,     0,  0, 0, -1, 11,  25, 0,  0, 0,    0,     0, 0),
  (60001, 5875, 'Mend',       1, 1,  0, 60000, 0,  0, 0, -1, 10,  1,  10, 0, 0,    0,     0, 0),
  (60002, 5875, 'Teach Mend', 1, 6,  0, 0,     0,  0, 0, -1, 36,  25, 0,  0, 0,    60001, 0, 0),
  (60003, 5875, 'Raise',      1, 4,  0, 0,     0,  0, 1, -1, 113, 21, 30, 0, 0,    0,     0, 0),
  (60004, 5875, 'Meditate',   1, 1,  8, 0,     0,  4, 0, -1, 6,   1,  2,  8, 1000, 0,     0, 0),
  (60005, 5875, 'Scare',      1, 4, 27, 0,     0,  0, 0, -1, 6,   25, 0,  7, 0,    0,     0, 0),
  (60006, 5875, 'Mist',       1, 4,  8, 0,     64, 0, 0, -1, 27,  28, 0,  4, 0,    0,     0, 8),
  (60007, 5875, 'Pry',        1, 2,  0, 0, 16384,  0, 0, -1, 33,  23, 99, 0, 0,    0,     5, 0),
  (60008, 5875, 'Sting',      1, 4,  8, 0,     0,  0, 0, -1, 6,   6,  1,  3, 1000, 0,     0, 0);

REPLACE INTO item_template
  (entry, name, class, subclass, display_id, inventory_type, flags, stackable, container_slots,
   required_level, spellid_1, spellcharges_1)
VALUES
  (60001, 'Test Pouch',  1,  0, 1542, 18, 0, 1,   4, 0,  0,     0),
  (60002, 'Test Potion', 0,  0, 1542, 0,  0, 5,   0, 0,  60001, -1),
  (60003, 'Test Box',    15, 0, 1542, 0,  4, 1,   0, 0,  0,     0),
  (60004, 'Test Arrow',  6,  2, 1542, 24, 0, 200, 0, 0,  0,     0),
  (60005, 'Test Ring',   4,  0, 1542, 11, 0, 1,   0, 50, 0,     0);
UPDATE item_template SET spellcooldown_1 = 60000 WHERE entry = 60002;
REPLACE INTO item_loot_template (entry, item, ChanceOrQuestChance) VALUES (60003, 117, 100);

-- The steward gossips, gives quests, sells, trains warriors, keeps an inn and repairs.
REPLACE INTO creature_template
  (entry, name, subname, level_min, level_max, faction, npc_flags, gossip_menu_id, display_id1,
   unit_class, trainer_class, inhabit_type, movement_type)
VALUES
  (60001, 'Test Steward', 'Odd Jobs', 10, 10, 12, 16535, 60001, 447, 1, 1, 3, 0),
  (60002, 'Test Walker',  NULL,       1,  1,  32, 0,     0,     447, 1, 0, 3, 2);
REPLACE INTO creature
  (guid, id, map, position_x, position_y, position_z, movement_type, spawntimesecsmin,
   spawntimesecsmax, wander_distance)
VALUES
  (60001, 60001, 0, -8947, -400, 83.5, 0, 1, 1, 0),
  (60002, 60002, 0, -8930, -410, 83.5, 2, 1, 1, 0),
  (60003, 6491,  0, -8950, -403, 83.5, 0, 1, 1, 0);
REPLACE INTO creature_movement (id, point, position_x, position_y, position_z, orientation)
VALUES (60002, 1, -8930, -410, 83.5, 100), (60002, 2, -8930, -390, 83.5, 100);
REPLACE INTO npc_vendor (entry, slot, item) VALUES (60001, 1, 25);
REPLACE INTO npc_trainer (entry, spell, spellcost, reqlevel) VALUES (60001, 60002, 10, 1);
REPLACE INTO broadcast_text (entry, male_text) VALUES (60001, 'What do you need?');
REPLACE INTO npc_text (ID, BroadcastTextID0, Probability0) VALUES (60001, 60001, 1);
REPLACE INTO gossip_menu (entry, text_id) VALUES (60001, 60001);
REPLACE INTO gossip_menu_option
  (menu_id, id, option_text, option_id, npc_option_npcflag, action_menu_id)
VALUES (60001, 0, 'Teach me.', 5, 16, 0), (60001, 1, 'Goodbye.', 1, 1, -1);

REPLACE INTO quest_template
  (entry, Method, MinLevel, QuestLevel, QuestFlags, LimitTime, Title, RequestItemsText,
   ReqCreatureOrGOId1, ReqCreatureOrGOCount1, ReqItemId1, ReqItemCount1, RewChoiceItemId1,
   RewChoiceItemCount1, RewChoiceItemId2, RewChoiceItemCount2, RewRepFaction1, RewRepValue1)
VALUES
  (60001, 2, 1,  1,  8, 0, 'Test: a kill and a pelt', 'Well?', 60002, 1, 4865, 2, 35, 1, 159, 3, 72, 100),
  (60002, 2, 50, 50, 0, 0, 'Test: for veterans',      '',      60002, 1, 0,    0, 0,  0, 0,   0, 0,  0),
  (60003, 2, 1,  1,  0, 2, 'Test: in two seconds',    '',      60002, 1, 0,    0, 0,  0, 0,   0, 0,  0);
REPLACE INTO creature_questrelation (id, quest) VALUES (60001, 60001), (60001, 60002), (60001, 60003);
REPLACE INTO creature_involvedrelation (id, quest) VALUES (60001, 60001);

REPLACE INTO gameobject_template (entry, type, displayId, name, data0, data1, data2, data3)
VALUES (60001, 0, 1, 'Test Door', 0, 0, 65536, 0), (60002, 3, 1, 'Test Chest', 57, 60002, 0, 1);
REPLACE INTO gameobject_loot_template (entry, item, ChanceOrQuestChance) VALUES (60002, 159, 100);
REPLACE INTO gameobject
  (guid, id, map, position_x, position_y, position_z, state, spawntimesecsmin, spawntimesecsmax)
VALUES (60001, 60001, 0, -8952, -400, 83.5, 1, 1, 1), (60002, 60002, 0, -8950, -398, 83.5, 1, 1, 1);
