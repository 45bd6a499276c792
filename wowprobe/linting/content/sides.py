"""Whom an NPC will talk to. GM mode does not change that."""

from collections.abc import Mapping

from wowprobe.dbc import GameData
from wowprobe.serverdb.creatures import FactionTemplate
from wowprobe.serverdb.model import Team

_PLAYERS, _ALLIANCE, _HORDE = 1, 2, 4


class Sides:
    def __init__(self, data: GameData | None, from_tables: Mapping[int, FactionTemplate]) -> None:
        table = data.table("FactionTemplate") if data else None
        self._templates = from_tables or {
            row["id"]: FactionTemplate(row["faction"], row["enemies"]) for row in table or ()
        }

    def knows(self, template: int) -> bool:
        return template in self._templates

    def team(self, template: int) -> Team | None:
        """The one side that it is no enemy of, if there is just one."""
        teams: dict[int, Team] = {_HORDE: "alliance", _ALLIANCE: "horde"}
        return teams.get(self._enemies(template) & (_ALLIANCE | _HORDE))

    def is_enemy_of_all(self, template: int) -> bool:
        enemies = self._enemies(template)
        return bool(enemies & _PLAYERS or (enemies & _ALLIANCE and enemies & _HORDE))

    def _enemies(self, template: int) -> int:
        return self._templates[template].enemies if self.knows(template) else 0
