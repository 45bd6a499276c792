"""The quest log, and taking quests from start to finish."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Refusals, Reply, always, cannot, refused
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.npcs.escort import escort
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import Objective, QuestInfo
from wowprobe.client.world.subject import OWN_CHANGES, Subject, handles
from wowprobe.errors import IgnoredError, InputError
from wowprobe.protocol import reasons
from wowprobe.protocol.fields import QUEST_COMPLETE, QUEST_FAILED
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import quests as wire

if TYPE_CHECKING:
    from wowprobe.client.world import World

_OFFER, _REWARD = "SMSG_QUESTGIVER_QUEST_DETAILS", "SMSG_QUESTGIVER_OFFER_REWARD"
_WANTS, _DONE = "SMSG_QUESTGIVER_REQUEST_ITEMS", "SMSG_QUESTGIVER_QUEST_COMPLETE"

_ONLY_SHOW = ("CMSG_QUESTGIVER_COMPLETE_QUEST", "CMSG_QUESTGIVER_REQUEST_REWARD")
"""Requests that only open a window, so that no changed field has to be waited for."""
_SHARED = "MSG_QUEST_PUSH_RESULT"


@dataclass(frozen=True, slots=True)
class Quest:
    """A line of the log as it is now. The name and objectives come with `Quests.details`."""

    id: int
    name: str | None
    complete: bool
    failed: bool
    objectives: tuple[Objective, ...]


@dataclass(frozen=True)
class QuestOffered(Event):
    """An NPC, or a member of the group, shows a quest.

    If a member has begun one that all may join, such as an escort, it has no texts but its name.
    """

    quest: int
    giver: Guid
    name: str
    story: str
    summary: str


@dataclass(frozen=True)
class QuestAdded(Event):
    quest: int


@dataclass(frozen=True)
class QuestRemoved(Event):
    """It has left the log, whether handed in or abandoned."""

    quest: int


@dataclass(frozen=True)
class QuestProgress(Event):
    """A creature was killed, or a game object used, for a quest."""

    quest: int
    entry: int
    done: int
    needed: int


@dataclass(frozen=True)
class QuestReady(Event):
    """The place is explored, or the event is over: SMSG_QUESTUPDATE_COMPLETE."""

    quest: int


@dataclass(frozen=True)
class QuestFailed(Event):
    quest: int


@dataclass(frozen=True)
class QuestRewarded(Event):
    quest: int
    xp: int
    money: int


class Quests(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._shown: int | None = None
        """The latest quest that was offered while it was not in the log, until it is accepted."""
        self._proposed: tuple[int, int] | None = None
        """A member who has begun a quest that the whole group may join, and that quest."""

    @property
    def log(self) -> Mapping[int, Quest]:
        return {quest: self._line(quest, slot) for quest, slot in self._slots().items()}

    async def details(self, quest: int) -> QuestInfo:
        names = self._world.names
        await names.fetch([("quest", quest)])
        info: QuestInfo | None = names.get(("quest", quest))
        if info is None:
            raise cannot(f"look up quest {quest}", "the server has no such quest")
        return info

    async def read(self, giver: Target, quest: int) -> QuestOffered:
        """Have the giver show a quest, without taking it."""
        reply = await self._ask("read", "CMSG_QUESTGIVER_QUERY_QUEST", giver, quest, _OFFER)
        return _offered(reply.fields)

    async def accept(self, giver: Target, quest: int) -> Quest:
        """The giver is an NPC, a game object, an item, or a player who has shared the quest.

        A quest that accepted itself when it was shown counts as accepted.
        """
        if Guid(guid_of(giver)).kind == "player":
            await self._world.barrier.read()  # the member's offer may be on its way
        if quest not in self._slots():
            joins = self._proposed == (guid_of(giver), quest)
            await self._world.requests.ask(
                f"accept quest {quest}",
                "CMSG_QUEST_CONFIRM_ACCEPT" if joins else "CMSG_QUESTGIVER_ACCEPT_QUEST",
                {"guid": guid_of(giver), "quest": quest},
                until=lambda: quest in self._slots(),
                refusals=self._refusals(),
                silence=self._silence(giver, "the giver does not offer it to the bot"),
            )
        elif quest != self._shown:
            raise cannot(f"accept quest {quest}", "it is in the log already")
        self._shown = self._proposed = None
        slot = self._slots().get(quest, 0)
        await self._world.names.fetch([("quest", quest)])
        return self._line(quest, slot)

    async def hand_in(
        self, taker: Target, quest: int, *, choice: int | None = None
    ) -> QuestRewarded:
        """`choice` is the entry of the item to pick, where the quest has several."""
        doing, unfinished = f"hand in quest {quest}", "it is not complete"
        line = self.log.get(quest)
        # Without a line, it may be one of those that are handed in without being accepted.
        unfinished = unfinished if line else "it is not in the log"
        reply = await self._ask(
            "hand in", "CMSG_QUESTGIVER_COMPLETE_QUEST", taker, quest, _WANTS, _REWARD
        )
        if reply.name == _WANTS:
            if not reply.fields.completable:
                raise cannot(doing, unfinished)
            request = "CMSG_QUESTGIVER_REQUEST_REWARD"
            reply = await self._ask("hand in", request, taker, quest, _REWARD)
        choices = [item.entry for item in reply.fields.choices]
        if choice not in choices and (choice is not None or len(choices) > 1):
            listed = ", ".join(map(str, choices)) or "none"
            raise InputError(f"Quest {quest} offers a choice of these items: {listed}.")
        index = 0 if choice is None else choices.index(choice)
        request = "CMSG_QUESTGIVER_CHOOSE_REWARD"
        reply = await self._ask("hand in", request, taker, quest, _DONE, _REWARD, choice=index)
        if reply.name == _REWARD:
            raise cannot(doing, unfinished)
        return QuestRewarded(quest, reply.fields.xp, reply.fields.money)

    async def abandon(self, quest: int) -> None:
        await self._world.requests.ask(
            f"abandon quest {quest}",
            "CMSG_QUESTLOG_REMOVE_QUEST",
            {"slot": self._slot(quest, "abandon")},
            until=lambda: quest not in self._slots(),
            refusals=self._refusals(),
        )

    async def share(self, quest: int) -> tuple[str, ...]:
        """Offer a quest to the group. Returns who got a QuestOffered, and raises if nobody did."""
        world, doing = self._world, f"share quest {quest}"
        self._slot(quest, "share")
        if not (await self.details(quest))._flags & wire.SHARABLE:
            raise cannot(doing, "it is not sharable")
        results: dict[int, int] = {}

        def note(said: Any) -> None:
            if said.result != wire.DECLINED and said.guid in [m.guid for m in world.group.members]:
                results[said.guid] = said.result

        with world.requests.watching(doing, {_SHARED: note}, {}):
            await world.requests.tell("CMSG_PUSHQUESTTOPARTY", quest=quest)
        names = {world.names.known(guid) or "": code for guid, code in results.items()}
        if offered := [n for n, code in names.items() if code in (wire.OFFERED, wire.ACCEPTED)]:
            return tuple(offered)
        if not world.group.members:
            raise cannot(doing, "the bot is not in a group")
        if not names:
            raise IgnoredError(f"Cannot {doing}: no other member is online and on this map.")
        build = self._session.build
        why = "; ".join(f"{n} {reasons.SHARE.text(build, code)}" for n, code in names.items())
        raise refused(doing, reasons.Reason(why, next(iter(names.values()))))

    async def decline(self, giver: Target, quest: int) -> None:
        """Turn down what a member has shared. Until it answers, the bot is too busy for more."""
        self._proposed = None
        await self._world.requests.tell(
            _SHARED, guid=guid_of(giver), quest=quest, result=wire.DECLINED
        )

    async def escort(
        self, npc: Target, quest: int, *, defend: bool = True, timeout: float = 900.0
    ) -> Quest:
        """Accept the quest from the NPC unless the bot has it, and follow until it is complete.

        With `defend`, the bot kills whatever fights the NPC or itself.
        """
        if quest not in self._slots():
            await self.accept(npc, quest)
        await escort(self._world, npc, quest, defend=defend, timeout=timeout)
        return self.log[quest]

    async def completed(self) -> frozenset[int]:
        """Every quest that the character has handed in. Only 12340 can ask for that."""
        request = "CMSG_QUERY_QUESTS_COMPLETED"
        answers = {"SMSG_QUERY_QUESTS_COMPLETED_RESPONSE": always}
        reply = await self._world.requests.ask(
            "list completed quests", request, {}, answers, settles=False
        )
        return frozenset(quest for (quest,) in reply.fields.quests)

    @handles(OWN_CHANGES)
    def _on_changes(self, before: Mapping[int, int]) -> None:
        changed = [index for index in before if index in self._world.at.quests]
        old, new = {before[i] for i in changed}, {self._world.me.fields.get(i, 0) for i in changed}
        for quest in sorted(old - new - {0}):
            self._session.emit(QuestRemoved(quest))
        for quest in sorted(new - old - {0}):
            self._session.emit(QuestAdded(quest))

    def _slots(self) -> dict[int, int]:
        fields, starts = self._world.me.fields, self._world.at.quests
        return {fields[at]: slot for slot, at in enumerate(starts) if fields.get(at)}

    def _slot(self, quest: int, verb: str) -> int:
        if (slot := self._slots().get(quest)) is None:
            raise cannot(f"{verb} quest {quest}", "it is not in the log")
        return slot

    def _line(self, quest: int, slot: int) -> Quest:
        world = self._world
        state, counters = world.at.quest_slot(world.me.fields, world.at.quests[slot])
        info: QuestInfo | None = world.names.get(("quest", quest))

        def done(goal: Objective) -> int:
            is_item = goal.kind == "item"
            return world.inventory.count(goal.entry) if is_item else counters[goal._counter]

        goals = info.objectives if info else ()
        return Quest(
            quest,
            info.name if info else None,
            bool(state & QUEST_COMPLETE),
            bool(state & QUEST_FAILED),
            tuple(replace(goal, done=min(done(goal), goal.needed)) for goal in goals),
        )

    async def _ask(
        self, verb: str, request: str, npc: Target, quest: int, *answers: str, **more: int
    ) -> Reply:
        return await self._world.requests.ask(
            f"{verb} quest {quest}",
            request,
            {"guid": guid_of(npc), "quest": quest, **more},
            dict.fromkeys(answers, lambda answer: answer.quest == quest),
            refusals=self._refusals(),
            silence=self._silence(npc, "that is not where it starts or ends"),
            settles=request not in _ONLY_SHOW,
        )

    def _silence(self, npc: Target, otherwise: str) -> str:
        return why_silent(self._world, npc, "quest giver") or otherwise

    def _refusals(self) -> Refusals:
        def reason(message: Any) -> reasons.Reason:
            return reasons.QUEST.of(self._session.build, message.reason)

        return {
            "SMSG_QUESTGIVER_QUEST_INVALID": reason,
            "SMSG_QUESTGIVER_QUEST_FAILED": reason,
            "SMSG_QUESTLOG_FULL": lambda _: reasons.Reason("the log is full"),
            **self._world.inventory.refusals,
        }

    @handles(_OFFER)
    def _on_offer(self, offer: Any) -> None:
        if offer.quest not in self._slots():
            self._shown = offer.quest
        offered = _offered(offer)
        if offered.giver == self._world.guid and offer.get("sharer"):
            # The 12340 cores name the bot itself, but accept only from the member who shares.
            offered = replace(offered, giver=Guid(offer.sharer))
        self._session.emit(offered)

    @handles("SMSG_QUEST_CONFIRM_ACCEPT")
    def _on_proposal(self, proposal: Any) -> None:
        self._proposed = proposal.guid, proposal.quest
        offered = QuestOffered(proposal.quest, Guid(proposal.guid), proposal.title, "", "")
        self._session.emit(offered)

    @handles("SMSG_QUESTUPDATE_ADD_KILL")
    def _on_progress(self, kill: Any) -> None:
        entry = kill.entry & 0x7FFFFFFF  # the top bit marks a game object
        self._session.emit(QuestProgress(kill.quest, entry, kill.done, kill.needed))

    @handles("SMSG_QUESTUPDATE_COMPLETE")
    def _on_ready(self, message: Any) -> None:
        self._session.emit(QuestReady(message.quest))

    @handles("SMSG_QUESTUPDATE_FAILED", "SMSG_QUESTUPDATE_FAILEDTIMER")
    def _on_failed(self, message: Any) -> None:
        self._session.emit(QuestFailed(message.quest))

    @handles(_DONE)
    def _on_rewarded(self, reward: Any) -> None:
        self._session.emit(QuestRewarded(reward.quest, reward.xp, reward.money))


def _offered(offer: Any) -> QuestOffered:
    return QuestOffered(offer.quest, Guid(offer.guid), offer.title, offer.text, offer.summary)
