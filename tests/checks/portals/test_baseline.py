from dataclasses import replace

import pytest

from tests.support.probing import access_to, knowledge, plant, report_of
from wowprobe import InputError, Position, TriggerTable
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.checks.run import Options, Run
from wowprobe.config.suite import Place, SuiteEntry
from wowprobe.protocol.builds import TBC, VANILLA
from wowprobe.serverdb.portals import PORTALS

BASELINES = PortalBaselines("portals", VANILLA)
IDS = (78, 542, 708, 90001)


@pytest.fixture
async def stored(realm, tmp_path):
    path = tmp_path / "baseline.json"
    BASELINES.save(path, (await report_of(realm, *IDS)).results, (), whole=True)
    return path


async def against(realm, path, **options):
    known = options.pop("known", None) or knowledge(realm, None)
    return await report_of(realm, known=known, baseline=path, **options)


async def test_an_unchanged_server_gives_the_same_file_whatever_the_order(realm, stored):
    first, report = stored.read_bytes(), await against(realm, stored, bots=3)
    assert (report.changes, set(report.counts)) == ([], {"passed"})
    report = await report_of(realm, *IDS, bots=3)
    BASELINES.save(stored, report.results[::-1], (), whole=True)
    assert stored.read_bytes() == first


async def test_a_changed_map_is_named_with_both_maps_and_nothing_else(realm, stored):
    plant(realm, teleports={90001: {"target": Position(1, -11208.7, 1675.9, 24.57)}})
    (change,) = (await against(realm, stored)).changes
    assert change.id == 90001
    assert "on map 1, but the baseline has" in change.message
    assert change.message.endswith("on map 0.")


async def test_a_row_that_is_wrong_in_the_tables_too_is_caught(realm, stored):
    plant(realm, inns={708: None}, teleports={78: {"required_level": 5}})
    report = await against(realm, stored, known=knowledge(realm), cases=["under-level-as-before"])
    new = [change.id for change in report.changes if change.message.startswith("New since")]
    assert [(c.id, c.case) for c in report.changes if c.id not in new] == [
        (78, "under-level-as-before"),
        (708, "enter"),
    ]
    assert 527 in new


async def test_a_refusal_for_the_hours_limit_is_not_stored(realm, tmp_path):
    realm.settings.instances_per_hour = 1
    only = {
        "known": knowledge(realm, None),
        "suite": [SuiteEntry(78, case="enter", gm=False, level=10)],
    }
    reports = [await report_of(realm, **only) for _ in range(2)]
    assert [report.results[0].cause for report in reports] == [None, "instance-limit"]
    BASELINES.save(tmp_path / "b.json", reports[1].results, (), whole=True)
    assert BASELINES.load(tmp_path / "b.json") == []


async def test_a_narrowed_run_keeps_the_other_entries(realm, stored):
    old = BASELINES.load(stored)
    BASELINES.save(stored, (await report_of(realm, 542)).results, old, whole=False)
    assert BASELINES.load(stored) == old


def test_format_1_opens_with_windows_line_ends(tmp_path):
    path = tmp_path / "b.json"
    path.write_bytes(
        b'\xef\xbb\xbf{"format": 1, "build": 5875, "probes": [\r\n'
        b'{"trigger": 78, "case": "ghost-outside", "outcome": "refused", "text": "No.",'
        b' "setup": {"gm": true, "corpse_map": 0}}\r\n]}\r\n'
    )
    (entry,) = BASELINES.load(path)
    assert (entry.probe.setup.corpse_map, entry.probe.expectations[0].message) == (0, "No.")
    with pytest.raises(InputError, match="of build 5875, not of 8606"):
        PortalBaselines("portals", TBC).load(path)


@pytest.mark.parametrize(
    ("text", "error"), [("notes", "as a baseline"), ('{"format": 3}', "newer")]
)
def test_another_file_is_never_replaced(tmp_path, text, error):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(InputError, match=error):
        BASELINES.load_to_replace(tmp_path / "b.json")


async def test_saving_drops_only_the_cases_that_a_probed_trigger_has_lost(realm, stored):
    old = BASELINES.load(stored)
    known = plant(realm, inns={708: None})
    plant(realm, teleports={78: {"required_level": 0}})
    known = replace(known, tables=replace(realm.world.tables, inns=known.tables.inns))
    results = (await report_of(realm, 78, 708, known=known)).results
    said = BASELINES.save(stored, results, old, whole=True)
    assert (
        "1 new, 1 changed, 2 removed. These failed, and are stored as they behave now: 708" in said
    )
    assert {entry.trigger for entry in BASELINES.load(stored)} == set(IDS)


async def test_a_changed_facing_is_caught_though_the_tables_agree(realm, stored):
    target = realm.world.tables.teleports[90001].target
    plant(realm, teleports={90001: {"target": replace(target, facing=1.57)}})
    report = await report_of(realm, 90001, baseline=stored)
    assert (report.results[0].cause, report.exit_code()) == ("wrong-facing", 1)
    assert "facing 1.57, where the baseline has 4.71" in report.changes[0].message


@pytest.mark.parametrize(
    ("facing", "status"), [(4.712, "passed"), (-1.571, "passed"), (0, "failed")]
)
async def test_a_suite_may_ask_for_a_facing(realm, facing, status):
    suite = [SuiteEntry(542, landing=Place(1, 9946.25, 2612.97, 1316.49, facing))]
    report = await report_of(realm, known=knowledge(realm, None), suite=suite)
    assert report.results[0].status == status


@pytest.mark.parametrize("format", [1, 2])
async def test_a_case_that_passed_and_is_now_skipped_fails(realm, tmp_path, format):
    line = '"trigger": 90007, "case": "enter", "outcome": "quest-credit"'
    line += ', "passed": true' if format == 2 else ""
    (path := tmp_path / "b.json").write_text(
        f'{{"format": {format}, "build": 5875, "probes": [{{{line}}}]}}'
    )
    plant(realm, quests={90007: {"quest": 62000}})
    report = await report_of(realm, 90007, baseline=path)
    assert (report.results[0].cause, report.exit_code()) == ("no-longer-tried", 1)


async def test_a_case_that_this_run_has_too_few_bots_for_fails_only_a_strict_run(realm, tmp_path):
    BASELINES.save(
        path := tmp_path / "b.json", (await report_of(realm, 90003, bots=2)).results, (), whole=True
    )
    report = await report_of(realm, 90003, baseline=path)
    assert [change.case for change in report.changes] == ["raid"]
    assert (report.exit_code(), report.exit_code(strict=True)) == (0, 1)


async def test_a_case_that_the_tables_have_lost_fails_though_the_server_has_it(realm, stored):
    tables = replace(realm.world.tables, inns={})
    inputs = Inputs(realm.build, realm.triggers, loaded={PORTALS: tables})
    run = Run("portals", inputs, Options([708], baseline=stored))
    (result,) = (await run.start(access_to(realm), ["gm"])).results
    assert (result.status, result.cause) == ("failed", "case-gone")


async def test_silence_that_a_suite_passed_is_no_change_without_the_suite(realm, tmp_path):
    known = knowledge(realm, None)
    report = await report_of(realm, known=known, suite=[SuiteEntry(90005, "silent")])
    BASELINES.save(path := tmp_path / "b.json", report.results, (), whole=False)
    assert (await against(realm, path)).changes == []


async def test_a_battlegrounds_exit_is_no_failure_in_a_run_that_may_not_enter(realm, stored):
    inside = TriggerTable([replace(realm.triggers.get(542), map=529)])
    report = await against(
        realm, stored, known=replace(knowledge(realm), data=inside), cases=["enter"]
    )
    (result,) = (result for result in report.results if result.id == 542)
    assert (result.status, len(result.changes)) == ("skipped", 1)
