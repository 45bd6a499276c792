"""Who can enter an area, and the words that pick some of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from wowprobe.errors import InputError

Kind = Literal["bot", "player", "creature", "point"]


class Entity(Protocol):
    """One particular creature or player, such as an item of `bot.objects`."""

    @property
    def guid(self) -> int: ...


Who = str | int | Entity | Iterable[str | int | Entity]

_GROUPS: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("bot", "the bot", "self"), ("bot",)),
    **dict.fromkeys(("any player", "player", "players"), ("player",)),
    **dict.fromkeys(("any creature", "creature", "creatures"), ("creature",)),
    **dict.fromkeys(("anyone", "any"), ("bot", "player", "creature")),
}
_NAMED: dict[str, tuple[Kind, ...]] = {
    "": ("bot", "player", "creature"),
    "player": ("bot", "player"),
    "creature": ("creature",),
}


@dataclass(frozen=True, slots=True)
class Mover:
    kind: Kind
    name: str = ""
    guid: int = 0
    entry: int | None = None

    def __str__(self) -> str:
        return self.name or f"{self.kind} {self.entry or self.guid}"


class Movers:
    """`bot`, `any player` (but the bot), `any creature`, `anyone`, a name, or a creature's entry.

    `player:NAME` and `creature:NAME` say which is meant. A list picks all that its items pick.
    """

    def __init__(self, who: Who) -> None:
        self._words = list(who) if isinstance(who, Iterable) and not isinstance(who, str) else [who]
        self._kinds: set[Kind] = set()
        self._names: set[tuple[Kind, str]] = set()
        self._entries: set[int | None] = set()
        self._guids: set[int] = set()
        if not self._words:
            raise InputError("The list of movers is empty.")
        for word in self._words:
            if isinstance(word, str | int):
                self._add(" ".join(str(word).casefold().split()))
            elif hasattr(word, "guid"):
                self._guids.add(word.guid)
            else:
                raise InputError(
                    f"A mover is a name, an entry or an object in sight, not {word!r}."
                )

    def __str__(self) -> str:
        return " or ".join(map(str, self._words))

    def __contains__(self, mover: Mover) -> bool:
        return (
            mover.kind in self._kinds
            or mover.guid in self._guids
            or (mover.kind == "creature" and mover.entry in self._entries)
            or (mover.kind, mover.name.casefold()) in self._names
        )

    @property
    def kinds(self) -> set[Kind]:
        """The kinds of mover that it may pick."""
        kinds = self._kinds | {kind for kind, _ in self._names}
        kinds.update(_NAMED[""] if self._guids else _NAMED["creature"] if self._entries else ())
        return kinds

    def _add(self, word: str) -> None:
        prefix, colon, name = (part.strip() for part in word.partition(":"))
        if not colon or prefix not in _NAMED:
            prefix, name = "", word
        if not name:
            raise InputError("A mover needs a name, or a word such as 'bot' or 'any player'.")
        if group := _GROUPS.get(word.replace("_", " ").replace("-", " ")):
            self._kinds.update(group)
        elif name.isdecimal() and len(name) < 11:
            self._entries.add(int(name))
        else:
            self._names.update((kind, name) for kind in _NAMED[prefix])
