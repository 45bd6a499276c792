import pytest

from tests.support.cli import wowprobe
from tests.support.mariadb import mariadb  # noqa: F401
from tests.support.shared import shared
from wowprobe.protocol import srp

ID = "id INT AUTO_INCREMENT PRIMARY KEY, username VARCHAR(32) UNIQUE, expansion INT, email TEXT"
HEX = f"CREATE TABLE account ({ID}, gmlevel INT, v TEXT, s TEXT);"
BINARY = f"CREATE TABLE account ({ID}, salt BINARY(32) NOT NULL, verifier BINARY(32) NOT NULL);"
ACCESS = "CREATE TABLE account_access ({0} INT, {1} INT, RealmID INT, PRIMARY KEY ({0}, RealmID));"
CORES = {
    "vmangos": (HEX + ACCESS.format("id", "gmlevel"), "gmlevel FROM account_access", 4),
    "cmangos": (HEX, "gmlevel FROM account WHERE gmlevel", 3),
    "mangos": (
        HEX + "ALTER TABLE account ADD sha_pass_hash VARCHAR(40) NOT NULL DEFAULT '';",
        "gmlevel FROM account WHERE gmlevel",
        3,
    ),
    "azerothcore": (BINARY + ACCESS.format("id", "gmlevel"), "gmlevel FROM account_access", 3),
    "trinitycore": (
        BINARY + ACCESS.format("AccountID", "SecurityLevel"),
        "SecurityLevel FROM account_access",
        3,
    ),
}


@pytest.mark.parametrize("core", CORES)
def test_the_sql_is_safe_to_run_twice_and_spares_other_accounts(mariadb, core):  # noqa: F811
    schema, levels, level = CORES[core]
    database = mariadb.create(schema + "INSERT IGNORE INTO account (username) VALUES ('PROBE2');")
    theirs = mariadb.run("SELECT * FROM account", database)
    for password in ("first", "it's \\ second"):
        printed = wowprobe("accounts", "--bots", 3, "--core", core, password=password)
        assert password not in printed.out
        assert mariadb.run(printed.out, database).split() == ["PROBE2"]
    assert mariadb.run("SELECT * FROM account WHERE id = 1", database) == theirs
    assert mariadb.run(f"SELECT {levels}", database).split() == [str(level)] * 2
    binary = "BINARY" in schema
    columns = "HEX(REVERSE(salt)), HEX(REVERSE(verifier))" if binary else "s, v"
    s, v = mariadb.run(f"SELECT {columns} FROM account WHERE username='PROBE3'", database).split()
    assert int(v, 16) == srp.verifier("probe3", password, bytes.fromhex(s)[::-1])
    assert len(s) == len(v) == 64  # at another length, MaNGOS makes them anew from sha_pass_hash


def test_applied_to_the_real_schema_it_says_what_it_left_alone(mariadb):  # noqa: F811
    database = mariadb.create(shared("vmangos/realmd-min.sql.gz"))
    apply = ("accounts", "--bots", 2, "--database", mariadb.url(database))
    assert [wowprobe(*apply, password="x").code for _ in range(2)] == [0, 0]
    mariadb.run("UPDATE account SET email = 'me@example.org' WHERE username = 'PROBE1'", database)
    result = wowprobe(*apply, "--json", password="x")
    assert (result.code, result.json()["accounts"]) == (1, ["PROBE2"])
    assert "PROBE1 already existed" in result.err


@pytest.mark.parametrize("name", ["x'; DROP TABLE account; --", "sixteen_letters_"])
def test_a_name_that_cannot_be_an_account_is_refused(name):
    result = wowprobe("accounts", "--account", name, "--bots", 1, password="x")
    assert (result.code, result.out) == (2, "")


@pytest.mark.parametrize("core", CORES)
def test_the_core_is_told_from_the_login_database(mariadb, core):  # noqa: F811
    schema, levels, level = CORES[core]
    database = mariadb.create(schema)
    result = wowprobe("accounts", "--database", mariadb.url(database), "--json", password="x")
    assert (result.json()["core"], mariadb.run(f"SELECT {levels}", database)) == (
        core,
        f"{level}\n",
    )
    expansion = mariadb.run("SELECT expansion FROM account", database).strip()
    assert expansion == ("2" if "BINARY" in schema else "0")


def test_a_core_that_does_not_fit_the_database_writes_nothing(mariadb):  # noqa: F811
    database = mariadb.create(HEX)
    url = mariadb.url(database)
    result = wowprobe("accounts", "--core", "vmangos", "--database", url, password="x")
    assert (result.code, "of cmangos, not of vmangos" in result.err) == (2, True)
    assert mariadb.run("SELECT * FROM account", database) == ""


def test_a_failure_leaves_no_account_half_made_where_nothing_rolls_back(mariadb):  # noqa: F811
    picky = "ALTER TABLE account ENGINE=MyISAM, ADD CHECK (username != 'PROBE3');"
    database = mariadb.create(HEX + picky)
    apply = ("accounts", "--database", mariadb.url(database), "--bots")
    assert [wowprobe(*apply, bots, password="x").code for bots in (1, 3)] == [0, 3]
    assert mariadb.run("SELECT username, gmlevel FROM account", database).split() == ["PROBE1", "3"]


def test_a_strict_sql_mode_does_not_refuse_a_core_s_own_zero_date(mariadb):  # noqa: F811
    database = mariadb.create(HEX + "ALTER TABLE account ADD seen DATETIME NOT NULL DEFAULT 0;")
    printed = wowprobe("accounts", "--core", "cmangos", password="x").out
    mariadb.run(f"SET sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE';\n{printed}", database)
    assert mariadb.run("SELECT username FROM account", database) == "PROBE\n"


@pytest.mark.parametrize(
    ("query", "code", "words"),
    [
        ("ssl-mode=DISABLED", 0, ""),
        ("SSL_MODE=required", 3, "SSL"),
        ("ssl-ca=/no/such.pem", 2, "ssl-ca"),
        ("tls=hunter2", 2, "unknown option"),
    ],
)
def test_tls_is_asked_for_in_the_url(mariadb, query, code, words):  # noqa: F811
    url = f"{mariadb.url(mariadb.create(HEX))}?{query}"
    result = wowprobe("accounts", "--database", url, password="x")
    assert (result.code, words in result.err, "hunter2" in result.err) == (code, True, False)
