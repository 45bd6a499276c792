"""Creatures' threat lists, which only 12340 sends to players."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol.guid import Guid

_LONGEST_LIST = 200
"""A raid of 40 with its pets fits. Past this, the lowest are left out."""


@dataclass(frozen=True)
class ThreatChanged(Event):
    chatty = True
    creature: Guid
    threat: Mapping[Guid, float]
    """Highest first. It is empty once the creature has left the fight."""


class Threat(Subject):
    @handles("SMSG_THREAT_UPDATE", "SMSG_HIGHEST_THREAT_UPDATE")
    def _on_list(self, message: Any) -> None:
        rows = sorted(message.list, key=lambda row: -row.hundredths)[:_LONGEST_LIST]
        self._set(message.guid, {Guid(row.guid): row.hundredths / 100 for row in rows})

    @handles("SMSG_THREAT_REMOVE")
    def _on_removed(self, message: Any) -> None:
        if isinstance(creature := self._world.objects.get(message.guid), Creature):
            rest = {
                unit: value for unit, value in creature.threat.items() if unit != message.victim
            }
            self._set(message.guid, rest)

    @handles("SMSG_THREAT_CLEAR")
    def _on_cleared(self, message: Any) -> None:
        self._set(message.guid, {})

    def _set(self, guid: int, threat: dict[Guid, float]) -> None:
        creature = self._world.objects.get(guid)
        if isinstance(creature, Creature) and threat != creature.threat:
            creature._threat = threat
            self._session.emit(ThreatChanged(Guid(guid), threat))
