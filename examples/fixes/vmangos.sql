-- What three later commits of vmangos change. Restart the server afterwards.

-- 4de428f53: McBride's line belongs to the next quest.
UPDATE quest_template SET CompleteScript = 0 WHERE entry = 21;

-- 954593e60: the quest was never in the game.
UPDATE quest_template SET Method = 1 WHERE entry = 2358;

-- c83bae300: Shandril had the faction of wolves.
UPDATE creature_template SET faction = 35 WHERE entry = 8478;
