"""Letters, and what is attached to them."""

from construct import Construct, Default, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import (
    F32,
    GUID,
    REST,
    TEXT,
    U8,
    U16,
    U32,
    Raw,
    Tail,
    When,
    only,
    words,
    zero,
)

SEND, TAKE_MONEY, TAKE_ITEM, SEND_BACK, DELETE = range(5)
"""What SMSG_SEND_MAIL_RESULT answers."""
_BY_INVENTORY = 1
READ, RETURNED = 0x1, 0x2
_FROM_PLAYER, _FROM_ITEM = 0, 5
_PLAIN_PAPER = 41


def senders(b: Build) -> tuple[str, ...]:
    """What a letter is from, by its kind."""
    last = b.pick("item", "item", "calendar")
    return ("player", "kind 1", "auction house", "creature", "game object", last)


def most_attachments(b: Build) -> int:
    return b.pick(1, 12, 12)


def _letter(b: Build) -> Construct:
    wrath = b.pick(False, False, True)
    entry = When(lambda letter: letter.kind != _FROM_ITEM or b.expansion, U32)
    sender = "sender" / When(lambda letter: letter.kind == _FROM_PLAYER, GUID, entry)
    count, wear = "count" / b.pick(U8, U8, U32), "wear" / Raw(b.pick(12, 12, 13))
    item = ("entry" / U32, "enchantments" / Raw(b.pick(4, 72, 84)), "suffix" / Raw(8), count, wear)
    end = ("flags" / U32, "days_left" / F32, "template" / U32)
    if not b.expansion:
        head = ("id" / U32, "kind" / U8, sender, "subject" / TEXT, *words("text_id package paper"))
        return Struct(*head, "item" / Struct(*item), *words("money cod"), *end)
    return Struct(
        "size" / U16,  # cmangos miscounts it
        "id" / U32,
        "kind" / U8,
        sender,
        "cod" / U32,
        *only(not wrath, "text_id" / U32),
        *words("package paper money"),
        *end,
        "subject" / TEXT,
        *only(wrath, "text" / TEXT),
        "attachments" / PrefixedArray(U8, Struct("index" / U8, "id" / U32, *item)),
    )


def declare(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    letter = ("mailbox" / GUID, "letter" / U32)
    attachments = "attachments" / PrefixedArray(U8, Struct("index" / U8, "item" / GUID))
    m.client(
        "CMSG_SEND_MAIL",
        0x238,
        "mailbox" / GUID,
        "to" / TEXT,
        "subject" / TEXT,
        "text" / TEXT,
        "paper" / Default(U32, _PLAIN_PAPER),
        "package" / zero(U32),
        attachments if b.expansion else "item" / zero(GUID),
        *words("money cod"),
        "unknown" / Raw(9),
    )
    why = "inventory_reason" / When(lambda result: result.reason == _BY_INVENTORY, Tail(U32))
    result = (*words("letter action reason"), why, "rest" / REST)
    m.server("SMSG_SEND_MAIL_RESULT", 0x239, *result)
    m.client("CMSG_GET_MAIL_LIST", 0x23A, "mailbox" / GUID)
    letters = "letters" / PrefixedArray(U8, _letter(b))
    m.server("SMSG_MAIL_LIST_RESULT", 0x23B, *only(wrath, "total" / U32), letters)
    if not wrath:
        m.client("CMSG_ITEM_TEXT_QUERY", 0x243, *words("text_id letter unknown"))
        m.server("SMSG_ITEM_TEXT_QUERY_RESPONSE", 0x244, "text_id" / U32, "text" / TEXT)
    m.client("CMSG_MAIL_TAKE_MONEY", 0x245, *letter)
    m.client("CMSG_MAIL_TAKE_ITEM", 0x246, *letter, *only(b.expansion, "item" / U32))
    m.client("CMSG_MAIL_MARK_AS_READ", 0x247, *letter)
    sender = only(b.expansion, "sender" / zero(GUID))
    m.client("CMSG_MAIL_RETURN_TO_SENDER", 0x248, *letter, *sender)
    m.client("CMSG_MAIL_DELETE", 0x249, *letter, *only(b.expansion, "template" / zero(U32)))
    m.server("SMSG_RECEIVED_MAIL", 0x285, "unknown" / Raw(4))
