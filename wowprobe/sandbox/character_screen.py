"""The sandbox's answers at the character screen."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from wowprobe.position import Position
from wowprobe.protocol.messages import characters as results
from wowprobe.protocol.races import Class, Race, is_horde
from wowprobe.sandbox.accounts import Account, Character
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import groups
from wowprobe.sandbox.state import Realm, Session
from wowprobe.sandbox.world import ALLIANCE_START, HORDE_START

_MOST_CHARACTERS = 10
_TOGETHER = 32
"""Characters that start in one place. Later ones start far apart, so that thousands stay cheap."""
_PLOTS, _PLOT = 120, 200.0


def _list(connection: Session[Player], account: Account, request: Any) -> None:
    rows = [
        {
            **{
                key: getattr(c, key)
                for key in ("guid", "name", "race", "class_", "gender", "level")
            },
            **{key: getattr(c.position, key) for key in ("map", "x", "y", "z")},
        }
        for c in account.characters
    ]
    connection.send("SMSG_CHAR_ENUM", characters=rows)


def _create(connection: Session[Player], account: Account, request: Any) -> None:
    realm, name = connection.realm, request.name.capitalize()
    if request.race not in list(Race) or request.class_ not in list(Class):
        result = results.CREATE_FAILED
    elif len(name) < 2:
        result = results.NAME_TOO_SHORT
    elif len(name) > 12:
        result = results.NAME_TOO_LONG
    elif not name.isalpha():
        result = results.NAME_NOT_LETTERS
    elif name in realm.characters:
        result = results.NAME_TAKEN
    elif len(account.characters) >= _MOST_CHARACTERS:
        result = results.REALM_LIMIT
    else:
        guid = next(realm.ids)
        start = _start_for(realm, guid, horde=is_horde(request.race))
        character = Character(guid, name, request.race, request.class_, request.gender, start)
        account.characters.append(character)
        realm.characters[name] = character
        result = results.CREATED
    connection.send("SMSG_CHAR_CREATE", result=results.result_code(realm.build, result))


def _start_for(realm: Realm[Player], guid: int, *, horde: bool) -> Position:
    start = HORDE_START if horde else ALLIANCE_START
    if len(realm.characters) < _TOGETHER:
        return start
    x, y = ((index - _PLOTS / 2) * _PLOT for index in divmod(guid % _PLOTS**2, _PLOTS))
    return replace(start, x=x, y=y)


def _delete(connection: Session[Player], account: Account, request: Any) -> None:
    """A character that is still in the world is kept, with no answer."""
    realm = connection.realm
    for character in account.characters:
        if character.guid == request.guid and character.guid not in realm.players:
            groups.leave(realm, character)
            account.characters.remove(character)
            del realm.characters[character.name]
            deleted = results.result_code(realm.build, results.DELETED)
            connection.send("SMSG_CHAR_DELETE", result=deleted)
            return


def _enter(connection: Session[Player], account: Account, request: Any) -> None:
    character = next((c for c in account.characters if c.guid == request.guid), None)
    if character is None:
        connection.close()
        return
    players = connection.realm.players
    for other in account.characters:
        if other is not character and other.guid in players:
            players[other.guid].leave()
    if (left_behind := players.get(character.guid)) is not None:
        left_behind.take_over(connection)
    connection.player = left_behind or Player(connection, account, character)
    connection.realm.later(connection.player.log_in)
    if (group := character.group) is not None:
        connection.realm.later(lambda: groups.send_roster(connection.realm, group))


HANDLERS: dict[str, Callable[[Session[Player], Account, Any], None]] = {
    "CMSG_CHAR_ENUM": _list,
    "CMSG_CHAR_CREATE": _create,
    "CMSG_CHAR_DELETE": _delete,
    "CMSG_PLAYER_LOGIN": _enter,
}
