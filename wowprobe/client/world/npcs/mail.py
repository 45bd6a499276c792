"""Sending and collecting letters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Fields, always, cannot
from wowprobe.client.world.arguments import check_money, check_name, check_text
from wowprobe.client.world.character.bags import ItemLike, is_item
from wowprobe.client.world.character.reach import NOTICE_REFUSES, why_silent
from wowprobe.client.world.character.stacks import Stack
from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError
from wowprobe.protocol import reasons
from wowprobe.protocol.messages import mail as wire

_RESULT = "SMSG_SEND_MAIL_RESULT"
_SUBJECT, _TEXT = 64, 500
"""The longest that the game lets a player type."""
_NO_REASON = 6


@dataclass(frozen=True, slots=True)
class Letter:
    """As it was when the inbox was listed."""

    id: int
    kind: str
    """What it is from: `player`, `creature`, `game object`, `auction house` and so on."""
    sender: str | int | None
    """A player's name; else the entry of the creature or object, or the auction house's id."""
    subject: str
    text: str
    money: int
    cod: int
    """The copper that taking its items costs."""
    items: tuple[Stack, ...]
    is_read: bool
    is_returned: bool
    days_left: float
    template: int | None
    """A row of MailTemplate.dbc, from which the game would take the subject and text."""
    _mailbox: int = field(default=0, repr=False, compare=False)


@dataclass(frozen=True)
class MailReceived(Event):
    pass


class Mail(Subject):
    async def send(
        self,
        mailbox: Target,
        to: str,
        subject: str,
        text: str = "",
        *,
        items: Iterable[ItemLike] = (),
        money: int = 0,
        cod: int = 0,
    ) -> None:
        """`items` are whole stacks. `cod` is the copper that the other has to pay for them."""
        check_text(subject, _SUBJECT, "A subject")
        check_text(text, _TEXT, "A letter")
        check_money(money)
        check_money(cod)
        doing, to = f"mail {to}", check_name(to)
        attached = await self._pick(doing, items)
        if cod and (money or not attached):
            raise InputError("A letter that is sent cash on delivery has items, and no money.")
        fields = {"to": to, "subject": subject, "text": text, "money": money, "cod": cod}
        fields["item"] = attached[0].guid if attached else 0
        fields["attachments"] = [{"index": n, "item": it.guid} for n, it in enumerate(attached)]
        await self._ask(doing, "CMSG_SEND_MAIL", guid_of(mailbox), fields, wire.SEND)

    async def inbox(self, mailbox: Target) -> tuple[Letter, ...]:
        """The letters that have arrived, newest first."""
        guid, world = guid_of(mailbox), self._world
        reply = await world.requests.ask(
            "open the mailbox",
            "CMSG_GET_MAIL_LIST",
            {"mailbox": guid},
            {"SMSG_MAIL_LIST_RESULT": always},
            silence=self._silence(guid),
            settles=False,
        )
        rows = sorted(reply.fields.letters, key=lambda row: -row.id)
        await world.names.fetch(("player", row.sender) for row in rows if not row.kind)
        return tuple([await self._read(row, guid) for row in rows])

    async def take(self, letter: Letter) -> None:
        """Take its money and all its items, paying any cash on delivery."""
        doing = f"take from the letter {letter.subject!r}"
        if letter.money:
            await self._do(doing, "CMSG_MAIL_TAKE_MONEY", letter, wire.TAKE_MONEY)
        for stack in letter.items:
            await self._do(doing, "CMSG_MAIL_TAKE_ITEM", letter, wire.TAKE_ITEM, item=stack._place)

    async def mark_read(self, letter: Letter) -> None:
        if why := why_silent(self._world, letter._mailbox):
            raise cannot(f"read the letter {letter.subject!r}", why)
        request = "CMSG_MAIL_MARK_AS_READ"
        await self._world.requests.tell(request, mailbox=letter._mailbox, letter=letter.id)

    async def send_back(self, letter: Letter) -> None:
        doing = f"return the letter {letter.subject!r}"
        await self._do(doing, "CMSG_MAIL_RETURN_TO_SENDER", letter, wire.SEND_BACK)

    async def delete(self, letter: Letter) -> None:
        """With all that is still in it."""
        doing = f"delete the letter {letter.subject!r}"
        await self._do(doing, "CMSG_MAIL_DELETE", letter, wire.DELETE)

    async def _pick(self, doing: str, wanted: Iterable[ItemLike]) -> list[Item]:
        """An entry or a name that is given twice means two stacks."""
        inventory, picked = self._world.inventory, list[Item]()
        most = wire.most_attachments(self._session.build)
        for each in wanted:
            if len(picked) == most:
                raise InputError(f"A letter of build {self._session.build} holds {most} at most.")
            first = await inventory.get(each)
            spare = [item for item in inventory if is_item(item, each) and item not in picked]
            if not spare:
                raise cannot(doing, f"the bot has no further stack of {first}")
            picked.append(spare[0])
        return picked

    async def _read(self, row: Any, mailbox: int) -> Letter:
        attached = row.attachments if "attachments" in row else [row.item]
        return Letter(
            id=row.id,
            kind=word_for(wire.senders(self._session.build), row.kind, "kind"),
            sender=row.sender if row.kind else self._world.names.known(row.sender),
            subject=row.subject,
            text=await self._text(row) if row.get("text_id") else row.get("text", ""),
            money=row.money,
            cod=row.cod,
            items=tuple(Stack(it.entry, it.count, it.get("id", 0)) for it in attached if it.entry),
            is_read=bool(row.flags & wire.READ),
            is_returned=bool(row.flags & wire.RETURNED),
            days_left=row.days_left,
            template=row.template or None,
            _mailbox=mailbox,
        )

    async def _text(self, row: Any) -> str:
        reply = await self._world.requests.ask(
            "read a letter",
            "CMSG_ITEM_TEXT_QUERY",
            {"text_id": row.text_id, "letter": row.id},
            {"SMSG_ITEM_TEXT_QUERY_RESPONSE": lambda answer: answer.text_id == row.text_id},
            settles=False,
        )
        return str(reply.fields.text)

    async def _do(self, doing: str, request: str, letter: Letter, action: int, **more: int) -> None:
        await self._ask(doing, request, letter._mailbox, {"letter": letter.id, **more}, action)

    async def _ask(
        self, doing: str, request: str, mailbox: int, fields: Fields, action: int
    ) -> None:
        def refusal(result: Any) -> reasons.Reason | None:
            build, code = self._session.build, result.reason
            if result.inventory_reason:
                return reasons.INVENTORY.of(build, result.inventory_reason)
            if code == _NO_REASON and (why := why_silent(self._world, mailbox)):
                return reasons.Reason(why, code)
            return reasons.MAIL.of(build, code) if code else None

        await self._world.requests.ask(
            doing,
            request,
            {"mailbox": mailbox, **fields},
            {_RESULT: lambda result: result.action == action},
            refusals={_RESULT: refusal, **NOTICE_REFUSES},
            silence=self._silence(mailbox),
        )

    def _silence(self, mailbox: int) -> str:
        return why_silent(self._world, mailbox) or "it is no mailbox, or the server ignored it"

    @handles("SMSG_RECEIVED_MAIL")
    def _on_received(self, message: Any) -> None:
        self._session.emit(MailReceived())
