"""Killing a creature, for its credit or its loot."""

from wowprobe.checks.quests.play.outing import Miss, Outing, Search, code_doubt
from wowprobe.checks.quests.play.plan import Way
from wowprobe.client.gm.units import DEADLY
from wowprobe.client.world.character.combat import Killed
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError, RefusedError
from wowprobe.protocol.fields import UNIT_NOT_SELECTABLE, UNIT_OUT_OF_REACH, UNIT_SPAWNING

_PAUSE = 1


class Fight:
    def __init__(self, outing: Outing, way: Way) -> None:
        assert way.target is not None
        self._outing, self._way, self._target = outing, way, way.target
        self._bot, self._search = outing.bot, Search(outing, way.target)

    async def once(self) -> Miss:
        """Raises ActionError for a try that shows nothing, such as another player's kill."""
        gm, commands = self._outing.gm, self._outing.commands
        prey = await self._search.next(Creature, self._is_free)
        ours: list[int] = []
        stop = self._bot.on(Killed, lambda kill: ours.append(kill.victim))
        try:
            if barred := await self._attack(prey):
                self._search.put_off[prey.guid] += 1
                await self._bot.stay(_PAUSE)
                return barred
            if prey.is_alive:  # `Gm.kill` would also end what no player can kill
                await gm.run(commands.damage.format(amount=DEADLY))
            if prey.guid not in ours:
                self._search.put_off[prey.guid] += 1
                lives = prey.is_alive and prey.in_sight
                raise ActionError("It does not die." if lives else "The kill is not the bot's.")
            if prey.entry != self._target.ref.entry:
                raise ActionError(f"It turns into {prey} as it dies.")
            return await self._loot(prey) if self._way.how == "hunt" else self._no_credit()
        finally:
            stop()
            if self._bot.online and prey.in_sight and not prey.is_alive and prey.guid in ours:
                await self._bot.objects.target(prey)
                await gm.run(commands.respawn_creature)

    def _is_free(self, creature: Creature) -> bool:
        """Damage from anyone else can cost the bot its loot."""
        is_whole = creature.is_alive and creature.health == creature.max_health
        is_idle = not creature.in_combat or creature.target_guid == self._bot.me.guid
        is_new = self._flags(creature) & UNIT_SPAWNING
        return is_whole and is_idle and not is_new and not creature.guid.is_pet

    def _flags(self, creature: Creature) -> int:
        return creature.fields.get(self._outing.at.unit_flags, 0)

    async def _attack(self, prey: Creature) -> Miss | None:
        """The command that kills asks nothing of its victim, so a real swing has to come first."""
        self._outing.worker.note_action()
        if self._flags(prey) & UNIT_OUT_OF_REACH:
            return self._barred(prey, "Its unit flags keep players from attacking it.")
        try:
            await self._bot.combat.attack(prey)
        except RefusedError:
            await self._bot.barrier()
            if not (prey.in_sight and prey.is_alive):
                return None
            factions = self._outing.world.factions
            if not factions.knows(prey.faction):
                why = f"Give --data a FactionTemplate.dbc with row {prey.faction}, to learn why."
                raise ActionError(f"It is a friend of the bot. {why}") from None
            if factions.team(prey.faction) or await self._has_standing(prey):
                raise ActionError("It is a friend of the bot's side or standing.") from None
            return self._barred(prey, f"Its faction, {prey.faction}, is friendly to all players.")
        return None

    async def _has_standing(self, prey: Creature) -> bool:
        """Only the server's answer tells, which the sweep's own command does not read."""
        outing = self._outing
        faction = outing.world.factions.faction(prey.faction)
        try:
            if faction:
                await self._bot.gm.set_reputation(faction, 0)
        except RefusedError as error:
            return outing.gm.is_unavailable(error)
        return bool(faction)

    def _barred(self, prey: Creature, why: str) -> Miss:
        outing, target = self._outing, self._target
        others = [each for each in outing.world.tables.sources(target.ref) if each.way != "kill"]
        doubt = outing.doubt(target)
        if prey.roles or others or outing.quest.provided:
            doubt = "A talk, an item or a script may be the way to it."
        elif self._way.how == "kill" and self._flags(prey) & UNIT_NOT_SELECTABLE:
            doubt = "Nobody can select it, so it may be a marker for credit that the code gives."
        return Miss("cannot-attack", f"{target} could not be attacked in {{}} tries.", why, doubt)

    def _no_credit(self) -> Miss:
        why = "The server likely has another row for the quest, or for the creature."
        return Miss(
            "no-credit",
            f"{{}} kills of {self._target} gave no credit.",
            why,
            code_doubt(self._target),
        )

    async def _loot(self, prey: Creature) -> Miss:
        if prey.is_lootable:
            await self._outing.reach(prey)
            await self._outing.take(await self._bot.loot.open(prey))
        elif prey.is_alive or not prey.in_sight:
            raise ActionError("It leaves no corpse.")
        why = "The server likely lacks that loot row, or has the creature leave no loot."
        return Miss(
            "no-drop", f"{{}} kills of {self._target} dropped none.", why, code_doubt(self._target)
        )
