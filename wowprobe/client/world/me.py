"""The bot's own character, as the server describes it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wowprobe.client.events import LevelChanged, RestChanged
from wowprobe.client.world.subject import Subject
from wowprobe.client.world.vitals import Vitals
from wowprobe.protocol import fields as flags
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.races import is_horde, language

if TYPE_CHECKING:
    from wowprobe.client.world import World


class Me(Subject, Vitals):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.fields: dict[int, int] = {}
        """The raw update fields, by index. One that is absent is 0."""

    @property
    def guid(self) -> Guid:
        return Guid(self._world.guid)

    @property
    def name(self) -> str:
        return self._world.name

    @property
    def team(self) -> str:
        return "horde" if is_horde(self._identity(0)) else "alliance"

    @property
    def language(self) -> int:
        return language(self._identity(0))

    @property
    def is_gm(self) -> bool:
        """Whether GM mode is on."""
        return self._has(flags.PLAYER_GM)

    @property
    def is_resting(self) -> bool:
        return self._has(flags.PLAYER_RESTING)

    @property
    def is_rooted(self) -> bool:
        return self._world.body.rooted

    @property
    def speeds(self) -> Mapping[str, float]:
        """Yards a second, by kind: `run`, `walk`, `swim` and so on."""
        return dict(self._world.body.speeds)

    def update(self, changes: dict[int, int], *, created: bool) -> None:
        at, old = self._world.at, self.fields
        lives = old.get(at.health) and changes.get(at.health, 1)
        if lives and not created and at.noticed.isdisjoint(changes):
            old.update(changes)
            return
        first, told = not old, (old.keys() | changes.keys() if created else changes.keys())
        before = {
            index: old.get(index, 0)
            for index in told & at.noticed | told & {at.health}
            if old.get(index, 0) != changes.get(index, 0)
        }
        if created:
            old.clear()
        old.update(changes)
        if not first:
            self._notice(before)

    def _notice(self, before: Mapping[int, int]) -> None:
        at, world = self._at, self._world
        if at.level in before:
            self._session.emit(LevelChanged(self.level))
        if at.player_flags in before:
            rested = bool(before[at.player_flags] & flags.PLAYER_RESTING)
            if rested != self.is_resting:
                self._session.emit(RestChanged(self.is_resting))
        world.auras.notice(before)
