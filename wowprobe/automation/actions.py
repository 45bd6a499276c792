"""The one vocabulary of actions, for rules, the shell and the daemon.

An action is written as data, `{"walk": [1, 2, 3]}`, or as a line of words, `walk 1 2 3`.
"""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from wowprobe.automation import verbs
from wowprobe.automation.verbs import Action, FailedError, Logged
from wowprobe.config.toml import convert
from wowprobe.errors import InputError, suggestion

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

__all__ = ["ACTIONS", "Action", "FailedError", "Logged", "parse_action", "parse_line", "perform"]

ACTIONS: Mapping[str, type[Action]] = {
    kind.word: kind
    for kind in (
        *(verbs.Say, verbs.Yell, verbs.Whisper, verbs.Command, verbs.Walk, verbs.Travel),
        *(verbs.Fly, verbs.Ride, verbs.Select, verbs.Cast, verbs.Wait, verbs.Look, verbs.Where),
        *(verbs.Log, verbs.Fail),
    )
}


def parse_action(data: object) -> Action:
    """An action from TOML or JSON: a table that has the action's word as a key, or a line."""
    if isinstance(data, str):
        return parse_line(data)
    if not isinstance(data, Mapping) or not data:
        raise InputError('An action is a table, such as {say = "Hello"}, or a line of words.')
    keys = [key for key in data if str(key).lower() in ACTIONS]
    if len(keys) > 1:
        raise InputError(f"One action cannot both {keys[0]} and {keys[1]}. Make a list of two.")
    kind = _kind(str(keys[0] if keys else next(iter(data))))
    names = [field.name for field in fields(kind)]
    values = {str(key): value for key, value in data.items() if key != keys[0]}
    if extra := [key for key in values if key.lower() not in names[1:]]:
        others = f" It also takes: {', '.join(names[1:])}." if names[1:] else ""
        raise InputError(f"{kind.word} has no key {extra[0]!r}.{others}")
    main = data[keys[0]]
    if names and not (main is True and kind is verbs.Look):
        values[names[0]] = main
    return convert(values, kind, kind.word)


def parse_line(line: str) -> Action:
    """An action as it is typed. A line that starts with a dot is a GM command."""
    if line.strip().startswith("."):
        return verbs.Command(line.strip())
    word, rest = [*re.split(r"\s+", line.strip(), maxsplit=1), ""][:2]
    kind = _kind(word)
    try:
        if rest or kind in (verbs.Look, verbs.Where):
            return kind.from_words(rest)
    except ValueError:
        pass
    raise InputError(f"Write: {kind.usage}")


async def perform(bot: "Bot", action: Action | Mapping[str, Any] | str) -> dict[str, Any]:
    """Do it, and return what came of it, fit for JSON. `fail` raises FailedError."""
    return await (action if isinstance(action, Action) else parse_action(action)).perform(bot)


def _kind(word: str) -> type[Action]:
    if word.lower() not in ACTIONS:
        raise InputError(f"There is no action {word[:40]!r}. {suggestion(word[:40], ACTIONS)}")
    return ACTIONS[word.lower()]
