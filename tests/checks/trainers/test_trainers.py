"""A trainer in the sandbox, against tables that agree with him or do not."""

import struct
from dataclasses import replace

import pytest

from tests.support import npcs
from tests.support.npcs import NPC, PASS, PLACE, SKIP, creature, verdicts
from tests.support.staging import ignore, intercept
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.trainers.fit import Fit
from wowprobe.dbc import GameData
from wowprobe.protocol.builds import VANILLA
from wowprobe.protocol.races import Class, Race
from wowprobe.sandbox.townsfolk import Lesson, Trainer
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.trainers import Course

MEND, WARD = Lesson(11, 1, 100), Lesson(12, 2, 500, level=20)
MANGOS = (
    creature("npc_flags", 16, "trainer_type INT, trainer_class INT, trainer_id INT", "0, 5, 7")
    + """
CREATE TABLE npc_trainer (entry INT, spell INT, spellcost INT, reqlevel INT,
    condition_id INT DEFAULT 0, build_max INT DEFAULT 5875);
CREATE TABLE npc_trainer_template (entry INT, spell INT, spellcost INT, reqlevel INT);
CREATE TABLE spell_template (entry INT, name TEXT, effect1 INT, effectTriggerSpell1 INT);
CREATE TABLE skill_line_ability (spell_id INT, skill_id INT, race_mask INT, class_mask INT);
INSERT INTO npc_trainer VALUES (90010, 11, 100, 0, 0, 5875);
INSERT INTO npc_trainer_template VALUES (7, 12, 500, 20);
INSERT INTO spell_template VALUES (1, 'Mend', 6, 0), (2, 'Ward', 6, 0), (3, 'Smite', 2, 0),
    (11, 'Mend', 36, 1), (12, 'Ward', 36, 2), (13, 'Smite', 36, 3);
INSERT INTO skill_line_ability VALUES (99, 5, 0, 0);
"""
)
TRINITY = (
    creature("npcflag", 16, "unit_class INT", "1")
    + """
CREATE TABLE trainer (Id INT, Type INT, Requirement INT);
CREATE TABLE creature_default_trainer (CreatureId INT, TrainerId INT);
CREATE TABLE trainer_spell (TrainerId INT, SpellId INT, MoneyCost INT, ReqLevel INT);
INSERT INTO trainer VALUES (7, 0, 5);
INSERT INTO creature_default_trainer VALUES (90010, 7);
INSERT INTO trainer_spell VALUES (7, 11, 100, 1), (7, 12, 500, 20);
"""
)
OLD_AZEROTH = (
    creature("npcflag", 16, "trainer_type INT, trainer_class INT", "0, 5")
    + """
CREATE TABLE npc_trainer (ID INT, SpellID INT, MoneyCost INT, ReqLevel INT);
INSERT INTO npc_trainer VALUES (90010, -7, 0, 0), (7, 11, 100, 1), (7, 12, 500, 20);
"""
)
SMITE = "INSERT INTO npc_trainer VALUES (90010, {}, 5, 1, {}, {});"


def teach(realm, *lessons):
    trainer = Trainer("Old Flint", PLACE, lessons, Class.PRIEST)
    realm.world = replace(realm.world, trainers={NPC: trainer})


@pytest.fixture
def sweep(realm, tmp_path):
    teach(realm, MEND, WARD)
    return lambda sql=MANGOS, **options: npcs.sweep("trainers", realm, tmp_path, sql, **options)


@pytest.mark.parametrize("sql", [MANGOS, TRINITY, OLD_AZEROTH], ids=["mangos", "trinity", "old"])
async def test_a_healthy_trainer_passes_for_a_pupil_of_its_class(realm, sweep, sql):
    report = await sweep(sql)
    assert (verdicts(report), realm.characters) == ([PASS] * 3, {})
    assert report.results[2].message.startswith("Took 2 lessons")


@pytest.mark.parametrize(
    ("change", "case", "cause", "words"),
    [
        (SMITE.format(13, 0, 5875), 0, "lesson-missing", "Smite (13), of "),
        (SMITE.format(14, 0, 5875), 0, "no-such-spell", "spell 14"),
        ("DELETE FROM npc_trainer_template;", 0, "extra-lesson", "Ward (12)"),
        ("UPDATE npc_trainer SET spellcost = 99;", 1, "wrong-price", "Mend (11) costs 100"),
        ("UPDATE npc_trainer_template SET reqlevel = 22;", 1, "wrong-level", "level 20"),
        (
            "UPDATE spell_template SET effectTriggerSpell1 = 3 WHERE entry = 11;",
            *(2, "not-taught", "did not teach Smite (3)"),
        ),
    ],
)
async def test_a_fault_fails_its_own_case_and_no_other(sweep, change, case, cause, words):
    report, expected = await sweep(MANGOS + change), [PASS] * 3
    expected[case] = ("failed", cause)
    assert verdicts(report) == expected
    assert words in report.results[case].message


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (SMITE.format(13, 4, 5875), PASS),
        (SMITE.format(13, 0, 5464), PASS),
        (SMITE.format(13, 0, 5875) + "INSERT INTO skill_line_ability VALUES (3, 5, 128, 0);", PASS),
        (SMITE.format(13, 0, 5875) + "DELETE FROM skill_line_ability;", SKIP),
    ],
    ids=["condition", "other build", "other race", "no data to tell"],
)
async def test_a_lesson_that_may_be_hidden_is_no_fault(sweep, change, verdict):
    assert verdicts(await sweep(MANGOS + change)) == [verdict, PASS, PASS]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("DELETE FROM npc_trainer; DELETE FROM npc_trainer_template;", "no-lessons"),
        ("UPDATE creature_template SET trainer_class = 0;", "no-class"),
    ],
)
async def test_a_trainer_that_can_teach_nobody_fails(realm, sweep, change, cause):
    teach(realm)
    assert verdicts(await sweep(MANGOS + change)) == [("failed", cause), SKIP, SKIP]


async def test_a_lesson_with_a_cast_time_is_waited_for(realm, sweep):
    teach(realm, replace(MEND, cast_seconds=3), replace(WARD, cast_seconds=3))
    assert verdicts(await sweep()) == [PASS] * 3


@pytest.mark.parametrize("cause", ["not-sold", "not-taught", "wrong-charge"])
async def test_a_purchase_that_goes_wrong_fails(sweep, monkeypatch, cause):
    def buy(player, request, usual):
        usual()
        if cause == "not-taught":
            player.character.spells.clear()
        else:
            player.character.money -= 1

    if cause == "not-sold":
        ignore(monkeypatch, "CMSG_TRAINER_BUY_SPELL")
    else:
        intercept(monkeypatch, "CMSG_TRAINER_BUY_SPELL", buy)
    assert verdicts(await sweep()) == [PASS, PASS, ("failed", cause)]


async def test_a_discount_that_cannot_be_taken_away_is_no_fault(realm, sweep):
    teach(realm, replace(MEND, price=90), replace(WARD, price=450))
    assert verdicts(await sweep()) == [PASS, SKIP, PASS]


@pytest.mark.parametrize(("ids", "taken"), [([], 3), ([NPC], 5)])
async def test_a_trainer_that_is_asked_for_gives_every_lesson(realm, sweep, ids, taken):
    teach(realm, MEND, WARD, *(Lesson(id, id, 5) for id in (21, 22, 23)))
    rows = "INSERT INTO trainer_spell VALUES (7, 21, 5, 1), (7, 22, 5, 1), (7, 23, 5, 1);"
    report = await sweep(TRINITY + rows, ids=ids)
    assert report.results[2].message.startswith(f"Took {taken} lessons")


def test_the_game_data_tells_who_sees_a_lesson(tmp_path):
    def write(name, fields, *rows):
        body = b"".join(struct.pack(f"<{fields}I", *r, *[0] * (fields - len(r))) for r in rows)
        head = struct.pack("<4s4I", b"WDBC", len(rows), fields, fields * 4, 1)
        (tmp_path / f"{name}.dbc").write_bytes(head + body + b"\0")

    write("AreaTrigger", 10, (1,))
    write("SkillLineAbility", 15, (1, 44, 196, 0, 1 | 2 | 8))
    write("SkillRaceClassInfo", 8, (1, 44, 255, 1, 0), (2, 44, 255, 2, 0x100))
    fit = Fit(Inputs(VANILLA, GameData(tmp_path, VANILLA)), {})
    axes = Course(196, None, 0, 0, 0, 0, False, Origin())
    pairs = [(Race.HUMAN, each) for each in (Class.WARRIOR, Class.PALADIN, Class.ROGUE, Class.MAGE)]
    assert [fit.shows(axes, pair) for pair in pairs] == [True, False, False, False]
    assert fit.best_classes([axes], pairs) == 1
