"""Why the markers `wow_only`, `wow_skip` and `wow_needs` skip a test on this server."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wowprobe.checks.testbed import Testbed
from wowprobe.cores import NAMES
from wowprobe.errors import InputError, suggestion
from wowprobe.protocol.builds import get_build

_KINDS = {
    "creatures": "creature",
    "objects": "game object",
    "items": "item",
    "quests": "quest",
    "spells": "spell",
}


async def why_skipped(
    testbed: Testbed, marker: str, servers: Sequence[Any], options: Mapping[str, Any]
) -> str | None:
    options = dict(options)
    reason = f": {options.pop('reason')}" if "reason" in options else ""
    if marker == "wow_needs":
        lacking = await testbed.lacks(_templates(servers, options))
        names = ", ".join(f"{kind} {entry}" for kind, entry in lacking)
        return f"this world has no {names}{reason}" if lacking else None
    if options or not servers:
        raise InputError(f'{marker} takes cores and builds, and a reason: ("vmangos", 12340).')
    names = " or ".join(map(str, servers))
    if await _is_one_of(testbed, servers):
        return f"not for {names}{reason}" if marker == "wow_skip" else None
    return f"only for {names}{reason}" if marker == "wow_only" else None


async def _is_one_of(testbed: Testbed, servers: Sequence[Any]) -> bool:
    cores = [name.lower() for name in servers if isinstance(name, str) and name[:1].isalpha()]
    builds = [get_build(each) for each in servers if str(each).lower() not in cores]
    for name in cores:
        if name not in NAMES:
            raise InputError(f"Unknown core {name!r}. {suggestion(name, NAMES)}")
    if testbed.build in builds or not cores:
        return testbed.build in builds
    if (core := await testbed.core()) is None:
        raise InputError("The server does not say which core it is. Set `core` in wowprobe.toml.")
    return core in cores


def _templates(arguments: Sequence[Any], options: Mapping[str, Any]) -> list[tuple[str, int]]:
    if arguments or not options or options.keys() - _KINDS.keys():
        raise InputError(f"wow_needs takes the keywords {', '.join(_KINDS)} and reason.")
    found = []
    for keyword, entries in options.items():
        for entry in entries if isinstance(entries, Iterable) else [entries]:
            if not (isinstance(entry, int) and 0 < entry < 2**31):
                raise InputError(f"wow_needs takes entries, not {keyword}={entries!r}.")
            found.append((_KINDS[keyword], entry))
    return found
