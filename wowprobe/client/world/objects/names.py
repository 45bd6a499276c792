"""Names and templates, which a client has to ask for. Each is asked for once, and on demand."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from wowprobe.client.requests import LATE_ANSWER
from wowprobe.client.stream import settle
from wowprobe.client.world.objects import templates
from wowprobe.client.world.objects.templates import Key, PlayerInfo
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol.messages.queries import NO_SUCH_ENTRY

if TYPE_CHECKING:
    from wowprobe.client.world import World

_QUERIES = {
    "player": "CMSG_NAME_QUERY",
    "creature": "CMSG_CREATURE_QUERY",
    "game object": "CMSG_GAMEOBJECT_QUERY",
    "item": "CMSG_ITEM_QUERY_SINGLE",
    "quest": "CMSG_QUEST_QUERY",
}
_USUAL_ANSWER = 0.5
"""Seconds, within which most come. Only for the rest is the server's order asked."""
_MOST_NAMES = 10_000
_MOST_WAITING = 10_000
"""Past this many open questions, or waiters for one, the next goes without its name."""
_MOST_OPEN = 50
"""vmangos takes a burst of some hundred messages for a flood."""


class Names(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._known: dict[Key, Any] = {}
        self._asked: dict[Key, list[Callable[[], object]]] = {}
        self._unsent: dict[Key, None] = {}
        self._sent: dict[Key, int] = {}
        """The open questions, each with the number of transfers that came before it."""
        self._is_watching = False
        self.note(world.guid, world.name)

    def get(self, key: Key) -> Any:
        return self._known.get(key)

    def known(self, guid: int) -> str | None:
        info = self.get(("player", guid))
        return info.name if info else None

    def note(self, guid: int, name: str) -> None:
        """A player's name that came unasked."""
        self._learn(("player", guid), PlayerInfo(name))

    def look_up(self, guid: int, then: Callable[[str], object]) -> None:
        """Call `then` with the player's name, or with "" if the server does not give one."""
        self.ask(("player", guid), lambda: then(self.known(guid) or ""))

    def ask(self, key: Key, then: Callable[[], object] = lambda: None) -> None:
        """Call `then` once `get` has all that it is going to have."""
        crowded = len(self._asked.get(key, self._asked)) >= _MOST_WAITING
        if key in self._known or self._session.offline or crowded:
            then()
        elif key in self._asked:
            self._asked[key].append(then)
        else:
            self._asked[key], self._unsent[key] = [then], None
            self._send_more()

    async def fetch(self, keys: Iterable[Key]) -> None:
        self._world.body.check_in_world()
        await self._world.body.wait_ready()
        answers = {key: self._session.loop.create_future() for key in keys}
        for key, answered in answers.items():
            self.ask(key, partial(settle, answered))
        for answered in answers.values():
            # Telling silence takes several ticks, each of which has its own deadline.
            while not answered.done():
                await self._session.wait_on(answered, _USUAL_ANSWER + LATE_ANSWER)
                if not answered.done():
                    await self._world.barrier.read()

    def _send_more(self) -> None:
        session = self._session
        while self._unsent and len(self._asked) - len(self._unsent) < _MOST_OPEN:
            if session.error is not None:
                return
            key = next(iter(self._unsent))
            del self._unsent[key]
            self._send(key)

    def _send(self, key: Key) -> None:
        (kind, number), session = key, self._session
        session.send(_QUERIES[kind], **{"guid" if kind == "player" else "entry": number})
        self._sent[key] = self._world.body.transfers
        if not self._is_watching:
            self._watch()

    def _watch(self) -> None:
        """A server says nothing about a player or a quest that it does not know.

        That shows once it has read the question, and a late answer has had its time.
        """
        session, barrier, sent = self._session, self._world.barrier, dict(self._sent)
        self._is_watching = bool(sent)

        def still_open() -> list[Key]:
            return [key for key, transfers in sent.items() if self._sent.get(key) == transfers]

        def after_read(then: Callable[[], object]) -> None:
            barrier.after_read(then) if still_open() else self._watch()

        def give_up() -> None:
            for key in still_open():
                met_transfer = sent[key] != self._world.body.transfers  # and may have been dropped
                self._send(key) if met_transfer else self._answer(key)
            self._watch()

        if sent:
            wait_for_late = partial(session.later, LATE_ANSWER, after_read, give_up)
            session.later(_USUAL_ANSWER, after_read, wait_for_late)

    def _learn(self, key: Key, info: object) -> None:
        if len(self._known) >= _MOST_NAMES:
            self._known = {("player", self._world.guid): PlayerInfo(self._world.name)}
        self._known[key] = info
        self._answer(key)

    def _answer(self, key: Key) -> None:
        self._unsent.pop(key, None)
        self._sent.pop(key, None)
        for then in self._asked.pop(key, ()):
            then()
        self._send_more()

    @handles("SMSG_NAME_QUERY_RESPONSE")
    def _on_player(self, answer: Any) -> None:
        self._learn(("player", answer.guid), answer.player and PlayerInfo(answer.player.name))

    @handles("SMSG_CREATURE_QUERY_RESPONSE")
    def _on_creature(self, answer: Any) -> None:
        info = answer.info and templates.CreatureInfo(answer.info.name, answer.info.title)
        self._learn(("creature", answer.entry & ~NO_SUCH_ENTRY), info)

    @handles("SMSG_GAMEOBJECT_QUERY_RESPONSE")
    def _on_game_object(self, answer: Any) -> None:
        info = answer.info and templates.GameObjectInfo.read(answer.info)
        self._learn(("game object", answer.entry & ~NO_SUCH_ENTRY), info)

    @handles("SMSG_ITEM_QUERY_SINGLE_RESPONSE")
    def _on_item(self, answer: Any) -> None:
        info = answer.info and templates.ItemInfo.read(answer.entry, answer.info)
        self._learn(("item", answer.entry & ~NO_SUCH_ENTRY), info)

    @handles("SMSG_QUEST_QUERY_RESPONSE")
    def _on_quest(self, answer: Any) -> None:
        self._learn(("quest", answer.entry), templates.QuestInfo.read(answer))
