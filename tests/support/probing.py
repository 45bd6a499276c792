"""Sweeps of a sandbox whose tables can be made to differ from what the prober is told."""

from dataclasses import replace

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.kind import Portals
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.run import Options, Run
from wowprobe.client.temporary import Access, numbered


def knowledge(realm, tables="own"):
    return Knowledge.of(
        realm.build, realm.triggers, realm.world.tables if tables == "own" else tables
    )


def access_to(realm):
    return Access(realm.address, realm.password, realm.build.number)


def new_run(known, *ids, **options):
    return Run(Portals(known), Inputs(known.build, known.data), Options(ids, **options))


async def report_of(realm, *ids, known=None, bots=1, start=(), **options):
    run = new_run(known or knowledge(realm), *ids, **options)
    return await run.start(access_to(realm), numbered("gm", bots), **dict(start))


async def sweep(realm, *ids, **options):
    """The results, by (trigger, case)."""
    report = await report_of(realm, *ids, **options)
    assert report.stopped is None
    return {result.check.key: result for result in report.results}


def plant(realm, **tables):
    """Change the running server's tables. A row of None is deleted; a dict changes its fields.

    Returns what was known before.
    """
    before = knowledge(realm)
    for name, changes in tables.items():
        rows = dict(getattr(realm.world.tables, name))
        for id, change in changes.items():
            rows[id] = replace(rows[id], **change) if isinstance(change, dict) else change
        rows = {id: row for id, row in rows.items() if row is not None}
        realm.world = replace(realm.world, tables=replace(realm.world.tables, **{name: rows}))
    return before


def verdict(result):
    return (result.status, result.outcome, result.cause)
