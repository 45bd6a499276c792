"""`wowprobe realms` and `wowprobe characters`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output
from wowprobe.cli.options import LOGON, Class, Gender, Json, Race, credentials, with_settings
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.client.characters import Character
    from wowprobe.config.settings import Settings


@with_settings(*LOGON)
def realms(settings: "Settings", json: Json = False) -> None:
    """List the logon server's realms."""
    from wowprobe.cli.running import run
    from wowprobe.client.events import jsonable
    from wowprobe.client.login import list_realms

    who = (settings.server, *credentials(settings))
    found = run(
        list_realms(*who, build=settings.build, timeout=settings.timeout, core=settings.core)
    )
    if json:
        output.document({"realms": jsonable(found)})
        return
    rows = [(r.name, r.address, "online" if r.online else "offline", r.characters) for r in found]
    output.table(("realm", "address", "listed as", "characters"), rows)


@with_settings(*LOGON, "realm")
def characters(
    settings: "Settings",
    create: Annotated[str | None, typer.Option(metavar="NAME", help="Create this one.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this one.")] = None,
    race: Race = None,
    class_: Class = None,
    gender: Gender = None,
    json: Json = False,
) -> None:
    """List the account's characters, after deleting or creating one."""
    from wowprobe.cli.running import run
    from wowprobe.client.characters import looks
    from wowprobe.client.events import jsonable
    from wowprobe.client.login import character_screen

    if (race or class_ or gender) and not create:
        raise InputError("--race, --class and --gender go with --create NAME.")
    looks(settings.game_build, race, class_, gender)
    who = (settings.server, *credentials(settings))

    async def main() -> list["Character"]:
        async with character_screen(
            *who,
            build=settings.build,
            realm=settings.realm,
            timeout=settings.timeout,
            core=settings.core,
        ) as screen:
            if delete:
                await screen.delete(delete)
            if create:
                await screen.create(create, race=race, class_=class_, gender=gender)
            return await screen.list()

    found = run(main())
    if json:
        output.document({"characters": jsonable(found)})
        return
    rows = [(c.name, c.level, c.race, c.class_, c.gender, c.position) for c in found]
    output.table(("name", "level", "race", "class", "gender", "place"), rows)
