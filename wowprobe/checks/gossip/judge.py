"""What a gossip window showed, against its menu's rows."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterator

from wowprobe.checks.npcs import RELOAD, Fault
from wowprobe.client.world.npcs.menus import Menu, Option
from wowprobe.serverdb.gossip import Talker
from wowprobe.serverdb.menus import TALK, TRAINER, VENDOR, GossipMenu, GossipOption, Text
from wowprobe.serverdb.model import Origin

STOCK_TEXT = 0xFFFFFF
"""The id of "Greetings $N", which a server sends for want of another."""
ALWAYS_SHOWN = frozenset({TALK, 4, 8, 9, 10, 11, 13})
"""Talk, flights, the inn, the bank, guilds, tabards and auctions. Others depend on who asks."""
_NEVER_SHOWN = (2, 15)
"""Quests and repairs have rows, but no line in the window."""
WINDOWS = {VENDOR: "vendor", TRAINER: "trainer"}


def shown_text(menu: GossipMenu, window: Menu) -> Text | None:
    return next((text for text in menu.texts if text.id == window.text_id), None)


def text_faults(menu: GossipMenu, window: Menu, named_by: Origin) -> Iterator[Fault]:
    """Which of several texts the conditions pick is not judged."""
    for text in menu.texts:
        if text.wordings is None and text.id != STOCK_TEXT:
            said = f"Menu {menu.id} has text {text.id} ({text.origin}), which is not in `npc_text`."
            yield Fault("no-such-text", f"{said} Add it, or delete that row.", text.origin)
    shown, usual = shown_text(menu, window), [t for t in menu.texts if not t.is_conditional]
    if shown and shown.wordings is not None and window.text not in shown.wordings:
        said = f"Text {shown.id} of menu {menu.id} reads {quoted(window.text)}"
        if shown.lost:
            why = f"as `npc_text` names row {shown.lost[0]} of `broadcast_text`, which is absent."
            yield Fault("no-such-text", f"{said}, {why}", shown.origin)
        elif shown.wordings:
            why = f"but the tables have {quoted(shown.wordings[0])}. {RELOAD}"
            yield Fault("wrong-wording", f"{said}, {why}", shown.origin)
    if shown:
        return
    if window.text_id != STOCK_TEXT or any(text.wordings is not None for text in usual):
        origin = (usual or menu.texts)[0].origin if menu.texts else named_by
        ids = " or ".join(f"text {text.id}" for text in menu.texts) or "no text"
        said = f"It shows text {window.text_id}, {quoted(window.text)}, but menu {menu.id} has"
        yield Fault("wrong-text", f"{said} {ids} ({origin}). {RELOAD}", origin)
    elif menu.id and not menu.texts and all(option.type != TALK for option in menu.options):
        said = f"Menu {menu.id}, of {named_by}, is not in `gossip_menu`, so the stock text shows."
        yield Fault("no-such-menu", f"{said} Add the menu, or name another.", named_by)


def rows_of(option: Option, menu: GossipMenu) -> list[GossipOption]:
    """Those that it may stand for."""
    return [row for row in menu.options if row.type not in _NEVER_SHOWN and row.reads(option.text)]


def missing(
    menu: GossipMenu, window: Menu, flags: int, types: Collection[int]
) -> list[GossipOption]:
    """Of these types, those that any player should see and the window lacks."""
    left, found = Counter(option.text for option in window.options), []
    for row in menu.options:
        if row.type in types and row.flags & flags and not row.is_conditional:
            if wording := next((each for each in row.wordings if left[each] > 0), None):
                left[wording] -= 1
            elif any(row.wordings):
                found.append(row)
    return found


def option_faults(
    menu: GossipMenu, window: Menu, flags: int, types: Collection[int] = ALWAYS_SHOWN
) -> Iterator[Fault]:
    for row in missing(menu, window, flags, types):
        why = RELOAD
        if menu.id and all(text.wordings is None for text in menu.texts):
            why = "Some cores drop the options of a menu that has no text in `gossip_menu`."
        elif row.has_effects:
            why += " A server also drops an option whose script is not there."
        text = f"Menu {menu.id} lacks the option {row}, of {row.origin}. {why}"
        yield Fault("option-missing", text, row.origin)
    for option in window.options:
        if not rows_of(option, menu):
            text = f"Menu {menu.id} has the option {quoted(option.text)}, which no row gives it."
            yield Fault("extra-option", f"{text} {RELOAD}")


def is_harmless(row: GossipOption, talker: Talker) -> bool:
    """Whether a click does nothing but open a window that we can read."""
    if row.has_effects or talker.has_code:
        return False
    return row.type in WINDOWS or bool(row.menu and not talker.menu(row.menu).has_script)


def quoted(text: str) -> str:
    return f'"{textwrap.shorten(text, 60, placeholder="...")}"'
