"""The same scripts go through a real MariaDB and through us. The stored rows must be equal."""

import socket

import pytest

from tests.support.cli import wowprobe
from tests.support.dbc import write_triggers
from tests.support.mariadb import PASSWORD, mariadb  # noqa: F401
from tests.support.shared import shared
from tests.support.sql import BASE, migration, write_sql
from wowprobe.errors import InputError, ServerError, UnreachableError
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_change, load_tables
from wowprobe.serverdb.loader import parse_sources, with_loader
from wowprobe.serverdb.mysql import connect, parse_url
from wowprobe.serverdb.portals import PORTALS

T = "areatrigger_teleport"
CHANGES = {
    "insert some columns": f"INSERT INTO {T} (target_map, ID) VALUES (1, 7), ('530', '8');",
    "insert in other forms": f"""
        INSERT {T} SET id = 7, name = "a = b, c", target_map = 2 + 3;
        insert low_priority into `{T}`(`id`)value(8);
        INSERT INTO {T} VALUES (9, DEFAULT, _utf8mb4'x', 0x0A, 1e1, .5, +3, -(2));""",
    "escapes": rf"""INSERT INTO {T} (id, name) VALUES (7, 'it''s \'; -- \\'), (8, "q""\"#/*é*/"),
        (9, 'a\nb\tc\%\q'), (10, ''), (11, '(1,2),(3,4);');""",
    "comments": f"""# DELETE FROM {T};
        -- it's DELETE FROM {T};
        /* DELETE FROM {T}; ' */ UPDATE {T} /* ; */ SET required_level = 5--1 -- and ' then
        WHERE id = 1; /*!40000 DELETE FROM {T} WHERE id = 2 */;""",
    "replace and ignore": f"""REPLACE INTO {T} (id, name) VALUES (1, 'new'), (7, 'seven');
        INSERT IGNORE INTO {T} (id, name) VALUES (2, 'lost'), (8, 'eight');
        UPDATE IGNORE {T} SET id = 3 WHERE id = 2;""",
    "upsert": f"""INSERT INTO {T} (id, name, required_level) VALUES (1, 'a', 5), (7, 'b', 6)
        ON DUPLICATE KEY UPDATE name = VALUES(name),
        required_level = required_level + VALUES(required_level);""",
    "insert a selection": f"""INSERT INTO {T} (id, patch, name)
        SELECT id, 5, CONCAT(name, ' ', id + 1) FROM {T} WHERE name LIKE 'mine%';
        INSERT INTO {T} (id) SELECT 40 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM {T} WHERE id = 40);
        REPLACE INTO areatrigger_tavern (SELECT id, name FROM {T} WHERE patch = 0);""",
    "assignments see earlier ones": f"""UPDATE {T}
        SET target_position_x = target_position_y, target_position_y = target_position_x + 1;""",
    "arithmetic": f"""UPDATE {T} SET required_level = 7 / 2, target_position_x = 7 / 2 WHERE id = 1;
        UPDATE {T} SET required_level = 1 | 6 & 4, target_map = 7 & ~2, name = 5 DIV 2,
        target_position_z = DEFAULT WHERE id = 2 && !(patch <> 0) || id = 99;
        UPDATE {T} SET name = IF(id > 2, REPLACE(name, 'ow', 'OW'), NULL), target_map = 7 % 4,
        target_position_x = ROUND(ABS(-2.26), 1) WHERE id BETWEEN 3 AND 4;""",
    "a float is not its decimal": f"DELETE FROM {T} WHERE target_position_x IN (-14.57, 100);",
    "text ignores case": f"DELETE FROM {T} WHERE name = 'TOWER' OR id = '1';",
    "order and limit": f"""UPDATE {T} SET id = id + 1 ORDER BY id DESC;
        DELETE FROM {T} ORDER BY target_map DESC LIMIT 1;""",
    "joined update": f"""UPDATE {T} t JOIN areatrigger_tavern i ON i.id = t.id SET t.name = i.name;
        UPDATE areatrigger_tavern i, {T} SET required_level = 9 WHERE i.id = {T}.id;""",
    "joined delete": f"""DELETE i FROM areatrigger_tavern i LEFT JOIN {T} t ON t.id = i.id
        WHERE t.id IS NULL; DELETE FROM {T} USING {T} JOIN areatrigger_tavern USING (id);""",
    "variables": f"""SET @A := 7, @name = 'x;y'; SET @b = (SELECT MAX(id) FROM {T}) + @a;
        SELECT MIN(id), COUNT(*) INTO @low, @n FROM {T}; SELECT @m := -3; SET @c := 1-@m;
        INSERT INTO {T} (id, name, target_map) VALUES (@a, @name, @c), (@b + 1, 'z', @n);
        DELETE FROM {T} WHERE id = @low OR id = @never;""",
    "added columns": f"""ALTER TABLE {T} ADD COLUMN note varchar(9) NOT NULL DEFAULT 'a,b' AFTER id,
        ADD (u int, v float(6,1) unsigned NOT NULL), ADD w int DEFAULT -1 FIRST, ADD KEY k (name);
        ALTER TABLE {T} ADD COLUMN IF NOT EXISTS u text, ALTER u SET DEFAULT 4, ENGINE=InnoDB;
        INSERT INTO {T} VALUES (0, 7, 'n', 0, 'x', 1, 2, 3, 4, 5, DEFAULT, 1.26);""",
    "changed columns": f"""ALTER TABLE {T} CHANGE required_level lvl smallint NOT NULL AFTER id,
        MODIFY target_position_x int NOT NULL, DROP target_position_y, RENAME COLUMN name TO title;
        UPDATE {T} SET lvl = 300 WHERE title = 'Tower';""",
    "changed key": f"""ALTER TABLE {T} ADD PRIMARY KEY (id), DROP PRIMARY KEY;
        REPLACE INTO {T} (id, patch) VALUES (1, 4);""",
    "counter": """ALTER TABLE areatrigger_tavern MODIFY id int NOT NULL AUTO_INCREMENT;
        INSERT INTO areatrigger_tavern (name) VALUES ('a'), ('b');""",
    "working copies": f"""CREATE TEMPORARY TABLE tmp AS SELECT * FROM {T} WHERE id = 1;
        UPDATE tmp SET id = 7; INSERT INTO {T} SELECT * FROM tmp; DROP TEMPORARY TABLE tmp;
        CREATE TABLE fresh LIKE areatrigger_tavern; INSERT INTO fresh VALUES (5, 'five');
        RENAME TABLE areatrigger_tavern TO old, fresh TO areatrigger_tavern;
        INSERT INTO areatrigger_tavern SELECT * FROM old WHERE id = 9;""",
    "emptied": f"""TRUNCATE {T}; INSERT INTO {T} (id) VALUES (1); DELETE FROM areatrigger_tavern;
        CREATE TABLE IF NOT EXISTS {T} (id int);""",
    "other tables": f"""INSERT INTO creature VALUES (1, '); DELETE FROM {T}; --', 2);
        INSERT INTO creature SELECT id, name, 0 FROM {T};
        UPDATE creature c JOIN {T} t ON t.id = c.id SET c.name = t.name;
        UPDATE creature SET areatrigger = 1; ALTER TABLE creature DROP areatrigger;
        CREATE VIEW v AS SELECT * FROM {T}; SELECT * FROM {T}; OPTIMIZE TABLE {T};""",
    "migrations": migration(100, f"DELETE FROM {T};")
    + migration(101, f"UPDATE {T} SET required_level = required_level + 1;") * 2,
    "branches": f"""DELIMITER //
        CREATE PROCEDURE p(IN n INT) COMMENT 'BEGIN' main: BEGIN
          DECLARE a, b INT DEFAULT 2;
          DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN DELETE FROM {T}; END;
          IF n = 1 THEN INSERT INTO {T} (id, name) VALUES (n + 10, 'THEN ELSE END');
          ELSEIF (n = b) THEN
            IF EXISTS (SELECT 1 FROM {T} WHERE id = 11) THEN LEAVE main; END IF;
          ELSE BEGIN UPDATE {T} SET target_map = n * a WHERE id = n; END;
          END IF;
          INSERT INTO areatrigger_tavern VALUES (20 + n, 'after');
        END main //
        CALL p(1)//
        DELIMITER ;
        CALL p(2); CALL p(3);""",
    "no last semicolon": f"UPDATE {T} SET name = 'end' WHERE id = 2",
    "no semicolon after a select": f"DELETE FROM {T} WHERE id = 2;\n\nSELECT name FROM {T}",
    "no semicolon after rows": f"CREATE TABLE t (a int); INSERT INTO {T} (id) VALUES (7),(8)",
    "no delimiter after a procedure": f"""DELETE FROM {T} WHERE id = 1;\nDELIMITER //
        CREATE PROCEDURE p() BEGIN DELETE FROM {T}; END""",
    "plain conditions": f"""SET @n := 2; DELETE FROM `{T}` WHERE `id` IN (@n+7, -1) OR `id`=@n-1;
        UPDATE `{T}` SET `name`='a WHERE b', `target_map`=-0 WHERE NOT `id` BETWEEN 3 AND 4;
        UPDATE `{T}` SET `required_level`='7' WHERE `id`!=2 AND (`patch`<>1);""",
    "by another table": f"""INSERT INTO creature VALUES (1, 'a', 2), (3, 'b', 9), (2, 'c', 0);
        UPDATE creature SET id = 7 WHERE name = 'b';
        DELETE FROM {T} WHERE id NOT IN (SELECT id FROM creature);
        UPDATE {T} t JOIN creature c ON c.id = t.id SET required_level = areatrigger;
        SET @top = (SELECT MAX(id) FROM creature); INSERT INTO {T} (id) VALUES (@top + 1);""",
    "by a chain of tables": f"""CREATE TABLE doomed (id int); CREATE TABLE more LIKE creature;
        INSERT INTO more VALUES (2, 'x', 3); INSERT INTO doomed SELECT areatrigger FROM more;
        CREATE TEMPORARY TABLE tmp SELECT * FROM doomed;
        DELETE FROM {T} WHERE id IN (SELECT id FROM tmp);""",
    "renamed into place": """CREATE TABLE fresh (id int, name text); INSERT INTO fresh SET id = 4;
        DROP TABLE areatrigger_tavern; ALTER TABLE fresh RENAME TO areatrigger_tavern;""",
    "information schema": migration(
        5,
        f"""SELECT COUNT(*) INTO @n FROM information_schema.COLUMNS c
          WHERE c.TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '{T}' AND COLUMN_NAME LIKE 'TARGET%';
        UPDATE {T} SET required_level = @n;
        IF NOT EXISTS (SELECT * FROM INFORMATION_SCHEMA.columns WHERE table_schema = SCHEMA()
          AND table_name = 'creature' AND column_name = 'name' AND data_type = 'text')
        THEN DELETE FROM {T} WHERE id = 1; END IF;
        IF (SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE()
          AND table_name IN ('absent', 'areatrigger_tavern')) = 1
        THEN DELETE FROM {T} WHERE id = 2; END IF;
        IF NOT EXISTS (SELECT 1 FROM information_schema.statistics WHERE index_name = 'k')
        THEN ALTER TABLE {T} ADD INDEX k (name); END IF;""",
    ),
    "built in a string": f"""SET @sql = (SELECT IF(COUNT(*) = 0, 'ALTER TABLE {T} ADD note int',
        'SELECT 1') FROM information_schema.columns WHERE table_schema = DATABASE()
        AND table_name = '{T}' AND column_name = 'note');
        PREPARE s FROM @sql; EXECUTE s; DEALLOCATE PREPARE s;
        EXECUTE IMMEDIATE CONCAT('UPDATE {T} SET note = ', 1 + 2);""",
    "loops": migration(
        5,
        f"""SET @i = 10;
        WHILE @i < 13 DO INSERT INTO {T} (id) VALUES (@i); SET @i = @i + 1; END WHILE;
        REPEAT SET @i = @i + 2; INSERT INTO {T} (id) VALUES (@i); UNTIL @i > 16 END REPEAT;
        turn: LOOP SET @i = @i + 1;
          CASE @i WHEN 19 THEN ITERATE turn; WHEN 21 THEN LEAVE turn;
          ELSE INSERT INTO {T} (id) VALUES (@i); END CASE;
        END LOOP turn;
        IF CASE WHEN @i = 21 THEN 1 ELSE 0 END THEN DELETE FROM {T} WHERE id = 1; END IF;""",
    ),
    "a doubt about other tables": migration(
        5, f"IF @@port > 0 THEN DELETE FROM creature; END IF; DELETE FROM {T} WHERE id = 1;"
    ),
    "not strict": f"""INSERT IGNORE INTO {T} (id, required_level) VALUES (7, 300);
        SET @old = @@SQL_MODE, SQL_MODE = '';
        INSERT INTO {T} (id, target_map, name) VALUES (8, -1, NULL), (9, '12 ', 'a'), (10, '', '');
        SET SQL_MODE = @old;""",
    "text functions": f"""UPDATE {T} SET name = CONCAT(LEFT(name, 2), RIGHT(name, 3),
        SUBSTRING_INDEX(name, ' ', -1)), target_map = 6 ^ 3, target_position_x = 7.5 % 2
        WHERE name REGEXP '^mine' AND FIND_IN_SET(id, '2,3');""",
}


def stored(*sources):
    def rows(loader):
        loader.apply(parse_sources(sources))
        return {
            name: (list(table.schema.columns), sorted(repr(row) for row, _ in table.rows()))
            for name, table in loader.store.tables.items()
            if name in PORTALS.catalog.required
        }

    return with_loader(PORTALS.catalog, rows)


@pytest.fixture
def server(request):
    return request.getfixturevalue("mariadb")


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_gives_the_rows_that_mariadb_gives(server, tmp_path, change):
    theirs = stored(server.url(server.create(BASE + change)))
    assert stored(*write_sql(tmp_path, BASE, change)) == theirs


SAMPLES = "azerothcore cmangos-classic cmangos-tbc mangosone mangostwo mangoszero trinitycore"


@pytest.mark.parametrize("sample", [*SAMPLES.split(), "vmangos", "quirks"])
def test_each_sample_dump_gives_the_rows_that_mariadb_gives(server, sample):
    folder = shared(f"data/sql/{sample}")
    files = sorted(folder.iterdir(), key=lambda file: file.name != "schema.sql")
    assert stored(folder) == stored(server.url(server.create(*files)))


def test_the_seeded_dump_and_a_whole_world_give_the_rows_that_mariadb_gives(server):
    seeded = [shared("data/sql/mangoszero/schema.sql"), shared(f"data/sql/seeded/{T}.sql")]
    for files in (seeded, [shared("vmangos/world-min.sql.gz")]):
        assert stored(*files) == stored(server.url(server.create(*files)))


@pytest.mark.parametrize(
    "options",
    ["", "--skip-extended-insert --complete-insert", "--compact --skip-quote-names --replace"],
)
def test_what_mariadb_dumps_reads_back_the_same(server, tmp_path, options):
    database = server.create(BASE + CHANGES["escapes"] + "\n" + CHANGES["branches"])
    dump = server.dump(database, "--routines", "--databases", *options.split())
    assert stored(*write_sql(tmp_path, dump)) == stored(server.url(database))


def test_a_file_applies_on_top_of_a_live_database_and_leaves_it_alone(server, tmp_path):
    url = server.url(database := server.create(BASE))
    change = migration(100, f"DELETE FROM {T};") + migration(7, f"DELETE FROM {T} WHERE id = 2;")
    tables = load_tables([url, *write_sql(tmp_path, change)], build=VANILLA)
    assert list(tables.teleports) == [1, 3]
    assert tables.teleports[1].target.point == (-14.57, -385.5, 62.46)
    assert server.run(f"SELECT COUNT(*) FROM {T}", database).strip() == "3"


def test_a_url_as_the_change_replaces_the_tables(server):
    urls = [
        server.url(server.create(BASE + change))
        for change in ("", f"DROP TABLE areatrigger_tavern; DELETE FROM {T} WHERE id = 2;")
    ]
    before, after = load_change(PORTALS, urls[:1], urls[1:], build=VANILLA)
    assert (list(before.teleports), list(before.inns)) == ([1, 2, 3], [3, 9])
    assert (list(after.teleports), list(after.inns)) == ([1, 3], [])


def test_a_change_may_read_other_tables_of_a_live_database(server, tmp_path):
    url = server.url(server.create(BASE + "INSERT INTO creature VALUES (5, 'a', 2);"))
    change = write_sql(tmp_path, f"DELETE FROM {T} WHERE id IN (SELECT areatrigger FROM creature);")
    assert list(load_change(PORTALS, [url], change, build=VANILLA)[1].teleports) == [1, 3]


def test_a_connection_can_write_only_if_it_asks_to(server):
    url = parse_url(server.url(server.create(BASE)))
    with pytest.raises(ServerError, match="READ ONLY"), connect(url) as cursor:
        cursor.execute(f"DELETE FROM {T}")
    with connect(url, writable=True) as cursor:
        assert cursor.execute(f"DELETE FROM {T}") == 3


def test_a_reader_with_an_odd_password_gets_in_by_url_or_variable(server, monkeypatch):
    database, password = server.create(BASE), "p@ss/w#rd:é?"
    server.run(f"GRANT SELECT ON {database}.* TO reader@'127.0.0.1' IDENTIFIED BY '{password}'")
    assert stored(server.url(database, "reader", password))
    monkeypatch.setenv("MYSQL_PWD", password)
    assert stored(f"mysql://reader@127.0.0.1:{server.port}/{database}")


def test_findings_in_a_live_database_name_it_without_the_password(server, tmp_path):
    data, url = write_triggers(tmp_path, []), server.url(server.create(BASE))
    result = wowprobe("lint", "--data", data, "--tables", url, "--json")
    first = result.json()["findings"][0]
    assert (first["file"], first["line"]) == (url.replace(f":{PASSWORD}", "") + f"#{T}", None)
    assert PASSWORD not in result.out + result.err


def test_each_failure_to_connect_says_why_without_the_password(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for url, kind, words in [
            (server.url(server.create(), password="wrong-word"), ServerError, "refused us"),
            (server.url("absent"), InputError, "no database 'absent'"),
            (server.url(server.create()), InputError, "None of the trigger tables"),
            (
                f"mysql://u:a-word@127.0.0.1:{closed.getsockname()[1]}/d",
                UnreachableError,
                "refused",
            ),
        ]:
            with pytest.raises(kind, match=words) as caught:
                load_tables([url], build=VANILLA)
            assert "-word" not in str(caught.value)
