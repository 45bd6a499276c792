-- What tests/live/test_spawns_and_teleports.py needs besides the reference server's rows: all
-- invented. Apply it to the world database, and restart the server.

CREATE TEMPORARY TABLE copied SELECT * FROM creature_template WHERE entry = 823;
UPDATE copied SET entry = 61001, name = 'Ferryman', npc_flags = 1, gossip_menu_id = 61001;
REPLACE INTO creature_template SELECT * FROM copied;
UPDATE copied SET entry = 61002, name = 'Deckhand', npc_flags = 0, gossip_menu_id = 0;
REPLACE INTO creature_template SELECT * FROM copied;

-- Two stand, one wanders, one waits for an event, and one has no template.
REPLACE INTO creature (guid, id, map, position_x, position_y, position_z, movement_type, wander_distance)
VALUES (61001, 61001, 0, -8950, -700, 83.5, 0, 0), (61002, 61002, 0, -8940, -700, 83.5, 0, 0),
  (61003, 61002, 0, -8930, -700, 83.5, 1, 5), (61004, 61002, 0, -8920, -700, 83.5, 0, 0),
  (61005, 61009, 0, -8910, -700, 83.5, 0, 0);
REPLACE INTO game_event (entry, start_time, end_time, occurence, length, description)
VALUES (120, '2001-01-01', '2001-01-02', 99, 1, 'Regatta');
REPLACE INTO game_event_creature (guid, event) VALUES (61004, 120);

-- The second portal casts a spell that has no destination.
REPLACE INTO gameobject_template (entry, type, displayId, name, size, data0)
VALUES (61001, 22, 411, 'Portal', 1, 61001), (61002, 22, 411, 'Dead Portal', 1, 61002);
REPLACE INTO gameobject (guid, id, map, position_x, position_y, position_z, rotation3, spawntimesecsmin, spawntimesecsmax)
VALUES (61001, 61001, 0, -8950, -720, 83.5, 1, 9, 9), (61002, 61002, 0, -8930, -720, 83.5, 1, 9, 9);
REPLACE INTO spell_template (entry, name, effect1, effectImplicitTargetA1, effectImplicitTargetB1,
  CastingTimeIndex, RangeIndex, EquippedItemClass, build)
VALUES (61001, 'Cross', 5, 25, 17, 1, 6, -1, 5875), (61002, 'Founder', 5, 25, 17, 1, 6, -1, 5875);
REPLACE INTO spell_target_position
  (id, target_map, target_position_x, target_position_y, target_position_z, target_orientation)
VALUES (61001, 1, -600, -4250, 40, 1.5);

REPLACE INTO gossip_menu (entry, text_id) SELECT 61001, MIN(ID) FROM npc_text;
REPLACE INTO gossip_menu_option (menu_id, id, option_text, option_id, npc_option_npcflag, action_script_id)
VALUES (61001, 0, 'Take me over.', 1, 1, 61001);
DELETE FROM gossip_scripts WHERE id = 61001;
INSERT INTO gossip_scripts (id, command, datalong, data_flags, x, y, z, o, comments)
VALUES (61001, 6, 1, 1, -610, -4250, 40, 2, '');
