"""`wowprobe.sweep` and `wowprobe.lint`."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from wowprobe import linting
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run
from wowprobe.client.login import TIMEOUT
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.allow import KnownFault
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.config.lint import Allowance
from wowprobe.config.toml import convert
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.protocol.builds import get_build
from wowprobe.serverdb import ServerTables, load_change, load_tables
from wowprobe.serverdb.portals import PORTALS
from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.selection import Selection
from wowprobe.triggers.table import TriggerTable

Tables = StrPath | Sequence[StrPath]


async def sweep(
    kind: str,
    server: str,
    account: str,
    password: str,
    *,
    ids: Collection[int | str] = (),
    bots: int | None = None,
    build: int | str = 5875,
    data: StrPath | TriggerTable | None = None,
    tables: Tables = (),
    patch: int | None = None,
    core: str | None = None,
    realm: str | None = None,
    timeout: float = TIMEOUT,
    cases: Collection[str] = (),
    suite: StrPath | None = None,
    baseline: StrPath | None = None,
    save_baseline: StrPath | None = None,
    recordings: StrPath | None = None,
    change: Tables = (),
    allow: Iterable[Mapping[str, Any]] = (),
    zones: Collection[str] = (),
    sample: int | None = None,
    seed: int = 0,
    shard: str | None = None,
    resume: StrPath | None = None,
    on_result: Callable[[Result[Any]], object] | None = None,
) -> Report:
    """Run a sweep, as `wowprobe sweep KIND` does with the options of these names.

    Each of `allow` has the keys of `[[sweep.allow]]`, and needs no `kind`.
    It raises for bad input, and if it cannot start. A check that fails is in the report.
    """
    if bots is not None and not 1 <= bots <= MAX_BOTS:
        raise InputError(f"bots is a number from 1 to {MAX_BOTS:,}, not {bots}.")
    if isinstance(ids, str | int):
        raise InputError(f"ids is a list of numbers or names, not {ids!r}.")
    game = get_build(build)
    options = Options(
        ids,
        [cases] if isinstance(cases, str) else cases,
        suite=suite,
        baseline=baseline,
        save_baseline=save_baseline,
        recordings=recordings,
        selection=Selection([zones] if isinstance(zones, str) else zones, sample, seed, shard),
        resume=resume,
        allow=[convert({"kind": kind, **each}, KnownFault, "allow") for each in allow],
    )

    def prepare() -> Run:
        opened = data if data is None or isinstance(data, TriggerTable) else GameData(data, game)
        sources, changed = _sources(tables), _sources(change)
        inputs = Inputs(game, opened or TriggerTable(()), sources, core, patch, change=changed)
        return Run(kind, inputs, options)

    # Large tables take seconds, and other bots may be online.
    run = await asyncio.to_thread(prepare)
    access = Access(server, password, game.number, realm, timeout, core)
    report = await run.start(access, numbered(account, bots), on_result=on_result or bool)
    run.save_baseline(report)
    return report


def lint(
    data: StrPath,
    tables: Tables,
    *,
    build: int | str = 5875,
    patch: int | None = None,
    core: str | None = None,
    allow: Iterable[Mapping[str, Any] | Allowance] = (),
    change: Tables = (),
    base: Tables = (),
) -> linting.LintReport:
    """Check a server's tables, as `wowprobe lint` does. `allow` is as `[[lint.allow]]`."""
    game = get_build(build)
    allowances = [
        each if isinstance(each, Allowance) else convert(each, Allowance, "allow") for each in allow
    ]
    opened = GameData(data, game)
    sources, changed, earlier = _sources(tables), _sources(change), _sources(base)
    if changed and earlier:
        raise InputError("Give either a change or a base, not both.")
    before: ServerTables | None
    if changed:
        before, after = load_change(PORTALS, sources, changed, build=game, patch=patch, core=core)
    else:
        before = load_tables(earlier, build=game, patch=patch, core=core) if earlier else None
        after = load_tables(sources, build=game, patch=patch, core=core)
    return linting.lint(opened, after, allowances, before=before)


def _sources(tables: Tables) -> list[str]:
    return [str(tables)] if isinstance(tables, str | PathLike) else list(map(str, tables))
