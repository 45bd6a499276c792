"""A recording as the rows of a trace: actions, messages and events, in order."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from wowprobe.client.events import Event
from wowprobe.client.footage import Footage
from wowprobe.client.playback import Action, Recorded
from wowprobe.client.replay import Replay
from wowprobe.errors import ProtocolError
from wowprobe.protocol.builds import Build
from wowprobe.protocol.fields import update_fields
from wowprobe.protocol.messages import paths, world_codec
from wowprobe.protocol.update_blocks import ObjectType
from wowprobe.text import printable

Kind = Literal["heading", "action", "result", "event", "chatty", "sent", "received"]

_GUID_KEY = re.compile(
    r"guids?$|^(attacker|victim|caster|source|target|sender|killer|owner|leader|hits|misses)$"
)
"""A player's guid is a small number, which only its key tells from any other."""
_WORD = 2**32
_LONGEST_DETAIL = 100_000
_UNIT_FIELDS = ("target", "health", "max_health", "level", "faction", "unit_flags", "npc_flags")
_PLAYER_FIELDS = ("player_flags", "xp", "next_level_xp", "money")


class Row(NamedTuple):
    t_ms: float
    kind: Kind
    name: str
    detail: str
    """JSON for a message or an event, else a sentence."""
    is_fault: bool = False


class Timeline:
    def __init__(self, replay: Replay) -> None:
        self.rows: list[Row] = []
        self.footage = Footage()
        self._replay, self._build, self._now = replay, replay._build, 0.0
        self._calls: dict[int, tuple[int, Action]] = {}

    async def read(self) -> None:
        async for item in self._replay:
            if isinstance(item, Event):
                self._add_event(item)
            else:
                self._now = item.t_ms
                for action in item.actions:
                    self._add_action(action)
                self._add_message(item)
        for at, _ in self._calls.values():
            detail = f"{self.rows[at].detail} The recording ends before it does.".strip()
            self.rows[at] = self.rows[at]._replace(detail=detail, is_fault=True)

    def _add_action(self, action: Action) -> None:
        if action.heading is not None:
            self.rows.append(Row(action.t_ms, "heading", printable(action.heading), ""))
        elif action.call is not None:
            self._calls[action.id] = (len(self.rows), action)
            self.rows.append(
                Row(action.t_ms, "action", printable(action.call), printable(action.line))
            )
        elif action.id in self._calls:
            _, start = self._calls.pop(action.id)
            failed, name = action.error is not None, (start.call or "").partition("(")[0]
            outcome = action.error or action.result or "done"
            detail = f"{outcome} ({action.t_ms - start.t_ms:.0f} ms)"
            self.rows.append(Row(action.t_ms, "result", printable(name), printable(detail), failed))

    def _add_event(self, event: Event) -> None:
        values, guids = event.to_json(), set[int]()
        name = values.pop("event").replace("_", " ")
        _find_guids(values, guids)
        self.footage.take(len(self.rows), self._replay.bot, guids)
        kind: Kind = "chatty" if event.chatty else "event"
        self.rows.append(Row(self._now, kind, name, self._detail(values)))

    def _add_message(self, message: Recorded) -> None:
        content, guids = _content(message, self._build), set[int]()
        _find_guids(content, guids)
        self.footage.take(len(self.rows), self._replay.bot, guids)
        kind: Kind = "sent" if message.dir == "c2s" else "received"
        detail = self._detail(content)
        self.rows.append(Row(self._now, kind, message.name, detail, "unreadable" in content))

    def _detail(self, values: dict[str, Any]) -> str:
        text = json.dumps(self._named(values), ensure_ascii=False) if values else ""
        if len(text) > _LONGEST_DETAIL:
            text = f"{text[:_LONGEST_DETAIL]}… `wowprobe replay --messages` prints all of it."
        return printable(text)

    def _named(self, value: Any, key: str = "") -> Any:
        """Guids as text, with their names. A browser would round such long numbers."""
        if isinstance(value, dict):
            if isinstance(value.get("fields"), dict) and "guid" in value:
                value = {**value, "fields": self._labelled(value)}
            return {name: self._named(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self._named(item, key) for item in value]
        if _is_guid(value, key):
            return f"0x{value:X} {self.footage.name_of(value) or ''}".rstrip()
        return value

    def _labelled(self, block: dict[str, Any]) -> dict[str, Any]:
        """The update fields that we have a name for. An index means another thing on an item."""
        bot, guid = self._replay.bot, block["guid"]
        obj = bot and bot.objects.get(guid)
        is_player = guid < _WORD or block.get("type") == ObjectType.PLAYER
        if not (is_player or (obj and obj.kind == "creature")):
            return dict(block["fields"])
        labels = _labels(self._build)
        return {labels.get(index, index): value for index, value in block["fields"].items()}


@cache
def _labels(build: Build) -> Mapping[str, str]:
    at = update_fields(build)
    names = ("entry", *_UNIT_FIELDS, *_PLAYER_FIELDS)
    return {str(getattr(at, name)): f"{getattr(at, name)} {name}" for name in names}


def _content(message: Recorded, build: Build) -> dict[str, Any]:
    if message.name in paths.BUNDLES:
        try:
            return {"messages": _unbundled(message, build)}
        except ProtocolError as error:
            return {"unreadable": str(error)}
    about = message.to_json()
    if "fields" in about:
        fields = about["fields"]
        return fields if isinstance(fields, dict) else {"fields": fields}
    body = {"body": about["body_hex"]} if message.body else {}
    return {"unreadable": about["error"], **body} if "error" in about else body


def _unbundled(bundle: Recorded, build: Build) -> list[dict[str, Any]]:
    side, found = world_codec(build).server, []
    for opcode, body in paths.bundled(bundle.fields.content):
        name = side.name_of(opcode)
        if name in paths.BUNDLES or "COMPRESSED" in name:
            raise ProtocolError("It holds a compressed message or a bundle.")
        inner = Recorded(
            bundle.t_ms, "world", "s2c", opcode, body, side.by_opcode.get(opcode), name
        )
        found.append({name: _content(inner, build)})
    return found


def _is_guid(value: object, key: str) -> bool:
    return type(value) is int and (value >= _WORD or bool(value > 0 and _is_guid_key(key)))


@cache
def _is_guid_key(key: str) -> bool:
    return bool(_GUID_KEY.search(key))


def _find_guids(value: Any, found: set[int], key: str = "") -> None:
    if isinstance(value, dict):
        for name, item in value.items():
            _find_guids(item, found, name)
    elif isinstance(value, list):
        for item in value:
            _find_guids(item, found, key)
    elif _is_guid(value, key):
        found.add(value)
