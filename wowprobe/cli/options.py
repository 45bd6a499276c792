"""The options that commands share, and their way into Settings."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from wowprobe.cli import streams
from wowprobe.config.daemon import MAX_BOTS
from wowprobe.errors import InputError
from wowprobe.text import without_passwords

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings

Command = Callable[..., None]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]
Race = Annotated[str | None, typer.Option(metavar="RACE", help="Such as orc.  [default: human]")]
Class = Annotated[
    str | None, typer.Option("--class", metavar="CLASS", help="Such as mage.  [default: warrior]")
]
Gender = Annotated[str | None, typer.Option(metavar="GENDER", help="male or female.")]
AllEvents = Annotated[
    bool, typer.Option("--all-events", help="Also print each object, swing, cast and aura.")
]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the traffic, without secrets.")
]
Bots = Annotated[
    int | None, typer.Option(min=1, max=MAX_BOTS, metavar="N", help="Use accounts NAME1 to NAMEN.")
]

_SHARED: dict[str, tuple[Any, str, str]] = {
    "server": (str, "HOST[:PORT]", "The logon server.  [default: 127.0.0.1:3724]"),
    "account": (str, "NAME", "The password comes from WOWPROBE_PASSWORD, the config or a prompt."),
    "build": (str, "BUILD", "5875 (1.12.1), 8606 (2.4.3) or 12340 (3.3.5a).  [default: 5875]"),
    "realm": (str, "NAME", "The realm, if the server has several."),
    "character": (str, "NAME", "The character, if the account has several."),
    "data": (str, "PATH", "AreaTrigger.dbc, its folder, a server's data or the game's folder."),
    "tables": (list[str], "PATH_OR_URL", "An SQL file, a folder or mysql://user@host/db. Repeats."),
    "patch": (int, "N", "vmangos's WowPatch setting, from 0 (1.2) to 10 (1.12).  [default: 10]"),
    "core": (
        str,
        "NAME",
        "vmangos, cmangos, mangos, trinitycore or azerothcore.  [default: found out]",
    ),
    "timeout": (float, "SECONDS", "How long to wait for each answer.  [default: 15]"),
    "zones": (str, "FILE", "Zones and rules, for each bot that has none of its own."),
    "listen": (str, "HOST[:PORT]", "The control API; port 0 picks one.  [default: 127.0.0.1:8724]"),
    "token_file": (str, "FILE", "Where the API's token is kept, unless WOWPROBE_TOKEN is set."),
    "statsd": (str, "HOST[:PORT]", "Also send the metrics to this StatsD."),
    "config": (Path, "FILE", "Settings in TOML.  [default: wowprobe.toml]"),
    "log_level": (str, "LEVEL", "debug, info, warning or error.  [default: info]"),
    "log_format": (str, "FORMAT", "text or json.  [default: text]"),
}

LOGON = ("server", "account", "build", "timeout", "core")
LOGIN = (*LOGON, "realm", "character", "data")
DATA = ("build", "data")
TABLES = (*DATA, "tables", "patch", "core")


class _Discreet(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # The parser's errors, whose class moves between typer's versions.
            if isinstance(message := vars(error).get("message"), str):
                vars(error)["message"] = without_passwords(message)
            raise


def group(help: str) -> typer.Typer:
    return typer.Typer(
        cls=_Discreet,
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _at_home(value: object) -> object:
    """Windows's shells leave the `~` of a path as it is, and so do the others after a `=`."""
    from wowprobe.files import expanded

    if isinstance(value, list):
        return list(map(_at_home, value))
    return expanded(value) if isinstance(value, Path) and value.parts[:1] == ("~",) else value


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command these shared options. Its first parameter receives the merged Settings."""
    shared = [n for n in _SHARED if n in (*names, "config", "log_level", "log_format")]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            from wowprobe.cli.logs import start_logging
            from wowprobe.config.settings import load_settings

            settings = load_settings(**{name: arguments.pop(name) for name in shared})
            start_logging(settings.log_level, settings.log_format)
            command(settings, **{name: _at_home(value) for name, value in arguments.items()})

        parameters = list(inspect.signature(command).parameters.values())[1:]
        parameters += map(_parameter, shared)
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    kind, metavar, text = _SHARED[name]
    option = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def credentials(settings: "Settings") -> tuple[str, str]:
    """The account and its password, which is asked for if it is not set."""
    if not settings.account:
        raise InputError("No account is set. Give --account NAME, or set WOWPROBE_ACCOUNT.")
    if settings.password:
        return settings.account, settings.password
    if not streams.is_terminal(sys.stdin):
        raise InputError("No password is set. Set WOWPROBE_PASSWORD, or `password` in the config.")
    return settings.account, typer.prompt("Password", hide_input=True, err=True)
