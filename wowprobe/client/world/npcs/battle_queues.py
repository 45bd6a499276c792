"""Queueing for a battleground, entering it and leaving it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event, Teleported
from wowprobe.client.requests import Fields, always, cannot
from wowprobe.client.stream import Expectation
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.character.reach import NOTICE_REFUSES, why_silent
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import IgnoredError, UnsupportedError
from wowprobe.protocol import reasons
from wowprobe.protocol.messages import battlegrounds as wire

if TYPE_CHECKING:
    from wowprobe.client.world import World

_STATUS, _JOINED = "SMSG_BATTLEFIELD_STATUS", "SMSG_GROUP_JOINED_BATTLEGROUND"
_STATES = {wire.QUEUED: "queued", wire.INVITED: "invited"}
"""Any later one is `inside`."""
_SLOTS = 3
_QUEUE_THREAD = 3.0
"""Seconds. cmangos answers from a thread of its own, which wakes twice a second."""


@dataclass(frozen=True)
class BattlegroundChanged(Event):
    battleground: str
    state: str
    """`queued`, `invited`, `inside` or `left`."""


class BattleQueues(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._slots: dict[int, tuple[int, str]] = {}
        """A battleground's number, and the bot's state in it."""
        self._id = wire.id_field(world.session.build)

    @property
    def queues(self) -> Mapping[str, str]:
        """`queued`, `invited` or `inside`, by the name of each battleground."""
        return {self._name(id): state for id, state in self._slots.values()}

    async def join(self, where: Target | str, *, as_group: bool = False) -> str:
        """Queue at a battlemaster, or by name. Returns the name.

        By name, a bot of 5875 has to be at the portal, and one of 12340 may be anywhere.
        """
        build = self._session.build
        if isinstance(where, str):
            names, guid = wire.battlegrounds(build), wire.joins_through(build, self._world.guid)
            id = list(names)[index_of(where, list(names.values()), "battleground")]
            if guid is None:
                raise UnsupportedError(f"Build {build} can queue only at a battlemaster.")
        else:
            guid = guid_of(where)
            id = await self._greet(guid)
        await self._join(guid, id, as_group=as_group)
        return self._name(id)

    async def enter(self, battleground: str | None = None, *, timeout: float | None = None) -> None:
        """Wait for the invitation, and go in. The name is needed only in several queues."""
        id = await self._pick("enter", battleground)
        if self._state(id) == "inside":
            raise cannot(f"enter {self._name(id)}", "the bot is in it already")
        await self._await_invitation(id, timeout)
        await self._enter(id)
        await self._world.barrier.settle()

    async def leave(self, battleground: str | None = None) -> None:
        """Leave the queue, or the battle, which makes a deserter of a bot that leaves early."""
        id = await self._pick("leave", battleground)
        doing, fields = f"leave {self._name(id)}", {self._id: id, "enter": 0}
        inside = self._state(id) == "inside"
        request = "CMSG_LEAVE_BATTLEFIELD" if inside else "CMSG_BATTLEFIELD_PORT"
        silence = "the bot is in combat" if self._world.me.in_combat else ""
        if not inside:
            await self._ask(doing, request, fields, lambda: not self._state(id), silence)
            return
        async with Expectation(self._session, (Teleported,), None, None):
            await self._ask(doing, request, fields, lambda: not self._state(id), silence)
        await self._world.barrier.settle()

    async def _greet(self, battlemaster: int) -> int:
        reply = await self._world.requests.ask(
            "talk to the battlemaster",
            "CMSG_BATTLEMASTER_HELLO",
            {"guid": battlemaster},
            {"SMSG_BATTLEFIELD_LIST": always},
            refusals=NOTICE_REFUSES,
            silence=why_silent(self._world, battlemaster, "battlemaster")
            or "the server has no battleground for it",
            settles=False,
        )
        return int(reply.fields.battleground)

    async def _join(self, guid: int, id: int, *, as_group: bool = False) -> None:
        doing = f"queue for {self._name(id)}"
        if state := self._state(id):
            raise cannot(doing, f"the bot is {state} already")
        await self._ask(
            doing,
            "CMSG_BATTLEMASTER_JOIN",
            {"guid": guid, self._id: id, "as_group": int(as_group)},
            lambda: self._state(id),
            "the server ignored it. Check the bot's level and place, and `battleground_template`",
        )

    async def _await_invitation(self, id: int, timeout: float | None) -> None:
        name, moved_on = self._name(id), {_STATUS: lambda _: self._state(id) != "queued"}
        if self._state(id) == "queued":
            with self._world.requests.watching(f"enter {name}", moved_on, {}) as invited:
                await self._session.wait(invited, f"an invitation to {name}", timeout)
        if self._state(id) is None:
            raise cannot(f"enter {name}", "the server took the bot out of the queue")

    async def _enter(self, id: int) -> Any:
        """Returns what the server says of the battle."""
        doing, fields = f"enter {self._name(id)}", {self._id: id, "enter": 1}
        async with Expectation(self._session, (Teleported,), None, None):
            status = await self._ask(
                doing, "CMSG_BATTLEFIELD_PORT", fields, lambda: self._state(id) != "invited"
            )
            if self._state(id) is None:
                raise cannot(doing, "the server took the bot out of the queue")
        return status.place

    async def _ask(
        self,
        doing: str,
        request: str,
        fields: Fields,
        done: Callable[[], object],
        silence: str = "",
    ) -> Any:
        """Returns the status after which it was `done`."""
        requests = self._world.requests

        def refusal(joined: Any) -> reasons.Reason | None:
            failed = joined.result <= 0
            return reasons.BATTLEGROUND.of(self._session.build, joined.result) if failed else None

        refusals = {_JOINED: refusal, **NOTICE_REFUSES}
        with requests.watching(doing, {_STATUS: lambda _: done()}, refusals) as answer:
            await requests.ask(doing, request, fields, silence=None, sight=False)
            await self._session.wait_on(answer, _QUEUE_THREAD)
            if not answer.done():
                await self._world.barrier.read()
            if not answer.done():
                raise IgnoredError(f"Cannot {doing}: {silence or 'the server ignored it'}.")
            return answer.result().fields

    async def _pick(self, verb: str, name: str | None) -> int:
        if not self._slots:  # it may have queued in an earlier session, or with its group
            await self._world.requests.tell("CMSG_BATTLEFIELD_STATUS")
        ids = [id for id, _ in self._slots.values()]
        if name is not None:
            ids = [id for id in ids if self._name(id) == name.strip().lower()]
        if len(ids) != 1:
            queues = ", ".join(self.queues) or "no queue"
            raise cannot(f"{verb} {name or 'a battleground'}", f"the bot is in {queues}")
        return ids[0]

    def _name(self, id: int) -> str:
        return wire.battlegrounds(self._session.build).get(id, f"battleground {id}")

    def _state(self, id: int) -> str | None:
        return dict(self._slots.values()).get(id)

    @handles(_STATUS)
    def _on_status(self, status: Any) -> None:
        if status.slot >= _SLOTS:
            return
        before = self._slots.pop(status.slot, None)
        if status.place and status.place.status:
            now = status[self._id], _STATES.get(status.place.status, "inside")
            self._slots[status.slot] = now
            if now != before:
                self._session.emit(BattlegroundChanged(self._name(now[0]), now[1]))
        elif before:
            self._session.emit(BattlegroundChanged(self._name(before[0]), "left"))
