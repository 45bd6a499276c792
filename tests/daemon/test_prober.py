import asyncio

from tests.support.probing import report_of
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.config.daemon import Schedule


async def test_a_scheduled_run_reports_what_its_baseline_lacks(
    realm, daemon, monkeypatch, tmp_path
):
    async def at_once(function, *arguments):  # the leaping clock would not wait for a thread
        return function(*arguments)

    monkeypatch.setattr(asyncio, "to_thread", at_once)
    path, results = tmp_path / "b.json", (await report_of(realm, 542, cases=["enter"])).results
    PortalBaselines("portals", realm.build).save(path, results, (), whole=True)
    schedule = Schedule(every=600, triggers=[527, 542], baseline=str(path))
    async with daemon(schedule=schedule) as running:
        assert (await running.next("probes_finished"))["ok"]
        changes = running.fleet.prober.last_whole.report.changes
    assert [(change.id, change.case) for change in changes] == [(527, "enter")]
