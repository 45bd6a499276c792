"""The character screen: listing, creating and deleting an account's characters."""

import hashlib
import random
from dataclasses import dataclass
from typing import Any

from wowprobe.client.requests import Requests, Tests, always
from wowprobe.client.session import Session
from wowprobe.client.throttle import Throttle
from wowprobe.errors import (
    ActionError,
    DeadlineError,
    IgnoredError,
    InputError,
    LoginRefusedError,
    RefusedError,
    suggestion,
)
from wowprobe.log import log
from wowprobe.position import Position
from wowprobe.protocol import races
from wowprobe.protocol.builds import Build
from wowprobe.protocol.messages import characters as results
from wowprobe.protocol.races import Class, Gender, Race

_LIST, _LISTED = "CMSG_CHAR_ENUM", "SMSG_CHAR_ENUM"
_NAME_DRAWS = 5
_LIST_AGAIN = 0.25
"""Seconds. vmangos kicks a player who asks for the list three times in one tick."""


@dataclass(frozen=True)
class Character:
    guid: int
    name: str
    race: str
    class_: str
    gender: str
    level: int
    position: Position


def looks(build: Build, race: str | None, class_: str | None, gender: str | None) -> dict[str, int]:
    """The wire's numbers for these words. Left out, they make a male human warrior."""
    chosen_race = Race.named(race or "human")
    # The one race that cannot be a warrior.
    chosen_class = Class.named(
        class_ or ("paladin" if chosen_race is Race.BLOOD_ELF else "warrior")
    )
    races.check_playable(build, chosen_race, chosen_class)
    return {"race": chosen_race, "class_": chosen_class, "gender": Gender.named(gender or "male")}


class CharacterScreen:
    """An account on one realm, with no character in the world."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._requests = Requests(session)
        self._throttles: dict[str, Throttle] = {}

    async def list(self) -> list[Character]:
        reply = await self._ask(_LIST, {}, {_LISTED: always})
        return [_character(row) for row in reply.characters]

    async def create(
        self,
        name: str | None = None,
        *,
        race: str | None = None,
        class_: str | None = None,
        gender: str | None = None,
    ) -> Character:
        """Make a character; with no name, under a made-up one."""
        fields = looks(self._session.build, race, class_, gender)
        for _ in range(1 if name else _NAME_DRAWS):
            tried = name or _made_up_name()
            answers = {"SMSG_CHAR_CREATE": always}
            code = (await self._ask("CMSG_CHAR_CREATE", {"name": tried, **fields}, answers)).result
            meant = self._session.core.replies.create_codes.get(code, code)
            result = results.result_text(self._session.build, meant)
            if result == results.CREATED:
                log.info("Created a character", name=tried)
                made = await self._settled(tried, exists=True)
                assert made is not None
                return made
            if not result.startswith("the name"):
                break
        raise RefusedError(
            f"Cannot create the character {tried!r}: {result}.", reason=result, code=code
        )

    async def delete(self, name: str | Character) -> None:
        """Delete a character, given as one of `list` or by its name."""
        character = name if isinstance(name, Character) else await self.find(name)
        doing, codes = f"delete the character {character.name!r}", []
        # The list comes after the answer, if there is one.
        answers = {"SMSG_CHAR_DELETE": lambda answer: codes.append(answer.result), _LISTED: always}
        listed = await self._ask("CMSG_CHAR_DELETE", {"guid": character.guid}, answers, _LIST)
        is_listed = any(row.guid == character.guid for row in listed.characters)
        if not codes:
            why = "it is still in the world" if is_listed else "the account has no such character"
            raise IgnoredError(f"Cannot {doing}: {why}.")
        if (result := results.result_text(self._session.build, codes[0])) != results.DELETED:
            raise RefusedError(f"Cannot {doing}: {result}.", reason=result, code=codes[0])
        if is_listed:
            await self._settled(character.name, exists=False)

    async def find(self, name: str) -> Character:
        """The character with this name, in any letter case."""
        characters = await self.list()
        return _named(characters, name) or _no_such(characters, name)

    async def _settled(self, name: str, *, exists: bool) -> Character | None:
        """vmangos confirms a change before its database has it, so its list can lag behind."""
        session = self._session
        deadline = session.now() + session.timeout
        while ((found := _named(await self.list(), name)) is not None) != exists:
            if session.now() > deadline:
                raise DeadlineError(
                    f"Waited {session.timeout:g} s for the server's list of characters to"
                    f" {'gain' if exists else 'lose'} {name!r}. Check its database."
                )
            await session.sleep(_LIST_AGAIN)
        return found

    async def _ask(
        self, request: str, fields: dict[str, Any], answers: Tests, marker: str | None = None
    ) -> Any:
        session = self._session
        for name in filter(None, (request, marker)):
            most = session.core.limits.character_screen
            if delay := self._throttles.setdefault(name, Throttle(most)).delay(session.now()):
                await session.sleep(delay)
        return (await self._requests.ask(request, request, fields, answers, marker=marker)).fields


async def choose_character(
    screen: CharacterScreen,
    account: str,
    name: str | None,
    race: str | None,
    class_: str | None,
    gender: str | None,
) -> Character:
    """The one that is named or described, made if need be. A name alone may be a typing error."""
    leftover = temporary_name(account)
    characters = [c for c in await screen.list() if c.name != leftover or _named([c], name or "")]
    wanted = {
        attribute: str(kind.named(word))
        for attribute, kind, word in (
            ("race", Race, race),
            ("class_", Class, class_),
            ("gender", Gender, gender),
        )
        if word
    }
    if name:
        if found := _named(characters, name):
            return found
        if characters and not wanted:
            return _no_such(characters, name)
    else:
        fitting = [c for c in characters if all(getattr(c, k) == v for k, v in wanted.items())]
        if len(fitting) == 1 or (fitting and wanted):
            return fitting[0]
        if fitting:
            names = ", ".join(character.name for character in fitting)
            raise InputError(
                f"The account {account} has several characters: {names}. Give --character, or"
                " --race to take the first of that race."
            )
    try:
        return await screen.create(name, race=race, class_=class_, gender=gender)
    except ActionError as error:
        raise LoginRefusedError(str(error)) from None


def temporary_name(account: str) -> str:
    """Of the character that probes and fixtures use.

    It is the same for each run, so that one which was cut short leaves nothing behind for long.
    With vowels it could spell a word that the server bans, and that account could never probe.
    """
    digest = hashlib.sha256(account.upper().encode(errors="replace")).digest()
    alphabets = ("bdfghklmnp", "jqrvwxz")
    return "Probe" + "".join(
        alphabets[i % 2][byte % len(alphabets[i % 2])] for i, byte in enumerate(digest[:7])
    )


def _named(characters: list[Character], name: str) -> Character | None:
    return next((c for c in characters if c.name.casefold() == name.strip().casefold()), None)


def _no_such(characters: list[Character], name: str) -> Character:
    hint = suggestion(name, (c.name for c in characters)) if characters else "It has none."
    raise InputError(f"The account has no character {name!r}. {hint}")


def _character(row: Any) -> Character:
    return Character(
        row.guid,
        row.name,
        Race.describe(row.race),
        Class.describe(row.class_),
        Gender.describe(row.gender),
        row.level,
        Position(row.map, row.x, row.y, row.z),
    )


def _made_up_name() -> str:
    syllables = (random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(5))
    return "".join(syllables).capitalize()
