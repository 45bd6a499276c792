"""`wowprobe shell`."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output, streams
from wowprobe.cli.inputs import check_outputs
from wowprobe.cli.options import (
    LOGIN,
    TABLES,
    AllEvents,
    Class,
    Gender,
    Race,
    Record,
    with_settings,
)
from wowprobe.errors import InputError, WowprobeError

if TYPE_CHECKING:
    from wowprobe.cli.shell_lines import Lines
    from wowprobe.config.settings import Settings

_LONGEST_SCRIPT = 2**20


@with_settings(*LOGIN, *TABLES)
def shell(
    settings: "Settings",
    ctx: typer.Context,
    zones: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run and edit this file. It may be new.")
    ] = None,
    record: Record = None,
    race: Race = None,
    class_: Class = None,
    gender: Gender = None,
    all_events: AllEvents = False,
) -> None:
    """Steer a bot from a prompt, and draw zones. Piped lines run until the first that fails."""
    import wowprobe
    from wowprobe.cli.rules import rule_book
    from wowprobe.cli.running import event_printer, log_in, run
    from wowprobe.cli.shell_lines import Lines

    check_outputs(ctx, settings, [record], [zones])
    book = rule_book(zones, settings) if zones and zones.exists() else wowprobe.RuleBook()
    script = None if streams.is_terminal(sys.stdin) else _script()

    show = event_printer(json=False, everything=all_events)

    def on_event(event: wowprobe.Event) -> None:
        if not isinstance(event, wowprobe.RuleExplained):  # here they are asked for
            show(event)

    session = log_in(
        settings, race=race, class_=class_, gender=gender, record=record, on_event=on_event
    )

    async def main() -> None:
        async with (
            session as bot,
            wowprobe.run_rules(bot, book, check=script is not None, explain=True) as rules,
        ):
            bot.objects.keep_names()
            lines = Lines(bot, rules, zones)
            await (_converse(lines) if script is None else _follow(lines, script))

    run(main())


def _script() -> list[str]:
    try:
        text = sys.stdin.read(_LONGEST_SCRIPT + 1)
    except UnicodeDecodeError:
        raise InputError("The piped lines are not UTF-8.") from None
    if len(text) > _LONGEST_SCRIPT:
        raise InputError(f"The piped lines are over the limit of {_LONGEST_SCRIPT:,} characters.")
    return [line.strip() for line in text.removeprefix("\ufeff").splitlines()]


async def _follow(lines: "Lines", script: list[str]) -> None:
    for number, line in enumerate(script, 1):
        if line.lower() in ("quit", "exit"):
            break
        try:
            if line and not line.startswith("#"):
                await lines.run(line)
        except WowprobeError as error:
            error.args = (f"Line {number}: {error}",)
            raise
    _mention_unsaved(lines)


async def _converse(lines: "Lines") -> None:
    """If the server goes away, the prompt stays for as long as there is something to save."""
    import asyncio

    from wowprobe.cli.shell_prompt import Prompt

    talk = asyncio.create_task(Prompt(lines).converse())
    online = asyncio.create_task(lines.bot.stay(math.inf))
    try:
        await asyncio.wait([talk, online], return_when=asyncio.FIRST_COMPLETED)
        if online.done() and (lines.editor.unsaved or lines.editor.draft):
            output.line("The bot is offline. You can still finish and save zones, and then quit.")
            await asyncio.wait([talk])
        for task in (online, talk):
            if task.done():
                task.result()
    finally:
        talk.cancel()
        online.cancel()
        await asyncio.gather(talk, online, return_exceptions=True)


def _mention_unsaved(lines: "Lines") -> None:
    if lines.editor.unsaved or lines.editor.draft:
        output.line("Some zones were not saved: end with `zone finish` and `zone save`.", err=True)
