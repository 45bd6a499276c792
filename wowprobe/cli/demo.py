"""`wowprobe demo`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wowprobe.cli import output
from wowprobe.cli.options import Json, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.sandbox import Sandbox
    from wowprobe.sweeping.model import Report

_QUEST_TABLES = Path(__file__).with_name("demo.sql")
_BROKEN_QUEST = 90002


@with_settings("build")
def demo(settings: "Settings", json: Json = False) -> None:
    """Find the broken portal and quest of an offline realm. Needs no server and no game data."""
    import wowprobe
    from wowprobe.cli import results
    from wowprobe.cli.logs import hush
    from wowprobe.cli.running import run, show_event

    def narrate(text: str) -> None:
        if not json:
            output.line()
            output.line(text, color="cyan")

    def show(event: wowprobe.Event) -> None:
        if not (isinstance(event, wowprobe.Heard) or getattr(event, "chatty", False)):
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
            narrate("Now four bots try every portal, gate and quest. Two are broken on purpose.")
            portals, quests = await _sweep(realm)
        if json:
            for event, report in (("probed", portals), ("checked", quests)):
                for result in report.results:
                    output.json_line({"event": event, **result.to_json()})
        else:
            both, seconds = portals.results + quests.results, portals.seconds + quests.seconds
            results.show(replace(portals, results=both, seconds=seconds), explain=False)

    hush()  # each of those lines is an event too
    run(main())


async def _sweep(realm: "Sandbox") -> tuple["Report", "Report"]:
    from wowprobe.checks.inputs import Inputs
    from wowprobe.checks.run import Options, Run
    from wowprobe.client.temporary import Access, numbered
    from wowprobe.sandbox.world import Offer
    from wowprobe.serverdb.model import Origin

    access, accounts = (
        Access(realm.address, realm.password, realm.build.number),
        numbered("demo", 4),
    )
    inputs = replace(Inputs.from_sandbox(realm), sources=[str(_QUEST_TABLES)])
    portals = await Run("portals", inputs, Options()).start(access, accounts)

    offers = {**realm.world.offers, _BROKEN_QUEST: Offer("Mend the fence", xp=80, money=50)}
    realm.world = replace(realm.world, offers=offers, quests=realm.world.quests.union(offers))
    quests = await Run("quests", inputs, Options()).start(access, accounts)
    for result in quests.results:  # where wowprobe is installed is of no interest
        result.origin = result.origin and Origin(_QUEST_TABLES.name, result.origin.line)
    return portals, quests
