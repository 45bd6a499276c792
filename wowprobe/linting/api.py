"""`wowprobe.lint`, which the command calls too."""

from collections.abc import Iterable, Mapping
from typing import Any

from wowprobe import linting
from wowprobe.config.lint import Allowance
from wowprobe.config.toml import convert
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.protocol.builds import get_build
from wowprobe.serverdb import ServerTables, Tables, as_sources, load_change, load_tables
from wowprobe.serverdb.portals import PORTALS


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
    sources, changed, earlier = as_sources(tables), as_sources(change), as_sources(base)
    if changed and earlier:
        raise InputError("Give either a change or a base, not both.")
    before: ServerTables | None
    if changed:
        before, after = load_change(PORTALS, sources, changed, build=game, patch=patch, core=core)
    else:
        before = load_tables(earlier, build=game, patch=patch, core=core) if earlier else None
        after = load_tables(sources, build=game, patch=patch, core=core)
    return linting.lint(opened, after, allowances, before=before)
