"""`wowprobe demo`."""

from typing import TYPE_CHECKING

from wowprobe.cli import output
from wowprobe.cli.options import Json, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings


@with_settings("build")
def demo(settings: "Settings", json: Json = False) -> None:
    """Walk through portals in an offline realm. Needs no server and no game data."""
    import wowprobe
    from wowprobe.cli.running import run, show_event

    def narrate(text: str) -> None:
        if not json:
            output.line()
            output.line(text, color="cyan")

    def show(event: wowprobe.Event) -> None:
        if not isinstance(event, wowprobe.Heard):
            show_event(event.to_json(), json=json)

    async def tour(bot: wowprobe.Bot) -> None:
        narrate("A GM command takes the bot to Rut'theran. It walks into the portal, and back.")
        await bot.command(".go xyz 8786 969.8 30.2 1")
        async with bot.expect(wowprobe.Teleported):
            await bot.walk_to(8799.41, 969.787, 30.2409)
        async with bot.expect(wowprobe.Teleported):
            await bot.walk_to(9947.48, 2630.04, 1318.6)
        narrate("The Deadmines turn away a character of level 1, and let in one of level 10.")
        await bot.command(".go xyz -11208.5 1676.5 25.8 0")
        async with bot.expect(wowprobe.Refused):
            await bot.walk_to(-11208.5, 1679, 25.8)
        await bot.walk_to(-11208.5, 1677, 25.8)
        await bot.command(".levelup 9")
        async with bot.expect(wowprobe.Teleported):
            await bot.walk_to(-11208.5, 1685.34, 25.7612)

    async def main() -> None:
        async with wowprobe.Sandbox(build=settings.build) as realm:
            who = (realm.address, "demo", realm.password)
            async with wowprobe.login(
                *who, build=settings.build, data=realm.triggers, character="Demo", on_event=show
            ) as bot:
                await tour(bot)

    run(main())
