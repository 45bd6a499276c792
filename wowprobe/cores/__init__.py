"""All that we know of each emulator, as data. Other code asks for a trait, never for a name."""

import re
from collections.abc import Iterable, Set
from dataclasses import replace
from functools import cache

from wowprobe.cores import azerothcore, cmangos, mangos, traits, trinitycore, vmangos
from wowprobe.cores.traits import Core, Gate
from wowprobe.errors import InputError, suggestion
from wowprobe.protocol.builds import VANILLA, Build

__all__ = [
    "NAMES",
    "Core",
    "Gate",
    "core_by_banner",
    "core_by_login_database",
    "core_by_world_database",
    "get_core",
]

_FILES = (vmangos, trinitycore, mangos, cmangos, azerothcore)
"""If the signs of several are there, the first is taken."""
_USUAL = (vmangos, cmangos, azerothcore)
"""By build."""

NAMES = tuple(sorted(file.describe(VANILLA).name for file in _FILES))


@cache
def _cores(build: Build) -> tuple[Core, ...]:
    return tuple(file.describe(build) for file in _FILES)


def get_core(name: str | None, build: Build) -> Core:
    """The core of this name, in any letter case. Without one, a guess: see `Core.is_guess`."""
    if name is None:
        return _guess(build)
    for core in _cores(build):
        if core.name == str(name).strip().lower():
            return core
    raise InputError(f"Unknown core {name!r}. {suggestion(str(name), NAMES)}")


def core_by_world_database(names: Set[str], build: Build) -> Core | None:
    """`names` are its tables, and the columns of its teleport and inn tables."""
    cores = _cores(build)
    sure = (core for core in cores if names & set(core.signs.world.split()))
    likely = (core for core in cores if names & set(core.signs.world_hints.split()))
    return next(sure, None) or next(likely, None)


def core_by_login_database(columns: Set[str], build: Build) -> Core | None:
    """`columns` are as `account.gmlevel`."""
    for core in _cores(build):
        signs = core.signs.login.split()
        if all((sign.lstrip("-") in columns) != sign.startswith("-") for sign in signs):
            return core
    return None


def core_by_banner(lines: Iterable[str], build: Build) -> Core | None:
    """`lines` are the server's answer to `.server info`."""
    for line in lines:
        for core in _cores(build):
            if re.match(core.signs.banner, line):
                return core
    return None


@cache
def _guess(build: Build) -> Core:
    """The build's usual core, with waits, limits and error texts that hold on all of them."""
    possible = [core for core in _cores(build) if build.number in core.builds]
    usual = build.pick(*_USUAL).describe(build)

    def merged(texts: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for some in texts for text in some))

    def lowest(limits: Iterable[int]) -> int:
        return min(filter(None, limits), default=0)

    replies = [core.replies for core in _cores(build)]
    whispers = next(filter(None, (core.commands.accept_whispers for core in possible)), None)
    guess: Core = replace(
        usual,
        is_guess=True,
        commands=replace(usual.commands, accept_whispers=whispers),
        replies=replace(
            usual.replies,
            unavailable=merged(each.unavailable for each in replies),
            failed=merged(each.failed for each in replies),
            usage=merged(each.usage for each in replies),
        ),
        # Without `movement_queue_lags`: only vmangos is sure to answer that queue's marker.
        timing=traits.Timing(
            several_queues=any(core.timing.several_queues for core in possible),
            updates_until_sight=max(core.timing.updates_until_sight for core in possible),
            sight_on_request=any(core.timing.sight_on_request for core in possible),
            effect_delay=max(core.timing.effect_delay for core in possible),
        ),
        limits=traits.Limits(
            character_screen=lowest(core.limits.character_screen for core in possible),
            requests=lowest(core.limits.requests for core in possible),
        ),
        logon_config=" or ".join(sorted({core.logon_config for core in possible})),
        warden=traits.Warden(
            "; ".join(f"with {core.title}, {core.warden.advice}" for core in possible)
        ),
    )
    return guess
