"""What each line of the shell does."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from wowprobe.automation.actions import ACTIONS, parse_line
from wowprobe.automation.editor import SETTINGS, SIZES, Editor
from wowprobe.automation.runner import RuleRunner
from wowprobe.automation.verbs import Look, Where, guid_named, numbers_in
from wowprobe.cli import output
from wowprobe.cli.running import show_event
from wowprobe.client.bot import Bot
from wowprobe.config.zones import zone_table
from wowprobe.errors import ActionError, InputError, suggestion
from wowprobe.position import Position
from wowprobe.triggers.zones import Zone

OWN = {
    "explain": "Tell how far each rule has come, and why.",
    "stop": "Stop what is running, and drop the lines that wait. Ctrl-C does the same.",
    "help": "Show this.",
    "quit": "Log out. Ctrl-D does the same.",
}
ZONE = {
    "new": (
        "SHAPE NAME [SIZES]",
        "Start a polygon, a box LENGTH WIDTH, a circle or sphere RADIUS.",
    ),
    "add": ("[X Y]", "Add a point to the polygon."),
    "undo": ("", "Take back the last change to the draft."),
    "finish": ("", "Make the draft a zone."),
    "cancel": ("", "Drop the draft."),
    "repeat": ("NAME", "Start a zone like the last one, here."),
    "edit": ("NAME", "Make a zone the draft."),
    "set": ("KEY [NUMBERS]", f"Set or clear {', '.join(SETTINGS)}."),
    "move": ("", "Bring the draft's centre here."),
    "turn": ("DEGREES", "Turn the draft, counter-clockwise."),
    "resize": ("FACTOR", "Grow or shrink the draft."),
    "feet": ("[PLAYER]", "Say whose feet are `here`. Without a name, the bot's."),
    "list": ("", "List the zones."),
    "show": ("NAME", "Show a zone's keys."),
    "delete": ("NAME", "Delete a zone."),
    "save": ("[FILE]", "Write the changes into the file."),
}


class Lines:
    def __init__(self, bot: Bot, rules: RuleRunner, path: Path | None) -> None:
        self.bot, self._rules = bot, rules
        self.editor = Editor(rules.zones, path)
        self._feet_of: str | None = None

    async def run(self, line: str) -> None:
        word = line.split()[0].lower()
        if word == "zone":
            await self._zone(_words(line)[1:] or ["list"])
        elif word == "help":
            _help()
        elif word == "explain":
            reports = self._rules.explain()
            for report in reports:
                show_event(report.to_json(), json=False)
            if not reports:
                output.line("There are no rules.")
        elif word in ACTIONS or word.startswith("."):
            await self._act(line)
        elif word != "stop":
            hint = suggestion(word[:40], [*ACTIONS, "zone", *OWN])
            raise InputError(f"There is no command {word[:40]!r}. {hint}")

    def completions(self, words: list[str]) -> Iterable[str]:
        """What may follow these words."""
        match [word.lower() for word in words]:
            case []:
                return [*ACTIONS, "zone", *OWN]
            case ["zone"]:
                return ZONE
            case ["zone", "new"]:
                return SIZES
            case ["zone", "set"]:
                return SETTINGS
            case ["zone", "edit" | "show" | "delete"]:
                return [f'"{name}"' if " " in name else name for name in self.editor.zones]
            case ["zone", "feet"] | ["whisper"]:
                return self._names("player")
            case ["walk" | "select"] | ["cast", *_, "on"]:
                return self._names(None)
        return ()

    def _names(self, kind: str | None) -> Iterable[str]:
        return dict.fromkeys(obj.name for obj in self.bot.objects.nearby(kind) if obj.name)

    async def _act(self, line: str) -> None:
        """Most results come as events, which are printed anyway."""
        result = await (action := parse_line(line)).perform(self.bot)
        if isinstance(action, Where):
            at = self.bot.position
            inside = ", ".join(
                zone.name for zone in self.editor.zones.containing(at.map, *at.point)
            )
            output.line(f"{at}, in {inside}" if inside else str(at))
        elif isinstance(action, Look) and result["objects"]:
            keys = ("distance", "kind", "name", "entry", "x", "y", "z")
            rows = ([_cell(obj[key]) for key in keys] for obj in result["objects"])
            output.table(("yards", *keys[1:]), rows)
        elif isinstance(action, Look):
            output.line("Nothing is in sight.")

    async def _zone(self, words: list[str]) -> None:
        editor, verb = self.editor, words[0].lower()
        if verb not in ZONE:
            raise InputError(f"There is no command `zone {verb}`. {suggestion(verb, ZONE)}")
        match [verb, *words[1:]]:
            case ["new", shape, name, *sizes]:
                editor.create(shape.lower(), name, _numbers(sizes), await self._feet())
            case ["add"]:
                editor.add_point(await self._feet())
            case ["add", *place] if len(point := _numbers(place)) in (2, 3):
                editor.add_point(replace(await self._feet(), x=point[0], y=point[1]))
            case ["undo"]:
                editor.undo()
            case ["repeat", name]:
                editor.repeat(name, await self._feet())
            case ["edit", name]:
                editor.edit(name, await self._feet())
            case ["set", key, *values]:
                editor.set(key.lower().replace("-", "_"), _numbers(values))
            case ["move"]:
                feet = await self._feet()
                editor.reshape(lambda zone: _bring(zone, feet))
            case ["turn", degrees] if len(by := _numbers([degrees])) == 1:
                editor.reshape(lambda zone: zone.turn(by[0]))
            case ["resize", factor] if len(by := _numbers([factor])) == 1:
                editor.reshape(lambda zone: zone.resize(by[0]))
            case _:
                await self._manage(verb, words[1:])
                return
        output.line(f"Draft: {_described(editor.draft or {})}")

    async def _manage(self, verb: str, words: list[str]) -> None:
        editor = self.editor
        match [verb, *words]:
            case ["finish"]:
                output.line(f"Finished {editor.finish().name}. `zone save` writes it.")
            case ["cancel"]:
                editor.cancel()
                output.line("The draft is dropped.")
            case ["feet", *name]:
                who = " ".join(name) or None
                at = await self._place_of(who)
                self._feet_of = who
                output.line(f"Drawing at the feet of {who or self.bot.me.name}, now {at}.")
            case ["list"]:
                tables = [zone_table(zone) for zone in editor.zones.values()]
                rows = [(t["name"], t["shape"], t.get("map"), t.get("follow")) for t in tables]
                output.table(("name", "shape", "map", "follows"), rows)
            case ["show", name]:
                output.line(_described(zone_table(editor.zone(name))))
            case ["delete", name]:
                editor.zone(name).destroy()
                output.line(f"Deleted {name}.")
            case ["save", *file]:
                path = Path(" ".join(file)).expanduser() if file else None
                output.line(f"Saved {editor.save(path)}.")
                if editor.draft:
                    output.line("The draft is not in it: `zone finish` comes first.")
            case _:
                raise InputError(f"Write: zone {verb} {ZONE[verb][0]}".rstrip())

    async def _feet(self) -> Position:
        return await self._place_of(self._feet_of)

    async def _place_of(self, name: str | None) -> Position:
        obj = name and self.bot.objects.get(await guid_named(self.bot, name))
        if not obj:
            return self.bot.position
        if (position := obj.position) is None:
            raise ActionError(f"{name} has no place in the world.")
        return position


def _bring(zone: Zone, feet: Position) -> None:
    """A polygon's centre has no height of its own, so its floor and roof stay."""
    zone.map = feet.map
    x, y, z = (round(value, 2) for value in feet.point)
    zone.move_to(x, y, None if hasattr(zone, "points") else z)


def _help() -> None:
    rows = [(kind.usage, kind.__doc__) for kind in ACTIONS.values()]
    rows += [(f"zone {verb} {usage}", text) for verb, (usage, text) in ZONE.items()]
    output.table(("command", "what it does"), [*rows, *OWN.items()])


def _words(line: str) -> list[str]:
    """Double quotes join words. A backslash or an apostrophe is only itself."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.quotes, words.escape, words.commenters = True, '"', "", ""
    try:
        return list(words)
    except ValueError:
        raise InputError("A quote is not closed.") from None


def _numbers(words: list[str]) -> list[float]:
    text = " ".join(words)
    if not (numbers := numbers_in(text)) and words:
        hint = "Put a name that has spaces in double quotes."
        raise InputError(f"Expected numbers, not {text!r}. {hint}")
    return list(numbers)


def _cell(value: Any) -> Any:
    return f"{value:.1f}" if isinstance(value, float) else value or None


def _described(table: dict[str, Any]) -> str:
    rest = (f"{key}={value}" for key, value in table.items() if key not in ("name", "shape"))
    return f"{table['shape']} {table['name']} {' '.join(rest)}"
