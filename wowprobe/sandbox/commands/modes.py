"""Commands that switch a mode of the GM's own."""

from collections.abc import Callable

from wowprobe.protocol.fields import PLAYER_GM
from wowprobe.sandbox.commands.common import is_on, reply, wording
from wowprobe.sandbox.player import Player


def _state(on: bool) -> str:
    return "ON" if on else "OFF"


def _set_cheat(player: Player, name: str, on: bool) -> None:
    (player.cheats.add if on else player.cheats.discard)(name)


def _gm(player: Player, switch: str | None = None) -> None:
    if switch is not None:
        player.set_flag(PLAYER_GM, is_on(player, switch))
        reply(player, wording(player).gm_mode, state=_state(player.is_gm))
    player.send("SMSG_NOTIFICATION", text=f"GM mode is {_state(player.is_gm)}")


def _god(player: Player, switch: str) -> None:
    on, texts = is_on(player, switch), wording(player)
    _set_cheat(player, "god", on)
    reply(player, texts.god if on else texts.mortal, name=player.character.name)


def _cheat(name: str) -> Callable[[Player, str], None]:
    def switch(player: Player, switch: str) -> None:
        _set_cheat(player, name, is_on(player, switch))
        player.tell(f"You set {name} to {switch} for {player.character.name}.")

    return switch


def _debug_triggers(player: Player) -> None:
    on = "debug areatriggers" not in player.cheats
    _set_cheat(player, "debug areatriggers", on)
    player.tell(f"Areatrigger debugging turned {_state(on).lower()}.")


def _whispers(player: Player, switch: str | None = None) -> None:
    if switch is not None:
        player.character.accepts_whispers = is_on(player, switch)
    player.tell(f"Accepting Whisper: {_state(player.character.accepts_whispers)}")


COMMANDS: dict[str, Callable[..., None]] = {
    "cheat god": _god,
    "cheat ignoretriggers": _cheat("ignoretriggers"),
    "cheat triggerpass": _cheat("triggerpass"),
    "cheat taxi": _cheat("taxi"),
    "debug areatriggers": _debug_triggers,
    "gm": _gm,
    "gm unkillable": _god,
    "taxicheat": _cheat("taxi"),
    "whispers": _whispers,
}
