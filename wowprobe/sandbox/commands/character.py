"""Commands that change a character. Any entry will do for an item or a spell."""

from collections.abc import Callable

from wowprobe.sandbox.accounts import MOST_MONEY
from wowprobe.sandbox.commands.common import CommandError, link, reply, selected, wording
from wowprobe.sandbox.player import RUN_SPEED, Player
from wowprobe.sandbox.rules import death

_ENTRIES = range(1, 2**24)
_MOST_AURAS = 48
_FASTEST = 4.0
"""What `.modify speed` allows below the highest level, as a multiple of running."""


def _level_up(player: Player, levels: str = "1") -> None:
    player.character.level = min(max(player.character.level + int(levels), 1), 255)


def _die(player: Player) -> None:
    if not player.selection and player.realm.behaviour.commands.die_needs_selection:
        raise CommandError("You should select a character or a creature.")
    if player.selection not in player.realm.world.npcs:
        selected(player).character.is_dead = True


def _revive(player: Player) -> None:
    death.revive(target := selected(player))
    reply(player, wording(player).revived, link=link(target))


def _add_item(player: Player, item: str, amount: str = "1") -> None:
    target, entry, count = selected(player), int(item), int(amount)
    who, too_few = target.character, wording(player).too_few_items
    had = who.items.get(entry, 0)
    if entry not in _ENTRIES:
        player.tell(f"Invalid item id: {entry}")
    elif had + count < 0 and too_few:
        reply(player, too_few, item=entry, had=had, count=-count)
    elif count < 0:
        who.add_items(entry, count)
        player.tell(f"Removed itemID = {entry}, amount = {-count} from {link(target)}")
    elif count and who.has_room(entry, count):
        who.add_items(entry, count)
        target.send("SMSG_ITEM_PUSH_RESULT", guid=target.guid, entry=entry, count=count)
    else:
        player.tell(f"Cannot create item '{entry}' (amount: {count})")


def _aura(player: Player, spell: str) -> None:
    auras = selected(player).character.auras
    if int(spell) not in _ENTRIES:
        raise ValueError(spell)
    if int(spell) not in auras and len(auras) < _MOST_AURAS:
        auras.append(int(spell))


def _remove_aura(player: Player, spell: str) -> None:
    who = selected(player).character
    who.auras = [] if spell == "all" else [aura for aura in who.auras if aura != int(spell)]


def _money(player: Player, amount: str) -> None:
    target, copper = selected(player), int(amount)
    who = target.character
    who.money = min(max(who.money + copper, 0), MOST_MONEY)
    if copper >= 0:
        player.tell(f"You give {copper} copper to {link(target)}.")
    elif who.money:
        player.tell(f"You take {-copper} copper from {link(target)}.")
    else:
        player.tell(f"You take all copper of {link(target)}.")


def _set_rank_points(player: Player, points: str) -> None:
    who = selected(player).character
    who.rank_points = float(points)
    player.tell(f"You have changed rank points of {who.name} to {who.rank_points:g}.")


def _add_rank_points(player: Player, points: str) -> None:
    selected(player).character.rank_points += float(points)


def _speed(player: Player, rate: str) -> None:
    is_limited = player.account.security < player.realm.behaviour.commands.gm_level
    allowed = min(float(rate), _FASTEST) if is_limited else float(rate)
    if not 0.1 <= allowed <= 100:
        raise ValueError(rate)
    player.speed = RUN_SPEED * allowed
    player.tell(f"You set the speed to {allowed:.2f} from normal.")
    player.order("SMSG_FORCE_RUN_SPEED_CHANGE", speed=player.speed)


COMMANDS: dict[str, Callable[..., None]] = {
    "additem": _add_item,
    "aura": _aura,
    "die": _die,
    "honor add": _add_rank_points,
    "honor setrp": _set_rank_points,
    "levelup": _level_up,
    "modify money": _money,
    "modify speed": _speed,
    "revive": _revive,
    "unaura": _remove_aura,
}
