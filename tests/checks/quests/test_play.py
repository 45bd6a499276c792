"""One quest of the sandbox's marshal, with each kind of objective, on a sound server or not."""

import pytest

import wowprobe
from tests.support.wilds import AS_OBJECT, CRATE, LEVER, PELT, PLACE, WOLF, Wilds
from wowprobe.checks.quests.play import odds
from wowprobe.errors import InputError
from wowprobe.protocol.fields import OBJECT_NO_INTERACT, UNIT_NOT_SELECTABLE
from wowprobe.sandbox.world import QUEST, VENDOR

SPAWN = "(guid INT, id INT, map INT, position_x FLOAT, position_y FLOAT, position_z FLOAT)"
LOOT = "(entry INT, item INT, ChanceOrQuestChance FLOAT, mincountOrRef INT, maxcount INT)"
HERE = f"0, {PLACE.x}, {PLACE.y}, {PLACE.z}"
WORLD = f"""
CREATE TABLE creature_template (entry INT, name TEXT, faction INT, npc_flags INT, loot_id INT,
    skinning_loot_id INT, script_name TEXT);
INSERT INTO creature_template VALUES (90001, 'Marshal Sandy', 35, 2, 0, 0, ''),
    ({VENDOR}, 'Grocer Gravel', 35, 4, 0, 0, ''), ({WOLF}, 'Wolf', 14, 0, 1, 1, '');
CREATE TABLE creature {SPAWN};
INSERT INTO creature VALUES (1, 90001, 0, -8947, -132, 83.5), (2, {VENDOR}, 0, -8780, -137, 83.5),
    (3, {WOLF}, {HERE});
CREATE TABLE gameobject_template (entry INT, type INT, name TEXT, data1 INT);
INSERT INTO gameobject_template VALUES ({CRATE}, 3, 'Crate', 1), ({LEVER}, 10, 'Lever', 0);
CREATE TABLE gameobject {SPAWN};
INSERT INTO gameobject VALUES (1, {CRATE}, {HERE}), (2, {LEVER}, {HERE});
CREATE TABLE item_template (entry INT, name TEXT);
INSERT INTO item_template VALUES ({PELT}, 'Pelt'), (90002, 'Tin Spade');
CREATE TABLE creature_loot_template {LOOT};
CREATE TABLE gameobject_loot_template {LOOT};
CREATE TABLE skinning_loot_template {LOOT};
CREATE TABLE npc_vendor (entry INT, item INT);
CREATE TABLE spell_template (entry INT, effect1 INT, effectItemType1 INT, effectMiscValue1 INT);
CREATE TABLE areatrigger_involvedrelation (id INT, quest INT);
CREATE TABLE creature_questrelation (id INT, quest INT);
CREATE TABLE creature_involvedrelation (id INT, quest INT);
INSERT INTO creature_questrelation VALUES (90001, {QUEST});
INSERT INTO creature_involvedrelation VALUES (90001, {QUEST});
CREATE TABLE quest_template (entry INT, Title TEXT, Method INT, MinLevel INT, QuestLevel INT,
    ReqItemId1 INT, ReqItemCount1 INT, ReqCreatureOrGOId1 INT, ReqCreatureOrGOCount1 INT);
INSERT INTO quest_template VALUES ({QUEST}, 'Pelts', 2, 1, 1, 0, 0, 0, 0);
"""
KILL = f"UPDATE quest_template SET ReqCreatureOrGOId1 = {WOLF}, ReqCreatureOrGOCount1 = 2;"
USE = f"UPDATE quest_template SET ReqCreatureOrGOId1 = -{LEVER}, ReqCreatureOrGOCount1 = 2;"
PELTS = f"UPDATE quest_template SET ReqItemId1 = {PELT}, ReqItemCount1 = 2;"
BUY = f"{PELTS} INSERT INTO npc_vendor VALUES ({VENDOR}, {PELT});"
SCRIPTED = f"UPDATE creature_template SET script_name = 'npc_wolf' WHERE entry = {WOLF};"
EXPLORE = f"INSERT INTO areatrigger_involvedrelation VALUES ({{}}, {QUEST});"
KILLS, PULLS, TWO_PELTS = (
    {"goal": (WOLF, 2)},
    {"goal": (LEVER | AS_OBJECT, 2)},
    {"wanted": (PELT, 2)},
)
NO_PELTS = {**TWO_PELTS, "drops": (False,)}


def loot(table, chance=100):
    return f"{PELTS} INSERT INTO {table}_loot_template VALUES (1, {PELT}, {-chance}, 1, 1);"


@pytest.fixture
def sweep(realm, tmp_path, monkeypatch):
    async def run(sql, **on_server):
        (wilds := Wilds(**on_server)).stage(realm, monkeypatch)
        (tables := tmp_path / "world.sql").write_text(WORLD + sql)
        (data := tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        login = (realm.address, "gm1", realm.password)
        report = await wowprobe.sweep(
            "quests", *login, cases=["play"], tables=tables, data=data, play=True
        )
        assert (wilds.gone, realm.characters) == (set(), {})
        return report, wilds

    return run


@pytest.fixture
def play(sweep):
    async def run(sql, **on_server):
        offer, played = (await sweep(sql, **on_server))[0].results
        assert offer.status == "passed"
        return played

    return run


@pytest.mark.parametrize(
    ("sql", "on_server", "words"),
    [
        (KILL, KILLS, "2 of Wolf (creature 20), killed"),
        (USE, PULLS, "2 of Lever (game object 31), used"),
        (loot("gameobject"), TWO_PELTS, "2 of Pelt (item 7), out of Crate (game object 30)"),
        (EXPLORE.format(90007), {}, "its event or exploration, in trigger 90007"),
        (
            KILL + loot("creature"),
            KILLS | TWO_PELTS,
            "2 of Pelt (item 7), looted from Wolf (creature 20);"
            " 2 of Wolf (creature 20), on the way",
        ),
    ],
    ids=["kill", "use", "chest", "trigger", "drop"],
)
async def test_a_sound_objective_is_played_and_what_was_used_up_comes_back(
    play, sql, on_server, words
):
    result = await play(sql, **on_server)
    assert (result.status, result.message) == ("passed", f"Played: {words}.")


@pytest.mark.parametrize(
    ("sql", "on_server", "cause", "words"),
    [
        (KILL + SCRIPTED, {"goal": (21, 2)}, "no-credit", "own row asks for creature 21 instead"),
        (KILL, {**KILLS, "flags": 0x100}, "cannot-attack", "Its unit flags keep players"),
        (KILL, KILLS | TWO_PELTS, "not-complete", "own row also asks for Pelt (item 7)"),
        (loot("creature"), NO_PELTS, "no-drop", "5 kills of Wolf (creature 20) dropped none"),
        (loot("gameobject"), NO_PELTS, "no-drop", "5 openings of Crate (game object 30)"),
        (USE, {}, "no-credit", "5 uses of Lever (game object 31) gave no credit"),
        (USE, {**PULLS, "flags": OBJECT_NO_INTERACT}, "not-usable", "Its flags forbid that"),
        (EXPLORE.format(708), {}, "no-credit", "5 walks into trigger 708 gave no credit"),
        (BUY, TWO_PELTS, "not-sold", "Grocer Gravel (creature 90002) did not list it"),
        (PELTS, TWO_PELTS, "no-source", "which nothing drops, holds, sells, gives or creates"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
async def test_an_objective_that_nobody_can_do_fails(play, sql, on_server, cause, words):
    result = await play(sql, **on_server)
    assert (result.status, result.cause) == ("failed", cause)
    assert words in result.message
    assert result.origin.file.endswith("world.sql")


async def test_a_run_of_bad_luck_is_waited_out(sweep):
    luck = (*[False] * 8, True, True)
    report, wilds = await sweep(loot("creature", 50), **TWO_PELTS, drops=luck)
    assert (report.results[-1].status, wilds.used[WOLF]) == ("passed", 10)


async def test_giving_up_on_a_rare_drop_is_a_skip(play, monkeypatch):
    monkeypatch.setattr(odds, "_MOST_MISSES", 6)
    result = await play(loot("creature", 10), **NO_PELTS)
    assert (result.status, result.by_chance) == ("skipped", True)
    assert result.message.endswith("Its row has a chance of 10%. That may be bad luck.")


@pytest.mark.parametrize("percent", [3, 12, 13, 50, 80, 99])
def test_a_sound_drop_fails_less_than_once_in_a_billion(percent):
    chance = percent / 100
    fewest = next(misses for misses in range(1000) if odds.is_proof(misses, chance))
    assert (1 - chance) ** fewest <= 1e-9


async def test_one_broken_source_is_no_failure_if_another_yields(play):
    sql = BUY + loot("creature")
    assert "looted from Wolf" in (await play(sql, **TWO_PELTS)).message


@pytest.mark.parametrize(
    ("sql", "on_server", "words"),
    [
        (KILL + SCRIPTED, {}, "`npc_wolf` may be why"),
        (KILL, {**KILLS, "flags": UNIT_NOT_SELECTABLE}, "may be a marker for credit"),
    ],
    ids=["script", "marker"],
)
async def test_a_miss_that_the_servers_code_may_explain_is_a_skip(play, sql, on_server, words):
    result = await play(sql, **on_server)
    assert (result.status, words in result.message) == ("skipped", True)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        (loot("skinning"), "It comes from skinning, which is not played."),
        (loot("creature", 1), "Wolf (creature 20) has it 1.0% of the time: that takes too long."),
        (f"{KILL} DELETE FROM creature WHERE id = {WOLF};", "which nothing spawns or summons."),
    ],
    ids=["skinning", "rare", "no spawn"],
)
async def test_a_quest_that_cannot_be_played_says_why(play, sql, words):
    result = await play(sql)
    assert (result.status, words in result.message) == ("skipped", True)


async def test_a_quest_that_is_played_in_part_is_no_pass(sweep):
    report, _ = await sweep(KILL + loot("skinning"), **KILLS, **TWO_PELTS)
    result = report.results[-1]
    assert result.status == "skipped"
    assert result.message.endswith("not played. Played: 2 of Wolf (creature 20), killed.")
    assert "play 0 in full and 1 in part" in " ".join(report.notes)


async def test_only_quests_can_be_played():
    with pytest.raises(InputError, match="Only a sweep of quests takes --play"):
        await wowprobe.sweep("vendors", "127.0.0.1:1", "gm1", "secret", play=True)


async def test_the_case_alone_says_which_option_it_needs(tmp_path):
    (tables := tmp_path / "world.sql").write_text(WORLD)
    with pytest.raises(InputError, match="only with --play"):
        await wowprobe.sweep("quests", "127.0.0.1:1", "gm1", "x", cases=["play"], tables=tables)
