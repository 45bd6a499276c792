"""What can be promised, a line each: names, signatures, options, settings and routes."""

import dataclasses
import inspect
import re
import sys
import typing
from pathlib import Path

import typer

import wowprobe
from wowprobe import pytest_plugin
from wowprobe.checks.players import Players
from wowprobe.checks.portals.result import ProbeResult
from wowprobe.checks.testbed import Testbed
from wowprobe.cli.app import app
from wowprobe.client import world
from wowprobe.client.stream import Expectation, Feed
from wowprobe.client.world.on_demand import OnDemand
from wowprobe.config.settings import Settings
from wowprobe.config.suite import SuiteEntry
from wowprobe.config.zones import ZoneFile

ROOT = Path(__file__).parents[2]
UNEVALUATED = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    UNEVALUATED = {"annotation_format": Format.STRING}

SUBJECTS = (
    "Me Chat Objects Inventory Spells Combat Loot Death Npcs Quests Group Instances Channels"
    " Friends Taxis Transports"
)


def _call(function):
    parameters = [
        p.replace(annotation=p.empty)
        for p in inspect.signature(function, **UNEVALUATED).parameters.values()
        if p.name not in ("self", "cls") and not p.name.startswith("_")
    ]
    text = re.sub(r" at 0x\w+", "", str(inspect.Signature(parameters)))
    return text + " async" * inspect.iscoroutinefunction(function)


def _members(kind):
    """Each under the first class that is public, so that a member is listed once."""
    name = kind.__name__
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{f.name}" for f in dataclasses.fields(kind) if f.name[0] != "_")
    for base in kind.__mro__:
        if base is not kind and getattr(wowprobe, base.__name__, None) is base:
            break
        if not base.__module__.startswith("wowprobe"):
            continue
        source = inspect.getsource(base.__init__) if _is_written(base) else ""
        yield from (f"{name}.{a}" for a in re.findall(r"self\.([a-z]\w*)\s*[:=,]", source))
        for member, value in vars(base).items():
            if member[0] != "_" and member != "event":
                yield f"{name}.{member}{_call(value) if inspect.isfunction(value) else ''}"


def _is_written(kind):
    init = vars(kind).get("__init__")
    return inspect.isfunction(init) and init.__code__.co_filename.endswith(".py")


def _python():
    made_by_users = ("Sandbox", "ExitLatch", "Replay", "Position", "AreaTrigger", "TriggerTable")
    for name in wowprobe.__all__:
        value = getattr(wowprobe, name)
        called = not inspect.isclass(value) or name in made_by_users or name[1:].endswith("Zone")
        yield f"wowprobe.{name}{_call(value) if called else ''}"
        if inspect.isclass(value):
            yield from _members(value)
    for kind in (*(getattr(world, name) for name in SUBJECTS.split()), Expectation, Feed):
        yield from _members(kind)
    for part in vars(world.World).values():
        if isinstance(part, OnDemand):
            yield from _members(part.kind)
    yield from _members(ProbeResult)


def _pytest():
    yield from (f"pytest --wow-{name}" for name in pytest_plugin._OPTIONS)
    source = inspect.getsource(pytest_plugin)
    yield from (f"pytest marker {name}" for name in re.findall(r'"markers", "(\w+)', source))
    yield from (f"pytest marker {name}" for name in pytest_plugin._ASKING_MARKERS)
    fixtures = re.findall(r"fixture.*\n(?:async )?def ([a-z]\w*)", source)
    yield from (f"pytest fixture {name}" for name in fixtures)
    called = (Testbed.bots, Testbed.probe, Testbed.sweep, Testbed.relog)
    called += (Players.player, Players.party, Players.raid)
    yield from (f"pytest fixture {f.__name__}{_call(f)}" for f in called)


def commands(command=None, path="wowprobe"):
    """Each command that can be run, by its words."""
    command = command or typer.main.get_command(app)
    if not hasattr(command, "commands"):
        yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def _keys(kind, path):
    for name, hint in typing.get_type_hints(kind).items():
        yield f"{path}{name.rstrip('_')}"
        for inner in (hint, *typing.get_args(hint)):
            if dataclasses.is_dataclass(inner):
                yield from _keys(inner, f"{path}{name}.")


def surface():
    lines = [*_python(), *_pytest()]
    for path, command in commands():
        lines += [f"$ {path} {word}" for p in command.params for word in p.opts]
    lines += [
        *_keys(Settings, "config: "),
        *_keys(SuiteEntry, "suite: "),
        *_keys(ZoneFile, "zones: "),
    ]
    routes = re.findall(
        r'web\.(get|post)\("([^"]+)"', (ROOT / "wowprobe/daemon/api.py").read_text()
    )
    return sorted({*lines, *(f"{method.upper()} {path}" for method, path in routes)})


if __name__ == "__main__":
    print("\n".join(surface()))
