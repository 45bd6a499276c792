-- What tests/live/test_spawns_and_teleports.py needs besides the reference server's rows: all
-- invented. Apply it to the world database, and restart the server.

CREATE TEMPORARY TABLE copied SELECT * FROM creature_template WHERE entry = 823;
UPDATE copied SET entry = 61001, name = 'Ferryman', npcflag = 1, gossip_menu_id = 61001, AIName = 'SmartAI';
REPLACE INTO creature_template SELECT * FROM copied;
UPDATE copied SET entry = 61002, name = 'Deckhand', npcflag = 0, gossip_menu_id = 0, AIName = '';
REPLACE INTO creature_template SELECT * FROM copied;

-- Two stand, one wanders, one waits for an event, and one has no template.
REPLACE INTO creature (guid, id, map, position_x, position_y, position_z, MovementType, wander_distance)
VALUES (61001, 61001, 0, -8950, -700, 83.5, 0, 0), (61002, 61002, 0, -8940, -700, 83.5, 0, 0),
  (61003, 61002, 0, -8930, -700, 83.5, 1, 5), (61004, 61002, 0, -8920, -700, 83.5, 0, 0),
  (61005, 61009, 0, -8910, -700, 83.5, 0, 0);
REPLACE INTO game_event (eventEntry, start_time, end_time, occurence, length, description)
VALUES (120, '2001-01-01', '2001-01-02', 99, 1, 'Regatta');
REPLACE INTO game_event_creature (guid, eventEntry) VALUES (61004, 120);

-- The second portal casts a spell that has no destination.
REPLACE INTO gameobject_template (entry, type, displayId, name, size, data0)
VALUES (61001, 22, 411, 'Portal', 1, 91001), (61002, 22, 411, 'Dead Portal', 1, 91002);
REPLACE INTO gameobject (guid, id, map, position_x, position_y, position_z, rotation3, spawntimesecs)
VALUES (61001, 61001, 0, -8950, -720, 83.5, 1, 9), (61002, 61002, 0, -8930, -720, 83.5, 1, 9);
REPLACE INTO spell_dbc (Id, SpellName, Effect1, EffectImplicitTargetA1, EffectImplicitTargetB1,
  CastingTimeIndex, RangeIndex, EquippedItemClass)
VALUES (91001, 'Cross', 5, 25, 17, 1, 6, -1), (91002, 'Founder', 5, 25, 17, 1, 6, -1);
REPLACE INTO spell_target_position
  (ID, MapID, PositionX, PositionY, PositionZ, Orientation)
VALUES (91001, 1, -600, -4250, 40, 1.5);

REPLACE INTO gossip_menu (MenuID, TextID) SELECT 61001, MIN(ID) FROM npc_text;
REPLACE INTO gossip_menu_option (MenuID, OptionID, OptionText, OptionType, OptionNpcFlag)
VALUES (61001, 0, 'Take me over.', 1, 1);
REPLACE INTO smart_scripts (entryorguid, event_type, event_param1, action_type, action_param1,
  target_type, target_x, target_y, target_z, target_o, comment)
VALUES (61001, 62, 61001, 62, 1, 7, -610, -4250, 40, 2, '');
