"""The sandbox's grocer, against tables in each core's schema that agree with him or do not."""

import asyncio
import json
from dataclasses import replace

import pytest

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.cores import ALL_CORES
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.world import VENDOR, Ware

SCHEMAS = {
    "vmangos": ("npc_flags", "id", "buy_price", "buy_count"),
    "cmangos": ("NpcFlags", "id", "BuyPrice", "BuyCount"),
    "mangos": ("NpcFlags", "id", "BuyPrice", "BuyCount"),
    "azerothcore": ("npcflag", "id1", "BuyPrice", "BuyCount"),
    "trinitycore": ("npcflag", "id", "BuyPrice", "BuyCount"),
}
WORLD = """
CREATE TABLE creature_template (entry INT PRIMARY KEY, name TEXT, faction INT, {0} INT,
    vendor_id INT DEFAULT 0, script_name TEXT);
CREATE TABLE creature (guid INT PRIMARY KEY, {1} INT, map INT,
    position_x FLOAT, position_y FLOAT, position_z FLOAT);
CREATE TABLE item_template (entry INT, patch INT DEFAULT 0, name TEXT, {2} INT, {3} INT);
CREATE TABLE npc_vendor (entry INT, item INT, maxcount INT DEFAULT 0, incrtime INT DEFAULT 0,
    condition_id INT DEFAULT 0);
INSERT INTO creature_template VALUES (90002, 'Grocer Gravel', 35, {flag}, 0, ''),
    (90001, 'Marshal Sandy', 35, 2, 0, '');
INSERT INTO creature VALUES (1, 90002, 0, -8780, -137, 83.5), (2, 90001, 0, -8947, -132, 83.5);
INSERT INTO item_template VALUES (90001, 0, 'Sandy Loaf', 40, 5), (90002, 0, 'Tin Spade', 120, 1),
    (90003, 0, 'Gilded Bucket', 25000, 1), (7, 0, 'Rake', 9, 1);
INSERT INTO npc_vendor (entry, item) VALUES (90002, 90001), (90002, 90002), (90002, 90003);
"""
RAKE = "INSERT INTO npc_vendor VALUES (90002, 7, {}, {}, {});"
PASS, SKIP = ("passed", None), ("skipped", "cannot-try")


@pytest.fixture
def tables(realm, tmp_path):
    def write(more=""):
        flag = realm.build.pick(4, 128, 128)
        (tmp_path / "world.sql").write_text(WORLD.format(*SCHEMAS[realm.core], flag=flag) + more)
        return tmp_path / "world.sql"

    return write


async def sweep(realm, tables, **options):
    login = (realm.address, "gm1", realm.password)
    return await wowprobe.sweep(
        "vendors", *login, build=realm.build.number, tables=tables, **options
    )


def verdicts(report):
    return [(result.status, result.cause) for result in report.results]


def stock(realm, *wares):
    grocer = replace(realm.world.vendors[VENDOR], wares=wares)
    realm.world = replace(realm.world, vendors={VENDOR: grocer})


@ALL_CORES
async def test_a_healthy_vendor_passes_and_the_world_is_left_as_it_was(realm, tables):
    report = await sweep(realm, tables())
    assert (verdicts(report), report.passed, realm.characters) == ([PASS] * 3, True, {})
    assert report.results[2].message == "Bought 5 of Sandy Loaf (90001) for 40 copper."


@pytest.mark.parametrize(
    ("change", "case", "cause", "words"),
    [
        (RAKE.format(0, 0, 0), 0, "ware-missing", "Rake (7), of "),
        (RAKE.format(0, 60, 0), 0, "bad-stock", "`maxcount` is 0 and its `incrtime` 60"),
        (RAKE.format(2, 0, 0), 0, "bad-stock", "`maxcount` is 2"),
        ("INSERT INTO npc_vendor (entry, item) VALUES (90002, 8);", 0, "no-such-item", "item 8"),
        ("DELETE FROM npc_vendor WHERE item = 90002;", 0, "extra-ware", "Tin Spade (90002)"),
        ("UPDATE item_template SET buy_price = 99 WHERE entry = 90002;", 1, "wrong-price", "120"),
        ("UPDATE item_template SET buy_count = 4 WHERE entry = 90001;", 1, "wrong-lot", "5 at"),
    ],
)
async def test_a_fault_fails_its_own_case_and_no_other(realm, tables, change, case, cause, words):
    report, expected = await sweep(realm, tables(change)), [PASS] * 3
    expected[case] = ("failed", cause)
    assert (verdicts(report), report.exit_code()) == (expected, 1)
    assert words in report.results[case].message


@pytest.mark.parametrize(
    "change",
    [
        RAKE.format(0, 0, 12),
        RAKE.format(0, 0, 0) + "UPDATE item_template SET patch = 11 WHERE entry = 7;",
        RAKE.format(0, 0, 0) + "CREATE TABLE forbidden_items (entry INT, patch INT,"
        " after_or_before INT); INSERT INTO forbidden_items VALUES (7, 3, 0);",
        "UPDATE npc_vendor SET entry = 5; INSERT INTO npc_vendor (entry, item)"
        " VALUES (90002, -5), (5, -90002);",
        "CREATE TABLE npc_vendor_template (entry INT, item INT); INSERT INTO npc_vendor_template"
        " VALUES (5, 90003); DELETE FROM npc_vendor WHERE item = 90003;"
        " UPDATE creature_template SET vendor_id = 5;",
        "UPDATE creature SET position_x = position_x + 20;",
    ],
    ids=["condition", "later patch", "forbidden", "reference", "shared list", "wandered off"],
)
async def test_what_is_no_fault_passes(realm, tables, change):
    assert verdicts(await sweep(realm, tables(change))) == [PASS] * 3


async def test_the_flag_without_wares_fails(realm, tables):
    stock(realm)
    report = await sweep(realm, tables("DELETE FROM npc_vendor;"))
    assert verdicts(report) == [("failed", "no-wares"), SKIP, SKIP]


@pytest.mark.parametrize(("script", "verdict"), [("", ("failed", "no-flag")), ("npc_x", SKIP)])
async def test_a_missing_flag_fails_unless_a_script_may_explain_it(realm, tables, script, verdict):
    change = f"UPDATE creature_template SET npc_flags = 6, script_name = '{script}';"
    assert verdicts(await sweep(realm, tables(change), ids=[90001]))[0] == verdict


async def test_a_vendor_that_is_not_in_the_world_is_skipped_with_the_reason(realm, tables):
    change = (
        "UPDATE creature SET position_x = 0; CREATE TABLE game_event_creature (guid INT,"
        " event INT); INSERT INTO game_event_creature VALUES (1, 4);"
    )
    report = await sweep(realm, tables(change))
    assert (verdicts(report)[0], report.passed) == (("skipped", "not-there"), False)
    assert "game event 4" in report.results[0].message


async def test_a_discount_that_cannot_be_taken_away_is_no_fault(realm, tables):
    stock(realm, *(replace(w, price=w.price * 9 // 10) for w in realm.world.vendors[VENDOR].wares))
    assert verdicts(await sweep(realm, tables())) == [PASS, SKIP, PASS]


@pytest.mark.parametrize(
    ("sold", "cause"),
    [
        (Ware(90001, "Sandy Loaf", 41, 5), "wrong-charge"),
        (Ware(90001, "Sandy Loaf", 40, 4), "not-delivered"),
        (Ware(90009, "Other", 40, 5), "not-sold"),
    ],
)
async def test_a_purchase_that_differs_from_the_list_fails(realm, tables, monkeypatch, sold, cause):
    usual, world = dispatch.HANDLERS["CMSG_BUY_ITEM"], realm.world

    def buy(*arguments):
        stock(realm, sold)
        usual(*arguments)
        realm.world = world

    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_BUY_ITEM", buy)
    assert verdicts(await sweep(realm, tables())) == [PASS, PASS, ("failed", cause)]


async def test_a_baseline_catches_a_price_that_the_tables_agree_with(realm, tables, tmp_path):
    await sweep(realm, tables(), save_baseline=(path := tmp_path / "vendors.json"))
    loaf, spade, bucket = realm.world.vendors[VENDOR].wares
    stock(realm, loaf, replace(spade, price=12), bucket)
    change = "UPDATE item_template SET buy_price = 12 WHERE entry = 90002;"
    report = await sweep(realm, tables(change), baseline=path)
    assert verdicts(report) == [PASS, ("failed", "changed"), PASS]
    assert report.changes[0].message == "Now the price of item 90002 is 12 (was 120)."


async def test_the_command_gives_each_report(realm, tables, tmp_path):
    files = [word for x in ("junit", "markdown", "html") for word in (f"--{x}", tmp_path / x)]
    options = {"server": realm.address, "account": "gm1", "password": realm.password}
    words = ["--tables", tables(RAKE.format(0, 60, 0)), "--recordings", tmp_path, "--json", *files]
    result = await asyncio.to_thread(run, "sweep", "Vendors", *words, **options)
    document = json.loads(result.out)
    assert (result.code, document["counts"]) == (1, {"failed": 1, "passed": 2})
    first = document["checks"][0]
    assert [first[key] for key in ("kind", "id", "case", "name", "cause")] == [
        *("vendors", VENDOR, "list", "Grocer Gravel", "bad-stock")
    ]
    assert first["rerun"].startswith("wowprobe sweep vendors 90002 --case list")
    for name in ("junit", "markdown", "html"):
        assert "Grocer Gravel" in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [({"ids": [90001]}, "no creature 90001 with the vendor flag"), ({"cases": "by"}, "buy")],
)
async def test_bad_input_is_refused_before_any_login(realm, tables, options, words):
    with pytest.raises(wowprobe.InputError, match=words):
        await sweep(realm, tables(), **options)
    assert realm.accounts == {}


async def test_a_change_has_only_the_vendors_tried_that_it_touches(realm, tables, tmp_path):
    (change := tmp_path / "change.sql").write_text(
        "UPDATE item_template SET buy_price = 1 WHERE entry = 7;"
    )
    assert (await sweep(realm, tables(), change=change)).results == []
    change.write_text("UPDATE item_template SET buy_price = 1 WHERE entry = 90002;")
    report = await sweep(realm, tables(), change=change)
    assert verdicts(report) == [PASS, ("failed", "wrong-price"), PASS]
