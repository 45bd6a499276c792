-- What the tests of this folder need besides the reference world: all invented.
-- Apply it to the world database, and restart the server.

REPLACE INTO spell_template
  (Id, SpellName, CastingTimeIndex, RangeIndex, Targets, EquippedItemClass, Effect1,
   EffectImplicitTargetA1, EffectBasePoints1, EffectMiscValue1)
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

REPLACE INTO gameobject_template (entry, type, displayId, name, data0, data1, data3)
VALUES
  (61001, 3,  1, 'Test Crate',     57,  61001, 1),
  (61002, 3,  1, 'Test Strongbox', 5,   61001, 1),
  (61003, 3,  1, 'Test Safe',      299, 61001, 1),
  (61004, 10, 1, 'Test Shrine',    43,  0,     0),
  (61005, 19, 1, 'Test Mailbox',   0,   0,     0),
  (61006, 34, 1, 'Test Vault',     0,   0,     0);

REPLACE INTO creature_template
  (Entry, Name, MinLevel, MaxLevel, Faction, NpcFlags, LootId, DisplayId1, DisplayIdProbability1,
   UnitClass, Expansion)
VALUES
  (61001, 'Test Clerk',     10, 10, 12, 4063234, 0,     447, 100, 1, 0),
  (61002, 'Test Boar',      1,  1,  32, 0,       61002, 447, 100, 1, 0),
  (61003, 'Test Traveller', 10, 10, 12, 2,       0,     447, 100, 1, 0),
  (61004, 'Test Bandit',    1,  1,  14, 0,       0,     447, 100, 1, 0);
REPLACE INTO creature_loot_template (entry, item, ChanceOrQuestChance) VALUES (61002, 61001, 100);
REPLACE INTO gameobject_loot_template (entry, item, ChanceOrQuestChance) VALUES (61001, 61002, 100);
REPLACE INTO item_loot_template (entry, item, ChanceOrQuestChance) VALUES (61005, 61002, 100);
UPDATE gameobject_template SET flags = 2 WHERE entry IN (61002, 61003);
REPLACE INTO battlemaster_entry (entry, bg_template) VALUES (61001, 2);

REPLACE INTO quest_template
  (entry, Method, MinLevel, QuestLevel, QuestFlags, SpecialFlags, StartScript, Title)
VALUES
  (61001, 2, 1, 1, 2, 2, 61001, 'Test: an escort'),
  (61002, 2, 2, 2, 8, 2, 0,     'Test: to share'),
  (61003, 2, 1, 1, 0, 2, 0,     'Test: not to share');
REPLACE INTO creature_questrelation (id, quest) VALUES (61003, 61001), (61001, 61002), (61001, 61003);
UPDATE battleground_template SET MinPlayersPerTeam = 1, MaxPlayersPerTeam = 10, MinLvl = 10, MaxLvl = 70
WHERE id = 2;

-- A bandit attacks, the traveller walks 30 yd, and whoever is then within 15 yd has escorted it.
DELETE FROM dbscripts_on_quest_start WHERE id = 61001;
INSERT INTO dbscripts_on_quest_start (id, delay, command, datalong, datalong2, x, y, z, comments)
VALUES
  (61001, 1,     10, 61004, 20000, -8953, -132, 83.5, ''),
  (61001, 10000, 3,  0,     0,     -8980, -132, 83.5, ''),
  (61001, 24000, 7,  61001, 15,    0,     0,    0,    '');
