"""Sweeps of a sandbox whose tables can be made to differ from what the prober is told."""

from dataclasses import replace

from wowprobe.client.temporary import Access, numbered
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.plan import plan
from wowprobe.probe.sweep import Sweep


def knowledge(realm, tables="own"):
    return Knowledge.of(
        realm.build, realm.triggers, realm.world.tables if tables == "own" else tables
    )


def new_sweep(realm, *ids, known=None, bots=1, sweep=(), **planning):
    known = known or knowledge(realm)
    access = Access(realm.address, realm.password, realm.build.number)
    return Sweep(access, numbered("gm", bots), known, plan(known, ids, **planning), **dict(sweep))


async def sweep(realm, *ids, **options):
    """The results, by (trigger, case)."""
    report = await new_sweep(realm, *ids, **options).run()
    assert report.stopped is None
    return {result.probe.key: result for result in report.results}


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
