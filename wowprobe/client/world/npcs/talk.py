"""Talking to NPCs: their marks and their menus."""

from typing import TYPE_CHECKING, Any

from wowprobe.client.requests import Reply, Tests, always, cannot
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.npcs.menus import Lesson, ListedQuest, Menu, Option, Ware
from wowprobe.client.world.objects.kinds import Creature, GameObject
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import Subject
from wowprobe.errors import InputError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.quests import marks
from wowprobe.protocol.reasons import Reason

if TYPE_CHECKING:
    from wowprobe.client.world import World

_KINDS = {
    "SMSG_GOSSIP_MESSAGE": "gossip",
    "SMSG_QUESTGIVER_QUEST_LIST": "quest",
    "SMSG_QUESTGIVER_QUEST_DETAILS": "quest",
    "SMSG_QUESTGIVER_REQUEST_ITEMS": "quest",
    "SMSG_QUESTGIVER_OFFER_REWARD": "quest",
    "SMSG_LIST_INVENTORY": "vendor",
    "SMSG_TRAINER_LIST": "trainer",
}
_WINDOWS: Tests = dict.fromkeys(_KINDS, always)
_CLICKS = {
    "gossip": "CMSG_GOSSIP_HELLO",
    "quest giver": "CMSG_QUESTGIVER_HELLO",
    "vendor": "CMSG_LIST_INVENTORY",
    "trainer": "CMSG_TRAINER_LIST",
}
"""By the first role that an NPC has. TrinityCore ignores a greeting to one without `gossip`."""


class Talk(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.menu: Menu | None = None
        """What `gossip` or `choose` last returned."""

    async def mark(self, npc: Target) -> str:
        """What is over its head: `available`, `complete`, `incomplete`, `unavailable` or `none`."""
        guid = guid_of(npc)
        reply = await self._world.requests.ask(
            f"see the mark of {self._name(npc)}",
            "CMSG_QUESTGIVER_STATUS_QUERY",
            {"guid": guid},
            {"SMSG_QUESTGIVER_STATUS": lambda status: status.guid == guid},
            silence="it is not in sight",
            settles=False,
        )
        return word_for(marks(self._session.build), reply.fields.status, "mark")

    async def gossip(self, npc: Target) -> Menu:
        """Click an NPC, or a game object that talks, and return the window that it opens."""
        return await self._click(npc, settles=True)

    async def _click(self, npc: Target, *, settles: bool) -> Menu:
        obj, request = self._world.objects.get(guid_of(npc)), "CMSG_GOSSIP_HELLO"
        if isinstance(obj, GameObject):
            request = "CMSG_GAMEOBJ_USE"
        elif isinstance(obj, Creature):
            request = next((sent for role, sent in _CLICKS.items() if role in obj.roles), request)
        self.menu = await self._open("talk to", request, npc, _WINDOWS, settles=settles)
        return self.menu

    async def choose(self, option: Option | str, text: str | None = None) -> Menu | None:
        """Pick an option of the open menu, also by a part of its text. Returns the next window.

        `text` is what to type, for an option that asks.
        """
        menu = self.menu
        if menu is None or not menu.options:
            raise cannot("choose an option", "no menu with options is open")
        if isinstance(option, str):
            wanted = option.strip().casefold()
            found = [o for o in menu.options if wanted == o.text.casefold()]
            found = found or [o for o in menu.options if wanted in o.text.casefold()]
            if len(found) != 1:
                listed = ", ".join(repr(o.text) for o in menu.options)
                raise InputError(f"{option!r} does not pick one of the options: {listed}.")
            option = found[0]
        code = (text or "") if option.asks_for_text else None
        reply = await self._world.requests.ask(
            f"choose {option.text!r}",
            "CMSG_GOSSIP_SELECT_OPTION",
            {"guid": menu.npc, "menu": menu._id, "option": option.id, "code": code},
            {**_WINDOWS, "SMSG_GOSSIP_COMPLETE": always},
            silence=why_silent(self._world, menu.npc) or None,  # a script need not answer
        )
        self.menu = await self._read(reply) if reply.name in _WINDOWS else None
        return self.menu

    async def make_home(self, innkeeper: Target) -> None:
        """Bind the hearthstone here."""
        await self._world.requests.ask(
            f"make a home with {self._name(innkeeper)}",
            "CMSG_BINDER_ACTIVATE",
            {"guid": guid_of(innkeeper)},
            {"SMSG_BINDPOINTUPDATE": always},
            silence=why_silent(self._world, innkeeper, "innkeeper"),
        )

    def _name(self, npc: Target) -> str:
        guid = guid_of(npc)
        return str(self._world.objects.get(guid) or repr(Guid(guid)))

    async def _open(
        self,
        verb: str,
        request: str,
        npc: Target,
        answers: Tests,
        role: str | None = None,
        *,
        settles: bool = False,
    ) -> Menu:
        silence = why_silent(self._world, npc, role)
        reply = await self._world.requests.ask(
            f"{verb} {self._name(npc)}",
            request,
            {"guid": guid_of(npc)},
            answers,
            refusals={
                "SMSG_SELL_ITEM": lambda _: Reason(silence or "the server cannot find the vendor")
            },
            silence=silence,
            settles=settles,
        )
        return await self._read(reply)

    async def _read(self, reply: Reply) -> Menu:
        shown, world = reply.fields, self._world
        text = shown.get("text") or shown.get("greeting") or ""
        if "text_id" in shown:
            text = await self._text(shown)
        quests = [shown] if "quest" in shown else shown.get("quests", ())
        wares, lessons = shown.get("wares", ()), shown.get("lessons", ())
        await world.names.fetch(("item", row.entry) for row in wares)

        def item_name(entry: int) -> str | None:
            info = world.names.get(("item", entry))
            return info.name if info else None

        return Menu(
            Guid(shown.guid),
            text,
            tuple(Option(o.id, o.text, bool(o.coded)) for o in shown.get("options", ())),
            tuple(ListedQuest(row.quest, row.title) for row in quests),
            tuple(Ware.read(row, item_name(row.entry)) for row in wares),
            tuple(Lesson.read(row, world.game.spell_name(row.spell)) for row in lessons),
            shown.get("menu", 0),
            _KINDS[reply.name],
            shown.get("text_id"),
        )

    async def _text(self, menu: Any) -> str:
        """The likeliest of the texts that the game would draw from."""
        reply = await self._world.requests.ask(
            "read the menu",
            "CMSG_NPC_TEXT_QUERY",
            {"text_id": menu.text_id, "guid": menu.guid},
            {"SMSG_NPC_TEXT_UPDATE": lambda answer: answer.text_id == menu.text_id},
            silence=None,
            settles=False,
        )
        if not reply.name:
            return ""
        likeliest = max(reply.fields.texts, key=lambda text: text.chance)
        return str(likeliest.male or likeliest.female)
