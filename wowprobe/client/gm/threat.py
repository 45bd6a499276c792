"""Asking for a creature's threat list, which before 12340 only a GM can see."""

import re
from collections.abc import Mapping

from wowprobe.client.gm.console import Console
from wowprobe.client.requests import cannot
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.objects.sight import Target
from wowprobe.errors import IgnoredError, UnsupportedError
from wowprobe.protocol.guid import Guid


class ThreatLists(Console):
    async def threat(self, creature: Target) -> Mapping[Guid, float]:
        """Highest first, as the server has it now."""
        found = self._unit(creature, "list the threat of")
        if not isinstance(found, Creature):
            raise cannot(f"list the threat of {found.name or found}", "it is not a creature")
        if (threat := (await self._own_commands()).threat) is None:
            raise UnsupportedError("No GM command of this core is known to list threat.")
        await self._world.objects.learn_names()
        async with self._selecting:
            await self._select(found.guid)
            said = await self._run(threat.command)
        if not any(re.search(threat.heading, line) for line in said):
            raise IgnoredError(f"`{threat.command}` gave no threat list. {' '.join(said)}")
        rows = filter(None, (re.search(threat.row, line) for line in said))
        listed = {self._meant(row, found): float(row["threat"]) for row in rows}
        return dict(sorted(listed.items(), key=lambda row: -row[1]))

    def _meant(self, row: re.Match[str], creature: Creature) -> Guid:
        """A row has only a guid's counter, which a player, a pet and a creature may share."""
        world, counter = self._world, int(row["counter"])
        if (name := world.names.known(counter)) and name in re.findall(r"\w+", _plain(row.string)):
            return Guid(counter)
        units = (obj for obj in world.objects if isinstance(obj, Creature) and obj is not creature)
        alike = [unit for unit in units if unit.guid.counter == counter]
        alike.sort(key=lambda unit: (not unit.in_combat, unit.owner_guid is None))
        return alike[0].guid if alike else Guid(counter)


def _plain(line: str) -> str:
    return re.sub(r"\|c\w{8}|\|r", "", line)
