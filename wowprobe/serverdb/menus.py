"""Gossip menus, with their texts and options, in the same words for every core."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, grouped, records
from wowprobe.serverdb.sql.store import Store

_VARIANTS = range(8)
_TEXTS = Known(
    "id",
    " ".join(f"broadcasttextid{n}" for n in _VARIANTS),
    texts=" ".join(f"text{n}_0 text{n}_1" for n in _VARIANTS),
    wide=True,
)
REQUIRED = {
    "gossip_menu": Known("entry menuid text_id textid script_id", "condition_id"),
    "gossip_menu_option": Known(
        "menu_id menuid id optionid",
        "option_id optiontype npc_option_npcflag optionnpcflag action_menu_id actionmenuid"
        " action_script_id box_coded boxcoded box_money boxmoney condition_id"
        " option_broadcast_text optionbroadcasttextid",
        texts="option_text optiontext",
    ),
    "npc_text": _TEXTS,
    "npc_text_broadcast_text": _TEXTS,
    "broadcast_text": Known(
        "entry id", texts="male_text maletext female_text femaletext text text1", wide=True
    ),
}
TALK, VENDOR, TRAINER = 1, 3, 5
"""Types of option."""
_TEXT_CONDITION, _OPTION_CONDITION = 14, 15


@dataclass(frozen=True, slots=True)
class Text:
    """A row of `gossip_menu`."""

    id: int
    wordings: tuple[str, ...] | None
    """All that the game may draw from. None if `npc_text` has no such row."""
    lost: tuple[int, ...]
    """Rows of `broadcast_text` that it names, and that are not there."""
    is_conditional: bool
    origin: Origin


@dataclass(frozen=True, slots=True)
class GossipOption:
    id: int
    wordings: tuple[str, ...]
    type: int
    flags: int
    """The NPC has to have one of these."""
    menu: int
    """The one that it opens, or 0."""
    has_effects: bool
    """A click starts a script, or wants money or a code."""
    is_conditional: bool
    origin: Origin

    def __str__(self) -> str:
        return f'"{self.wordings[0]}"'

    def reads(self, text: str) -> bool:
        """In GM mode, one whose condition fails may come with a remark."""
        bare = text.rpartition(" (")[0] if text.endswith(")") else None
        return text in self.wordings or (self.is_conditional and bare in self.wordings)


@dataclass(frozen=True, slots=True)
class GossipMenu:
    id: int
    texts: tuple[Text, ...]
    options: tuple[GossipOption, ...]
    has_script: bool
    """Showing it may start one."""


class Menus:
    def __init__(self, store: Store, scripted: Collection[tuple[int, int]]) -> None:
        """`scripted` has the menu and id of each option on which a SmartAI script waits."""
        self._scripted = scripted
        self._texts = grouped(store, "gossip_menu", "entry", "menuid")
        self._options = grouped(store, "gossip_menu_option", "menu_id")
        self._wordings = grouped(store, "npc_text", "id")
        for row in records(store, "npc_text_broadcast_text"):
            self._wordings[row.integer("id")].append(row)
        self._broadcasts = {
            row.first("entry", "id"): row for row in records(store, "broadcast_text")
        }
        self._conditions = {
            tuple(map(row.integer, ("sourcetypeorreferenceid", "sourcegroup", "sourceentry")))
            for row in records(store, "conditions")
        }
        self._made: dict[int, GossipMenu] = {}

    def get(self, id: int) -> GossipMenu:
        if id not in self._made:
            rows, options = self._texts[id] if id else [], map(self._option, self._options[id])
            self._made[id] = GossipMenu(
                id,
                tuple(self._text_of(id, row) for row in rows),
                tuple(sorted(options, key=lambda option: option.id)),
                any(row.integer("script_id", 0) for row in rows),
            )
        return self._made[id]

    def first(self, id: int, own_texts: tuple[Text, ...]) -> GossipMenu:
        """As an NPC opens with it. If it has no options, those of menu 0 stand in."""
        menu = self.get(id)
        texts = menu.texts if id else own_texts
        return replace(menu, texts=texts, options=menu.options or self.get(0).options)

    def text(self, id: int, is_conditional: bool, origin: Origin) -> Text:
        rows, lost = self._wordings[id], []
        wordings: list[str] = []
        for row in rows:
            for n in _VARIANTS:
                broadcast = row.integer(f"broadcasttextid{n}", 0)
                said = self._worded(broadcast, row.text(f"text{n}_0"), row.text(f"text{n}_1"))
                wordings += said
                if broadcast and not said and broadcast not in self._broadcasts:
                    lost.append(broadcast)
        return Text(id, tuple(wordings) if rows else None, tuple(lost), is_conditional, origin)

    def _text_of(self, menu: int, row: Record) -> Text:
        id = row.integer("text_id")
        condition = (
            row.integer("condition_id", 0) or (_TEXT_CONDITION, menu, id) in self._conditions
        )
        return self.text(id, bool(condition), row.origin)

    def _option(self, row: Record) -> GossipOption:
        # `option_id` is its type where there is an `id`, and else its id.
        is_mangos = row.integer("id", -1) >= 0
        id, kind = map(
            row.integer, ("id", "option_id") if is_mangos else ("optionid", "optiontype")
        )
        menu = row.integer("menu_id")
        broadcast = row.first("option_broadcast_text", "optionbroadcasttextid")
        effect = row.first("action_script_id", "box_coded", "box_money")
        condition = (_OPTION_CONDITION, menu, id) in self._conditions
        return GossipOption(
            id,
            self._worded(broadcast, row.text("option_text")) or ("",),
            kind,
            row.first("npc_option_npcflag", "optionnpcflag"),
            max(row.integer("action_menu_id", 0), 0) if kind == TALK else 0,
            bool(effect) or (menu, id) in self._scripted,
            bool(row.integer("condition_id", 0)) or condition,
            row.origin,
        )

    def _worded(self, broadcast: int, *own: str) -> tuple[str, ...]:
        """For either gender. A row of `broadcast_text` replaces a row's own words."""
        if broadcast and (row := self._broadcasts.get(broadcast)):
            own = tuple(map(row.text, ("male_text", "female_text", "text", "text1")))
        return tuple(filter(None, own))
