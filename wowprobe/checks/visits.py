"""Bringing a bot face to face with an NPC, for any kind of sweep that talks to one."""

from collections.abc import Mapping
from contextlib import suppress

from wowprobe.checks.inputs import Inputs
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.objects.sight import REACH
from wowprobe.errors import ActionError, IgnoredError
from wowprobe.linting.content.sides import Sides
from wowprobe.serverdb.creatures import FactionTemplate, Npc, Spawn
from wowprobe.sweeping.worker import SetupError, Worker

AT_NEUTRAL = "Give --data a folder with FactionTemplate.dbc, to try it at neutral."
_MOST_SPAWNS = 3
_MOST_JUMPS = 8


class Factions(Sides):
    """Also sets a bot's standing with them."""

    def __init__(self, inputs: Inputs, from_tables: Mapping[int, FactionTemplate]) -> None:
        super().__init__(inputs.game_data, from_tables)
        self._has_reputation: dict[int, bool] = {}

    def faction(self, template: int) -> int:
        return self._templates[template].faction if self.knows(template) else 0

    async def make_neutral(self, worker: Worker, template: int) -> None:
        """So that it neither shuns the bot nor gives it a discount."""
        if faction := await self.with_reputation(worker, template):
            with suppress(ActionError):
                await worker.gm.set_reputation(faction, 0)

    async def with_reputation(self, worker: Worker, template: int) -> int | None:
        """Its faction, if a command sets a standing with that. Most have none."""
        faction = self.faction(template)
        if faction and faction not in self._has_reputation:
            await worker.gm.flush()
            try:  # the public call, as only that reads the server's answer
                await worker.bot.gm.set_reputation(faction, 0)
                self._has_reputation[faction] = True
            except ActionError:
                self._has_reputation[faction] = False
        return faction if self._has_reputation.get(faction) else None

    def why_discounted(self, template: int) -> str:
        """For a skip: prices that are all down by what reputation gives are no fault."""
        if self.knows(template):
            return "It gives the bot a discount, which `.modify rep` did not take away."
        return f"It gives the bot a discount. {AT_NEUTRAL}"


def why_unvisitable(npc: Npc) -> str | None:
    return None if npc.spawns else "No row of `creature` spawns it."


async def visit(worker: Worker, npc: Npc) -> Creature:
    """Stand beside it, in GM mode. Raises SetupError, for a skip, if it is not there to talk to."""
    if (found := _nearest(worker, npc)) and found.distance < REACH - 1 and is_free(found):
        return found
    reasons, may_return = [], False
    for spawn in npc.spawns[:_MOST_SPAWNS]:
        try:
            found = await _go(worker, npc, spawn)
        except IgnoredError as error:
            reasons.append(str(error))
            continue
        if found and found.distance <= REACH and is_free(found):
            return found
        reasons.append(_why_not(found, spawn))
        may_return = may_return or bool(found or spawn.depends_on)
    raise SetupError("not-there", reasons[0], by_design=True, by_chance=may_return)


async def _go(worker: Worker, npc: Npc, spawn: Spawn) -> Creature | None:
    controls, lead = worker.controls, 0.0
    await worker.gm.go(spawn.position)
    if not _nearest(worker, npc):
        await controls.look_around()
    for _ in range(_MOST_JUMPS):  # it may wander or patrol
        found = _nearest(worker, npc)
        if found and found.distance < REACH - 1:
            break
        if found and (ahead := controls.foresee(found, lead)):
            start = controls.now()
            await worker.gm.go(ahead)
            lead = controls.now() - start  # a runner gets this much further during the next jump
            continue
        with suppress(ActionError):
            await worker.gm.go_to_spawn(spawn.guid)
        await worker.bot.barrier()
        if not _nearest(worker, npc):
            break
    return _nearest(worker, npc)


def _nearest(worker: Worker, npc: Npc) -> Creature | None:
    found = worker.bot.objects.nearest("creature", entry=npc.entry)
    return found if isinstance(found, Creature) else None


def is_free(creature: Creature) -> bool:
    return creature.is_alive and not creature.in_combat


def _why_not(found: Creature | None, spawn: Spawn) -> str:
    if found is None:
        hint = f" That depends on {spawn.depends_on}." if spawn.depends_on else ""
        return f"Its spawn {spawn.guid} is not in the world now.{hint}"
    if not is_free(found):
        return f"Its spawn {spawn.guid} is {'in a fight' if found.is_alive else 'dead'}."
    return f"Its spawn {spawn.guid} moves too fast to be reached."
