"""Update folders, the cores' lists of applied updates, and a change on top of the tables."""

import hashlib
from unittest import mock

import pytest

from tests.support.sql import BASE, TELEPORTS, migration
from wowprobe.errors import InputError
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_change, load_dataset, load_tables, loader
from wowprobe.serverdb.catalog import Catalog, Dataset
from wowprobe.serverdb.portals import PORTALS
from wowprobe.serverdb.records import records
from wowprobe.serverdb.vendors import VENDORS

T = "areatrigger_teleport"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())

    return write


def mark(letter):
    """An update that shows whether it ran, and when."""
    return f"UPDATE {T} SET name = CONCAT(name, '{letter}') WHERE id = 3;\n"


def marks(tables):
    return tables.teleports[3].name.removeprefix("Tower")


def applied(*sources):
    return marks(load_tables(sources, build=VANILLA))


def changed(sources, change):
    return tuple(map(marks, load_change(PORTALS, sources, change, build=VANILLA)))


def sha1(text):
    return hashlib.sha1(text.encode()).hexdigest().upper()


def with_updates(*rows):
    table = "CREATE TABLE updates (name varchar(200) PRIMARY KEY, hash char(40), state text);"
    return TELEPORTS + table + "".join(f"INSERT INTO updates VALUES {row!r};" for row in rows)


def vmangos(id, body, after=""):
    return (
        "DROP PROCEDURE IF EXISTS add_migration;\ndelimiter ??\n"
        "CREATE PROCEDURE `add_migration`()\nBEGIN\nDECLARE v INT DEFAULT 1;\n"
        f"SET v = (SELECT COUNT(*) FROM `migrations` WHERE `id`='{id}');\nIF v=0 THEN\n"
        f"INSERT INTO `migrations` VALUES ('{id}');\n{body}\nEND IF;\nEND??\ndelimiter ;\n"
        f"CALL add_migration();\nDROP PROCEDURE IF EXISTS add_migration;\n{after}"
    )


def test_subfolders_follow_a_folders_own_files(write):
    write({"w.sql": BASE, "u/9.sql": mark("a"), "u/b/1.sql": mark("c"), "u/a/2.sql": mark("b")})
    write({"u/.git/1.sql": mark("x"), "u/db_characters/1.sql": mark("x"), "u/logon.sql": mark("x")})
    assert applied("w.sql", "u") == "abc"


def test_a_link_back_to_the_folder_is_not_followed(write, tmp_path):
    write({"w.sql": BASE, "u/1.sql": mark("a")})
    (tmp_path / "u/again").symlink_to(tmp_path / "u")
    assert applied("w.sql", "u") == "a"


def test_what_no_updater_applies_is_left_out_by_name_unless_it_is_the_change(write, caplog):
    write({"w.sql": BASE, "u/migrations/1.sql": mark("a"), "u/custom/fun.sql": mark("b")})
    assert applied("w.sql", "u") == "a"
    assert "custom, which no updater applies" in caplog.text
    assert changed(["w.sql"], ["u"]) == ("", "ba")


def test_an_empty_folder_adds_nothing_and_as_a_change_is_remarked_on(write, caplog):
    write({"w.sql": BASE, "pending/.keep": ""})
    assert (applied("w.sql", "pending"), caplog.text) == ("", "")
    assert changed(["w.sql"], ["pending"]) == ("", "")
    assert "no .sql or .sql.gz file in pending" in caplog.text


def test_azerothcores_tree_goes_by_name_with_pending_and_custom_files_last(write):
    write(
        {
            "sql/base/db_world/world.sql": with_updates(),
            "sql/base/db_auth/updates.sql": "DROP TABLE updates;",
            "sql/archive/db_world/2031_01_02_00.sql": mark("b"),
            "sql/updates/db_world/2031_01_01_00.sql": mark("a"),
            "sql/updates/db_world/2031_01_03_00.sql": mark("c"),
            "sql/updates/pending_db_world/rev_1.sql": mark("e"),
            "sql/custom/db_world/0.sql": mark("d"),
        }
    )
    assert applied("sql") == "abcde"


def test_two_updates_of_one_name_stop_the_updater(write):
    write({"w.sql": with_updates(), "u/a/1.sql": "", "u/b/1.sql": ""})
    with pytest.raises(InputError, match="have one name"):
        applied("w.sql", "u")


def test_an_update_that_creates_a_table_keeps_its_place(write):
    again = f"DROP TABLE {T};{TELEPORTS}"
    write({"w.sql": BASE, "u/2031_01_01_00.sql": mark("a"), "u/2031_01_02_00.sql": again})
    assert applied("w.sql", "u") == ""


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("1.sql", sha1(mark("a")), "RELEASED"), "b"),
        (("1.sql", "", "RELEASED"), "b"),
        (("1.sql", sha1("as it was"), "RELEASED"), "ab"),
        (("1.sql", sha1("as it was"), "ARCHIVED"), "ab"),
        (("renamed.sql", sha1(mark("a")), "RELEASED"), "b"),
        (("2.sql", sha1(mark("a")), "RELEASED"), "ab"),
    ],
    ids=["same", "no hash", "edited", "not in an archive", "renamed", "copied"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_updates_table_decides_what_is_due(write, row, expected, line_end):
    write({"w.sql": with_updates(row), "u/1.sql": mark("a").replace("\n", line_end)})
    write({"u/2.sql": mark("b")})
    assert applied("w.sql", "u") == expected


def test_an_archived_update_is_never_applied_again(write):
    write({"w.sql": with_updates(("1.sql", "AB", "ARCHIVED")), "archive/1.sql": mark("a")})
    assert applied("w.sql", "archive") == ""


def test_cmangos_updates_start_after_the_revision_in_db_version(write):
    version = "CREATE TABLE db_version (creature_ai_version text, required_s2401_01_mangos_x bit);"
    write({"w.sql": TELEPORTS + version})
    for number, letter in enumerate("abcd", 2400):
        old, new = (f"s{n}_01_mangos_x" for n in (number - 1, number))
        step = f"ALTER TABLE db_version CHANGE COLUMN required_{old} required_{new} bit;\n"
        write({f"u/{new}.sql": step + mark(letter)})
    write({"u/s2409_01_characters_x.sql": mark("x")})
    assert applied("w.sql", "u", "u") == "cd"


def test_a_listed_vmangos_migration_runs_only_what_is_outside_its_guard(write):
    write({"w.sql": BASE, "u/1.sql": vmangos(100, mark("a")), "u/3.sql": vmangos(101, mark("d"))})
    write({"u/2.sql": vmangos(100, mark("b"), after=mark("c"))})
    assert applied("w.sql", "u") == "cd"


def test_each_file_has_its_own_variables_and_temporary_tables(write):
    own = "CREATE TEMPORARY TABLE tmp (id int);"
    write({"w.sql": BASE, "u/1.sql": f"SET @a = 3;{own}"})
    write({"u/2.sql": f"{own}DELETE FROM {T} WHERE id = @a;"})
    assert applied("w.sql", "u") == ""


def test_a_change_reads_the_base_once(write):
    write({"w.sql": BASE, "c.sql": mark("a")})
    with mock.patch.object(loader, "read_script", wraps=loader.read_script) as read:
        assert changed(["w.sql"], ["c.sql"]) == ("", "a")
    assert [call.args[0].name for call in read.call_args_list] == ["w.sql", "c.sql"]


def test_a_change_that_lies_in_a_folder_of_the_tables_is_not_part_of_them(write, caplog):
    write({"w.sql": BASE, "u/1.sql": mark("a"), "u/2.sql": mark("b")})
    assert changed(["w.sql", "u"], ["u/2.sql"]) == ("a", "ab")
    assert "2.sql out of --tables" in caplog.text


def test_a_file_named_on_both_sides_is_remarked_on(write, caplog):
    write({"w.sql": BASE, "c.sql": mark("a")})
    assert changed(["w.sql", "c.sql"], ["c.sql"]) == ("a", "aa")
    assert "c.sql is in both" in caplog.text


@pytest.mark.parametrize(
    ("world", "text", "table"),
    [
        (with_updates(("c.sql", sha1(mark("a")), "RELEASED")), mark("a"), "updates"),
        (BASE, migration(100, mark("a")), "migrations"),
        (BASE, vmangos(100, mark("a")), "migrations"),
    ],
    ids=["hash", "guard", "usual guard"],
)
def test_a_change_that_was_applied_already_says_so(write, caplog, world, text, table):
    write({"w.sql": world, "u/c.sql": text, "u/new.sql": mark("b")})
    words = f"c.sql: applied already, says the table `{table}`"
    with pytest.raises(InputError, match=words):
        changed(["w.sql"], ["u/c.sql"])
    for change in (["u"], ["u/c.sql", "u/new.sql"]):
        caplog.clear()
        assert changed(["w.sql"], change) == ("", "b")
        assert words in caplog.text


def test_a_change_of_vendors_gives_both_sides(write):
    world = """CREATE TABLE creature_template (entry int, name text, npcflag int);
        INSERT INTO creature_template VALUES (1, 'Baker', 4);
        CREATE TABLE npc_vendor (entry int, item int); INSERT INTO npc_vendor VALUES (1, 5);"""
    write({"w.sql": world, "c.sql": "INSERT INTO npc_vendor VALUES (1, 6);"})
    sides = load_change(VENDORS, ["w.sql"], ["c.sql"], build=VANILLA)
    assert [[offer.id for offer in side.by_entry[1].offers] for side in sides] == [[5], [5, 6]]


ITEMS = """CREATE TABLE item_template (entry int PRIMARY KEY, class int, name text, price int);
INSERT INTO item_template VALUES (1, 0, 'Key (old), rusty', 5), (2, 1 + 1, 'Orb', 7);"""


def items(*sources):
    def read(store, *_):
        rows = records(store, "item_template")
        names = {row.integer("entry"): row.text("name") for row in rows}
        return names, any(row.integer("price", 0) for row in rows), len(records(store, T))

    catalog = Catalog(PORTALS.catalog.required, {"item_template": "entry"})
    return load_dataset(Dataset("tables", catalog, read), sources, build=VANILLA)


def test_of_a_large_optional_table_only_ids_and_names_are_kept(write, caplog):
    change = """UPDATE item_template SET price = RAND(); ALTER TABLE item_template ADD a int FIRST;
        UPDATE item_template SET name = 'Ball', price = 1 WHERE entry = 2;
        UPDATE item_template SET name = 'Lost' WHERE price = 9;
        INSERT INTO item_template (price, entry, name) VALUES (1, 3, 'Gem');"""
    write({"w.sql": BASE + ITEMS, "c.sql": change})
    assert items("w.sql", "c.sql") == ({1: "Key (old), rusty", 2: "Ball", 3: "Gem"}, False, 3)
    assert caplog.text == ""


@pytest.mark.parametrize(
    "change",
    ["DELETE FROM item_template WHERE price = 5;", "INSERT INTO item_template (entry) VALUES (1);"],
)
def test_a_large_optional_table_is_given_up_rather_than_wrong(write, caplog, change):
    write({"w.sql": BASE + ITEMS, "c.sql": change})
    assert items("w.sql", "c.sql") == ({}, False, 3)
    assert "Going on without `item_template`" in caplog.text


@pytest.mark.parametrize("first", ["", "DELETE FROM item_template WHERE class = 9;"])
def test_a_column_that_was_not_kept_is_fetched_for_a_statement_that_matters(write, first):
    change = (
        f"{first}DELETE FROM {T} WHERE id IN (SELECT entry FROM item_template WHERE price = 7);"
    )
    write({"w.sql": BASE + ITEMS, "c.sql": change})
    assert items("w.sql", "c.sql")[2] == 2
