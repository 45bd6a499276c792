"""A small invented world in SQL, in three cores' layouts, for lint's rules."""

from tests.support.dbc import write_maps, write_triggers
from wowprobe.triggers.volume import AreaTrigger

MAPS = {
    0: ("Mainland", "world"),
    36: ("Mine", "dungeon"),
    369: ("Tunnel", "world"),
    449: ("Alliance Hall", "world"),
}
VOLUMES = [
    AreaTrigger(id, map, x, y, 80, 5)
    for id, map, x, y in [
        (1, 0, -8000, 0),  # the mine's front door
        (2, 0, -8000, 100),  # its back door
        (3, 0, 1000, 0),  # the hall
        (4, 0, 2000, 0),  # the tunnel's two ends
        (5, 0, 5000, 0),
        (20, 0, 300, 300),  # the inn, and a spare volume beside it
        (21, 0, 330, 300),
        (30, 0, 600, 600),  # the quest, and a spare one
        (31, 0, 700, 600),
        (40, 0, 900, 900),  # the battleground
        (41, 0, 950, 900),
        (11, 36, 0, 0),
        (12, 36, 0, 300),
        (14, 369, 0, 0),
        (15, 369, 2000, 0),
        (13, 449, 0, 0),
    ]
]
_TARGET = """target_map int, target_position_x float, target_position_y float,
  target_position_z float, target_orientation float DEFAULT 0"""
_TELEPORTS = """INSERT INTO areatrigger_teleport
  (id, name, target_map, target_position_x, target_position_y, target_position_z) VALUES
  (1, 'Mine, front', 36, 10, 0, 80), (2, 'Mine, back', 36, 10, 300, 80),
  (11, 'Mine, front exit', 0, -8010, 0, 80), (12, 'Mine, back exit', 0, -8010, 100, 80),
  (3, 'Hall', 449, 10, 0, 80), (13, 'Hall, exit', 0, 1010, 0, 80),
  (4, 'Tunnel, south', 369, 10, 0, 80), (14, 'Tunnel, south exit', 0, 2010, 0, 80),
  (5, 'Tunnel, north', 369, 1990, 0, 80), (15, 'Tunnel, north exit', 0, 5010, 0, 80);
CREATE TABLE areatrigger_tavern (id int PRIMARY KEY, name text);
INSERT INTO areatrigger_tavern VALUES (20, 'The Pick');
CREATE TABLE areatrigger_involvedrelation (id int PRIMARY KEY, quest int);
INSERT INTO areatrigger_involvedrelation VALUES (30, 62);
CREATE TABLE quest_template (entry int, patch int DEFAULT 0, Title text);
INSERT INTO quest_template VALUES (62, 0, 'Look around'), (63, 5, 'Look again');
CREATE TABLE item_template (entry int PRIMARY KEY, name text);
INSERT INTO item_template VALUES (700, 'Iron Key'), (701, 'Old Boot');
"""
_CONDITIONS = """CREATE TABLE conditions (condition_entry int PRIMARY KEY, type int, value1 int,
  value2 int DEFAULT 0, value3 int DEFAULT 0, value4 int DEFAULT 0, flags int DEFAULT 0);
INSERT INTO conditions (condition_entry, type, value1, value2) VALUES
  (1, 6, 469, 0), (2, 6, 67, 0), (3, 2, 700, 1), (4, 8, 62, 0), (10, -1, 1, 3);
"""
_INSTANCES = """CREATE TABLE instance_template (map int PRIMARY KEY, parent int);
INSERT INTO instance_template VALUES (33, 0), (36, 0);
"""
WORLDS = {
    "vmangos": f"""CREATE TABLE areatrigger_teleport (id int, patch int DEFAULT 0, name text,
  message text, required_level int DEFAULT 0, required_condition int DEFAULT 0, {_TARGET});
{_TELEPORTS}{_CONDITIONS}
UPDATE areatrigger_teleport SET required_level = 10 WHERE id IN (1, 2);
UPDATE areatrigger_teleport SET required_condition = 10 WHERE id = 3;
CREATE TABLE map_template (entry int, map_type int, map_name text, player_limit int,
  ghost_entrance_map int, ghost_entrance_x float, ghost_entrance_y float);
INSERT INTO map_template VALUES (0, 0, 'Mainland', 0, -1, 0, 0), (36, 1, 'Mine', 5, 0, -8000, 0),
  (369, 0, 'Tunnel', 0, -1, 0, 0), (449, 0, 'Hall', 0, -1, 0, 0);
CREATE TABLE areatrigger_bg_entrance (id int, name text, team int, bg_template int, exit_map int,
  exit_position_x float, exit_position_y float, exit_position_z float);
INSERT INTO areatrigger_bg_entrance VALUES
  (40, 'Vale (Alliance)', 469, 1, 0, 910, 900, 80), (41, 'Vale (Horde)', 67, 1, 0, 960, 900, 80);
CREATE TABLE scripted_areatrigger (entry int, script_name text);
""",
    "cmangos": f"""CREATE TABLE areatrigger_teleport (id int, name text, condition_id int DEFAULT 0,
  required_level int DEFAULT 0, required_item int DEFAULT 0, required_item2 int DEFAULT 0,
  required_quest_done int DEFAULT 0, {_TARGET});
{_TELEPORTS}{_CONDITIONS}{_INSTANCES}
UPDATE areatrigger_teleport SET required_level = 10 WHERE id IN (1, 2);
""",
    "trinitycore": f"""CREATE TABLE areatrigger_teleport (id int, name text, {_TARGET},
  VerifiedBuild int);
{_TELEPORTS}{_INSTANCES}
CREATE TABLE access_requirement (mapId int, level_min int, item int);
INSERT INTO access_requirement VALUES (36, 10, 700);
CREATE TABLE conditions (SourceTypeOrReferenceId int, SourceEntry int,
  ConditionTypeOrReference int, ConditionValue1 int);
""",
}


def write_data(folder):
    write_triggers(folder, VOLUMES)
    write_maps(folder, MAPS)
    return folder


def teleport(id, values):
    return f"UPDATE areatrigger_teleport SET {values} WHERE id IN ({id});"


def condition(id, values):
    return f"UPDATE conditions SET {values} WHERE condition_entry = {id};"
