"""The settings that commands share. A flag beats the environment, which beats the file."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeVar

from wowprobe.config.allow import KnownFault, ProbeSettings, SweepSettings
from wowprobe.config.daemon import BotSettings, Schedule, ScheduledSweep
from wowprobe.config.lint import LintSettings
from wowprobe.config.toml import convert, read_toml
from wowprobe.cores import get_core
from wowprobe.errors import InputError
from wowprobe.files import expanded
from wowprobe.protocol.address import Address, parse_address
from wowprobe.protocol.builds import Build, get_build

T = TypeVar("T", "Settings", BotSettings, Schedule, ScheduledSweep)

DEFAULT_FILE = Path("wowprobe.toml")
_PREFIX = "WOWPROBE_"
_API_PORT = 8724
_SECTIONS = ("bots", "schedule", "lint", "probe", "sweep")


@dataclass(frozen=True)
class Settings:
    """Each field is a key of wowprobe.toml. A plain one is also `WOWPROBE_<NAME>`."""

    server: str = "127.0.0.1:3724"
    account: str | None = None
    password: str | None = field(default=None, repr=False)
    build: int | str = 5875
    realm: str | None = None
    character: str | None = None
    data: str | None = None
    tables: list[str] | str = field(default_factory=list, repr=False)  # a URL may hold a password
    patch: int | None = None
    core: str | None = None
    timeout: float = 15.0
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    zones: str | None = None
    listen: str = f"127.0.0.1:{_API_PORT}"
    token: str | None = field(default=None, repr=False)
    token_file: str | None = None
    statsd: str | None = None
    bots: list[BotSettings] = field(default_factory=list)
    schedule: Schedule = field(default_factory=Schedule)
    lint: LintSettings = field(default_factory=LintSettings)
    probe: ProbeSettings = field(default_factory=ProbeSettings)
    sweep: SweepSettings = field(default_factory=SweepSettings)

    def __post_init__(self) -> None:
        parse_address(self.server)
        parse_address(self.listen)
        get_core(self.core, get_build(self.build))
        if not 0 < self.timeout < math.inf:
            raise InputError(f"timeout must be a number of seconds above 0, not {self.timeout}.")
        # These two would be taken for paths, and shown, password and all, as missing files.
        if re.search(r"(?i)(mysql|mariadb):/", self.data or ""):
            raise InputError("`data` is the game's files. A database goes in `tables`.")
        for source in self.table_sources:
            if source.count(";") >= 4 and "://" not in source:
                raise InputError(
                    "Write a database as mysql://USER:PASSWORD@HOST:PORT/DATABASE, and not with"
                    " semicolons as in a server's own config."
                )
            if source.startswith("~"):
                expanded(source)

    @property
    def game_build(self) -> Build:
        return get_build(self.build)

    @property
    def api_address(self) -> Address:
        return parse_address(self.listen, _API_PORT)

    @property
    def known_faults(self) -> list[KnownFault]:
        return [*(each.fault for each in self.probe.allow), *self.sweep.allow]

    @property
    def table_sources(self) -> list[str]:
        return [self.tables] if isinstance(self.tables, str) else self.tables


def load_settings(
    config: Path | None = None, environ: Mapping[str, str] = os.environ, **flags: Any
) -> Settings:
    """Merge the three sources. A flag that is None was not given."""
    if config is None and environ.get(f"{_PREFIX}CONFIG"):
        config = Path(environ[f"{_PREFIX}CONFIG"])
    if config is None and DEFAULT_FILE.exists():
        config = DEFAULT_FILE
    settings = Settings() if config is None else _from_file(config)
    overrides = [(name, key, environ[name]) for name, key in _variables(environ).items()]
    overrides += [(f"--{k.replace('_', '-')}", k, v) for k, v in flags.items() if v is not None]
    for where, key, value in {entry[1]: entry for entry in overrides}.values():
        settings = replace(settings, **{key: getattr(convert({key: value}, Settings, where), key)})
    return settings


def beside(config: Path, path: str) -> str:
    """A path that a file names starts at that file's folder. A URL stays as it is."""
    return path if "://" in path else str(config.parent / expanded(path))


def _from_file(path: Path) -> Settings:
    settings = convert(read_toml(path), Settings, path)

    def anchored(section: T, *names: str) -> T:
        paths: dict[str, Any] = {n: beside(path, v) for n in names if (v := getattr(section, n))}
        return replace(section, **paths)

    files = ("suite", "baseline", "recordings")
    sweeps = [anchored(sweep, *files) for sweep in settings.schedule.sweeps]
    return replace(
        anchored(settings, "data", "zones", "token_file"),
        bots=[anchored(bot, "zones") for bot in settings.bots],
        schedule=replace(anchored(settings.schedule, *files), sweeps=sweeps),
        tables=[beside(path, source) for source in settings.table_sources],
    )


def _variables(environ: Mapping[str, str]) -> dict[str, str]:
    """The variables that are set, and the key of each. A near miss is taken for a typing error."""
    keys = [f.name for f in fields(Settings) if f.name not in _SECTIONS]
    found = {}
    for name, value in environ.items():
        key = name.removeprefix(_PREFIX).lower()
        if not name.startswith(_PREFIX) or not value:
            continue
        if key in keys:
            found[name] = key
        elif close := get_close_matches(key, keys, n=1, cutoff=0.8):
            raise InputError(f"Unknown variable {name}. Did you mean {_PREFIX}{close[0].upper()}?")
    return found
