import gzip
import subprocess
import sys
import tracemalloc
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sql import BASE, TELEPORTS, load_sql, migration, write_sql
from wowprobe.errors import InputError
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql import splitter, store

T = "areatrigger_teleport"
COLUMNS = "(id, target_map, target_position_x, target_position_y, target_position_z)"
NOISE = (
    "INSERT INTO `creature` VALUES (1,'a;\\'b''c\\\\',-2),\n(2,\"/* ; -- \",3/4); -- it's\n"
    f"/* ; ' */ UPDATE creature SET name = 'DELETE FROM {T};' WHERE id = 5--1; # \"\n"
)


def levels(tables):
    return {id: teleport.required_level for id, teleport in tables.teleports.items()}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("`", ""),
        lambda text: text.replace(f"`{T}`", f"`world` . `{T}`"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("Tower", "Tour de l\\'été").encode("latin-1"),
        str.upper,
        str.lower,
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, save):
    tables = load_sql(tmp_path, save(BASE + migration(5, f"DELETE FROM `{T}` WHERE id = 2;")))
    assert levels(tables) == {1: 10, 3: 20}
    assert [teleport.origin.line for teleport in tables.teleports.values()] == [13, 15]


def test_a_row_points_at_the_line_that_last_changed_it(tmp_path):
    change = migration(5, f"/* two\nlines */\nUPDATE {T} SET required_level = 20 WHERE id > 1;")
    origins = [t.origin for t in load_sql(tmp_path, BASE, change).teleports.values()]
    first, second = str(tmp_path / "1.sql"), str(tmp_path / "2.sql")
    assert origins == [Origin(first, 13), Origin(second, 10), Origin(first, 15)]


@pytest.mark.parametrize("delimiter", ["??", "//", "$$", ";;"])
def test_the_size_of_a_chunk_changes_nothing(tmp_path, delimiter):
    body = f"{NOISE}UPDATE {T} SET name = 'x''y' WHERE id = 2;\n{NOISE}"
    text = NOISE + BASE + NOISE + migration(5, body).replace("??", delimiter) + NOISE
    expected = load_sql(tmp_path, text)
    assert (expected.teleports[2].name, expected.teleports[2].origin.line) == ("x'y", 37)
    for size in (1, 2, 3, 5, 7, 16, 33, 100):
        with mock.patch.object(splitter, "CHUNK", size):
            assert load_sql(tmp_path, text) == expected


def test_a_vast_statement_on_another_table_is_passed_over_in_little_memory(tmp_path):
    rows = "(1,'some; text',-2.5),\n" * 200_000
    files = write_sql(tmp_path, f"INSERT INTO creature VALUES {rows}(1);\n{TELEPORTS}")
    load_tables(files, build=VANILLA)
    with mock.patch.object(splitter, "CHUNK", 2**16):
        tracemalloc.start()
        tables = load_tables(files, build=VANILLA)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert tables.teleports[1].origin.line == 200_014
    assert peak < len(rows) / 4


def test_a_folder_reads_schemas_then_dumps_then_the_rest_by_name(tmp_path):
    create, _, rows = TELEPORTS.partition("INSERT")
    for name, text in {
        "z_schema.SQL": create,
        "a rows.sql": "INSERT" + rows,
        "B.sql": f"UPDATE {T} SET required_level = required_level + 1;",
        "c.sql": migration(7, f"UPDATE {T} SET required_level = required_level * 2;"),
        "7_characters.sql": migration(7, ""),
        "b2.sql": "DELETE FROM areatrigger_tavern WHERE id = 9;",
        "world.sql": BASE.removeprefix(TELEPORTS),
        "notes.txt": "it's no SQL",
    }.items():
        (tmp_path / name).write_text(text)
    tables = load_tables([str(tmp_path)], build=VANILLA)
    assert (levels(tables), list(tables.inns)) == ({1: 22, 2: 2, 3: 42}, [3])


def test_rows_with_column_lists_need_no_schema(tmp_path):
    tables = load_sql(
        tmp_path,
        f"TRUNCATE {T}; DELETE FROM {T} WHERE id = 1; INSERT INTO {T} {COLUMNS} VALUES (1,0,1,2,3);"
        f"REPLACE INTO {T} (required_level, {COLUMNS[1:]} VALUES ('9', '1', 0, 1, 2, 3);",
    )
    assert levels(tables) == {1: 9}


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (f"UPDATE {T} SET requird_level = 1;", "Did you mean 'required_level'?"),
        (f"DELETE FROM {T} WHERE `idd` = 1;", "no such column: idd"),
        (f"INSERT INTO {T} (id) VALUES (1);", "already a row with id 1 and patch 0, from"),
        (f"UPDATE {T} SET id = 1 WHERE id = 2;", "already a row with id 1"),
        (f"INSERT INTO {T} VALUES (7, 0);", "2 values for 8 columns"),
        (f"INSERT INTO {T} (id) VALUES (7) (8);", "`,` or `;` is missing"),
        (f"INSERT INTO {T} (id) VALUES (7),;", "a row in brackets"),
        (f"INSERT INTO {T} (id) VALUES ('seven');", "takes a number"),
        (f"UPDATE {T} SET target_map = -1;", "-1 is out of range for `target_map`"),
        (f"UPDATE {T} SET target_position_x = 1e999;", "out of range"),
        (f"UPDATE {T} SET target_map = @unset;", "cannot be NULL"),
        (f"UPDATE {T} SET target_map = NO_SUCH(1);", "no such function"),
        (f"UPDATE {T} SET target_map = 1 name = 'x';", "syntax"),
        (f"UPDATE {T} SET id = (SELECT id FROM spawn);", "depends on `spawn`"),
        (f"SET @a = (SELECT id FROM spawn); DELETE FROM {T} WHERE id = @a;", "@a is not known"),
        (f"UPDTE {T} SET target_map = 1;", "not a statement"),
        (f"LOAD DATA INFILE 'x' INTO TABLE {T};", "not a statement"),
        (f"UPDATE creature SET id = 1\nDELETE FROM {T} WHERE id = 1;", "`;` is missing"),
        (f"INSERT INTO creature VALUES (1)\nUPDATE {T} SET patch = 1;", "`;` is missing"),
        (f"CREATE TABLE other (id int)\nTRUNCATE {T};", "`;` is missing"),
        (f"INSERT {T} SET id = 1 ON DUPLICATE KEY UPDATE id = VALUES();", "no column"),
        (f"ALTER TABLE {T} DROP nothing;", "no column `nothing`"),
        (f"ALTER TABLE {T} ADD name text;", "already a column"),
        (f"ALTER TABLE {T} TWIST;", "not understood"),
        (f"CREATE TABLE {T} (id int);", "exists already"),
        ("UPDATE map_template SET map_type = 1;", "Give its dump first"),
        ("INSERT INTO map_template VALUES (1, 2);", "Give the schema"),
        (f"EXECUTE IMMEDIATE CONCAT('DELETE FROM {T} LIMIT ', RAND());", "built in a string"),
        (f"BEGIN; DELETE FROM {T} WHERE id = 1; ROLLBACK;", "ROLLBACK"),
        (f"BEGIN; DELETE FROM {T}; ROLLBACK;", "ROLLBACK"),
        (f"CREATE TRIGGER g BEFORE INSERT ON {T} FOR EACH ROW SET NEW.id = 1;", "SQL trigger"),
        ("SOURCE other.sql;", "Give that file"),
        (f"UPDATE {T} SET patch = {'(' * 3000}1{')' * 3000};", "syntax"),
    ],
    ids=lambda value: value[:60],
)
def test_what_cannot_be_applied_is_an_error_with_file_and_line(tmp_path, statement, words):
    with pytest.raises(InputError) as caught:
        load_sql(tmp_path, BASE, f"-- a change\n\n{statement}\n")
    assert str(caught.value).startswith(f"{tmp_path / '2.sql'}, line 3: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"INSERT INTO {T} (id) VALUES\n(7),\n('x');", "line 10: .* takes a number"),
        (f"IF (SELECT 1 FROM spawn) THEN DELETE FROM {T}; END IF;", "line 8: .*`spawn`"),
        (f"WHILE 1 DO DELETE FROM {T}; END WHILE;", "line 8: cannot follow"),
        ("CALL migrate(); DELETE FROM migrations; CALL migrate();", "8 deep"),
    ],
)
def test_a_fault_inside_a_migration_names_its_own_line(tmp_path, body, words):
    with pytest.raises(InputError, match=words):
        load_sql(tmp_path, BASE, migration(5, body))


def test_what_concerns_other_tables_may_be_beyond_us(tmp_path, caplog):
    tables = load_sql(
        tmp_path,
        BASE + "CREATE TABLE conditions (condition_entry int);",
        migration(5, "WHILE 1 DO DELETE FROM creature; END WHILE;"),
        "SET @a = (SELECT 1 FROM spawn); UPDATE creature SET id = @a; NONSENSE;"
        "UPDATE conditions SET condition_entry = @a; INSERT INTO conditions VALUES (1, 2, 3);",
    )
    assert levels(tables) == {1: 10, 2: 0, 3: 20}
    assert "Going on without `conditions`" in caplog.text


def test_a_dump_cut_at_any_point_is_refused(tmp_path):
    opening = (
        "-- MySQL dump 10.13\n/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;\n"
    )
    text = opening + TELEPORTS + "INSERT INTO creature VALUES (1,'a;b'),(2,3);\n-- the end\n"
    text += "/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;"
    assert len(load_sql(tmp_path, text).teleports) == 3
    for end in range(len(opening), len(text), 3):
        with pytest.raises(InputError, match=r"line \d+: the file is cut off"):
            load_sql(tmp_path, text[:end])


@pytest.mark.parametrize(
    "text",
    [
        f"INSERT INTO {T} (id) VALUES (7),",
        f"INSERT INTO {T} (id) VALUES (7",
        f"INSERT INTO {T} (id)",
        f"UPDATE {T} SET patch",
        f"UPDATE {T} SET patch = 1 WHERE id =",
        f"-- MariaDB dump 10.19\nLOCK TABLES {T} WRITE; INSERT INTO {T} (id) VALUES (7);",
        "INSERT INTO creature VALUES (1, 'a",
        "INSERT INTO creatu",
        migration(5, f"DELETE FROM {T};").partition("END IF")[0],
        gzip.compress(BASE.encode())[:-20],
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_cut_off_change_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"2\.sql.* cut off"):
        load_sql(tmp_path, BASE, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"UPDATE {T} SET required_level = 1", {1: 1, 2: 1, 3: 1}),
        (f"LOCK TABLES {T} WRITE; DELETE FROM {T} WHERE id = 2;", {1: 10, 3: 20}),
        (migration(5, f"DELETE FROM {T};").partition("CALL")[0], {1: 10, 2: 0, 3: 20}),
    ],
    ids=["no where", "no unlock", "no call"],
)
def test_a_file_that_may_be_cut_off_is_applied_with_a_warning(tmp_path, caplog, text, expected):
    assert levels(load_sql(tmp_path, BASE, text)) == expected
    assert "2.sql:" in caplog.text
    assert "cut off" in caplog.text


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE {T} SET target_map = RAND();",
        f"LOAD DATA INFILE 'x' INTO TABLE {T};",
        migration(5, f"IF @@port THEN DELETE FROM {T}; END IF;"),
        migration(5, f"a: BEGIN IF @@port THEN LEAVE a; END IF; DELETE FROM {T}; END a;"),
        migration(5, f"IF @@port THEN SET @a = 1; END IF; DELETE FROM {T} WHERE id = @a;"),
        migration(5, f"BEGIN DECLARE n INT; FETCH c INTO n; DELETE FROM {T} WHERE id = n; END;"),
        f"DELETE FROM {T} WHERE id < (SELECT COUNT(*) FROM information_schema.tables);",
        f"UPDATE creature SET id = RAND(); DELETE FROM {T} WHERE id IN (SELECT id FROM creature);",
    ],
    ids=lambda text: text[-110:],
)
def test_what_only_mysql_can_follow_offers_the_two_urls(tmp_path, statement):
    with pytest.raises(InputError, match="--tables URL_BEFORE --change URL_AFTER"):
        load_sql(tmp_path, BASE + "INSERT INTO creature (id) VALUES (1);", statement)


def test_a_plain_mistake_does_not_offer_the_two_urls(tmp_path):
    with pytest.raises(InputError, match="no such column") as caught:
        load_sql(tmp_path, BASE, f"DELETE FROM {T} WHERE idd = 1;")
    assert "URL_BEFORE" not in str(caught.value)


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO areatrigger_involvedrelation (id, quest) VALUES (3, 7);",
        "DELETE FROM areatrigger_involvedrelation WHERE id = 3;",
        "TRUNCATE areatrigger_involvedrelation;",
    ],
)
def test_a_table_that_the_database_surely_lacks_is_an_error(tmp_path, statement):
    assert load_sql(tmp_path, BASE, statement).teleports
    mangos = "CREATE TABLE quest_relations (actor int, entry int, quest int, role int);"
    with pytest.raises(InputError, match="another core's table. .* has `quest_relations`"):
        load_sql(tmp_path, BASE + mangos, statement)
    whole_world = "".join(f"CREATE TABLE t{number} (id int);" for number in range(60))
    with pytest.raises(InputError, match="this database has no table"):
        load_sql(tmp_path, BASE + whole_world, statement)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "None of the trigger tables"),
        (NOISE + migration(5, ""), "None of the trigger tables"),
        (BASE.encode("utf-16"), "Save it as UTF-8; in PowerShell"),
        (f"INSERT INTO {T} (id) VALUES (1);", "has no column `target_"),
    ],
    ids=["empty", "other tables", "utf-16", "too few columns"],
)
def test_input_that_holds_no_usable_table_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        load_sql(tmp_path, text)


def test_a_missing_file_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.sql"):
        load_tables([str(tmp_path / "gone.sql")], build=VANILLA)
    with pytest.raises(InputError, match="None of the trigger tables"):
        load_tables([str(tmp_path)], build=VANILLA)


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@host",
        "mysql://me:hunter2/db",
        "mysql://me:hunter2@host:port/db",
        "mysql://me:a@hunter2/b@/db",
        "mysql:/me:hunter2@host/db",
        "postgres://me:hunter2@host/db",
        "me:hunter2@host/db",
        "project/me:hunter2@host/db",
    ],
)
def test_a_malformed_url_is_not_echoed(url):
    with pytest.raises(InputError, match="URL is malformed") as caught:
        load_tables([url], build=VANILLA)
    assert "hunter2" not in str(caught.value)


def test_input_past_a_limit_is_refused(tmp_path):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n"
    with mock.patch.object(store, "_MAX_STEPS", 10_000), pytest.raises(InputError, match="long"):
        load_sql(tmp_path, BASE, f"UPDATE {T} SET patch = ({endless});")
    with mock.patch.object(store, "MAX_ROWS", 2), pytest.raises(InputError, match="limit of 2"):
        load_sql(tmp_path, BASE)
    with (
        mock.patch.multiple(splitter, CHUNK=64, MAX_STATEMENT=100),
        pytest.raises(InputError, match=r"line 1: .* limit of 100"),
    ):
        load_sql(tmp_path, BASE)


WORDS = f"{T} UPDATE SET INSERT INTO VALUES DELETE FROM WHERE ALTER TABLE ADD DROP SELECT JOIN"


@given(
    start=st.sampled_from(["UPDATE", "DELETE FROM", "INSERT INTO", "ALTER TABLE", "CREATE TABLE"]),
    words=st.lists(st.sampled_from([*WORDS.split(), *"(),=*.;'`1", "id", "@a", "KEY"]), max_size=9),
)
def test_garbled_sql_never_gives_a_traceback(tmp_path_factory, start, words):
    try:
        tables = load_sql(tmp_path_factory.mktemp("sql"), f"{BASE}{start} {T} {' '.join(words)};")
    except InputError as error:
        assert ", line " in str(error)
    else:
        assert tables.core == "vmangos"


def test_a_plain_dump_is_read_without_the_slow_imports(tmp_path):
    code = (
        "import sys; from wowprobe.serverdb import load_tables;"
        "from wowprobe.protocol.builds import VANILLA; load_tables(sys.argv[1:], build=VANILLA);"
        "print({'sqlglot', 'pymysql'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, *write_sql(tmp_path, BASE)]
    assert subprocess.check_output(command, text=True).strip() == "set()"
