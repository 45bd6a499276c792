"""The sandbox's marshal with a chain of three, against tables that agree with him or do not."""

import asyncio
from dataclasses import replace

import pytest

import wowprobe
from tests.support.quests import OFFERS, SET, WORLD
from wowprobe.checks.quests import meeting
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.sandbox import dispatch
from wowprobe.sandbox.world import QUEST_GIVER


@pytest.fixture
def sweep(realm, tmp_path):
    async def run(case=None, sql="", quest=2, **on_server):
        offers = {**OFFERS, quest: replace(OFFERS[quest], **on_server)}
        realm.world = replace(realm.world, offers=offers, quests=frozenset(offers))
        (tmp_path / "world.sql").write_text(WORLD + sql)
        login, cases = (realm.address, "gm1", realm.password), [case] if case else []
        tables = tmp_path / "world.sql"
        report = await wowprobe.sweep("quests", *login, ids=[2], cases=cases, tables=tables)
        return {result.case: result for result in report.results}

    return run


def not_passed(results):
    return {case: (r.status, r.cause) for case, r in results.items() if r.status != "passed"}


async def test_a_healthy_quest_passes_each_case_and_no_character_is_left(realm, sweep):
    results = await sweep()
    assert " ".join(results) == (
        "offer earlier-quest level accept hand-in items money xp next race class"
    )
    assert (not_passed(results), realm.characters) == ({}, {})
    assert "to a level 3 dwarf warrior, as it needs level 4" in results["level"].message
    assert results["items"].message == "It gave 2 of Rake (7), and took no item."


@pytest.mark.parametrize(
    ("case", "on_server", "cause", "words"),
    [
        ("offer", {"level": 5}, "not-offered", "does not offer Dig a well (2) to a level 4 dwarf"),
        ("earlier-quest", {"after": None}, "not-withheld", "needs Sweep the yard (1)"),
        ("level", {"level": 3}, "not-withheld", "needs level 4"),
        ("race", {"races": 0}, "not-withheld", "needs the race dwarf"),
        ("class", {"classes": 0}, "not-withheld", "needs the class warrior"),
        ("items", {"items": {7: 1}}, "wrong-items", "Rake (7) by +2, but changed it by +1"),
        ("money", {"money": 124}, "wrong-money", "should pay 125 copper, but paid 124"),
        ("xp", {"xp": 91}, "wrong-xp", "should give 90 XP at level 4, but gave 91"),
        ("next", {"quest": 3, "after": 99}, "not-opened", "does not offer Draw water (3)"),
    ],
)
async def test_a_server_that_differs_fails_that_case(sweep, case, on_server, cause, words):
    results = await sweep(case, **on_server)
    assert not_passed(results) == {case: ("failed", cause)}
    assert words in results[case].message
    assert results[case].origin.file.endswith("world.sql")


@pytest.mark.parametrize(
    ("case", "sql", "cause"),
    [
        ("offer", "UPDATE creature_questrelation SET id = 90002;", "no-flag"),
        ("accept", SET.format("SrcItemId = 7"), "not-provided"),
        ("items", SET.format("RewItemId1 = 8"), "no-such-item"),
    ],
)
async def test_a_row_that_the_server_does_not_follow_fails(sweep, case, sql, cause):
    assert not_passed(await sweep(case, sql)) == {case: ("failed", cause)}


@pytest.mark.parametrize(
    ("request_name", "case", "cause"),
    [("ACCEPT_QUEST", "accept", "not-accepted"), ("CHOOSE_REWARD", "hand-in", "not-taken")],
)
async def test_an_ignored_step_fails_once_and_what_follows_is_skipped(
    sweep, monkeypatch, request_name, case, cause
):
    monkeypatch.setitem(dispatch.HANDLERS, f"CMSG_QUESTGIVER_{request_name}", lambda *_: None)
    results = await sweep(sql=SET.format("PrevQuestId = 0"), after=None)
    assert {c: r.cause for c, r in results.items() if r.is_trouble} == {case: cause}
    assert results["money"].message == f"Not tried, as the case `{case}` did not pass."


@pytest.mark.parametrize(
    ("table", "row", "status"),
    [
        (
            "event_scripts (command INT, target_type INT, target_param1 INT)",
            (4, 8, 90002),
            "skipped",
        ),
        ("generic_scripts (command INT, target_type INT, target_param1 INT)", (4, 9, 2), "skipped"),
        ("dbscripts_on_event (command INT, buddy_entry INT)", (29, 90002), "skipped"),
        (
            "smart_scripts (action_type INT, target_type INT, target_param1 INT)",
            (83, 10, 2),
            "skipped",
        ),
        (
            "event_scripts (command INT, target_type INT, target_param1 INT)",
            (1, 8, 90002),
            "failed",
        ),
    ],
)
async def test_a_flag_that_anothers_script_clears_is_no_fault(sweep, table, row, status):
    script = f"CREATE TABLE {table}; INSERT INTO {table.split()[0]} VALUES {row};"
    results = await sweep("offer", f"UPDATE creature_questrelation SET id = 90002; {script}")
    assert results["offer"].status == status


async def test_a_quest_that_is_given_but_not_listed_fails(sweep, monkeypatch):
    monkeypatch.setattr("wowprobe.sandbox.handlers.quests._listed", lambda player: [])
    results = await sweep("offer", SET.format("PrevQuestId = 0"), after=None)
    assert not_passed(results) == {"offer": ("failed", "not-listed")}


async def test_a_flag_that_a_waypoint_may_have_cleared_is_no_fault(sweep):
    patrol = "ALTER TABLE creature ADD movement_type INT DEFAULT 2;"
    results = await sweep("offer", f"UPDATE creature_questrelation SET id = 90002; {patrol}")
    assert not_passed(results) == {"offer": ("skipped", "not-there")}


@pytest.fixture
def scene(monkeypatch):
    """The marshal stops work at a request. As on vmangos, his flag's change leaves later."""
    state, roles = {}, Creature.roles.fget

    def is_on():
        return asyncio.get_running_loop().time() < state.get("end", 0)

    def wrap(name, before):
        handler = dispatch.HANDLERS[name]
        monkeypatch.setitem(
            dispatch.HANDLERS, name, lambda player, *rest: before(player) or handler(player, *rest)
        )

    def ignore(player):
        return is_on()

    def list_nothing(player):
        if is_on():
            player.send("SMSG_QUESTGIVER_QUEST_LIST", guid=QUEST_GIVER.guid, text="", quests=[])
        return is_on()

    def stage(request, seconds):
        def begin(player):
            if player.character.quest_state(2):
                state.setdefault("end", asyncio.get_running_loop().time() + seconds)

        wrap("CMSG_QUESTGIVER_HELLO", list_nothing)
        wrap("CMSG_QUESTGIVER_CHOOSE_REWARD", ignore)
        wrap("CMSG_SET_ACTIONBAR_TOGGLES", lambda player: state.update(is_told=is_on()))
        wrap(f"CMSG_QUESTGIVER_{request}", begin)

    def known_roles(creature):
        return frozenset() if state.get("is_told") and is_on() else roles(creature)

    monkeypatch.setattr(Creature, "roles", property(known_roles))
    return stage


@pytest.mark.parametrize("request_name", ["HELLO", "CHOOSE_REWARD"])
@pytest.mark.parametrize(
    ("script", "seconds", "status"),
    [(5, 1, "passed"), (5, 30, "passed"), (5, 1000, "skipped"), (0, 1000, "skipped")],
)
async def test_a_scene_that_begins_in_mid_talk_is_no_fault(
    sweep, scene, request_name, script, seconds, status
):
    scene(request_name, seconds)
    sql = f"ALTER TABLE quest_template ADD StartScript INT DEFAULT {script};"
    results = await sweep("hand-in", sql + SET.format("PrevQuestId = 0"), after=None)
    assert results["hand-in"].status == status


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("in_sight", False, "vanished"),
        ("is_alive", False, "died"),
        ("in_combat", True, "got into a fight"),
        ("distance", 20.0, "went out of reach"),
    ],
)
async def test_a_taker_that_is_called_away_in_mid_talk_is_no_fault(
    sweep, monkeypatch, name, value, words
):
    usual, away = getattr(Creature, name), []

    def read(creature):
        return value if away else usual.__get__(creature)

    async def meet(*args, real=meeting.meet, **options):
        away.clear()
        return await real(*args, **options)

    monkeypatch.setattr(Creature, name, property(read, usual.__set__))
    monkeypatch.setattr(meeting, "meet", meet)
    monkeypatch.setitem(
        dispatch.HANDLERS, "CMSG_QUESTGIVER_CHOOSE_REWARD", lambda *_: away.append(True)
    )
    results = await sweep("hand-in", SET.format("PrevQuestId = 0"), after=None)
    assert not_passed(results) == {"hand-in": ("skipped", "not-there")}
    assert f"{words} in mid-talk" in results["hand-in"].message


async def test_a_taker_with_scenes_that_keeps_its_flag_and_takes_nothing_fails(sweep, monkeypatch):
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_QUESTGIVER_CHOOSE_REWARD", lambda *_: None)
    sql = "ALTER TABLE quest_template ADD StartScript INT DEFAULT 5;"
    results = await sweep("hand-in", sql + SET.format("PrevQuestId = 0"), after=None)
    assert not_passed(results) == {"hand-in": ("failed", "not-taken")}


async def test_nothing_is_handed_to_an_object_with_a_script(sweep):
    gong = """
    CREATE TABLE gameobject_template (entry INT, type INT, name TEXT, script_name TEXT);
    CREATE TABLE gameobject (guid INT, id INT, map INT,
        position_x FLOAT, position_y FLOAT, position_z FLOAT);
    CREATE TABLE gameobject_involvedrelation (id INT, quest INT);
    INSERT INTO gameobject_template VALUES (5, 2, 'Gong', 'go_gong');
    INSERT INTO gameobject VALUES (1, 5, 0, -8947, -132, 83.5);
    INSERT INTO gameobject_involvedrelation VALUES (5, 2);
    DELETE FROM creature_involvedrelation WHERE quest = 2;
    """
    result = (await sweep("hand-in", gong))["hand-in"]
    assert result.message == "The script of Gong (game object 5) may change the world for good."


async def test_silence_is_no_proof_that_a_quest_is_withheld(sweep, monkeypatch):
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_QUESTGIVER_ACCEPT_QUEST", lambda *_: None)
    assert not_passed(await sweep("level")) == {"level": ("skipped", "cannot-try")}


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        (SET.format("RequiredCondition = 9"), "That depends on condition 9."),
        (SET.format("Method = 1"), "The tables disable it."),
        ("DELETE FROM creature;", "Marshal Sandy (creature 90001) gives it, and has no spawn."),
        ("DELETE FROM creature_involvedrelation WHERE quest = 1;", "before it: Sweep the yard (1)"),
    ],
)
async def test_a_quest_that_cannot_be_judged_is_skipped_with_the_reason(sweep, sql, words):
    result = (await sweep("offer", sql, level=5))["offer"]
    assert (result.status, words in result.message) == ("skipped", True)


async def test_a_run_that_does_not_play_keeps_what_the_baseline_has_of_playing(realm, tmp_path):
    realm.world = replace(realm.world, offers=OFFERS, quests=frozenset(OFFERS))
    (tables := tmp_path / "world.sql").write_text(WORLD)
    path, login = tmp_path / "b.json", (realm.address, "gm1", realm.password)
    await wowprobe.sweep("quests", *login, ids=[1], tables=tables, save_baseline=path)
    path.write_text(path.read_text().replace('"xp"', '"play"').replace('"money"', '"level"'))
    await wowprobe.sweep("quests", *login, ids=[1], tables=tables, save_baseline=path)
    assert ['"play"' in path.read_text(), '"level"' in path.read_text()] == [True, False]
