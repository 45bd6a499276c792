"""Small server tables, as SQL."""

from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_tables

TELEPORTS = """\
CREATE TABLE `areatrigger_teleport` (
  `id` mediumint(8) unsigned NOT NULL DEFAULT 0 COMMENT 'The id; NOT NULL, (see the DBC)',
  `patch` tinyint(3) unsigned NOT NULL DEFAULT '0',
  `name` varchar(64) CHARACTER SET utf8mb4 NOT NULL DEFAULT '',
  `required_level` tinyint(3) unsigned NOT NULL DEFAULT 0,
  `target_map` smallint(5) unsigned NOT NULL DEFAULT 0,
  `target_position_x` float NOT NULL DEFAULT 0,
  `target_position_y` float NOT NULL DEFAULT 0,
  `target_position_z` float NOT NULL DEFAULT 7.5,
  PRIMARY KEY (`id`,`patch`) USING BTREE
) ENGINE=MyISAM;
INSERT INTO `areatrigger_teleport` VALUES
(1,0,'Mine - Entrance',10,36,-14.57,-385.5,62.46),
(2,0,'Mine - Exit',0,0,100,200,30),
(3,0,'Tower',20,1,5,6,7);
"""

BASE = f"""{TELEPORTS}\
CREATE TABLE areatrigger_tavern (id int NOT NULL PRIMARY KEY, name text);
INSERT INTO areatrigger_tavern VALUES (3,'Tower inn'),(9,NULL);
CREATE TABLE migrations (id varchar(255) NOT NULL, PRIMARY KEY (id));
INSERT INTO migrations VALUES ('100');
CREATE TABLE creature (id int, name text, areatrigger int);
"""


def migration(id, body):
    """A procedure that runs `body` unless `migrations` lists it. The body starts on line 8."""
    return f"""\
DELIMITER ??
CREATE PROCEDURE `migrate`()
BEGIN
DECLARE seen INT DEFAULT 1;
SET seen = (SELECT COUNT(*) FROM `migrations` WHERE `id`='{id}');
IF seen=0 THEN
INSERT INTO `migrations` VALUES ('{id}');
{body}
END IF;
END??
DELIMITER ;
CALL migrate();
DROP PROCEDURE IF EXISTS migrate;
"""


def write_sql(folder, *texts):
    """Write 1.sql, 2.sql and so on. Returns their paths."""
    paths = [folder / f"{number}.sql" for number in range(1, len(texts) + 1)]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(map(str, paths))


def load_sql(folder, *texts, build=VANILLA, patch=None):
    return load_tables(write_sql(folder, *texts), build=build, patch=patch)
