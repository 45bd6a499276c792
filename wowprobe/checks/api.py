"""`wowprobe.sweep`."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.run import Options, Run
from wowprobe.client.login import TIMEOUT
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.allow import KnownFault
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.config.toml import convert
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.protocol.builds import get_build
from wowprobe.serverdb import Tables, as_sources
from wowprobe.sweeping.model import Report, Result
from wowprobe.sweeping.selection import Selection
from wowprobe.triggers.table import TriggerTable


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
    server_wide: bool = False,
    on_result: Callable[[Result[Any]], object] | None = None,
    play: bool = False,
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
        server_wide=server_wide,
        play=play,
    )

    def prepare() -> Run:
        opened = data if data is None or isinstance(data, TriggerTable) else GameData(data, game)
        sources, changed = as_sources(tables), as_sources(change)
        inputs = Inputs(game, opened or TriggerTable(()), sources, core, patch, change=changed)
        return Run(kind, inputs, options)

    # Large tables take seconds, and other bots may be online.
    run = await asyncio.to_thread(prepare)
    access = Access(server, password, game.number, realm, timeout, core)
    report = await run.start(access, numbered(account, bots), on_result=on_result or bool)
    run.save_baseline(report)
    return report
