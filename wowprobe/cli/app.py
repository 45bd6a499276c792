"""The tree of commands."""

from typing import Annotated

import typer

from wowprobe.cli import (
    accounts,
    ctl,
    daemon,
    dbc,
    demo,
    doctor,
    lint,
    lists,
    load,
    login,
    merge,
    plot,
    replay,
    route,
    sandbox,
    shell,
    sweep,
    triggers,
)
from wowprobe.cli.options import group

app = group("A headless World of Warcraft client for testing your own server.")
app.command()(demo.demo)
app.command(cls=login.KeepsOrder)(login.login)
app.command()(shell.shell)
app.command()(replay.replay)
app.command()(lists.realms)
app.command()(lists.characters)
app.command()(sandbox.sandbox)
app.command()(lint.lint)
app.command()(plot.plot)
app.command()(route.route)
app.command()(sweep.probe)
app.command("sweep")(sweep.sweep)
app.command()(merge.merge)
app.command()(doctor.doctor)
app.command()(accounts.accounts)
app.command()(daemon.daemon)
app.add_typer(ctl.app, name="ctl")
app.command()(load.load)
app.add_typer(triggers.app, name="triggers")
app.add_typer(dbc.app, name="dbc")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"wowprobe {version('wowprobe')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass
