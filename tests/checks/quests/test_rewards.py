"""Rewards that the sandbox does not give, read from each line's schema and judged."""

from dataclasses import replace

import pytest

from wowprobe.checks.quests.rewards import Judge, Receipt
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.cores import get_core
from wowprobe.cores.traits import QuestRules
from wowprobe.protocol.builds import VANILLA
from wowprobe.serverdb import load_dataset
from wowprobe.serverdb.quests import QUESTS
from wowprobe.sweeping.worker import SetupError

ITEMS = """
CREATE TABLE item_template (entry INT, name TEXT);
INSERT INTO item_template VALUES (7, 'Rake'), (8, 'Hoe');
"""
MANGOS = """
CREATE TABLE quest_template (entry INT, Method INT, Title TEXT, QuestLevel INT, RewOrReqMoney INT,
    RewChoiceItemId1 INT, RewChoiceItemCount1 INT, RewRepFaction1 INT, RewRepValue1 INT,
    RewMoneyMaxLevel INT);
INSERT INTO quest_template VALUES (1, 2, 'Dig', 60, 50, 7, 1, 72, 100, 60);
"""
TRINITY = """
CREATE TABLE quest_template (ID INT, QuestType INT, LogTitle TEXT, QuestLevel INT, RewardMoney INT,
    RewardChoiceItemID1 INT, RewardChoiceItemQuantity1 INT, RewardFactionID1 INT,
    RewardFactionOverride1 INT);
INSERT INTO quest_template VALUES (1, 2, 'Dig', 60, 50, 7, 1, 72, 10000);
"""
SPILLOVER = """
ALTER TABLE quest_template ADD RewRepFaction2 INT DEFAULT 21, ADD RewRepValue2 INT DEFAULT 40;
CREATE TABLE reputation_spillover_template (faction INT, faction1 INT, rate_1 FLOAT);
INSERT INTO reputation_spillover_template VALUES (21, 72, 0.5);
"""
RIGHT = Receipt(55, False, {7: 1}, {7: 1}, 7, 50, 100, {72: 5}, {72: 105}, {72: "Stormwind"})


@pytest.fixture
def judge(tmp_path):
    def make(sql=MANGOS, **got):
        (tmp_path / "world.sql").write_text(ITEMS + sql)
        tables = load_dataset(QUESTS, [str(tmp_path / "world.sql")], build=VANILLA)
        rules = QuestRules(adds_top_money=True, spills_by_table_only=True)
        return Judge(tables.by_id[1], replace(RIGHT, **got), tables, rules, 60)

    return make


@pytest.mark.parametrize("sql", [MANGOS, TRINITY], ids=["mangos", "trinity"])
def test_both_schemas_give_the_same_rewards(judge, sql):
    assert judge(sql).items() == "It gave 1 of Rake (7), and took no item."
    assert judge(sql).money() == "It paid 50 copper."
    assert judge(sql).reputation() == "It gave +100 with Stormwind (72)."


def test_xp_follows_from_the_money_where_no_column_has_it(judge):
    assert judge().xp() == "It gave 100 XP at level 55."
    with pytest.raises(SetupError, match="not in the tables"):
        judge(TRINITY).xp()


@pytest.mark.parametrize(
    ("case", "got", "cause"),
    [
        ("reputation", {"earned": {72: 115}}, "wrong-reputation"),
        ("reputation", {"earned": {72: 5}, "is_human": True}, "wrong-reputation"),
        ("items", {"choices": {7: 1, 8: 1}}, "wrong-choices"),
        ("items", {"items": {7: 1, 8: 1}}, "wrong-items"),
        ("money", {"level": 60, "xp": 0, "money": 111}, "wrong-money"),
    ],
)
def test_a_wrong_reward_has_its_cause(judge, case, got, cause):
    with pytest.raises(FaultError) as raised:
        getattr(judge(**got), case)()
    assert raised.value.code == cause


def test_a_faction_that_the_bot_never_meets_may_have_no_reputation(judge):
    with pytest.raises(FaultError, match="may have no reputation in this build"):
        judge(earned_before={}, earned={}, faction_names={47: "Ironforge"}).reputation()


def test_a_humans_bonus_and_a_spillover_are_no_faults(judge):
    assert "+110" in judge(earned={72: 115}, is_human=True).reputation()
    assert "+120" in judge(MANGOS + SPILLOVER, earned={72: 125, 21: 40}).reputation()


def test_at_the_top_level_xp_is_paid_as_money(judge):
    at_top = judge(level=60, xp=0, money=110)
    assert at_top.money() == "It paid 110 copper."
    with pytest.raises(SetupError, match="top level"):
        at_top.xp()


@pytest.mark.parametrize(
    ("core", "setting"),
    [
        ("vmangos", "Rate.Drop.Money"),
        ("cmangos", "Rate.Drop.Money"),
        ("azerothcore", "Rate.RewardQuestMoney"),
        ("trinitycore", "Rate.Quest.Money.Reward"),
    ],
)
def test_wrong_money_names_the_rate_of_that_core(judge, core, setting):
    with pytest.raises(FaultError, match=f"its {setting} is 1"):
        replace(judge(money=100), rules=get_core(core, VANILLA).quests).money()
