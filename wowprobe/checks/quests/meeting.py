"""Bringing a bot to a creature, an object or an item that deals in quests, and asking it."""

from contextlib import suppress
from dataclasses import dataclass

from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.checks.visits import visit
from wowprobe.client.world.objects.kinds import Creature, Item, WorldObject
from wowprobe.client.world.objects.sight import REACH
from wowprobe.errors import IgnoredError, RefusedError
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.sweeping.worker import SetupError, Worker, cannot

_LONGEST_SCENE = 60
"""Seconds for which a quest's script may keep an NPC from its work. A fight can take minutes."""
_PAUSE = 0.5
_MOST_SPAWNS = 3
_UNQUALIFIED = (0, 1, 2, 6)
"""The reasons of SMSG_QUESTGIVER_QUEST_INVALID that are about who the character is."""


@dataclass(frozen=True)
class Answer:
    """What a giver did when asked for a quest."""

    talks: bool
    is_listed: bool
    is_given: bool = False
    refusal: str | None = None


async def meet(worker: Worker, giver: Giver, *, has_scenes: bool) -> WorldObject:
    """`has_scenes` says that a quest's script may have it busy for a while."""
    if giver.kind == "item":
        return await _carry(worker, giver)
    try:
        if giver.kind == "game object":
            return await _visit_object(worker, giver)
        creature = await visit(worker, giver.npc)
        for _ in range(round(_LONGEST_SCENE / _PAUSE) if has_scenes else 0):
            if "quest giver" in creature.roles:
                break
            await worker.bot.stay(_PAUSE)
            creature = await visit(worker, giver.npc)
    except SetupError as error:
        why = f"{giver} cannot be met. {error}"
        raise cannot(why, error.code, by_chance=error.by_chance or has_scenes) from None
    if "quest giver" in creature.roles:
        return creature
    text = f"{giver} lacks the quest giver flag of its row."
    if has_scenes or giver.npc.is_scripted or giver.npc.may_lose_flags:
        raise cannot(f"{text} A script may have cleared that.", "not-there", by_chance=True)
    raise FaultError("no-flag", f"{text} {RELOAD}", giver.npc.origin)


def interruption(found: WorldObject) -> str | None:
    """What has happened to it since `meet`, for which a server would turn anyone away."""
    if not found.in_sight and not isinstance(found, Item):
        return "vanished"
    if not isinstance(found, Creature):
        return None
    if not found.is_alive:
        return "died"
    if found.in_combat:
        return "got into a fight"
    if found.distance > REACH:
        return "went out of reach"
    return None if "quest giver" in found.roles else "lost its quest giver flag"


async def lists(worker: Worker, found: WorldObject, quest: int) -> bool | None:
    """Whether a click shows the quest. None if it shows nothing."""
    try:
        menu = await worker.controls.click(found)
    except IgnoredError:
        return None
    if worker.controls.core.quests.accepts_when_shown:
        await worker.controls.settle()
    return any(listed.id == quest for listed in menu.quests)


async def ask(worker: Worker, giver: Giver, found: WorldObject, quest: int) -> Answer:
    """If it does not list the quest, try to take it: only that makes the server say why not."""
    quests, is_item = worker.bot.quests, giver.kind == "item"
    await _drop(worker, quest)  # some quests accept themselves when they are shown
    worker.note_action()
    listed = False if is_item else await lists(worker, found, quest)
    talks, answer = listed is not None, Answer(talks=True, is_listed=True)
    try:
        if not listed:
            await quests.accept(found, quest)
            answer = Answer(talks, is_listed=is_item, is_given=True)
    except IgnoredError:
        return Answer(talks, is_listed=False)
    except RefusedError as error:
        if error.code not in _UNQUALIFIED:
            raise cannot(str(error)) from None
        return Answer(talks, is_listed=False, refusal=error.reason)
    await _drop(worker, quest)
    return answer


async def _drop(worker: Worker, quest: int) -> None:
    if quest in worker.bot.quests.log:
        await worker.bot.quests.abandon(quest)


async def _carry(worker: Worker, giver: Giver) -> WorldObject:
    inventory, entry = worker.bot.inventory, giver.npc.entry
    if not inventory.count(entry):
        with worker.setting_up("not-set-up", by_design=True):
            await worker.gm.add_item(entry)
    item = inventory.find(entry)
    assert item is not None
    return item


async def _visit_object(worker: Worker, giver: Giver) -> WorldObject:
    def at_hand() -> WorldObject | None:
        found = worker.bot.objects.nearest("game object", entry=giver.npc.entry)
        return found if found and found.distance < REACH - 1 else None

    for spawn in giver.npc.spawns[:_MOST_SPAWNS]:
        if not at_hand():
            with suppress(IgnoredError):
                await worker.gm.go(spawn.position)
                await worker.bot.barrier()
    if found := at_hand():
        return found
    raise cannot("It is not in the world now.", "not-there", by_chance=True)
