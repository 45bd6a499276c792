"""Which subjects a sweep has, which characters it makes, and going on after a stop."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from tests.support.cli import wowprobe
from tests.support.probing import access_to, knowledge, new_run, report_of
from wowprobe import InputError
from wowprobe.position import Position
from wowprobe.protocol.builds import TBC, VANILLA
from wowprobe.protocol.races import Class, Race
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.jobs import Job, Jobs
from wowprobe.sweeping.model import Check
from wowprobe.sweeping.selection import Selection
from wowprobe.sweeping.stored import merge

IDS = range(100, 200)
PALADIN, DRUID = 1 << 1, 1 << 10


def test_the_shards_of_a_sample_add_up_to_it():
    whole = Selection(sample=10, seed=3).among(IDS, {})
    parts = [Selection(sample=10, seed=3, shard=f" {k} / 3").among(IDS, {}) for k in (1, 2, 3)]
    assert (set().union(*parts), sorted(map(len, parts))) == (whole, [3, 3, 4])
    assert whole != Selection(sample=10, seed=4).among(IDS, {})


def test_a_zone_is_found_however_it_is_typed():
    zones = {100: "Un'Goro Crater", 101: "Westfall"}
    assert Selection(["ungoro  CRATER"]).among(IDS, zones) == {100}
    with pytest.raises(InputError, match="Did you mean 'Westfall'"):
        Selection(["Westfal"]).among(IDS, zones)


@pytest.mark.parametrize("bad", [{"shard": "0/2"}, {"shard": "3/2"}, {"shard": "2"}, {"sample": 0}])
def test_a_bad_selection_is_refused(bad):
    with pytest.raises(InputError):
        Selection(**bad)


async def test_a_subject_may_be_given_by_name(realm):
    assert {c.id for c in new_run(knowledge(realm), "old WELL", "542").checks} == {542, 90005}
    with pytest.raises(InputError, match="Did you mean 'Old well'"):
        new_run(knowledge(realm), "Old wel")


def test_the_character_that_is_made_fits_the_most_of_what_is_waiting():
    waiting = Counter({Wish(classes=PALADIN): 1, Wish(classes=DRUID): 5})
    assert Wish("alliance").best(VANILLA, waiting) == (Race.NIGHT_ELF, Class.DRUID)
    assert Wish("horde", classes=PALADIN).pairs(VANILLA) == []
    assert Wish("horde", classes=PALADIN).pairs(TBC) == [(Race.BLOOD_ELF, Class.PALADIN)]


async def test_two_checks_that_use_one_npc_never_run_together():
    @dataclass(frozen=True)
    class AtNpc(Check):
        @property
        def uses(self):
            return [self.id // 10]

    jobs = Jobs(Job([AtNpc(id, "talk")]) for id in (10, 11, 20))
    worker = SimpleNamespace(place=None, account="gm", suits=lambda wish: True)
    with jobs.doing(await jobs.next_for(worker)):
        with jobs.doing(other := await jobs.next_for(worker)):
            assert other.checks[0].id == 20
        waiting = asyncio.create_task(jobs.next_for(worker))
        await asyncio.sleep(0)
        assert not waiting.done()
    assert (await waiting).checks[0].id == 11


async def test_a_long_line_at_one_npc_starts_first_and_what_keeps_it_busy_is_last():
    @dataclass(frozen=True)
    class AtNpc(Check):
        @property
        def uses(self):
            return [self.id // 10]

        @property
        def lingers(self):
            return self.id == 30

    jobs = Jobs(Job([AtNpc(id, "talk")]) for id in (10, 20, 21, 30, 31, 32, 33))
    worker = SimpleNamespace(place=None, account="gm", suits=lambda wish: True)
    with jobs.doing(first := await jobs.next_for(worker)):
        second = await jobs.next_for(worker)
    assert (first.checks[0].id, second.checks[0].id) == (31, 10)


async def test_a_stopped_sweep_goes_on_where_it_was(realm, tmp_path):
    def stop_in_the_second_trigger(result):
        if result.id == 542:
            task.cancel()

    path, known = tmp_path / "journal", knowledge(realm)
    first = new_run(known, 527, 542, resume=path)
    start = first.start(access_to(realm), ["gm"], on_result=stop_in_the_second_trigger)
    await asyncio.wait([task := asyncio.create_task(start)])
    path.write_text(path.read_text() + '{"kind": "port')
    second = new_run(known, 527, 542, resume=path)
    assert {check.id for check in second.checks} == {542}
    report = await second.start(access_to(realm), ["gm"])
    assert [(r.id, r.status) for r in report.results] == [(527, "passed")] * 2 + [
        (542, "passed")
    ] * 2
    assert report.results[0].as_check()["outcome"] == "teleported"
    assert not path.exists()


@pytest.mark.parametrize("text", ["notes", "notes\n", '{"format": 1, "journal": "vendors"}\n'])
async def test_another_file_is_never_taken_for_a_journal(realm, tmp_path, text):
    (path := tmp_path / "journal").write_text(text)
    with pytest.raises(InputError, match="Cannot resume"):
        new_run(knowledge(realm), resume=path)
    assert path.read_text() == text


async def test_shards_are_merged_and_a_missing_one_is_an_error(realm, tmp_path):
    files = [tmp_path / "1.json", tmp_path / "2.json"]
    for number, path in enumerate(files, 1):
        report = await report_of(realm, 542, 90005, selection=Selection(shard=f"{number}/2"))
        path.write_text(json.dumps(report.to_json()))
    both = await asyncio.to_thread(wowprobe, "merge", *files, "--json", "--html", tmp_path / "h")
    assert (both.code, both.json()["counts"]) == (1, {"passed": 2, "failed": 1, "skipped": 1})
    assert "volume-drift: " in (tmp_path / "h").read_text()
    one = await asyncio.to_thread(wowprobe, "merge", files[0])
    assert (one.code, "shard 2/2 of portals is missing" in one.err) == (3, True)
    bare = {
        "kind": "vendors",
        "id": 1,
        "case": "list",
        "name": "",
        "status": "passed",
        "message": "",
    }
    files[0].write_text(json.dumps({"format": 1, "build": 5875, "checks": [bare]}))
    assert (await asyncio.to_thread(wowprobe, "merge", files[0])).code == 0
    files[0].write_text(json.dumps({"format": 1, "build": 5875, "probes": []}))
    assert (
        "`sweep` in place of `probe`" in (await asyncio.to_thread(wowprobe, "merge", files[0])).err
    )
    files[0].write_text("[]")
    assert (await asyncio.to_thread(wowprobe, "merge", *files)).code == 2


async def test_a_shard_with_no_share_passes_and_the_whole_is_judged_at_the_merge(realm, tmp_path):
    spare = await report_of(realm, 542, selection=Selection(shard="2/2"))
    assert (spare.results, spare.exit_code(strict=True)) == ([], 0)

    def merged(*untouched):
        files = [tmp_path / "1.json", tmp_path / "2.json"]
        for number, (path, flag) in enumerate(zip(files, untouched, strict=True), 1):
            report = replace(spare, shard=f"{number}/2", untouched=flag)
            path.write_text(json.dumps(report.to_json()))
        return merge(files)

    assert merged(True, True).summary == "The change touches no subject, so nothing was tried"
    assert [merged(True, flag).exit_code(strict=True) for flag in (True, False)] == [0, 1]


@pytest.mark.parametrize("seconds", ["NaN", "1e999", r'"\ud800"'])
def test_a_report_with_what_is_no_number_is_refused(tmp_path, seconds):
    text = f'{{"format": 1, "build": 5875, "checks": [], "seconds": {seconds}}}'
    (tmp_path / "1.json").write_text(text)
    with pytest.raises(InputError, match="as a sweep's report"):
        merge([tmp_path / "1.json"])


async def test_a_bot_takes_the_work_of_its_own_region_first():
    @dataclass(frozen=True)
    class Placed(Check):
        @property
        def place(self):
            return places[self.id]

    places = [Position(map, x, 0, 0) for map, x in ((1, 10), (0, 5000), (0, 500), (0, 20))]
    jobs, order = Jobs(Job([Placed(id, "talk")]) for id in range(4)), []
    worker = SimpleNamespace(place=Position(0, 10, 0, 0), account="gm", suits=lambda wish: True)
    while job := await jobs.next_for(worker):
        with jobs.doing(job):
            order.append(job.checks[0].id)
    assert order == [3, 2, 1, 0]


def test_a_report_with_a_cause_of_another_release_still_merges(tmp_path):
    check = {"kind": "vendors", "id": 1, "case": "list", "name": "Ann", "status": "failed"}
    check |= {"message": "No.", "causes": [{"code": "not-of-today", "stage": 1, "text": "No."}]}
    (tmp_path / "a.json").write_text(json.dumps({"format": 1, "build": 5875, "checks": [check]}))
    assert [result.cause for result in merge([tmp_path / "a.json"]).results] == ["not-of-today"]
