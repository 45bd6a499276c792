"""Checks of what a script passes to an action, before anything is sent."""

from collections.abc import Sequence

from wowprobe.errors import InputError, suggestion
from wowprobe.text import printable

_LONGEST_NAME = 100
_MOST_MONEY = 2**31 - 1


def check_count(count: int, most: int) -> None:
    if not (isinstance(count, int) and 1 <= count <= most):
        raise InputError(f"A count must be a whole number from 1 to {most:,}, not {count!r}.")


def check_money(copper: int, *, least: int = 0) -> None:
    if not (isinstance(copper, int) and least <= copper <= _MOST_MONEY):
        raise InputError(
            f"Give a whole number of copper from {least:,} to {_MOST_MONEY:,}, not {copper!r}."
        )


def check_timeout(timeout: float) -> None:
    if not timeout > 0:
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout}.")


def check_text(text: str, most: int, what: str) -> None:
    if (size := len(text.encode(errors="replace"))) > most:
        raise InputError(f"{what} holds at most {most} bytes, not {size:,}.")


def check_name(name: str) -> str:
    """The name of a player or a channel, without the spaces around it."""
    if not 0 < len(name.strip().encode()) <= _LONGEST_NAME or printable(name) != name:
        raise InputError(f"{name!r} is not a name.")
    return name.strip()


def index_of(word: str, words: Sequence[str], what: str) -> int:
    wanted = word.strip().lower().replace("_", " ")
    if wanted not in words:
        raise InputError(f"Unknown {what} {word!r}. {suggestion(word, words)}")
    return words.index(wanted)
