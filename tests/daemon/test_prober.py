import asyncio

import pytest
from prometheus_client import generate_latest

from tests.checks.vendors.test_vendors import RAKE, SCHEMAS, WORLD
from tests.support.probing import report_of
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.config.daemon import Schedule, ScheduledSweep
from wowprobe.config.settings import load_settings
from wowprobe.daemon import prober
from wowprobe.daemon.metrics import registry
from wowprobe.daemon.prober import Request
from wowprobe.errors import InputError

INN = "CREATE TABLE areatrigger_tavern (id INT, name TEXT);"


@pytest.fixture(autouse=True)
def _no_threads(monkeypatch):
    async def at_once(function, *arguments):  # the leaping clock would not wait for a thread
        return function(*arguments)

    monkeypatch.setattr(asyncio, "to_thread", at_once)


@pytest.fixture
def tables(tmp_path):
    path = tmp_path / "world.sql"
    path.write_text(WORLD.format(*SCHEMAS["vmangos"], flag=4) + INN)
    return path


async def test_a_scheduled_run_reports_what_its_baseline_lacks(realm, daemon, tmp_path):
    path, results = tmp_path / "b.json", (await report_of(realm, 542, cases=["enter"])).results
    PortalBaselines("portals", realm.build).save(path, results, (), whole=True)
    schedule = Schedule(every=600, triggers=[527, 542], baseline=str(path))
    async with daemon(schedule=schedule) as running:
        assert (await running.next("probes_finished"))["ok"]
        changes = running.fleet.prober.last_whole["portals"].report.changes
    assert [(change.id, change.case) for change in changes] == [(527, "enter")]


async def test_each_kind_has_its_own_period_events_and_metrics(daemon, tables):
    sweeps = [ScheduledSweep("Vendors", every=100, cases=["list"])]
    schedule = Schedule(every=900, triggers=[542], sweeps=sweeps)
    async with daemon(schedule=schedule, tables=str(tables)) as running:
        first = [await running.next("probes_finished") for _ in range(2)]
        assert [(run["kind"], run["ok"]) for run in first] == [("portals", True), ("vendors", True)]
        tables.write_text(tables.read_text() + RAKE.format(0, 0, 0))
        failed = await running.next("check_failed")
        assert (failed["kind"], failed["id"], failed["name"]) == ("vendors", 90002, "Grocer Gravel")
        assert (await running.next("probes_finished"))["run"] == 3
        text = generate_latest(registry(running.fleet)).decode()
    assert {
        "wowprobe_probe_run_ok 0.0",
        'wowprobe_probes{status="failed"} 1.0',
        'wowprobe_sweep_ok{kind="portals"} 1.0',
        'wowprobe_sweep_ok{kind="vendors"} 0.0',
        'wowprobe_sweep_checks{kind="vendors",status="failed"} 1.0',
    } <= set(text.splitlines())


async def test_a_kind_that_is_not_scheduled_runs_on_request_and_sets_no_alert(
    daemon, tables, monkeypatch
):
    monkeypatch.setattr(prober, "KEPT_RESULTS", 3)
    async with daemon("a", tables=str(tables)) as running:
        for request in (Request("vendors"), Request("vendors", ["grocer gravel"], cases=["list"])):
            run = await running.fleet.prober.start(request)
            await run.done.wait()
        assert [(c["id"], c["status"]) for c in run.to_json()["checks"]] == [(90002, "passed")]
        assert (list(running.fleet.prober.runs), running.fleet.prober.last_whole) == ([run], {})


def test_a_request_that_chooses_subjects_replaces_the_choice_of_the_schedule():
    sweep = ScheduledSweep("quests", zones=["Westfall"], sample=9, seed=4, cases=["offer"])
    assert Request("quests").applied_to(sweep) == sweep
    wanted = ScheduledSweep("quests", ids=[783], seed=4, cases=["offer"])
    assert Request("quests", [783]).applied_to(sweep) == wanted


def test_a_sweep_of_the_config_takes_the_schedules_period_and_the_files_folder(tmp_path):
    (config := tmp_path / "wowprobe.toml").write_text(
        '[schedule]\nevery = 5\n[[schedule.sweeps]]\nkind = "quests"\nbaseline = "q.json"\n'
        'ids = [783, "A Threat Within"]'
    )
    assert load_settings(config, {}).schedule.all_sweeps == [
        ScheduledSweep("quests", 5, [783, "A Threat Within"], baseline=str(tmp_path / "q.json"))
    ]


@pytest.mark.parametrize(
    ("schedule", "text"),
    [
        (Schedule(sweeps=[ScheduledSweep("vendor")]), "Did you mean 'vendors'"),
        (Schedule(cases=["enter"], sweeps=[ScheduledSweep("portals")]), "has portals twice"),
        (Schedule(sweeps=[ScheduledSweep("vendors", 5, play=True)]), "Only a sweep of quests"),
        (Schedule(sweeps=[ScheduledSweep("quests", 5)]), "needs the server's world database"),
    ],
)
async def test_a_sweep_that_cannot_work_is_refused_at_the_start(daemon, schedule, text):
    with pytest.raises(InputError, match=text):
        await daemon("a", schedule=schedule).__aenter__()
