"""`wowprobe sandbox`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli.options import TABLES, Json, with_settings
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings


@with_settings(*TABLES)
def sandbox(
    settings: "Settings",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The logon port; 0 picks one.")
    ] = 3724,
    ordinary: Annotated[
        list[str] | None, typer.Option(metavar="ACCOUNT", help="Give it no GM rights. Repeats.")
    ] = None,
    write_data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write this world's AreaTrigger.dbc, for --data."),
    ] = None,
    json: Json = False,
) -> None:
    """Run an offline realm on loopback.

    Any account logs in, as a GM, with the password in WOWPROBE_PASSWORD (default: sandbox).
    """
    from wowprobe.cli.running import run, show_event, termination
    from wowprobe.sandbox.realm import DEFAULT_PASSWORD, Sandbox
    from wowprobe.serverdb import load_tables

    sources, build = settings.table_sources, settings.game_build
    realm = Sandbox(
        build=settings.build,
        password=settings.password or DEFAULT_PASSWORD,
        port=port,
        ordinary=ordinary or (),
        data=settings.data,
        tables=load_tables(sources, build=build, patch=settings.patch, core=settings.core)
        if sources
        else (),
        core=settings.core,
    )
    if write_data is not None:
        _write_once(write_data / "AreaTrigger.dbc", realm.world.trigger_dbc())

    async def main() -> None:
        terminated = termination()
        async with realm:
            ready = {"event": "ready", "address": realm.address, "build": build.number}
            show_event(ready, json=json)
            await terminated()

    run(main())


def _write_once(path: Path, content: bytes) -> None:
    from wowprobe.files import write_atomically

    if path.is_file() and path.read_bytes() != content:
        raise InputError(f"{path} exists and differs. Remove it, or give another folder.")
    write_atomically(path, content)
