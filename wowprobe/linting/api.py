"""`wowprobe.lint`, which the command calls too."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, get_args

from wowprobe import linting
from wowprobe.config.lint import Allowance, LintSettings, Subject
from wowprobe.config.toml import convert
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.linting.reading import Reading
from wowprobe.protocol.builds import get_build
from wowprobe.serverdb import Tables, as_sources
from wowprobe.serverdb.loader import NoTablesError
from wowprobe.serverdb.model import ServerTables


def lint(
    data: StrPath | None,
    tables: Tables,
    *,
    build: int | str = 5875,
    patch: int | None = None,
    core: str | None = None,
    allow: Iterable[Mapping[str, Any] | Allowance] = (),
    change: Tables = (),
    base: Tables = (),
    only: Collection[str] = (),
) -> linting.LintReport:
    """Check a server's tables, as `wowprobe lint` does. `allow` is as `[[lint.allow]]`.

    `data` may be None if `only` leaves out the portals.
    """
    game = get_build(build)
    allowances = [
        each if isinstance(each, Allowance) else convert(each, Allowance, "allow") for each in allow
    ]
    kinds = [only] if isinstance(only, str) else list(only)
    asked = convert({"only": kinds}, LintSettings, "--only").only
    subjects = [each for each in get_args(Subject) if each in asked or not asked]
    of_content = [each for each in subjects if each != "portals"]
    if data is None and "portals" in subjects:
        raise InputError("Lint of portals needs the game's data.")
    opened = None if data is None else GameData(data, game)
    reading = Reading(game, patch, core, as_sources(tables), as_sources(change), as_sources(base))
    if reading.change and reading.base:
        raise InputError("Give either a change or a base, not both.")
    no_portals = None
    try:
        before, after = reading.portals()
    except NoTablesError as error:
        if "portals" in asked:
            raise
        before, after, no_portals = None, ServerTables(core, game), error
    content = None
    if of_content and (reading.has_content or asked):
        content = reading.content(of_content, opened, must=bool(asked))
    if no_portals and not (asked or (content and (content.counts or content.changes == []))):
        raise no_portals
    if content and content.unchecked == subjects and not content.changes:
        raise InputError(" ".join(["Nothing was checked.", *content.notes]))
    with_portals = "portals" in subjects and not no_portals
    report = linting.lint(
        opened if with_portals else None,
        after,
        allowances,
        before=before,
        content=content,
        floors=reading.floors(opened) if opened and with_portals else None,
    )
    report.warnings = reading.warnings
    return report
