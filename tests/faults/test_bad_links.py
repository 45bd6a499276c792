"""Whatever a link does, a run ends in time, in a result or one of our errors, and leaves nothing.

A seeded sample of the faults is tried. Set FAULTS to a larger number to try more, or all.
"""

import asyncio
import os
import random
from contextlib import suppress

import pytest

import wowprobe
from tests.support.probing import knowledge, new_run
from tests.support.proxy import BREAKS, CORRUPTIONS, faults, proxied
from tests.support.realm import ALL_BUILDS
from wowprobe.checks.doctor import examine
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.client.temporary import Access
from wowprobe.config.daemon import BotSettings
from wowprobe.config.settings import Settings
from wowprobe.config.suite import Place, SuiteEntry
from wowprobe.daemon.fleet import Fleet
from wowprobe.daemon.load import Load
from wowprobe.daemon.scenario import walk_about

SAMPLE = int(os.environ.get("FAULTS", "5"))
LONGEST = 900
"""Seconds on the leaping clock."""


def access(realm, proxy):
    return Access(proxy.address, realm.password, realm.build.number)


async def once(build, run, fault=None):
    """The proxy, and what `run` returned or raised."""
    async with wowprobe.Sandbox(build=build) as realm:
        realm.settings.tick, realm.settings.lose_races = 0.1, True
        async with proxied(realm, fault) as proxy, asyncio.timeout(LONGEST):
            try:
                return proxy, await run(realm, proxy)
            except wowprobe.WowprobeError as error:
                return proxy, error


async def on_bad_links(build, run, check, kinds=BREAKS + CORRUPTIONS):
    """`check` gets each fault and its outcome; first None, and the outcome on a good link."""
    clean, outcome = await once(build, run)
    assert not isinstance(outcome, Exception)
    check(None, outcome)
    rng, struck = random.Random(f"{build} {run.__name__}"), 0
    every = list(faults(clean, kinds, rng))
    for fault in rng.sample(every, min(SAMPLE, len(every))):
        try:
            proxy, outcome = await once(build, run, fault)
            check(fault, outcome)
        except Exception as error:
            raise AssertionError(f"On {fault}") from error
        struck += proxy.struck
    assert struck


@ALL_BUILDS
async def test_a_script_finishes_or_hears_that_the_server_is_at_fault(clock, build):
    async def script(realm, proxy):
        options = {"build": build, "data": realm.triggers}
        async with wowprobe.login(proxy.address, "gm", realm.password, **options) as bot:
            await bot.say("hello")
            await bot.objects.learn_names()
            portal = realm.triggers.get(78)
            await bot.command(".gm on", f".go xyz {portal.x + 12} {portal.y} {portal.z} 0")
            await bot.walk_to(portal.x, portal.y, portal.z, timeout=100)
            await bot.logout()
            return bot.position.map

    def check(fault, outcome):
        if fault is None or fault.kind in BREAKS:
            assert outcome == 36 or isinstance(outcome, wowprobe.ServerError)

    await on_bad_links(build, script, check)


def probing(entry):
    async def run(realm, proxy):
        known = Knowledge.of(realm.build, realm.triggers, core="vmangos")
        running = new_run(known, entry.trigger, suite=[entry])
        running.checks = [probe for probe in running.checks if probe.case == entry.name]
        return await running.start(access(realm, proxy), ["gm"])

    return run


UNTRUE = {
    "silence at a near teleport": SuiteEntry(542, "silent"),
    "silence at a far teleport": SuiteEntry(78, "silent"),
    "silence at a refusal": SuiteEntry(78, "silent", level=1),
    "a refusal at a teleport": SuiteEntry(78, "refused", level=60),
    "a wrong landing": SuiteEntry(542, landing=Place(1, 2886.0, -835.8, 160.3)),
}
TRUE = {
    "a teleport": SuiteEntry(78),
    "a refusal": SuiteEntry(78, "refused", level=1),
    "silence": SuiteEntry(90005, "silent", gm=False),
}


@ALL_BUILDS
@pytest.mark.parametrize("wanted", UNTRUE)
async def test_no_fault_makes_a_probe_pass_that_should_fail(clock, build, wanted):
    def check(fault, report):
        if fault is None:
            assert [result.status for result in report.results] == ["failed"]
        elif not isinstance(report, Exception):
            assert not {result.status for result in report.results} & {"passed", "flaky"}

    await on_bad_links(build, probing(UNTRUE[wanted]), check)


@ALL_BUILDS
@pytest.mark.parametrize("wanted", TRUE)
async def test_a_broken_link_is_not_blamed_on_a_good_portal(clock, build, wanted):
    def check(fault, report):
        if isinstance(report, Exception):
            assert isinstance(report, wowprobe.ServerError)
        else:
            (result,) = report.results
            assert result.status in (("passed", "flaky") if fault else ("passed",)) or (
                fault and result.cause in ("server-crash", "connection-lost")
            ), result.message

    await on_bad_links(build, probing(TRUE[wanted]), check, BREAKS)


@ALL_BUILDS
async def test_the_doctor_names_the_step_that_broke(clock, build):
    async def doctor(realm, proxy):
        return [c async for c in examine(access(realm, proxy), ["gm"], knowledge(realm), 0)]

    def check(fault, checks):
        assert not isinstance(checks, Exception)
        if fault is None or fault.kind in BREAKS:
            assert checks[-1].by_server or checks[-1].name in ("movement", "volumes")
            assert all(c.by_server for c in checks if c.status == "failed")

    await on_bad_links(build, doctor, check)


@ALL_BUILDS
async def test_the_daemon_gets_its_bot_back(clock, build):
    async def daemon(realm, proxy):
        settings = Settings(proxy.address, password=realm.password, build=build)
        fleet = Fleet(settings, [BotSettings("gm")])
        with suppress(TimeoutError):
            async with asyncio.timeout(200):
                await fleet.run()
        return fleet.keepers["gm"].logins

    def check(fault, logins):
        if fault is None or fault.kind in ("cut", "stall", "delay"):
            assert logins >= 1

    await on_bad_links(build, daemon, check)


@ALL_BUILDS
async def test_a_load_run_counts_each_bot_that_it_lacks(clock, build):
    async def load(realm, proxy):
        run = Load(access(realm, proxy), ["a", "b"], walk_about, data=realm.triggers)
        await run.run(rate=10, duration=1)
        return run.report()

    def check(fault, report):
        if not isinstance(report, Exception):
            assert report["peak_online"] + report["errors"] >= 2
            assert fault or report["errors"] == 0

    await on_bad_links(build, load, check)
