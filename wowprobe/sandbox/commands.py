"""The sandbox's GM commands, with vmangos's wording and its silences."""

import math
from collections.abc import Callable

from wowprobe.position import WORLD_EDGE, Position
from wowprobe.protocol.fields import PLAYER_GM
from wowprobe.sandbox import death, npc, quests
from wowprobe.sandbox.player import RUN_SPEED, Player
from wowprobe.sandbox.portals import travel
from wowprobe.sandbox.world import QUEST

_BACKPACK_SLOTS = 16
_SWITCH = {"on": True, "off": False}
_FASTEST = 4.0
"""What `.modify speed` allows a GM below security 4, as a multiple of running."""


def run(player: Player, line: str) -> None:
    if not player.in_world:
        return
    words = line.split()
    for length in (2, 1):
        if (found := _COMMANDS.get(" ".join(words[:length]).lower())) and len(words) >= length:
            security, command = found
            break
    else:
        player.tell("There is no such command")
        return
    if player.account.security < security:
        player.tell("This command is not available to you.")
        return
    try:
        command(player, *words[length:])
    except (TypeError, ValueError, KeyError):
        player.tell("Incorrect syntax.")
    player.realm.wake(player.connection)


def _go_xyz(player: Player, x: str, y: str, z: str, map: str | None = None) -> None:
    here = player.position
    to = Position(here.map if map is None else int(map), float(x), float(y), float(z), here.facing)
    if to.map in player.realm.world.maps and all(abs(value) < WORLD_EDGE for value in to.point):
        travel(player, to)
    else:
        player.tell(
            f"Target map or coordinates is invalid (X: {to.x:f} Y: {to.y:f} MapId: {to.map})"
        )


def _go_trigger(player: Player, trigger: str) -> None:
    if (volume := player.realm.world.volume(int(trigger))) is None:
        player.tell(f"Areatrigger ID {trigger} not found!")
    else:
        travel(player, volume.center)


def _trigger(player: Player, trigger: str) -> None:
    def described(link: str, label: str, at: Position) -> str:
        place = f"Map {at.map} X:{at.x:f} Y:{at.y:f} Z:{at.z:f}"
        return f"|cffffffff|H{link}:{id}|h[{label} {id}]|h|r {place}"

    id, tables = int(trigger), player.realm.world.tables
    if (volume := player.realm.world.volume(id)) is None:
        player.tell(f"Areatrigger ID {id} not found!")
        return
    distance = math.dist(volume.center.point[:2], player.position.point[:2])
    marks = " [Tavern]" * (id in tables.inns) + " [Quest]" * (id in tables.quests)
    player.tell(f"{described('areatrigger', 'Trigger', volume.center)} (Dist {distance:f}){marks}")
    if (row := tables.teleports.get(id)) is not None:
        player.tell(f" -> {described('areatrigger_target', 'Trigger target', row.target)}")
        player.tell(f"Required level {row.required_level}")


def _gps(player: Player) -> None:
    at = player.position
    name = player.realm.world.maps[at.map].name
    player.tell(f"Map: {at.map} ({name}) Zone: 0 (<unknown>) Area: 0 (<unknown>)")
    player.tell(f"X: {at.x:f} Y: {at.y:f} Z: {at.z:f} Orientation: {at.facing:f}")


def _gm(player: Player, switch: str | None = None) -> None:
    if switch is not None:
        player.set_flag(PLAYER_GM, _SWITCH[switch.lower()])
    text = f"GM mode is {'ON' if player.is_gm else 'OFF'}"
    if switch is not None:
        player.tell(text)
    player.send("SMSG_NOTIFICATION", text=text)


def _level_up(player: Player, levels: str = "1") -> None:
    player.character.level = min(max(player.character.level + int(levels), 1), 255)


def _selected(player: Player) -> Player:
    """Whom a command is about: the selected player, or else the one who gave it."""
    target = player.realm.players.get(player.selection, player)
    player.realm.wake(target.connection)
    return target


def _link(player: Player) -> str:
    return f"|cffffffff|Hplayer:{player.character.name}|h[{player.character.name}]|h|r"


def _die(player: Player) -> None:
    if player.selection != npc.GUID:
        _selected(player).character.is_dead = True


def _revive(player: Player) -> None:
    death.revive(target := _selected(player))
    player.tell(f"{_link(target)} revived (online)")


def _add_quest(player: Player, quest: str) -> None:
    if quests.exists(player, int(quest)):
        quests.add(target := _selected(player), int(quest))
        player.tell(f"Quest {quest} added for {target.character.name}.")
    else:
        player.tell(f"Quest {quest} not found.")


def _remove_quest(player: Player, quest: str) -> None:
    if quests.exists(player, int(quest)):
        quests.remove(target := _selected(player), int(quest))
        target.character.rewarded &= int(quest) != QUEST
        player.tell("Quest removed.")
    else:
        player.tell(f"Quest {quest} not found.")


def _add_item(player: Player, item: str, amount: str = "1") -> None:
    """The sandbox has no item table, so any entry will do."""
    target, entry, count = _selected(player), int(item), int(amount)
    items = target.character.items
    had = items.get(entry, 0)
    if not 0 < entry < 2**24:
        player.tell(f"Invalid item id: {entry}")
    elif had + count < 0:
        player.tell(
            f"Le joueur a l'objet {entry}x{had}. Ne peut en retirer {-count}. Banque inclue."
        )
    elif not count or had + count >= 2**31 or (not had and len(items) == _BACKPACK_SLOTS):
        player.tell(f"Cannot create item '{entry}' (amount: {count})")
    else:
        items[entry] = had + count
        if not items[entry]:
            del items[entry]
        if count > 0:
            target.send("SMSG_ITEM_PUSH_RESULT", guid=target.guid, entry=entry, count=count)
        else:
            player.tell(f"Removed itemID = {entry}, amount = {-count} from {_link(target)}")


def _unbind(player: Player, which: str) -> None:
    binds = player.character.instances
    maps = [m for m in binds if m != player.position.map and (which == "all" or m == int(which))]
    for map in maps:
        del binds[map]
    player.tell(f"instances unbound: {len(maps)}")


def _cheat(name: str) -> Callable[[Player, str], None]:
    def switch(player: Player, switch: str) -> None:
        (player.cheats.add if _SWITCH[switch.lower()] else player.cheats.discard)(name)
        player.tell(f"You set {name} to {switch} for {player.character.name}.")

    return switch


def _speed(player: Player, rate: str) -> None:
    allowed = min(float(rate), _FASTEST) if player.account.security < 4 else float(rate)
    if not 0.1 <= allowed <= 100:
        raise ValueError(rate)
    player.speed = RUN_SPEED * allowed
    player.tell(f"You set the speed to {player.speed / RUN_SPEED:.2f} from normal.")
    player.order("SMSG_FORCE_RUN_SPEED_CHANGE", speed=player.speed)


def _account(player: Player) -> None:
    player.tell(f"Your account level is: {player.account.security}")


_COMMANDS: dict[str, tuple[int, Callable[..., None]]] = {
    "account": (0, _account),
    "additem": (3, _add_item),
    "cheat god": (3, _cheat("god")),
    "cheat ignoretriggers": (3, _cheat("ignoretriggers")),
    "cheat triggerpass": (3, _cheat("triggerpass")),
    "die": (3, _die),
    "gm": (2, _gm),
    "go trigger": (2, _go_trigger),
    "go xyz": (2, _go_xyz),
    "gps": (1, _gps),
    "instance unbind": (3, _unbind),
    "levelup": (3, _level_up),
    "modify speed": (2, _speed),
    "quest add": (4, _add_quest),
    "quest remove": (3, _remove_quest),
    "revive": (3, _revive),
    "trigger": (2, _trigger),
}
"""The least security level for each, and what it does."""
