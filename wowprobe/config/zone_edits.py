"""Writes changed zones into the text of a zone file, and leaves all the rest of it as it is.

tomlkit gathers all `[[zones]]` of a document in one place, and so would move rules and comments
that stand between them. It is given one zone's lines at a time.
"""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from wowprobe.config.zones import ZONES_FORMAT
from wowprobe.errors import InputError

Table = dict[str, Any]

_HEADING = re.compile(r"(?im)^(?=[ \t]*\[(?:\[[ \t]*[\w\"'-]+[ \t]*\]\]|[a-z_][\w-]*\]))")
"""Where a top-level table starts. `[zones.data]` and a row of points are no such place."""
_ZONES = re.compile(r"(?i)[ \t]*\[\[[ \t]*[\"']?(zones)[\"']?[ \t]*\]\]")
_TAIL = re.compile(r"[ \t]*(#.*)?\n?")


def edit_zones(text: str, before: Mapping[str, Table], after: Mapping[str, Table]) -> str:
    """`text` with what differs between two states of the zones, each by name.

    Changes that others made to the file meanwhile stay, unless they are to the same keys.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n") if text.strip() else f"format = {ZONES_FORMAT}\n"
    new = {name: table for name, table in after.items() if table != before.get(name)}
    gone = before.keys() - after.keys()
    blocks, heading = [], "zones"
    for block in _HEADING.split(text if text.endswith("\n") else f"{text}\n"):
        if (found := _ZONES.match(block)) and (name := _name(block)) is not None:
            heading = found[1]
            body, tail = _split_tail(block)
            if name in gone:
                block = tail.lstrip("\n")
            elif name in new and name not in before:
                raise InputError(f"It has another zone named {name!r} by now.")
            elif name in new:
                block = _updated(body, before[name], new.pop(name)) + tail
        blocks.append(block)
    text = "".join(blocks)
    for table in new.values():
        body = tomlkit.dumps({key: _item(value) for key, value in table.items()})
        text = text.rstrip("\n") + f"\n\n[[{heading}]]\n{body}"
    _verify(text, after.keys() - before.keys(), gone)
    return text.replace("\n", newline)


def _lowered(table: Mapping[str, Any]) -> Table:
    return {key.lower(): value for key, value in table.items()}


def _name(block: str) -> str | None:
    with suppress(tomllib.TOMLDecodeError):  # a heading inside a string that has several lines
        return _lowered(_lowered(tomllib.loads(block))["zones"][0]).get("name")
    return None


def _split_tail(block: str) -> tuple[str, str]:
    """The comments at the end of a block are about what comes next."""
    lines = block.splitlines(keepends=True)
    end = len(lines)
    while _TAIL.fullmatch(lines[end - 1]):
        end -= 1
    return "".join(lines[:end]), "".join(lines[end:])


def _updated(block: str, before: Table, after: Table) -> str:
    try:
        document = tomlkit.parse(block)
    except TOMLKitError as error:
        raise InputError(f"Zone {after['name']!r} cannot be edited in place: {error}.") from None
    table = next(iter(document.values()))[0]
    spelled = {re.sub("[- ]", "_", key.lower()): key for key in table}
    for key in before.keys() - after.keys():
        table.pop(spelled.get(key, key), None)
    for key, value in after.items():
        if value != before.get(key):
            table[spelled.get(key, key)] = _item(value)
    return tomlkit.dumps(document)


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update(value)
        return inline
    item = tomlkit.item(value)
    return item.multiline(True) if isinstance(value, list) and len(str(value)) > 80 else item


def _verify(text: str, added: set[str], gone: set[str]) -> None:
    with suppress(tomllib.TOMLDecodeError):
        names = {_lowered(z).get("name") for z in _lowered(tomllib.loads(text)).get("zones", ())}
        if added <= names and not gone & names:
            return
    raise InputError("Only zones that each have their own [[zones]] heading can be saved in place.")
