"""`wowprobe login`."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from wowprobe.cli.inputs import check_outputs
from wowprobe.cli.options import (
    LOGIN,
    TABLES,
    AllEvents,
    Class,
    Gender,
    Json,
    Race,
    Record,
    with_settings,
)
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot
    from wowprobe.config.settings import Settings

Step = str | tuple[float, ...]


class KeepsOrder(TyperCommand):
    """Notes the order of all options in `ctx.meta`: the values of each are collected apart."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, order = self.make_parser(ctx).parse_args(args=list(args))
        ctx.meta["order"] = [parameter.name for parameter in order]
        return super().parse_args(ctx, args)


@with_settings(*LOGIN, *TABLES)
def login(
    settings: "Settings",
    ctx: typer.Context,
    walk_to: Annotated[
        list[str] | None,
        typer.Option(metavar="X,Y[,Z]", help="Run there; without Z, over the terrain. Repeats."),
    ] = None,
    say: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Say it; with a leading dot, a GM command. Repeats."),
    ] = None,
    stay: Annotated[
        float, typer.Option(metavar="SECONDS", help="Stay online afterwards; inf for ever.")
    ] = 0,
    record: Record = None,
    zones: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Watch these zones, and run their rules.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="At the end, tell how far each rule came, and why.")
    ] = False,
    race: Race = None,
    class_: Class = None,
    gender: Gender = None,
    all_events: AllEvents = False,
    json: Json = False,
) -> None:
    """Log in, walk and talk in order, and print what happens."""
    import wowprobe
    from wowprobe.cli.rules import rule_book, stay_on
    from wowprobe.cli.running import event_printer, log_in, run

    if math.isnan(stay) or stay < 0:
        raise InputError(f"--stay takes a number of seconds, not {stay:g}.")
    given = {"walk_to": map(_point, walk_to or ()), "say": map(_line, say or ())}
    steps: list[Any] = [next(given[name]) for name in ctx.meta["order"] if name in given]
    if not settings.data and any(isinstance(step, tuple) and len(step) < 3 for step in steps):
        raise InputError("--walk-to X,Y follows the terrain, which needs --data. Or give X,Y,Z.")
    if explain and zones is None:
        raise InputError("--explain tells about rules, so it needs --zones FILE.")
    check_outputs(ctx, settings, [record], [zones])
    book = None if zones is None else rule_book(zones, settings)
    show = event_printer(json=json, everything=all_events)
    session = log_in(
        settings, race=race, class_=class_, gender=gender, record=record, on_event=show
    )

    async def main() -> None:
        async with (
            session as bot,
            wowprobe.run_rules(bot, book, explain=explain) if book else nullcontext() as rules,
        ):
            for step in steps:
                await _take(bot, step)
            await stay_on(bot, stay, rules)

    run(main())


async def _take(bot: "Bot", step: Step) -> None:
    from wowprobe.automation.verbs import Walk
    from wowprobe.client.world.social.speech import is_command

    if isinstance(step, tuple):
        await Walk(step).perform(bot)  # which takes turns with the walks of rules
    elif is_command(step):
        await bot.command(step)
    else:
        await bot.say(step)


def _point(text: str) -> Step:
    from wowprobe.automation.verbs import numbers_in
    from wowprobe.position import check_coordinates

    if len(point := numbers_in(text)) not in (2, 3):
        raise InputError(f"--walk-to takes the numbers X,Y,Z or X,Y, not {text!r}.")
    check_coordinates(*point)
    return point


def _line(text: str) -> Step:
    from wowprobe.client.world.social.speech import as_speech, check_line, is_command

    check_line(text)
    check_line(text if is_command(text) else as_speech(text))
    return text
